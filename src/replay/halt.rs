//! Why a replay goes no further.

use crate::model::Id;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// Every step is made.
    End,
    /// The last step is made, and the plan asks for a stop at its commit. `before` was HEAD before
    /// it.
    EditStop { before: Option<Id> },
    /// The next step is an `exec` or a `break`, or the call was cancelled.
    Pause,
    /// The next step conflicts, or would make an empty commit.
    ConflictOrEmpty,
    /// Only git can make the next step, for this reason.
    NeedsGit(String),
}
