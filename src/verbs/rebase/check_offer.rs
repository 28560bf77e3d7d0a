//! When a run that has ended leads on to `check`.

use crate::check::COMMAND_KEY;
use crate::git::Repo;
use crate::journal::{CheckMode, Run};
use crate::model::{Call, CommitRef, Parameter, Result, VerbName};
use crate::rewrite::Series;

/// The commits of a run with `--no-check-halts` that its command did not run on.
pub fn unobserved(repo: &Repo, run: &Run) -> Result<Vec<CommitRef>> {
    let (Some(CheckMode::Observe), Some(tip)) = (
        run.options.check.as_ref().map(|plan| plan.mode),
        run.new_tip(),
    ) else {
        return Ok(Vec::new());
    };
    let commits = repo.store.new_commits(tip, run.series().onto)?;
    let missed = commits
        .iter()
        .filter(|commit| !run.facts().observed.contains(&commit.tree));
    Ok(missed.map(|commit| commit.to_ref()).collect())
}

/// The check of the commits that `run` has made on the branch that is checked out, if one is due
/// and its command is known.
pub fn check_step(repo: &Repo, run: &Run) -> Result<Option<Call>> {
    let head = repo.refs.head()?;
    let is_here = |series: &&Series| !repo.env.is_bare && run.new_tip_of(series) == head.commit;
    let Some(series) = run.series_of(head.branch.as_deref()).filter(is_here) else {
        return Ok(None);
    };
    let base = run.ground_of(series);
    let mut call = Call::new(VerbName::Check).with_each(Parameter::Base, base);
    match &run.options.check {
        _ if base == head.commit => return Ok(None),
        Some(plan) if plan.mode == CheckMode::EveryCommit => return Ok(None),
        Some(plan) if !unobserved(repo, run)?.is_empty() => {
            call = call.with(Parameter::Command, &*plan.command).with_each(
                Parameter::Timeout,
                plan.timeout_seconds.map(|seconds| seconds as usize),
            );
        }
        _ if has_changed_content(run, series)
            && repo.env.untracked_setting(COMMAND_KEY)?.is_some() => {}
        _ => return Ok(None),
    }
    Ok(Some(call.with_remark(
        "tests each commit, and says which the rewrite broke",
    )))
}

/// Whether it resolved, derived or moved any change, and so made code that nobody has run.
fn has_changed_content(run: &Run, series: &Series) -> bool {
    let facts = run.facts();
    let answers = [
        &facts.auto_resolved,
        &facts.replayed_resolutions,
        &facts.reused,
    ];
    !facts.resolved.is_empty()
        || answers.iter().any(|answers| !answers.is_empty())
        || facts.derivation.is_some()
        || series
            .direct
            .as_ref()
            .is_some_and(|edit| !edit.transfers.is_empty())
}
