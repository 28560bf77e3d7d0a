//! Fetching, in a partial clone, the blobs that merges will read.
//!
//! Left to itself, `git merge-tree` fetches them merge by merge into the scratch repository, where
//! they are lost with the call.

use std::collections::BTreeSet;

use super::definition::Store;
use super::merged::Sides;
use crate::model::{Entry, Id, Mode, Result};

impl Store {
    /// Says that these commits are about to be replayed on `onto`. If one merge lacks a blob,
    /// theirs are fetched with it.
    pub fn expect_replay(&self, commits: impl Iterator<Item = Id>, onto: Option<Id>) -> Result<()> {
        if !self.is_partial_clone() {
            return Ok(());
        }
        let onto = self.tree_of(onto)?;
        let expected = commits
            .map(|commit| self.replay_sides(commit, onto))
            .collect::<Result<Vec<_>>>()?;
        self.merges.expected.borrow_mut().extend(expected);
        Ok(())
    }

    /// A fetch that fails is left to the merge, which says why if it needs the blob after all.
    pub(super) fn prefetch(&self, merges: &[Sides]) -> Result<()> {
        let Some(remote) = self.promisor() else {
            return Ok(());
        };
        let mut missing = self.missing_blobs(merges)?;
        if missing.is_empty() {
            return Ok(());
        }
        missing.append(&mut self.missing_blobs(&self.merges.expected.take())?);
        // This is the command with which git itself fetches a missing object.
        let git = self
            .env
            .reading()
            .config("fetch.negotiationAlgorithm=noop")
            .args([
                "fetch",
                "--no-tags",
                "--no-write-fetch-head",
                "--no-auto-gc",
                "--recurse-submodules=no",
                "--filter=blob:none",
                "--stdin",
                "--",
                remote,
            ]);
        git.input(
            missing
                .iter()
                .map(|id| format!("{id}\n"))
                .collect::<String>(),
        )
        .output()
        .map(drop)
    }

    pub(super) fn is_partial_clone(&self) -> bool {
        self.promisor().is_some()
    }

    /// The remote that a partial clone gets its missing objects from.
    fn promisor(&self) -> Option<&str> {
        let config = &self.env.config;
        let is_promisor = |name: &&str| config.is_on(&format!("remote.{name}.promisor"));
        let remote = config.get("extensions.partialclone").or_else(|| {
            config
                .subsections("remote", "promisor")
                .into_iter()
                .find(is_promisor)
        })?;
        let is_forbidden = std::env::var_os("GIT_NO_LAZY_FETCH").is_some_and(|value| value != "0");
        (!is_forbidden).then_some(remote)
    }

    /// The versions of each file that both sides changed, and what git compares to find where such
    /// a file went.
    fn missing_blobs(&self, merges: &[Sides]) -> Result<BTreeSet<Id>> {
        let mut entries: Vec<Option<Entry>> = Vec::new();
        for sides in merges {
            let (changes, mut looks_for_renames) =
                (self.diff_trees(sides.base, sides.replaying)?, false);
            for change in &changes {
                let own = self.file_at(sides.branch, &change.path)?;
                if own != change.old {
                    entries.extend([change.old, change.new, own]);
                    looks_for_renames |= own.is_none() || change.new.is_none();
                }
            }
            if looks_for_renames {
                let all = changes
                    .into_iter()
                    .chain(self.diff_trees(sides.base, sides.branch)?);
                let added_or_deleted =
                    all.filter(|change| change.old.is_none() || change.new.is_none());
                entries.extend(added_or_deleted.map(|change| change.old.or(change.new)));
            }
        }
        let blobs = entries
            .into_iter()
            .flatten()
            .filter(|entry| entry.mode != Mode::Submodule);
        Ok(blobs
            .map(|entry| entry.id)
            .filter(|&id| !self.has_object(id))
            .collect())
    }
}
