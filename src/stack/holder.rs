//! One branch with every commit that it has held, and how strongly each is its own.

use std::collections::{HashMap, HashSet};

use super::arrival::Arrival;
use super::graph::{BranchGraph, Identity};
use super::past::{Stay, When};
use crate::git::short_ref;
use crate::model::Id;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BranchRole {
    /// A local branch that can be restacked.
    Member,
    /// A shared branch beside the ground, such as `develop`. It never moves.
    Trunk,
    /// A remote-tracking branch that has no local one.
    Remote,
    Deleted,
    /// The ground itself, for the commits that it has had and has taken away.
    Ground,
}

/// How a branch first came by a commit or by another version of it, the weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// It was put on that commit, or above it, when that was there already.
    #[default]
    Borrowed,
    /// It came among others, in a fetch or a rewrite.
    Unknown,
    /// It was the tip after a rewrite, or the branch was fast-forwarded over it.
    Tip,
    Made,
}

pub struct Holder {
    /// The full name.
    pub name: String,
    pub role: BranchRole,
    pub tip: Id,
    pub upstream: Option<String>,
    pub past: Vec<Stay>,
    /// The first-parent line of the tip above the ground, oldest first.
    pub line: Vec<Id>,
    /// The commits of that line, by their identity.
    pub(super) present: HashMap<Identity, Id>,
    /// The commits on the line of any tip that it has had.
    pub(super) held: HashSet<Id>,
    claims: HashMap<Identity, Claim>,
    /// A pick makes a commit its own from then on. These are the versions that it held before.
    before_a_pick: HashMap<Id, Claim>,
    /// When it first had each.
    pub(super) had_since: HashMap<Identity, When>,
    /// When it first had a commit on top of each.
    pub(super) built_on: HashMap<Identity, When>,
    /// The commits on which it has replayed each, as its own.
    replayed_on: HashMap<Identity, Vec<Id>>,
}

impl Holder {
    /// None if it has no past at all.
    pub(super) fn new(
        graph: &BranchGraph,
        name: &str,
        role: BranchRole,
        past: &[Stay],
    ) -> Option<Self> {
        let tip = past.last()?.tip;
        let mut line = Vec::from_iter(graph.down_from(tip));
        line.reverse();
        let mut holder = Self {
            name: name.into(),
            role,
            tip,
            upstream: None,
            past: past.to_vec(),
            present: line
                .iter()
                .filter_map(|&commit| Some((graph.identity(commit)?, commit)))
                .collect(),
            line,
            held: HashSet::new(),
            claims: HashMap::new(),
            before_a_pick: HashMap::new(),
            had_since: HashMap::new(),
            built_on: HashMap::new(),
            replayed_on: HashMap::new(),
        };
        for (place, stay) in past.iter().enumerate() {
            holder.add(graph, stay, past[..place].last());
        }
        Some(holder)
    }

    fn add(&mut self, graph: &BranchGraph, stay: &Stay, previous: Option<&Stay>) {
        let is_new = |commit: &Id| !self.held.contains(commit);
        let new = Vec::from_iter(graph.down_from(stay.tip).take_while(is_new));
        // The commit that it was put on. What is below that was there already.
        let put_on = match stay.arrival {
            Arrival::Creation(_) | Arrival::Reset => Some(stay.tip),
            Arrival::Rewrite { onto } => onto,
            _ => None,
        };
        // Put on a line that has its own work, it has only taken in more of itself, as from a
        // colleague.
        let is_itself = put_on
            .filter(|place| new.contains(place))
            .is_some_and(|place| {
                graph
                    .down_from(place)
                    .any(|commit| self.claim(graph, commit) == Claim::Made)
            });
        let mut replaced = match (stay.arrival, previous) {
            (Arrival::Rewrite { .. }, Some(previous)) => {
                graph.identities_only_in(previous.tip, stay.tip)
            }
            _ => Vec::new(),
        };
        let mut is_replayed = true;
        for commit in new {
            self.held.insert(commit);
            let Some(identity) = graph.identity(commit) else {
                continue;
            };
            is_replayed &= put_on != Some(commit);
            if let Some(below) = graph
                .parent(commit)
                .and_then(|parent| graph.identity(parent))
            {
                self.built_on.entry(below).or_insert(stay.since);
            }
            if is_replayed {
                self.replayed_on.entry(identity).or_default().extend(put_on);
            }
            self.had_since.entry(identity).or_insert(stay.since);
            if commit == stay.tip
                && stay.arrival == Arrival::Pick
                && let Some(earlier) = self.claims.insert(identity, Claim::Made)
            {
                for &version in self
                    .held
                    .iter()
                    .filter(|&&held| held != commit && graph.identity(held) == Some(identity))
                {
                    self.before_a_pick.entry(version).or_insert(earlier);
                }
            }
            if self.claims.contains_key(&identity) {
                continue;
            }
            let reworded = replaced
                .iter()
                .position(|old| is_replayed && identity.has_author_of(*old));
            let claim = if let Some(old) = reworded.map(|place| replaced.remove(place)) {
                self.claims.get(&old).copied().unwrap_or_default()
            } else if !is_replayed && !is_itself {
                Claim::Borrowed
            } else if commit == stay.tip && stay.arrival.is_own_work() {
                Claim::Made
            } else if commit == stay.tip && is_replayed
                || is_itself && stay.arrival == Arrival::Reset
            {
                Claim::Tip
            } else {
                Claim::Unknown
            };
            self.claims.insert(identity, claim);
        }
    }

    pub fn short_name(&self) -> &str {
        short_ref(&self.name)
    }

    pub(super) fn claim(&self, graph: &BranchGraph, commit: Id) -> Claim {
        let claim = graph
            .identity(commit)
            .and_then(|identity| self.claims.get(&identity));
        self.before_a_pick
            .get(&commit)
            .or(claim)
            .copied()
            .unwrap_or_default()
    }

    /// Whether its line has this commit, or another version of it.
    pub(super) fn has_version_of(&self, graph: &BranchGraph, commit: Id) -> bool {
        graph
            .identity(commit)
            .is_some_and(|identity| self.present.contains_key(&identity))
    }

    /// How many of its first commits `other` has held as they are.
    pub(super) fn held_by(&self, other: &Self) -> usize {
        self.line
            .partition_point(|commit| other.held.contains(commit))
    }

    /// The same, with the following ones of which `other` has another version, or has dropped one.
    pub(super) fn shared_with(&self, graph: &BranchGraph, other: &Self) -> usize {
        let same = self.held_by(other);
        let is_shared = |commit: &&Id| {
            other.has_version_of(graph, **commit) || self.has_only_carried(graph, **commit, other)
        };
        same + self.line[same..].iter().take_while(is_shared).count()
    }

    /// Whether `commit` is a version of one that `other` has made, which this branch has never
    /// taken for its own by replaying it on that one's tip.
    fn has_only_carried(&self, graph: &BranchGraph, commit: Id, other: &Self) -> bool {
        let places = graph
            .identity(commit)
            .and_then(|identity| self.replayed_on.get(&identity));
        other.role == BranchRole::Member
            && (self.claim(graph, commit), other.claim(graph, commit))
                == (Claim::Borrowed, Claim::Made)
            && other
                .past
                .iter()
                .all(|stay| places.is_none_or(|places| !places.contains(&stay.tip)))
    }

    /// Whether it has given up a commit of `other` that this still has, and not by following
    /// `other`. Putting it on that one's tip would bring the commit back.
    pub(super) fn has_parted_from(&self, graph: &BranchGraph, other: &Self) -> bool {
        let has = |stay: &Stay, identity: &Identity| {
            graph
                .down_from(stay.tip)
                .any(|commit| graph.identity(commit).as_ref() == Some(identity))
        };
        let is_given_up = |identity: &&Identity| {
            self.claims.get(identity) == Some(&Claim::Borrowed)
                && !self.present.contains_key(identity)
        };
        let was_others = |identity: &&Identity| {
            self.held
                .intersection(&other.held)
                .any(|&commit| graph.identity(commit).as_ref() == Some(identity))
        };
        other
            .present
            .keys()
            .filter(is_given_up)
            .filter(was_others)
            .any(|identity| {
                let leaving = self
                    .past
                    .iter()
                    .rposition(|stay| has(stay, identity))
                    .and_then(|last| self.past.get(last + 1));
                let put_on = leaving.and_then(|stay| match stay.arrival {
                    Arrival::Rewrite { onto } => onto,
                    _ => None,
                });
                let mut since_it_had = other.past.iter().skip_while(|stay| !has(stay, identity));
                !since_it_had.any(|stay| Some(stay.tip) == put_on)
            })
    }

    /// Whether it has never been anything but a name for commits that were there already.
    pub fn has_made_nothing(&self) -> bool {
        let was_created = matches!(
            self.past.first(),
            Some(Stay {
                arrival: Arrival::Creation(_),
                ..
            })
        );
        was_created && !self.past.iter().any(|stay| stay.arrival.is_own_work())
    }

    pub fn began_elsewhere(&self) -> bool {
        self.past
            .first()
            .is_some_and(|stay| stay.arrival == Arrival::Fetch)
    }

    /// Whether it was made to keep a commit, to go by its name.
    pub fn is_backup(&self) -> bool {
        const WORDS: [&str; 8] = [
            "backup", "bak", "before", "bkp", "old", "orig", "save", "saved",
        ];
        let mut words = self.short_name().split(|c: char| !c.is_alphabetic());
        self.has_made_nothing() && words.any(|word| WORDS.contains(&&*word.to_lowercase()))
    }
}
