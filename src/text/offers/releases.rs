//! Regions where each side began the notes of another release.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::version_number::Pinned;
use crate::text::{Region, is_blank, lines};

/// An unindented line that starts with a version, after at most one word and the marks of a title.
static HEADING: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r"(?x-u) ^ (?: [\#=]+ \ )? [*\[]* (?: [A-Za-z]+ \ )?
        v? (?<version> \d+ \. \d [\w.-]* )";
    Regex::new(pattern).ok()
});

/// Both releases, the higher first, if `after` goes on with one that is lower than either.
pub fn newest_first(region: Region, after: &[u8]) -> Option<Vec<u8>> {
    // Sections that are spaced differently need tidying where they meet.
    let spacing = |text| lines(text).rev().take_while(|line| is_blank(line)).count();
    if !region.base.is_empty() || spacing(region.branch) != spacing(region.replaying) {
        return None;
    }
    let branch = only_release(region.branch)?;
    let replaying = only_release(region.replaying)?;
    let older = release(lines(after).next()?)?;
    let is_above = |high: &[u8], low: &[u8]| {
        let order = || Pinned::of(high)?.compare(&Pinned::of(low)?);
        order().is_some_and(|order| order.is_gt())
    };
    if is_above(&branch, &replaying) && is_above(&replaying, &older) {
        Some([region.branch, region.replaying].concat())
    } else if is_above(&replaying, &branch) && is_above(&branch, &older) {
        Some([region.replaying, region.branch].concat())
    } else {
        None
    }
}

/// The version in a heading. The `v` before it tells `Pinned` that even `1.5` is one.
fn release(line: &[u8]) -> Option<Vec<u8>> {
    let found = HEADING.as_ref()?.captures(line)?;
    Some([b"v", found.name("version")?.as_bytes()].concat())
}

/// The release whose heading starts a text that has notes below it, and no other heading.
fn only_release(text: &[u8]) -> Option<Vec<u8>> {
    let mut all = lines(text).peekable();
    let first = release(all.next()?)?;
    (all.peek().is_some() && all.all(|line| release(line).is_none())).then_some(first)
}
