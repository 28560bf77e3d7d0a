//! Unified diffs for reading: long runs and long lines are elided.

use std::{fmt::Write, ops::Range};

use bstr::ByteSlice;

use super::{Hunk, Lines, hunks};

/// How much of a diff to show.
#[derive(Clone, Copy, Debug)]
pub struct Detail {
    pub context: usize,
    /// Whether to show every line whole, however long the diff gets.
    pub full: bool,
}

const LONGEST_RUN: usize = 40;
const LONGEST_LINE: usize = 400;
const MOST_ROWS: usize = 400;

/// What starts a row that stands for rows left out.
pub const ELISION: &str = "... ";

/// One hunk for the lines `place.old` of `old` and `place.new` of `new`. Context is taken from at
/// most `room` lines before and after, as far as both texts agree.
pub fn region_diff(
    old: &Lines,
    new: &Lines,
    place: &Hunk,
    room: [usize; 2],
    detail: Detail,
) -> String {
    let agree = |old_line: usize, new_line: usize| {
        old_line < old.len() && old.line(old_line) == new.line(new_line)
    };
    let reach = room[0]
        .min(detail.context)
        .min(place.old.start)
        .min(place.new.start);
    let before = (1..=reach)
        .take_while(|back| agree(place.old.start - back, place.new.start - back))
        .count();
    let after = (0..room[1].min(detail.context))
        .take_while(|on| agree(place.old.end + on, place.new.end + on))
        .count();
    let widen = |range: &Range<usize>| range.start - before..range.end + after;
    let within =
        |range: Range<usize>, of: &Range<usize>| of.start + range.start..of.start + range.end;
    let changes = hunks(old.slice(place.old.clone()), new.slice(place.new.clone())).into_iter();
    let changes: Vec<Hunk> = changes
        .map(|hunk| Hunk {
            old: within(hunk.old, &place.old),
            new: within(hunk.new, &place.new),
        })
        .collect();
    let mut writer = Writer {
        old,
        new,
        detail,
        text: String::new(),
        rows: 0,
    };
    writer.hunk(
        &Hunk {
            old: widen(&place.old),
            new: widen(&place.new),
        },
        &changes,
    );
    writer.text
}

/// Every hunk between two whole texts.
pub fn file_diff(old: &[u8], new: &[u8], detail: Detail) -> String {
    let changes = hunks(old, new);
    let (old, new) = (&Lines::new(old), &Lines::new(new));
    let mut writer = Writer {
        old,
        new,
        detail,
        text: String::new(),
        rows: 0,
    };
    let mut left = changes.len();
    for group in changes
        .chunk_by(|left, right| right.old.start - left.old.end <= detail.context.saturating_mul(2))
    {
        let (Some(first), Some(last)) = (group.first(), group.last()) else {
            continue;
        };
        if writer.is_spent(left) {
            break;
        }
        let (before, after) = (
            detail.context.min(first.old.start),
            detail.context.min(old.len() - last.old.end),
        );
        let place = Hunk {
            old: first.old.start - before..last.old.end + after,
            new: first.new.start.saturating_sub(before)..last.new.end + after,
        };
        writer.hunk(&place, group);
        left -= group.len();
    }
    writer.text
}

/// The `@@` line as git writes it: a length of 1 is left out, and an empty range has the number of
/// the line before it.
pub fn hunk_header(place: &Hunk) -> String {
    let span = |range: &Range<usize>| match range.len() {
        0 => format!("{},0", range.start),
        1 => (range.start + 1).to_string(),
        length => format!("{},{length}", range.start + 1),
    };
    format!("@@ -{} +{} @@", span(&place.old), span(&place.new))
}

struct Writer<'a> {
    old: &'a Lines<'a>,
    new: &'a Lines<'a>,
    detail: Detail,
    text: String,
    rows: usize,
}

impl Writer<'_> {
    fn hunk(&mut self, place: &Hunk, changes: &[Hunk]) {
        let _ = writeln!(self.text, "{}", hunk_header(place));
        let mut at = place.old.start;
        for (index, change) in changes.iter().enumerate() {
            if self.is_spent(changes.len() - index) {
                return;
            }
            self.run(' ', at..change.old.start, 0..0);
            self.run('-', change.old.clone(), change.new.clone());
            self.run('+', change.new.clone(), change.old.clone());
            at = change.old.end;
        }
        self.run(' ', at..place.old.end, 0..0);
    }

    /// Whether the diff is long enough to stop. If so, this also writes how much is left out.
    fn is_spent(&mut self, changes_left: usize) -> bool {
        let is_spent = !self.detail.full && self.rows > MOST_ROWS;
        if is_spent {
            let _ = writeln!(
                self.text,
                "{ELISION}{}",
                crate::model::count(changes_left, "more change")
            );
        }
        is_spent
    }

    /// `opposite` are the lines that these replace or are replaced by.
    fn run(&mut self, sign: char, range: Range<usize>, opposite: Range<usize>) {
        let (own, other) = if sign == '+' {
            (self.new, self.old)
        } else {
            (self.old, self.new)
        };
        let kept = if sign == ' ' {
            self.detail.context.max(3)
        } else {
            LONGEST_RUN / 2
        };
        let hidden = range.len().saturating_sub(kept.saturating_mul(2));
        let hidden = if self.detail.full || hidden < 3 {
            0
        } else {
            hidden
        };
        let cut = if hidden == 0 { range.len() } else { kept };
        for index in (0..cut).chain(cut + hidden..range.len()) {
            if index == cut + hidden {
                let what = match sign {
                    '+' => "added",
                    '-' => "removed",
                    _ => "unchanged",
                };
                let _ = writeln!(self.text, "{ELISION}{hidden} more {what} lines");
            }
            let counterpart = if index < opposite.len() {
                other.line(opposite.start + index)
            } else {
                b""
            };
            self.row(sign, own.line(range.start + index), counterpart);
        }
    }

    fn row(&mut self, sign: char, line: &[u8], counterpart: &[u8]) {
        let content = line.strip_suffix(b"\n").unwrap_or(line);
        let shown = if self.detail.full {
            content.to_str_lossy().into_owned()
        } else {
            excerpt(content, counterpart)
        };
        let _ = writeln!(self.text, "{sign}{shown}");
        if content.len() == line.len() {
            self.text.push_str("\\ No newline at end of file\n");
        }
        self.rows += 1;
    }
}

/// Shortens a long line to the part where it first differs from `counterpart`.
pub fn excerpt(line: &[u8], counterpart: &[u8]) -> String {
    if line.len() <= LONGEST_LINE {
        return line.to_str_lossy().into_owned();
    }
    let is_inside_a_character = |at: usize| line.get(at).is_some_and(|byte| byte & 0xc0 == 0x80);
    // A character has up to three bytes after its first.
    let boundary = |at: usize| {
        (at..=at + 3)
            .find(|&at| !is_inside_a_character(at))
            .unwrap_or(at)
            .min(line.len())
    };
    let shared = line
        .iter()
        .zip(counterpart)
        .take_while(|(left, right)| left == right)
        .count();
    let start = if shared < LONGEST_LINE / 2 {
        0
    } else {
        boundary(shared - LONGEST_LINE / 4)
    };
    let end = boundary(start + LONGEST_LINE);
    let left_out = |bytes: usize| {
        if bytes == 0 {
            String::new()
        } else {
            format!("[... {bytes} bytes]")
        }
    };
    format!(
        "{}{}{}",
        left_out(start),
        line[start..end].to_str_lossy(),
        left_out(line.len() - end)
    )
}

/// As much of a text as is worth showing, with a line end after each line.
pub fn first_lines(text: &[u8]) -> String {
    const SHOWN: usize = 40;
    let mut rest = super::lines::lines(text);
    let shown = rest
        .by_ref()
        .take(SHOWN)
        .map(|line| excerpt(super::lines::without_end(line), b"") + "\n");
    let mut shown: String = shown.collect();
    if let more @ 1.. = rest.count() {
        shown += &format!("{ELISION}{}\n", crate::model::count(more, "more line"));
    }
    shown
}
