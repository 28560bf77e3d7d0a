//! Merging a region one line at a time, so that a rule has only single lines to settle.

use super::pairing::{LONGEST_LINE, Pairing};
use crate::text::{Region, lines, lines::has_word};

/// Makes every edit of a line that one side left alone. `settle` says what stands where they
/// disagree, and is given at most one line of each version:
///
/// - a side is empty if it deleted the line;
/// - the base is empty if both inserted a line, and the two look alike.
///
/// Where they inserted unlike lines at one point, `order` is given the two runs and joins them.
pub fn line_by_line(
    region: Region,
    mut settle: impl FnMut(Region) -> Option<Vec<u8>>,
    mut order: impl FnMut(&[u8], &[u8]) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let [base, branch, replaying] = region.all().map(|text| lines(text).collect::<Vec<_>>());
    let sides = [&branch, &replaying].map(|side| Pairing::of(&base, side));
    let mut text = Vec::new();
    for at in 0..=base.len() {
        let [branch, replaying] = sides.each_ref().map(|side| &side.inserted[at][..]);
        text.extend(insertions(branch, replaying, &mut settle, &mut order)?);
        if let Some(&base) = base.get(at) {
            let [branch, replaying] = sides
                .each_ref()
                .map(|side| side.became[at].unwrap_or_default());
            text.extend(one_line(base, branch, replaying, &mut settle)?);
        }
    }
    Some(text)
}

/// Whether all three versions have the line, and it is short enough to be merged within.
pub fn is_edit_of_a_short_line(line: Region) -> bool {
    line.all()
        .iter()
        .all(|text| (1..=LONGEST_LINE).contains(&text.len()))
}

fn one_line(
    base: &[u8],
    branch: &[u8],
    replaying: &[u8],
    settle: &mut impl FnMut(Region) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    if branch == base {
        Some(replaying.into())
    } else if replaying == base || replaying == branch {
        Some(branch.into())
    } else {
        settle(Region {
            base,
            branch,
            replaying,
        })
    }
}

/// What both sides inserted at one point, with the lines that they share taken once.
fn insertions(
    branch: &[&[u8]],
    replaying: &[&[u8]],
    settle: &mut impl FnMut(Region) -> Option<Vec<u8>>,
    order: &mut impl FnMut(&[u8], &[u8]) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    if branch.is_empty() || replaying.is_empty() {
        return Some([branch, replaying].concat().concat());
    }
    let Pairing { became, inserted } = Pairing::of(branch, replaying);
    // Two different functions share a brace or a blank line too, and must not be shuffled together.
    let worded = |run: &[&[u8]]| run.iter().filter(|line| has_word(line)).count();
    let paired = became
        .iter()
        .flatten()
        .filter(|line| has_word(line))
        .count();
    if branch != replaying && 2 * paired <= worded(branch).min(worded(replaying)) {
        return order(&branch.concat(), &replaying.concat());
    }
    let (mut text, mut own, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for (at, inserted) in inserted.iter().enumerate() {
        others.extend(inserted.concat());
        let pair = branch.get(at).zip(became.get(at).copied().flatten());
        if let (Some(line), None) = (branch.get(at), pair) {
            own.extend(*line);
            continue;
        }
        let [own, others] = [&mut own, &mut others].map(std::mem::take);
        text.extend(if own.is_empty() || others.is_empty() {
            [own, others].concat()
        } else {
            order(&own, &others)?
        });
        if let Some((branch, replaying)) = pair {
            text.extend(one_line(b"", branch, replaying, settle)?);
        }
    }
    Some(text)
}
