//! An import goes with the code that needs it, wherever it stands.

use std::collections::{BTreeSet, HashSet};

use super::clues::{BASE, Clue};
use super::names::{imported, names};
use super::why::{Conclusion, Why};

/// `others` are the file's hunks of code, with their conclusions. None means that the names in the
/// import say nothing, as with a header in C.
pub fn conclude(clue: &Clue, others: &[(&Clue, &Conclusion)]) -> Option<Conclusion> {
    let old: HashSet<&[u8]> = clue.removed().flat_map(imported).collect();
    let new: HashSet<&[u8]> = clue.added().flat_map(imported).collect();
    let gained: Vec<&[u8]> = new.difference(&old).copied().collect();
    let lost: Vec<&[u8]> = old.difference(&new).copied().collect();
    if gained.is_empty() {
        when_lost(clue, &lost, others)
    } else {
        when_gained(clue, &gained, others)
    }
}

fn holds<'a>(mut lines: impl Iterator<Item = &'a [u8]>, wanted: &[&[u8]]) -> bool {
    lines.any(|line| names(line).any(|name| wanted.contains(&name)))
}

/// It has to be there by the first commit that uses it.
fn when_gained(
    clue: &Clue,
    gained: &[&[u8]],
    others: &[(&Clue, &Conclusion)],
) -> Option<Conclusion> {
    let users = || {
        others
            .iter()
            .filter(|(other, _)| holds(other.added(), gained))
            .map(|(_, conclusion)| conclusion)
    };
    // A name that the base has already means something else there, such as a word in a comment.
    let committed = gained
        .iter()
        .filter_map(|name| clue.file.first_mention(name))
        .filter(|&first| first != BASE);
    match committed
        .chain(users().filter_map(|user| user.target))
        .min()
    {
        Some(first) => Some(Conclusion::home(Why::NeedsTheImport, first)),
        None => users()
            .next()
            .map(|user| Conclusion::doubt(Why::CodeStays, user.candidates.clone())),
    }
}

/// It has to stay until the last use of it is gone.
fn when_lost(clue: &Clue, lost: &[&[u8]], others: &[(&Clue, &Conclusion)]) -> Option<Conclusion> {
    let mut ends = BTreeSet::new();
    for (_, conclusion) in others
        .iter()
        .filter(|(other, _)| holds(other.removed(), lost))
    {
        match conclusion.target {
            Some(target) => ends.insert(target),
            None => {
                return Some(Conclusion::doubt(
                    Why::CodeStays,
                    conclusion.candidates.clone(),
                ));
            }
        };
    }
    ends.extend(
        lost.iter()
            .filter_map(|name| clue.file.ends_of_mentions(name))
            .flatten(),
    );
    let last = *ends.last()?;
    Some(Conclusion::home(
        Why::EndsTheNeed,
        clue.owners().into_iter().fold(last, Ord::max),
    ))
}
