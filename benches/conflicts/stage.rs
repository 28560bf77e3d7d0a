//! A scratch repository in which given files conflict.

use std::{
    fs,
    io::Write,
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_git-rebase-safe");

pub struct File {
    pub path: String,
    pub base: Option<Vec<u8>>,
    pub branch: Vec<u8>,
    pub replaying: Vec<u8>,
}

type Version = fn(&File) -> Option<&Vec<u8>>;

pub fn command(program: &str, dir: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(dir)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        command
            .env(format!("GIT_{role}_NAME"), "Bench")
            .env(format!("GIT_{role}_EMAIL"), "bench@example.com");
    }
    command
}

/// Git's output, whatever its exit status.
pub fn git(dir: &Path, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let mut command = command("git", dir);
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let mut stdin = child.stdin.take().context("no stdin")?;
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        Ok(child.wait_with_output()?.stdout)
    })
}

/// The items of a list in a report, which leaves an empty one out.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub struct Stage(TempDir);

impl Stage {
    pub fn new(files: &[&File]) -> Result<Self> {
        let stage = Self(TempDir::new()?);
        git(stage.dir(), &["init", "-q", "-b", "main"], b"")?;
        let mut stream = Vec::new();
        let versions: [(&str, Version); 3] = [
            ("base", |file| file.base.as_ref()),
            ("main", |file| Some(&file.branch)),
            ("topic", |file| Some(&file.replaying)),
        ];
        for (name, version) in versions {
            let from = if name == "base" {
                ""
            } else {
                "from refs/heads/base\n"
            };
            write!(
                stream,
                "commit refs/heads/{name}\ncommitter B <b@example.com> 1 +0000\ndata 4\n\
                 {name:.4}\n{from}"
            )?;
            for (path, content) in files
                .iter()
                .filter_map(|file| Some((&file.path, version(file)?)))
            {
                write!(stream, "M 100644 inline {path}\ndata {}\n", content.len())?;
                stream.extend(content.iter().chain(b"\n"));
            }
        }
        git(stage.dir(), &["fast-import", "--quiet"], &stream)?;
        stage.conflict()?;
        Ok(stage)
    }

    pub fn dir(&self) -> &Path {
        self.0.path()
    }

    /// Makes the conflicts, or makes them afresh.
    pub fn conflict(&self) -> Result<()> {
        git(self.dir(), &["reset", "-q", "--hard", "main"], b"")?;
        git(self.dir(), &["cherry-pick", "topic"], b"").map(drop)
    }

    pub fn run(&self, arguments: &[impl AsRef<str>]) -> Result<Value> {
        let output = command(BINARY, self.dir())
            .arg("--json")
            .args(arguments.iter().map(AsRef::as_ref))
            .output()?;
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        );
        Ok(serde_json::from_slice(&output.stdout)?)
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        Ok(fs::read(self.dir().join(path))?)
    }
}
