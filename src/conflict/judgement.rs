//! How an answer to a merge departs from what git made of it.

use bstr::BString;

use super::loss::Loss;
use crate::git::{Merged, Sides};
use crate::model::{Entry, Id, RepoPath, Side, Warning};
use crate::text::LineSet;

/// A merge, and the tree that somebody made of it.
pub struct Attempt<'a> {
    pub sides: Sides,
    pub merged: &'a Merged,
    pub answer: Id,
}

#[derive(Debug, Default)]
pub struct Judgement {
    /// One for each path that differs from the merge outside its conflicts.
    pub deviations: Vec<Deviation>,
    /// One for each conflicted path.
    pub settlements: Vec<Settlement>,
}

#[derive(Clone, Debug)]
pub struct Deviation {
    pub path: RepoPath,
    /// What git's merge has there.
    pub expected: Option<Entry>,
    pub actual: Option<Entry>,
    pub edits: Vec<Stray>,
}

/// One edit that no conflict accounts for: a run of lines, or something that has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stray {
    /// The side whose cleanly merged change this undoes, if that is what it does.
    pub reverts: Option<Side>,
    /// Lines of the merge that the answer lacks, with their line ends.
    pub removed: Vec<BString>,
    pub added: Vec<BString>,
    /// What changed that is not lines: a mode, a binary, a symlink, a submodule, the file being
    /// there at all.
    pub other: Option<String>,
}

/// How one conflicted path was answered.
#[derive(Clone, Debug)]
pub struct Settlement {
    pub path: RepoPath,
    /// Every line in or put in place of its regions: the base's, both sides' and the answer's.
    pub lines: LineSet,
    pub discarded: Vec<Loss>,
    /// Of lines that the answer doubles, or loses though both sides kept them.
    pub warnings: Vec<Warning>,
}
