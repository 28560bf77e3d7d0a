//! Running git where it talks to a remote: it may not prompt an absent user, and may not wait for
//! ever.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::git::capture::Capture;
use crate::git::command::{Git, cannot_run, last_lines};
use crate::git::environment::Environment;
use crate::git::redact::redact;
use crate::model::{Audience, Failure, Result};
use crate::system::ProcessTree;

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
            command
                .stdin(Stdio::null())
                .stdout(stdout.stdio()?)
                .stderr(stderr.stdio()?);
            let mut tree = if audience.is_person {
                ProcessTree::at_terminal(&mut command)?
            } else {
                ProcessTree::detached(&mut command)?
            };
            let stopped = watch(&mut tree.leader, &stderr, audience, patience);
            if !matches!(stopped, Ok(None)) {
                stop(&mut tree);
            }
            Ok((
                tree.leader.wait()?,
                stopped?,
                stdout.bytes()?,
                stderr.bytes()?,
            ))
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

/// Asks first, so that git removes its lock files. Its ssh is asked too, or at a terminal that
/// would live on to read the user's next command.
fn stop(tree: &mut ProcessTree) {
    tree.ask_to_end();
    let asked = Instant::now();
    while matches!(tree.leader.try_wait(), Ok(None)) && asked.elapsed() < Duration::from_secs(1) {
        std::thread::sleep(Duration::from_millis(10));
    }
    let _ = tree.leader.kill();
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
