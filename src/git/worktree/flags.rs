//! The index flags `assume-unchanged` and `skip-worktree`. Git drops them when it replaces or
//! removes an entry.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::definition::{IndexQuestion, Worktree};
use crate::git::nul::nul_fields;
use crate::model::{RepoPath, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct IndexFlags {
    pub(in crate::git) assume_unchanged: BTreeSet<RepoPath>,
    pub(in crate::git) skip_worktree: BTreeSet<RepoPath>,
}

impl IndexFlags {
    pub fn paths(&self) -> Vec<RepoPath> {
        self.assume_unchanged
            .union(&self.skip_worktree)
            .cloned()
            .collect()
    }

    pub fn retain(&mut self, keep: impl Fn(&RepoPath) -> bool) {
        self.assume_unchanged.retain(&keep);
        self.skip_worktree.retain(&keep);
    }

    pub fn unskip(&mut self, path: &RepoPath) {
        self.skip_worktree.remove(path);
    }

    pub fn extend(&mut self, other: Self) {
        self.assume_unchanged.extend(other.assume_unchanged);
        self.skip_worktree.extend(other.skip_worktree);
    }
}

impl Worktree {
    /// The flags of the files that are on disk. Those outside a sparse checkout are git's own
    /// business.
    pub fn index_flags(&self) -> Result<IndexFlags> {
        let mut flags = IndexFlags::default();
        for record in nul_fields(&self.ask(IndexQuestion::Flags)?) {
            let [tag @ (b'h' | b's' | b'S'), b' ', path @ ..] = record else {
                continue;
            };
            let path = RepoPath::new(path);
            if !self.has_working_file(&path) {
                continue;
            }
            if tag.is_ascii_lowercase() {
                flags.assume_unchanged.insert(path.clone());
            }
            if *tag != b'h' {
                flags.skip_worktree.insert(path);
            }
        }
        Ok(flags)
    }
}
