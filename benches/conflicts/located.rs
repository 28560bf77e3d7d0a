//! What a maintainer committed in the place of each region.

use std::ops::Range;

use bstr::ByteSlice;
use similar::{Algorithm, DiffTag};

/// The lines of `committed` between the last clean line before each region and the first one after
/// it. A region has no answer if either of those lines was edited.
///
/// The clean lines are found by a diff against the `stretches` with `guesses` between them. Against
/// the stretches alone, a blank line or a brace of an answer is easily taken for a clean one.
pub fn committed_answers(
    stretches: &[Vec<u8>],
    guesses: &[&[u8]],
    committed: &[u8],
) -> Vec<Option<Vec<u8>>> {
    let mut guessed: Vec<&[u8]> = Vec::new();
    let mut places: Vec<Range<usize>> = Vec::new();
    for (index, stretch) in stretches.iter().enumerate() {
        guessed.extend(stretch.lines_with_terminator());
        if let Some(guess) = guesses.get(index) {
            let start = guessed.len();
            guessed.extend(guess.lines_with_terminator());
            places.push(start..guessed.len());
        }
    }
    let committed: Vec<&[u8]> = committed.lines_with_terminator().collect();
    let mut found_at = vec![None; guessed.len()];
    for step in similar::capture_diff_slices(Algorithm::Patience, &guessed, &committed) {
        if step.tag() == DiffTag::Equal {
            for (old, new) in step.old_range().zip(step.new_range()) {
                found_at[old] = Some(new);
            }
        }
    }
    let answer = |place: Range<usize>| {
        let start = match place.start.checked_sub(1) {
            Some(before) => found_at[before]? + 1,
            None => 0,
        };
        let end = found_at
            .get(place.end)
            .map_or(Some(committed.len()), |after| *after)?;
        Some(committed.get(start..end)?.concat())
    };
    places.into_iter().map(answer).collect()
}
