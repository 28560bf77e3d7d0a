//! The moments at which answers are remembered. None of them fails its call: an answer that could
//! not be stored is only asked for again.

use std::collections::HashSet;

use super::kinds::Conflict;
use super::set::ConflictSet;
use super::stop::ConflictStop;
use super::unasked::replayed_by_rerere;
use crate::git::{LockedRepo, Repo};
use crate::journal::memory::Disposal;
use crate::journal::{self, Run, memory};
use crate::model::{Accepted, Id, RepoPath, Result};
use crate::sequencer::{Situation, Stop};
use crate::todo::{Step, is_lone_pick};

/// Remembers what is staged at this stop, which the guards have seen. `accepted` are the records
/// that the journal does not have yet.
pub fn remember_answer(repo: &LockedRepo, situation: &Situation, accepted: &[Accepted]) {
    let _ = remember(repo, situation, accepted, |_, _| Ok(Vec::new()));
}

/// Remembers what is staged at a stop that is being given up. Nobody has stood behind that, so
/// what does not look like the user's own answer must not take the place of one.
pub fn remember_abandoned(repo: &LockedRepo, situation: &Situation) {
    // `git reset --hard` and `git stash` leave the same index as an answer that empties the commit.
    if matches!(situation.stop, Stop::Conflicted | Stop::Resolved) {
        let doubtful = |set: &ConflictSet, staged| {
            Ok([set.marked_in(repo, staged)?, replayed_by_rerere(repo)?].concat())
        };
        let _ = remember(repo, situation, &[], doubtful);
    }
}

fn remember(
    repo: &LockedRepo,
    situation: &Situation,
    accepted: &[Accepted],
    doubtful: impl FnOnce(&ConflictSet, Id) -> Result<Vec<RepoPath>>,
) -> Result<()> {
    let stop = ConflictStop::new(repo, situation)?;
    let set = stop.uncommitted_set()?;
    let Some(set) = set.filter(|set| !set.merged.clean) else {
        return Ok(());
    };
    let staged = stop.staged_tree()?;
    let mut left_out = doubtful(&set, staged)?;
    left_out.extend(stop.open()?.into_iter().map(|conflict| conflict.path));
    let accepted = [&journal::accepted(&repo.env, situation)?, accepted].concat();
    set.remember(repo, staged, &left_out, &accepted)?;
    // The commit is wanted now, whatever became of it before.
    let keys = situation
        .incoming
        .map(|commit| set.disposal_key(repo, commit));
    keys.into_iter()
        .try_for_each(|key| memory::forget(repo, key?))
}

/// Remembers the answers in commits that plain git made, of the `pairs` of old and new commits.
pub fn remember_committed(repo: &LockedRepo, run: &Run, pairs: &[(Id, Id)]) {
    let (facts, steps) = (run.facts(), &run.series().steps);
    let is_plain_pick = |&(at, step): &(usize, &Step)| is_lone_pick(step, &steps[at + 1..]);
    let picks: HashSet<Id> = steps
        .iter()
        .enumerate()
        .filter(is_plain_pick)
        .filter_map(|(_, step)| step.commit())
        .collect();
    let is_unseen = |(old, new): &&(Id, Id)| {
        old != new
            && picks.contains(old)
            && !facts.resolved.contains_key(old)
            && !facts.amended.contains(old)
    };
    let store = &repo.store;
    let work = || -> Result<()> {
        let mut made = Vec::new();
        for &(old, new) in pairs.iter().filter(is_unseen) {
            let new = store.commit(new)?;
            made.push((
                store.replay_sides(old, store.tree_of(new.parent())?)?,
                new.tree,
            ));
        }
        store.prepare_merges(&Vec::from_iter(made.iter().map(|&(sides, _)| sides)))?;
        for (sides, tree) in made {
            let set = ConflictSet {
                sides,
                merged: &*store.merge(sides)?,
            };
            if !set.merged.clean {
                set.remember(repo, tree, &set.marked_in(repo, tree)?, &facts.accepted)?;
            }
        }
        Ok(())
    };
    if !run.stops().is_empty() {
        let _ = work();
    }
}

/// Remembers that the commit of this stop is skipped, or kept with no change.
pub fn remember_disposal(repo: &LockedRepo, situation: &Situation, disposal: Disposal) {
    let work = || -> Result<()> {
        let Some(key) = disposal_key(repo, situation)? else {
            return Ok(());
        };
        disposal.store(repo, key)?;
        // An answer that left the commit something to change is taken back by skipping it.
        let stop = ConflictStop::new(repo, situation)?;
        match stop.set()? {
            Some(set) if !matches!(situation.stop, Stop::Emptied) => {
                forget_answers(repo, &set.decisions(repo)?)
            }
            _ => Ok(()),
        }
    };
    let _ = work();
}

/// What became of the commit of this stop when it last met the same conflicts.
pub fn known_disposal(repo: &Repo, situation: &Situation) -> Result<Option<Disposal>> {
    if !memory::has_any(&repo.env) {
        return Ok(None);
    }
    Ok(disposal_key(repo, situation)?.and_then(|key| Disposal::load(&repo.env, key)))
}

fn disposal_key(repo: &Repo, situation: &Situation) -> Result<Option<Id>> {
    let stop = ConflictStop::new(repo, situation)?;
    let set = stop.uncommitted_set()?;
    // A commit that applies was skipped for some other reason than what it met here.
    let was_asked = |set: &ConflictSet| !set.merged.clean || set.merged.tree == set.sides.branch;
    let asked = set.filter(was_asked).zip(situation.incoming);
    asked
        .map(|(set, commit)| set.disposal_key(repo, commit))
        .transpose()
}

/// Forgets the answers to these conflicts, which the user has taken back.
pub(super) fn forget_answers(repo: &LockedRepo, conflicts: &[Conflict]) -> Result<()> {
    conflicts
        .iter()
        .try_for_each(|conflict| memory::forget(repo, conflict.key(&repo.store)?))
}
