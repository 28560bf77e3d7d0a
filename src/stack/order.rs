//! Which of two branches with commits in common builds on the other.
//!
//! Having them is symmetrical, since a child holds all that its parent does. What tells the two
//! apart is how each came by them.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::arrival::{Arrival, StartPoint};
use super::graph::{BranchGraph, Identity};
use super::holder::{BranchRole, Claim, Holder};
use super::past::When;
use crate::git::Store;
use crate::model::{Id, Result};

/// How the first branch stands to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Below,
    Above,
    /// Neither builds on the other, though both may build on a third.
    Beside,
    /// Either may.
    Undecided,
}

impl Order {
    fn reversed(self) -> Self {
        match self {
            Self::Below => Self::Above,
            Self::Above => Self::Below,
            same => same,
        }
    }
}

pub struct Ranking<'a> {
    pub store: &'a Store,
    pub graph: &'a BranchGraph,
    /// The full names of the branches that the call is about.
    pub wanted: &'a [String],
}

impl Ranking<'_> {
    pub fn order(&self, first: &Holder, second: &Holder) -> Result<Order> {
        if self.is_plainly_below(first, second) {
            return Ok(Order::Below);
        }
        if self.is_plainly_below(second, first) {
            return Ok(Order::Above);
        }
        let last_shared = |of: &Holder, other: &Holder| {
            let last = of.shared_with(self.graph, other).checked_sub(1)?;
            Some((last, of.line[last]))
        };
        let Some((_, commit)) = last_shared(first, second).max(last_shared(second, first)) else {
            return Ok(Order::Beside);
        };
        let claims = [first, second].map(|holder| holder.claim(self.graph, commit));
        let by_maker = self.by_maker(first, second);
        if first.tip == second.tip {
            if by_maker != Order::Undecided {
                return Ok(by_maker);
            }
            let rank = |holder: &Holder| {
                (
                    self.wanted.contains(&holder.name),
                    holder.upstream.is_some(),
                )
            };
            let by_rank = claims[0]
                .cmp(&claims[1])
                .then(rank(first).cmp(&rank(second)));
            let is_first = by_rank.then(second.name.cmp(&first.name)).is_gt();
            return Ok(if is_first { Order::Below } else { Order::Above });
        }
        if self.is_split_off(first, second, commit)? {
            return Ok(Order::Below);
        }
        if self.is_split_off(second, first, commit)? {
            return Ok(Order::Above);
        }
        match by_maker {
            Order::Below => return Ok(self.maker_against(first, second, commit)),
            Order::Above => return Ok(self.maker_against(second, first, commit).reversed()),
            Order::Beside | Order::Undecided => {}
        }
        let are_members = [first, second]
            .iter()
            .all(|holder| holder.role == BranchRole::Member);
        Ok(match claims[0].cmp(&claims[1]) {
            // That is too little to give a branch the commits of another.
            Ordering::Greater | Ordering::Less
                if are_members && claims[0].max(claims[1]) == Claim::Unknown =>
            {
                Order::Undecided
            }
            Ordering::Greater => self.maker_against(first, second, commit),
            Ordering::Less => self.maker_against(second, first, commit).reversed(),
            Ordering::Equal if claims[0] == Claim::Borrowed => Order::Beside,
            Ordering::Equal if self.begins(first, second) => Order::Below,
            Ordering::Equal if self.begins(second, first) => Order::Above,
            // The same commit was picked onto both.
            Ordering::Equal if first.held_by(second).max(second.held_by(first)) == 0 => {
                Order::Beside
            }
            Ordering::Equal => Order::Undecided,
        })
    }

    /// By ancestry, by being a trunk, or by being the other's upstream.
    fn is_plainly_below(&self, lower: &Holder, upper: &Holder) -> bool {
        let is_ancestor = lower.line.len() < upper.line.len()
            && lower
                .line
                .len()
                .checked_sub(1)
                .is_some_and(|last| upper.line[last] == lower.tip);
        let is_declared =
            lower.role == BranchRole::Member && upper.upstream.as_ref() == Some(&lower.name);
        is_ancestor || is_declared || lower.role == BranchRole::Trunk
    }

    /// Goes by the highest shared commit that one of the two has made and the other was put on. Any
    /// above that has gone from one to the other, by a pick or a fast-forward.
    fn by_maker(&self, first: &Holder, second: &Holder) -> Order {
        let shared = [(first, second), (second, first)]
            .map(|(of, other)| &of.line[..of.shared_with(self.graph, other)]);
        let places = (0..shared[0].len().max(shared[1].len())).rev();
        for &commit in
            places.flat_map(|place| shared.iter().filter_map(move |line| line.get(place)))
        {
            match [first, second].map(|holder| holder.claim(self.graph, commit)) {
                [Claim::Made, Claim::Borrowed | Claim::Unknown] => return Order::Below,
                [Claim::Borrowed | Claim::Unknown, Claim::Made] => return Order::Above,
                _ => {}
            }
        }
        Order::Undecided
    }

    /// Whether the line of `upper` begins with versions of all the commits of `lower`.
    fn begins(&self, lower: &Holder, upper: &Holder) -> bool {
        (1..upper.line.len()).contains(&lower.line.len())
            && lower
                .line
                .iter()
                .all(|&commit| upper.has_version_of(self.graph, commit))
            && upper.shared_with(self.graph, lower) >= lower.line.len()
    }

    /// Whether `part` was created to name the commits of `whole` up to `commit`, as by
    /// `git branch part whole~2`, and has only been rewritten since.
    pub fn is_split_off(&self, part: &Holder, whole: &Holder, commit: Id) -> Result<bool> {
        let identity = self.graph.identity(commit);
        let Some((first, later)) = part.past.split_first() else {
            return Ok(false);
        };
        let is_only_named = matches!(first.arrival, Arrival::Creation(_))
            && self.graph.identity(first.tip) == identity
            && identity.is_some_and(|identity| !part.built_on.contains_key(&identity))
            && later.iter().all(|stay| stay.arrival != Arrival::Reset);
        if !is_only_named || part.is_backup() || self.successor(whole, commit).is_none() {
            return Ok(false);
        }
        // A backup that `whole` has left behind has none of its present commits.
        let shared = &whole.line[..whole.held_by(part)];
        if !shared
            .last()
            .is_some_and(|&last| self.graph.identity(last) == identity)
        {
            return Ok(false);
        }
        let author = self.store.commit(part.tip)?.author.clone();
        shared.iter().try_fold(false, |found, &id| {
            Ok(found || self.store.commit(id)?.author == author)
        })
    }

    /// `maker` has the better claim to `commit`, and so is below, unless `other` has parted
    /// from it, or may be a part that was split off and has since gained commits of its own.
    fn maker_against(&self, maker: &Holder, other: &Holder, commit: Id) -> Order {
        if other.has_parted_from(self.graph, maker) {
            return Order::Beside;
        }
        let first = other
            .past
            .first()
            .filter(|first| self.graph.identity(first.tip) == self.graph.identity(commit));
        let since = |times: &HashMap<Identity, When>, commit: Id| {
            times.get(&self.graph.identity(commit)?).copied()
        };
        // A reorder puts an older commit on top, and a drop takes one off.
        let maker_went_on = [
            self.successor(maker, commit)
                .and_then(|next| since(&maker.had_since, next)),
            since(&maker.built_on, commit),
        ];
        let both_go_on = [maker, other]
            .iter()
            .all(|holder| self.successor(holder, commit).is_some());
        let maker_went_on_first = match first.map(|first| first.arrival) {
            Some(Arrival::Creation(StartPoint::Ancestor)) => true,
            Some(Arrival::Creation(StartPoint::Other)) => maker_went_on.iter().all(|time| {
                time.zip(since(&other.built_on, commit))
                    .is_some_and(|(makers, others)| makers.is_known_to_be_before(others))
            }),
            _ => false,
        };
        if maker_went_on_first && both_go_on && maker.role == BranchRole::Member {
            Order::Undecided
        } else {
            Order::Below
        }
    }

    /// The commit that follows the branch's own version of `commit`.
    fn successor(&self, holder: &Holder, commit: Id) -> Option<Id> {
        let own = *holder.present.get(&self.graph.identity(commit)?)?;
        holder
            .line
            .iter()
            .copied()
            .skip_while(|&id| id != own)
            .nth(1)
    }
}
