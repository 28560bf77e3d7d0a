//! The rules that say where a hunk belongs, the surest first.

use std::collections::{BTreeMap, BTreeSet};

use super::clues::{BASE, Clue, Clues};
use super::imports;
use super::names::names;
use super::why::{Conclusion, Why};
use crate::changes::listing::{HunkPlace, Part};
use crate::text::Moment;

type Conclusions = BTreeMap<HunkPlace, Conclusion>;

/// Lines further from a hunk than this are no neighbours.
const NEAR: usize = 1;

pub fn conclude(Clues(clues): &Clues, groups: &[Vec<HunkPlace>]) -> Conclusions {
    let (imports, code): (Vec<_>, Vec<_>) = clues.iter().partition(|(_, clue)| clue.is_import());
    let mut conclusions: Conclusions = code
        .iter()
        .filter_map(|&(&place, clue)| Some((place, by_blame(clue)?)))
        .collect();
    let leaders = Leaders::of(&conclusions);
    for &(&place, clue) in &code {
        let conclusion = conclusions
            .remove(&place)
            .unwrap_or_else(|| by_surroundings(clue, &leaders));
        conclusions.insert(place, unless_too_early(clue, conclusion));
    }
    groups
        .iter()
        .for_each(|group| unite(group, clues, &mut conclusions));

    for &(&place, clue) in &imports {
        let file = HunkPlace { hunk: 0, ..place }..HunkPlace {
            file: place.file + 1,
            hunk: 0,
        };
        let others = conclusions
            .range(file)
            .map(|(other, conclusion)| (&clues[other], conclusion));
        let others: Vec<_> = others.filter(|(other, _)| !other.is_import()).collect();
        let conclusion = imports::conclude(clue, &others)
            .or_else(|| by_blame(clue))
            .unwrap_or_else(|| by_surroundings(clue, &leaders));
        conclusions.insert(place, conclusion);
    }
    groups
        .iter()
        .for_each(|group| unite(group, clues, &mut conclusions));
    conclusions
}

/// The only item.
fn sole(moments: &BTreeSet<Moment>) -> Option<Moment> {
    moments
        .first()
        .copied()
        .filter(|first| Some(first) == moments.last())
}

/// A change to what a commit wrote is a correction of that commit.
fn by_blame(clue: &Clue) -> Option<Conclusion> {
    let mut owners = clue.owners();
    if !matches!(clue.part, Part::Lines(_)) && owners.is_empty() && !clue.file.is_new() {
        return Some(match clue.file.shaped_by() {
            Some(commit) => Conclusion::home(Why::MadeTheFile, commit),
            None => no_home(clue),
        });
    }
    // Deleting a file of the base is more than taking back what a commit did to it.
    if owners.remove(&BASE) && clue.file.is_deleted() {
        return Some(no_home(clue));
    }
    match sole(&owners) {
        Some(owner) => Some(Conclusion::home(Why::ChangesItsLines, owner)),
        None => (!owners.is_empty()).then(|| Conclusion::doubt(Why::SeveralOwners, owners)),
    }
}

/// The commits that hunks have chosen by blame.
struct Leaders(BTreeSet<Moment>);

impl Leaders {
    fn of(conclusions: &Conclusions) -> Self {
        Self(
            conclusions
                .values()
                .filter_map(|conclusion| conclusion.target)
                .collect(),
        )
    }
}

/// For a hunk that removes no line of the branch's.
fn by_surroundings(clue: &Clue, leaders: &Leaders) -> Conclusion {
    if clue.file.is_new() {
        return Conclusion::doubt(Why::NewFile, leaders.0.clone());
    }
    if let [Some(above), Some(below)] = clue.neighbours()
        && above == below
        && above != BASE
    {
        return Conclusion::home(Why::AmongItsLines, above);
    }
    let near = clue.writers_within(NEAR);
    if let Some(leader) = sole(&leaders.0)
        && clue.file.touched_by.contains(&leader)
    {
        return Conclusion::home(Why::Follows, leader);
    }
    match (sole(&near), sole(&clue.file.touched_by)) {
        (Some(neighbour), _) => Conclusion::home(Why::BesideItsLines, neighbour),
        (None, Some(only)) => Conclusion::home(Why::OnlyOneInFile, only),
        _ if !near.is_empty() => Conclusion::doubt(Why::BetweenTwo, near),
        _ => no_home(clue),
    }
}

fn no_home(clue: &Clue) -> Conclusion {
    let why = if clue.file.touched_by.is_empty() {
        Why::Untouched
    } else {
        Why::NothingPoints
    };
    Conclusion::doubt(why, clue.file.touched_by.clone())
}

/// A commit that used a name before its definition would no longer work on its own.
fn unless_too_early(clue: &Clue, conclusion: Conclusion) -> Conclusion {
    let definer = clue
        .added()
        .flat_map(names)
        .filter_map(|name| clue.file.definer_of(name))
        .max();
    match conclusion.target.zip(definer) {
        Some((target, definer)) if definer > target => {
            Conclusion::doubt(Why::UsesLaterName, [target, definer])
        }
        _ => conclusion,
    }
}

/// Gives the hunks that move lines between them one home, or none.
fn unite(group: &[HunkPlace], clues: &BTreeMap<HunkPlace, Clue>, conclusions: &mut Conclusions) {
    if group.len() < 2 {
        return;
    }
    let known = || group.iter().filter_map(|place| conclusions.get(place));
    let targets: BTreeSet<Moment> = known().filter_map(|conclusion| conclusion.target).collect();
    let candidates = || {
        known()
            .flat_map(|conclusion| &conclusion.candidates)
            .chain(&targets)
            .copied()
    };
    let is_contested = known().any(|conclusion| {
        matches!(
            conclusion.why,
            Why::SeveralOwners | Why::UsesLaterName | Why::MovedInDoubt
        )
    });
    let shared = match sole(&targets) {
        _ if !group.iter().all(|place| clues.contains_key(place)) => {
            Conclusion::doubt(Why::OtherHalfStays, candidates())
        }
        Some(target) if !is_contested => Conclusion::home(Why::MovesLines, target),
        _ => Conclusion::doubt(Why::MovedInDoubt, candidates()),
    };
    for place in group {
        if let Some(own) = conclusions.get_mut(place)
            && (own.target.is_none() || own.target != shared.target)
        {
            *own = shared.clone();
        }
    }
}
