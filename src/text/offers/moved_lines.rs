//! Lines that a merge by position keeps too often, because the sides have them in different places.

use std::collections::HashSet;

use crate::text::{
    Region, Tally, lines,
    lines::{has_word, indentation},
};

/// The text without a line that one side moved and the other deleted, and with one that both added
/// only once. Nested code is left alone, since two blocks may well need the same line.
pub fn without_strays(region: Region, text: Vec<u8>) -> Vec<u8> {
    let mut depths = lines(&text).filter(|line| has_word(line)).map(indentation);
    let first = depths.next();
    if depths.any(|depth| Some(depth) != first) {
        return text;
    }
    let tallies = region.all().map(|text| lines(text).collect::<Tally>());
    let mut seen = HashSet::new();
    let kept = lines(&text).filter(
        |&line| match tallies.each_ref().map(|all| all.count(line)) {
            _ if !has_word(line) => true,
            [1, 1, 0] | [1, 0, 1] => false,
            [0, 1, 1] => seen.insert(line),
            _ => true,
        },
    );
    kept.flatten().copied().collect()
}
