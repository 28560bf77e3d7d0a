//! Running a command of the user's: in their environment, with no input, for a bounded time.

use std::io::{self, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::git::{Environment, detach_from_terminal};
use crate::model::{Audience, Check, Code, Failure, Result};

/// How much of the end of its output a report holds.
const TAIL: usize = 4_000;

/// How soon a timeout or a cancellation is noticed.
const POLL: Duration = Duration::from_millis(20);

/// Holds the command back until its watchdog is there.
const WHEN_TOLD: &str = r#"read -r _ && exec sh -c "$1" </dev/null"#;

pub fn run(
    env: &Environment,
    audience: &Audience,
    command: &str,
    timeout_seconds: Option<u64>,
) -> Result<Check> {
    let (ok, output) = watch(env, audience, command, timeout_seconds).map_err(|error| {
        Failure::new(
            Code::IoFailed,
            format!("Could not run {command:?}: {error}."),
        )
    })?;
    Ok(Check {
        command: command.into(),
        ok,
        output,
    })
}

fn watch(
    env: &Environment,
    audience: &Audience,
    command: &str,
    timeout_seconds: Option<u64>,
) -> io::Result<(bool, String)> {
    let (mut reader, writer) = io::pipe()?;
    let mut child = {
        let mut shell = env.shell(WHEN_TOLD);
        detach_from_terminal(&mut shell);
        shell
            .args(["sh", command])
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?
    };
    #[cfg(unix)]
    let _watchdog = Watchdog::over(&child)?;
    // If the shell is gone already, its exit status says why.
    let _ = child.stdin.take().map(|mut input| input.write_all(b"\n"));
    let (sender, chunks) = mpsc::sync_channel::<Vec<u8>>(16);
    // Never joined: a daemon that the command started may hold the pipe open for ever.
    std::thread::spawn(move || {
        let mut buffer = [0; 8192];
        while reader
            .read(&mut buffer)
            .is_ok_and(|size| size > 0 && sender.send(buffer[..size].to_vec()).is_ok())
        {}
    });
    let (started, mut tail) = (Instant::now(), Vec::new());
    let mut take = |chunk: Vec<u8>| {
        audience.watcher.output(&chunk);
        tail.extend(chunk);
        tail.drain(..tail.len().saturating_sub(TAIL));
    };
    let (ok, remark) = loop {
        match chunks.recv_timeout(POLL) {
            Ok(chunk) => take(chunk),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => std::thread::sleep(POLL / 10),
        }
        if let Some(status) = child.try_wait()? {
            break (
                status.success(),
                status
                    .code()
                    .is_none()
                    .then(|| format!("ended by {status}")),
            );
        }
        let timed_out =
            timeout_seconds.filter(|&seconds| started.elapsed() >= Duration::from_secs(seconds));
        if timed_out.is_some() || audience.cancel.is_requested() {
            kill_group(&mut child)?;
            break (
                false,
                Some(timed_out.map_or("interrupted".into(), |seconds| {
                    format!("timed out after {seconds} s")
                })),
            );
        }
    };
    // What is still in the pipe, and no more.
    std::iter::from_fn(|| chunks.recv_timeout(POLL).ok())
        .take(32)
        .for_each(take);
    let remark = remark
        .map(|remark| format!("\n({remark})"))
        .unwrap_or_default();
    Ok((
        ok,
        (String::from_utf8_lossy(&tail).into_owned() + &remark)
            .trim_start_matches(['\n', '\u{fffd}'])
            .into(),
    ))
}

/// Ends a command's process group if we die first, since the next writer would find it still at
/// work on the files.
#[cfg(unix)]
struct Watchdog(Child);

#[cfg(unix)]
impl Watchdog {
    fn over(leader: &Child) -> io::Result<Self> {
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            r#"read -r dismissed || kill -s KILL -- "-$0""#,
            &leader.id().to_string(),
        ]);
        detach_from_terminal(&mut shell);
        shell
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map(Self)
    }
}

#[cfg(unix)]
impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.0.stdin.as_mut().map(|input| input.write_all(b"\n"));
        let _ = self.0.wait();
    }
}

fn kill_group(child: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    if let Ok(group) = i32::try_from(child.id()) {
        // SAFETY: a plain system call. The child leads its own group and has not been waited for,
        // so the id is still its.
        unsafe { libc::killpg(group, libc::SIGKILL) };
    }
    let _ = child.kill();
    child.wait().map(drop)
}
