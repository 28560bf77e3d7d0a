//! `start --branch`: a plan of `start`, to be carried out with no checkout and no stop.

use super::checked::DirectPlan;
use crate::git::Store;
use crate::journal::WhenEmpty;
use crate::model::{Failure, Result, Warning};
use crate::plan::checked::Plan;
use crate::plan::foresee::leave_out_emptied;
use crate::replay::{ReplayedStep, StepResult, would_conflict};
use crate::todo::Step;

/// `plan` must have no problems.
pub fn of_branch(plan: &Plan) -> Result<DirectPlan> {
    require_no_stop(plan)?;
    let (mut series, options) = (plan.run.series().clone(), &plan.run.options);
    // A derivation sees to the commits that it leaves empty.
    let whole_branch = plan.run.facts().whole_branch;
    if options.empty == WhenEmpty::Drop && whole_branch.is_none() {
        leave_out_emptied(&mut series, &plan.forecast);
    }
    let mut direct = DirectPlan {
        options: options.clone(),
        whole_branch,
        refs: plan.stack.clone(),
        waived: plan.run.waivers().to_vec(),
        warnings: plan.warnings.clone(),
        ..DirectPlan::new(plan.checked_out.clone(), plan.run.kind, series)
    };
    direct
        .warnings
        .retain(|warning| !matches!(warning, Warning::WillBeEmptied(_)));
    if options.empty == WhenEmpty::Keep && whole_branch.is_none() {
        let emptied = plan
            .forecast
            .iter()
            .filter(|step| step.result == StepResult::Empty);
        direct
            .known_trees
            .0
            .extend(emptied.map(|step| (step.commit, step.tree_after)));
    }
    Ok(direct)
}

fn require_no_stop(plan: &Plan) -> Result<()> {
    let (series, options) = (plan.run.series(), &plan.run.options);
    let stops = |step: &Step| {
        series.stops_at(step) || matches!(step, Step::Merge(merge) if merge.original.is_none())
    };
    let what = if let Some(step) = series.steps.iter().find(|step| stops(step)) {
        format!("the step `{}`", step.verb())
    } else if options.check.is_some() {
        "a check".into()
    } else if options.sequencer_only || options.git.need_the_sequencer() {
        "each of --no-in-memory, --signoff, --trailer, -X and the options for dates".into()
    } else {
        return Ok(());
    };
    let message =
        format!("--branch checks nothing out and makes no stop, and {what} needs a checkout.");
    Err(Failure::usage(message).fact("needs_checkout", true))
}

/// The refusal that the steps of a forecast hold in store.
pub fn first_conflict(store: &Store, forecast: &[ReplayedStep]) -> Result<Option<Failure>> {
    let conflicted = forecast.iter().find_map(|step| match &step.result {
        StepResult::Conflict(paths) => Some((step.commit, paths.clone())),
        _ => None,
    });
    conflicted
        .map(|(commit, paths)| Ok(would_conflict(&*store.commit(commit)?, paths)))
        .transpose()
}
