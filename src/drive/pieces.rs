//! What is left of a commit being split, as hunks whose ids stay the same while others are
//! committed.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::Serialize;

use crate::git::{ObjectKind, Store};
use crate::model::{Change, Entry, Id, RepoPath, Result};
use crate::text::{self, Hunk, Lines};

const CONTEXT: usize = 2;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RemainingFile {
    pub path: RepoPath,
    pub hunks: Vec<RemainingHunk>,
    #[serde(skip)]
    #[schemars(skip)]
    entries: (Option<Entry>, Option<Entry>),
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RemainingHunk {
    pub id: String,
    pub diff: String,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schemars(default)]
    pub lossy: bool,
    #[serde(skip)]
    #[schemars(skip)]
    part: Part,
}

#[derive(Clone, Debug)]
enum Part {
    /// A file that is new, deleted, binary or no regular file goes as one.
    Whole,
    Mode,
    /// From the lines of HEAD's version to those of the whole commit's.
    Lines(Hunk),
}

/// What takes the tree `current` to the tree `whole`, of a commit that began from `base`.
pub fn remaining(store: &Store, base: Id, current: Id, whole: Id) -> Result<Vec<RemainingFile>> {
    store
        .diff_trees(current, whole)?
        .into_iter()
        .map(|change| file(store, store.file_at(base, &change.path)?, change))
        .collect()
}

fn text_of(store: &Store, entry: Option<Entry>) -> Result<Option<Vec<u8>>> {
    match entry {
        Some(entry) if entry.mode.is_file() && store.size(entry.id)? <= text::LARGEST_TEXT => {
            Ok(Some(store.blob(entry.id)?).filter(|bytes| !text::is_binary(bytes)))
        }
        _ => Ok(None),
    }
}

fn file(
    store: &Store,
    base: Option<Entry>,
    Change { path, old, new }: Change,
) -> Result<RemainingFile> {
    let (old_text, new_text) = (text_of(store, old)?, text_of(store, new)?);
    // Named by where it ends up, which committing other hunks does not change.
    let hunk = |part: Part, place: &str, diff: Vec<u8>| -> Result<RemainingHunk> {
        let id = store
            .hash(
                ObjectKind::Blob,
                &[path.bytes(), b"\0", place.as_bytes()].concat(),
            )?
            .to_string()[..8]
            .to_owned();
        Ok(RemainingHunk {
            id,
            lossy: !diff.is_utf8(),
            diff: diff.to_str_lossy().into_owned(),
            part,
        })
    };
    let mut hunks = Vec::new();
    if let (Some(old_text), Some(new_text), Some((old, new))) = (&old_text, &new_text, old.zip(new))
    {
        if old.mode != new.mode {
            hunks.push(hunk(
                Part::Mode,
                "mode",
                format!(
                    "old mode {}\nnew mode {}\n",
                    old.mode.octal(),
                    new.mode.octal()
                )
                .into(),
            )?);
        }
        let (from, to) = (Lines::new(old_text), Lines::new(new_text));
        let planned = text_of(store, base)?.and_then(|base| {
            unapplied(
                &Lines::new(&base),
                &from,
                &to,
                &text::hunks(&base, new_text),
            )
        });
        for lines in planned.unwrap_or_else(|| text::hunks(old_text, new_text)) {
            hunks.push(hunk(
                Part::Lines(lines.clone()),
                &format!("{:?}", lines.new),
                show(&from, &to, &lines),
            )?);
        }
    } else {
        let what = match (old, new) {
            (None, _) => "new file",
            (_, None) => "deleted file",
            _ => "changed as a whole",
        };
        let (from, to) = (old_text.unwrap_or_default(), new_text.unwrap_or_default());
        let (from, to) = (Lines::new(&from), Lines::new(&to));
        let lines = if from.len() + to.len() == 0 {
            Vec::new()
        } else {
            show(
                &from,
                &to,
                &Hunk {
                    old: 0..from.len(),
                    new: 0..to.len(),
                },
            )
        };
        hunks.push(hunk(
            Part::Whole,
            "whole",
            [format!("({what})\n").into_bytes(), lines].concat(),
        )?);
    }
    Ok(RemainingFile {
        path,
        hunks,
        entries: (old, new),
    })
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

fn show(from: &Lines, to: &Lines, hunk: &Hunk) -> Vec<u8> {
    let (first, last) = (
        hunk.old.start.saturating_sub(CONTEXT),
        (hunk.old.end + CONTEXT).min(from.len()),
    );
    let (before, after) = (hunk.old.start - first, last - hunk.old.end);
    let new = hunk.new.start.saturating_sub(before)..hunk.new.end + after;
    let mut diff = (text::hunk_header(&Hunk {
        old: first..last,
        new,
    }) + "\n")
        .into_bytes();
    for (sign, lines, range) in [
        (b' ', from, first..hunk.old.start),
        (b'-', from, hunk.old.clone()),
        (b'+', to, hunk.new.clone()),
        (b' ', from, hunk.old.end..last),
    ] {
        for line in range.map(|number| lines.line(number)) {
            diff.push(sign);
            diff.extend_from_slice(line);
            diff.extend_from_slice(if line.ends_with(b"\n") {
                b""
            } else {
                b"\n\\ No newline at end of file\n"
            });
        }
    }
    diff
}

impl RemainingFile {
    /// The file with the chosen hunks applied to HEAD's version.
    pub fn with(
        &self,
        store: &Store,
        is_chosen: impl Fn(&RemainingHunk) -> bool,
    ) -> Result<Option<Entry>> {
        let (Some(mut entry), Some(whole), false) = (
            self.entries.0,
            self.entries.1,
            self.hunks.iter().all(&is_chosen),
        ) else {
            return Ok(if self.hunks.iter().any(is_chosen) {
                self.entries.1
            } else {
                self.entries.0
            });
        };
        let (old, new) = (store.blob(entry.id)?, store.blob(whole.id)?);
        let (from, to) = (Lines::new(&old), Lines::new(&new));
        let (mut content, mut passed) = (Vec::new(), 0);
        for hunk in self.hunks.iter().filter(|hunk| is_chosen(hunk)) {
            match &hunk.part {
                Part::Whole => {}
                Part::Mode => entry.mode = whole.mode,
                Part::Lines(lines) => {
                    content.extend_from_slice(from.slice(passed..lines.old.start));
                    content.extend_from_slice(to.slice(lines.new.clone()));
                    passed = lines.old.end;
                }
            }
        }
        content.extend_from_slice(from.slice(passed..from.len()));
        Ok(Some(Entry {
            id: store.write(ObjectKind::Blob, &content)?,
            ..entry
        }))
    }
}
