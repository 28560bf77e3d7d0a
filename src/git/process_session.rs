//! Ending a child that leads a session, with all that it has started. Only a daemon escapes, since
//! that begins a session of its own.

use std::fs::File;
use std::io::{self, Write};
use std::process::{Child, Command, Stdio};

use super::command::detach_from_terminal;

pub fn ask_to_end(leader: &Child) {
    #[cfg(unix)]
    signal(leader, libc::SIGTERM);
    #[cfg(not(unix))]
    let _ = leader;
}

pub fn kill(leader: &mut Child) -> io::Result<()> {
    #[cfg(unix)]
    signal(leader, libc::SIGKILL);
    let _ = leader.kill();
    leader.wait().map(drop)
}

/// `timeout` and some test runners make process groups of their own. No system call signals a
/// whole session, so those groups are found through `/proc`, where there is one.
#[cfg(unix)]
fn signal(leader: &Child, signal: libc::c_int) {
    let Ok(session) = libc::pid_t::try_from(leader.id()) else {
        return;
    };
    let listed = std::fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes = listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    // SAFETY: these are plain system calls. An id is not given out again while a group or a
    // session has it.
    unsafe {
        let members = processes.filter(|&process| libc::getsid(process) == session);
        let mut groups = std::collections::BTreeSet::from([session]);
        groups.extend(members.map(|process| libc::getpgid(process)));
        // One that has ended meanwhile has -1 for its group.
        for &group in groups.range(2..) {
            libc::killpg(group, signal);
        }
    }
}

/// Ends a child's process group if we die first, since the next call would find it still at work on
/// the files.
pub struct Watchdog(Child);

impl Watchdog {
    /// It keeps `lock` open, and so held, for as long as it lives.
    pub fn over(leader: &Child, lock: Option<&File>) -> io::Result<Self> {
        const SCRIPT: &str =
            r#"read -r dismissed || { kill -s KILL -- "-$0"; pkill -KILL -s "$0"; }"#;
        let lock = lock.map(File::try_clone).transpose()?;
        let mut shell = Command::new("sh");
        shell.args(["-c", SCRIPT, &leader.id().to_string()]);
        detach_from_terminal(&mut shell);
        shell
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
