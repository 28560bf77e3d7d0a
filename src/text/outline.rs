//! The lines that enclose a place in a file, by indentation: the candidates for the definition it
//! sits in.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::{Lines, Region, is_blank, lines, lines::indentation};

/// No pattern for definitions needs more of a line than this.
const LONGEST_CANDIDATE: usize = 240;
const MOST_CANDIDATES: usize = 24;

fn depth(line: &[u8]) -> usize {
    indentation(line)
        .iter()
        .map(|&space| if space == b'\t' { 8 } else { 1 })
        .sum()
}

fn candidate(line: &[u8]) -> &[u8] {
    line[..line.len().min(LONGEST_CANDIDATE)].trim_ascii_end()
}

fn starts_with_any(text: &[u8], starts: &[&str]) -> bool {
    starts
        .iter()
        .any(|start| text.starts_with(start.as_bytes()))
}

/// Comments and preprocessor lines stand at any depth, so they say nothing about what is open.
fn is_aside(line: &[u8]) -> bool {
    is_blank(line)
        || starts_with_any(
            line.trim_ascii_start(),
            &["#", "//", "/*", "* ", "*\n", "*/", "-- ", ";"],
        )
}

/// Whether it is the rest of a signature, or a brace of its own. Either belongs to the line above
/// at the same depth.
fn continues(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    starts_with_any(line, &["{", ")", "]", ">", "where"])
        || [&b"begin"[..], b"var", b"rescue", b"ensure"].contains(&line)
}

fn closes(line: &[u8]) -> bool {
    line.trim_ascii().starts_with(b"}") || line.trim_ascii() == b"end"
}

/// Whether it is a label such as `cleanup:` or `public:`, which is outdented but ends nothing.
fn is_label(line: &[u8]) -> bool {
    let name = line.trim_ascii_end().strip_suffix(b":");
    name.is_some_and(|name| {
        name.iter()
            .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

/// Reads a file once from the top, for places that are asked about in order.
pub struct Outline<'a> {
    file: &'a Lines<'a>,
    has_labels: bool,
    read: usize,
    open: Vec<&'a [u8]>,
}

impl<'a> Outline<'a> {
    pub fn new(file: &'a Lines<'a>, has_labels: bool) -> Self {
        Self {
            file,
            has_labels,
            read: 0,
            open: Vec::new(),
        }
    }

    /// The lines between the last place asked about and `line`. A heading holds until the next one,
    /// so indentation cannot find it.
    pub fn above(&mut self, line: usize) -> Vec<&'a [u8]> {
        const FARTHEST: usize = 2000;
        let start = std::mem::replace(&mut self.read, line).max(line.saturating_sub(FARTHEST));
        lines(self.file.slice(start..line))
            .filter(|line| !is_blank(line))
            .map(candidate)
            .collect()
    }

    /// The lines that enclose a region that starts at `line`, outermost first.
    pub fn around(&mut self, line: usize, region: Region<'a>) -> Vec<&'a [u8]> {
        for passed in lines(self.file.slice(self.read..line)).filter(|passed| !is_aside(passed)) {
            let is_inside = continues(passed) || self.has_labels && is_label(passed);
            let limit =
                depth(passed) + usize::from(is_inside && !(passed.trim_ascii().starts_with(b"]")));
            self.open
                .truncate(self.open.partition_point(|open| depth(open) < limit));
            if !is_inside {
                self.open.push(passed);
            }
        }
        self.read = self.read.max(line);
        let own = || region.all().into_iter().flat_map(lines);
        let first = own().find(|line| !is_aside(line)).or_else(|| {
            let below = lines(self.file.slice(line..self.file.len())).take(MOST_CANDIDATES);
            below.chain(own()).find(|line| !is_aside(line))
        });
        let first = first.unwrap_or_default();
        let is_inside = continues(first) || closes(first) || self.has_labels && is_label(first);
        let enclosing = &self.open[..self
            .open
            .partition_point(|open| depth(open) < depth(first) + usize::from(is_inside))];
        let mut found = enclosing[enclosing.len().saturating_sub(MOST_CANDIDATES)..].to_vec();
        // A conflict in a signature sits in that definition.
        let next = lines(self.file.slice(line..self.file.len()))
            .take(MOST_CANDIDATES)
            .filter(|line| !is_aside(line))
            .nth(1);
        let opens =
            next.is_some_and(|next| depth(next) > depth(first) || next.trim_ascii() == b"{");
        if opens && !is_inside && lines(region.base).any(|line| !is_aside(line)) {
            found.push(first);
        }
        found.into_iter().map(candidate).collect()
    }
}

/// Guesses the definition in a language that git has no pattern for. It is the innermost line that
/// reads as one, or else the outermost.
pub fn likely_definition(enclosing: &[Vec<u8>]) -> Option<&[u8]> {
    fn pattern(text: &str) -> Option<Regex> {
        RegexBuilder::new(text).unicode(false).build().ok()
    }
    static DEFINITION: LazyLock<Option<Regex>> = LazyLock::new(|| {
        pattern(concat!(
            r"^\s*\(?([\w@]+\s+)*(def\w*|fn|func?|function|sub|proc\w*|method|macro|class",
            r"|struct|enum|interface|trait|impl|object|module|namespace|message|service|resource)",
            r"\s+\S|^\s*[\w<>\[\]:*&,. ]+\(.*\)[^;=]*\{$",
        ))
    });
    static CONTROL: LazyLock<Option<Regex>> = LazyLock::new(|| {
        pattern(r"^\s*(if|else|for|foreach|while|switch|catch|match|when|with|return|guard)\b")
    });
    let matches = |pattern: &Option<Regex>, line| {
        pattern
            .as_ref()
            .is_some_and(|pattern| pattern.is_match(line))
    };
    let plain = || {
        enclosing
            .iter()
            .map(Vec::as_slice)
            .filter(|line| !matches(&CONTROL, line))
    };
    let is_named = |line: &&[u8]| line.iter().any(u8::is_ascii_alphabetic);
    plain()
        .rfind(|line| matches(&DEFINITION, line))
        .or_else(|| plain().find(is_named))
        .map(<[u8]>::trim_ascii)
}
