//! The kinds of stop.

use super::note::Discarding;
use crate::model::{Failure, Id};

#[derive(Clone, Debug)]
pub enum Stop {
    /// No operation is under way.
    Idle,
    /// The index has unmerged paths.
    Conflicted,
    /// All is staged, and the commit does not exist yet.
    Resolved,
    /// HEAD is a commit that this step made.
    Applied,
    /// The step's commit, `whole`, was taken out and is not all back.
    Unapplied { whole: Id },
    /// Committing now would make an empty commit.
    Emptied,
    /// Between two steps.
    Paused,
    /// A check or an `exec` step failed on HEAD, which may be a commit of the base.
    CheckFailed { made_by_run: bool },
    /// Something has to be mended before the rebase can go on.
    Blocked(Block),
}

#[derive(Clone, Debug)]
pub enum Block {
    /// Git gave up on the step before changing anything.
    StepNotMade,
    /// The step's change is staged, and committing it failed or was cut short.
    CommitNotMade,
    /// Git would not go on from one step to the next, or finish.
    Halted,
    /// HEAD is not where the rebase can go on from.
    HeadMoved {
        expected: Id,
        how: Moved,
    },
    BadTodo(Failure),
    /// Git was stopped while setting the rebase up, or while ending it.
    HalfStarted,
    /// The verb was stopped halfway, and has to be repeated.
    CutShort(Discarding),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moved {
    /// A commit took the wrong place: it was folded into the one before, or made beside the one it
    /// belongs in.
    Miscommitted,
    /// Another commit or a branch was checked out.
    CheckedOut,
}
