//! Telling conflict markers that were left in a file from lines that only look like them.

use std::collections::{BTreeSet, HashMap, HashSet};

use bstr::ByteSlice;

use super::{Tally, blocks::marker_run};

pub const DEFAULT_MARKER_SIZE: usize = 7;

/// A line shaped like a marker, with its neighbours. None of them has its line end.
#[derive(Clone, Copy)]
struct Suspect<'a> {
    number: usize,
    sign: u8,
    size: usize,
    /// Whether it is indented or stands in a comment. `line` has that disguise taken off.
    is_disguised: bool,
    line: &'a [u8],
    two_before: &'a [u8],
    before: &'a [u8],
    after: &'a [u8],
}

impl Suspect<'_> {
    /// Whether it is a marker even alone. In a comment, a bare row of signs is as a rule an
    /// ornament.
    fn tells(&self) -> bool {
        let label = self.line.get(self.size + 1..).unwrap_or_default();
        !self.is_disguised
            || label.first().is_some_and(u8::is_ascii_alphanumeric)
                && !label.ends_with(b"<")
                && !label.ends_with(b">")
    }
}

/// The line without what an editor puts around it when it indents it or comments it out.
fn undisguised(line: &[u8]) -> &[u8] {
    const OPENERS: [&str; 12] = [
        "<!--", "{/*", "{#", "(*", "/*", "//", "--", "#", ";", "%", "*", "'",
    ];
    const CLOSERS: [&str; 5] = ["-->", "*/}", "#}", "*)", "*/"];
    let mut rest = line.trim_ascii_start();
    while let Some(inner) = OPENERS
        .iter()
        .find_map(|opener| rest.strip_prefix(opener.as_bytes()))
    {
        rest = inner.trim_ascii_start();
    }
    let is_comment = rest.len() < line.trim_ascii_start().len();
    if is_comment
        && let Some(inner) = CLOSERS
            .iter()
            .find_map(|closer| rest.strip_suffix(closer.as_bytes()))
    {
        rest = inner;
    }
    rest.trim_ascii_end()
}

fn suspects(text: &[u8]) -> impl Iterator<Item = Suspect<'_>> {
    let mut rest = text
        .strip_prefix(super::BOM)
        .unwrap_or(text)
        .lines()
        .map(<[u8]>::trim_ascii_end)
        .peekable();
    let (mut number, mut earlier) = (0, [&b""[..]; 2]);
    std::iter::from_fn(move || {
        loop {
            let (line, [two_before, before]) = (rest.next()?, earlier);
            (number, earlier) = (number + 1, [before, line]);
            let (is_disguised, line) = (marker_run(line).is_none(), undisguised(line));
            let Some((sign, size)) = marker_run(line) else {
                continue;
            };
            if line
                .get(size)
                .is_none_or(|&next| next == b' ' && sign != b'=')
            {
                let after = rest.peek().copied().unwrap_or_default();
                return Some(Suspect {
                    number,
                    sign,
                    size,
                    is_disguised,
                    line,
                    two_before,
                    before,
                    after,
                });
            }
        }
    })
}

/// The lines of one file that are still under suspicion.
pub struct Markers<'a> {
    text: &'a [u8],
    suspects: Vec<Suspect<'a>>,
}

impl<'a> Markers<'a> {
    /// Finds markers of the `sizes` that git writes in this file, even alone, and whole sets of any
    /// larger size.
    pub fn find(text: &'a [u8], sizes: &[usize]) -> Self {
        let mut signs: HashMap<usize, BTreeSet<u8>> = HashMap::new();
        let is_possible = |suspect: &Suspect| {
            suspect.size >= DEFAULT_MARKER_SIZE || sizes.contains(&suspect.size)
        };
        let mut found: Vec<Suspect> = suspects(text).filter(is_possible).collect();
        for suspect in &found {
            signs.entry(suspect.size).or_default().insert(suspect.sign);
        }
        let is_whole_set = |size| {
            signs
                .get(&size)
                .is_some_and(|signs| b"<=>".iter().all(|sign| signs.contains(sign)))
        };
        found.retain(|suspect| sizes.contains(&suspect.size) || is_whole_set(suspect.size));
        Self {
            text,
            suspects: found,
        }
    }

    pub fn is_empty(&self) -> bool {
        let has = |sign: &u8| self.suspects.iter().any(|suspect| suspect.sign == *sign);
        !self.suspects.iter().any(Suspect::tells) && !b"<=>".iter().all(has)
    }

    pub fn opens_a_block(&self) -> bool {
        self.suspects.iter().any(|suspect| suspect.sign == b'<')
    }

    pub fn has_size(&self, size: usize) -> bool {
        self.suspects.iter().any(|suspect| suspect.size == size)
    }

    /// Lines are counted from 1 here, as an editor counts them.
    pub fn line_numbers(&self) -> Vec<usize> {
        self.suspects.iter().map(|suspect| suspect.number).collect()
    }

    /// Clears the lines that an earlier version of the file holds as often.
    pub fn excuse_held_by(&mut self, version: &[u8]) {
        let held: Tally = suspects(version).map(|suspect| suspect.line).collect();
        let present: Tally = suspects(self.text).map(|suspect| suspect.line).collect();
        self.suspects
            .retain(|suspect| present.count(suspect.line) > held.count(suspect.line));
        self.excuse_copied_from(version);
    }

    /// Clears the lines that another text holds beside the same neighbour.
    pub fn excuse_copied_from(&mut self, other: &[u8]) {
        let (mut befores, mut pairs) = (HashSet::new(), HashSet::new());
        for held in suspects(other) {
            befores.insert((held.before, held.line));
            pairs.insert((held.before, held.line, held.after));
        }
        self.suspects.retain(|suspect| {
            let (before, line) = (suspect.before, suspect.line);
            let same_title =
                suspect.sign == b'=' && !before.is_empty() && befores.contains(&(before, line));
            !same_title && !pairs.contains(&(before, line, suspect.after))
        });
    }

    /// Clears rows of `=` that underline a new heading. `versions` are the earlier ones of the
    /// file.
    pub fn excuse_underlines(&mut self, is_prose: bool, versions: &[Vec<u8>]) {
        let known: HashSet<&[u8]> = versions
            .iter()
            .flat_map(|text| text.lines())
            .map(<[u8]>::trim_ascii_end)
            .collect();
        let (mut in_block, mut overlines) = (false, HashSet::new());
        self.suspects.retain(|suspect| {
            if suspect.is_disguised {
                return true;
            }
            if suspect.sign != b'=' {
                in_block = suspect.sign != b'>';
                return true;
            }
            let &Suspect {
                number,
                size,
                line,
                two_before,
                before: title,
                after,
                ..
            } = suspect;
            // Once the markers around a separator are gone, it stands between a line of one side
            // and a line of the other.
            let parts_two_sides =
                !after.is_empty() && known.contains(title) && known.contains(after);
            let is_overlined = two_before == line;
            let stands_alone = two_before.is_empty() || is_overlined || after.is_empty();
            let fits = is_prose && stands_alone || title.chars().count() == size;
            let underlines = !title.is_empty() && fits && !parts_two_sides && !in_block;
            if underlines && is_overlined {
                overlines.insert(number.saturating_sub(2));
            }
            !underlines
        });
        self.suspects
            .retain(|suspect| !overlines.contains(&suspect.number));
    }
}
