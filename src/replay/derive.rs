//! Working out every commit of a branch from the tree that it is to end with.
//!
//! The steps are replayed as ever. Where one conflicts, its files are taken from the final tree
//! with the later steps undone. Whatever then still differs from the final tree goes into the last
//! commit that touches that file, so the last commit always has that very tree.

use std::collections::{HashMap, HashSet};

use super::filler::Filler;
use super::forecast::dry_run;
use crate::git::{Repo, Store};
use crate::journal::{Derivation, DerivedStep, Filling};
use crate::model::{Id, RepoPath, Result};
use crate::todo::{Step, folds_next};

/// `whole` is the stand-in for the branch, and `steps` make one straight line of commits.
pub fn derive_commits(
    repo: &Repo,
    whole: Id,
    onto: Option<Id>,
    steps: &[Step],
    final_tree: Id,
) -> Result<Derivation> {
    let store = &repo.store;
    let mut filler = Filler::new(repo, whole, onto, steps, final_tree)?;
    let replayed = dry_run(repo, onto, steps, vec![&mut filler])?;
    let mut all = Vec::from_iter(replayed.iter().map(|step| DerivedStep {
        commit: step.commit,
        tree_before: step.tree_before,
        tree_after: step.tree_after,
        paths: filler.filled.remove(&step.index).unwrap_or_default(),
    }));
    reconcile(store, &mut all, final_tree)?;

    let (mut needed, mut emptied, mut keeper) = (Vec::new(), Vec::new(), whole);
    // The first step of the commit that is being made, and the tree of its parent.
    let mut chain = None;
    for (step, forecast) in all.into_iter().zip(&replayed) {
        if !steps[forecast.index].folds() {
            chain = Some((step.commit, step.tree_before));
        }
        let first = chain
            .filter(|&(_, below)| below == step.tree_after)
            .map(|(first, _)| first);
        if let Some(first) = first
            && !folds_next(&steps[forecast.index + 1..])
            && !store.changes_of(first)?.is_empty()
        {
            emptied.push(first);
        }
        // Git's sequencer would stop at an empty commit.
        if first.is_some() || !step.paths.is_empty() || step.tree_after != forecast.tree_after {
            for tree in [step.tree_before, step.tree_after] {
                keeper = store.write_our_commit(tree, &[keeper], "derived\n")?;
            }
            needed.push(step);
        }
    }
    let keeper = store.write_our_commit(final_tree, &[keeper], "final tree\n")?;
    Ok(Derivation {
        final_tree,
        steps: needed,
        emptied,
        keeper,
    })
}

/// Makes the last step end with `final_tree`.
fn reconcile(store: &Store, steps: &mut [DerivedStep], final_tree: Id) -> Result<()> {
    let Some(last) = steps.last() else {
        return Ok(());
    };
    let remainder = store.diff_trees(last.tree_after, final_tree)?;
    if remainder.is_empty() {
        return Ok(());
    }
    let mut last_to_touch = HashMap::new();
    for (place, step) in steps.iter().enumerate() {
        let changes = [
            store.changes_of(step.commit)?,
            store.diff_trees(step.tree_before, step.tree_after)?,
        ];
        last_to_touch.extend(
            changes
                .into_iter()
                .flatten()
                .map(|change| (change.path, place)),
        );
    }
    // A file and a folder that trade places have to do so in one commit.
    let differing: HashSet<&RepoPath> = remainder.iter().map(|change| &change.path).collect();
    let trades_places = differing
        .iter()
        .any(|path| path.folders().any(|folder| differing.contains(&folder)));
    let (end, mut edits, mut below) = (steps.len() - 1, Vec::new(), None);
    for (place, step) in steps.iter_mut().enumerate() {
        for change in &remainder {
            let home = last_to_touch.get(&change.path).filter(|_| !trades_places);
            if *home.unwrap_or(&end) == place {
                edits.push((change.path.clone(), change.new));
                step.paths.retain(|(path, _)| *path != change.path);
                step.paths.push((change.path.clone(), Filling::Reconciled));
            }
        }
        step.tree_before = below.unwrap_or(step.tree_before);
        step.tree_after = if place == end {
            final_tree
        } else {
            store.edit_tree(step.tree_after, &edits)?
        };
        below = Some(step.tree_after);
    }
    Ok(())
}
