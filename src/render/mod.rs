//! Text for a person to read. Everything goes through `Page`, which lets no control character reach
//! the terminal.

use std::borrow::Cow;
use std::fmt::Write;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use owo_colors::{OwoColorize, Style};

use crate::model::{CommitRef, acts_on_terminal};

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = Style::new().green();
pub const BAD: Style = Style::new().red();
pub const NOTICE: Style = Style::new().yellow();
pub const ACCENT: Style = Style::new().cyan();

/// How the body of a report reads. Its warnings, guidance and next steps follow it.
pub trait Render {
    fn render(&self, page: &mut Page);

    /// Whether the body is meant to be saved and read back, so that nothing else may share its
    /// stream.
    fn is_document(&self) -> bool {
        false
    }
}

pub struct Page {
    text: String,
    /// The terminal's columns; none in a pipe, where nothing is wrapped.
    pub width: Option<usize>,
    pub colour: bool,
    /// It has no gaps, since every row counts.
    pub is_dense: bool,
}

impl Page {
    pub fn new(width: Option<usize>, colour: bool) -> Self {
        Self {
            text: String::new(),
            width,
            colour,
            is_dense: false,
        }
    }

    /// Adds text to the current line.
    pub fn put(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        let text = escape(text.as_ref());
        let _ = write!(
            self.text,
            "{}",
            text.style(if self.colour { style } else { PLAIN })
        );
        self
    }

    /// Ends the current line.
    pub fn end(&mut self) -> &mut Self {
        self.text.push('\n');
        self
    }

    pub fn line(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        self.put(style, text).end()
    }

    /// Like `commit`, with as much of the subject as fits the line.
    pub fn fitted_commit(&mut self, commit: &CommitRef) -> &mut Self {
        let room = self.put(NOTICE, commit.sha.short()).put(PLAIN, " ").room();
        let subject = escape(&commit.subject);
        if subject.width() <= room {
            return self.put(PLAIN, subject);
        }
        let mut left = room.saturating_sub("...".len());
        let fits = |c: &char| {
            left.checked_sub(c.width().unwrap_or(0))
                .map(|rest| left = rest)
                .is_some()
        };
        let start: String = subject.chars().take_while(fits).collect();
        self.put(PLAIN, start + "...")
    }

    /// The columns that are left on the current line.
    fn room(&self) -> usize {
        let line = self.text.rsplit('\n').next().unwrap_or_default();
        let used: usize = anstream::adapter::strip_str(line)
            .map(UnicodeWidthStr::width)
            .sum();
        self.width
            .map_or(usize::MAX, |width| width.saturating_sub(used))
    }

    /// Ends the current line with a faint remark, which goes on a line of its own if it does not
    /// fit.
    pub fn aside(&mut self, remark: &str) -> &mut Self {
        if 2 + remark.chars().count() > self.room() {
            self.end().put(PLAIN, "  ");
        }
        self.put(PLAIN, "  ").line(FAINT, remark)
    }

    /// Leaves one empty line, unless the page is empty or has just had one.
    pub fn gap(&mut self) -> &mut Self {
        if self.is_dense || self.text.is_empty() || self.text.ends_with("\n\n") {
            self
        } else {
            self.end()
        }
    }

    pub fn commit(&mut self, commit: &CommitRef) -> &mut Self {
        self.put(NOTICE, commit.sha.short())
            .put(PLAIN, " ")
            .put(PLAIN, &commit.subject)
    }

    /// Sentences behind a label, wrapped to the terminal. Lines after the first that are indented
    /// stay as they are.
    pub fn prose(&mut self, style: Style, label: &str, text: &str) -> &mut Self {
        const WIDEST: usize = 100;
        let room = self.width.map_or(usize::MAX, |width| width.min(WIDEST));
        let indent = if label.is_empty() { "" } else { "  " };
        self.put(style, label);
        let mut used = label.len();
        for (index, line) in text.lines().enumerate() {
            if index > 0 {
                self.end().put(PLAIN, indent);
                used = indent.len();
            }
            if index > 0 && line.starts_with([' ', '\t', '+', '-']) {
                self.put(diff_style(line.trim_start()), line);
                continue;
            }
            for (position, word) in line.split(' ').enumerate() {
                let width = word.width();
                if position > 0 && used + 1 + width > room {
                    self.end().put(PLAIN, indent);
                    used = indent.len();
                } else if position > 0 {
                    self.put(PLAIN, " ");
                    used += 1;
                }
                self.put(PLAIN, word);
                used += width;
            }
        }
        self.end()
    }

    /// Sentences wrapped to the terminal, with a faint `margin` in front of each line.
    pub fn indented(&mut self, style: Style, margin: &str, text: &str) -> &mut Self {
        const NARROWEST: usize = 30;
        let width = self
            .width
            .map(|width| width.saturating_sub(margin.chars().count()).max(NARROWEST));
        let mut wrapped = Self::new(width, false);
        wrapped.prose(PLAIN, "", &escape(text));
        for line in wrapped.text.lines() {
            self.put(FAINT, margin).line(style, line);
        }
        self
    }

    /// A unified diff, coloured by line.
    pub fn diff(&mut self, indent: &str, diff: &str) -> &mut Self {
        for line in diff.lines() {
            self.put(PLAIN, indent).line(diff_style(line), line);
        }
        self
    }

    pub fn into_text(self) -> String {
        self.text
    }
}

fn diff_style(line: &str) -> Style {
    match line.as_bytes() {
        [b'd', b'i', b'f', b'f', b' ', ..]
        | [b'+', b'+', b'+', b' ', ..]
        | [b'-', b'-', b'-', b' ', ..] => STRONG,
        [b'+', ..] => GOOD,
        [b'-', ..] => BAD,
        [b'@', b'@', ..] => ACCENT,
        _ => PLAIN,
    }
}

/// Spells out whatever could move the cursor or reorder the text around it. Tabs stay.
pub fn escape(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| acts_on_terminal(c) && c != '\t';
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let spell = |c: char| match c {
        _ if !is_unsafe(c) => c.to_string(),
        '\n' | '\r' => c.escape_default().to_string(),
        '\0'..='\x7f' => format!("\\x{:02x}", u32::from(c)),
        _ => c.escape_unicode().to_string(),
    };
    text.chars().map(spell).collect::<String>().into()
}

/// One line of JSON that is safe on a terminal too. JSON itself escapes only the ASCII control
/// characters.
pub fn json_line(value: &serde_json::Value) -> String {
    let mut line = String::new();
    for c in value.to_string().chars() {
        if acts_on_terminal(c) {
            let _ = write!(line, "\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
    }
    line + "\n"
}
