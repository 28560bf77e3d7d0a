//! What somebody else has done to the remote's branch: commits that the local one has never had, and
//! commits that it has and the remote has given up.

use std::collections::HashSet;

use super::replacement::Replacement;
use crate::model::{Commit, Id, Ident, Result};
use crate::stack::{Arrival, Stay, make_the_same_change};

impl Replacement<'_> {
    /// Those of `foreign` that were not cherry-picked onto the branch along its `chain`. A commit of
    /// our own that merely looks like one does not count: the remote's is then a colleague's newer
    /// version of it.
    pub fn not_brought_in(&self, foreign: &[Id], chain: &[Stay]) -> Result<Vec<Id>> {
        if foreign.is_empty() {
            return Ok(Vec::new());
        }
        let store = &self.repo.store;
        let tips = Vec::from_iter(chain.iter().map(|stay| stay.tip).chain([self.local]));
        let standing = self
            .authors(&store.range_of_all(&tips, &[&self.trunks[..], &[self.remote]].concat())?)?;
        let mut picks = Vec::new();
        for stay in self
            .pasts
            .of(self.branch)
            .iter()
            .filter(|stay| stay.arrival == Arrival::Pick && store.has_object(stay.tip))
        {
            picks.extend(
                Some(store.commit(stay.tip)?).filter(|pick| standing.contains(&pick.author)),
            );
        }
        let mut missing = Vec::new();
        for &id in foreign {
            let commit = store.commit(id)?;
            let mut is_there = self
                .merged_in_by(&commit)?
                .map_or(Ok(false), |other| store.is_ancestor(other, self.local))?;
            for pick in picks.iter().filter(|pick| pick.author == commit.author) {
                // Only the line of `git cherry-pick -x` says which version a conflict was answered for.
                is_there = is_there
                    || pick
                        .message
                        .contains(&format!("(cherry picked from commit {id})"))
                    || self.is_the_same(pick, &commit)?;
            }
            if !is_there {
                missing.push(id);
            }
        }
        Ok(missing)
    }

    /// What a merge brings in, if it changes nothing by itself. A forge makes one to update a branch.
    pub fn merged_in_by(&self, commit: &Commit) -> Result<Option<Id>> {
        let [first, second] = commit.parents[..] else {
            return Ok(None);
        };
        let merged = self.repo.store.merge_commits(first, second)?;
        Ok((merged.clean && merged.tree == commit.tree).then_some(second))
    }

    pub fn is_the_same(&self, left: &Commit, right: &Commit) -> Result<bool> {
        Ok(left.author == right.author
            && left.message.trim() == right.message.trim()
            && make_the_same_change(&self.repo.store, left.id, right.id)?)
    }

    /// With their dates, by which a commit is known through its rewrites.
    pub fn authors(&self, commits: &[Id]) -> Result<HashSet<Ident>> {
        commits
            .iter()
            .map(|&id| Ok(self.repo.store.commit(id)?.author.clone()))
            .collect()
    }

    /// Of the commits at which the remote has been, the one that the branch was on last.
    pub fn last_agreed(&self) -> Option<Id> {
        let (past, store) = (self.pasts.of(self.branch), &self.repo.store);
        let remote_past = self
            .target
            .tracking
            .as_ref()
            .map_or(&[][..], |tracking| self.pasts.of(tracking));
        let was_on_it = |stay: &Stay, tip: Id| {
            stay.tip == tip || stay.arrival == Arrival::Rewrite { onto: Some(tip) }
        };
        let tips = remote_past.iter().map(|stay| stay.tip).chain([self.remote]);
        let last_time = |tip: Id| Some((past.iter().rposition(|stay| was_on_it(stay, tip))?, tip));
        // One that we have pushed over does not count.
        let since_our_push = remote_past
            .iter()
            .rposition(|stay| stay.arrival == Arrival::Push)
            .unwrap_or(0);
        tips.skip(since_our_push)
            .filter(|&tip| store.has_object(tip))
            .filter_map(last_time)
            .max()
            .map(|(_, tip)| tip)
    }

    /// The commits that the remote has given up since then, and that the push would bring back.
    pub fn brought_back(&self) -> Result<Vec<Id>> {
        let Some(agreed) = self.last_agreed() else {
            return Ok(Vec::new());
        };
        let mut removed = self.only_in(agreed, self.remote)?;
        if !removed.is_empty() {
            let (ours, theirs) = (
                self.authors(&self.only_in(self.local, self.remote)?)?,
                self.authors(&self.only_in(self.remote, agreed)?)?,
            );
            removed.retain(|&id| {
                self.repo.store.commit(id).is_ok_and(|commit| {
                    ours.contains(&commit.author) && !theirs.contains(&commit.author)
                })
            });
        }
        Ok(removed)
    }
}
