//! Comparing an answer with git's own merge, by bytes and modes.

use std::collections::{BTreeSet, HashMap};

use bstr::{BString, ByteSlice};

use super::judgement::Stray;
use super::review::Review;
use super::strays::{entry_strays, readable};
use super::{Attempt, Deviation, Judgement, Settlement};
use crate::git::{BlockFile, Merged, Repo, Sides, Stages, Store};
use crate::model::{Change, Entry, Id, RepoPath, Result, Unmerged};
use crate::text::{self, Tally, Versions};

/// One judgement for each attempt. All conflicts together cost one process.
pub fn judge(repo: &Repo, attempts: &[Attempt]) -> Result<Vec<Judgement>> {
    let mut wanted = Vec::new();
    for attempt in attempts {
        for conflict in &attempt.merged.conflicts {
            if let Some(stages) = text_stages(
                repo.worktree
                    .all_as_seen(&conflict.path, entries(conflict))?,
            ) && has_regions(repo, attempt.merged, conflict)?
            {
                wanted.push(stages);
            }
        }
    }
    let files = repo
        .store
        .block_files(&wanted)?
        .into_iter()
        .flatten()
        .map(|file| (file.stages, file))
        .collect();
    attempts
        .iter()
        .map(|attempt| judge_one(repo, attempt, &files))
        .collect()
}

/// The blobs to merge, if both sides have a regular file.
pub(super) fn text_stages(entries: Versions<Option<Entry>>) -> Option<Stages> {
    let blob = |entry: Option<Entry>| {
        entry
            .filter(|entry| entry.mode.is_file())
            .map(|entry| entry.id)
    };
    let stages = entries.map(blob);
    (stages.branch.is_some() && stages.replaying.is_some()).then_some(stages)
}

pub(super) fn entries(conflict: &Unmerged) -> Versions<Option<Entry>> {
    Versions {
        base: conflict.base,
        branch: conflict.branch,
        replaying: conflict.replaying,
    }
}

/// Where an attribute forbids merging a file by lines, git leaves the branch's version as it is.
fn has_regions(repo: &Repo, merged: &Merged, conflict: &Unmerged) -> Result<bool> {
    // It does the same where a filter stores text as something else, whose regions we can still
    // find.
    if repo
        .worktree
        .all_as_seen(&conflict.path, entries(conflict))?
        != entries(conflict)
    {
        return Ok(repo
            .worktree
            .remembered_attributes(&conflict.path)?
            .merges_by_lines());
    }
    let id = |entry: Option<Entry>| entry.map(|entry| entry.id);
    Ok(id(repo.store.file_at(merged.tree, &conflict.path)?) != id(conflict.branch))
}

fn judge_one(
    repo: &Repo,
    attempt: &Attempt,
    files: &HashMap<Stages, BlockFile>,
) -> Result<Judgement> {
    let (mut judgement, open) = (Judgement::default(), OpenPaths::of(attempt.merged));
    for conflict in &attempt.merged.conflicts {
        let path = &conflict.path;
        let (expected, actual) = (
            repo.store.file_at(attempt.merged.tree, path)?,
            repo.store.file_at(attempt.answer, path)?,
        );
        let file = text_stages(repo.worktree.all_as_seen(path, entries(conflict))?)
            .and_then(|stages| files.get(&stages));
        let file = if actual.is_some() || !open.named.contains(path) {
            file
        } else {
            None
        };
        let answer = open.answer_to(&repo.store, attempt, conflict, actual)?;
        let Review {
            strays: edits,
            discarded,
            warnings,
            settled: lines,
            ..
        } = Review::of(repo, path, entries(conflict), file, answer)?;
        judgement.settlements.push(Settlement {
            path: path.clone(),
            lines,
            discarded,
            warnings,
        });
        if !edits.is_empty() {
            judgement.deviations.push(Deviation {
                path: path.clone(),
                expected,
                actual,
                edits,
            });
        }
    }
    for change in repo.store.diff_trees(attempt.merged.tree, attempt.answer)? {
        if !open.covers(&repo.store, attempt, &change)? {
            let Change {
                path,
                old: expected,
                new: actual,
            } = change;
            let trees = Versions::from(attempt.sides);
            let edits = entry_strays(
                repo,
                &path,
                trees.try_map(|tree| repo.store.file_at(tree, &path))?,
                expected,
                actual,
            )?;
            judgement.deviations.push(Deviation {
                path,
                expected,
                actual,
                edits,
            });
        }
    }
    for (conflict, settlement) in attempt
        .merged
        .conflicts
        .iter()
        .zip(&mut judgement.settlements)
    {
        if is_made_elsewhere(&repo.store, conflict, &judgement.deviations)?
            && repo
                .store
                .file_at(attempt.answer, &conflict.path)?
                .is_none()
        {
            settlement.discarded.clear();
        }
    }
    judgement
        .deviations
        .sort_by(|left, right| left.path.cmp(&right.path));
    Ok(judgement)
}

/// The paths whose fate a merge leaves to whoever answers it.
struct OpenPaths<'a> {
    conflicted: BTreeSet<&'a RepoPath>,
    /// The names in conflicts about names: renames, and two things at one path.
    named: BTreeSet<&'a RepoPath>,
    /// Paths that two things claim, one of which git moved to `path~label`.
    contested: BTreeSet<&'a RepoPath>,
}

impl<'a> OpenPaths<'a> {
    fn of(merged: &'a Merged) -> Self {
        let noted = |kinds: &'static [&str]| {
            let notes = merged
                .notes
                .iter()
                .filter(|note| note.kind.starts_with("CONFLICT"));
            notes
                .filter(|note| kinds.iter().any(|kind| note.kind.contains(kind)))
                .flat_map(|note| &note.paths)
                .collect()
        };
        Self {
            conflicted: merged
                .conflicts
                .iter()
                .map(|conflict| &conflict.path)
                .collect(),
            named: noted(&["rename", "file/directory", "distinct"]),
            contested: noted(&["file/directory", "distinct"]),
        }
    }

    fn covers(&self, store: &Store, attempt: &Attempt, change: &Change) -> Result<bool> {
        let path = &change.path;
        if self.conflicted.contains(path)
            || self.named.contains(path)
            || self.contested_name(path).is_some()
        {
            return Ok(true);
        }
        // A folder goes when the file wins its path.
        match path
            .folders()
            .find(|folder| self.contested.contains(folder))
        {
            Some(folder) if change.new.is_none() => {
                Ok(store.file_at(attempt.answer, &folder)?.is_some())
            }
            _ => Ok(false),
        }
    }

    /// The label differs between a real merge and one in memory.
    fn contested_name(&self, path: &RepoPath) -> Option<RepoPath> {
        let mut stems = path
            .bytes()
            .find_iter("~")
            .map(|tilde| RepoPath::new(&path.bytes()[..tilde]));
        stems.find(|stem| self.contested.contains(stem))
    }

    /// A side that was kept under another of the conflict's names is not discarded.
    fn answer_to(
        &self,
        store: &Store,
        attempt: &Attempt,
        conflict: &Unmerged,
        actual: Option<Entry>,
    ) -> Result<Option<Entry>> {
        let notes = attempt
            .merged
            .notes
            .iter()
            .filter(|note| note.paths.contains(&conflict.path));
        let is_old_name = conflict.branch.is_none() && conflict.replaying.is_none();
        if actual.is_some() || is_old_name || !self.named.contains(&conflict.path) {
            return Ok(actual);
        }
        for name in notes.flat_map(|note| &note.paths) {
            if let Some(entry) = store.file_at(attempt.answer, name)? {
                return Ok(Some(entry));
            }
        }
        Ok(None)
    }
}

impl From<Sides> for Versions<Id> {
    fn from(
        Sides {
            base,
            branch,
            replaying,
        }: Sides,
    ) -> Self {
        Self {
            base,
            branch,
            replaying,
        }
    }
}

/// Whether an answer that deletes a file makes the change to it in other files, line for line.
fn is_made_elsewhere(store: &Store, conflict: &Unmerged, deviations: &[Deviation]) -> Result<bool> {
    let (Some(changed), None) = (
        conflict.branch.or(conflict.replaying),
        conflict.branch.and(conflict.replaying),
    ) else {
        return Ok(false);
    };
    let (Some(old), Some(new)) = (
        readable(store, conflict.base)?,
        readable(store, Some(changed))?,
    ) else {
        return Ok(false);
    };
    let (removed, added) = text::changed_lines(&old, &new);
    let holds = |lines: &[BString], pick: fn(&Stray) -> &[BString]| {
        let made = deviations
            .iter()
            .flat_map(|deviation| &deviation.edits)
            .flat_map(pick);
        let mut made: Tally = made.map(|line| line.trim_ascii()).collect();
        lines
            .iter()
            .all(|line| text::is_blank(line) || made.take(line.trim_ascii()))
    };
    Ok(!deviations.is_empty()
        && holds(&removed, |edit| &edit.removed)
        && holds(&added, |edit| &edit.added))
}
