//! The edits by which one file departs from git's merge of it.

use bstr::BString;

use super::Stray;
use crate::git::{Repo, Store};
use crate::model::{Entry, Mode, RepoPath, Result, Side};
use crate::text::{self, Alignment, Blocks, Versions};

fn owned_lines(text: &[u8]) -> Vec<BString> {
    text::lines(text).map(BString::from).collect()
}

/// The content of a text file; none for anything else.
pub(super) fn readable(store: &Store, entry: Option<Entry>) -> Result<Option<Vec<u8>>> {
    let content = entry
        .filter(|entry| entry.mode.is_file())
        .map(|entry| store.blob(entry.id))
        .transpose()?;
    Ok(content.filter(|content| !text::is_binary(content)))
}

/// Going back to one side's version undoes the other side. Going back to the base undoes both.
fn undone_by<T: PartialEq>(versions: Versions<T>, actual: T) -> Option<Side> {
    if actual == versions.branch {
        Some(Side::Replaying)
    } else {
        (actual == versions.replaying || actual == versions.base).then_some(Side::Branch)
    }
}

pub(super) fn text_strays(
    blocks: &Blocks,
    originals: Versions<Option<&[u8]>>,
    answer: &[u8],
    alignment: &Alignment,
) -> Vec<Stray> {
    let departures = &alignment.departures;
    let sides = match undone_by(
        Versions {
            base: None,
            ..originals
        },
        Some(answer),
    ) {
        Some(side) => vec![Some(side); departures.len()],
        None => text::reverted_sides(blocks, originals, departures),
    };
    let stray = |(departure, reverts): (&text::Departure, _)| Stray {
        reverts,
        removed: owned_lines(departure.removed),
        added: owned_lines(departure.added),
        other: None,
    };
    departures.iter().zip(sides).map(stray).collect()
}

/// The mode that git gives a file that both sides have; none when they disagree.
pub(super) fn merged_mode(entries: Versions<Option<Entry>>) -> Option<Mode> {
    let modes = entries.map(|entry| entry.map(|entry| entry.mode));
    if modes.branch == modes.base {
        modes.replaying
    } else if modes.replaying == modes.base || modes.replaying == modes.branch {
        modes.branch
    } else {
        None
    }
}

pub(super) fn mode_stray(entries: Versions<Option<Entry>>, actual: Mode) -> Option<Stray> {
    mode_change(entries, merged_mode(entries)?, actual)
}

fn mode_change(entries: Versions<Option<Entry>>, expected: Mode, actual: Mode) -> Option<Stray> {
    (expected != actual).then(|| Stray {
        reverts: undone_by(
            entries.map(|entry| entry.map(|entry| entry.mode)),
            Some(actual),
        ),
        removed: Vec::new(),
        added: Vec::new(),
        other: Some(format!(
            "changes the mode from {} to {}",
            expected.octal(),
            actual.octal()
        )),
    })
}

pub(super) fn noun(mode: Mode) -> &'static str {
    match mode {
        Mode::File | Mode::Executable => "file",
        Mode::Symlink => "symlink",
        Mode::Submodule => "submodule",
        Mode::Tree => "folder",
    }
}

/// How `actual` departs from `expected`, at a path where the base and the sides have `entries`.
pub(super) fn entry_strays(
    repo: &Repo,
    path: &RepoPath,
    entries: Versions<Option<Entry>>,
    expected: Option<Entry>,
    actual: Option<Entry>,
) -> Result<Vec<Stray>> {
    let seen = |entry: Option<Entry>| {
        entry
            .map(|entry| repo.worktree.as_seen(path, entry))
            .transpose()
    };
    seen_strays(
        &repo.store,
        repo.worktree.all_as_seen(path, entries)?,
        seen(expected)?,
        seen(actual)?,
    )
}

/// The same for entries that are already as the user sees them.
pub(super) fn seen_strays(
    store: &Store,
    entries: Versions<Option<Entry>>,
    expected: Option<Entry>,
    actual: Option<Entry>,
) -> Result<Vec<Stray>> {
    let text_of = |entry| readable(store, entry);
    let mut strays = Vec::new();
    let (old_text, new_text) = (text_of(expected)?, text_of(actual)?);
    let ids = entries.map(|entry| entry.map(|entry| entry.id));
    let (reverts, other) = match (expected, actual) {
        (None, None) => return Ok(strays),
        (Some(old), None) => (
            undone_by(ids, None),
            format!("deletes the {}", noun(old.mode)),
        ),
        (None, Some(new)) => {
            let deleter = [Side::Branch, Side::Replaying]
                .into_iter()
                .find(|&side| entries.side(side).is_none());
            (
                entries.base.and(deleter),
                format!("adds the {}", noun(new.mode)),
            )
        }
        (Some(old), Some(new)) if noun(old.mode) != noun(new.mode) => (
            undone_by(entries, actual),
            format!("turns the {} into a {}", noun(old.mode), noun(new.mode)),
        ),
        (Some(old), Some(new)) => {
            strays.extend(mode_change(entries, old.mode, new.mode));
            if old.id == new.id {
                return Ok(strays);
            }
            if let (Some(old), Some(new)) = (&old_text, &new_text) {
                let (blocks, originals) = (Blocks::clean(old.clone()), entries.try_map(text_of)?);
                let originals = originals.as_ref().map(Option::as_deref);
                let alignment =
                    Alignment::of(&blocks, originals.map(Option::unwrap_or_default), new);
                strays.extend(text_strays(&blocks, originals, new, &alignment));
                return Ok(strays);
            }
            let what = if new.mode.is_file() {
                "binary file"
            } else {
                noun(new.mode)
            };
            let other = format!(
                "changes the {what} from {} to {}",
                old.id.short(),
                new.id.short()
            );
            (undone_by(ids, Some(new.id)), other)
        }
    };
    let [removed, added] = [old_text, new_text].map(|text| owned_lines(&text.unwrap_or_default()));
    strays.push(Stray {
        reverts,
        removed,
        added,
        other: Some(other),
    });
    Ok(strays)
}
