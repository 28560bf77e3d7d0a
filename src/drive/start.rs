//! Beginning a run. The journal and the backup exist before it moves anything.

use super::by_git::Beginning;
use super::driver::Driver;
use super::ended::End;
use super::ending::{self, cancel_run};
use super::in_memory::Replayed;
use super::outcome::Outcome;
use super::session::Session;
use super::tidy::tidy_up;
use super::{Overview, guards};
use crate::git::{LockedRepo, Repo};
use crate::journal::{self, Run};
use crate::model::{Allow, Call, Code, Failure, Result, VerbName};
use crate::plan::{Plan, Uncommitted};
use crate::sequencer::{Block, Stop};
use crate::verdict::Audit;

/// Why no run can start here now, whatever its plan.
pub fn readiness(repo: &Repo, overview: &Overview, allow: &Allow) -> Option<Failure> {
    let situation = &overview.situation;
    if situation.operation.is_some() && !matches!(situation.stop, Stop::Blocked(Block::HalfStarted))
    {
        return Some(guards::refuse(
            repo,
            situation,
            Code::InProgress,
            "Something is already in progress here.",
        ));
    }
    if let Err(unsettled) = overview.require_settled() {
        return Some(unsettled);
    }
    if allow.covers(Code::UnverifiedRun, &[]) {
        return None;
    }
    if overview.abandoned().is_some() {
        let message = "The last run here was ended halfway, and has left HEAD detached. `abort` \
            returns to its start.";
        return Some(Failure::new(Code::UnverifiedRun, message).next(Call::new(VerbName::Abort)));
    }
    if let Some((_, unreadable)) = overview.damaged.first() {
        let refusal = Failure::new(Code::UnverifiedRun, &unreadable.message);
        return Some(refusal.next(Call::new(VerbName::Status)));
    }
    if overview.unverified().is_some() {
        let message = "The last run on this branch has ended, and its verdict is not ok or not \
            yet taken. Take it with `finish`, or go back with `undo`.";
        return Some(Failure::new(Code::UnverifiedRun, message).next(Call::new(VerbName::Finish)));
    }
    None
}

/// Replays the plan in memory, and then lands it directly or, if it has to stop, gives it to git's
/// sequencer.
///
/// `overview` must have passed `readiness`, and have been read under the session's lock.
pub fn start(session: &Session, overview: Overview, mut plan: Plan) -> Result<Outcome> {
    let repo = session.repo;
    if let Some(problem) = plan.problems.first() {
        return Err(problem.clone());
    }
    repo.claim(plan.run.refs().iter().map(|moved| &*moved.name))?;
    let mut outcome = Outcome::with_warnings(std::mem::take(&mut plan.warnings));
    if close_earlier_runs(repo, overview, &mut plan.run, &mut outcome)? {
        plan.uncommitted = Uncommitted::find(
            repo,
            repo.worktree.local_changes()?,
            plan.run.series(),
            &plan.forecast,
            &plan.uncommitted.stay_local,
        )?;
    }
    if plan.changes_nothing(&repo.store)? {
        outcome.verdict = Some(Audit::of(&plan.run).judge(repo)?.0);
        return Ok(outcome);
    }

    let seen = plan.run.series().old_head();
    let (upstream, uncommitted) = (plan.upstream_name.as_deref(), plan.uncommitted);
    let mut driver = Driver {
        outcome,
        known_trees: plan.known_trees,
        ..Driver::new(session, plan.run)
    };
    let replayed = driver.replay_rewrite()?;
    // The replay may have taken long.
    repo.refs.require_head(&seen)?;
    match replayed {
        Replayed::Whole(ends) => driver.land_directly(&seen, &ends, uncommitted, upstream),
        Replayed::Until(handover) => match driver.begin_rebase(handover, &uncommitted, upstream)? {
            Beginning::Begun(after_git) => driver.take_over_from_git(after_git),
            Beginning::Refused(refusal) => Err(cancel_run(repo, driver.run, refusal)),
        },
    }
}

/// Returns whether there were any, since closing them may have returned files.
fn close_earlier_runs(
    repo: &LockedRepo,
    overview: Overview,
    new: &mut Run,
    outcome: &mut Outcome,
) -> Result<bool> {
    let overview = tidy_up(repo, overview, outcome)?;
    let any = !overview.open.is_empty() || !overview.damaged.is_empty();
    for (mut run, end) in overview.open {
        if end == End::Completed {
            new.waive(Code::UnverifiedRun, None);
            ending::give_back(repo, &mut run, outcome)?;
            run.write_backup_refs(repo)?;
            run.save(repo)?;
            journal::close_marker(repo, &run.id)?;
        } else {
            ending::close_aborted(repo, run, outcome)?;
        }
    }
    for (id, _) in overview.damaged {
        ending::close_damaged(repo, &id, outcome)?;
    }
    (outcome.ended, outcome.set_aside) = (None, Vec::new());
    Ok(any)
}
