//! A scratch repository that borrows another's objects, and the commands that run in it.

use std::{
    ffi::OsStr,
    fs,
    io::{Seek, Write},
    path::{Path, PathBuf},
    process::{Command, Output, Stdio},
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::history::Branch;

pub const USER: &str = "Bench";
pub const EMAIL: &str = "bench@example.com";

pub struct Repo {
    pub dir: PathBuf,
    /// Stands in for the home directory, so that no tool reads the user's own settings.
    pub home: TempDir,
}

impl Repo {
    /// It has no refs and no remote, so nothing in it counts as published. It is deleted when it is
    /// dropped, unless it is made at `keep`.
    pub fn borrowing(source: &Path, keep: Option<&Path>) -> Result<Self> {
        let home = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new())?;
        let dir = keep.map_or_else(|| home.path().join("repo"), Path::to_owned);
        fs::create_dir(&dir).with_context(|| format!("cannot create {}", dir.display()))?;
        let repo = Self { dir, home };
        let objects = repo.git_in(
            source,
            &[
                "rev-parse",
                "--path-format=absolute",
                "--git-path",
                "objects",
            ],
        )?;
        repo.git(&["init", "-q", "--template=", "--initial-branch=topic"])?;
        let git_dir = repo.dir.join(".git");
        fs::write(git_dir.join("objects/info/alternates"), objects + "\n")?;
        let config = fs::read_to_string(git_dir.join("config"))?;
        fs::write(
            git_dir.join("config"),
            format!(
                "{config}[user]\nname = {USER}\nemail = {EMAIL}\n\
                 [gc]\nauto = 0\n[maintenance]\nauto = false\n"
            ),
        )?;
        // A file that was committed against its own attributes would never look clean.
        fs::create_dir_all(git_dir.join("info"))?;
        fs::write(
            git_dir.join("info/attributes"),
            "* -text !eol !filter !ident !working-tree-encoding\n",
        )?;
        Ok(repo)
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            let is_setting = |prefix: &&str| name.to_string_lossy().starts_with(prefix);
            if ["GIT_", "JJ_", "XDG_"].iter().any(is_setting) {
                command.env_remove(name);
            }
        }
        command
            .current_dir(&self.dir)
            .stdin(Stdio::null())
            .env("HOME", self.home.path())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_EDITOR", "true");
        command
    }

    pub fn try_git(&self, arguments: &[&str]) -> Result<Output> {
        output(self.command("git").args(arguments))
    }

    pub fn git(&self, arguments: &[&str]) -> Result<String> {
        text(self.command("git").args(arguments))
    }

    /// Asks another repository a question. A partial clone is told not to fetch what it lacks,
    /// since that would write to it.
    pub fn git_in(&self, other: &Path, arguments: &[&str]) -> Result<String> {
        let mut git = self.command("git");
        text(
            git.current_dir(other)
                .env("GIT_NO_LAZY_FETCH", "1")
                .args(arguments),
        )
    }

    /// The input goes through a file, because a pipe could fill while git's output is unread.
    pub fn git_with_input(&self, arguments: &[&str], input: &[u8]) -> Result<String> {
        let mut file = tempfile::tempfile_in(self.home.path())?;
        file.write_all(input)?;
        file.rewind()?;
        text(self.command("git").args(arguments).stdin(file))
    }

    /// A partial clone may lack some blobs, and a branch that needs one cannot be checked out.
    pub fn has_files_of(&self, branch: &Branch) -> Result<bool> {
        let mut arguments = vec![
            "rev-list",
            "--quiet",
            "--objects",
            "--no-walk",
            &branch.base.id,
        ];
        arguments.extend(branch.commits.iter().map(|commit| commit.id.as_str()));
        Ok(self.try_git(&arguments)?.status.success())
    }

    /// Checks out `topic` at `tip`, with `staged` in the index and the working tree, and `main` at
    /// `base`. All that a tool left behind is forgotten, but only files that differ are written.
    pub fn reset(&self, base: &str, tip: &str, staged: &str) -> Result<()> {
        let git_dir = self.dir.join(".git");
        for entry in fs::read_dir(&git_dir)? {
            let entry = entry?;
            if ["config", "index", "info", "objects"]
                .iter()
                .any(|kept| entry.file_name() == *kept)
            {
                continue;
            }
            if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        fs::create_dir_all(git_dir.join("refs/heads"))?;
        fs::write(git_dir.join("HEAD"), "ref: refs/heads/topic\n")?;
        let refs = format!("create refs/heads/main {base}\ncreate refs/heads/topic {tip}\n");
        self.git_with_input(&["update-ref", "--stdin"], refs.as_bytes())?;
        self.git(&["read-tree", "--reset", "-u", staged])?;
        self.git(&["clean", "-qffdx"])?;
        Ok(())
    }
}

pub fn output(command: &mut Command) -> Result<Output> {
    let output = command.output();
    output.with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// What a command that must succeed prints, without the last line's end.
pub fn text(command: &mut Command) -> Result<String> {
    let output = output(command)?;
    ensure!(
        output.status.success(),
        "{} {:?}: {}",
        command.get_program().display(),
        command.get_args().collect::<Vec<_>>(),
        said(&output)
    );
    let printed = String::from_utf8_lossy(&output.stdout);
    Ok(printed.strip_suffix('\n').unwrap_or(&printed).into())
}

pub fn said(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into()
}
