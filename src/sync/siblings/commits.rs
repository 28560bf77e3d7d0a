//! The local commits that a pull replays, and what each is to become.

use std::collections::BTreeSet;

use crate::git::Repo;
use crate::model::{Id, RepoPath, Result};

/// A local line of commits, and where it is to land.
pub struct LocalCommits<'a> {
    pub repo: &'a Repo,
    pub fork: Id,
    /// Parents first.
    pub commits: &'a [Id],
    /// Those of them that the remote already has.
    pub upstream: &'a BTreeSet<Id>,
    pub onto: Id,
    /// Files that the remote has untracked and ignores. They get no sibling, which would be pushed.
    pub stay_local: &'a [RepoPath],
}

/// What each commit is to become.
#[derive(Default)]
pub struct Script {
    /// Each commit with its new tree.
    pub trees: Vec<(Id, Id)>,
    pub siblings: Vec<Sibling>,
    /// Every name of the files that conflicted, their siblings' included.
    pub contested: BTreeSet<RepoPath>,
    /// New files that went along with a folder that the other side renamed.
    pub carried: Vec<RepoPath>,
    /// Files that one side deleted, and whose folder the other renamed.
    pub deleted: Vec<RepoPath>,
}

pub struct Sibling {
    /// Where the remote's version is; none if the remote deleted the file.
    pub beside: Option<RepoPath>,
    pub path: RepoPath,
}

/// Paths whose conflict two files cannot stand for.
pub struct Inexpressible(pub Vec<RepoPath>);

impl LocalCommits<'_> {
    /// The local tree after `step` commits.
    pub fn local_tree(&self, step: usize) -> Result<Id> {
        self.repo.store.tree_of(
            step.checked_sub(1)
                .and_then(|index| self.commits.get(index))
                .copied()
                .unwrap_or(self.fork),
        )
    }
}
