//! The hunks that move lines between them. Taking only one would leave a commit with the lines
//! twice, or not at all.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::changes::content::Content;
use crate::changes::listing::{HunkPlace, Listing, Part};
use crate::git::Store;
use crate::model::Result;

/// A line with this many letters and digits does not come and go by chance. Git's `--color-moved`
/// has the same bound.
const DISTINCTIVE: usize = 20;

/// The lines that a hunk only removes, and those that it only adds, without their indentation.
struct Difference {
    place: HunkPlace,
    removed: HashSet<Vec<u8>>,
    added: HashSet<Vec<u8>>,
}

impl Difference {
    /// Whether `adder` adds lines of this hunk in a way that is no coincidence.
    fn moves_to(&self, adder: &Self, listing: &Listing) -> bool {
        let (from, to) = (listing.file(self.place), listing.file(adder.place));
        let is_mutual = !self.added.is_disjoint(&adder.removed);
        // An unstaged edit of a staged line moves nothing, and nor does `git rm --cached`.
        let is_same_file = from.new.path == to.old.path || from.old.path == to.new.path;
        if from.moment != to.moment
            && is_same_file
            && (from.moment > to.moment || is_mutual || to.old.entry.is_none())
        {
            return false;
        }
        let shared = Vec::from_iter(
            self.removed
                .intersection(&adder.added)
                .map(|line| letters(line)),
        );
        let is_all = [
            self.added.is_empty() && shared.len() == self.removed.len(),
            adder.removed.is_empty() && shared.len() == adder.added.len(),
        ];
        // A whole file is likely to hold any short line.
        let is_of_whole_file = from.new.entry.is_none() || to.old.entry.is_none();
        is_mutual
            || shared.iter().any(|&letters| letters >= DISTINCTIVE)
            || is_all == [true; 2]
            || is_all.contains(&true)
                && (!is_of_whole_file || shared.iter().sum::<usize>() >= DISTINCTIVE)
    }
}

/// Every hunk of `scope` in a group with those that it shares moved lines with, which may lie
/// outside the scope.
pub fn groups(
    store: &Store,
    listing: &Listing,
    scope: &[HunkPlace],
) -> Result<Vec<Vec<HunkPlace>>> {
    let differences = differences(store, listing)?;
    let mut adders: HashMap<&[u8], Vec<&Difference>> = HashMap::new();
    for difference in &differences {
        for line in &difference.added {
            adders.entry(line).or_default().push(difference);
        }
    }
    let mut ties: BTreeMap<HunkPlace, Vec<HunkPlace>> = BTreeMap::new();
    for remover in &differences {
        let mut seen = HashSet::new();
        for adder in remover
            .removed
            .iter()
            .filter_map(|line| adders.get(&**line))
            .flatten()
        {
            if seen.insert(adder.place) && remover.moves_to(adder, listing) {
                ties.entry(remover.place).or_default().push(adder.place);
                ties.entry(adder.place).or_default().push(remover.place);
            }
        }
    }
    let (mut groups, mut grouped) = (Vec::new(), HashSet::new());
    for &first in scope {
        let (mut group, mut pending) = (Vec::new(), vec![first]);
        while let Some(place) = pending.pop() {
            if grouped.insert(place) {
                group.push(place);
                pending.extend(ties.remove(&place).unwrap_or_default());
            }
        }
        group.sort();
        groups.extend((!group.is_empty()).then_some(group));
    }
    Ok(groups)
}

fn letters(line: &[u8]) -> usize {
    line.iter()
        .filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        .count()
}

fn differences(store: &Store, listing: &Listing) -> Result<Vec<Difference>> {
    let mut found = Vec::new();
    for (file, change) in listing.files.iter().enumerate() {
        let (old, new) = (
            Content::read(store, change.old.entry)?,
            Content::read(store, change.new.entry)?,
        );
        let (old, new) = (old.lines(), new.lines());
        for (hunk, listed) in change.hunks.iter().enumerate() {
            let Part::Lines(place) = listed.part else {
                continue;
            };
            let cut = &change.cut[place];
            let [removed, added] = [&old[cut.old.clone()], &new[cut.new.clone()]].map(|lines| {
                lines
                    .iter()
                    .map(|line| line.trim_ascii())
                    .filter(|line| letters(line) > 0)
                    .collect::<HashSet<_>>()
            });
            let sides = [removed.difference(&added), added.difference(&removed)];
            let [removed, added] = sides.map(|lines| lines.map(|line| line.to_vec()).collect());
            found.push(Difference {
                place: HunkPlace { file, hunk },
                removed,
                added,
            });
        }
    }
    Ok(found)
}
