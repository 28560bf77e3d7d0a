//! The other branches that point into the range.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::range::Range;
use crate::git::{Ref, Repo, short_ref};
use crate::model::{Id, Result, StayingBranch, Warning};
use crate::todo::Step;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum RefFate {
    /// Carried along to the new commits.
    Moved,
    /// Its commit is not rewritten.
    Unchanged,
    /// It keeps the old commits.
    LeftBehind,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct StackedRef {
    #[serde(rename = "ref")]
    pub name: String,
    pub sha: Id,
    pub fate: RefFate,
    pub why: String,
}

fn stacked(range: &Range) -> Vec<&Ref> {
    let inside: HashSet<&Id> = range.commits.iter().collect();
    let is_other_branch =
        |other: &Ref| other.is_local_branch() && Some(&other.name) != range.branch.as_ref();
    range
        .refs
        .iter()
        .filter(|other| is_other_branch(other) && inside.contains(&other.id))
        .collect()
}

/// Adds an `update-ref` step behind the commit of each branch that is free to move.
pub fn carry_along(repo: &Repo, range: &Range, steps: &mut Vec<Step>) -> Result<()> {
    let elsewhere = repo.refs.branches_elsewhere()?;
    let mut settled = updated_refs(steps);
    settled.extend(elsewhere.iter().map(|(name, _)| name.as_str()));
    let places: HashMap<Id, usize> = steps
        .iter()
        .enumerate()
        .filter_map(|(place, step)| Some((step.commit()?, place)))
        .collect();
    let mut inserted: HashMap<usize, Vec<Step>> = HashMap::new();
    // Git too lists the branches of one commit in the reverse order of their names.
    for branch in stacked(range).into_iter().rev() {
        if settled.contains(&*branch.name) {
            continue;
        }
        let last = match places.get(&branch.id) {
            Some(place) => Some(place),
            // A flattened merge has no step: its branch ends on the last commit that the merge
            // held.
            None => {
                let held = repo.store.range(branch.id, range.upstream.as_slice())?;
                held.iter().filter_map(|commit| places.get(commit)).max()
            }
        };
        let after = last.map_or(0, |last| last + 1);
        let fixups = steps[after..]
            .iter()
            .take_while(|step| step.folds())
            .count();
        inserted
            .entry(after + fixups)
            .or_default()
            .push(Step::UpdateRef(branch.name.clone()));
    }
    let mut old = std::mem::take(steps).into_iter();
    for place in 0..=old.len() {
        steps.extend(inserted.remove(&place).unwrap_or_default());
        steps.extend(old.next());
    }
    Ok(())
}

fn updated_refs(steps: &[Step]) -> HashSet<&str> {
    steps
        .iter()
        .filter_map(|step| match step {
            Step::UpdateRef(name) => Some(name.as_str()),
            _ => None,
        })
        .collect()
}

pub fn fates(
    repo: &Repo,
    range: &Range,
    steps: &[Step],
    rewritten: &[Id],
    warnings: &mut Vec<Warning>,
) -> Result<Vec<StackedRef>> {
    let branches = stacked(range);
    let elsewhere = if branches.is_empty() {
        Vec::new()
    } else {
        repo.refs.branches_elsewhere()?
    };
    let updated = updated_refs(steps);
    let changed: HashSet<&Id> = rewritten.iter().collect();
    let fate_of = |branch: &Ref| {
        let (fate, why) = match elsewhere.iter().find(|(name, _)| *name == branch.name) {
            _ if updated.contains(&*branch.name) => (
                RefFate::Moved,
                "it is carried along to the new commits".into(),
            ),
            _ if !changed.contains(&branch.id) => {
                (RefFate::Unchanged, "its commits are not rewritten".into())
            }
            Some((_, place)) => (
                RefFate::LeftBehind,
                format!("it is checked out in another worktree, {}", place.display()),
            ),
            None => (
                RefFate::LeftBehind,
                "only --update-refs carries it along".into(),
            ),
        };
        StackedRef {
            name: branch.name.clone(),
            sha: branch.id,
            fate,
            why,
        }
    };
    let mut fates: Vec<StackedRef> = branches.into_iter().map(fate_of).collect();
    fates.extend(built_on(repo, range, rewritten)?);
    let behind: Vec<_> = fates
        .iter()
        .filter(|branch| branch.fate == RefFate::LeftBehind)
        .collect();
    if !behind.is_empty() {
        let named = behind.iter().map(|branch| StayingBranch {
            name: short_ref(&branch.name).into(),
            why: branch.why.clone(),
        });
        warnings.push(Warning::BranchesStayBehind(named.collect()));
    }
    Ok(fates)
}

/// The branches outside the range that are built on one of its `rewritten` commits. No run carries
/// those along.
fn built_on(repo: &Repo, range: &Range, rewritten: &[Id]) -> Result<Vec<StackedRef>> {
    let known: HashSet<Id> = range
        .commits
        .iter()
        .copied()
        .chain(range.upstream)
        .collect();
    let is_outside = |other: &&Ref| other.is_local_branch() && !known.contains(&other.id);
    let mut outside: Vec<&Ref> = range.refs.iter().filter(is_outside).collect();
    let changed: HashSet<&Id> = rewritten.iter().collect();
    let is_lowest = |id: &Id| {
        repo.store
            .commit(*id)
            .is_ok_and(|commit| !commit.parents.iter().any(|parent| changed.contains(parent)))
    };
    let lowest: Vec<Id> = rewritten.iter().copied().filter(is_lowest).collect();
    if outside.is_empty()
        || lowest.is_empty()
        || !repo
            .store
            .leads_to_any(outside.iter().map(|other| other.id), &lowest)?
    {
        return Ok(Vec::new());
    }
    let containing = repo.refs.branches_containing(&lowest)?;
    outside.retain(|other| containing.contains(&other.name));
    let left_behind = |other: &Ref| {
        let fork = repo
            .store
            .merge_base(other.id, range.tip)?
            .unwrap_or(other.id);
        let why = format!(
            "it has commits of its own on {}, which is rewritten",
            fork.short()
        );
        Ok(StackedRef {
            name: other.name.clone(),
            sha: other.id,
            fate: RefFate::LeftBehind,
            why,
        })
    };
    outside.into_iter().map(left_behind).collect()
}
