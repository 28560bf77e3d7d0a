//! Going through the stacks from the bottom up.

use std::collections::HashMap;

use super::fate::{BranchFate, Restacked};
use super::planner::{Place, Planner};
use super::selection::Selection;
use crate::git::Repo;
use crate::journal::{RunKind, RunOptions};
use crate::model::{Allow, Result};
use crate::plan::check::stripped;
use crate::plan::direct::DirectPlan;
use crate::rewrite::{Rewrite, Series};
use crate::sequencer::Signing;
use crate::todo::Step;

pub struct RestackPlan {
    /// Each after its parent.
    pub branches: Vec<Restacked>,
    /// None where no branch is to move.
    pub direct: Option<DirectPlan>,
}

/// `on_progress` hears of the series so far, as they grow. Until the end each lands on what the
/// forecast has made of its parent.
pub fn plan(
    repo: &Repo,
    selection: &Selection,
    allow: &Allow,
    reuses: bool,
    on_progress: impl Fn(&[Series]) -> Result<()>,
) -> Result<RestackPlan> {
    let forest = &selection.forest;
    let mut planner = Planner {
        repo,
        selection,
        allow,
        reuses,
        seen: repo.refs.head()?,
        elsewhere: repo.refs.branches_elsewhere()?,
        series: Vec::new(),
        parents: Vec::new(),
        waived: Vec::new(),
    };
    let (mut places, mut branches) = (HashMap::<usize, Place>::new(), Vec::new());
    for &index in &selection.members {
        let (holder, parent) = (&forest.holders[index], forest.footings[index].parent);
        let found_on = match parent.map(|parent| &forest.holders[parent]) {
            Some(parent) => Place::at(parent.short_name(), parent.tip),
            None => Place::at(&forest.ground.name, forest.ground.tip),
        };
        let below = parent
            .and_then(|parent| places.get(&parent))
            .unwrap_or(&found_on)
            .clone();
        let mut entry = Restacked {
            branch: holder.short_name().into(),
            parent: below.name.clone(),
            before: holder.tip,
            after: Some(holder.tip),
            fate: BranchFate::Unchanged,
            why: format!("it is on the tip of {}", below.name),
            commits: forest.own_line(index).len(),
            conflicts: Vec::new(),
            worktree: planner
                .worktree_of(holder)
                .map(|place| place.to_string_lossy().into_owned()),
            was_in_place: forest.fork(index) == Some(found_on.tip),
            former_parent: found_on.name,
            is_stuck: false,
            ways_on: Vec::new(),
        };
        let foreseen = planner.decide(index, &below, &mut entry)?;
        if foreseen.is_some() {
            on_progress(&planner.series)?;
        }
        let own = Place {
            foreseen: foreseen.unwrap_or(holder.tip),
            stuck_at: below
                .stuck_at
                .clone()
                .or_else(|| entry.is_stuck.then(|| entry.branch.clone())),
            ..Place::at(&entry.branch, holder.tip)
        };
        places.insert(
            index,
            if entry.fate == BranchFate::Merged {
                below
            } else {
                own
            },
        );
        branches.push(entry);
    }

    let replayed = Vec::from_iter(
        planner
            .series
            .iter()
            .flat_map(|series| &series.steps)
            .filter_map(Step::replays),
    );
    let warnings = stripped(repo, &replayed, &Signing::AsConfigured)?;
    let landing = |(series, parent)| Series {
        onto: Some(parent),
        ..series
    };
    let mut series = planner.series.into_iter().zip(planner.parents).map(landing);
    let direct = series.next().map(|first| DirectPlan {
        warnings,
        waived: planner.waived,
        options: RunOptions {
            reuse: reuses,
            ..RunOptions::default()
        },
        ..DirectPlan::new(
            planner.seen,
            RunKind::Restack,
            Rewrite {
                first,
                rest: series.collect(),
            },
        )
    });
    Ok(RestackPlan { branches, direct })
}
