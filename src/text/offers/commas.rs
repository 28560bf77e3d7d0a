//! Lists with one item to a line. Their commas say only which item is last, so they are no edit.

use crate::text::{Region, lines, without_end};

/// Whether every line but the last of each version ends with a comma, and some last one does not.
pub fn lacks_last_comma(region: Region) -> bool {
    let all = region.all();
    all.iter()
        .all(|text| lines(text).rev().skip(1).all(ends_with_comma))
        && all.iter().any(|text| lines(text).nth(1).is_some())
        && all
            .iter()
            .any(|text| !text.is_empty() && !ends_with_comma(text))
}

pub fn ends_with_comma(text: &[u8]) -> bool {
    lines(text)
        .next_back()
        .is_some_and(|last| without_end(last).ends_with(b","))
}

/// The text with a comma at the end of its last line, or without one.
pub fn with_last_comma(text: &[u8], wanted: bool) -> Vec<u8> {
    let Some(last) = lines(text).next_back() else {
        return Vec::new();
    };
    let (content, end) = text.split_at(text.len() - last.len() + without_end(last).len());
    let bare = content.strip_suffix(b",").unwrap_or(content);
    [bare, if wanted { b"," } else { b"" }, end].concat()
}
