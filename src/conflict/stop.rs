//! The conflicts of the stop that this worktree is at.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::explain::likely_moves;
use super::grouping::{self, Grouping, is_ordinary};
use super::kinds::Conflict;
use super::set::ConflictSet;
use crate::git::{Merged, Repo, Sides};
use crate::model::{Id, RepoPath, Result, Unmerged};
use crate::sequencer::{Operation, Situation};

/// A stop, with git's merge at it made again only when something needs that.
pub(super) struct ConflictStop<'a> {
    pub repo: &'a Repo,
    pub situation: &'a Situation,
    pub head_tree: Id,
    staged_tree: OnceCell<Id>,
    merge: OnceCell<Option<(Sides, Rc<Merged>)>>,
}

impl<'a> ConflictStop<'a> {
    pub fn new(repo: &'a Repo, situation: &'a Situation) -> Result<Self> {
        Ok(Self {
            repo,
            situation,
            head_tree: repo.store.tree_of(situation.head.commit)?,
            staged_tree: OnceCell::new(),
            merge: OnceCell::new(),
        })
    }

    /// The same stop, as it would be with this tree in the index.
    pub fn with_staged_tree(self, tree: Id) -> Self {
        Self {
            staged_tree: tree.into(),
            ..self
        }
    }

    /// The index as a tree, without its unmerged paths.
    pub fn staged_tree(&self) -> Result<Id> {
        if let Some(&tree) = self.staged_tree.get() {
            return Ok(tree);
        }
        let tree = self.repo.worktree.staged_tree(self.situation.head.commit)?;
        Ok(*self.staged_tree.get_or_init(|| tree))
    }

    pub fn merge(&self) -> Result<Option<(Sides, &Merged)>> {
        if self.merge.get().is_none() {
            let _ = self.merge.set(self.situation.merge(self.repo)?);
        }
        Ok(self
            .merge
            .get()
            .and_then(Option::as_ref)
            .map(|(sides, merged)| (*sides, &**merged)))
    }

    /// The sides, without merging them where that can be avoided.
    pub fn sides(&self) -> Result<Option<Sides>> {
        match (self.situation.operation, self.situation.incoming) {
            (Some(Operation::Rebase | Operation::CherryPick), Some(incoming))
                if !self.repo.store.commit(incoming)?.is_merge() =>
            {
                self.repo
                    .store
                    .replay_sides(incoming, self.head_tree)
                    .map(Some)
            }
            _ => Ok(self.merge()?.map(|(sides, _)| sides)),
        }
    }

    /// For each modify/delete among these, where its content seems to have gone.
    pub fn likely_moves(&self, conflicts: &[Conflict]) -> Result<HashMap<RepoPath, RepoPath>> {
        likely_moves(&self.repo.store, || self.sides(), conflicts)
    }

    /// All the conflicts of that merge, open or not.
    pub fn set(&self) -> Result<Option<ConflictSet<'_>>> {
        Ok(self
            .merge()?
            .map(|(sides, merged)| ConflictSet { sides, merged }))
    }

    /// The conflicts that are open now.
    pub fn open(&self) -> Result<Vec<Conflict>> {
        self.group(if self.situation.index.unmerged.is_empty() {
            Vec::new()
        } else {
            self.repo.worktree.unmerged()?
        })
    }

    pub fn group(&self, unmerged: Vec<Unmerged>) -> Result<Vec<Conflict>> {
        let merge = if unmerged.iter().all(is_ordinary) {
            None
        } else {
            self.merge()?
        };
        Grouping {
            repo: self.repo,
            head_tree: self.head_tree,
            merge,
        }
        .group(unmerged)
    }

    /// Adds the attributes that the working tree gives them, and git's blocks.
    pub fn load(&self, conflicts: &mut [Conflict]) -> Result<()> {
        let paths: Vec<&RepoPath> = conflicts.iter().map(|conflict| &conflict.path).collect();
        let attributes = self.repo.worktree.attributes(&paths)?;
        grouping::load(self.repo, conflicts, attributes)
    }
}
