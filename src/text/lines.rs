//! Text as lines and words. A line always includes its line end.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, RandomState},
    ops::Range,
    sync::LazyLock,
};

use bstr::ByteSlice;

/// Git merges and diffs nothing larger as text.
pub const LARGEST_TEXT: usize = 1023 << 20;

/// Git takes a file for binary if it is too large or has a NUL near the start, and this must agree.
pub fn is_binary(bytes: &[u8]) -> bool {
    const SNIFFED: usize = 8000;
    bytes.len() > LARGEST_TEXT || bytes[..bytes.len().min(SNIFFED)].contains(&0)
}

pub fn lines(text: &[u8]) -> bstr::LinesWithTerminator<'_> {
    text.lines_with_terminator()
}

pub fn is_blank(text: &[u8]) -> bool {
    text.trim_ascii().is_empty()
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

pub(super) fn has_word(text: &[u8]) -> bool {
    text.iter().copied().any(is_word_byte)
}

/// Whether one of the pieces of `words` is a word, and no number.
pub(super) fn is_name(word: &[u8]) -> bool {
    word.first()
        .is_some_and(|&first| is_word_byte(first) && !first.is_ascii_digit())
}

pub fn without_end(line: &[u8]) -> &[u8] {
    line.lines().next().unwrap_or_default()
}

pub(super) fn indentation(line: &[u8]) -> &[u8] {
    &line[..line.iter().take_while(|byte| b" \t".contains(byte)).count()]
}

/// Cuts text into words, runs of spaces and single other bytes, which together are the text again.
/// A version such as `2.8.4` is one word, since half of one and half of another is neither.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|&left, &right| match (left, right) {
        (b' ' | b'\t', b' ' | b'\t') | (b'0'..=b'9', b'.') | (b'.', b'0'..=b'9') => true,
        _ => is_word_byte(left) && is_word_byte(right),
    })
}

/// The percentage of their words that two runs of lines share.
pub(super) fn likeness(left: &[&[u8]], right: &[&[u8]]) -> usize {
    let [left, right] = [left, right].map(|run| {
        run.iter()
            .flat_map(|line| words(line))
            .filter(|word| has_word(word))
            .collect::<Vec<_>>()
    });
    let mut unmatched: Tally = left.iter().copied().collect();
    200 * right.iter().filter(|word| unmatched.take(word)).count()
        / (left.len() + right.len()).max(1)
}

/// The percentage of `old`, by size, whose lines `new` holds too.
pub fn share_kept(old: &[u8], new: &[u8]) -> usize {
    let mut held: Tally = lines(new).map(<[u8]>::trim_ascii).collect();
    let (mut kept, mut all) = (0, 0);
    for line in lines(old).map(<[u8]>::trim_ascii) {
        all += line.len();
        if held.take(line) {
            kept += line.len();
        }
    }
    100 * kept / all.max(1)
}

/// Text with its lines numbered from 0. It costs four bytes a line, since a large file may have
/// millions.
pub struct Lines<'a> {
    text: &'a [u8],
    ends: Vec<u32>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let mut end = 0;
        let ends = lines(text).map_while(|line| {
            end += line.len();
            u32::try_from(end).ok()
        });
        Self {
            text,
            ends: ends.collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Where a line starts. A line past the last one starts at the end of the text.
    pub fn offset(&self, line: usize) -> usize {
        if line == 0 {
            return 0;
        }
        self.ends
            .get(line - 1)
            .map_or(self.text.len(), |&end| end as usize)
    }

    /// The line that holds the byte at `offset`.
    pub fn number_at(&self, offset: usize) -> usize {
        self.ends.partition_point(|&end| end as usize <= offset)
    }

    /// A line past the last one is empty.
    pub fn line(&self, line: usize) -> &'a [u8] {
        self.slice(line..line.saturating_add(1))
    }

    pub fn slice(&self, range: Range<usize>) -> &'a [u8] {
        self.text
            .get(self.offset(range.start)..self.offset(range.end))
            .unwrap_or_default()
    }
}

/// How often each line, or word, occurs.
#[derive(Clone, Default)]
pub struct Tally<'a>(HashMap<&'a [u8], usize>);

impl<'a> Tally<'a> {
    pub fn count(&self, item: &[u8]) -> usize {
        self.0.get(item).copied().unwrap_or(0)
    }

    /// Uses up one occurrence, if there is one left.
    pub fn take(&mut self, item: &[u8]) -> bool {
        match self.0.get_mut(item) {
            Some(left) if *left > 0 => {
                *left -= 1;
                true
            }
            _ => false,
        }
    }
}

impl<'a> Extend<&'a [u8]> for Tally<'a> {
    fn extend<I: IntoIterator<Item = &'a [u8]>>(&mut self, items: I) {
        for item in items {
            *self.0.entry(item).or_default() += 1;
        }
    }
}

impl<'a> FromIterator<&'a [u8]> for Tally<'a> {
    fn from_iter<I: IntoIterator<Item = &'a [u8]>>(items: I) -> Self {
        let mut tally = Self::default();
        tally.extend(items);
        tally
    }
}

/// Which lines have been seen. It keeps a keyed hash of each, since one line can be a whole large
/// file.
#[derive(Clone, Debug, Default)]
pub struct LineSet(HashSet<u64>);

impl LineSet {
    fn digest(line: &[u8]) -> u64 {
        static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        KEY.hash_one(line)
    }

    pub fn add<T: AsRef<[u8]>>(&mut self, lines: impl IntoIterator<Item = T>) {
        self.0
            .extend(lines.into_iter().map(|line| Self::digest(line.as_ref())));
    }

    pub fn contains(&self, line: &[u8]) -> bool {
        self.0.contains(&Self::digest(line))
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        !self.0.is_disjoint(&other.0)
    }
}
