//! How many of a branch's first commits the base has taken as one.

use std::collections::HashSet;

use crate::git::{Repo, Sides};
use crate::model::Failure;
use crate::model::{Change, Id, Result};
use crate::replay::BaseHistory;

/// How many other branches are tried as the parent.
const MOST_BRANCHES: usize = 20;

pub struct SquashedParentSearch<'a> {
    pub repo: &'a Repo,
    pub old_base: Option<Id>,
    pub tip: Id,
    pub onto: Id,
    pub base: &'a BaseHistory<'a>,
    /// The branch's first commits, each on the one before.
    pub chain: &'a [Id],
}

impl SquashedParentSearch<'_> {
    pub fn squashed_length(&self) -> Result<usize> {
        let by_sum = self.by_sum()?;
        if by_sum > 1 {
            return Ok(by_sum);
        }
        // The parent may have gained commits before it was merged, so that no sum of ours is the
        // squash.
        let grown = self.by_branch()?.max(self.by_message()?);
        // One commit whose very change is there is not a squash, and the run deals with it.
        Ok(if grown > by_sum { grown } else { 0 })
    }

    /// The same, by their content alone, and also where it is a single commit.
    pub fn proven_length(&self) -> Result<usize> {
        match self.by_sum()? {
            all if all == self.chain.len() => Ok(all),
            by_sum => Ok(by_sum.max(self.by_branch()?)),
        }
    }

    fn sides(&self, from: Option<Id>, to: Id) -> Result<Sides> {
        let repo = self.repo;
        Ok(Sides {
            base: repo.store.tree_of(from)?,
            branch: repo.store.tree_of(self.onto)?,
            replaying: repo.store.tree_of(to)?,
        })
    }

    fn is_in_base(&self, sum: Sides) -> Result<bool> {
        let merged = self.repo.store.merge(sum)?;
        let is_there = if merged.clean {
            merged.tree == sum.branch
        } else {
            self.base.has_change(sum.base, sum.replaying)?
        };
        Ok(is_there && sum.replaying != sum.base)
    }

    /// Whether the base has taken all of `commits`, which end at the tip, as one or one by one,
    /// whatever it has done to them since. That it has reverted all of them counts only with
    /// `even_if_reverted`.
    pub fn has_taken(&self, commits: &[Id], even_if_reverted: bool) -> Result<bool> {
        let was_taken = |sum: Sides| {
            let word = self.base.last_word_on(sum.base, sum.replaying)?;
            Ok::<_, Failure>(
                sum.base != sum.replaying && word.is_some_and(|stands| stands || even_if_reverted),
            )
        };
        let whole = self.sides(self.old_base, self.tip)?;
        if self.is_in_base(whole)? || was_taken(whole)? {
            return Ok(true);
        }
        // A base that has reverted only some of them has still merged the branch.
        let (mut all, mut any_stands) = (true, even_if_reverted);
        for &commit in commits {
            let own = self.sides(self.repo.store.commit(commit)?.parent(), commit)?;
            let word = self.base.last_word_on(own.base, own.replaying)?;
            (all, any_stands) = (word.is_some(), any_stands || word == Some(true));
            if !all {
                break;
            }
        }
        Ok(all && any_stands)
    }

    fn by_sum(&self) -> Result<usize> {
        let store = &self.repo.store;
        let sums = self
            .chain
            .iter()
            .map(|&commit| self.sides(self.old_base, commit));
        let sums = sums.collect::<Result<Vec<_>>>()?;
        // A change that the base lacks in one sum, it lacks in every other. That spares most
        // merges.
        let mut lacking: HashSet<Change> = HashSet::new();
        for (index, &sum) in sums.iter().enumerate().rev() {
            // The shortest run of commits with that sum: later ones that cancel out are the
            // branch's own.
            if sums[..index].contains(&sum) {
                continue;
            }
            let changes = store.diff_trees(sum.base, sum.replaying)?;
            let is_lacking = changes.iter().any(|change| lacking.contains(change));
            if is_lacking && !self.base.has_change(sum.base, sum.replaying)? {
                continue;
            }
            if self.is_in_base(sum)? {
                return Ok(index + 1);
            }
            let merged = store.merge(sum)?.tree;
            for change in changes {
                let in_base = store.file_at(sum.branch, &change.path)?;
                // Where a version is missing, the result may depend on a rename.
                let is_edit = change.old.is_some() && change.new.is_some() && in_base.is_some();
                if is_edit && store.file_at(merged, &change.path)? != in_base {
                    lacking.insert(change);
                }
            }
        }
        Ok(0)
    }

    /// The commits that we share with another branch whose whole change the base has.
    fn by_branch(&self) -> Result<usize> {
        let (repo, mut longest) = (self.repo, 0);
        let Some(&first) = self.chain.first() else {
            return Ok(0);
        };
        for other in repo.refs.branches_forking(first, self.tip, MOST_BRANCHES)? {
            let fork = repo.store.merge_base(other, self.tip)?;
            let shared = self
                .chain
                .iter()
                .position(|&commit| Some(commit) == fork)
                .map_or(0, |place| place + 1);
            if shared > longest
                && self.is_in_base(self.sides(repo.store.merge_base(other, self.onto)?, other)?)?
            {
                longest = shared;
            }
        }
        Ok(longest)
    }

    /// The commits that one of the base lists, as forges and `git merge --squash` do, and whose
    /// files it changes.
    pub fn by_message(&self) -> Result<usize> {
        let (repo, mut longest) = (self.repo, 0);
        for id in self.base.commits() {
            let squash = repo.store.commit(id)?;
            let items = squash
                .message
                .lines()
                .filter_map(|line| line.strip_prefix("* ").or(line.strip_prefix("commit ")));
            let items: HashSet<&str> = items.map(str::trim).collect();
            let is_listed = |&&own: &&Id| {
                items.contains(&*own.to_string())
                    || repo
                        .store
                        .commit(own)
                        .is_ok_and(|own| items.contains(&*own.subject()))
            };
            let listed = self.chain.iter().take_while(is_listed).count();
            if listed > longest {
                let touched: HashSet<_> = repo
                    .store
                    .changes_of(id)?
                    .into_iter()
                    .map(|change| change.path)
                    .collect();
                let sum = self.sides(self.old_base, self.chain[listed - 1])?;
                if repo
                    .store
                    .diff_trees(sum.base, sum.replaying)?
                    .iter()
                    .all(|change| touched.contains(&change.path))
                {
                    longest = listed;
                }
            }
        }
        Ok(longest)
    }
}

/// Whether `onto` has taken all the changes that `tip` has beyond it, as in a squash-merge.
pub fn has_taken_all_of(repo: &Repo, onto: Id, tip: Id, even_if_reverted: bool) -> Result<bool> {
    let (commits, old_base) = repo.store.fork(tip, onto)?;
    let base = BaseHistory::read(repo, old_base, Some(onto), &commits)?;
    let search = SquashedParentSearch {
        repo,
        old_base,
        tip,
        onto,
        base: &base,
        chain: &commits,
    };
    Ok(commits.is_empty() || search.has_taken(&commits, even_if_reverted)?)
}
