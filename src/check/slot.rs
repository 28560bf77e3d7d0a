//! A scratch worktree that this call has locked, and one trial in it.

use std::fs;
use std::path::PathBuf;

use super::folder::{Folder, Lock, ready_file};
use super::recipe::Recipe;
use super::request::CheckRequest;
use crate::git::{Ran, ScratchWorktree, Supervisor, remove_if_present, write_atomically};
use crate::model::{Cancel, CheckActivity, Code, Failure, Id, Result};

pub struct Slot<'a> {
    worktree: ScratchWorktree<'a>,
    recipe: &'a Recipe,
    ready_file: PathBuf,
    lock: Lock,
}

impl<'a> Slot<'a> {
    pub fn take(folder: &Folder, recipe: &'a Recipe) -> Result<Self> {
        let (path, lock) = folder.take_slot(recipe.kind)?;
        Ok(Self {
            worktree: ScratchWorktree::at(&path, &recipe.template),
            recipe,
            ready_file: ready_file(&path),
            lock,
        })
    }

    /// Runs the command on `commit`. `announce` is told of each stage as it begins.
    pub fn try_commit(
        &self,
        commit: Id,
        request: &CheckRequest,
        cancel: &Cancel,
        announce: impl Fn(CheckActivity),
    ) -> Result<Ran> {
        let supervisor = Supervisor {
            cancel,
            timeout_seconds: None,
            lock: Some(&self.lock.0),
        };
        // Whatever an earlier command or a kill has done to a worktree, a new one is free of it.
        let is_reused = self.is_ready()
            && match self.worktree.check_out(commit, supervisor) {
                Err(failure) if cancel.is_requested() => return Err(failure),
                checked_out => checked_out.is_ok(),
            };
        if !is_reused {
            announce(CheckActivity::SettingUp);
            self.make_anew(supervisor)?;
            self.check_out(commit, supervisor)?;
            write_atomically(
                &self.ready_file,
                self.recipe.id.to_string().as_bytes(),
                false,
            )?;
            announce(CheckActivity::Running);
        }
        let timeout_seconds = request.timeout_seconds;
        self.worktree.run(
            &request.command,
            Supervisor {
                timeout_seconds,
                ..supervisor
            },
        )
    }

    fn is_ready(&self) -> bool {
        let prepared_for = fs::read(&self.ready_file).ok().and_then(Id::parse);
        prepared_for == Some(self.recipe.id) && self.worktree.exists()
    }

    fn make_anew(&self, supervisor: Supervisor) -> Result<()> {
        remove_if_present(&self.ready_file)?;
        self.worktree.remove()?;
        let Some((setup, commit)) = &self.recipe.setup else {
            return Ok(());
        };
        self.check_out(*commit, supervisor)?;
        let ran = self.worktree.run(setup, supervisor)?;
        if !ran.ok() {
            let message = format!(
                "The set-up {setup:?} failed in a scratch worktree of {}, so the check was \
                 stopped.\n{}",
                commit.short(),
                ran.output
            );
            return Err(
                Failure::new(Code::CommandFailed, message.trim_end()).fact("output", ran.output)
            );
        }
        self.worktree.keep_untracked(supervisor)
    }

    fn check_out(&self, commit: Id, supervisor: Supervisor) -> Result<()> {
        self.worktree
            .check_out(commit, supervisor)
            .map_err(|failure| Failure {
                message: format!(
                    "Could not check out {} in a scratch worktree. {}",
                    commit.short(),
                    failure.message
                ),
                ..failure
            })
    }
}
