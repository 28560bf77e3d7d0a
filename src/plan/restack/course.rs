//! The series that takes one branch to its place, and what it will meet there.

use crate::git::Repo;
use crate::model::{Id, Result};
use crate::plan::foresee::{foresee, leave_out_emptied};
use crate::plan::linear;
use crate::replay::{AutoAnswers, BaseHistory, ReplayedStep, StepResult, forecast, forecast_with};
use crate::rewrite::Series;
use crate::stack::{SquashedParentSearch, make_the_same_change};

pub struct Course {
    pub series: Series,
    /// Empty where the landing place has all of the branch.
    pub forecast: Vec<ReplayedStep>,
    /// How many first commits are not in the series, since the landing place has their sum.
    pub squashed: usize,
    /// The last of the first commits that one there lists as its parts, though it differs from
    /// them.
    pub listed: Option<Id>,
}

impl Course {
    /// `series` has its originals and where they are to land, and no steps yet.
    pub fn find(repo: &Repo, mut series: Series, onto: Id, reuses: bool) -> Result<Self> {
        let store = &repo.store;
        series.onto = Some(onto);
        series.steps = linear::steps(store, &series.originals)?;
        let tree = store.tree_of(onto)?;
        // Commits that are there as a squash conflict, change less than they did, or lead back to
        // what was there.
        let mut is_suspect = false;
        for step in forecast(repo, series.onto, &series.steps)? {
            is_suspect = is_suspect
                || step.result != StepResult::Clean
                || step.tree_after == tree
                || !make_the_same_change(store, step.commit, step.made)?;
        }
        let (mut squashed, mut listed) = (0, None);
        if is_suspect {
            let base = BaseHistory::read(repo, series.old_base, series.onto, &series.originals)?;
            let chain = straight_start(repo, &series)?;
            let search = SquashedParentSearch {
                repo,
                old_base: series.old_base,
                tip: series.old_tip,
                onto,
                base: &base,
                chain,
            };

            squashed = if search.has_taken(&series.originals, false)? {
                series.originals.len()
            } else {
                search.proven_length()?
            };
            listed = chain[..search.by_message()?]
                .get(squashed..)
                .and_then(|rest| rest.last().copied());
            series.old_base = series
                .originals
                .drain(..squashed)
                .next_back()
                .or(series.old_base);
            series.steps = linear::steps(store, &series.originals)?;
        }
        let mut steps = foresee(repo, &mut series, &[], |_| false)?.steps;
        if reuses
            && steps
                .iter()
                .any(|step| matches!(step.result, StepResult::Conflict(_)))
        {
            let answers = AutoAnswers {
                reuses,
                ..AutoAnswers::default()
            };
            steps = forecast_with(repo, series.onto, &series.steps, answers)?;
            // An answer may empty its commit, and only a stop can ask what becomes of that.
            for step in steps
                .iter_mut()
                .filter(|step| step.tree_before == step.tree_after)
            {
                if let StepResult::Reused(reuse) = &step.result {
                    step.result = StepResult::Conflict(reuse.paths.clone());
                }
            }
        }
        leave_out_emptied(&mut series, &steps);
        steps.retain(|step| step.result != StepResult::Empty);
        Ok(Self {
            series,
            forecast: steps,
            squashed,
            listed,
        })
    }

    pub fn is_merged(&self) -> bool {
        self.forecast.is_empty() && self.squashed + self.series.upstream.len() > 0
    }
}

/// The first originals, as long as each follows the one before.
fn straight_start<'a>(repo: &Repo, series: &'a Series) -> Result<&'a [Id]> {
    let mut below = series.old_base;
    for (place, &id) in series.originals.iter().enumerate() {
        if repo.store.commit(id)?.parents != below.as_slice() {
            return Ok(&series.originals[..place]);
        }
        below = Some(id);
    }
    Ok(&series.originals)
}
