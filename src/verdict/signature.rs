//! What a commit changes, as a set, for telling how alike two commits are. No finding rests on it alone.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    hash::{BuildHasher, RandomState},
    rc::Rc,
};

use super::explained::edits_between;
use crate::{
    git::Repo,
    model::{Id, Result},
};

pub type Signature = Rc<HashSet<u64>>;

#[derive(Default)]
pub struct Signatures {
    known: RefCell<HashMap<Id, Signature>>,
    hasher: RandomState,
}

impl Signatures {
    pub fn of(&self, repo: &Repo, commit: Id) -> Result<Signature> {
        if let Some(known) = self.known.borrow().get(&commit) {
            return Ok(known.clone());
        }
        let sides = repo.replay_sides(commit, repo.empty_tree())?;
        let mut signature = HashSet::new();
        // By file name, so that it survives a renamed folder.
        for (path, edit) in edits_between(repo, sides.base, sides.replaying)?.0 {
            let signed = edit.removed.iter().map(|line| (b'-', line)).chain(edit.added.iter().map(|line| (b'+', line)));
            signature
                .extend(signed.map(|(sign, line)| self.hasher.hash_one((path.file_name(), sign, line.trim_ascii()))));
            signature.extend(edit.other.map(|other| self.hasher.hash_one((path.file_name(), other))));
        }
        Ok(self.known.borrow_mut().entry(commit).or_insert(Rc::new(signature)).clone())
    }
}

/// How much of `part` is in `whole`, from 0 to 1.
pub fn share(part: &HashSet<u64>, whole: &HashSet<u64>) -> f64 {
    part.intersection(whole).count() as f64 / part.len().max(1) as f64
}
