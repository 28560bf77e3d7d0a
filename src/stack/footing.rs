//! A branch's parent, and where its own commits begin.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::arrival::Arrival;
use super::graph::BranchGraph;
use super::holder::{BranchRole, Claim, Holder};
use super::likeness::{make_the_same_change, share_a_path};
use super::order::{Order, Ranking};
use crate::git::Store;
use crate::model::{Id, Result};

/// Other branches go by their place among the holders.
#[derive(Clone, Debug, Default)]
pub struct Footing {
    /// None for the ground.
    pub parent: Option<usize>,
    /// How many of the first commits of its line are not its own.
    pub borrowed: usize,
    /// Whose those are, if that is not the parent: the ground, or a branch that has been merged.
    pub lender: Option<usize>,
    /// A parent that was deleted without being merged, so that its commits are this branch's now.
    pub bequeathed_by: Option<usize>,
    pub doubt: Option<Doubt>,
}

/// Why a footing has a second reading.
#[derive(Clone, Debug)]
pub enum Doubt {
    /// Either branch may build on the other. They have this many commits in common.
    Direction { other: usize, shared: usize },
    /// The parent once had these commits. It may have dropped them, or handed them to this branch.
    Removed(Vec<Id>),
    /// The branch has this version of one of the parent's commits, and that may be the newer one.
    Edited(Id),
}

/// Whether the ground has all the changes of the line that ends at this commit.
pub type MergeTest<'a> = &'a dyn Fn(Id) -> Result<bool>;

pub struct FootingSearch<'a> {
    pub ranking: Ranking<'a>,
    pub holders: &'a [Holder],
    /// The branches that have no commits of their own, and are the last to be taken for a parent.
    pub spare: &'a HashSet<usize>,
    pub is_merged: MergeTest<'a>,
}

impl FootingSearch<'_> {
    pub fn of(&self, index: usize) -> Result<Footing> {
        let branch = &self.holders[index];
        let (mut below, mut rival) = (Vec::new(), None);
        for (place, other) in self.holders.iter().enumerate() {
            let is_declared = self.is_declared_parent(other, branch)?;
            let shared = branch.shared_with(self.graph(), other);
            let is_passed_over = other.is_backup() && !self.ranking.wanted.contains(&other.name);
            if place == index || !is_declared && (shared == 0 || is_passed_over) {
                continue;
            }
            match (self.ranking.order(other, branch)?, other.role) {
                (Order::Below, _) | (Order::Undecided, BranchRole::Ground) => {
                    let borrowed = self.borrowed(branch, other, shared)?;
                    if is_declared || self.can_lend(other, branch, borrowed) {
                        below.push((borrowed, place));
                    }
                }
                (Order::Undecided, BranchRole::Member) => {
                    rival = rival.max(Some((branch.held_by(other), place)))
                }
                _ => {}
            }
        }
        let mut footing = self.choose(branch, below)?;
        footing.doubt = match (rival, footing.parent.or(footing.lender)) {
            (Some((shared, other)), _) if shared > footing.borrowed => {
                Some(Doubt::Direction { other, shared })
            }
            (_, Some(lender)) => self.doubt(branch, &self.holders[lender], footing.borrowed)?,
            _ => None,
        };
        Ok(footing)
    }

    /// Whether `other` is the branch's upstream, and is a local branch or the trunk that it stands
    /// on.
    fn is_declared_parent(&self, other: &Holder, branch: &Holder) -> Result<bool> {
        let bottom = branch
            .line
            .first()
            .map_or(Some(branch.tip), |&first| self.graph().parent(first));
        Ok(branch.upstream.as_ref() == Some(&other.name)
            && match (other.role, bottom) {
                (BranchRole::Member, _) => true,
                (BranchRole::Trunk, Some(bottom)) => self.store().is_ancestor(bottom, other.tip)?,
                _ => false,
            })
    }

    fn graph(&self) -> &BranchGraph {
        self.ranking.graph
    }

    fn store(&self) -> &Store {
        self.ranking.store
    }

    /// How many of the `shared` commits are those of `lower`.
    fn borrowed(&self, branch: &Holder, lower: &Holder, shared: usize) -> Result<usize> {
        for (place, &commit) in branch.line[..shared].iter().enumerate().rev() {
            if self.is_lent(commit, lower, branch)? {
                return Ok(place + 1);
            }
        }
        Ok(0)
    }

    /// Whether a commit that both have held is that of `lower`. One that it no longer has stays the
    /// upper branch's own, if that has as good a claim.
    fn is_lent(&self, commit: Id, lower: &Holder, upper: &Holder) -> Result<bool> {
        let [theirs, own] = [lower, upper].map(|holder| holder.claim(self.graph(), commit));
        Ok(lower.has_version_of(self.graph(), commit)
            || theirs > own
            || lower.role == BranchRole::Ground && theirs == own && own > Claim::Borrowed
            || self.ranking.is_split_off(lower, upper, commit)?)
    }

    /// A branch that is gone or is only on a remote may be an old name of this very one, so it
    /// needs the better claim.
    fn can_lend(&self, lower: &Holder, branch: &Holder, borrowed: usize) -> bool {
        let Some(&last) = branch.line[..borrowed].last() else {
            return false;
        };
        let has_better_claim = lower.claim(self.graph(), last) > branch.claim(self.graph(), last);
        match lower.role {
            BranchRole::Member | BranchRole::Trunk | BranchRole::Ground => true,
            BranchRole::Deleted => has_better_claim,
            BranchRole::Remote => has_better_claim && borrowed < branch.line.len(),
        }
    }

    /// Takes the nearest of the branches `below`, each of which comes with what it lends.
    fn choose(&self, branch: &Holder, mut below: Vec<(usize, usize)>) -> Result<Footing> {
        let mut footing = Footing::default();
        below.sort_by_key(|&(borrowed, _)| Reverse(borrowed));
        for level in below.chunk_by(|left, right| left.0 == right.0) {
            let (borrowed, places) = (
                level[0].0,
                Vec::from_iter(level.iter().map(|&(_, place)| place)),
            );
            let Some(mut place) = self.owner(branch, borrowed, &places)? else {
                continue;
            };
            if self.holders[place].role == BranchRole::Deleted
                && let Some(heir) = self.heir(branch, borrowed, &places)?
            {
                place = heir;
            }
            let lender = &self.holders[place];
            let is_in_ground = match lender.role {
                BranchRole::Member | BranchRole::Trunk => false,
                BranchRole::Ground => true,
                BranchRole::Remote | BranchRole::Deleted => (self.is_merged)(lender.tip)?,
            };
            if is_in_ground {
                footing.lender = Some(place);
            } else if lender.role == BranchRole::Deleted {
                footing.bequeathed_by.get_or_insert(place);
                continue;
            } else {
                footing.parent = Some(place);
            }
            footing.borrowed = borrowed;
            break;
        }
        Ok(footing)
    }

    /// The local branch that has taken these commits in, where the one that made them is deleted.
    fn heir(&self, branch: &Holder, borrowed: usize, places: &[usize]) -> Result<Option<usize>> {
        let has_taken_them = |place: &usize| {
            let holder = &self.holders[*place];
            holder.role == BranchRole::Member
                && branch.line[..borrowed]
                    .last()
                    .is_some_and(|&last| holder.claim(self.graph(), last) >= Claim::Tip)
        };
        self.owner(
            branch,
            borrowed,
            &Vec::from_iter(places.iter().copied().filter(has_taken_them)),
        )
    }

    /// Of several branches that lend the same commits, the one whose own they are.
    fn owner(&self, branch: &Holder, borrowed: usize, places: &[usize]) -> Result<Option<usize>> {
        let is_real = |place: usize| {
            self.holders[place].role == BranchRole::Member && !self.spare.contains(&place)
        };
        let last = branch.line[..borrowed].last();
        let mut best = None;
        for &place in places {
            let holder = &self.holders[place];
            let mut is_lowest = true;
            for &other in places
                .iter()
                .filter(|&&other| other != place && is_real(other))
            {
                let other = &self.holders[other];
                is_lowest &= self.ranking.order(other, holder)? != Order::Below
                    || last.map_or(Ok(false), |&last| {
                        self.is_lent(last, other, holder).map(|is_lent| !is_lent)
                    })?;
            }
            let rank = (
                self.is_declared_parent(holder, branch)?,
                holder.role == BranchRole::Trunk,
                !self.spare.contains(&place),
                last.is_some_and(|last| holder.held.contains(last)),
                is_lowest,
                last.map(|&last| holder.claim(self.graph(), last)),
                holder.role != BranchRole::Deleted,
                Reverse(place),
            );
            best = best.max(Some(rank));
        }
        Ok(best.map(|(.., Reverse(place))| place))
    }

    /// Whether leaving the first `borrowed` commits to `lender` might lose something.
    fn doubt(&self, branch: &Holder, lender: &Holder, borrowed: usize) -> Result<Option<Doubt>> {
        let lent = &branch.line[..borrowed];
        for &commit in lent.iter().filter(|commit| !lender.held.contains(commit)) {
            if !self.is_superseded(commit, branch, lender)? {
                return Ok(Some(Doubt::Edited(commit)));
            }
        }
        let removed = Vec::from_iter(
            lent.iter()
                .copied()
                .filter(|&commit| !lender.has_version_of(self.graph(), commit)),
        );
        let is_in_doubt = match removed.last() {
            Some(&last) if lender.role != BranchRole::Deleted => {
                self.may_be_handed_over(last, &removed, branch, lender)? && !(self.is_merged)(last)?
            }
            _ => false,
        };
        Ok(is_in_doubt.then_some(Doubt::Removed(removed)))
    }

    /// Whether the branch's copy of a commit has nothing that `lender` has not seen: it has had the
    /// same change, or has a version that was made later.
    fn is_superseded(&self, copy: Id, branch: &Holder, lender: &Holder) -> Result<bool> {
        let (store, identity) = (self.store(), self.graph().identity(copy));
        for &version in lender
            .held
            .iter()
            .filter(|&&held| self.graph().identity(held) == identity)
        {
            let is_later =
                store.commit(version)?.committer.seconds > store.commit(copy)?.committer.seconds;
            if is_later
                && !branch.held.contains(&version)
                && share_a_path(self.store(), &[copy], &[version])?
                || make_the_same_change(store, copy, version)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `git branch new; git reset --hard HEAD~` hands a commit to a new branch, and looks like
    /// dropping it. So does using a name again for other work.
    fn may_be_handed_over(
        &self,
        last: Id,
        removed: &[Id],
        branch: &Holder,
        lender: &Holder,
    ) -> Result<bool> {
        let graph = self.graph();
        if lender.role == BranchRole::Ground && branch.claim(graph, last) > Claim::Borrowed {
            return Ok(true);
        }
        let had_it = lender.past.iter().rposition(|stay| {
            graph
                .down_from(stay.tip)
                .any(|commit| graph.identity(commit) == graph.identity(last))
        });
        let Some(leaving) = had_it.and_then(|place| lender.past.get(place + 1)) else {
            return Ok(false);
        };
        let is_reset = leaving.arrival == Arrival::Reset
            || leaving.arrival == Arrival::Fetch
                && lender.name.starts_with("refs/heads/")
                && lender.role == BranchRole::Ground;
        if !is_reset {
            return Ok(false);
        }
        let built_on = graph
            .identity(last)
            .and_then(|identity| branch.built_on.get(&identity));
        let began_anew = lender.role == BranchRole::Member
            && lender.claim(graph, leaving.tip) == Claim::Borrowed
            && !share_a_path(self.store(), removed, &lender.line)?;
        Ok(began_anew || built_on.is_none_or(|&since| leaving.since.is_known_to_be_before(since)))
    }
}
