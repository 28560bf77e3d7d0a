//! Finding the name behind a slip of the fingers.

/// The candidate that `typed` is a slip of the fingers for. Clap's own measure also takes `absorb`
/// for `abort`.
pub fn meant<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let most_slips = if typed.len() < 8 { 1 } else { 2 };
    let slips = |name: &str| {
        let is_its_start = typed.len() >= 4 && name.starts_with(&typed);
        strsim::damerau_levenshtein(&typed, &name.to_lowercase()).min(if is_its_start {
            1
        } else {
            usize::MAX
        })
    };
    candidates
        .into_iter()
        .filter(|name| slips(name) <= most_slips)
        .min_by_key(|name| slips(name))
}
