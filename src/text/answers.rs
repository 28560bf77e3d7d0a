//! The text that takes a region's place, and what is worth a second look in it.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::{
    Region, Tally, Versions, lines,
    lines::{has_word, without_end},
};

pub const BOM: &[u8] = b"\xef\xbb\xbf";

/// The line end that a text uses, by its first line.
pub fn line_end(text: &[u8]) -> Option<&'static [u8]> {
    let first = lines(text).next().filter(|line| line.ends_with(b"\n"))?;
    Some(if first.ends_with(b"\r\n") {
        b"\r\n"
    } else {
        b"\n"
    })
}

/// Puts one side's lines after the other's. A missing line end is added, so that no two lines join.
pub fn one_after_another(first: &[u8], second: &[u8], line_end: &[u8]) -> Vec<u8> {
    let needs_end = !first.is_empty() && !first.ends_with(b"\n") && !second.is_empty();
    let second = if first.is_empty() {
        second
    } else {
        second.strip_prefix(BOM).unwrap_or(second)
    };
    [first, if needs_end { line_end } else { b"" }, second].concat()
}

/// Gives typed text the file's line ends, and its byte order mark if the region holds that, since
/// nobody types either.
pub fn fitted(typed: &[u8], region: Region, line_end: &[u8]) -> Vec<u8> {
    let sides = [region.branch, region.replaying];
    let lacks_mark = !typed.starts_with(BOM) && sides.iter().all(|side| side.starts_with(BOM));
    let ends_unended = sides.iter().all(|side| !side.ends_with(b"\n"))
        && sides.iter().any(|side| !side.is_empty());
    let mut text = if lacks_mark { BOM.to_vec() } else { Vec::new() };
    for line in lines(typed) {
        let end = match &line[without_end(line).len()..] {
            b"" if ends_unended => b"",
            b"\r\n" if region.all().iter().any(|text| text.contains_str("\r\n")) => &b"\r\n"[..],
            _ => line_end,
        };
        text.extend([without_end(line), end].concat());
    }
    text
}

/// Lines of the regions' answers that the file now has more often than either side had them.
pub fn doubled_lines<'a>(
    regions: &[Region],
    answers: &[&'a [u8]],
    originals: Versions<&[u8]>,
    file: &[u8],
) -> Vec<&'a [u8]> {
    let written = || {
        answers
            .iter()
            .flat_map(|answer| lines(answer))
            .map(without_end)
            .filter(|line| has_word(line))
    };
    let mut wanted: HashSet<&[u8]> = written().collect();
    let [base, branch, replaying, file] =
        [originals.base, originals.branch, originals.replaying, file].map(|text| {
            lines(text)
                .map(without_end)
                .filter(|line| wanted.contains(line))
                .collect::<Tally>()
        });
    let old: Tally = regions
        .iter()
        .flat_map(|region| lines(region.base))
        .map(without_end)
        .collect();
    let is_doubled = |line: &[u8]| {
        let counts = [branch.count(line), replaying.count(line)];
        let most = counts[0].max(counts[1]);
        // A common line, such as `return None`, may well be new on both sides.
        let was_single = counts == [1, 1] || old.count(line) > 0 && counts == [base.count(line); 2];
        was_single && file.count(line) > most
    };
    written()
        .filter(|line| is_doubled(line) && wanted.remove(line))
        .collect()
}

/// Lines of the regions that the base and both sides have, and the answers do not.
pub fn lost_lines<'a>(regions: &[Region<'a>], answers: &[&[u8]]) -> Vec<&'a [u8]> {
    let trimmed = |text| lines(text).map(<[u8]>::trim_ascii);
    let mut written: Tally = answers
        .iter()
        .flat_map(|answer| lines(answer))
        .map(<[u8]>::trim_ascii)
        .collect();
    let mut lost = Vec::new();
    for region in regions {
        let [mut branch, mut replaying] =
            [region.branch, region.replaying].map(|side| trimmed(side).collect::<Tally>());
        let kept = trimmed(region.base)
            .filter(|line| has_word(line) && branch.take(line) && replaying.take(line));
        lost.extend(kept.filter(|line| !written.take(line)));
    }
    lost
}
