//! Cases from real branches that are rebuilt without a part of one commit.

use std::collections::HashSet;

use anyhow::Result;
use fastrand::Rng;

use crate::{
    case::{Case, Kind},
    history::{Branch, History},
    part,
    repo::Repo,
};

const FEWEST_COMMITS: usize = 3;
const MOST_COMMITS: usize = 15;

/// The pull requests and merged branches that run straight from the trunk. Of several versions of
/// one branch, only one is taken.
pub fn branches(history: &History) -> Vec<Branch<'_>> {
    let merges = history
        .commits
        .iter()
        .filter(|commit| history.is_on_trunk(commit));
    let merged: HashSet<&String> = merges.filter_map(|merge| merge.parents.get(1)).collect();
    let mut seen = HashSet::new();
    history
        .commits
        .iter()
        .filter(|tip| merged.contains(&tip.id) || history.pull_requests.contains(&tip.id))
        .filter_map(|tip| history.branch(tip, MOST_COMMITS))
        .filter(|branch| branch.commits.len() >= FEWEST_COMMITS && history.is_on_trunk(branch.base))
        .filter(|branch| seen.insert((branch.commits[0].date, &branch.commits[0].subject)))
        .collect()
}

/// None if the chosen commit has no part to spare, or a later commit depends on that part.
pub fn case(
    repo: &Repo,
    name: String,
    branch: &Branch,
    kind: Kind,
    seed: u64,
) -> Result<Option<Case>> {
    // Each branch has a generator of its own, so that a case is the same when it is run alone.
    let mut rng = Rng::with_seed(seed ^ u64::from_str_radix(&branch.tip().id[..16], 16)?);
    let place = rng.usize(..branch.commits.len());
    let target = branch.commits[place];
    let Some(mut tree) = part::tree_without(repo, target, kind, &mut rng)? else {
        return Ok(None);
    };
    let mut case = Case::new(
        repo,
        name,
        branch.base,
        &branch.tip().tree,
        target,
        vec![place],
    )?;
    for commit in &branch.commits[..place] {
        case.push(repo, &commit.tree, &commit.subject)?;
    }
    case.push(repo, &tree, &target.subject)?;
    for commit in &branch.commits[place + 1..] {
        let merge_base = format!("--merge-base={}", commit.parents[0]);
        let merged = repo.try_git(&[
            "merge-tree",
            "--write-tree",
            &merge_base,
            case.tip(),
            &commit.id,
        ])?;
        let next = String::from_utf8_lossy(&merged.stdout).trim().to_owned();
        if !merged.status.success() || next == tree {
            return Ok(None);
        }
        tree = next;
        case.push(repo, &tree, &commit.subject)?;
    }
    Ok((tree != case.staged).then_some(case))
}
