//! Keeping both sides' additions to a list within one line, and both sides' removals.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::line_by_line::{is_edit_of_a_short_line, line_by_line};
use crate::text::{Region, Versions, compose::by_words, lines::has_word};

static ITEM: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pattern = r#"(?x-u) "[^"]*" | '[^']*'
        | (?: \$\(\w+\) | [^\s,;=\\"'(){}\[\]] )+ (?: \ as\ \w+ )?"#;
    Regex::new(pattern).ok()
});

/// `None` unless the sides disagree about a list, and otherwise about no word.
pub fn merge_lists(region: Region) -> Option<Vec<u8>> {
    let mut any_list = false;
    let settle = |line: Region| {
        if !is_edit_of_a_short_line(line) {
            return None;
        }
        let merged = [", ", ",", " "]
            .into_iter()
            .find_map(|gap| merged_line(line, gap.as_bytes()));
        any_list |= merged.is_some();
        merged.or_else(|| by_words(line))
    };
    line_by_line(region, settle, |_, _| None).filter(|_| any_list)
}

struct List<'a> {
    before: &'a [u8],
    items: Vec<&'a [u8]>,
    after: &'a [u8],
}

/// Every run of items in a line that have `gap` between them.
fn lists<'a>(line: &'a [u8], gap: &[u8]) -> Vec<List<'a>> {
    let (mut found, mut end) = (Vec::<List>::new(), 0);
    for item in ITEM.iter().flat_map(|pattern| pattern.find_iter(line)) {
        let (before, after) = (&line[..item.start()], &line[item.end()..]);
        // The target of a make rule is no item.
        let is_label = gap == b" " && before.trim_ascii_end().ends_with(b":");
        match found.last_mut() {
            Some(list) if &before[end..] == gap && !is_label => {
                list.items.push(item.as_bytes());
                list.after = after;
            }
            _ => found.push(List {
                before,
                items: vec![item.as_bytes()],
                after,
            }),
        }
        end = item.end();
    }
    found
}

fn merged_line(line: Region, gap: &[u8]) -> Option<Vec<u8>> {
    let all = line.map(|text| lists(text, gap));
    all.base.iter().find_map(|base| {
        // Any sentence is words with spaces between them, so such a list needs a name before it.
        let is_named = matches!(base.before.trim_ascii_end(), [.., b'=' | b':']);
        if gap == b" " && (!is_named || base.after.contains_str(",")) {
            return None;
        }
        let same_place = |list: &&List| (list.before, list.after) == (base.before, base.after);
        let items = all.as_ref().try_map(|lists| {
            lists
                .iter()
                .find(same_place)
                .map(|list| &list.items[..])
                .ok_or(())
        });
        let items = merged_items(items.ok()?)?;
        // Signs between spaces make an expression.
        if gap == b" " && !items.iter().all(|item| has_word(item)) {
            return None;
        }
        Some([base.before, &items.join(gap), base.after].concat())
    })
}

pub fn merged_items<'a>(lists: Versions<&[&'a [u8]]>) -> Option<Vec<&'a [u8]>> {
    let Versions {
        base,
        branch,
        replaying,
    } = lists;
    let places = |list: &[&[u8]], other: &[&[u8]]| -> Vec<usize> {
        let place = |item| other.iter().position(|own| own == item);
        list.iter().filter_map(place).collect()
    };
    let has_repeats = |list| !places(list, list).into_iter().eq(0..list.len());
    let is_reordered = |side| !places(side, base).is_sorted();
    let adds = |side: &[&[u8]], other: &[&[u8]]| {
        side.iter()
            .any(|item| !base.contains(item) && !other.contains(item))
    };
    // Two replacements of one item are a disagreement, and not two additions.
    let both_replace = adds(branch, replaying)
        && adds(replaying, branch)
        && base
            .iter()
            .any(|item| !branch.contains(item) && !replaying.contains(item));
    if lists.all().into_iter().any(has_repeats)
        || is_reordered(branch)
        || is_reordered(replaying)
        || both_replace
    {
        return None;
    }
    let (mut merged, mut at) = (branch.to_vec(), 0);
    for item in replaying {
        if let Some(place) = merged.iter().position(|own| own == item) {
            at = place + 1;
        } else if !base.contains(item) {
            at += merged[at..]
                .iter()
                .take_while(|own| !base.contains(own) && !replaying.contains(own))
                .count();
            merged.insert(at, item);
            at += 1;
        }
    }
    merged.retain(|item| replaying.contains(item) || !base.contains(item));
    if lists.all().iter().all(|list| list.is_sorted()) {
        merged.sort_unstable();
    } else if lists
        .all()
        .iter()
        .all(|list| list.is_sorted_by_key(|item| item.to_ascii_lowercase()))
    {
        merged.sort_by_key(|item| item.to_ascii_lowercase());
    }
    (!merged.is_empty()).then_some(merged)
}
