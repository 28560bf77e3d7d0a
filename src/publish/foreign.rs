//! What somebody else has done to the remote's branch: commits that the local one has never had,
//! and commits that it has and the remote has given up.

use std::collections::{BTreeSet, HashSet};

use super::replacement::Replacement;
use crate::model::{Commit, Id, Ident, Result};
use crate::stack::are_versions;
use crate::stack::{Arrival, Stay, make_the_same_change};

impl Replacement<'_> {
    /// Those of `foreign` that were not cherry-picked onto the branch along its `chain`. A commit
    /// of our own that merely looks like one does not count: the remote's is then a colleague's
    /// newer version of it.
    pub fn not_brought_in(&self, foreign: &[Id], chain: &[Stay]) -> Result<Vec<Id>> {
        if foreign.is_empty() {
            return Ok(Vec::new());
        }
        let store = &self.repo.store;
        let tips = Vec::from_iter(chain.iter().map(|stay| stay.tip).chain([self.local]));
        let own = store.range_of_all(&tips, &[&self.trunks[..], &[self.remote]].concat())?;
        let (standing, own) = (
            self.authors(&own)?,
            own.into_iter()
                .map(|id| store.commit(id))
                .collect::<Result<Vec<_>>>()?,
        );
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
            // Only the line of `git cherry-pick -x` says which version a conflict was answered for.
            let line = format!("(cherry picked from commit {id})");
            // What a merge brings in is among the commits too.
            let mut is_there = own
                .iter()
                .chain(&picks)
                .any(|pick| pick.message.contains(&line))
                || self.is_plain_merge(&commit)?;
            for pick in &picks {
                is_there = is_there || self.is_the_same(pick, &commit)?;
            }
            if !is_there {
                missing.push(id);
            }
        }
        Ok(missing)
    }

    /// A merge that changes nothing by itself, as a pull or a forge makes one.
    fn is_plain_merge(&self, commit: &Commit) -> Result<bool> {
        let [first, second] = commit.parents[..] else {
            return Ok(false);
        };
        let merged = self.repo.store.merge_commits(first, second)?;
        Ok(merged.clean && merged.tree == commit.tree)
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

    /// The commits at which the remote has been since we last pushed, and the branch has been too.
    /// The one that the branch was on last comes last.
    pub fn agreed_tips(&self) -> Vec<Id> {
        let (past, store) = (self.pasts.of(self.branch), &self.repo.store);
        let remote_past = self
            .target
            .tracking
            .as_ref()
            .map_or(&[][..], |tracking| self.pasts.of(tracking));
        let our_push = remote_past
            .iter()
            .rposition(|stay| stay.arrival == Arrival::Push);
        let tips = remote_past[our_push.unwrap_or(0)..]
            .iter()
            .map(|stay| stay.tip)
            .chain([self.remote]);
        let was_on = |stay: &Stay, tip: Id| {
            stay.tip == tip || stay.arrival == Arrival::Rewrite { onto: Some(tip) }
        };
        let last_time = |tip: Id| Some((past.iter().rposition(|stay| was_on(stay, tip))?, tip));
        let agreed = BTreeSet::from_iter(
            tips.filter(|&tip| store.has_object(tip))
                .filter_map(last_time),
        );
        agreed.into_iter().map(|(_, tip)| tip).collect()
    }

    /// The branch's versions of the commits that the remote has given up since then.
    pub fn brought_back(&self) -> Result<Vec<Id>> {
        let mut given_up = Vec::new();
        for tip in self
            .agreed_tips()
            .into_iter()
            .filter(|&tip| tip != self.remote)
        {
            let had = self.only_in(tip, self.remote)?;
            let kept = self.versions_among(&had, &self.only_in(self.remote, tip)?)?;
            given_up.extend(had.into_iter().filter(|commit| !kept.contains(commit)));
        }
        if given_up.is_empty() {
            return Ok(Vec::new());
        }
        self.versions_among(&self.only_in(self.local, self.remote)?, &given_up)
    }

    /// Those of `commits` that are a version of one of `others`.
    pub fn versions_among(&self, commits: &[Id], others: &[Id]) -> Result<Vec<Id>> {
        let (store, mut found) = (&self.repo.store, Vec::new());
        for &id in commits {
            let commit = store.commit(id)?;
            for &other in others {
                if are_versions(store, &commit, &*store.commit(other)?)? {
                    found.push(id);
                    break;
                }
            }
        }
        Ok(found)
    }
}
