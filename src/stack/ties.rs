//! Which branches are one stack. That outlasts the merge of the branch that joined them.

use super::arrival::Arrival;
use super::footing::Doubt;
use super::forest::Forest;
use super::holder::BranchRole;
use super::past::Stay;
use crate::model::{Id, Result};
use std::collections::{BTreeSet, HashMap};

/// Something by which branches belong to one stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tie {
    Branch(usize),
    Commit(Id),
}

impl Forest<'_> {
    /// The members of the stacks that these are in, each after its parent.
    pub fn stacks_of(&self, seeds: impl IntoIterator<Item = usize>) -> Result<Vec<usize>> {
        let (mut ties, mut tied): (HashMap<usize, Vec<Tie>>, HashMap<Tie, Vec<usize>>) =
            Default::default();
        for index in self.members() {
            for tie in self.ties(index) {
                ties.entry(index).or_default().push(tie);
                tied.entry(tie).or_default().push(index);
            }
        }
        let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(seeds));
        while let Some(index) = pending.pop() {
            if !found.insert(index) {
                continue;
            }
            for tie in ties.remove(&index).unwrap_or_default() {
                pending.extend(tied.remove(&tie).unwrap_or_default());
            }
            // A merged branch still ties those together that were built on it.
            for other in self.members() {
                for (origin, built) in [(other, index), (index, other)] {
                    if self.was_built_on(built, origin)
                        && self.is_merged(self.holders[origin].tip)?
                    {
                        pending.push(other);
                    }
                }
            }
        }
        let is_bottom = |index: &usize| {
            self.footings[*index]
                .parent
                .is_none_or(|parent| !found.contains(&parent))
        };
        let (mut ordered, mut pending) = (
            Vec::new(),
            Vec::from_iter(found.iter().rev().copied().filter(is_bottom)),
        );
        while let Some(index) = pending.pop() {
            ordered.push(index);
            pending.extend(Vec::from_iter(self.children(index)).into_iter().rev());
        }
        Ok(ordered)
    }

    fn ties(&self, index: usize) -> Vec<Tie> {
        let (footing, holder) = (&self.footings[index], &self.holders[index]);
        let mut branches = vec![index];
        branches.extend(
            footing
                .parent
                .filter(|&parent| self.holders[parent].role == BranchRole::Member),
        );
        if let Some(Doubt::Direction { other, .. }) = footing.doubt {
            branches.push(other);
        }
        let is_deleted = |other: &usize| self.holders[*other].role == BranchRole::Deleted;
        branches.extend(
            (0..self.holders.len())
                .filter(is_deleted)
                .filter(|&other| self.was_built_on(index, other)),
        );
        let mut commits = Vec::from_iter(self.own_line(index).first().copied());
        if let (
            None,
            Some(&Stay {
                tip,
                arrival: Arrival::Creation(_),
                ..
            }),
        ) = (footing.parent, holder.past.first())
        {
            commits.extend(self.graph.has(tip).then_some(tip));
        }
        branches
            .into_iter()
            .map(Tie::Branch)
            .chain(commits.into_iter().map(Tie::Commit))
            .collect()
    }

    /// Whether a branch that has no parent now began at a commit of `origin`, or stands on one.
    fn was_built_on(&self, index: usize, origin: usize) -> bool {
        if index == origin || self.footings[index].parent.is_some() {
            return false;
        }
        let places = [
            self.holders[index].past.first().map(|first| first.tip),
            self.fork(index),
        ];
        let was_own = |stay: &Stay| {
            stay.arrival.is_own_work()
                || matches!(stay.arrival, Arrival::Rewrite { .. }) && self.graph.has(stay.tip)
        };
        self.holders[origin]
            .past
            .iter()
            .any(|stay| places.contains(&Some(stay.tip)) && was_own(stay))
    }
}
