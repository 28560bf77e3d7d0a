//! Beginning a run. The journal and the backup exist before it moves anything.

use super::by_git::Beginning;
use super::driver::Driver;
use super::ended::End;
use super::ending::{self, cancel_run};
use super::outcome::Outcome;
use super::session::Session;
use super::tidy::tidy_up;
use super::{Overview, guards};
use crate::git::{LockedRepo, Repo};
use crate::journal::Phase;
use crate::journal::backup::forget_with_backup;
use crate::journal::{self, Run};
use crate::model::Warning;
use crate::model::{Allow, Call, Code, Failure, Result, VerbName};
use crate::plan::Plan;
use crate::sequencer::{Block, Stop};
use crate::sequencer::{Handover, Task};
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
    for (run, _) in overview
        .open
        .iter()
        .filter(|(_, end)| *end == End::Completed)
    {
        // A run that plain git completed is only waiting for its verdict.
        let found = match Audit::of(run).judge(repo) {
            Ok((verdict, _)) if verdict.ok => continue,
            Ok((verdict, _)) => format!("with {}", verdict.findings_in_words()),
            Err(failure) => format!("and has no verdict ({})", failure.message),
        };
        let message = format!(
            "The last run on this branch has ended {found}. `finish` shows its verdict and \
             can accept a finding, and `undo` goes back."
        );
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
        plan.look_at_files_again(repo)?;
    }
    let changes_nothing = plan.changes_nothing(&repo.store)?;
    let Plan {
        run,
        checked_out,
        mut upstream_name,
        branch_name,
        mut uncommitted,
        forecast,
        known_trees,
        ..
    } = plan;
    let seen = run.series().old_head();
    let mut driver = Driver {
        outcome,
        known_trees,
        ..Driver::new(session, run)
    };
    let replayed = (!changes_nothing)
        .then(|| driver.replay_from_the_start())
        .transpose()?;
    // The replay may have taken long.
    repo.refs.require_head(&checked_out)?;

    // The hook hears of BRANCH, and can refuse before the switch.
    if let Some(branch) = branch_name
        && !changes_nothing
    {
        driver.run_pre_rebase(
            &[upstream_name.as_deref().unwrap_or("--root"), &branch],
            &checked_out,
            &mut uncommitted,
        )?;
        driver.run.options.git.skips_pre_rebase = true;
    }
    if checked_out != seen {
        // Git only has to find a commit by this name now, and `HEAD~2` would mean another.
        upstream_name = driver.run.series().old_base.map(|base| base.to_string());
        uncommitted = match driver.switch_to_branch(&checked_out, &uncommitted, &forecast) {
            Ok(left) => left,
            Err(failure) => return Err(cancel_run(repo, driver.run, failure)),
        };
    }

    let upstream = upstream_name.as_deref();
    match replayed {
        None => leave_unchanged(repo, driver.run, driver.outcome),
        Some(Handover {
            progress,
            task: Task::Finish,
        }) => driver.land_directly(&seen, progress, uncommitted, upstream),
        Some(handover) => match driver.begin_rebase(handover, &uncommitted, upstream)? {
            Beginning::Begun(after_git) => driver.take_over_from_git(after_git),
            Beginning::Refused(refusal) => Err(cancel_run(repo, driver.run, refusal)),
        },
    }
}

/// Ends a run that has nothing to do. It has a journal only if it had to switch branches.
fn leave_unchanged(repo: &LockedRepo, mut run: Run, mut outcome: Outcome) -> Result<Outcome> {
    outcome.verdict = Some(Audit::of(&run).judge(repo)?.0);
    if !run.id.is_empty() {
        ending::give_back(repo, &mut run, &mut outcome)?;
        let is_all_back = outcome.set_aside.iter().all(|file| file.restored)
            && run.autostash().is_none_or(|stash| !stash.conflicted);
        if is_all_back {
            forget_with_backup(repo, &run.id)?;
        } else {
            ending::close_aborted(repo, run, &mut Outcome::default())?;
        }
    }
    Ok(outcome)
}

/// Returns whether there were any, since closing them may have returned files.
pub(super) fn close_earlier_runs(
    repo: &LockedRepo,
    overview: Overview,
    new: &mut Run,
    outcome: &mut Outcome,
) -> Result<bool> {
    let overview = tidy_up(repo, overview, outcome)?;
    let any = !overview.open.is_empty() || !overview.damaged.is_empty();
    for (mut run, end) in overview.open {
        if end == End::Completed {
            match Audit::of(&run).judge(repo) {
                Ok((verdict, _)) if verdict.ok => {
                    run.enter(Phase::Verified);
                    outcome.remarks.warn(Warning::EarlierRunClosed {
                        id: run.id.clone(),
                        closing_words: verdict.closing_words(),
                    });
                }
                _ => new.waive(Code::UnverifiedRun, None),
            }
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
