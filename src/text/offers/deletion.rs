//! Regions that one side deleted whole, and the other edited.

use super::pairing::Pairing;
use crate::text::{Region, is_blank, lines};

/// What the side that did not delete the region did to it.
fn edit_of_the_deleted(region: Region<'_>) -> Option<Pairing<'_>> {
    let edited = match (region.branch, region.replaying) {
        (b"", edited) | (edited, b"") => edited,
        _ => return None,
    };
    let [base, edited] = [region.base, edited].map(|text| lines(text).collect::<Vec<_>>());
    Some(Pairing::of(&base, &edited))
}

/// Only the lines that the editing side purely inserted.
pub fn keep_insertions(region: Region) -> Option<Vec<u8>> {
    let Pairing { became, inserted } = edit_of_the_deleted(region)?;
    // Lines in the place of deleted ones are an edit of those, however unlike them they are.
    let is_pure = |at: &usize| *at == 0 || became[at - 1].is_some();
    let kept: Vec<u8> = (0..inserted.len())
        .filter(is_pure)
        .flat_map(|at| inserted[at].concat())
        .collect();
    (!is_blank(&kept)).then_some(kept)
}

/// No lines at all, if the edit means nothing without the deleted block. New lines at its edges, or
/// many inside it, may be work of their own.
pub fn take_deletion(region: Region) -> Option<Vec<u8>> {
    let Pairing { became, inserted } = edit_of_the_deleted(region)?;
    let new = |run: &Vec<&[u8]>| run.iter().filter(|line| !is_blank(line)).count();
    let is_inside = [inserted.first()?, inserted.last()?].map(new) == [0, 0];
    let is_minor = 2 * inserted.iter().map(new).sum::<usize>() <= became.len();
    (is_inside && is_minor).then(Vec::new)
}
