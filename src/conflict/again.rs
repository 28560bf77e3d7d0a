//! Answering the conflicts of a stop as they were answered before.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::kinds::{Conflict, ConflictKind};
use super::moved::declared;
use super::recall::{KnownAnswer, Reuse};
use super::stop::ConflictStop;
use super::unasked::{PendingAnswer, replayed_by_rerere};
use crate::git::{Repo, Store};
use crate::journal::memory::RememberedAnswer;
use crate::journal::{Run, memory};
use crate::model::{Reason, RepoPath, Result, Side};
use crate::sequencer::Situation;
use crate::todo::Step;

/// Answers to some or all of the conflicts of a stop, not yet written.
pub struct AnsweredAgain {
    pub reuse: Reuse,
    pub pending: PendingAnswer,
}

/// Answers the open conflicts that are known, if `reuses`, and those that only repeat a deletion
/// which `run` has settled. A file that somebody has begun to answer is left to them.
pub fn answer_again(
    repo: &Repo,
    situation: &Situation,
    run: Option<&Run>,
    reuses: bool,
) -> Result<Option<AnsweredAgain>> {
    let stop = ConflictStop::new(repo, situation)?;
    let mut known = if reuses {
        stop.known_answers()?
    } else {
        Vec::new()
    };
    if let Some(run) = run {
        let repeated = stop.repeated_deletions(run, &known)?;
        known.extend(repeated);
    }
    if known.is_empty() {
        return Ok(None);
    }
    let mut conflicts = Vec::from_iter(known.iter().map(|known| known.conflict.clone()));
    stop.load(&mut conflicts)?;
    let edits_of = |known: &[KnownAnswer]| {
        let edits = known
            .iter()
            .flat_map(|known| known.conflict.cleared().chain(known.answer.all_edits()));
        Vec::from_iter(BTreeMap::from_iter(edits))
    };
    // Rerere goes by the regions alone, so an exact answer takes the place of its.
    let by_rerere = replayed_by_rerere(repo)?;
    let mut begun = stop.endangered(&conflicts, &edits_of(&known))?;
    begun.retain(|path| !by_rerere.contains(path));
    known.retain(|known| {
        known
            .answer
            .all_edits()
            .all(|(path, _)| !begun.contains(&path))
    });
    let mut reuse = Reuse::default();
    known.iter().for_each(|known| reuse.add(known));
    let pending = PendingAnswer::of(&stop, &conflicts, edits_of(&known))?;
    Ok(pending.map(|pending| AnsweredAgain { reuse, pending }))
}

/// The answer that takes all of the stop's commit out again, unless somebody has been at a file.
pub fn answer_with_nothing(repo: &Repo, situation: &Situation) -> Result<Option<PendingAnswer>> {
    let stop = ConflictStop::new(repo, situation)?;
    let mut conflicts = stop.open()?;
    stop.load(&mut conflicts)?;
    let paths = BTreeSet::from_iter(
        situation
            .index
            .staged
            .iter()
            .chain(&situation.index.unmerged)
            .cloned(),
    );
    let edits = repo
        .store
        .entries_or_none(stop.head_tree, &Vec::from_iter(paths))?;
    Ok(PendingAnswer::of(&stop, &conflicts, edits)?.filter(|pending| !pending.overwrites_work()))
}

impl ConflictStop<'_> {
    /// The answers that are known for the open conflicts, each with the conflict as the index has
    /// it.
    pub(super) fn known_answers(&self) -> Result<Vec<KnownAnswer>> {
        let set = if memory::has_any(&self.repo.env) {
            self.set()?
        } else {
            None
        };
        let Some(set) = set else {
            return Ok(Vec::new());
        };
        let mut open: HashMap<RepoPath, Conflict> = self
            .open()?
            .into_iter()
            .map(|conflict| (conflict.path.clone(), conflict))
            .collect();
        let as_open = |known: KnownAnswer| {
            Some(KnownAnswer {
                conflict: open.remove(&known.conflict.path)?,
                ..known
            })
        };
        Ok(set
            .known(self.repo, self.staged_tree()?)?
            .into_iter()
            .filter_map(as_open)
            .collect())
    }

    /// The answers to the open conflicts in which a commit changes a file that stays deleted, as
    /// the user has said at an earlier commit of `run`. Those in `known` have one already.
    fn repeated_deletions(&self, run: &Run, known: &[KnownAnswer]) -> Result<Vec<KnownAnswer>> {
        let is_gone = |path: &RepoPath| {
            self.repo
                .store
                .file_at(self.head_tree, path)
                .is_ok_and(|entry| entry.is_none())
        };
        // Most stops have no such path, and are spared a process.
        let mut deleted = if self.situation.index.unmerged.iter().any(is_gone) {
            self.open()?
        } else {
            Vec::new()
        };
        deleted.retain(|conflict| {
            conflict.kind() == ConflictKind::ModifyDelete
                && conflict.deleted_by() == Some(Side::Branch)
                && known
                    .iter()
                    .all(|known| known.conflict.path != conflict.path)
        });
        if deleted.is_empty() {
            return Ok(Vec::new());
        }
        let mut found = Vec::new();
        let mut around = self.staged_tree()?;
        for conflict in deleted {
            let Some(adapted) = adapted_with_deletion(&self.repo.store, run, &conflict.path)?
            else {
                continue;
            };
            let edits = if adapted.is_empty() {
                Some(conflict.cleared().collect())
            } else {
                // The earlier change was made somewhere else, so this one must not simply go.
                let moves = self.likely_moves(std::slice::from_ref(&conflict))?;
                match moves
                    .get(&conflict.path)
                    .filter(|new| adapted.contains(new))
                {
                    Some(new) => conflict.moved_to(self.repo, around, new, true)?,
                    None => None,
                }
            };
            if let Some(edits) = edits {
                around = self.repo.store.edit_tree(around, &edits)?;
                let declared = declared(&edits, Reason::Adapted).collect();
                found.push(KnownAnswer {
                    conflict,
                    answer: RememberedAnswer {
                        edits,
                        declared,
                        besides: Vec::new(),
                    },
                });
            }
        }
        Ok(found)
    }
}

/// If the last commit of `run` that changed `path` was answered by leaving the file deleted: the
/// other files that were adapted in that answer.
fn adapted_with_deletion<'a>(
    store: &Store,
    run: &'a Run,
    path: &RepoPath,
) -> Result<Option<Vec<&'a RepoPath>>> {
    let facts = run.facts();
    for commit in run.series().steps.iter().rev().filter_map(Step::commit) {
        let made = facts
            .resolved
            .get(&commit)
            .filter(|&&made| store.has_object(made));
        if made.is_none() && !facts.skipped.contains(&commit) {
            continue;
        }
        let changes = store.changes_of(commit)?;
        if !changes
            .iter()
            .any(|change| change.path == *path && change.old.and(change.new).is_some())
        {
            continue;
        }
        let stays_deleted = match made {
            Some(&made) => {
                let trees = [
                    store.tree_of(made)?,
                    store.tree_of(store.commit(made)?.parent())?,
                ];
                store
                    .file_at(trees[0], path)?
                    .or(store.file_at(trees[1], path)?)
                    .is_none()
            }
            // Skipping a commit that changes nothing else says the same.
            None => changes.len() == 1,
        };
        let adapted = facts
            .accepted
            .iter()
            .filter(|record| record.commit == Some(commit));
        return Ok(stays_deleted.then(|| adapted.map(|record| &record.path).collect()));
    }
    Ok(None)
}
