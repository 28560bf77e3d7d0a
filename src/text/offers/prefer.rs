//! Making both sides' edits as far as they go together, and one side's where they do not.

use super::frame::within_frame;
use super::{
    line_by_line::{is_edit_of_a_short_line, line_by_line},
    moved_lines::without_strays,
};
use crate::{
    model::Side,
    text::{Region, compose::by_words_ordering, words},
};

pub fn prefer(side: Side, region: Region) -> Option<Vec<u8>> {
    let settle = |line: Region| {
        let merged = is_edit_of_a_short_line(line)
            .then(|| by_words_ordering(line, |runs| joined_words(in_order(side, runs))))
            .flatten();
        Some(merged.unwrap_or_else(|| line.side(side).into()))
    };
    let text = line_by_line(region, settle, |branch, replaying| {
        Some(in_order(side, [branch, replaying]).concat())
    })?;
    Some(without_strays(region, text))
}

fn in_order<T>(first: Side, [branch, replaying]: [T; 2]) -> [T; 2] {
    match first {
        Side::Branch => [branch, replaying],
        Side::Replaying => [replaying, branch],
    }
}

/// One run of words after the other, unless two words would run into one that nobody wrote.
fn joined_words(runs: [Vec<&[u8]>; 2]) -> Option<Vec<&[u8]>> {
    let joined = runs.concat();
    (words(&joined.concat()).count() == joined.len()).then_some(joined)
}

/// The same by whole lines, so that every line of the text is one that a side wrote.
pub fn prefer_replaying_lines(region: Region, line_end: &[u8]) -> Vec<u8> {
    let by_lines = |region: Region| {
        line_by_line(
            region,
            |line| Some(line.replaying.into()),
            |_, replaying| Some(replaying.into()),
        )
    };
    within_frame(region, line_end, by_lines).unwrap_or_else(|| region.replaying.into())
}
