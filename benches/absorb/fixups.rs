//! Cases from real `fixup!` commits, whose authors named the right answer.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use crate::{
    case::Case,
    history::{Branch, Commit, History},
    repo::Repo,
};

const MOST_COMMITS: usize = 50;

/// One pull request can hold dozens of fixups, and would then outweigh the others.
const MOST_PER_BRANCH: usize = 8;

/// Each branch that ends in a usable fixup. A fixup that was rebased counts once.
pub fn branches(history: &History) -> Vec<Branch<'_>> {
    let (mut seen, mut counts) = (HashSet::new(), HashMap::new());
    let is_fixup = |commit: &&Commit| commit.subject.starts_with("fixup! ");
    let fixups = history.commits.iter().filter(is_fixup);
    fixups
        .filter_map(|fixup| history.branch(fixup, MOST_COMMITS + 1))
        .filter(|branch| right_places(branch).is_some())
        .filter(|branch| seen.insert((branch.tip().date, &branch.tip().subject)))
        .filter(|branch| {
            let count = counts.entry(&branch.commits[0].subject).or_insert(0);
            *count += 1;
            *count <= MOST_PER_BRANCH
        })
        .collect()
}

pub fn case(repo: &Repo, name: String, branch: &Branch) -> Result<Option<Case>> {
    let Some(right) = right_places(branch) else {
        return Ok(None);
    };
    let target = branch.commits[right[0]];
    let mut case = Case::new(repo, name, branch.base, &branch.tip().tree, target, right)?;
    for commit in &branch.commits[..branch.commits.len() - 1] {
        case.push(repo, &commit.tree, &commit.subject)?;
    }
    Ok(Some(case))
}

/// The commit that the tip names, and then its earlier fixups, since a change to one of those ends
/// in the same commit. None if the tip changes nothing, or no other commit could be chosen.
fn right_places(branch: &Branch) -> Option<Vec<usize>> {
    // For each commit, this is the one that an autosquash would fold it into.
    let mut homes: Vec<usize> = Vec::new();
    for (place, commit) in branch.commits.iter().enumerate() {
        let named = named_by(&commit.subject, &branch.commits[..place]);
        homes.push(named.map_or(place, |named| homes[named]));
    }
    let home = homes.pop()?;
    let right: Vec<usize> = (0..homes.len())
        .filter(|&place| homes[place] == home)
        .collect();
    let is_a_choice = !right.is_empty() && right.len() < homes.len();
    (is_a_choice && branch.commits[homes.len() - 1].tree != branch.tip().tree).then_some(right)
}

/// As in git, a whole subject is tried first, then an id, then the start of a subject. A name that
/// fits several commits proves nothing, so it names none.
fn named_by(subject: &str, earlier: &[&Commit]) -> Option<usize> {
    let mut name = subject;
    while let Some(("fixup" | "squash" | "amend", rest)) = name.split_once("! ") {
        name = rest.trim_start();
    }
    if name == subject || name.is_empty() {
        return None;
    }
    let rules: [fn(&Commit, &str) -> bool; 3] = [
        |commit, name| commit.subject == name,
        |commit, name| name.len() >= 4 && commit.id.starts_with(name),
        |commit, name| commit.subject.starts_with(name),
    ];
    let places = rules.iter().find_map(|fits| {
        let places: Vec<usize> = (0..earlier.len())
            .filter(|&place| fits(earlier[place], name))
            .collect();
        (!places.is_empty()).then_some(places)
    })?;
    (places.len() == 1).then(|| places[0])
}
