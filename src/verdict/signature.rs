//! What a commit changes, in forms that tell how alike two commits are, and whether several add up
//! to one.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;

use super::explained::edits_between;
use crate::git::Repo;
use crate::model::{Id, Result};

/// Its added and its removed lines, without their indentation.
pub type Signature = Rc<HashSet<u64>>;

/// How many copies of each line a change adds or, below zero, removes. Those of several commits add
/// up to that of their squash, however they rework one another.
#[derive(Clone, Default)]
pub struct Balance {
    copies: HashMap<u64, isize>,
    size: usize,
}

impl Balance {
    /// The number of lines that it adds or removes.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The size that it would have with `other` added.
    pub fn size_with(&self, other: &Self) -> usize {
        other.copies.iter().fold(self.size, |size, (line, change)| {
            let copies = self.copies.get(line).copied().unwrap_or(0);
            size - copies.unsigned_abs() + (copies + change).unsigned_abs()
        })
    }

    fn count(&mut self, line: u64, change: isize) {
        let copies = self.copies.entry(line).or_default();
        self.size = self.size - copies.unsigned_abs() + (*copies + change).unsigned_abs();
        *copies += change;
    }

    pub fn add(&mut self, other: &Self) {
        other
            .copies
            .iter()
            .for_each(|(&line, &copies)| self.count(line, copies));
    }

    pub fn subtract(&mut self, other: &Self) {
        other
            .copies
            .iter()
            .for_each(|(&line, &copies)| self.count(line, -copies));
    }
}

#[derive(Default)]
pub struct Signatures {
    known: RefCell<HashMap<Id, (Signature, Rc<Balance>)>>,
    hasher: RandomState,
}

impl Signatures {
    pub fn of(&self, repo: &Repo, commit: Id) -> Result<Signature> {
        Ok(self.read(repo, commit)?.0)
    }

    pub fn balance(&self, repo: &Repo, commit: Id) -> Result<Rc<Balance>> {
        Ok(self.read(repo, commit)?.1)
    }

    /// What the commit `new` does beyond the sum of `originals`.
    pub fn remainder(&self, repo: &Repo, new: Id, originals: &[Id]) -> Result<Balance> {
        let mut remainder = Balance::clone(&*self.balance(repo, new)?);
        for &original in originals {
            remainder.subtract(&*self.balance(repo, original)?);
        }
        Ok(remainder)
    }

    fn read(&self, repo: &Repo, commit: Id) -> Result<(Signature, Rc<Balance>)> {
        if let Some(known) = self.known.borrow().get(&commit) {
            return Ok(known.clone());
        }
        let sides = repo.store.replay_sides(commit, repo.store.empty_tree())?;
        let (mut signature, mut balance) = (HashSet::new(), Balance::default());
        let edits = edits_between(repo, sides.base, sides.replaying)?.0;
        for ((path, edit), change) in edits
            .into_iter()
            .zip(repo.store.diff_trees(sides.base, sides.replaying)?)
        {
            // By file name, so that it survives a renamed folder.
            let name = path.file_name();
            let has_lines = !edit.removed.is_empty() || !edit.added.is_empty();
            for (sign, lines, entry) in [
                (-1, &edit.removed, change.old),
                (1, &edit.added, change.new),
            ] {
                for line in lines {
                    signature.insert(self.hasher.hash_one((name, sign, line.trim_ascii())));
                    balance.count(self.hasher.hash_one((name, line)), sign);
                }
                if let Some(entry) = entry {
                    let content = (!has_lines
                        && change.old.map(|old| old.id) != change.new.map(|new| new.id))
                    .then_some(entry.id);
                    balance.count(self.hasher.hash_one((name, entry.mode)), sign);
                    content
                        .into_iter()
                        .for_each(|id| balance.count(self.hasher.hash_one((name, id)), sign));
                }
            }
            signature.extend(edit.other.map(|other| self.hasher.hash_one((name, other))));
        }
        Ok(self
            .known
            .borrow_mut()
            .entry(commit)
            .or_insert((Rc::new(signature), Rc::new(balance)))
            .clone())
    }
}

/// How much of `part` is in `whole`, from 0 to 1.
pub fn share(part: &HashSet<u64>, whole: &HashSet<u64>) -> f64 {
    part.intersection(whole).count() as f64 / part.len().max(1) as f64
}
