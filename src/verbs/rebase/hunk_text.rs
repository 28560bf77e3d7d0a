//! How a hunk reads where it can be selected: its changed lines, each with its number.

use crate::render::{BAD, FAINT, GOOD, PLAIN, Page};

/// The line of the file at which a hunk's first change stands, if it has lines.
pub fn first_line(diff: &str) -> Option<usize> {
    let mut lines = diff.lines().skip_while(|line| !line.starts_with("@@"));
    let (_, new) = lines.next()?.split_once('+')?;
    let start: usize = new.split([',', ' ']).next()?.parse().ok()?;
    Some(start.max(1) + lines.take_while(|line| line.starts_with(' ')).count())
}

/// It leaves out the context, and the changed lines past the first `most`.
pub fn render_changed_lines(page: &mut Page, diff: &str, most: usize) {
    let is_changed = |line: &str| line.starts_with(['+', '-']);
    let changed = diff.lines().filter(|line| is_changed(line)).count();
    let (width, mut number, mut follows_change) =
        (4 + changed.min(most).to_string().len(), 0, false);
    for line in diff.lines() {
        if is_changed(line) {
            if number == most {
                page.line(FAINT, format!("{:width$} and {} more", "", changed - most));
                return;
            }
            number += 1;
            // A lone line is the whole hunk, and needs no number.
            let label = if changed > 1 {
                number.to_string()
            } else {
                String::new()
            };
            page.put(FAINT, format!("{label:>width$} "))
                .line(if line.starts_with('+') { GOOD } else { BAD }, line);
        } else if !line.starts_with([' ', '@', '\\']) || follows_change && line.starts_with('\\') {
            page.put(PLAIN, " ".repeat(width + 1)).line(FAINT, line);
        }
        follows_change = is_changed(line);
    }
}
