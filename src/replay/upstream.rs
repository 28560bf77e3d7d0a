//! Whether the new base already has a commit. Patch ids cannot tell: they ignore whitespace and
//! know nothing of reverts.

use std::collections::BTreeSet;

use crate::git::{Repo, Sides, Store};
use crate::model::{Id, RepoPath, Result};

/// How many of the base's commits are looked at.
const DEEPEST_SEARCH: usize = 2_000;

/// The commits that the base gained and that touch what some commits of the branch touch, newest
/// first.
pub struct BaseHistory<'a> {
    repo: &'a Repo,
    commits: Vec<(Id, BTreeSet<RepoPath>)>,
}

fn paths_of(store: &Store, commit: Id) -> Result<BTreeSet<RepoPath>> {
    Ok(store
        .changes_of(commit)?
        .into_iter()
        .map(|change| change.path)
        .collect())
}

impl<'a> BaseHistory<'a> {
    pub fn read(
        repo: &'a Repo,
        old_base: Option<Id>,
        onto: Option<Id>,
        about: &[Id],
    ) -> Result<Self> {
        let mut paths = BTreeSet::new();
        for &commit in about {
            paths.append(&mut paths_of(&repo.store, commit)?);
        }
        let commits = match onto {
            Some(onto) if Some(onto) != old_base && !paths.is_empty() => {
                repo.store
                    .touching(onto, old_base, &paths, DEEPEST_SEARCH)?
            }
            _ => Vec::new(),
        };
        Ok(Self { repo, commits })
    }

    pub fn commits(&self) -> impl Iterator<Item = Id> {
        self.commits.iter().map(|&(id, _)| id)
    }

    /// Whether one commit of the base makes exactly this change, and no later one exactly undoes
    /// it.
    pub fn has_change(&self, from: Id, to: Id) -> Result<bool> {
        Ok(self.last_word_on(from, to)? == Some(true))
    }

    /// Whether the newest commit that makes exactly this change, or its opposite, makes it. None if
    /// no commit does either.
    pub fn last_word_on(&self, from: Id, to: Id) -> Result<Option<bool>> {
        let paths: BTreeSet<RepoPath> = self
            .repo
            .store
            .diff_trees(from, to)?
            .into_iter()
            .map(|change| change.path)
            .collect();
        let mut trials = Vec::new();
        for (id, _) in self.commits.iter().filter(|(_, touched)| *touched == paths) {
            let candidate = self.repo.store.commit(*id)?;
            let branch = self.repo.store.tree_of(candidate.parent())?;
            trials.push((
                Sides {
                    base: from,
                    branch,
                    replaying: to,
                },
                candidate.tree,
                true,
            ));
            trials.push((
                Sides {
                    base: to,
                    branch,
                    replaying: from,
                },
                candidate.tree,
                false,
            ));
        }
        self.repo
            .store
            .prepare_merges(&trials.iter().map(|&(sides, ..)| sides).collect::<Vec<_>>())?;
        for (sides, tree, applies) in trials {
            let merged = self.repo.store.merge(sides)?;
            if merged.clean && merged.tree == tree {
                return Ok(Some(applies));
            }
        }
        Ok(None)
    }

    /// Whether the base took `commit` as it is, and replaying it on `tree` would not bring anything
    /// back.
    pub fn has_commit(&self, commit: Id, tree: Id) -> Result<bool> {
        let sides = self.repo.store.replay_sides(commit, tree)?;
        if !self.has_change(sides.base, sides.replaying)? {
            return Ok(false);
        }
        let merged = self.repo.store.merge(sides)?;
        Ok(!merged.clean || merged.tree == tree)
    }
}
