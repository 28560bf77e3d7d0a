//! What is left of a commit that is being split at a stop.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::content::Content;
use super::listing::{FileChange, ListedHunk, Listing};
use super::timeline::{FileState, Timeline};
use crate::git::Store;
use crate::model::{Id, RepoPath, Result};
use crate::text::{Hunk, Lines};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RemainingFile {
    pub path: RepoPath,
    pub hunks: Vec<ListedHunk>,
}

impl From<FileChange> for RemainingFile {
    fn from(file: FileChange) -> Self {
        Self {
            path: file.new.path,
            hunks: file.hunks,
        }
    }
}

/// The moment of the next piece, in the timeline that `remaining` returns.
pub const NEXT_PIECE: usize = 1;

/// The hunks that take the tree `current` to the tree `whole`, of a commit that began from `base`.
/// The timeline has room for a piece between the two.
pub fn remaining(
    store: &Store,
    base: Id,
    current: Id,
    whole: Id,
) -> Result<(Timeline<'_>, Listing)> {
    let timeline = Timeline::without_renames(store, vec![current, current, whole])?;
    let mut listing = Listing::default();
    for states in timeline.files_changed_at(timeline.last())? {
        let [FileState { path, .. }, _] = &states;
        let first = Content::read(store, store.file_at(base, path)?)?;
        listing.add(store, timeline.last(), states, |old, new| {
            let texts = first.text().zip(old.text()).zip(new.text());
            let own = first.hunks_to(new)?;
            let left = texts.and_then(|((first, old), new)| {
                unapplied(&Lines::new(first), &Lines::new(old), &Lines::new(new), &own)
            });
            left.map_or_else(|| old.hunks_to(new), Ok)
        })?;
    }
    Ok((timeline, listing))
}

/// The commit's own hunks that `current` does not have yet, if it is the base with some of them
/// applied. A fresh diff could cut a repetitive file differently each time.
fn unapplied(base: &Lines, current: &Lines, whole: &Lines, hunks: &[Hunk]) -> Option<Vec<Hunk>> {
    const MOST_READINGS: usize = 64;
    let matches = |at: usize, text: &[u8], length: usize| {
        (current.slice(at..at + length) == text).then_some(at + length)
    };
    // Each way to read `current` so far, by the line that it has reached.
    let mut readings: BTreeMap<usize, Vec<Hunk>> = BTreeMap::from([(0, Vec::new())]);
    let mut passed = 0;
    for hunk in hunks {
        let mut next = BTreeMap::new();
        for (at, mut left) in readings.into_iter().take(MOST_READINGS) {
            let Some(at) = matches(
                at,
                base.slice(passed..hunk.old.start),
                hunk.old.start - passed,
            ) else {
                continue;
            };
            let (applied, unapplied) = (
                matches(at, whole.slice(hunk.new.clone()), hunk.new.len()),
                matches(at, base.slice(hunk.old.clone()), hunk.old.len()),
            );
            if let Some(end) = applied {
                next.entry(end).or_insert_with(|| {
                    if unapplied.is_some() {
                        left.clone()
                    } else {
                        std::mem::take(&mut left)
                    }
                });
            }
            if let Some(end) = unapplied {
                left.push(Hunk {
                    old: at..end,
                    new: hunk.new.clone(),
                });
                next.entry(end).or_insert(left);
            }
        }
        (readings, passed) = (next, hunk.old.end);
    }
    readings
        .into_iter()
        .find(|(at, _)| current.slice(*at..current.len()) == base.slice(passed..base.len()))
        .map(|(_, left)| left)
}
