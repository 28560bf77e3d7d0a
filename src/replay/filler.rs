//! The resolver of a derivation, which answers a step with the final tree less the later steps.
//!
//! There are two ways to take those out, and each file gets the one that keeps closer to the
//! commit's own change. Undoing the original commits follows lines that the answer has moved, but
//! puts back the fork's lines where the base has changed them. Going back in a blind replay has
//! the base's lines there, but may have put the branch's own lines in the wrong place.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::forecast::dry_run;
use super::resolver::{Answer, Resolver, StepResult};
use crate::conflict::{ConflictSet, Filled};
use crate::git::{Repo, Sides};
use crate::journal::Filling;
use crate::model::{Id, RepoPath, Result};
use crate::todo::Step;

pub struct Filler<'a> {
    steps: &'a [Step],
    /// The sides of the merge of the whole branch.
    whole: Sides,
    final_tree: Id,
    /// By place in the list: the tree after each step, where every conflict is answered blindly.
    blind: BTreeMap<usize, Id>,
    /// By place in the list: the final tree with the originals from there on undone.
    undone: HashMap<usize, Filled>,
    /// By place in the list: how the conflicts of that step were filled.
    pub filled: HashMap<usize, Vec<(RepoPath, Filling)>>,
}

struct Blindly;

impl Resolver for Blindly {
    fn resolve(
        &mut self,
        repo: &Repo,
        conflicts: &ConflictSet,
        _: usize,
    ) -> Result<Option<Answer>> {
        Ok(Some((conflicts.answer_blindly(repo)?, StepResult::Derived)))
    }
}

impl Resolver for Filler<'_> {
    fn resolve(
        &mut self,
        repo: &Repo,
        conflicts: &ConflictSet,
        at: usize,
    ) -> Result<Option<Answer>> {
        let mut candidates = vec![self.undo_originals_from(repo, at + 1)?];
        if let Some((&earlier, &end)) = self.blind.get(&at).zip(self.blind.values().next_back()) {
            candidates.push(self.take_back(repo, self.final_tree, end, earlier)?);
        }
        let (tree, paths) = conflicts.fill_from(repo, &candidates)?;
        self.filled.insert(at, paths);
        Ok(Some((tree, StepResult::Derived)))
    }
}

impl<'a> Filler<'a> {
    pub fn new(
        repo: &Repo,
        whole: Id,
        onto: Option<Id>,
        steps: &'a [Step],
        final_tree: Id,
    ) -> Result<Self> {
        let blind = dry_run(repo, onto, steps, vec![&mut Blindly])?;
        Ok(Self {
            steps,
            whole: repo.store.replay_sides(whole, repo.store.tree_of(onto)?)?,
            final_tree,
            blind: blind
                .iter()
                .map(|step| (step.index, step.tree_after))
                .collect(),
            undone: HashMap::new(),
            filled: HashMap::new(),
        })
    }

    /// `tree` without what leads from the tree `earlier` to the tree `later`.
    fn take_back(&self, repo: &Repo, tree: Id, later: Id, earlier: Id) -> Result<Filled> {
        let sides = Sides {
            base: later,
            branch: tree,
            replaying: earlier,
        };
        ConflictSet {
            sides,
            merged: &*repo.store.merge(sides)?,
        }
        .take_back(repo, self.whole)
    }

    /// Commits that followed one another are undone in one merge, which spares the conflicts
    /// between them. A flattened merge or a reorder ends such a stretch.
    fn undo_originals_from(&mut self, repo: &Repo, first: usize) -> Result<Filled> {
        let store = &repo.store;
        // Each is the place of its first step, the parent of that commit, and its last commit.
        let mut stretches: Vec<(usize, Option<Id>, Id)> = Vec::new();
        for (place, step) in self.steps.iter().enumerate().skip(first) {
            let Some(commit) = step.replays() else {
                continue;
            };
            let parent = store.commit(commit)?.parent();
            match stretches.last_mut() {
                Some((_, _, last)) if parent == Some(*last) => *last = commit,
                _ => stretches.push((place, parent, commit)),
            }
        }
        let mut state = Filled {
            tree: self.final_tree,
            guessed: BTreeSet::new(),
        };
        for (place, parent, last) in stretches.into_iter().rev() {
            if let Some(known) = self.undone.get(&place) {
                state = known.clone();
                continue;
            }
            let undone = self.take_back(
                repo,
                state.tree,
                store.tree_of(last)?,
                store.tree_of(parent)?,
            )?;
            state.tree = undone.tree;
            state.guessed.extend(undone.guessed);
            self.undone.insert(place, state.clone());
        }
        Ok(state)
    }
}
