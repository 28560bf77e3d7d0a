//! The one question of `--resolve-once`: the merge of all that the branch changes.

use std::collections::HashSet;
use std::rc::Rc;

use crate::conflict::{Attempt, ConflictSet, introduced_markers, judge};
use crate::git::{Repo, Sides, Store};
use crate::model::{Code, Commit, Failure, Id, Result, count, list};
use crate::replay::{ReplayedStep, StepResult};
use crate::rewrite::Series;
use crate::todo::Step;

/// A stand-in that makes the change of the whole `series` in one commit. None where the steps need
/// no help: each merges cleanly, and together they lose nothing. A plan whose final tree cannot be
/// told beforehand is refused.
pub fn whole_branch(repo: &Repo, series: &Series, forecast: &[ReplayedStep]) -> Result<Option<Id>> {
    let store = &repo.store;
    let has_merges = !flattened_merges(store, series)?.is_empty();
    let is_smooth = !has_merges && forecast.iter().all(|step| step.result == StepResult::Clean);
    let stand_in = match stand_in_for(store, series) {
        Err(refusal) if is_smooth && refusal.code == Code::WouldConflict => return Ok(None),
        made => made?,
    };
    let Some(last) = forecast.last() else {
        // There is no commit that could hold what a merge has changed.
        return if has_merges {
            Err(cannot("the branch has no commits but merges"))
        } else {
            Ok(None)
        };
    };
    if !is_smooth {
        return Ok(Some(stand_in));
    }
    // Commits can each merge cleanly and still add up to something else, as in a reorder.
    let sides = store.replay_sides(stand_in, store.tree_of(series.onto)?)?;
    let judged = judge(
        repo,
        &[Attempt {
            sides,
            merged: &*store.merge(sides)?,
            answer: last.tree_after,
        }],
    )?;
    Ok(judged
        .iter()
        .any(|judgement| !judgement.deviations.is_empty())
        .then_some(stand_in))
}

fn cannot(why: &str) -> Failure {
    Failure::usage(format!(
        "--resolve-once makes one straight line of the branch's own commits, and {why}. Leave \
         --resolve-once out."
    ))
}

/// The same series always has the same stand-in.
pub fn stand_in_for(store: &Store, series: &Series) -> Result<Id> {
    const LISTED: usize = 50;
    if series
        .steps
        .iter()
        .any(|step| matches!(step, Step::Label(_) | Step::Reset(_) | Step::Merge(_)))
    {
        return Err(cannot("this plan keeps merges"));
    }
    let replayed = Vec::from_iter(series.steps.iter().filter_map(Step::replays));
    let mut left_out: HashSet<Id> = series.originals.iter().copied().collect();
    if !replayed.iter().all(|commit| left_out.remove(commit)) {
        return Err(cannot("this todo brings in others"));
    }
    // The base may have gone on from the first commits that it took, which is no conflict.
    let mut base = series.old_base;
    for &commit in series
        .originals
        .iter()
        .take_while(|commit| series.upstream.contains(commit))
    {
        if store.commit(commit)?.parent() == base {
            base = Some(commit);
        }
    }
    let mut tree = store.tree_of(series.old_tip)?;
    for &id in series
        .originals
        .iter()
        .rev()
        .filter(|id| left_out.contains(id) && !series.upstream.contains(id))
    {
        let dropped = store.commit(id)?;
        if dropped.is_merge() {
            continue;
        }
        let sides = Sides {
            base: dropped.tree,
            branch: tree,
            replaying: store.tree_of(dropped.parent())?,
        };
        let merged = store.merge(sides)?;
        if !merged.clean {
            let paths = ConflictSet {
                sides,
                merged: &merged,
            }
            .paths();
            let message = format!(
                "--resolve-once needs to know what the branch comes to, and dropping {dropped} \
                 conflicts in {}. Drop it in a run of its own first, or leave --resolve-once out.",
                list(&paths)
            );
            return Err(Failure::new(Code::WouldConflict, message)
                .fact("commit", dropped.to_ref())
                .fact("paths", paths));
        }
        tree = merged.tree;
    }
    let mut message = format!("The whole branch ({})\n\n", count(replayed.len(), "commit"));
    message += "This stands in for the commits below. Once it is answered, `git rebase-safe \
         proceed`\nderives each of them from the answer.\n\n";
    for commit in store.commit_refs(&replayed[..replayed.len().min(LISTED)])? {
        message += &format!("{commit}\n");
    }
    let base = joint_base(store, series, tree)?.or(base);
    store.write_our_commit(tree, base.as_slice(), &message)
}

/// A branch that has merged other topics builds on several commits, none of which holds the others.
/// Git then takes the merge of those for its merge base, and so does this. That may have markers,
/// which nobody is to see in a question, so it is of use only if the branch's `tree` merges
/// cleanly.
fn joint_base(store: &Store, series: &Series, tree: Id) -> Result<Option<Id>> {
    let Some(mut joint) = series.old_base else {
        return Ok(None);
    };
    if flattened_merges(store, series)?.is_empty() {
        return Ok(None);
    }
    let own: HashSet<Id> = series.originals.iter().copied().collect();
    let mut has_markers = false;
    for &commit in series.originals.iter().rev() {
        for &parent in &store.commit(commit)?.parents {
            if !own.contains(&parent) && !store.is_ancestor(parent, joint)? {
                let merged = store.merge_commits(joint, parent)?;
                has_markers |= !merged.clean;
                joint = store.write_our_commit(merged.tree, &[joint, parent], "merge base\n")?;
            }
        }
    }
    if Some(joint) == series.old_base {
        return Ok(None);
    }
    let sides = Sides {
        base: store.tree_of(joint)?,
        branch: store.tree_of(series.onto)?,
        replaying: tree,
    };
    Ok((!has_markers || store.merge(sides)?.clean).then_some(joint))
}

pub fn flattened_merges(store: &Store, series: &Series) -> Result<Vec<Rc<Commit>>> {
    let mut commits = series
        .originals
        .iter()
        .map(|&id| store.commit(id))
        .collect::<Result<Vec<_>>>()?;
    commits.retain(|commit| commit.is_merge());
    Ok(commits)
}

/// The merges that brought in conflict markers which the branch still has. Flattening would put
/// those into one of its commits.
pub fn merges_with_markers(repo: &Repo, series: &Series) -> Result<Vec<Id>> {
    let mut found = Vec::new();
    for merge in flattened_merges(&repo.store, series)? {
        let parents = merge
            .parents
            .iter()
            .map(|&parent| repo.store.tree_of(parent))
            .collect::<Result<Vec<_>>>()?;
        let brought = introduced_markers(repo, merge.tree, &parents)?;
        let paths = Vec::from_iter(brought.into_iter().map(|(path, _)| path));
        let now = repo
            .store
            .entries_or_none(repo.store.tree_of(series.old_tip)?, &paths)?;
        if !paths.is_empty()
            && !introduced_markers(repo, repo.store.edit_tree(merge.tree, &now)?, &parents)?
                .is_empty()
        {
            found.push(merge.id);
        }
    }
    Ok(found)
}
