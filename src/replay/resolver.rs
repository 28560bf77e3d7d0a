//! The ways in which a replay gets past a step that git's merge does not settle.

use std::collections::BTreeMap;

use crate::conflict::{ConflictSet, Reuse};
use crate::git::{Repo, Sides, Store};
use crate::journal::{Derivation, DerivedStep, RunOptions};
use crate::model::{Code, Commit, Failure, Id, RepoPath, Result, list};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepResult {
    Clean,
    /// The commit has changes, and they are all there already.
    Empty,
    /// It conflicts at these paths. A dry run goes on regardless.
    Conflict(Vec<RepoPath>),
    /// The conflicts at these paths were composed.
    Composed(Vec<RepoPath>),
    Reused(Reuse),
    /// Its tree was worked out from the final tree.
    Derived,
    /// A resolver knew the tree beforehand.
    Known,
}

/// The tree that a step is to have, and how it came to that.
pub type Answer = (Id, StepResult);

/// A source of answers. The replay asks its resolvers in turn, and takes the first answer.
pub trait Resolver {
    /// The tree that `commit` is to have on these new parents, whatever git's merge gives. One
    /// that is `Known` also stands in for the commit's `edit` stop.
    fn known_tree(&mut self, _repo: &Repo, _commit: Id, _parents: &[Id]) -> Result<Option<Answer>> {
        Ok(None)
    }

    /// The tree that answers all the conflicts of the step at this place in the list.
    fn resolve(
        &mut self,
        _repo: &Repo,
        _conflicts: &ConflictSet,
        _at: usize,
    ) -> Result<Option<Answer>> {
        Ok(None)
    }
}

/// Goes on with git's markers in place, so that a later commit conflicts if it touches the same
/// lines. It is for dry runs only.
pub(super) struct KeepMarkers;

impl Resolver for KeepMarkers {
    fn resolve(&mut self, _: &Repo, conflicts: &ConflictSet, _: usize) -> Result<Option<Answer>> {
        Ok(Some((
            conflicts.merged.tree,
            StepResult::Conflict(conflicts.paths()),
        )))
    }
}

/// Trees that were worked out beforehand, by original commit.
#[derive(Clone, Debug, Default)]
pub struct KnownTrees(pub BTreeMap<Id, Id>);

impl Resolver for KnownTrees {
    fn known_tree(&mut self, _: &Repo, commit: Id, _: &[Id]) -> Result<Option<Answer>> {
        Ok(self.0.get(&commit).map(|&tree| (tree, StepResult::Known)))
    }
}

/// Gives a commit what has changed in its parents, and otherwise keeps its tree. Unlike merging
/// again, that keeps how a merge was resolved. It is for direct rewrites, which cannot stop.
pub struct FollowParents;

impl Resolver for FollowParents {
    fn known_tree(&mut self, repo: &Repo, commit: Id, parents: &[Id]) -> Result<Option<Answer>> {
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
        Ok(Some((tree, StepResult::Known)))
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
struct Compose;

impl Resolver for Compose {
    fn resolve(
        &mut self,
        repo: &Repo,
        conflicts: &ConflictSet,
        _: usize,
    ) -> Result<Option<Answer>> {
        // Rerere's answer goes before ours, and a filter needs a working file. Both are seen to at
        // a real stop.
        if repo.worktree.uses_rerere() || repo.worktree.has_filters() {
            return Ok(None);
        }
        Ok(conflicts
            .compose(repo)?
            .map(|tree| (tree, StepResult::Composed(conflicts.paths()))))
    }
}

/// Answers a step whose conflicts have all been answered before, as `--reuse` asks.
struct Remembered;

impl Resolver for Remembered {
    fn resolve(
        &mut self,
        repo: &Repo,
        conflicts: &ConflictSet,
        _: usize,
    ) -> Result<Option<Answer>> {
        Ok(conflicts
            .reuse(repo)?
            .map(|(tree, reuse)| (tree, StepResult::Reused(reuse))))
    }
}

/// Which conflicts a call answers without asking.
#[derive(Clone, Copy, Debug, Default)]
pub struct AutoAnswers {
    pub composes: bool,
    pub reuses: bool,
}

impl AutoAnswers {
    pub fn of(options: &RunOptions) -> Self {
        Self {
            composes: options.auto_resolve,
            reuses: options.reuse,
        }
    }
}

impl Resolver for AutoAnswers {
    fn resolve(
        &mut self,
        repo: &Repo,
        conflicts: &ConflictSet,
        at: usize,
    ) -> Result<Option<Answer>> {
        if self.reuses
            && let Some(answer) = Remembered.resolve(repo, conflicts, at)?
        {
            return Ok(Some(answer));
        }
        // Where only some answers are known, a real stop gives those and composes the rest.
        if !self.composes || self.reuses && conflicts.has_known_answers(repo)? {
            return Ok(None);
        }
        Compose.resolve(repo, conflicts, at)
    }
}

/// Gives each commit the tree that `--resolve-once` has derived for it.
impl Resolver for Derivation {
    fn known_tree(&mut self, repo: &Repo, commit: Id, parents: &[Id]) -> Result<Option<Answer>> {
        let Some(step) = self.step_of(commit) else {
            return Ok(None);
        };
        let tree = derived_tree_on(&repo.store, step, parents.first().copied())?;
        Ok(tree.map(|tree| (tree, StepResult::Derived)))
    }
}

/// The tree of a derived step on `head`. An earlier commit may have been amended at a stop, and
/// that edit is to stay. None if the two conflict.
pub fn derived_tree_on(store: &Store, step: &DerivedStep, head: Option<Id>) -> Result<Option<Id>> {
    let merged = store.merge(Sides {
        base: step.tree_before,
        branch: store.tree_of(head)?,
        replaying: step.tree_after,
    })?;
    Ok(merged.clean.then_some(merged.tree))
}
