//! The plan of a direct rewrite.

use crate::changes::UncommittedWork;
use crate::git::Head;
use crate::journal::{RunKind, RunOptions};
use crate::model::{Id, Waiver, Warning};
use crate::plan::stack::StackedRef;
use crate::replay::KnownTrees;
use crate::rewrite::Rewrite;

pub struct DirectPlan {
    /// HEAD as it was seen.
    pub seen: Head,
    pub kind: RunKind,
    pub rewrite: Rewrite,
    pub options: RunOptions,
    pub known_trees: KnownTrees,
    /// The stand-in for the whole branch, if the commits are derived from its merge.
    pub whole_branch: Option<Id>,
    /// The uncommitted work as it was read, if it is involved.
    pub work: Option<UncommittedWork>,
    /// The other branches that hold a commit which is rewritten.
    pub refs: Vec<StackedRef>,
    pub waived: Vec<Waiver>,
    pub warnings: Vec<Warning>,
}

impl DirectPlan {
    pub fn new(seen: Head, kind: RunKind, rewrite: impl Into<Rewrite>) -> Self {
        Self {
            seen,
            kind,
            rewrite: rewrite.into(),
            options: RunOptions::default(),
            known_trees: KnownTrees::default(),
            whole_branch: None,
            work: None,
            refs: Vec::new(),
            waived: Vec::new(),
            warnings: Vec::new(),
        }
    }
}
