//! The user's identity and shell, as git would find them.

use bstr::ByteSlice;
use std::ffi::OsStr;
use std::process::Command;

use super::command::{Git, LOCATION_VARIABLES, unexpected_output};
use super::environment::Environment;
use super::repo::Repo;
use crate::model::{Ident, Result};

impl Repo {
    /// Has git work out the next answer of `committer` while the caller does something else. The
    /// answer holds the time, so nothing that waits for the user may come in between.
    pub fn ask_committer_ahead(&self) {
        self.committer
            .set(Some(self.asking_committer().run_in_background()));
    }

    /// Who is committing, and when.
    pub fn committer(&self) -> Result<Ident> {
        let output = match self.committer.take() {
            Some(asked) => asked.wait()?,
            None => self.asking_committer().run()?,
        };
        let line = output.trim_end().to_str_lossy();
        Some(Ident::parse(&line))
            .filter(|ident| ident.to_string() == line)
            .ok_or_else(|| unexpected_output(&output))
    }

    fn asking_committer(&self) -> Git {
        self.env.reading().args(["var", "GIT_COMMITTER_IDENT"])
    }
}

impl Environment {
    /// A command of the user's, at the worktree's root and in the user's own environment.
    pub fn shell(&self, script: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("sh");
        command.arg("-c").arg(script).current_dir(&self.root);
        for variable in LOCATION_VARIABLES {
            command.env_remove(variable);
        }
        if self.named_by_environment {
            command
                .env("GIT_DIR", &self.git_dir)
                .env("GIT_WORK_TREE", &self.root);
        }
        command
    }
}
