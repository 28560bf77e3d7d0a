//! The ways in which a replay gets past a step that git's merge does not settle.

use std::collections::BTreeMap;

use crate::conflict::ConflictSet;
use crate::git::Repo;
use crate::git::Sides;
use crate::model::{Code, Failure, list};
use crate::model::{Commit, RepoPath};
use crate::model::{Id, Result};

/// A source of answers. The replay asks its resolvers in turn, and takes the first answer.
pub trait Resolver {
    /// The tree that `commit` is to have on these new parents, whatever git's merge gives. It also
    /// stands in for the commit's `edit` stop.
    fn known_tree(&mut self, _repo: &Repo, _commit: Id, _parents: &[Id]) -> Result<Option<Id>> {
        Ok(None)
    }

    /// The tree that answers all the conflicts of a step.
    fn resolve(&mut self, _repo: &Repo, _conflicts: &ConflictSet) -> Result<Option<Id>> {
        Ok(None)
    }
}

/// Goes on with git's markers in place, so that a later commit conflicts if it touches the same
/// lines. It is for dry runs only.
pub(super) struct KeepMarkers;

impl Resolver for KeepMarkers {
    fn resolve(&mut self, _: &Repo, conflicts: &ConflictSet) -> Result<Option<Id>> {
        Ok(Some(conflicts.merged.tree))
    }
}

/// Trees that were worked out beforehand, by original commit.
#[derive(Clone, Debug, Default)]
pub struct KnownTrees(pub BTreeMap<Id, Id>);

impl Resolver for KnownTrees {
    fn known_tree(&mut self, _: &Repo, commit: Id, _: &[Id]) -> Result<Option<Id>> {
        Ok(self.0.get(&commit).copied())
    }
}

/// Gives a commit what has changed in its parents, and otherwise keeps its tree. Unlike merging
/// again, that keeps how a merge was resolved. It is for direct rewrites, which cannot stop.
pub struct FollowParents;

impl Resolver for FollowParents {
    fn known_tree(&mut self, repo: &Repo, commit: Id, parents: &[Id]) -> Result<Option<Id>> {
        let (store, commit) = (&repo.store, repo.store.commit(commit)?);
        let mut tree = commit.tree;
        for (&old, &new) in commit.parents.iter().zip(parents) {
            let (base, branch) = (store.tree_of(old)?, store.tree_of(new)?);
            if base == branch {
                continue;
            }
            let merged = store.merge(Sides {
                base,
                branch,
                replaying: tree,
            })?;
            if !merged.clean {
                let paths = Vec::from_iter(
                    merged
                        .conflicts
                        .iter()
                        .map(|file| file.path.without_label()),
                );
                return Err(would_conflict(&commit, paths));
            }
            tree = merged.tree;
        }
        Ok(Some(tree))
    }
}

/// The refusal of a rewrite that cannot stop.
pub fn would_conflict(commit: &Commit, paths: Vec<RepoPath>) -> Failure {
    let message = format!(
        "{commit} would conflict in {}. Nothing was changed.",
        list(&paths)
    );
    Failure::new(Code::WouldConflict, message)
        .fact("commit", commit.to_ref())
        .fact("paths", paths)
}

/// Composes a step whose conflicts are all `automatic`, as `--auto-resolve` asks.
pub struct Compose;

impl Resolver for Compose {
    fn resolve(&mut self, repo: &Repo, conflicts: &ConflictSet) -> Result<Option<Id>> {
        // Rerere's answer goes before ours, and a filter needs a working file. Both are seen to at
        // a real stop.
        if repo.worktree.uses_rerere() || repo.worktree.has_filters() {
            return Ok(None);
        }
        conflicts.compose(repo)
    }
}
