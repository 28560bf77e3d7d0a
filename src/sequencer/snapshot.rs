//! All that tells one stop of a rebase from another, as plain data.

use super::note::StepNote;
use crate::model::{Failure, Id};
use crate::todo::Step;

#[derive(Clone, Debug)]
pub struct Snapshot {
    pub head: HeadState,
    /// The step that git began last.
    pub step: Option<Step>,
    /// The same step also heads the todo, as git leaves one that it could not make.
    pub is_step_requeued: bool,
    pub reschedules_failed_exec: bool,
    /// The next step folds into HEAD.
    pub fixup_follows: bool,
    /// Some step has made a commit since the last `reset`.
    pub has_own_commit: bool,
    pub bad_todo: Option<Failure>,
    /// Our note on the current step. It is empty where plain git began the step.
    pub note: StepNote,
    /// Git was given steps, and we have not seen what it made of them.
    pub is_handed_over: bool,
    pub has_staged: bool,
    pub has_unmerged: bool,
    /// `CHERRY_PICK_HEAD` exists.
    pub is_picking: bool,
    /// `MERGE_HEAD` exists.
    pub is_merging: bool,
    /// Git has written down the commit that it stopped at.
    pub has_stopped_sha: bool,
    /// Git's message for this stop lists conflicts.
    pub had_conflict: bool,
    /// The branch is at HEAD already. Git moves it there as it ends a rebase.
    pub has_moved_branch: bool,
}

#[derive(Clone, Debug)]
pub enum HeadState {
    /// HEAD is on a branch with no commit. The rebase was at `expected`.
    Unborn {
        expected: Id,
    },
    /// HEAD is on the rebased branch, as it is before git's first checkout and after its last step.
    AtHome,
    /// Somebody has checked out a branch. The rebase was at `expected`.
    OnBranch {
        expected: Id,
    },
    /// Commits that were replayed in memory are not checked out yet.
    BeforeJump,
    /// The current step is a `label`, a `reset` or an `update-ref` that git has counted as done and
    /// not made.
    BeforeUnmadeStep,
    Between(BetweenSteps),
    InStep(OpenStep),
}

/// The current step is over, or makes no commit.
#[derive(Clone, Debug)]
pub struct BetweenSteps {
    /// Where the steps so far left HEAD.
    pub expected: Id,
    pub head_is: Kinship,
    /// HEAD does not belong to the base.
    pub made_by_run: bool,
    /// The step is an `exec` that has not succeeded.
    pub is_exec_open: bool,
}

/// The current step makes a commit, and is not over.
#[derive(Clone, Debug)]
pub struct OpenStep {
    /// HEAD when the step began.
    pub before: Id,
    pub head_is: Kinship,
    /// The commit that the step made, if it then stopped for editing.
    pub made: Option<Id>,
    /// That commit as it was taken out, by `split` or by hand, if HEAD lacks some of it.
    pub missing: Option<Id>,
    /// What is staged would leave the commit that the step folds into with no change.
    pub fold_would_empty: bool,
}

/// What HEAD is to another commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kinship {
    Same,
    Descendant,
    /// It has the same parents, as an amended commit has.
    Sibling,
    /// It descends from the other's parent in another way, as the last piece of a split does.
    Cousin,
    Parent,
    Unrelated,
}
