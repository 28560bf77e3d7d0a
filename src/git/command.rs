//! Starting one git process: no editor, no pager, no inherited input, and its output captured.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use bstr::ByteSlice;

use super::background::Background;
use super::capture::Capture;
use super::config::Config;
use super::redact::redact;
use crate::model::{Code, Failure, Id, Result};

/// Variables that tie a process to one repository. Hooks inherit them, some as relative paths.
pub(super) const LOCATION_VARIABLES: [&str; 5] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
];

/// Variables that would change what our arguments mean or what git prints.
const MEDDLING_VARIABLES: [&str; 8] = [
    "GIT_LITERAL_PATHSPECS",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_EXTERNAL_DIFF",
    "GIT_DIFF_OPTS",
    "GIT_ATTR_SOURCE",
    "GIT_REFLOG_ACTION",
];

/// Settings that would change the output that we parse.
const READING_CONFIG: [&str; 9] = [
    "color.ui=never",
    "core.quotePath=false",
    "diff.noprefix=false",
    "diff.mnemonicPrefix=false",
    "diff.relative=false",
    "diff.suppressBlankEmpty=false",
    "log.showSignature=false",
    "log.follow=false",
    "i18n.logOutputEncoding=UTF-8",
];

pub struct Git {
    command: Command,
    subcommand: String,
    input: Option<Vec<u8>>,
    runs_hooks: bool,
}

/// How a git process ended.
#[derive(Debug)]
pub struct Output {
    subcommand: String,
    /// None when a signal ended it.
    pub code: Option<i32>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Git {
    /// For commands that may run the user's hooks, whose environment must stay the user's.
    pub fn acting(dir: &Path) -> Self {
        let mut command = Command::new("git");
        command
            .current_dir(dir)
            .env("GIT_EDITOR", ":")
            .env("GIT_SEQUENCE_EDITOR", ":");
        // The hooks of `setup --hooks` leave our own commands alone.
        command.env("REBASE_SAFE_DRIVING", "1");
        for variable in MEDDLING_VARIABLES {
            command.env_remove(variable);
        }
        Self {
            command,
            subcommand: String::new(),
            input: None,
            runs_hooks: true,
        }
    }

    /// Like `reading`, with no setting pinned: for learning what the user's settings are.
    pub fn quiet(dir: &Path) -> Self {
        let git = Self {
            runs_hooks: false,
            ..Self::acting(dir)
        };
        git.env("LC_ALL", "C")
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_LITERAL_PATHSPECS", "1")
    }

    /// For commands whose output we parse. Paths are literal.
    pub fn reading(dir: &Path) -> Self {
        READING_CONFIG
            .into_iter()
            .fold(Self::quiet(dir), Self::config)
    }

    /// Pins `key=value`. Call it before the subcommand is added.
    pub fn config(mut self, setting: impl AsRef<OsStr>) -> Self {
        self.command.arg("-c").arg(setting);
        self
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        if self.subcommand.is_empty() {
            self.subcommand = argument.as_ref().to_string_lossy().into_owned();
        }
        self.command.arg(argument);
        self
    }

    pub fn args<A: AsRef<OsStr>>(self, arguments: impl IntoIterator<Item = A>) -> Self {
        arguments.into_iter().fold(self, Self::arg)
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn without_location(mut self) -> Self {
        for variable in LOCATION_VARIABLES {
            self.command.env_remove(variable);
        }
        self
    }

    pub fn in_dir(mut self, dir: &Path) -> Self {
        self.command.current_dir(dir);
        self
    }

    pub fn input(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.input = Some(bytes.into());
        self
    }

    /// The prepared process, for callers that stream its output or bound its time.
    pub fn into_command(self) -> Command {
        tracing::debug!(command = ?self.command_line(), "streaming from git");
        self.command
    }

    /// The subcommand with its arguments. The settings before it are left out, since they may hold
    /// a secret.
    fn command_line(&self) -> String {
        let words = self.command.get_args().map(OsStr::to_string_lossy);
        let words: Vec<_> = words.skip_while(|word| *word != self.subcommand).collect();
        redact(&words.join(" "), &Config::default())
    }

    /// Starts the process, so that several can run side by side.
    pub fn start(mut self) -> Result<Running> {
        let trace =
            tracing::enabled!(tracing::Level::DEBUG).then(|| (self.command_line(), Instant::now()));
        let started = (|| {
            self.command.stdin(if self.input.is_some() {
                Stdio::piped()
            } else {
                Stdio::null()
            });
            // A hook may leave a daemon behind.
            let transcript = self.runs_hooks.then(Capture::new).transpose()?;
            match &transcript {
                Some(capture) => self
                    .command
                    .stdout(capture.stdio()?)
                    .stderr(capture.stdio()?),
                None => self.command.stdout(Stdio::piped()).stderr(Stdio::piped()),
            };
            Ok((self.command.spawn()?, transcript))
        })();
        let (child, transcript) = started.map_err(cannot_run)?;
        Ok(Running {
            child,
            transcript,
            input: self.input,
            subcommand: self.subcommand,
            trace,
        })
    }

    /// Runs to the end, whatever the exit status.
    pub fn output(self) -> Result<Output> {
        self.start()?.wait()
    }

    /// Runs to a successful end and returns stdout.
    pub fn run(self) -> Result<Vec<u8>> {
        self.output()?.success()
    }

    /// Like `run`, while the caller does something else.
    pub(super) fn run_in_background(self) -> Background<Vec<u8>> {
        Background::start(|| self.run())
    }

    pub fn line(self) -> Result<String> {
        Ok(self.run()?.trim_end().to_str_lossy().into_owned())
    }

    pub fn id(self) -> Result<Id> {
        let line = self.line()?;
        Id::parse(&line).ok_or_else(|| unexpected_output(line.as_bytes()))
    }

    /// For commands that answer "no" with exit status 1.
    pub fn answer(self) -> Result<Option<Vec<u8>>> {
        let output = self.output()?;
        if output.code == Some(1) {
            Ok(None)
        } else {
            output.success().map(Some)
        }
    }
}

pub struct Running {
    child: Child,
    transcript: Option<Capture>,
    input: Option<Vec<u8>>,
    subcommand: String,
    /// The command line and its start, if they are to be logged.
    trace: Option<(String, Instant)>,
}

impl Running {
    /// Holds its input back until `is_ready`. False if it ended first.
    pub fn runs_until(&mut self, is_ready: impl Fn() -> bool) -> bool {
        const POLL: std::time::Duration = std::time::Duration::from_micros(500);
        while !is_ready() {
            if !matches!(self.child.try_wait(), Ok(None)) {
                return false;
            }
            std::thread::sleep(POLL);
        }
        true
    }

    pub fn wait_without_input(self) -> Result<Output> {
        Self {
            input: None,
            ..self
        }
        .wait()
    }

    pub fn wait(self) -> Result<Output> {
        let Self {
            mut child,
            transcript,
            input,
            subcommand,
            trace,
        } = self;
        let feed = child.stdin.take().zip(input);
        let mut output = std::thread::scope(|scope| {
            if let Some((mut stdin, input)) = feed {
                // If git stops reading, its exit status says why.
                scope.spawn(move || stdin.write_all(&input));
            }
            child.wait_with_output()
        })
        .map_err(cannot_run)?;
        if let Some((command, began)) = trace {
            let status = output.status.code();
            tracing::debug!(?command, took = ?began.elapsed(), status, "git");
        }
        if let Some(capture) = transcript {
            output.stderr = capture.bytes().map_err(cannot_run)?;
        }
        Ok(Output {
            subcommand,
            code: output.status.code(),
            stdout: output.stdout,
            stderr: output.stderr,
        })
    }
}

impl Output {
    pub fn ok(&self) -> bool {
        self.code == Some(0)
    }

    pub fn success(self) -> Result<Vec<u8>> {
        if self.ok() {
            Ok(self.stdout)
        } else {
            Err(self.failure())
        }
    }

    /// Git's own words, without its progress and without its hints, which advise the commands we
    /// replace.
    pub fn said(&self) -> String {
        const LAST_LINES: usize = 40;
        let said = last_lines(&self.stderr, LAST_LINES, |line| {
            (!line.trim().is_empty() && !line.starts_with("hint:")).then_some(line)
        });
        match (said.is_empty(), self.code) {
            (true, None) => format!("git {} was killed", self.subcommand),
            (true, Some(code @ 1..)) => {
                format!(
                    "git {} exited with {code} and said nothing, as when a hook refuses",
                    self.subcommand
                )
            }
            _ => said,
        }
    }

    pub fn failure(&self) -> Failure {
        let said = self.said();
        Failure::new(
            Code::GitFailed,
            format!("git {} failed: {said}", self.subcommand),
        )
        .fact("git_said", said)
    }
}

/// The last `count` lines that `keep` lets through. Of a line that git redrew, only its final form
/// counts.
pub(super) fn last_lines(
    stderr: &[u8],
    count: usize,
    keep: impl Fn(&str) -> Option<&str>,
) -> String {
    let text = stderr.to_str_lossy().replace("\x1b[K", "");
    let lines: Vec<&str> = text
        .lines()
        .filter_map(|line| line.rsplit('\r').next())
        .filter_map(keep)
        .collect();
    lines[lines.len().saturating_sub(count)..].join("\n")
}

pub(super) fn cannot_run(error: io::Error) -> Failure {
    Failure::new(
        Code::GitFailed,
        format!("Could not run git: {error}. Git 2.39 or later must be on PATH."),
    )
}

pub(super) fn unexpected_output(output: &[u8]) -> Failure {
    let start = output[..output.len().min(200)].as_bstr();
    Failure::new(
        Code::GitFailed,
        format!("git printed something unexpected: {start:?}"),
    )
}
