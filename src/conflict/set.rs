//! The conflicts of a merge of three trees, as data. No checkout and no stop is needed.

use super::automatic::compose_automatic;
use super::grouping::{self, Grouping};
use super::kinds::Conflict;
use crate::git::{Merged, Repo, Sides};
use crate::model::{Id, RepoPath, Result};

pub struct ConflictSet<'a> {
    pub sides: Sides,
    /// Its tree has git's markers at the conflicts.
    pub merged: &'a Merged,
}

impl ConflictSet<'_> {
    /// The merged tree with every conflict composed, if every region is `automatic`.
    pub fn compose(&self, repo: &Repo) -> Result<Option<Id>> {
        let edits = compose_automatic(repo, self.merged.tree, &self.conflicts(repo)?)?;
        edits
            .map(|edits| repo.store.edit_tree(self.merged.tree, &edits))
            .transpose()
    }

    /// One for each decision. It starts no process.
    pub(super) fn decisions(&self, repo: &Repo) -> Result<Vec<Conflict>> {
        let grouping = Grouping {
            repo,
            head_tree: self.sides.branch,
            merge: Some((self.sides, self.merged)),
        };
        grouping.group(self.merged.conflicts.clone())
    }

    /// The same with their blocks, and the attributes that a checkout of the merge would give them.
    pub(super) fn conflicts(&self, repo: &Repo) -> Result<Vec<Conflict>> {
        let mut conflicts = self.decisions(repo)?;
        let paths: Vec<&RepoPath> = conflicts.iter().map(|conflict| &conflict.path).collect();
        let attributes = repo.store.attributes_in(self.merged.tree, &paths)?;
        grouping::load(repo, &mut conflicts, attributes)?;
        Ok(conflicts)
    }

    /// The conflicted paths, by the names that people know them by.
    pub fn paths(&self) -> Vec<RepoPath> {
        self.merged
            .conflicts
            .iter()
            .map(|conflict| conflict.path.without_label())
            .collect()
    }
}
