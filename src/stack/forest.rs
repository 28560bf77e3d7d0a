//! All the stacks of a repository.

use std::collections::HashSet;

use super::footing::{Doubt, Footing, FootingSearch};
use super::graph::BranchGraph;
use super::holder::{BranchRole, Claim, Holder};
use super::order::Ranking;
use super::past::{Pasts, Stay};
use super::roles::roles;
use super::squashed::has_taken_all_of;
use super::trunk::Ground;
use crate::git::Repo;
use crate::model::{Id, Result};

pub struct Forest<'a> {
    repo: &'a Repo,
    pub ground: Ground,
    /// Branches go by their place in this list. The local ones come first, by name.
    pub holders: Vec<Holder>,
    /// One for each holder. Only those of the members say anything.
    pub footings: Vec<Footing>,
    pub(super) graph: BranchGraph,
}

impl<'a> Forest<'a> {
    /// `wanted` are the full names of the branches that the call is about.
    pub fn read(repo: &'a Repo, pasts: &Pasts, ground: Ground, wanted: &[String]) -> Result<Self> {
        let mut known = roles(repo, pasts, &ground);
        let bases = known
            .iter()
            .filter(|(_, role, _)| *role == BranchRole::Ground);
        let excluded = Vec::from_iter(
            bases
                .filter_map(|(.., past)| Some(past.last()?.tip))
                .chain([ground.tip]),
        );
        let tips_of = |known: &[(&str, BranchRole, &[Stay])], are_remote: bool| {
            let chosen = known
                .iter()
                .filter(|(_, role, _)| (*role == BranchRole::Remote) == are_remote);
            Vec::from_iter(chosen.flat_map(|(.., past)| past.iter().map(|stay| stay.tip)))
        };
        let mut graph = BranchGraph::default();
        graph.extend(&repo.store, &tips_of(&known, false), &excluded)?;
        // Of what may be thousands of other people's branches, only those matter that ours build
        // on.
        known.retain(|(_, role, past)| {
            *role != BranchRole::Remote || past.iter().any(|stay| graph.has(stay.tip))
        });
        let mut unread = tips_of(&known, true);
        unread.retain(|&tip| !graph.has(tip));
        graph.extend(&repo.store, &unread, &excluded)?;

        let mut holders = Vec::from_iter(
            known
                .iter()
                .filter_map(|&(name, role, past)| Holder::new(&graph, name, role, past)),
        );
        holders.retain(|holder| {
            repo.store.has_object(holder.tip) || holder.role == BranchRole::Member
        });
        for holder in holders
            .iter_mut()
            .filter(|holder| holder.role == BranchRole::Member)
        {
            holder.upstream = pasts
                .local_branch(&holder.name)
                .and_then(|own| own.upstream.clone());
        }
        let mut forest = Self {
            repo,
            ground,
            holders,
            footings: Vec::new(),
            graph,
        };
        forest.footings = forest.find_footings(wanted, &HashSet::new())?;
        let spare = HashSet::from_iter(
            forest
                .members()
                .filter(|&index| forest.own_line(index).is_empty()),
        );
        if !spare.is_empty() {
            forest.footings = forest.find_footings(wanted, &spare)?;
        }
        forest.break_circles();
        forest.lower_doubts();
        Ok(forest)
    }

    fn find_footings(&self, wanted: &[String], spare: &HashSet<usize>) -> Result<Vec<Footing>> {
        let search = FootingSearch {
            ranking: Ranking {
                store: &self.repo.store,
                graph: &self.graph,
                wanted,
            },
            holders: &self.holders,
            spare,
            is_merged: &|tip| self.is_merged(tip),
        };
        let footing = |(index, holder): (usize, &Holder)| match holder.role {
            BranchRole::Member => search.of(index),
            _ => Ok(Footing::default()),
        };
        self.holders.iter().enumerate().map(footing).collect()
    }

    /// Whether `lower` is the parent of `upper`, or of one of its parents.
    fn is_below(&self, lower: usize, upper: usize) -> bool {
        let parents = std::iter::successors(self.footings[upper].parent, |&parent| {
            self.footings[parent].parent
        });
        parents
            .take(self.footings.len())
            .any(|parent| parent == lower)
    }

    /// Branches that have traded places can each seem to be below the next.
    fn break_circles(&mut self) {
        for index in 0..self.footings.len() {
            if self.is_below(index, index)
                && let Footing {
                    parent: Some(other),
                    borrowed: shared,
                    ..
                } = self.footings[index]
            {
                self.footings[index] = Footing {
                    doubt: Some(Doubt::Direction { other, shared }),
                    ..Footing::default()
                };
            }
        }
    }

    /// Where one branch may build on a whole line of others or they on it, the question is about
    /// the lowest of them. Neither of the two moves until it is answered.
    fn lower_doubts(&mut self) {
        for index in 0..self.footings.len() {
            let Some(Doubt::Direction { mut other, shared }) = self.footings[index].doubt else {
                continue;
            };
            if self.is_below(index, other) {
                self.footings[index].doubt = None;
                continue;
            }
            let is_member = |parent: &usize| self.holders[*parent].role == BranchRole::Member;
            while let Some(parent) = self.footings[other].parent.filter(is_member)
                && self.footings[other].borrowed > shared
            {
                other = parent;
            }
            self.footings[index].doubt = Some(Doubt::Direction { other, shared });
            if self.holders[other].line.get(..shared) == self.holders[index].line.get(..shared) {
                self.footings[other].doubt.get_or_insert(Doubt::Direction {
                    other: index,
                    shared,
                });
            }
        }
    }

    /// Whether the ground has taken all the changes of the line that ends at `tip`.
    pub fn is_merged(&self, tip: Id) -> Result<bool> {
        // A branch that is still there after a revert is probably meant to land again.
        let is_gone = self.members().all(|index| self.holders[index].tip != tip);
        Ok(!self.graph.has(tip) || has_taken_all_of(self.repo, self.ground.tip, tip, is_gone)?)
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        (0..self.holders.len()).filter(|&index| self.holders[index].role == BranchRole::Member)
    }

    /// The member with this full name.
    pub fn member(&self, name: &str) -> Option<usize> {
        self.members()
            .find(|&index| self.holders[index].name == name)
    }

    /// A branch's own commits on its first-parent line, oldest first.
    pub fn own_line(&self, index: usize) -> &[Id] {
        &self.holders[index].line[self.footings[index].borrowed..]
    }

    /// The commit that its own commits stand on. None if they go down to a root.
    pub fn fork(&self, index: usize) -> Option<Id> {
        self.own_line(index)
            .first()
            .map_or(Some(self.holders[index].tip), |&first| {
                self.graph.parent(first)
            })
    }

    /// The branch whose commits this one stands on, and how many of those it has in no version now.
    /// None if it has them all, or has been merged.
    pub fn removed_below(&self, index: usize) -> Option<(&Holder, usize)> {
        let footing = &self.footings[index];
        let lender = &self.holders[footing.parent.or(footing.lender)?];
        let lent = self.holders[index].line[..footing.borrowed].iter().rev();
        // Further down come the commits of its own parents.
        let own = lent.take_while(|&&commit| lender.claim(&self.graph, commit) > Claim::Borrowed);
        let removed = own
            .filter(|&&commit| !lender.has_version_of(&self.graph, commit))
            .count();
        (removed > 0 && (lender.role == BranchRole::Ground || !lender.line.is_empty()))
            .then_some((lender, removed))
    }

    /// Whether the branch `name` was put on this commit, or above it, when that was there already.
    pub fn has_borrowed(&self, name: &str, commit: Id) -> bool {
        self.member(name).is_some_and(|index| {
            self.graph.has(commit)
                && self.holders[index].claim(&self.graph, commit) == Claim::Borrowed
        })
    }

    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        self.members()
            .filter(move |&other| self.footings[other].parent == Some(index))
    }

    /// Whether a commit that the branch `name` has had is rather another branch's, which has it
    /// still or has given it up.
    pub fn is_anothers(&self, name: &str, commit: Id) -> Result<bool> {
        let Some(branch) = self.member(name).map(|index| &self.holders[index]) else {
            return Ok(false);
        };
        let own = branch.claim(&self.graph, commit);
        for other in self
            .holders
            .iter()
            .filter(|other| other.name != name && other.held.contains(&commit))
        {
            let theirs = other.claim(&self.graph, commit);
            let is_split_off = other
                .past
                .first()
                .is_some_and(|first| first.tip == commit && commit != other.tip)
                && self
                    .graph
                    .identity(commit)
                    .is_some_and(|identity| !other.built_on.contains_key(&identity));
            if match other.role {
                BranchRole::Member => {
                    theirs > own || theirs == own && own > Claim::Borrowed || is_split_off
                }
                BranchRole::Trunk | BranchRole::Ground | BranchRole::Remote => theirs > own,
                BranchRole::Deleted => theirs > own && self.is_merged(other.tip)?,
            } {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
