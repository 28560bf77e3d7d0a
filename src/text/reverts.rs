//! Telling an edit that undoes a cleanly merged change from any other edit.

use std::ops::Range;

use super::{
    Blocks, Departure, Lines, Region, Tally, Versions, hunks, is_blank, lines, lines::is_word_byte,
    words,
};
use crate::model::Side;

/// Names, for each departure, the side whose clean change it undoes. A change is undone when all
/// that it added is missing, and all that it removed is back. `originals` has none for a version
/// without the file.
pub fn reverted_sides(
    blocks: &Blocks,
    originals: Versions<Option<&[u8]>>,
    departures: &[Departure],
) -> Vec<Option<Side>> {
    let mut sides = vec![None; departures.len()];
    let written: Tally = departures.iter().flat_map(written_lines).collect();
    // What a version lacks of the merge came from the other side. What only the base lacks came
    // from both.
    type Part = for<'a> fn(Region<'a>) -> &'a [u8];
    let versions: [(_, Part, _); 3] = [
        (originals.branch, |region| region.branch, Side::Replaying),
        (originals.replaying, |region| region.replaying, Side::Branch),
        (originals.base, |region| region.base, Side::Branch),
    ];
    for (original, pick, author) in versions {
        if !sides.contains(&None) {
            break;
        }
        let Some(original) = original else {
            continue;
        };
        let merged = blocks.fill(blocks.regions().map(pick));
        let stretches = blocks.stretch_lines(blocks.regions().map(pick));
        let places: Vec<Range<usize>> = departures
            .iter()
            .map(|departure| place(departure, &stretches))
            .collect();
        let (merged_lines, original_lines) = (Lines::new(&merged), Lines::new(original));
        for undoing in hunks(&merged, original) {
            // Two diffs may place the same run of lines a little differently.
            let slack = undoing.old.len().max(undoing.new.len()).min(SLACK);
            let first = places.partition_point(|place| place.end + slack < undoing.old.start);
            let near = first
                ..places
                    .partition_point(|place| place.start <= undoing.old.end + slack)
                    .max(first);
            let change = CleanChange {
                added: merged_lines.slice(undoing.old),
                removed: original_lines.slice(undoing.new),
            };
            if !near.is_empty() && change.is_undone_by(&departures[near.clone()], &written) {
                for index in near.filter(|&index| change.shares_a_line_with(&departures[index])) {
                    sides[index].get_or_insert(author);
                }
            }
        }
    }
    sides
}

const SLACK: usize = 4;

fn place(departure: &Departure, stretches: &[Range<usize>]) -> Range<usize> {
    let start = stretches
        .get(departure.stretch)
        .map_or(0, |stretch| stretch.start);
    start + departure.lines.start..start + departure.lines.end
}

fn written_lines<'a>(departure: &Departure<'a>) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    lines(departure.added).chain(lines(departure.beside))
}

struct CleanChange<'a> {
    added: &'a [u8],
    removed: &'a [u8],
}

impl CleanChange<'_> {
    fn is_undone_by(&self, near: &[Departure], written_anywhere: &Tally) -> bool {
        // Comparing each of many changes with one huge edit would take quadratic time.
        const LARGEST_EDIT: usize = 1 << 16;
        let size: usize = near
            .iter()
            .map(|edit| edit.removed.len() + edit.added.len() + edit.beside.len())
            .sum();
        if size > LARGEST_EDIT + 8 * (self.added.len() + self.removed.len()) {
            let is_missing = |line: &[u8]| written_anywhere.count(line) == 0;
            return !is_blank(self.added)
                && lines(self.added).all(is_missing)
                && !lines(self.removed).any(is_missing);
        }
        let mut missing: Tally = near
            .iter()
            .flat_map(|departure| lines(departure.removed))
            .collect();
        let mut written: Tally = near.iter().flat_map(written_lines).collect();
        if !lines(self.added).all(|line| missing.take(line))
            || !lines(self.removed).all(|line| written.take(line))
        {
            return false;
        }
        !self.removed.is_empty() || !self.lives_on(near, written_anywhere)
    }

    /// Added lines that were moved or reworded, such as a new caller of a renamed function, are not
    /// undone.
    fn lives_on(&self, near: &[Departure], written_anywhere: &Tally) -> bool {
        let is_word = |word: &&[u8]| word.first().copied().is_some_and(is_word_byte);
        let mut rewritten: Tally = near
            .iter()
            .flat_map(written_lines)
            .flat_map(words)
            .filter(is_word)
            .collect();
        let kept: Vec<bool> = words(self.added)
            .filter(is_word)
            .map(|word| rewritten.take(word))
            .collect();
        let replaced_in_place = near
            .iter()
            .any(|edit| edit.removed == self.added && !is_blank(edit.added));
        let moved =
            lines(self.added).all(|line| is_blank(line) || written_anywhere.count(line) > 0);
        replaced_in_place
            || !kept.is_empty()
                && (moved || 2 * kept.iter().filter(|&&kept| kept).count() >= kept.len())
    }

    fn shares_a_line_with(&self, departure: &Departure) -> bool {
        let (added, removed): (Tally, Tally) =
            (lines(self.added).collect(), lines(self.removed).collect());
        lines(departure.removed).any(|line| added.count(line) > 0)
            || written_lines(departure).any(|line| removed.count(line) > 0)
    }
}
