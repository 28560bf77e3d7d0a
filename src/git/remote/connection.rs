//! Running git where it talks to a remote: it may not prompt an absent user, and may not wait for
//! ever.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use bstr::ByteSlice;

use crate::git::capture::Capture;
use crate::git::command::{Git, cannot_run, detach_from_terminal, last_lines};
use crate::git::environment::Environment;
use crate::git::redact::redact;
use crate::model::{Audience, Failure, Result};

/// Seconds of silence after which a remote counts as dead.
const PATIENCE: u64 = 30;
/// The same where the silence may be somebody typing a password, or a hook at work.
const LONG_PATIENCE: u64 = 300;

/// Why a remote did not do what was asked.
#[derive(Clone, Debug)]
pub struct Trouble {
    /// Git's words or ours, without credentials.
    pub said: String,
    /// We ended the attempt, at the timeout or because the caller cancelled.
    pub was_stopped: bool,
    /// The remote was reached and said no, so it is worth asking again.
    pub remote_answered: bool,
}

pub(in crate::git) struct Exchange {
    pub stdout: Vec<u8>,
    pub trouble: Option<Trouble>,
}

impl Environment {
    pub(in crate::git) fn exchange(
        &self,
        git: Git,
        audience: &Audience,
        runs_hook: bool,
    ) -> Result<Exchange> {
        let patience = self.patience(audience.is_person || runs_hook)?;
        let mut command = git.env("GIT_LFS_FORCE_PROGRESS", "1").into_command();
        if !audience.is_person {
            forbid_prompts(&mut command);
        }
        let mut run = || {
            let (stdout, stderr) = (Capture::new()?, Capture::new()?);
            let mut child = command
                .stdin(Stdio::null())
                .stdout(stdout.stdio()?)
                .stderr(stderr.stdio()?)
                .spawn()?;
            let stopped = watch(&mut child, &stderr, audience, patience);
            if !matches!(stopped, Ok(None)) {
                stop(&mut child, !audience.is_person);
            }
            Ok((child.wait()?, stopped?, stdout.bytes()?, stderr.bytes()?))
        };
        let (status, stopped, stdout, stderr) = run().map_err(cannot_run)?;
        let trouble = (!status.success()).then(|| Trouble {
            remote_answered: stopped.is_none() && status.code() == Some(1),
            was_stopped: stopped.is_some() || audience.cancel.is_requested(),
            said: stopped.unwrap_or_else(|| redact(&without_progress(&stderr), &self.config)),
        });
        Ok(Exchange { stdout, trouble })
    }

    fn patience(&self, expects_silence: bool) -> Result<Duration> {
        let Some(setting) = self.config.get("rebasesafe.remotetimeout") else {
            return Ok(Duration::from_secs(if expects_silence {
                LONG_PATIENCE
            } else {
                PATIENCE
            }));
        };
        match setting.trim().parse() {
            Ok(seconds @ 1..) => Ok(Duration::from_secs(seconds)),
            _ => Err(Failure::usage(format!(
                "rebaseSafe.remoteTimeout is {setting:?}. Set it to a number of seconds, such as \
                 60."
            ))),
        }
    }
}

/// Credential helpers and ssh agents still answer. An empty `GIT_ASKPASS` also overrides
/// `core.askPass`.
fn forbid_prompts(command: &mut Command) {
    command
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("GIT_ASKPASS", "")
        .env("GCM_INTERACTIVE", "never");
    command
        .env("SSH_ASKPASS_REQUIRE", "never")
        .env_remove("SSH_ASKPASS");
    detach_from_terminal(command);
}

/// Waits for git to end, or says why it must be stopped. Whatever it prints, progress included, is
/// a sign of life.
fn watch(
    child: &mut Child,
    stderr: &Capture,
    audience: &Audience,
    patience: Duration,
) -> io::Result<Option<String>> {
    let (began, mut heard, mut heard_at) = (Instant::now(), 0, Instant::now());
    while child.try_wait()?.is_none() {
        let length = stderr.size()?;
        if length > heard {
            (heard, heard_at) = (length, Instant::now());
        }
        if audience.cancel.is_requested() {
            return Ok(Some("The call was cancelled.".into()));
        }
        if heard_at.elapsed() > patience {
            let seconds = patience.as_secs();
            return Ok(Some(format!(
                "Timed out after {seconds} s without an answer (see rebaseSafe.remoteTimeout)."
            )));
        }
        std::thread::sleep(
            (began.elapsed() / 16).clamp(Duration::from_millis(1), Duration::from_millis(50)),
        );
    }
    Ok(None)
}

/// Asks first, so that git removes its lock files.
fn stop(child: &mut Child, has_own_group: bool) {
    #[cfg(unix)]
    if let Ok(id) = libc::pid_t::try_from(child.id()) {
        // At a terminal git shares our group, and its ssh would live on to read the user's next
        // command.
        for id in if has_own_group {
            vec![-id]
        } else {
            with_descendants(id)
        } {
            // SAFETY: `kill` touches no memory, and the child has not been waited for, so the id is
            // still its own.
            unsafe { libc::kill(id, libc::SIGTERM) };
        }
        let asked = Instant::now();
        while matches!(child.try_wait(), Ok(None)) && asked.elapsed() < Duration::from_secs(1) {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
    #[cfg(not(unix))]
    let _ = has_own_group;
    let _ = child.kill();
}

/// Only the process itself where there is no `ps`.
#[cfg(unix)]
fn with_descendants(id: libc::pid_t) -> Vec<libc::pid_t> {
    let listing = Command::new("ps")
        .args(["-A", "-o", "pid=", "-o", "ppid="])
        .stdin(Stdio::null())
        .output();
    let listing = listing
        .map(|output| output.stdout.to_str_lossy().into_owned())
        .unwrap_or_default();
    let numbers: Vec<libc::pid_t> = listing
        .split_whitespace()
        .map_while(|word| word.parse().ok())
        .collect();
    let (mut family, mut searched) = (vec![id], 0);
    while let Some(&parent) = family.get(searched) {
        family.extend(
            numbers
                .chunks_exact(2)
                .filter(|pair| pair[1] == parent && pair[0] != id)
                .map(|pair| pair[0]),
        );
        searched += 1;
    }
    family
}

fn without_progress(stderr: &[u8]) -> String {
    const LAST_LINES: usize = 20;
    const NOISE: [&str; 8] = [
        "hint:",
        "Enumerating ",
        "Counting ",
        "Compressing ",
        "Writing ",
        "Receiving ",
        "Delta compression",
        "Total ",
    ];
    last_lines(stderr, LAST_LINES, |line| {
        let line = line.trim_end();
        let words = line.trim_start_matches("remote:").trim_start();
        (!words.is_empty() && !NOISE.iter().any(|noise| words.starts_with(noise))).then_some(line)
    })
}
