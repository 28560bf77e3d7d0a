//! The user's identity and shell, as git would find them.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use bstr::ByteSlice;

use super::command::{Git, LOCATION_VARIABLES, unexpected_output};
use super::environment::Environment;
use super::repo::Repo;
use crate::model::{Failure, Ident, Result};
use crate::system;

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
        parse_ident(&output)
    }

    /// Who would be the author of a new commit, and when.
    pub fn author(&self) -> Result<Ident> {
        parse_ident(&self.env.reading().args(["var", "GIT_AUTHOR_IDENT"]).run()?)
    }

    /// Reads an author as `git commit --author` does: `Name <email>`, or else a part of the name or
    /// address of somebody who has written a commit here. The date is taken from `like`.
    pub fn author_named(&self, text: &str, like: &Ident) -> Result<Ident> {
        let text = text.trim();
        let refuse = |why: &str| {
            Failure::usage(format!(
                "The author {text:?} {why}. Write it as 'Name <email>'."
            ))
        };
        if text.is_empty() || text.contains(char::is_control) {
            return Err(refuse("is empty, or holds a control character"));
        }
        let person = if text.contains(['<', '>']) {
            text.to_owned()
        } else {
            let search = [
                "-1",
                "--all",
                "-i",
                "--fixed-strings",
                "--format=%aN <%aE>",
                &format!("--author={text}"),
            ];
            let git = self.env.reading().args([
                "log",
                "--exclude=refs/rebase-safe/*",
                "--exclude=refs/stash",
            ]);
            Some(git.args(search).line()?)
                .filter(|found| !found.is_empty())
                .ok_or_else(|| refuse("matches no author of a commit here"))?
        };
        let Ident { name, email, .. } = Ident::parse(&person);
        let is_whole =
            person.ends_with('>') && person.matches(['<', '>']).count() == 2 && !name.contains('>');
        if name.is_empty() || !is_whole {
            return Err(refuse("is not a name and one address"));
        }
        Ok(Ident {
            name,
            email: email.trim().into(),
            ..like.clone()
        })
    }

    fn asking_committer(&self) -> Git {
        self.env.reading().args(["var", "GIT_COMMITTER_IDENT"])
    }
}

impl Environment {
    /// A command of the user's, at the worktree's root and in the user's own environment. It gets
    /// `files` as its arguments.
    pub fn shell(&self, script: impl AsRef<OsStr>, files: &[&Path]) -> Command {
        let mut command = shell_in(&self.root, script, files);
        if self.named_by_environment {
            command
                .env("GIT_DIR", &self.git_dir)
                .env("GIT_WORK_TREE", &self.root);
        }
        command
    }
}

/// A command of the user's in this folder, from which git finds its repository by itself.
pub(super) fn shell_in(dir: &Path, script: impl AsRef<OsStr>, files: &[&Path]) -> Command {
    let mut command = system::shell(script.as_ref(), files);
    command.current_dir(dir);
    for variable in LOCATION_VARIABLES {
        command.env_remove(variable);
    }
    command
}

fn parse_ident(output: &[u8]) -> Result<Ident> {
    let line = output.trim_end().to_str_lossy();
    Some(Ident::parse(&line))
        .filter(|ident| ident.to_string() == line)
        .ok_or_else(|| unexpected_output(output))
}
