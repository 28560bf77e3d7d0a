//! Sorted lists with one item to a line, such as imports or the files of a build.

use super::list::merged_items;
use crate::text::{
    Region, Tally, Versions, is_blank, lines,
    lines::{has_word, indentation},
};

/// How many clean lines on each side of a region are looked at, and how many must be in its list.
const NEIGHBOURS: usize = 2;
const FEWEST_NEIGHBOURS: usize = 3;

/// Both sides' new lines in order, without those that either removed.
pub fn merge_sorted(region: Region) -> Option<Vec<u8>> {
    // A blank line that ends the list on both sides ends it once.
    let [base, branch, replaying] = region.all().map(|text| {
        let gap = lines(text).rev().take_while(|line| is_blank(line));
        text.split_at(text.len() - gap.map(<[u8]>::len).sum::<usize>())
    });
    if branch.1 != replaying.1 || branch.0.is_empty() || replaying.0.is_empty() {
        return None;
    }
    let lists = Versions {
        base,
        branch,
        replaying,
    }
    .map(|(items, _)| lines(items).collect::<Vec<_>>());
    let lists = lists.as_ref().map(Vec::as_slice);
    let first = lists.branch.first()?;
    let is_list = |list: &&[&[u8]]| list.iter().all(|line| is_like(first, line)) && is_sorted(list);
    if !lists.all().iter().all(is_list) {
        return None;
    }
    let merged = merged_items(lists)?;
    is_sorted(&merged).then(|| [&merged.concat(), branch.1].concat())
}

/// The same, if the clean lines `around` the region show that the list is kept sorted.
pub fn merge_into_sorted(region: Region, around: [&[u8]; 2]) -> Option<Vec<u8>> {
    let text = merge_sorted(region)?;
    if is_disputed(region) {
        return None;
    }
    let first = lines(&text).next()?;
    let is_item = |line: &&[u8]| is_like(first, line);
    let before = lines(around[0]).rev().take(NEIGHBOURS).take_while(is_item);
    let mut run: Vec<_> = before.collect();
    run.reverse();
    let below = lines(&text).chain(lines(around[1]).take(NEIGHBOURS));
    run.extend(below.take_while(is_item));
    let neighbours = run.len() - lines(&text).take_while(is_item).count();
    let is_sure = neighbours >= FEWEST_NEIGHBOURS && is_sorted(&run);
    is_sure.then_some(text)
}

/// Whether both sides removed a line and one has a new one, which may be an edit of it that the
/// merge would bring back.
fn is_disputed(region: Region) -> bool {
    let [base, branch, replaying] = region.all().map(|text| lines(text).collect::<Tally>());
    let has = |tally: &Tally, line| tally.count(line) > 0;
    lines(region.base).any(|line| !has(&branch, line) && !has(&replaying, line))
        && (lines(region.branch).chain(lines(region.replaying))).any(|line| !has(&base, line))
}

fn is_like(item: &[u8], line: &[u8]) -> bool {
    has_word(line) && indentation(line) == indentation(item)
}

fn is_sorted(list: &[&[u8]]) -> bool {
    list.is_sorted() || list.is_sorted_by_key(|item| item.to_ascii_lowercase())
}
