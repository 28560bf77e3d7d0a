//! A tree of processes as a job object. Nothing may break away from it, since the shell of Git for
//! Windows would then take every program that it starts out of the job.

use std::fs::File;
use std::io::{self, PipeWriter};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JobObjectBasicAccountingInformation, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{
    CREATE_NO_WINDOW, CREATE_SUSPENDED, OpenThread, ResumeThread, THREAD_SUSPEND_RESUME,
};

/// The exit status that the shell of Git for Windows has after SIGKILL.
const KILLED: u32 = 9 << 8;

pub struct ProcessTree {
    pub leader: Child,
    job: Job,
}

impl ProcessTree {
    pub fn at_terminal(command: &mut Command) -> io::Result<Self> {
        Self::start(command, Job::new()?, 0)
    }

    /// It gets a console of its own, which nobody sees.
    pub fn detached(command: &mut Command) -> io::Result<Self> {
        Self::start(command, Job::new()?, CREATE_NO_WINDOW)
    }

    /// All that it prints goes to `output`. If we are killed, the system ends the job as it
    /// releases our locks, so nothing has to hold one for us.
    pub fn watched(mut program: Command, output: PipeWriter, _: Option<&File>) -> io::Result<Self> {
        let job = Job::new()?;
        job.set_limits(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)?;
        program.stdin(Stdio::null());
        program.stdout(output.try_clone()?).stderr(output);
        Self::start(&mut program, job, CREATE_NO_WINDOW)
    }

    /// It begins suspended, so that it can start nothing before it is in the job.
    fn start(command: &mut Command, job: Job, flags: u32) -> io::Result<Self> {
        let mut leader = command.creation_flags(flags | CREATE_SUSPENDED).spawn()?;
        if let Err(error) = job.add(&leader).and_then(|()| resume(&leader)) {
            let _ = leader.kill();
            return Err(error);
        }
        Ok(Self { leader, job })
    }

    /// Windows has no way to ask a program in another console, so this ends them at once.
    pub fn ask_to_end(&self) {
        self.job.terminate();
    }

    /// Returns when all are dead, since none of the files that they have open could be replaced.
    pub fn kill(&mut self) -> io::Result<()> {
        const PATIENCE: Duration = Duration::from_secs(5);
        self.job.terminate();
        let asked = Instant::now();
        while self.job.has_processes() && asked.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(5));
        }
        let _ = self.leader.kill();
        self.leader.wait().map(drop)
    }
}

struct Job(OwnedHandle);

impl Job {
    fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null, and the handle is new.
        unsafe { owned(CreateJobObjectW(null(), null())) }.map(Self)
    }

    fn add(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        checked(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()) })
    }

    fn set_limits(&self, flags: u32) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = flags;
        // SAFETY: the class, the pointer and the size are all those of `limits`.
        checked(unsafe {
            SetInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size_of_val(&limits) as u32,
            )
        })
    }

    fn has_processes(&self) -> bool {
        let mut counts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the class, the pointer and the size are all those of `counts`.
        let asked = checked(unsafe {
            QueryInformationJobObject(
                self.0.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut counts).cast(),
                size_of_val(&counts) as u32,
                null_mut(),
            )
        });
        asked.is_ok() && counts.ActiveProcesses > 0
    }

    fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), KILLED) };
    }
}

impl Drop for Job {
    /// We have not died, so what was left running on purpose, such as a build server, may live on.
    fn drop(&mut self) {
        let _ = self.set_limits(0);
    }
}

/// The standard library does not give out a child's first thread, so it is looked up.
fn resume(child: &Child) -> io::Result<()> {
    let mut entry = THREADENTRY32 {
        dwSize: size_of::<THREADENTRY32>() as u32,
        ..Default::default()
    };
    // SAFETY: each handle is new when it is taken over, and `entry` says how large it is.
    unsafe {
        let threads = owned(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0))?;
        checked(Thread32First(threads.as_raw_handle(), &mut entry))?;
        loop {
            if entry.th32OwnerProcessID == child.id() {
                let thread = owned(OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID))?;
                // It returns how often the thread was suspended. A virus scanner may have added
                // a thread that never was.
                match ResumeThread(thread.as_raw_handle()) {
                    u32::MAX => return Err(io::Error::last_os_error()),
                    0 => {}
                    _ => return Ok(()),
                }
            }
            checked(Thread32Next(threads.as_raw_handle(), &mut entry))?;
        }
    }
}

fn checked(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// # Safety
///
/// `handle` must be what a call that opens one has just returned.
unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is open, and nothing else owns it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}
