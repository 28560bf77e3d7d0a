//! A conflict in words: what each side did, and what taking it means.

use std::collections::{HashMap, HashSet};

use super::kinds::{Conflict, ConflictKind, Layout, SIDES, other};
use super::strays::{noun, readable};
use crate::git::{Sides, Store};
use crate::model::{Entry, Mode, RepoPath, Result, Side};
use crate::sequencer::Operation;
use crate::text::{self, Versions};

/// Nobody reads a diff of more, and a file this large is still resolved by side.
pub(super) const LARGEST_SHOWN: usize = 32 << 20;

/// What to call a side. In a rebase the user's own work is the side that is being replayed, and in
/// any other operation it is HEAD.
pub fn side_name(side: Side, operation: Option<Operation>) -> &'static str {
    match (side, operation == Some(Operation::Rebase)) {
        (Side::Branch, true) => "upstream so far",
        (Side::Replaying, true) => "your commit",
        (Side::Branch, false) => "HEAD",
        (Side::Replaying, false) => "the incoming change",
    }
}

fn choice_name(side: Side) -> &'static str {
    match side {
        Side::Branch => "branch",
        Side::Replaying => "replaying",
    }
}

pub(super) fn explanation(
    store: &Store,
    conflict: &Conflict,
    moved_to: Option<&RepoPath>,
    operation: Option<Operation>,
) -> Result<String> {
    let side_name = |side: Side| {
        format!(
            "{} (the {} side)",
            side_name(side, operation),
            choice_name(side)
        )
    };
    let [left, right] = SIDES.map(side_name);
    let path = &conflict.path;
    let words = |side: Side| {
        (
            side_name(side),
            side_name(other(side)),
            choice_name(side),
            choice_name(other(side)),
        )
    };
    let text = match (&conflict.layout, conflict.deleted_by()) {
        (
            Layout::RenamedApart(Versions {
                base,
                branch,
                replaying,
            }),
            _,
        ) => format!(
            "{left} renamed {base} to {branch}, and {right} renamed it to \
             {replaying}. The side taken gives the name; edits that merged cleanly stay."
        ),
        (Layout::RenamedDeleted { old }, Some(deleter)) => {
            let (it, rest, take, keep) = words(deleter);
            format!(
                "{it} deleted {old}, and {rest} renamed it to {path}. Taking {take} deletes it; \
                 taking {keep} keeps it as {path}."
            )
        }
        (Layout::Relocated { old, mover }, _) => {
            let (it, rest, take, keep) = words(*mover);
            format!(
                "{rest} put a file at {old}, in a folder that {it} renamed. Taking {take} moves \
                 it along to {path}; taking {keep} leaves it at {old}."
            )
        }
        (Layout::Folder { file_side }, _) => {
            let (it, rest, take, keep) = words(*file_side);
            let aside = conflict.members.first().map_or(path, |member| &member.path);
            format!(
                "{it} has a file at {path}, and {rest} a folder; git left the file as {aside}. \
                 Taking {take} keeps the file and removes the folder; taking {keep} keeps the \
                 folder and drops the file."
            )
        }
        (_, Some(deleter)) => {
            let (it, rest, take, keep) = words(deleter);
            let follow = moved_to.map(|new| {
                format!(
                    " Its content seems to have moved to {new}. Taking moved, where it is a \
                     choice, makes the change there; otherwise do that by hand, stage it with \
                     resolve --adapt, and take {take} here."
                )
            });
            format!(
                "{it} deleted {path}, and {rest} changed it. Taking {take} deletes it and loses \
                 that change; taking {keep} keeps the changed file.{}",
                follow.unwrap_or_default()
            )
        }
        _ => {
            let [branch, replaying] = SIDES.map(|side| {
                whole_change(store, conflict.entries.base, conflict.entries.side(side))
            });
            let what = format!("{left} {}, and {right} {}.", branch?, replaying?);
            match conflict.kind() {
                ConflictKind::Content => format!("both sides changed {path}."),
                ConflictKind::AddAdd => format!("both sides added a file named {path}."),
                ConflictKind::Binary => format!(
                    "{what} Git cannot merge it by lines, so one side's version is taken whole."
                ),
                ConflictKind::Submodule => format!(
                    "{what} Take a side, or check out a commit that has both in the submodule and \
                     resolve it as it is."
                ),
                _ => format!("{what} Only one can stay."),
            }
        }
    };
    Ok(crate::model::capitalised(text))
}

/// What one side did to something that has no lines to show.
pub(super) fn whole_change(
    store: &Store,
    old: Option<Entry>,
    new: Option<Entry>,
) -> Result<String> {
    let Some(new) = new else {
        return Ok(old.map_or("has no file here".into(), |old| {
            format!("deletes the {}", noun(old.mode))
        }));
    };
    let state = match new.mode {
        Mode::Symlink => format!("a symlink to {}", text::excerpt(&store.blob(new.id)?, b"")),
        Mode::Submodule => format!("a submodule at commit {}", new.id.short()),
        Mode::Executable => format!("an executable file of {} bytes", store.size(new.id)?),
        Mode::File | Mode::Tree => format!("a file of {} bytes", store.size(new.id)?),
    };
    Ok(match old {
        None => format!("adds {state}"),
        Some(old) if old == new => "leaves its content as it was".into(),
        Some(_) => format!("makes it {state}"),
    })
}

/// For each modify/delete, the file in which the deleting side seems to have put the content.
/// `sides` is called only if there is such a conflict.
pub(super) fn likely_moves(
    store: &Store,
    sides: impl Fn() -> Result<Option<Sides>>,
    conflicts: &[Conflict],
) -> Result<HashMap<RepoPath, RepoPath>> {
    let mut moves = HashMap::new();
    for side in SIDES {
        let is_deleted = |conflict: &&Conflict| {
            conflict.kind() == ConflictKind::ModifyDelete && conflict.deleted_by() == Some(side)
        };
        let deleted: Vec<&Conflict> = conflicts.iter().filter(is_deleted).collect();
        if !deleted.is_empty()
            && let Some(sides) = sides()?
        {
            moves.extend(moves_between(
                store,
                sides.base,
                Versions::from(sides).side(side),
                &deleted,
            )?);
        }
    }
    Ok(moves)
}

/// The lines that say something about where a file came from.
fn telling_lines(store: &Store, entry: Option<Entry>) -> Result<HashSet<Vec<u8>>> {
    const LARGEST_COMPARED: usize = 1 << 20;
    const SHORTEST: usize = 4;
    let Some(entry) = entry.filter(|entry| entry.mode.is_file()) else {
        return Ok(HashSet::new());
    };
    let content = if store.size(entry.id)? > LARGEST_COMPARED {
        None
    } else {
        readable(store, Some(entry))?
    };
    let lines = text::lines(content.as_deref().unwrap_or_default()).map(<[u8]>::trim_ascii);
    Ok(lines
        .filter(|line| line.len() >= SHORTEST)
        .map(Vec::from)
        .collect())
}

fn moves_between(
    store: &Store,
    old: crate::model::Id,
    new: crate::model::Id,
    deleted: &[&Conflict],
) -> Result<Vec<(RepoPath, RepoPath)>> {
    const MOST_CANDIDATES: usize = 2000;
    /// A line that turns up in more files than this, such as a licence header, says nothing.
    const BOILERPLATE: usize = 3;
    let mut changes = store.diff_trees(old, new)?;
    changes.retain(|change| change.new.is_some());
    let names: HashSet<&[u8]> = deleted
        .iter()
        .map(|conflict| conflict.path.file_name())
        .collect();
    changes.sort_by_key(|change| {
        (
            !names.contains(change.path.file_name()),
            change.old.is_some(),
        )
    });
    let sources = deleted
        .iter()
        .map(|conflict| telling_lines(store, conflict.entries.base))
        .collect::<Result<Vec<_>>>()?;
    let mut homes: HashMap<&[u8], Vec<usize>> = sources
        .iter()
        .flatten()
        .map(|line| (&line[..], Vec::new()))
        .collect();
    for (index, change) in changes.iter().enumerate().take(MOST_CANDIDATES) {
        for line in telling_lines(store, change.new)?.difference(&telling_lines(store, change.old)?)
        {
            homes
                .get_mut(&line[..])
                .into_iter()
                .for_each(|found| found.push(index));
        }
    }
    let best = |(conflict, lines): (&&Conflict, &HashSet<Vec<u8>>)| {
        let (mut scores, mut size) = (HashMap::<usize, usize>::new(), 0);
        for (line, found) in lines
            .iter()
            .filter_map(|line| Some((line, homes.get(&line[..])?)))
            .filter(|(_, found)| found.len() <= BOILERPLATE)
        {
            size += line.len();
            found
                .iter()
                .for_each(|&index| *scores.entry(index).or_default() += line.len());
        }
        let weigh = |(index, score): (usize, usize)| {
            let path = &changes[index].path;
            (
                if path.file_name() == conflict.path.file_name() {
                    3 * score
                } else {
                    score
                },
                path,
            )
        };
        let (score, path) = scores.into_iter().map(weigh).max()?;
        (4 * score >= size).then(|| (conflict.path.clone(), path.clone()))
    };
    Ok(deleted.iter().zip(&sources).filter_map(best).collect())
}
