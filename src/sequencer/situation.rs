//! Where we are, read from git: which operation is under way, and at what kind of stop.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::Serialize;

use super::classify::{classify, is_queued_twice};
use super::file::StateFile;
use super::gather::read_snapshot;
use super::picks::merge_heads;
use super::rebase::Rebase;
use super::stop::{Block, Stop};
use crate::git::{Environment, Head, IndexChanges, Merged, Repo, Sides};
use crate::model::{Code, Failure, Id, Result};
use crate::todo::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    Rebase,
    CherryPick,
    Revert,
    Merge,
    Am,
    /// Unmerged paths that nothing recorded, as a popped stash leaves.
    Unknown,
}

impl Operation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rebase => "rebase",
            Self::CherryPick => "cherry-pick",
            Self::Revert => "revert",
            Self::Merge => "merge",
            Self::Am => "am",
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Clone)]
pub struct Situation {
    pub head: Head,
    pub index: IndexChanges,
    /// The innermost one: a cherry-pick at an `edit` stop goes before its rebase.
    pub operation: Option<Operation>,
    /// The commit whose change is being brought in.
    pub incoming: Option<Id>,
    pub stop: Stop,
    pub rebase: Option<Rebase>,
}

impl Situation {
    pub fn read(repo: &Repo) -> Result<Self> {
        let head = repo.refs.head()?;
        let index = repo.worktree.index_changes(head.commit)?;
        let mut situation = Self {
            head,
            index,
            operation: None,
            incoming: None,
            stop: Stop::Idle,
            rebase: Rebase::read(repo)?,
        };
        let picking = repo.refs.pseudo_ref("CHERRY_PICK_HEAD")?;
        if let Some((operation, incoming)) = situation.other_operation(repo, picking)? {
            situation.stop = situation.stop_of(&repo.env, operation, incoming);
            (situation.operation, situation.incoming) = (Some(operation), incoming);
        } else if let Some(rebase) = &mut situation.rebase {
            let snapshot = read_snapshot(repo, rebase, &situation.head, &situation.index, picking)?;
            situation.stop = classify(&snapshot);
            situation.operation = Some(Operation::Rebase);
            if is_queued_twice(&snapshot) {
                rebase.todo.remove(0);
            }
            situation.incoming = match (&situation.stop, rebase.current()) {
                (Stop::Paused | Stop::CheckFailed { .. }, _) => None,
                (_, Some(Step::Merge(merge))) => merge.original.or(merge_heads(&repo.env).pop()),
                (_, step) => step.and_then(Step::replays),
            };
        } else if repo.env.sequencer_dir().exists() {
            (situation.operation, situation.stop) =
                (Some(Operation::Rebase), Stop::Blocked(Block::HalfStarted));
        } else if !situation.index.unmerged.is_empty() {
            (situation.operation, situation.stop) = (Some(Operation::Unknown), Stop::Conflicted);
        }
        Ok(situation)
    }

    /// Any operation but a step of git's own rebase sequencer.
    fn other_operation(
        &self,
        repo: &Repo,
        picking: Option<Id>,
    ) -> Result<Option<(Operation, Option<Id>)>> {
        let step = self.rebase.as_ref().and_then(Rebase::current);
        let at_edit = self
            .rebase
            .as_ref()
            .is_some_and(|rebase| rebase.dir.has(StateFile::Amend))
            && !step.is_some_and(Step::folds);
        let (apply, merging) = (repo.env.apply_dir(), merge_heads(&repo.env));
        let queued = repo.env.picks_dir().bytes(StateFile::PickTodo);
        Ok(
            if !merging.is_empty() && !matches!(step, Some(Step::Merge(_))) {
                Some((Operation::Merge, merging.first().copied()))
            } else if let Some(reverting) = repo.refs.pseudo_ref("REVERT_HEAD")? {
                Some((Operation::Revert, Some(reverting)))
            } else if picking.is_some() && (picking != step.and_then(Step::commit) || at_edit) {
                Some((Operation::CherryPick, picking))
            } else if let Some(queued) = queued {
                Some((
                    if queued.starts_with(b"revert") {
                        Operation::Revert
                    } else {
                        Operation::CherryPick
                    },
                    None,
                ))
            } else if apply.has(StateFile::Rebasing) {
                Some((Operation::Rebase, apply.id(StateFile::OriginalCommit)))
            } else {
                apply
                    .has(StateFile::NextPatch)
                    .then_some((Operation::Am, None))
            },
        )
    }

    fn stop_of(&self, env: &Environment, operation: Operation, incoming: Option<Id>) -> Stop {
        let applies_patches = matches!(operation, Operation::Am | Operation::Rebase);
        let committed_by_hand = env
            .apply_dir()
            .id(StateFile::AbortSafety)
            .is_some_and(|before| Some(before) != self.head.commit);
        match operation {
            _ if !self.index.unmerged.is_empty() => Stop::Conflicted,
            Operation::Merge => Stop::Resolved,
            _ if applies_patches && committed_by_hand => Stop::Paused,
            _ if !applies_patches && incoming.is_none() => Stop::Paused,
            _ if !self.index.staged.is_empty() => Stop::Resolved,
            // Without a three-way merge, a patch that does not apply leaves no trace.
            Operation::Am if !env.apply_dir().has(StateFile::PatchMergeIndex) => {
                Stop::Blocked(Block::StepNotMade)
            }
            _ => Stop::Emptied,
        }
    }

    /// The rebase, if it is what `proceed` would continue now.
    pub fn active_rebase(&self) -> Option<&Rebase> {
        match self.operation {
            Some(Operation::Rebase) => self.rebase.as_ref(),
            _ => None,
        }
    }

    /// The rebase that must be under way, and its HEAD.
    pub fn require_rebase(&self) -> Result<(Rebase, Id)> {
        let gone = || {
            Failure::new(
                Code::NothingInProgress,
                "The rebase is no longer in progress.",
            )
        };
        self.active_rebase()
            .cloned()
            .zip(self.head.commit)
            .ok_or_else(gone)
    }

    /// Whether the step is a fixup that takes back all of the commit that it goes into.
    pub fn cancels_head(&self) -> bool {
        let folds = self
            .active_rebase()
            .and_then(Rebase::current)
            .is_some_and(Step::folds);
        folds && matches!(self.stop, Stop::Emptied) && !self.index.staged.is_empty()
    }

    /// Whether plain git would go past this step without the stop that the plan asked for.
    pub fn action_stop_lost(&self) -> bool {
        let step = self.active_rebase().and_then(Rebase::current);
        matches!(self.stop, Stop::Conflicted | Stop::Resolved)
            && self.step_is_uncommitted()
            && step.is_some_and(Step::wants_stop)
    }

    /// False where a conflict came from something else, such as a stash popped at an `edit`.
    fn step_is_uncommitted(&self) -> bool {
        self.active_rebase()
            .is_none_or(|rebase| rebase.before == self.head.commit && rebase.made.is_none())
    }

    /// Git's merge at this stop, made again. None where its sides are not on record: a patch, a
    /// popped stash, an octopus, or a merge commit being picked or reverted.
    pub fn merge(&self, repo: &Repo) -> Result<Option<(Sides, Rc<Merged>)>> {
        let branch = repo.store.tree_of(self.head.commit)?;
        match (&merge_heads(&repo.env)[..], self.head.commit) {
            (&[other], Some(head)) => {
                let sides = Sides {
                    base: repo.store.tree_of(repo.store.merge_base(head, other)?)?,
                    branch,
                    replaying: repo.store.tree_of(other)?,
                };
                return Ok(Some((sides, repo.store.merge_commits(head, other)?)));
            }
            ([], _) => {}
            _ => return Ok(None),
        }
        let Some(incoming) = self.incoming else {
            return Ok(None);
        };
        if !self.step_is_uncommitted() || repo.store.commit(incoming)?.is_merge() {
            return Ok(None);
        }
        let mut sides = repo.store.replay_sides(incoming, branch)?;
        if self.operation == Some(Operation::Revert) {
            (sides.base, sides.replaying) = (sides.replaying, sides.base);
        }
        Ok(Some((sides, repo.store.merge(sides)?)))
    }
}
