//! The remote's commits that the local branch has never had.

use std::collections::BTreeSet;

use super::replacement::Replacement;
use crate::conflict::{Attempt, judge};
use crate::git::{Sides, short_ref};
use crate::model::{
    Call, Code, Commit, Failure, Id, Next, Parameter, Result, ShellStep, VerbName, count, list,
};
use crate::stack::{Arrival, Stay, make_the_same_change};

impl Replacement<'_> {
    /// Those of `foreign` that would be lost: the branch has had no copy of them along its `chain`.
    pub fn not_brought_in(&self, foreign: &[Id], chain: &[Stay]) -> Result<Vec<Id>> {
        if foreign.is_empty() {
            return Ok(Vec::new());
        }
        let store = &self.repo.store;
        let tips = Vec::from_iter(chain.iter().map(|stay| stay.tip).chain([self.local]));
        let own = BTreeSet::from_iter(
            store.range_of_all(&tips, &[&self.trunks[..], &[self.remote]].concat())?,
        );
        let own = own
            .into_iter()
            .map(|id| store.commit(id))
            .collect::<Result<Vec<_>>>()?;
        let mut missing = Vec::new();
        for &id in foreign {
            let commit = store.commit(id)?;
            let mut is_there = self.is_plain_merge(&commit)?
                && store.is_ancestor(commit.parents[1], self.local)?;
            for copy in own.iter().filter(|copy| {
                copy.author == commit.author && copy.message.trim() == commit.message.trim()
                    || self.was_picked(copy, &commit)
            }) {
                is_there = is_there || self.is_copy(copy, &commit)?;
            }
            if !is_there {
                missing.push(id);
            }
        }
        Ok(if self.has_their_sum(&missing)? {
            Vec::new()
        } else {
            missing
        })
    }

    /// A merge that changes nothing by itself, as a forge makes one to update a branch.
    fn is_plain_merge(&self, commit: &Commit) -> Result<bool> {
        let [first, second] = commit.parents[..] else {
            return Ok(false);
        };
        let merged = self.repo.store.merge_commits(first, second)?;
        Ok(merged.clean && merged.tree == commit.tree)
    }

    fn was_picked(&self, copy: &Commit, original: &Commit) -> bool {
        let is_pick = |stay: &Stay| stay.tip == copy.id && stay.arrival == Arrival::Pick;
        copy.author == original.author && self.pasts.of(self.branch).iter().any(is_pick)
    }

    /// Only a cherry-pick that was made here may differ, and only where it conflicted. Otherwise the
    /// remote's may be a colleague's newer version of our own commit.
    fn is_copy(&self, copy: &Commit, original: &Commit) -> Result<bool> {
        let (repo, store) = (self.repo, &self.repo.store);
        if original.is_merge() {
            return Ok(false);
        }
        if make_the_same_change(store, copy.id, original.id)? {
            return Ok(true);
        }
        let sides = store.replay_sides(original.id, store.tree_of(copy.parent())?)?;
        let merged = store.merge(sides)?;
        if merged.clean || !self.was_picked(copy, original) {
            return Ok(merged.clean && merged.tree == copy.tree);
        }
        let judged = judge(
            repo,
            &[Attempt {
                sides,
                merged: &merged,
                answer: copy.tree,
            }],
        )?;
        Ok(judged
            .iter()
            .all(|judgement| judgement.deviations.is_empty()))
    }

    /// Whether the branch already has all that these last commits of the remote change together.
    fn has_their_sum(&self, missing: &[Id]) -> Result<bool> {
        let store = &self.repo.store;
        let (Some(&first), true) = (missing.first(), missing.last() == Some(&self.remote)) else {
            return Ok(false);
        };
        let Some(below) = store.commit(first)?.parent() else {
            return Ok(false);
        };
        let sides = Sides {
            base: store.tree_of(below)?,
            branch: store.tree_of(self.local)?,
            replaying: store.tree_of(self.remote)?,
        };
        let merged = store.merge(sides)?;
        Ok(sides.base != sides.replaying
            && merged.clean
            && merged.tree == sides.branch
            && store.range(self.remote, &[below])? == missing)
    }

    /// The refusal for the `missing` commits. `is_rewritten` says that the remote also has commits
    /// which the branch has replaced, and which a pull would bring back.
    pub fn remote_moved(&self, missing: &[Id], is_rewritten: bool) -> Result<Failure> {
        let (repo, name) = (self.repo, short_ref(self.branch));
        // The rest are commits of a default branch, which the remote's branch was brought up to.
        let off_trunk = self.only_in(self.remote, self.local)?;
        let (own, of_a_trunk): (Vec<Id>, Vec<Id>) = missing
            .iter()
            .partition(|commit| off_trunk.contains(commit));
        let missing = if own.is_empty() { &of_a_trunk } else { &own };
        let (mut described, mut picks, mut has_merge, mut new_base) =
            (Vec::new(), Vec::new(), false, of_a_trunk.last().copied());
        for &id in missing {
            let commit = repo.store.commit(id)?;
            described.push(format!("{commit} by {}", commit.author.name));
            if self.is_plain_merge(&commit)? {
                new_base = commit.parents.last().copied();
            } else if !own.is_empty() {
                has_merge |= commit.is_merge();
                picks.push(id);
            }
        }
        let message = format!(
            "{} has {} that {name} never had, and this would remove: {}. Nothing was pushed. Bring \
             that in first, and then push again.",
            self.target,
            count(missing.len(), "commit"),
            list(described)
        );
        let is_here = repo.refs.head()?.branch.as_deref() == Some(self.branch) && !repo.env.is_bare;
        let worktree = repo
            .refs
            .branches_elsewhere()?
            .into_iter()
            .find(|(branch, _)| branch == self.branch)
            .map(|(_, place)| place);
        let rebase = |base: Id| {
            Call::new(VerbName::Start)
                .with(Parameter::Base, base)
                .with(Parameter::Branch, name)
        };
        let steps = if let (true, [], Some(base)) = (is_rewritten, &picks[..], new_base) {
            vec![rebase(base).into()]
        } else if is_rewritten {
            let switch =
                (!is_here && worktree.is_none()).then(|| ShellStep::CheckOutBranch(name.into()));
            let bring = if has_merge {
                ShellStep::Merge(self.remote)
            } else {
                ShellStep::CherryPick(picks)
            };
            let bring = match worktree {
                Some(place) => ShellStep::InWorktree(place, bring.into()),
                None => bring,
            };
            switch.into_iter().chain([bring]).map(Next::Shell).collect()
        } else if is_here && repo.refs.pull_source(self.branch).as_ref() == Some(self.target) {
            vec![
                Call::new(VerbName::Sync)
                    .with(Parameter::Direction, "pull")
                    .into(),
            ]
        } else {
            vec![rebase(self.remote).into()]
        };
        Ok(Failure::new(Code::RemoteMoved, message)
            .fact("branch", name)
            .fact("remote", &self.target.remote)
            .fact("commits", repo.store.commit_refs(missing)?)
            .steps(steps))
    }
}
