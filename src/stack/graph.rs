//! The commits that branches have, or have had, above the ground.

use std::collections::{HashMap, HashSet};

use crate::git::Store;
use crate::model::{Id, Ident, Result};

/// What stays the same when a commit is rebased or amended: its author, its date and its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    author: usize,
    subject: usize,
    /// A script can make several commits with one subject in a second. This counts them.
    repeat: usize,
}

impl Identity {
    /// Whether it may be `other` with a new subject.
    pub fn has_author_of(self, other: Self) -> bool {
        self.author == other.author
    }
}

struct Vertex {
    parent: Option<Id>,
    identity: Identity,
}

#[derive(Default)]
pub struct BranchGraph {
    vertices: HashMap<Id, Vertex>,
    /// Each author with a date, and each subject, has a number.
    authors: HashMap<Ident, usize>,
    subjects: HashMap<String, usize>,
}

impl BranchGraph {
    /// Adds the commits that any of `tips` has and none of `excluded` has.
    pub fn extend(&mut self, store: &Store, tips: &[Id], excluded: &[Id]) -> Result<()> {
        if tips.is_empty() {
            return Ok(());
        }
        for id in store.range_of_all(tips, excluded)? {
            let (commit, next) = (store.commit(id)?, self.vertices.len());
            let author = *self.authors.entry(commit.author.clone()).or_insert(next);
            let subject = *self.subjects.entry(commit.subject()).or_insert(next);
            let repeat = match commit.parent().and_then(|parent| self.identity(parent)) {
                Some(before) if (before.author, before.subject) == (author, subject) => {
                    before.repeat + 1
                }
                _ => 0,
            };
            let vertex = Vertex {
                parent: commit.parent(),
                identity: Identity {
                    author,
                    subject,
                    repeat,
                },
            };
            self.vertices.insert(id, vertex);
        }
        Ok(())
    }

    pub fn has(&self, commit: Id) -> bool {
        self.vertices.contains_key(&commit)
    }

    pub fn identity(&self, commit: Id) -> Option<Identity> {
        self.vertices.get(&commit).map(|vertex| vertex.identity)
    }

    /// The first parent of a commit in the graph. That may itself be outside.
    pub fn parent(&self, commit: Id) -> Option<Id> {
        self.vertices.get(&commit)?.parent
    }

    /// The commits on the line of `tip` of which the line of `other` has no version, from the top.
    pub fn identities_only_in(&self, tip: Id, other: Id) -> Vec<Identity> {
        let identities = |tip: Id| {
            self.down_from(tip)
                .filter_map(|commit| self.identity(commit))
        };
        let others: HashSet<Identity> = identities(other).collect();
        identities(tip)
            .filter(|identity| !others.contains(identity))
            .collect()
    }

    /// The first-parent line from `tip` downwards.
    pub fn down_from(&self, tip: Id) -> impl Iterator<Item = Id> {
        std::iter::successors(Some(tip), |&commit| self.parent(commit))
            .take_while(|&commit| self.has(commit))
    }
}
