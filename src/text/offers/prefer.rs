//! Making both sides' edits as far as they go together, and one side's where they do not.

use super::line_by_line::{is_edit_of_a_short_line, line_by_line};
use crate::{
    model::Side,
    text::{Region, compose::by_words},
};

pub fn prefer(side: Side, region: Region) -> Option<Vec<u8>> {
    let settle = |line: Region| {
        let merged = is_edit_of_a_short_line(line)
            .then(|| by_words(line))
            .flatten();
        Some(merged.unwrap_or_else(|| line.side(side).into()))
    };
    line_by_line(region, settle, |branch, replaying| {
        Some(match side {
            Side::Branch => [branch, replaying].concat(),
            Side::Replaying => [replaying, branch].concat(),
        })
    })
}
