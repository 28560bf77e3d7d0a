//! A plan that has been checked and forecast.

use super::stack::StackedRef;
use super::writes::Uncommitted;
use crate::git::Store;
use crate::git::{Head, Repo};
use crate::journal::Run;
use crate::model::{Call, Failure, Id, Result, Warning};
use crate::replay::{KnownTrees, ReplayedStep};
use crate::todo::{Action, Step};

pub struct Plan {
    /// Not yet begun, so without an id.
    pub run: Run,
    /// HEAD as it was seen. The run first switches to its own branch, if that is another.
    pub checked_out: Head,
    /// BASE as the `pre-rebase` hook should hear it; none for `--root`.
    pub upstream_name: Option<String>,
    /// BRANCH as that hook should hear it, if it was given.
    pub branch_name: Option<String>,
    /// What `start` would refuse and was not waived, the one to report first.
    pub problems: Vec<Failure>,
    pub warnings: Vec<Warning>,
    pub stack: Vec<StackedRef>,
    pub already_upstream: Vec<Id>,
    pub uncommitted: Uncommitted,
    pub forecast: Vec<ReplayedStep>,

    /// The `--onto` call that was probably meant.
    pub proposal: Option<Call>,
    /// Where these steps can be made in memory, the run does not stop at them.
    pub known_trees: KnownTrees,
}

impl Plan {
    /// For when something has changed the working tree since the plan was made.
    pub fn look_at_files_again(&mut self, repo: &Repo) -> Result<()> {
        let series = self.run.series().seen_from(&self.checked_out);
        self.uncommitted = Uncommitted::find(
            repo,
            repo.worktree.local_changes()?,
            &series,
            &self.forecast,
            &self.uncommitted.stay_local,
        )?;
        Ok(())
    }

    /// Whether the branch already is what the plan would make of it, with no stop or check on the
    /// way.
    pub fn changes_nothing(&self, store: &Store) -> Result<bool> {
        let mut head = self.run.series().onto;
        for step in &self.run.series().steps {
            match step {
                Step::Commit(Action::Pick, id)
                    if !self.run.options.git.remake_every_commit()
                        && store.commit(*id)?.parent() == head =>
                {
                    head = Some(*id)
                }
                Step::UpdateRef(name)
                    if self
                        .run
                        .refs()
                        .iter()
                        .any(|moved| moved.name == *name && moved.before == head) => {}
                _ => return Ok(false),
            }
        }
        Ok(head == Some(self.run.series().old_tip) && self.run.options.check.is_none())
    }
}
