//! What becomes of one branch.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{CommitRef, Id, Next, RepoPath};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BranchFate {
    Moved,
    Unchanged,
    /// The base has all of it. It stays where it is.
    Merged,
    Conflicted,
    Left,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Restacked {
    pub branch: String,
    /// What it is put on. That is never a branch that has been merged.
    pub parent: String,
    pub before: Id,
    /// Null for a branch that a dry run would move.
    pub after: Option<Id>,
    pub fate: BranchFate,
    pub why: String,
    /// How many commits of its own it has.
    pub commits: usize,
    /// Those after the first depend on how that is answered.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<ConflictAhead>,
    /// The folder of another worktree that has it checked out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
    /// The branch that it was found on.
    #[serde(skip)]
    #[schemars(skip)]
    pub former_parent: String,
    /// It was on that one's tip.
    #[serde(skip)]
    #[schemars(skip)]
    pub was_in_place: bool,
    /// It should move and cannot, and keeps those above it from moving too.
    #[serde(skip)]
    #[schemars(skip)]
    pub is_stuck: bool,
    #[serde(skip)]
    #[schemars(skip)]
    pub ways_on: Vec<Next>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct ConflictAhead {
    pub commit: CommitRef,
    pub paths: Vec<RepoPath>,
}

impl Restacked {
    pub(super) fn settle(&mut self, fate: BranchFate, why: impl Into<String>) {
        (self.fate, self.why) = (fate, why.into());
    }

    pub(super) fn stick(&mut self, why: impl Into<String>, ways_on: Vec<Next>) {
        self.settle(BranchFate::Left, why);
        (self.is_stuck, self.ways_on) = (true, ways_on);
    }
}
