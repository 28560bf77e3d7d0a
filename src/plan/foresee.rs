//! Forecasting a series, and leaving out the picks that the base turns out to have.

use std::collections::BTreeSet;

use super::execs::leave_out;
use crate::git::Repo;
use crate::model::{Id, Result};
use crate::replay::{BaseHistory, ReplayedStep, StepResult, forecast};
use crate::rewrite::Series;
use crate::todo::is_lone_pick;

pub struct Foreseen<'a> {
    pub steps: Vec<ReplayedStep>,
    /// The commits that the base has, also those that keep their step.
    pub upstream: Vec<Id>,
    /// What the base has done to the files of the commits that did not simply apply.
    pub base: BaseHistory<'a>,
}

/// `is_reapplied` says which steps stay though the base has their commit. `execs` are the commands
/// that follow each commit, and go with it.
pub fn foresee<'a>(
    repo: &'a Repo,
    series: &mut Series,
    execs: &[String],
    is_reapplied: impl Fn(&ReplayedStep) -> bool,
) -> Result<Foreseen<'a>> {
    let (mut asked, mut upstream, mut first_base) = (BTreeSet::new(), Vec::new(), None);
    loop {
        let steps = forecast(repo, series.onto, &series.steps)?;
        let is_troubled = |step: &&ReplayedStep| {
            step.result != StepResult::Clean && !asked.contains(&step.commit)
        };
        let troubled: Vec<&ReplayedStep> = steps.iter().filter(is_troubled).collect();
        let commits: Vec<Id> = troubled.iter().map(|step| step.commit).collect();
        let base = BaseHistory::read(repo, series.old_base, series.onto, &commits)?;
        let mut left_out = BTreeSet::new();
        for step in troubled {
            if repo.store.commit(step.commit)?.is_merge()
                || !base.has_commit(step.commit, step.tree_before)?
                || is_reapplied(step)
            {
                continue;
            }
            upstream.push(step.commit);
            if may_be_left_out(series, step) {
                left_out.insert(step.commit);
            }
        }
        let base = first_base.unwrap_or(base);
        if left_out.is_empty() {
            return Ok(Foreseen {
                steps,
                upstream,
                base,
            });
        }
        first_base = Some(base);
        asked.extend(commits);
        leave_out(&mut series.steps, &left_out, execs);
        series.upstream.extend(left_out);
    }
}

/// Leaves out the picks that have nothing left to change.
pub fn leave_out_emptied(series: &mut Series, forecast: &[ReplayedStep]) {
    let emptied = forecast
        .iter()
        .filter(|step| step.result == StepResult::Empty)
        .filter(|step| may_be_left_out(series, step));
    let emptied = BTreeSet::from_iter(emptied.map(|step| step.commit));
    leave_out(&mut series.steps, &emptied, &[]);
    series.upstream.extend(emptied);
}

/// Only a plain pick may. A commit that is to be edited or fixed up stops the run instead, so that
/// the request is not lost.
fn may_be_left_out(series: &Series, step: &ReplayedStep) -> bool {
    is_lone_pick(&series.steps[step.index], &series.steps[step.index + 1..])
}
