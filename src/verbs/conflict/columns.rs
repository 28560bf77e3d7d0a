//! Diffs as styled rows with their changed words marked, and rows laid out in one column or two.

use std::cmp::Ordering;

use bstr::ByteSlice;
use owo_colors::Style;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::render::{BAD, FAINT, GOOD, PLAIN, Page, escape};
use crate::text;

const TAB: usize = 4;
const DIVIDER: &str = " │ ";
const WRAPPED: &str = "↪";

#[derive(Clone, Default)]
pub struct Row {
    pub spans: Vec<(Style, String)>,
    /// Where it stands in the base: rows of two diffs with the same key belong level with each
    /// other.
    key: (usize, bool),
    is_prose: bool,
}

impl Row {
    pub fn prose(spans: impl IntoIterator<Item = (Style, String)>) -> Self {
        Self {
            spans: spans.into_iter().collect(),
            key: (0, false),
            is_prose: true,
        }
    }

    /// The row as lines no wider than `width`, each with the columns that it takes.
    fn wrap(&self, width: usize) -> Vec<(Vec<(Style, String)>, usize)> {
        let (mut done, mut line, mut used, mut column) =
            (Vec::new(), Vec::<(Style, String)>::new(), 0, 0_usize);
        for (style, text) in &self.spans {
            let text = escape(text);
            for piece in text.split_inclusive(|c| c == ' ' || !self.is_prose) {
                // The sign in front of a line is no part of its indentation.
                let spaces = " ".repeat(TAB - column.saturating_sub(1) % TAB);
                let piece = if piece == "\t" { &spaces } else { piece };
                let mut needs = if self.is_prose {
                    piece.trim_end().width().min(width / 2)
                } else {
                    0
                };
                for c in piece.chars().map(|c| if c == '\t' { ' ' } else { c }) {
                    let size = c.width().unwrap_or(0);
                    if used + size.max(std::mem::take(&mut needs)) > width && used > 2 {
                        if self.is_prose && c == ' ' {
                            continue;
                        }
                        let lead = if self.is_prose { "" } else { WRAPPED };
                        done.push((
                            std::mem::replace(&mut line, vec![(FAINT, lead.into())]),
                            used,
                        ));
                        used = lead.width();
                    }
                    match line.last_mut() {
                        Some((last, text)) if last == style => text.push(c),
                        _ => line.push((*style, c.into())),
                    }
                    (used, column) = (used + size, column + size);
                }
            }
        }
        done.push((line, used));
        done
    }

    pub fn width(&self) -> usize {
        self.wrap(usize::MAX).iter().map(|(_, used)| used).sum()
    }
}

/// The rows of a unified diff. `headers` keeps its `@@` lines.
pub fn diff_rows(diff: &str, headers: bool) -> Vec<Row> {
    let lines: Vec<&str> = diff
        .split_terminator('\n')
        .filter(|line| headers || !line.starts_with("@@"))
        .collect();
    // A file's CRLF is noise, unless it is what changed.
    let is_crlf = lines
        .iter()
        .filter(|line| line.starts_with([' ', '+', '-']))
        .filter(|line| !line.ends_with('\r'))
        .count()
        <= lines.iter().filter(|line| line.starts_with('\\')).count();
    let lines: Vec<&str> = lines
        .iter()
        .map(|line| match line.strip_suffix('\r') {
            Some(bare) if is_crlf => bare,
            _ => line,
        })
        .collect();
    let (mut rows, mut base_line) = (Vec::new(), 0);
    let is_change = |line: &&str| line.starts_with(['-', '+']);
    for run in lines.chunk_by(|left, right| is_change(left) && is_change(right)) {
        let (removed, added) =
            run.split_at(run.iter().take_while(|line| line.starts_with('-')).count());
        let marks = changed_words(removed, added);
        for (line, marks) in run.iter().zip(marks) {
            let elided = if line.ends_with("added lines") {
                None
            } else {
                line.strip_prefix(text::ELISION)
            };
            let (style, base_lines) = match line.as_bytes().first() {
                Some(b'-') => (BAD, 1),
                Some(b'+') => (GOOD, 0),
                Some(b' ') => (PLAIN, 1),
                _ => (
                    FAINT,
                    elided
                        .and_then(|note| note.split(' ').next()?.parse().ok())
                        .unwrap_or(0),
                ),
            };
            let spans = marks.into_iter().map(|(marked, text)| {
                (
                    if marked {
                        style.bold().reversed()
                    } else {
                        style
                    },
                    text,
                )
            });
            rows.push(Row {
                spans: spans.collect(),
                key: (base_line, base_lines > 0),
                is_prose: false,
            });
            base_line += base_lines;
        }
    }
    rows
}

/// Each line of a change in pieces, with those marked that the other half of the change lacks.
fn changed_words(removed: &[&str], added: &[&str]) -> Vec<Vec<(bool, String)>> {
    let [old, new] = [removed, added].map(|lines| {
        let words = lines.iter().enumerate().flat_map(|(row, line)| {
            text::words(line.as_bytes().get(1..).unwrap_or_default()).map(move |word| (row, word))
        });
        words.collect::<Vec<_>>()
    });
    let mut marks = [vec![false; old.len()], vec![false; new.len()]];
    for hunk in text::hunks_of(
        old.iter().map(|(_, word)| *word),
        new.iter().map(|(_, word)| *word),
    ) {
        marks[0][hunk.old].fill(true);
        marks[1][hunk.new].fill(true);
    }
    let mut rows = Vec::new();
    for ((lines, words), marks) in [(removed, old), (added, new)].into_iter().zip(marks) {
        let first = rows.len();
        rows.extend(
            lines
                .iter()
                .map(|line| vec![(false, line.chars().take(1).collect::<String>())]),
        );
        for (&(row, word), marked) in words.iter().zip(marks) {
            rows[first + row].push((marked, word.to_str_lossy().into_owned()));
        }
    }
    for row in &mut rows {
        // A change of indentation shows by itself.
        row.iter_mut()
            .skip(1)
            .take_while(|piece| piece.1.trim().is_empty())
            .for_each(|piece| piece.0 = false);
        // In a line that is mostly new, marks would only glare.
        let ink = |marked: bool| {
            row.iter()
                .skip(1)
                .filter(|piece| piece.0 == marked)
                .map(|piece| piece.1.trim().len())
                .sum::<usize>()
        };
        if ink(true) > 2 * ink(false) {
            row.iter_mut().for_each(|piece| piece.0 = false);
        }
    }
    rows
}

fn put(page: &mut Page, spans: &[(Style, String)]) {
    for run in spans.chunk_by(|left, right| left.0 == right.0) {
        page.put(
            run[0].0,
            run.iter().map(|(_, text)| &**text).collect::<String>(),
        );
    }
}

/// In a pipe, rows are left as they are.
pub fn stacked(page: &mut Page, indent: &str, rows: &[Row]) {
    for row in rows {
        let lines = match page.width {
            Some(width) => row.wrap(width.saturating_sub(indent.len())),
            None => vec![(row.spans.clone(), 0)],
        };
        for (spans, _) in lines {
            put(page.put(PLAIN, indent), &spans);
            page.end();
        }
    }
}

/// The width of each of two columns.
pub fn column_width(page: &Page, indent: &str) -> Option<usize> {
    Some(page.width?.checked_sub(indent.len() + DIVIDER.width())? / 2)
}

pub fn side_by_side(page: &mut Page, indent: &str, width: usize, left: &[Row], right: &[Row]) {
    let (mut left, mut right) = (left.iter().peekable(), right.iter().peekable());
    loop {
        let order = match (left.peek(), right.peek()) {
            (None, None) => return,
            (Some(left), Some(right)) => left.key.cmp(&right.key),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
        };
        let rows = [
            left.next_if(|_| order.is_le()),
            right.next_if(|_| order.is_ge()),
        ];
        let [left, right] = rows.map(|row| row.map(|row| row.wrap(width)).unwrap_or_default());
        for index in 0..left.len().max(right.len()) {
            let (spans, used) = left.get(index).cloned().unwrap_or_default();
            put(page.put(PLAIN, indent), &spans);
            page.put(PLAIN, " ".repeat(width.saturating_sub(used)));
            match right.get(index) {
                Some((spans, _)) => put(page.put(FAINT, DIVIDER), spans),
                None => drop(page.put(FAINT, DIVIDER.trim_end())),
            }
            page.end();
        }
    }
}
