//! The parts of warnings that have several fields of their own.

use crate::model::{CommitRef, RepoPath, Side};

/// How a commit's author differs from the original's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AuthorChange {
    Date,
    Person { old: String, new: String },
}

/// What a resolution left out of one side's change to a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DiscardedChange {
    pub path: RepoPath,
    pub side: Side,
    /// Such as "2 lines". None for a change that has no lines.
    pub size: Option<String>,
}

/// A file, and the merge driver that decided it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DriverMerge {
    pub path: RepoPath,
    pub driver: String,
}

/// A file that was set aside, and where it is now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeptFile {
    pub path: RepoPath,
    pub place: String,
}

/// A branch that a run does not carry along.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StayingBranch {
    pub name: String,
    /// The reason, as the plan's list of branches gives it.
    pub why: String,
}

/// Some files of one commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommitPaths {
    pub commit: CommitRef,
    pub paths: Vec<RepoPath>,
}
