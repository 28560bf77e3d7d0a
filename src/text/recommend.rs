//! Which answer to put first, and which to take with nobody looking. A class of regions stands here
//! only if it was measured to give what maintainers committed at least 85% of the time.

use super::{
    Choice, Region, RemovedNames, Rule, compose, defined_twice,
    offers::{merge_into_sorted, newest_first, take_deletion, within_frame},
};

/// Whether the region's composed text may be applied unseen.
pub fn automatic(region: Region, names: &RemovedNames) -> bool {
    compose(region).is_some_and(|composed| {
        composed.automatic && names.used_by(region, &composed.text).is_empty()
    })
}

/// A fixed choice or one of the region's offers, by the first of these that applies:
///
/// - both edits, where they compose automatically or one contains the other;
/// - the higher version, where the sides disagree about nothing but versions;
/// - the deletion, where one side deleted a block and the other made small edits inside it;
/// - both releases, the higher first, where each side began the notes of one;
/// - both sides' lines in order, where they changed a sorted list.
///
/// `around` holds the clean stretches before and after the region.
pub fn recommend(
    region: Region,
    line_end: &[u8],
    names: &RemovedNames,
    around: [&[u8]; 2],
) -> Option<Choice> {
    let by = |rule: &dyn Fn(Region) -> Option<Vec<u8>>| within_frame(region, line_end, rule);
    let composed = compose(region);
    let text = composed
        .as_ref()
        .filter(|composed| composed.automatic || composed.rule == Rule::Contains)
        .map(|composed| composed.text.clone())
        .or_else(|| Choice::HigherVersion.text(region, line_end))
        .or_else(|| by(&take_deletion).filter(Vec::is_empty))
        .or_else(|| by(&|region| newest_first(region, around[1])))
        .or_else(|| by(&|region| merge_into_sorted(region, around)))?;
    if !names.used_by(region, &text).is_empty()
        || !defined_twice(region.branch, region.replaying, &text).is_empty()
    {
        return None;
    }
    if composed.is_some_and(|composed| composed.text == text) {
        return Some(Choice::Composed);
    }
    // An offer is not listed where a fixed choice gives its text.
    let gives_it = |choice: &Choice| choice.text(region, line_end).as_ref() == Some(&text);
    Choice::FIXED
        .into_iter()
        .chain([Choice::HigherVersion, Choice::List])
        .find(gives_it)
}
