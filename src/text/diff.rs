//! Differences between two texts, in bounded time.

use std::{
    collections::HashMap,
    hash::Hash,
    ops::Range,
    time::{Duration, Instant},
};

use bstr::BString;
use similar::DiffTag;
use similar::algorithms::{Capture, Compact, Replace, myers, patience};

use super::lines::{Tally, words};
use super::{Lines, lines};

/// A run of lines, counted from 0, and the run that replaces it. Either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// After this long the diff stops searching. Its hunks are still right, but larger than they need
/// be.
const PATIENCE: Duration = Duration::from_secs(2);

/// The hunks that turn `old` into `new`, without context.
pub fn hunks(old: &[u8], new: &[u8]) -> Vec<Hunk> {
    let (mut skipped, mut start) = (0, 0);
    for (line, _) in lines(old)
        .zip(lines(new))
        .take_while(|(old, new)| old == new)
    {
        skipped += 1;
        start += line.len();
    }
    let (old, new) = (&old[start..], &new[start..]);
    let common_end = lines(old)
        .rev()
        .zip(lines(new).rev())
        .take_while(|(old, new)| old == new);
    let end: usize = common_end.map(|(line, _)| line.len()).sum();
    let shift = |range: Range<usize>| range.start + skipped..range.end + skipped;
    let found = hunks_of(
        lines(&old[..old.len() - end]),
        lines(&new[..new.len() - end]),
    );
    found
        .into_iter()
        .map(|hunk| Hunk {
            old: shift(hunk.old),
            new: shift(hunk.new),
        })
        .collect()
}

/// The hunks between any pieces of text, such as words, or lines without their indentation.
pub fn hunks_of<'a>(
    old: impl Iterator<Item = &'a [u8]>,
    new: impl Iterator<Item = &'a [u8]>,
) -> Vec<Hunk> {
    hunks_by(Search::Patience, old, new)
}

/// The hunks that leave most in place, where nobody has to read them.
pub fn smallest_hunks<T: Eq + Hash>(
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> Vec<Hunk> {
    hunks_by(Search::Myers, old, new)
}

#[derive(Clone, Copy)]
enum Search {
    Patience,
    Myers,
}

fn hunks_by<T: Eq + Hash>(
    search: Search,
    old: impl Iterator<Item = T>,
    new: impl Iterator<Item = T>,
) -> Vec<Hunk> {
    let mut numbers: HashMap<T, u32> = HashMap::new();
    let mut number = |item| {
        let next = numbers.len() as u32;
        *numbers.entry(item).or_insert(next)
    };
    let old: Vec<u32> = old.map(&mut number).collect();
    let new: Vec<u32> = new.map(&mut number).collect();
    drop(numbers);
    hunks_between_numbers(search, &old, &new)
}

/// The only call of `similar`. Its shorter functions choose among six algorithms at run time, so
/// each type that they are called with has all six compiled, at about a megabyte a type.
fn hunks_between_numbers(search: Search, old: &[u32], new: &[u32]) -> Vec<Hunk> {
    let deadline = Some(Instant::now() + PATIENCE);
    let mut steps = Compact::new(Replace::new(Capture::new()), old, new);
    let diff = match search {
        Search::Patience => patience::diff_deadline,
        Search::Myers => myers::diff_deadline,
    };
    let Ok(()) = diff(&mut steps, old, 0..old.len(), new, 0..new.len(), deadline);
    let (mut found, mut old_at, mut new_at) = (Vec::<Hunk>::new(), 0, 0);
    for step in steps.into_inner().into_inner().into_ops() {
        let (old, new) = (
            old_at..old_at + step.old_range().len(),
            new_at..new_at + step.new_range().len(),
        );
        (old_at, new_at) = (old.end, new.end);
        if step.tag() == DiffTag::Equal {
            continue;
        }
        match found.last_mut() {
            Some(last) if last.old.end == old.start => {
                (last.old.end, last.new.end) = (old.end, new.end)
            }
            _ => found.push(Hunk { old, new }),
        }
    }
    found
}

/// The lines removed and the lines added.
pub fn changed_lines(old: &[u8], new: &[u8]) -> (Vec<BString>, Vec<BString>) {
    let found = hunks(old, new);
    let (old, new) = (Lines::new(old), Lines::new(new));
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for hunk in found {
        removed.extend(lines(old.slice(hunk.old)).map(BString::from));
        added.extend(lines(new.slice(hunk.new)).map(BString::from));
    }
    (removed, added)
}

/// How many words one of two changes adds or removes that the other does not. Each change is an
/// old and a new text.
pub fn words_apart([old, new]: [&[u8]; 2], [other_old, other_new]: [&[u8]; 2]) -> usize {
    let left = Vec::from_iter(words(new).chain(words(other_old)));
    let mut unmatched: Tally = left.iter().copied().collect();
    let right = words(old).chain(words(other_new));
    let (matched, only_right): (Vec<_>, Vec<_>) = right.partition(|word| unmatched.take(word));
    left.len() - matched.len() + only_right.len()
}

/// Where the old line `line` stands in the new text. A line that was replaced is followed to the
/// start of its replacement.
pub fn follow(hunks: &[Hunk], line: usize) -> usize {
    let passed = hunks.partition_point(|hunk| hunk.old.end <= line);
    match (hunks.get(passed), hunks[..passed].last()) {
        (Some(hunk), _) if hunk.old.start <= line => hunk.new.start,
        (_, Some(hunk)) => hunk.new.end + line - hunk.old.end,
        (_, None) => line,
    }
}

/// The first lines that only one of two short texts has, signed and indented, to end a sentence
/// with.
pub fn changed_lines_in_words(old: &str, new: &str) -> String {
    const SHOWN: usize = 6;
    let only_in = |sign: char, text: &str, other: &str| -> String {
        let own = text
            .lines()
            .filter(|line| !other.lines().any(|kept| kept == *line));
        own.take(SHOWN)
            .map(|line| format!("\n  {sign}{line}"))
            .collect()
    };
    only_in('-', old, new) + &only_in('+', new, old)
}
