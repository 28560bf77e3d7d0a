//! Carrying one side's rename into the lines that the other side wrote.

use std::collections::HashMap;

use super::pairing::{LONGEST_LINE, Pairing};
use crate::text::{Region, Tally, compose, hunks_of, lines, lines::is_name, words};

pub fn carry_rename(region: Region) -> Option<Vec<u8>> {
    let Region {
        base,
        branch,
        replaying,
    } = region;
    let carried = |renaming, other| {
        let renames = renames(base, renaming);
        let [base, renamed] = [base, other].map(|text| {
            let word = |word| renames.get(word).copied().unwrap_or(word);
            words(text).flat_map(word).copied().collect::<Vec<u8>>()
        });
        if renamed == other {
            return None;
        }
        let composed = compose(Region {
            base: &base,
            branch: renaming,
            replaying: &renamed,
        })?;
        Some(composed.text)
    };
    carried(branch, replaying).or_else(|| carried(replaying, branch))
}

/// The names that `side` replaced wherever they stood, each by one name that is new.
fn renames<'a>(base: &'a [u8], side: &'a [u8]) -> HashMap<&'a [u8], &'a [u8]> {
    let [before, after] = [base, side].map(|text| words(text).collect::<Tally>());
    let [base, side] = [base, side].map(|text| lines(text).collect::<Vec<_>>());
    let mut replaced: HashMap<&[u8], Vec<&[u8]>> = HashMap::new();
    for (&old, new) in base.iter().zip(Pairing::of(&base, &side).became) {
        let Some(new) = new.filter(|&new| new != old && new.len().max(old.len()) <= LONGEST_LINE)
        else {
            continue;
        };
        let [old, new] = [old, new].map(|line| words(line).collect::<Vec<_>>());
        for hunk in hunks_of(old.iter().copied(), new.iter().copied()) {
            if let (&[old], &[new]) = (&old[hunk.old], &new[hunk.new])
                && is_name(old)
                && is_name(new)
            {
                replaced.entry(old).or_default().push(new);
            }
        }
    }
    let consistent = replaced.into_iter().filter_map(|(old, all)| {
        let new = *all.first()?;
        let is_complete = after.count(old) == 0 && before.count(new) == 0;
        (is_complete && all.iter().all(|&other| other == new)).then_some((old, new))
    });
    consistent.collect()
}
