//! A tree of processes as a session. Only a daemon escapes, since that begins a session of its own.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use super::listing;

pub struct ProcessTree {
    pub leader: Child,
    leads_a_session: bool,
    watchdog: Option<Watchdog>,
}

impl ProcessTree {
    pub fn at_terminal(command: &mut Command) -> io::Result<Self> {
        Ok(Self {
            leader: command.spawn()?,
            leads_a_session: false,
            watchdog: None,
        })
    }

    pub fn detached(command: &mut Command) -> io::Result<Self> {
        Ok(Self {
            leader: in_a_new_session(command).spawn()?,
            leads_a_session: true,
            watchdog: None,
        })
    }

    /// All that it prints goes to `output`. If we are killed, `lock` stays held until it is too.
    pub fn watched(program: Command, output: PipeWriter, lock: Option<&File>) -> io::Result<Self> {
        let mut shell = held_back(&program);
        let mut tree = Self::detached(shell.stdout(output.try_clone()?).stderr(output))?;
        tree.watchdog = Some(Watchdog::over(&tree.leader, lock)?);
        if let Some(mut input) = tree.leader.stdin.take() {
            // If the shell is gone already, its exit status says why.
            let _ = input.write_all(b"\n");
        }
        Ok(tree)
    }

    /// Gives each process the chance to tidy up.
    pub fn ask_to_end(&self) {
        self.signal(libc::SIGTERM);
    }

    /// Returns when the leader is dead.
    pub fn kill(&mut self) -> io::Result<()> {
        self.signal(libc::SIGKILL);
        let _ = self.leader.kill();
        self.leader.wait().map(drop)
    }

    fn signal(&self, signal: libc::c_int) {
        let Ok(leader) = libc::pid_t::try_from(self.leader.id()) else {
            return;
        };
        if self.leads_a_session {
            return signal_session(leader, signal);
        }
        // It shares our process group, so its descendants are signalled one by one.
        for process in listing::with_descendants(leader) {
            // SAFETY: `kill` touches no memory.
            unsafe { libc::kill(process, signal) };
        }
    }
}

/// `timeout` and some test runners make process groups of their own, and no system call signals a
/// whole session.
fn signal_session(session: libc::pid_t, signal: libc::c_int) {
    let processes = listing::all().into_iter();
    // SAFETY: these are plain system calls. An id is not given out again while a group or a
    // session has it.
    unsafe {
        let members = processes.filter(|&process| libc::getsid(process) == session);
        let mut groups = BTreeSet::from([session]);
        groups.extend(members.map(|process| libc::getpgid(process)));
        // One that has ended meanwhile has -1 for its group.
        for &group in groups.range(2..) {
            libc::killpg(group, signal);
        }
    }
}

fn in_a_new_session(command: &mut Command) -> &mut Command {
    // SAFETY: `setsid` is async-signal-safe and touches no memory.
    unsafe {
        command.pre_exec(|| {
            libc::setsid();
            Ok(())
        })
    }
}

/// A shell that becomes `program` once it has read a line, so that its watchdog is there first.
fn held_back(program: &Command) -> Command {
    const WHEN_TOLD: &str = r#"read -r _ && exec "$@" </dev/null"#;
    let mut shell = Command::new("sh");
    shell.args(["-c", WHEN_TOLD, "sh"]).stdin(Stdio::piped());
    shell.arg(program.get_program()).args(program.get_args());
    if let Some(dir) = program.get_current_dir() {
        shell.current_dir(dir);
    }
    for (name, value) in program.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell
}

/// Ends a child's session if we die first, since the next call would find it still at work on the
/// files. The `pkill` of macOS knows no sessions, so there it ends only the child's process group.
struct Watchdog(Child);

impl Watchdog {
    /// It keeps `lock` open, and so held, for as long as it lives.
    fn over(leader: &Child, lock: Option<&File>) -> io::Result<Self> {
        const SCRIPT: &str =
            r#"read -r dismissed || { kill -s KILL -- "-$0"; pkill -KILL -s "$0"; }"#;
        let lock = lock.map(File::try_clone).transpose()?;
        in_a_new_session(&mut Command::new("sh"))
            .args(["-c", SCRIPT, &leader.id().to_string()])
            .stdin(Stdio::piped())
            .stdout(lock.map_or_else(Stdio::null, Stdio::from))
            .stderr(Stdio::null())
            .spawn()
            .map(Self)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.0.stdin.as_mut().map(|input| input.write_all(b"\n"));
        let _ = self.0.wait();
    }
}
