//! Running a program that may take long: with no input, away from the terminal, and never for
//! longer than we live.

use std::fs::File;
use std::io::{self, Read};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::model::{Cancel, Code, Failure, Result};
use crate::system::{ProcessTree, own_exit_code};

/// How much of the end of its output is kept.
const TAIL: usize = 4_000;

/// How soon a timeout or a cancellation is noticed.
const POLL: Duration = Duration::from_millis(20);

/// How long a program has to tidy up, once it is asked to end.
const GRACE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Supervisor<'a> {
    pub cancel: &'a Cancel,
    pub timeout_seconds: Option<u64>,
    /// The lock of a folder that is this program's alone. Nothing that the program starts is left
    /// running in there, and if we are killed the lock is held until that is so.
    pub lock: Option<&'a File>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut { seconds: u64 },
    Interrupted,
}

pub struct Ran {
    pub ending: Ending,
    /// The end of what it printed, and why it stopped if that was not its own choice.
    pub output: String,
}

impl Ran {
    pub fn ok(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }
}

impl Supervisor<'_> {
    /// `show` gets the output as it comes.
    pub fn run(&self, program: Command, show: impl Fn(&[u8])) -> Result<Ran> {
        self.watch(program, show).map_err(|error| {
            let message = format!("Could not run a command through sh: {error}.");
            Failure::new(Code::IoFailed, message)
        })
    }

    fn watch(&self, program: Command, show: impl Fn(&[u8])) -> io::Result<Ran> {
        let (reader, writer) = io::pipe()?;
        let chunks = read_in_background(reader)?;
        let mut tree = ProcessTree::watched(program, writer, self.lock)?;

        let (started, mut tail) = (Instant::now(), Vec::new());
        let mut take = |chunk: Vec<u8>| {
            show(&chunk);
            tail.extend(chunk);
            tail.drain(..tail.len().saturating_sub(TAIL));
        };
        let ending = loop {
            match chunks.recv_timeout(POLL) {
                Ok(chunk) => take(chunk),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => std::thread::sleep(POLL / 10),
            }
            if let Some(status) = tree.leader.try_wait()? {
                break Ending::Exited(status);
            }
            if let Some(ending) = self.reason_to_end(started) {
                tree.ask_to_end();
                // The output ends when the last process that could write any has.
                let deadline = Instant::now() + GRACE;
                let left = || deadline.checked_duration_since(Instant::now());
                std::iter::from_fn(|| chunks.recv_timeout(left()?).ok()).for_each(&mut take);
                break ending;
            }
        };
        if self.lock.is_some() || !matches!(ending, Ending::Exited(_)) {
            tree.kill()?;
        }
        // What is still in the pipe, and no more.
        std::iter::from_fn(|| chunks.recv_timeout(POLL).ok())
            .take(32)
            .for_each(take);

        let remark = match ending {
            Ending::Exited(status) if own_exit_code(status).is_some() => String::new(),
            Ending::Exited(status) => format!("\n(ended by {status})"),
            Ending::TimedOut { seconds } => format!("\n(timed out after {seconds} s)"),
            Ending::Interrupted => "\n(interrupted)".into(),
        };
        let output = String::from_utf8_lossy(&tail).into_owned() + &remark;
        Ok(Ran {
            ending,
            output: output.trim_start_matches(['\n', '\u{fffd}']).into(),
        })
    }

    fn reason_to_end(&self, started: Instant) -> Option<Ending> {
        match self.timeout_seconds {
            Some(seconds) if started.elapsed() >= Duration::from_secs(seconds) => {
                Some(Ending::TimedOut { seconds })
            }
            _ => self.cancel.is_requested().then_some(Ending::Interrupted),
        }
    }
}

/// The thread is never joined: a daemon that the program started may hold the pipe open for ever.
fn read_in_background(mut reader: io::PipeReader) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, chunks) = mpsc::sync_channel(16);
    std::thread::Builder::new().spawn(move || {
        let mut buffer = [0; 8192];
        while reader
            .read(&mut buffer)
            .is_ok_and(|size| size > 0 && sender.send(buffer[..size].to_vec()).is_ok())
        {}
    })?;
    Ok(chunks)
}
