//! Finding a merge's clean stretches in an answer. What lies between them answers the regions, and
//! any other difference is a departure from the merge.

use std::ops::Range;

use bstr::ByteSlice;

use super::{Blocks, Hunk, Lines, Versions, diff::follow, hunks, lines};
use crate::model::Side;

/// In its default style git shows two conflicts as one block when no more lines than this part
/// them.
const FUSED_GAP: usize = 3;

/// An edit to a clean stretch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Departure<'a> {
    pub stretch: usize,
    /// The lines of that stretch that are gone.
    pub lines: Range<usize>,
    pub removed: &'a [u8],
    pub added: &'a [u8],
    /// What was written where the edit borders on a region. It counts as the region's answer.
    pub beside: &'a [u8],
}

#[derive(Default)]
pub struct Alignment<'a> {
    pub departures: Vec<Departure<'a>>,
    /// What stands in the regions. Regions that lie close together may share one text.
    pub answers: Vec<&'a [u8]>,
    /// The short stretches that such a shared text stands for as well.
    pub fused: Vec<&'a [u8]>,
}

impl<'a> Alignment<'a> {
    pub fn of(blocks: &'a Blocks, originals: Versions<&[u8]>, answer: &'a [u8]) -> Self {
        let stretches: Vec<&[u8]> = blocks.stretches().collect();
        if let Some(answers) = between(&stretches, answer) {
            return Self {
                answers,
                ..Self::default()
            };
        }
        let is_firm = firm_stretches(blocks, originals);
        let (mut firm, mut fused) = (Vec::new(), Vec::new());
        for (&stretch, &is_firm) in stretches.iter().zip(&is_firm) {
            if is_firm {
                firm.push(stretch);
            } else {
                fused.push(stretch);
            }
        }
        if let Some(answers) = between(&firm, answer) {
            return Self {
                answers,
                fused,
                ..Self::default()
            };
        }
        let sides = if stretches.len() == 1 {
            &[Side::Branch][..]
        } else {
            &[Side::Branch, Side::Replaying]
        };
        let tries = sides
            .iter()
            .map(|&side| Self::by_diff(blocks, &is_firm, side, answer));
        Self {
            fused,
            ..tries.min_by_key(Self::cost).unwrap_or_default()
        }
    }

    fn cost(&self) -> usize {
        self.departures
            .iter()
            .map(|departure| departure.removed.len() + departure.added.len())
            .sum()
    }

    /// A diff against one side's answer says roughly where each stretch went; each is then looked
    /// at alone.
    fn by_diff(blocks: &'a Blocks, is_firm: &[bool], side: Side, answer: &'a [u8]) -> Self {
        let taken = || blocks.regions().map(|region| region.side(side));
        let rough = hunks(&blocks.fill(taken()), answer);
        let places = blocks.stretch_lines(taken());
        let firm: Vec<_> = blocks
            .stretches()
            .zip(places)
            .enumerate()
            .filter(|(index, _)| is_firm[*index])
            .collect();
        let answer = Lines::new(answer);
        let (mut alignment, mut floor) = (Self::default(), 0);
        for (position, (index, (text, place))) in firm.iter().enumerate() {
            let following = firm.get(position + 1).map(|(_, (_, place))| place);
            let ceiling = match following {
                Some(next) if !next.is_empty() => first_kept(&rough, next),
                _ => answer.len(),
            };
            let stretch = Stretch {
                index: *index,
                lines: Lines::new(text),
                answer: &answer,
                window: floor..ceiling.max(floor),
                opens_file: position == 0,
                ends_file: following.is_none(),
            };
            let span = stretch.settle(&rough, place, &mut alignment.departures);
            if position > 0 {
                alignment.answers.push(answer.slice(floor..span.start));
            }
            floor = span.end.max(floor);
        }
        alignment
    }
}

/// Where the first of these lines that the diff kept now stands.
fn first_kept(rough: &[Hunk], place: &Range<usize>) -> usize {
    match rough.get(rough.partition_point(|hunk| hunk.old.end <= place.start)) {
        Some(hunk) if hunk.old.start <= place.start => hunk.new.end,
        _ => follow(rough, place.start),
    }
}

/// One clean stretch, and the lines of the answer in which it must lie.
struct Stretch<'a, 'b> {
    index: usize,
    lines: Lines<'a>,
    answer: &'b Lines<'a>,
    window: Range<usize>,
    opens_file: bool,
    ends_file: bool,
}

impl<'a> Stretch<'a, '_> {
    /// Records the stretch's departures, and returns the lines of the answer that it takes up.
    fn settle(
        &self,
        rough: &[Hunk],
        place: &Range<usize>,
        departures: &mut Vec<Departure<'a>>,
    ) -> Range<usize> {
        let length = self.lines.len();
        let first = rough.partition_point(|hunk| hunk.old.end < place.start);
        let inside = |line: usize| line.clamp(place.start, place.end) - place.start;
        let touching = rough[first..]
            .iter()
            .take_while(|hunk| hunk.old.start <= place.end);
        let mut edits: Vec<Hunk> = touching
            .map(|hunk| Hunk {
                old: inside(hunk.old.start)..inside(hunk.old.end),
                new: hunk.new.clone(),
            })
            .filter(|hunk| !hunk.old.is_empty() || !self.borders_region(hunk))
            .collect();
        if edits.is_empty() && length > 0 {
            let start = follow(rough, place.start);
            return start..start + length;
        }
        if let Some(start) = self.find_whole() {
            return start..start + length;
        }
        let span = self.trim(&mut edits);
        departures.extend(edits.into_iter().map(|hunk| {
            let written = self.answer.slice(hunk.new.clone());
            let removed = self.lines.slice(hunk.old.clone());
            let (added, beside) = if self.borders_region(&hunk) {
                split_off_respaced(written, removed, hunk.old.start == 0 && !self.opens_file)
            } else {
                (written, &b""[..])
            };
            Departure {
                stretch: self.index,
                lines: hunk.old,
                removed,
                added,
                beside,
            }
        }));
        span
    }

    fn borders_region(&self, hunk: &Hunk) -> bool {
        hunk.old.start == 0 && !self.opens_file
            || hunk.old.end == self.lines.len() && !self.ends_file
    }

    fn find_whole(&self) -> Option<usize> {
        let (text, window) = (
            self.lines.slice(0..self.lines.len()),
            self.answer.slice(self.window.clone()),
        );
        let offset = match (self.opens_file, self.ends_file) {
            (true, true) => (window == text).then_some(0),
            (true, false) => window.starts_with(text).then_some(0),
            (false, true) => before_suffix(window, text).map(<[u8]>::len),
            (false, false) => find_lines(window, text),
        };
        Some(
            self.answer
                .number_at(self.answer.offset(self.window.start) + offset?),
        )
    }

    /// A diff may pair the stretch's outer lines with look-alikes in a region's answer. This drops
    /// the edits that only come of that, and returns the lines from the stretch's first kept one to
    /// its last.
    fn trim(&self, edits: &mut Vec<Hunk>) -> Range<usize> {
        const OUTER_EDITS: usize = 8;
        let length = self.lines.len();
        let head_is_whole = |hunk: &Hunk| {
            let start = hunk
                .new
                .end
                .checked_sub(hunk.old.end)
                .filter(|&start| start >= self.window.start);
            start.is_some_and(|start| {
                self.answer.slice(start..hunk.new.end) == self.lines.slice(0..hunk.old.end)
            })
        };
        let tail_is_whole = |hunk: &Hunk| {
            let end = hunk.new.start + length - hunk.old.start;
            end <= self.window.end
                && self.answer.slice(hunk.new.start..end)
                    == self.lines.slice(hunk.old.start..length)
        };
        let outer = edits.len().saturating_sub(1).min(OUTER_EDITS);
        if !self.opens_file
            && let Some(last) = edits[..outer].iter().rposition(head_is_whole)
        {
            edits.drain(..=last);
        }
        let from = edits.len().saturating_sub(OUTER_EDITS).max(1);
        if !self.ends_file
            && let Some(first) = edits.iter().skip(from).position(tail_is_whole)
        {
            edits.truncate(from + first);
        }
        let (Some(first), Some(last)) = (edits.first(), edits.last()) else {
            return self.window.start..self.window.start;
        };
        let start = if first.old.start == 0 {
            first.new.end
        } else {
            first.new.start.saturating_sub(first.old.start)
        };
        let end = if last.old.end == length {
            last.new.start
        } else {
            last.new.end + length - last.old.end
        };
        start.min(end)..end
    }
}

/// Splits what was written beside a region in two: the `removed` lines with other spacing, if it
/// has them, and the region's answer. Otherwise a reindented line would look like a deleted one.
fn split_off_respaced<'a>(
    written: &'a [u8],
    removed: &[u8],
    follows_region: bool,
) -> (&'a [u8], &'a [u8]) {
    let (all, length) = (Lines::new(written), lines(removed).count());
    let cut = if follows_region {
        all.len().saturating_sub(length)
    } else {
        length.min(all.len())
    };
    let (first, second) = written.split_at(all.offset(cut));
    let (respaced, answer) = if follows_region {
        (second, first)
    } else {
        (first, second)
    };
    let is_respaced = lines(respaced)
        .map(<[u8]>::trim_ascii)
        .eq(lines(removed).map(<[u8]>::trim_ascii));
    if is_respaced {
        (respaced, answer)
    } else {
        (b"", written)
    }
}

/// Whether each stretch must be kept. One that git may have shown inside a block need not be.
fn firm_stretches(blocks: &Blocks, originals: Versions<&[u8]>) -> Vec<bool> {
    let last = blocks.regions().len();
    let is_firm =
        |(index, text)| index == 0 || index == last || lines(text).nth(FUSED_GAP).is_some();
    let mut firm: Vec<bool> = blocks.stretches().enumerate().map(is_firm).collect();
    if firm.contains(&false) {
        // A clean change between two conflicts keeps them apart.
        for side in [Side::Branch, Side::Replaying] {
            let taken = || blocks.regions().map(|region| region.side(side));
            let places = blocks.stretch_lines(taken());
            for change in hunks(&blocks.fill(taken()), originals.side(side)) {
                let index = places.partition_point(|place| place.end < change.old.end);
                if places
                    .get(index)
                    .is_some_and(|place| place.start <= change.old.start)
                {
                    firm[index] = true;
                }
            }
        }
    }
    firm
}

/// What lies between the stretches, if the answer holds them all, in order, from its first line to
/// its last.
fn between<'a>(stretches: &[&[u8]], answer: &'a [u8]) -> Option<Vec<&'a [u8]>> {
    let [first, middle @ .., last] = stretches else {
        return (stretches == [answer]).then(Vec::new);
    };
    let mut rest = before_suffix(answer.strip_prefix(*first)?, last)?;
    let mut answers = Vec::new();
    for stretch in middle {
        let start = find_lines(rest, stretch)?;
        answers.push(&rest[..start]);
        rest = &rest[start + stretch.len()..];
    }
    answers.push(rest);
    Some(answers)
}

fn before_suffix<'a>(text: &'a [u8], suffix: &[u8]) -> Option<&'a [u8]> {
    text.strip_suffix(suffix)
        .filter(|rest| suffix.is_empty() || rest.is_empty() || rest.ends_with(b"\n"))
}

/// Where `wanted` first stands at the start of a line.
fn find_lines(text: &[u8], wanted: &[u8]) -> Option<usize> {
    if text.starts_with(wanted) {
        Some(0)
    } else {
        text.find([b"\n", wanted].concat())
            .map(|newline| newline + 1)
    }
}
