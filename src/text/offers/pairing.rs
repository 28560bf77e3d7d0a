//! What became of each of the base's lines on one side. A diff only says that a run of lines was
//! replaced by another.

use std::cmp::Ordering;

use super::version_number::Pinned;
use crate::text::{hunks_of, lines::has_word, words};

pub struct Pairing<'a> {
    /// What stands for each old line, unless it was deleted.
    pub became: Vec<Option<&'a [u8]>>,
    /// The new lines before each old line, and those after the last.
    pub inserted: Vec<Vec<&'a [u8]>>,
}

/// Pairing takes quadratic time, so in a larger hunk every line counts as deleted or inserted.
const MOST_PAIRS: usize = 5000;

/// Comparing the words of two lines takes quadratic time too, so longer lines are taken whole.
pub const LONGEST_LINE: usize = 1000;

/// Lines that share a smaller percentage of their words are different lines.
const LEAST_LIKENESS: usize = 50;

impl<'a> Pairing<'a> {
    pub fn of(old: &[&'a [u8]], new: &[&'a [u8]]) -> Self {
        let mut pairing = Self {
            became: old.iter().copied().map(Some).collect(),
            inserted: vec![Vec::new(); old.len() + 1],
        };
        for hunk in hunks_of(old.iter().copied(), new.iter().copied()) {
            pairing.became[hunk.old.clone()].fill(None);
            let (added, mut taken) = (&new[hunk.new], 0);
            for (from, to) in pairs(&old[hunk.old.clone()], added) {
                pairing.inserted[hunk.old.start + from].extend(&added[taken..to]);
                pairing.became[hunk.old.start + from] = Some(added[to]);
                taken = to + 1;
            }
            pairing.inserted[hunk.old.end].extend(&added[taken..]);
        }
        pairing
    }
}

/// The pairs of an old and a new line, in order, that are most alike in sum.
fn pairs(old: &[&[u8]], new: &[&[u8]]) -> Vec<(usize, usize)> {
    if old.len() * new.len() > MOST_PAIRS {
        return Vec::new();
    }
    let [old, new] = [old, new].map(|run| run.iter().map(|line| stems(line)).collect::<Vec<_>>());
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for from in (0..old.len()).rev() {
        for to in (0..new.len()).rev() {
            let paired = match shared(&old[from], &new[to]) {
                share if share >= LEAST_LIKENESS => share + best[from + 1][to + 1],
                _ => 0,
            };
            best[from][to] = paired.max(best[from + 1][to]).max(best[from][to + 1]);
        }
    }
    let (mut found, mut from, mut to) = (Vec::new(), 0, 0);
    while best[from][to] > 0 {
        if best[from][to] == best[from][to + 1] {
            to += 1;
        } else if best[from][to] == best[from + 1][to] {
            from += 1;
        } else {
            found.push((from, to));
            (from, to) = (from + 1, to + 1);
        }
    }
    found
}

/// A line's words, sorted so that many pairs of lines are compared cheaply. Versions, numbers and
/// hashes say little about which line it is, so they count only where it has nothing else.
fn stems(line: &[u8]) -> Vec<&[u8]> {
    let is_number = |word: &[u8]| {
        word[0].is_ascii_digit() || word.len() > 6 && word.iter().all(u8::is_ascii_hexdigit)
    };
    let pinned = Pinned::of(line.trim_ascii()).map(|pinned| pinned.around);
    let version = pinned.is_some().then_some(&b"0"[..]);
    let pieces = pinned.unwrap_or_else(|| vec![line.trim_ascii()]);
    let all = || pieces.iter().flat_map(|piece| words(piece));
    let mut found: Vec<_> = all()
        .filter(|word| has_word(word) && !is_number(word))
        .collect();
    if found.is_empty() {
        found.extend(all().chain(version));
    }
    found.sort_unstable();
    found
}

/// The percentage of their items that two sorted lists share.
fn shared(left: &[&[u8]], right: &[&[u8]]) -> usize {
    let (mut both, mut in_left, mut in_right) = (0, 0, 0);
    while let (Some(one), Some(other)) = (left.get(in_left), right.get(in_right)) {
        let order = one.cmp(other);
        both += usize::from(order == Ordering::Equal);
        in_left += usize::from(order.is_le());
        in_right += usize::from(order.is_ge());
    }
    (200 * both)
        .checked_div(left.len() + right.len())
        .unwrap_or(100)
}
