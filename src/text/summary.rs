//! An edit in one sentence, and a region in one word.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Lines, Region, Tally, compose::touch_different_lines, hunks, is_blank, lines,
    lines::without_end,
};
use crate::model::count;

/// Describes an edit, as in "adds 1 line and reindents or moves 3 lines".
pub fn summary(old: &[u8], new: &[u8]) -> String {
    if old == new {
        return "changes nothing".into();
    }
    if lines(old).map(without_end).eq(lines(new).map(without_end)) {
        let changed = lines(old)
            .zip(lines(new))
            .filter(|(old, new)| old != new)
            .count();
        return format!("changes only the line end of {}", count(changed, "line"));
    }
    let found = hunks(old, new);
    let (old, new) = (Lines::new(old), Lines::new(new));
    let trimmed = |text| lines(text).map(<[u8]>::trim_ascii);
    let mut gone: Tally = found
        .iter()
        .flat_map(|hunk| trimmed(old.slice(hunk.old.clone())))
        .collect();
    let mut come: Tally = found
        .iter()
        .flat_map(|hunk| trimmed(new.slice(hunk.new.clone())))
        .collect();
    let (mut changed, mut added, mut removed, mut moved) = (0, 0, 0, 0);
    for hunk in found {
        let really_removed = trimmed(old.slice(hunk.old))
            .filter(|line| !come.take(line))
            .count();
        let really_added = trimmed(new.slice(hunk.new.clone()))
            .filter(|line| !gone.take(line))
            .count();
        let replaced = really_added.min(really_removed);
        changed += replaced;
        added += really_added - replaced;
        removed += really_removed - replaced;
        moved += hunk.new.len() - really_added;
    }
    let parts = [
        ("changes", changed),
        ("adds", added),
        ("removes", removed),
        ("reindents or moves", moved),
    ];
    let parts = parts
        .iter()
        .filter(|(_, lines)| *lines > 0)
        .map(|(verb, lines)| format!("{verb} {}", count(*lines, "line")));
    match &parts.collect::<Vec<_>>()[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        only => only.concat(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Shape {
    SameLines,
    Adjacent,
    BothInsert,
    DeleteEdit,
    Whitespace,
}

impl Shape {
    pub fn of(region: Region) -> Self {
        let Region {
            base,
            branch,
            replaying,
        } = region;
        let alike = |left: &[u8], right: &[u8]| {
            let is_ink = |byte: &&u8| !byte.is_ascii_whitespace();
            left.iter().filter(is_ink).eq(right.iter().filter(is_ink))
        };
        if base.is_empty() {
            Self::BothInsert
        } else if (branch.is_empty() || replaying.is_empty()) && !is_blank(base) {
            Self::DeleteEdit
        } else if alike(base, branch) || alike(base, replaying) || alike(branch, replaying) {
            Self::Whitespace
        } else if touch_different_lines(region) {
            Self::Adjacent
        } else {
            Self::SameLines
        }
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::SameLines => "both changed the same lines",
            Self::Adjacent => "they changed neighbouring lines",
            Self::BothInsert => "both inserted lines here",
            Self::DeleteEdit => "one deleted what the other edited",
            Self::Whitespace => "a matter of whitespace",
        }
    }
}
