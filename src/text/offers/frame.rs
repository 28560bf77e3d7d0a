//! Sparing the rules what is no part of a line's content: a byte order mark, a conversion of line
//! ends, a missing last one, and the comma that a list's last item lacks.

use super::commas::{ends_with_comma, lacks_last_comma, with_last_comma};
use crate::text::{BOM, Region, Versions, compose::collapses_alternatives, lines, without_end};

/// Nobody would review a guess at a larger region, and a file may have a thousand of them.
const LARGEST_REGION: usize = 32 << 10;
const MOST_LINES: usize = 1000;

/// Gives `rule` whole lines only, and puts back around its answer what the merged file should have.
pub fn within_frame(
    region: Region,
    line_end: &[u8],
    rule: impl FnOnce(Region) -> Option<Vec<u8>>,
) -> Option<Vec<u8>> {
    let is_large = |text: &[u8]| text.len() > LARGEST_REGION || lines(text).count() > MOST_LINES;
    if region.all().into_iter().any(is_large) {
        return None;
    }
    let bare = region.map(|text| text.strip_prefix(BOM).unwrap_or(text));
    let converts = is_converted(bare);
    let whole = bare.map(|text| {
        let ended = |line| match without_end(line) {
            content if converts || !line.ends_with(b"\n") => [content, line_end].concat(),
            _ => line.to_vec(),
        };
        lines(text).flat_map(ended).collect::<Vec<u8>>()
    });
    let mut text = if lacks_last_comma(whole.slices()) {
        let items = whole.slices().map(|text| with_last_comma(text, true));
        with_last_comma(&rule(items.slices())?, merged(region, ends_with_comma))
    } else {
        rule(whole.slices())?
    };
    if collapses_alternatives(whole.slices(), &text) {
        return None;
    }
    if merged(region, |text| !text.ends_with(b"\n")) {
        let last = lines(&text).next_back().unwrap_or_default();
        text.truncate(text.len() - last.len() + without_end(last).len());
    }
    if merged(region, |text| text.starts_with(BOM)) {
        text = [BOM, &text].concat();
    }
    Some(text)
}

/// Whether the merge has a property of a text. A version without lines has no say in it.
fn merged(region: Region, has: impl Fn(&[u8]) -> bool) -> bool {
    let Versions {
        base,
        branch,
        replaying,
    } = region.map(|text| (!text.is_empty()).then(|| has(text)));
    match (branch, replaying) {
        (Some(branch), Some(replaying)) if base == Some(branch) => replaying,
        _ => branch.or(replaying).unwrap_or(false),
    }
}

/// Whether one version has only CRLF and another only LF.
fn is_converted(region: Region) -> bool {
    [true, false].into_iter().all(|crlf| {
        region.all().into_iter().any(|text| {
            let mut ended = lines(text).filter(|line| line.ends_with(b"\n"));
            text.contains(&b'\n') && ended.all(|line| line.ends_with(b"\r\n") == crlf)
        })
    })
}
