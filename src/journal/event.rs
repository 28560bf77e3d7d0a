//! The entries of a run's log.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::derivation::Derivation;
use super::stop_record::StopRecord;
use crate::model::{Accepted, Id, RepoPath, Waiver};
use crate::rewrite::CarriedBranch;
use crate::todo::Step;

/// One thing that happened in a run. A `commit` or a lone id is an original commit.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Entered(Phase),
    /// The run entered `Phase::Landing`, to move its refs to these commits.
    LandingBegan(BTreeMap<String, Id>),
    /// The steps in `replaced` gave way to `steps`, by a skip or a new todo.
    StepsReplaced {
        replaced: Range<usize>,
        steps: Vec<Step>,
    },
    /// A new todo changed what goes with the steps.
    Replanned {
        messages: BTreeMap<Id, String>,
        upstream: BTreeSet<Id>,
        carried: Vec<CarriedBranch>,
    },
    /// Originals became these commits. None means that one is no longer made.
    Made(BTreeMap<Id, Option<Id>>),
    /// The answer to a conflict was committed as `made`.
    Resolved {
        commit: Id,
        made: Id,
    },
    Accepted(Accepted),
    Waived(Waiver),
    Skipped(Id),
    /// The commit that was skipped had nothing left to change, and `--empty=drop` applied.
    DroppedAsEmpty(Id),
    /// The commit was open to change outside the plan: at a failed check, or by `amend`.
    Amended(Id),
    /// `split` or `git reset` took the commit out.
    TakenOut(Id),
    /// `proceed` has seen that the pieces of a commit that was taken out add up.
    PutBack(Id),
    /// `proceed` left the commit's stop with all of the commit there.
    LeftWhole(Id),
    Reworded {
        commit: Id,
        message: String,
    },
    /// `amend` gave the commit this name and address.
    Reauthored {
        commit: Id,
        author: String,
    },
    /// An `exec` step rewrote the commit.
    AmendedByExec(Id),
    /// The `exec` steps after the commit added no commit.
    ExecWasQuiet(Id),
    AutoResolved(UnaskedAnswer),
    ResolvedByRerere(UnaskedAnswer),
    /// The conflict got an answer that was given before.
    Reused(UnaskedAnswer),
    /// This stand-in makes the change of the whole branch, for `--resolve-once`.
    WholeBranch(Id),
    /// Its final tree is known, and the commits are worked out from it.
    Derived(Derivation),
    /// The check that halts nothing ran on a working tree that held just this tree.
    Observed(Id),
    Stopped(StopRecord),
    /// `back` gave up the latest stop.
    StopAbandoned,
    /// `back` returned to an earlier stop.
    WentBack {
        /// The commits that are to be made again, so that nothing decided about them holds.
        undone: BTreeSet<Id>,
        /// The commits that are no longer skipped.
        restored: Vec<Id>,
        /// The stop's own commit, whose message is open again.
        reopened: Option<Id>,
    },
    /// The autostash was made, changed hands or came back. None means that there is none.
    Stashed(Option<Autostash>),
    /// The refs were left at these commits. None stands for a deleted ref, or for a run that has
    /// not ended.
    RefsLeftAt(BTreeMap<String, Option<Id>>),
    /// A direct rewrite has landed, and history plus uncommitted work was read again. It differed
    /// from what it was at these paths.
    SumChecked(Vec<RepoPath>),
    /// The events from this place in the log on announced a change that then failed, and do not
    /// count.
    Withdrawn {
        from: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Git's sequencer has the run, from just before the first change until we see that its rebase
    /// is gone.
    Running,
    /// The commits are made, and a transaction is moving the files and the refs.
    Landing,
    /// The branch has moved, and the verdict is not ok or not yet taken.
    Ended,
    Verified,
    Aborted,
    /// Its refs and files are being moved back.
    Undoing,
    Undone,
    Redoing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Autostash {
    pub commit: Id,
    /// While a run is stopped git holds the stash too, and returns it if the user ends the rebase
    /// with plain git.
    pub with_git: bool,
    /// The changes are in the working tree: they never had to leave it, or we have applied them,
    /// with a conflict or without.
    #[serde(default)]
    pub returned: bool,
    #[serde(default)]
    pub conflicted: bool,
}

/// A path that was resolved with nobody looking.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct UnaskedAnswer {
    pub commit: Id,
    pub path: RepoPath,
}
