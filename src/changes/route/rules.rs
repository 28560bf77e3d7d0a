//! The rules that say where a hunk belongs, the surest first.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::clues::{BASE, Clue, Clues};
use super::imports;

use super::why::{Conclusion, Why};
use crate::changes::listing::{HunkPlace, Part};
use crate::text::Moment;

type Conclusions = BTreeMap<HunkPlace, Conclusion>;

pub fn conclude(Clues(clues): &Clues, groups: &[Vec<HunkPlace>]) -> Conclusions {
    let (imports, code): (Vec<_>, Vec<_>) = clues.iter().partition(|(_, clue)| clue.is_import());
    let mut conclusions: Conclusions = code
        .iter()
        .filter_map(|&(&place, clue)| Some((place, by_blame(clue)?)))
        .collect();
    let leaders = Leaders::of(clues, &conclusions);
    for &(&place, clue) in &code {
        let conclusion = conclusions
            .remove(&place)
            .unwrap_or_else(|| by_surroundings(clue, &leaders));
        conclusions.insert(place, unless_kin_to_later(clue, conclusion));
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

/// The hunks that have chosen a commit by blame.
#[derive(Default)]
struct Leaders<'a> {
    targets: BTreeSet<Moment>,
    /// Their targets, by each name that is new to their files.
    by_fresh_name: HashMap<&'a [u8], BTreeSet<Moment>>,
}

impl<'a> Leaders<'a> {
    fn of(clues: &'a BTreeMap<HunkPlace, Clue>, conclusions: &Conclusions) -> Self {
        let mut leaders = Self::default();
        for (place, target) in conclusions
            .iter()
            .filter_map(|(place, conclusion)| Some((place, conclusion.target?)))
        {
            leaders.targets.insert(target);
            for name in clues[place].fresh_names() {
                leaders
                    .by_fresh_name
                    .entry(name)
                    .or_default()
                    .insert(target);
            }
        }
        leaders
    }

    /// The first commit whose correction needs a name that this hunk brings too.
    fn needing(&self, clue: &Clue) -> Option<Moment> {
        clue.telling_names()
            .filter_map(|name| self.by_fresh_name.get(name)?.first())
            .min()
            .copied()
    }
}

/// For a hunk that removes no line of the branch's.
fn by_surroundings(clue: &Clue, leaders: &Leaders) -> Conclusion {
    if let [Some(above), Some(below)] = clue.neighbours()
        && above == below
        && above != BASE
    {
        return Conclusion::home(Why::AmongItsLines, above);
    }
    if let Some(leader) = leaders.needing(clue) {
        return Conclusion::home(Why::SharesNewName, leader);
    }
    if clue.file.is_new() {
        return Conclusion::doubt(Why::NewFile, leaders.targets.clone());
    }
    if let Some(leader) = sole(&leaders.targets)
        && clue.file.touched_by.contains(&leader)
    {
        return Conclusion::home(Why::Follows, leader);
    }
    let near = clue.nearest_writers();
    if near.len() > 1 {
        return Conclusion::doubt(Why::BetweenTwo, near);
    }
    let by = |why: Why, commits: &BTreeSet<Moment>| Some(Conclusion::home(why, sole(commits)?));
    by(Why::BesideItsLines, &near)
        .or_else(|| by(Why::OnlyOneInFile, &clue.file.touched_by))
        .or_else(|| by(Why::SameNames, &clue.kindred_commits()))
        .unwrap_or_else(|| no_home(clue))
}

fn no_home(clue: &Clue) -> Conclusion {
    let why = if clue.file.touched_by.is_empty() {
        Why::Untouched
    } else {
        Why::NothingPoints
    };
    Conclusion::doubt(why, clue.file.touched_by.clone())
}

/// A commit that used a name before a later one brings it in might no longer work on its own.
fn unless_kin_to_later(clue: &Clue, conclusion: Conclusion) -> Conclusion {
    match conclusion.target.zip(clue.kindred_commits().pop_last()) {
        Some((target, later)) if later > target => {
            Conclusion::doubt(Why::UsesLaterName, [target, later])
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
