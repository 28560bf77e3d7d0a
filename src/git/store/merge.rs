//! Git's own three-way merge of trees, in memory. The replay, the forecast and the verdict share
//! its results.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::definition::{AttributeFiles, BegunMerges, Conversation, RunningMerges, Store};
use super::merged::{Merged, Sides, parse_merges};
use crate::git::background::Background;
use crate::git::command::{Git, unexpected_output};
use crate::git::environment::Version;
use crate::model::{Id, Ident, Result};

/// The first git whose `merge-tree --stdin` takes a base and bare trees.
const MERGES_TREES: Version = Version(2, 45);

impl Store {
    /// The merge that replays `commit` onto the tree `onto`.
    pub fn replay_sides(&self, commit: Id, onto: Id) -> Result<Sides> {
        let commit = self.commit(commit)?;
        Ok(Sides {
            base: self.tree_of(commit.parent())?,
            branch: onto,
            replaying: commit.tree,
        })
    }

    pub fn merge(&self, sides: Sides) -> Result<Rc<Merged>> {
        self.prepare_merges(&[sides])?;
        self.merges
            .results
            .borrow()
            .get(&sides)
            .cloned()
            .ok_or_else(|| unexpected_output(b""))
    }

    /// Does merges that are known beforehand in one process, so that `merge` finds them done.
    pub fn prepare_merges(&self, all: &[Sides]) -> Result<()> {
        let mut batches: HashMap<AttributeFiles, Vec<Sides>> = HashMap::new();
        let mut seen = HashSet::new();
        for &sides in all {
            if self.merges.results.borrow().contains_key(&sides) || !seen.insert(sides) {
                continue;
            }
            if let Some(merged) = self.begun_merge(sides) {
                self.merges.results.borrow_mut().insert(sides, merged);
                continue;
            }
            match self.checked_trivial_merge(sides)? {
                Some(tree) => self.remember(
                    sides,
                    Merged {
                        tree,
                        clean: true,
                        conflicts: Vec::new(),
                        notes: Vec::new(),
                    },
                ),
                None => batches
                    .entry(self.attribute_files(sides.branch)?)
                    .or_default()
                    .push(sides),
            }
        }
        for (attributes, batch) in batches {
            self.prefetch(&batch)?;
            self.merges.by_git.borrow_mut().extend(&batch);
            let merged = match batch[..] {
                [sides] => vec![self.merge_next(sides, attributes)?],
                _ => self.merge_batch(&batch)?,
            };
            for (&sides, merged) in batch.iter().zip(merged) {
                self.remember(sides, merged);
            }
        }
        Ok(())
    }

    /// Our own shortcut counts only if a comparison that shares nothing with it shows that it made
    /// the very same change.
    fn checked_trivial_merge(&self, sides: Sides) -> Result<Option<Id>> {
        // It knows nothing of options such as `-X subtree`.
        if !self.merges.arguments.borrow().is_empty() {
            return Ok(None);
        }
        let Some(tree) = self.trivial_merge(sides)? else {
            return Ok(None);
        };
        let is_one_side = sides.base == sides.branch && tree == sides.replaying
            || sides.base == sides.replaying && tree == sides.branch;
        Ok((is_one_side
            || self.diff_trees(sides.branch, tree)?
                == self.diff_trees(sides.base, sides.replaying)?)
        .then_some(tree))
    }

    /// Forgets every result but those of `begin_merges`, which no replay has used.
    pub fn forget_merges(&self) {
        self.merges.results.borrow_mut().clear();
        self.merges.by_git.borrow_mut().clear();
        self.merges.conversation.replace(Conversation::NotBegun);
    }

    /// The merges that git has been asked for since `forget_merges`.
    pub fn merges_asked_of_git(&self) -> Vec<Sides> {
        self.merges.by_git.borrow().clone()
    }

    /// Has git make these merges afresh while the caller does something else. `merge` and
    /// `independent_merge` then wait for the results.
    pub fn begin_merges(&self, all: &[Sides]) -> Result<()> {
        let mut batches: HashMap<AttributeFiles, Vec<Sides>> = HashMap::new();
        let mut new = HashSet::new();
        for &sides in all {
            let begun = self.merges.begun.borrow();
            let is_running = begun
                .running
                .iter()
                .any(|batch| batch.asked.contains(&sides));
            if !is_running && !begun.ended.contains_key(&sides) && new.insert(sides) {
                batches
                    .entry(self.attribute_files(sides.branch)?)
                    .or_default()
                    .push(sides);
            }
        }
        if new.is_empty() {
            return Ok(());
        }
        let mut processes = Vec::new();
        for batch in batches.into_values() {
            self.prefetch(&batch)?;
            let requests = batch.iter().map(|&sides| self.merge_request(sides));
            processes.push((
                self.merging(batch[0].branch, requests.collect::<Result<_>>()?)?,
                batch,
            ));
        }
        let working = Background::start(move || {
            let mut results = HashMap::new();
            for (git, batch) in processes {
                let merged = parse_merges(&git.run()?, batch.len())?;
                results.extend(batch.into_iter().zip(merged));
            }
            Ok(results)
        });
        self.merges.begun.borrow_mut().running.push(RunningMerges {
            asked: new,
            results: working,
        });
        Ok(())
    }

    /// A merge that failed in the background has no result here. It is made again, and says why
    /// then.
    fn begun_merge(&self, sides: Sides) -> Option<Rc<Merged>> {
        let BegunMerges { running, ended } = &mut *self.merges.begun.borrow_mut();
        for batch in running.extract_if(.., |batch| batch.asked.contains(&sides)) {
            let results = batch.results.wait().unwrap_or_default();
            ended.extend(
                results
                    .into_iter()
                    .map(|(sides, merged)| (sides, Rc::new(merged))),
            );
        }
        ended.get(&sides).cloned()
    }

    /// A merge that no shortcut of ours and no replay has had a part in.
    pub fn independent_merge(&self, sides: Sides) -> Result<Rc<Merged>> {
        match self.begun_merge(sides) {
            Some(merged) => Ok(merged),
            None => self.merge_afresh(sides).map(Rc::new),
        }
    }

    fn remember(&self, sides: Sides, merged: Merged) {
        self.merges
            .results
            .borrow_mut()
            .insert(sides, Rc::new(merged));
    }

    /// A merge made by git itself just now, with no shortcut or remembered result of ours in it.
    pub fn merge_afresh(&self, sides: Sides) -> Result<Merged> {
        self.merge_batch(&[sides])?
            .pop()
            .ok_or_else(|| unexpected_output(b""))
    }

    /// What `git merge` makes of two commits, finding their merge bases itself.
    pub fn merge_commits(&self, branch: Id, incoming: Id) -> Result<Rc<Merged>> {
        if self.plain_fork(branch, incoming)?.is_some() {
            return self.merge(self.sides_of_merge(branch, incoming)?);
        }
        if self.is_partial_clone() {
            self.prefetch(&[self.sides_of_merge(branch, incoming)?])?;
        }
        let mut merged =
            self.merge_tree(self.tree_of(branch)?, format!("{branch} {incoming}\n"), 1)?;
        merged
            .pop()
            .map(Rc::new)
            .ok_or_else(|| unexpected_output(b""))
    }

    /// The trees of that merge. Of several merge bases it takes one.
    pub fn sides_of_merge(&self, branch: Id, incoming: Id) -> Result<Sides> {
        let base = match self.plain_fork(branch, incoming)? {
            Some(fork) => Some(fork),
            None => {
                let git = self.thinking()?.args([
                    "merge-base",
                    &branch.to_string(),
                    &incoming.to_string(),
                ]);
                git.answer()?.and_then(Id::parse)
            }
        };
        Ok(Sides {
            base: self.tree_of(base)?,
            branch: self.tree_of(branch)?,
            replaying: self.tree_of(incoming)?,
        })
    }

    /// The branch sides of `batch` must have the same attributes.
    fn merge_batch(&self, batch: &[Sides]) -> Result<Vec<Merged>> {
        let Some(first) = batch.first() else {
            return Ok(Vec::new());
        };
        let requests = batch
            .iter()
            .map(|&sides| self.merge_request(sides))
            .collect::<Result<String>>()?;
        self.merge_tree(first.branch, requests, batch.len())
    }

    pub(in crate::git) fn merge_request(
        &self,
        Sides {
            base,
            branch,
            replaying,
        }: Sides,
    ) -> Result<String> {
        if self.env.version >= MERGES_TREES {
            return Ok(format!("{base} -- {branch} {replaying}\n"));
        }
        let nobody = Ident::parse("merge <merge> 1 +0000");
        let wrap = |tree, parents: &[Id], message| {
            self.write_commit(tree, parents, &nobody, &nobody, message)
        };
        let base = wrap(base, &[], "base\n")?;
        Ok(format!(
            "{} {}\n",
            wrap(branch, &[base], "branch\n")?,
            wrap(replaying, &[base], "replaying\n")?
        ))
    }

    fn merge_tree(
        &self,
        attributes_of: Id,
        requests: String,
        expected: usize,
    ) -> Result<Vec<Merged>> {
        parse_merges(&self.merging(attributes_of, requests)?.run()?, expected)
    }

    fn merging(&self, attributes_of: Id, requests: String) -> Result<Git> {
        let git = self.merge_tree_process(attributes_of)?;
        Ok(git.arg("--allow-unrelated-histories").input(requests))
    }

    pub(super) fn merge_tree_process(&self, attributes_of: Id) -> Result<Git> {
        let git = self.thinking_with_attributes_of(attributes_of)?;
        Ok(git
            .args(["merge-tree", "--stdin"])
            .args(self.merges.arguments.borrow().iter()))
    }
}
