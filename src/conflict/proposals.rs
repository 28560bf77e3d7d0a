//! The texts that are shown as answers to a region, and what speaks against one.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::kinds::Conflict;
use super::report::{ComposedView, OfferView, RegionView};
use crate::text::{self, Blocks, Detail, Offer, Region, RemovedNames};

pub(super) fn composed(
    conflict: &Conflict,
    region: Region,
    names: &RemovedNames,
) -> Option<ComposedView> {
    text::compose(region).map(|composed| ComposedView {
        text: composed.text.to_str_lossy().into_owned(),
        rule: composed.rule,
        automatic: composed.automatic
            && conflict.may_be_automatic()
            && text::automatic(region, names),
    })
}

pub(super) fn offer_views(region: Region, line_end: &[u8], detail: Detail) -> Vec<OfferView> {
    const LONGEST_WHOLE: usize = 2000;
    let view = |Offer { choice, text, rule }| OfferView {
        choice,
        text: if detail.full || text.len() <= LONGEST_WHOLE {
            text.to_str_lossy().into_owned()
        } else {
            text::first_lines(&text)
        },
        rule,
    };
    text::offers(region, line_end)
        .into_iter()
        .map(view)
        .collect()
}

/// Each offer is as long as its region, and a reader who can write the answer needs one at most.
pub(super) fn keep_likeliest_offer(region: &mut RegionView) {
    let likeliest = region.likeliest();
    region
        .offers
        .retain(|offer| Some(offer.choice) == likeliest);
}

pub(super) fn defined_twice_by_both(blocks: &Blocks) -> Vec<String> {
    const MOST_NAMES: usize = 20;
    let in_both = |Region {
                       branch, replaying, ..
                   }| {
        text::defined_twice(
            branch,
            replaying,
            &text::one_after_another(branch, replaying, b"\n"),
        )
    };
    let mut seen = HashSet::new();
    let names = blocks
        .regions()
        .flat_map(in_both)
        .filter(|name| seen.insert(name.clone()));
    names.take(MOST_NAMES).collect()
}
