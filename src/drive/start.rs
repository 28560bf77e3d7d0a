//! Beginning a run. The journal and the backup exist before anything moves.

use super::driver::Driver;
use super::ended::End;
use super::{Driven, Session, Standing, ending, guards, stash};
use crate::git::{LockedRepo, Repo};
use crate::journal::{self, Run, backup, forget_run};
use crate::model::{Allow, Call, Code, Failure, Result, VerbName, WarningCode, list};
use crate::plan::{Plan, Uncommitted};
use crate::rewrite::Progress;
use crate::sequencer::{Block, Stop};
use crate::verdict::Audit;

/// Why no run can start here now, whatever its plan.
pub fn readiness(repo: &Repo, standing: &Standing, allow: &Allow) -> Option<Failure> {
    let situation = &standing.situation;
    if situation.operation.is_some() && !matches!(situation.stop, Stop::Blocked(Block::HalfStarted))
    {
        return Some(guards::refuse(
            repo,
            situation,
            Code::InProgress,
            "Something is already in progress here.",
        ));
    }
    if let Some((run, _)) = standing.interrupted_undo() {
        let message = "An undo was interrupted. Complete it first.";
        return Some(Failure::new(Code::InProgress, message).next(super::undo::repeat(run)));
    }
    if allow.covers(Code::UnverifiedRun, &[]) {
        return None;
    }
    if standing.abandoned().is_some() {
        let message = "The last run here was ended halfway, and has left HEAD detached. `abort` returns to its start.";
        return Some(Failure::new(Code::UnverifiedRun, message).next(Call::new(VerbName::Abort)));
    }
    let why = match standing.damaged.first() {
        Some((_, failure)) => failure.message.clone(),
        None => standing.unverified().map(|_| "The last run on this branch has ended, and its verdict is not ok or not yet taken. Take it with `finish`, or go back with `undo`.")?.into(),
    };
    Some(
        Failure::new(Code::UnverifiedRun, why).next(Call::new(if standing.damaged.is_empty() {
            VerbName::Finish
        } else {
            VerbName::Status
        })),
    )
}

/// `standing` must be ready, and read under the session's lock.
pub fn start(session: &Session, standing: Standing, mut plan: Plan) -> Result<Driven> {
    let repo = session.repo;
    if let Some(problem) = plan.problems.first() {
        return Err(problem.clone());
    }
    let mut driven = Driven {
        warnings: std::mem::take(&mut plan.warnings),
        ..Driven::default()
    };
    if close_earlier_runs(repo, standing, &mut plan.run, &mut driven)? {
        plan.uncommitted = Uncommitted::find(
            repo,
            plan.run.series(),
            &plan.forecast,
            &plan.uncommitted.stay_local,
        )?;
    }
    if plan.changes_nothing(repo)? {
        driven.verdict = Some(Audit::of(&plan.run).judge(repo)?.0);
        return Ok(driven);
    }

    let mut driver = Driver {
        driven,
        answers: plan.answers,
        ..Driver::new(session, plan.run)
    };
    let handover =
        driver.replay_in_memory(Progress::new(driver.run.series(), driver.run.series().onto))?;
    // The replay may have taken long.
    repo.refs.require_head(&driver.run.series().old_head())?;
    open_journal(repo, &mut driver.run, &plan.uncommitted)?;
    let refusal = match put_away(repo, &driver.run, &plan.uncommitted) {
        Err(failure) => failure,
        Ok(()) => match driver.launch(handover, plan.upstream_name.as_deref())? {
            Ok(handed) => return driver.carry_on(handed),
            Err(refusal) => refusal,
        },
    };
    Err(take_back(repo, driver.run, refusal))
}

/// Gives the run its id and its record of the uncommitted changes. No file is touched yet.
pub fn open_journal(
    repo: &LockedRepo,
    run: &mut Run,
    Uncommitted { dirty, hidden, .. }: &Uncommitted,
) -> Result<()> {
    let stash = (!dirty.is_empty()).then(|| stash::record(repo, &run.series().old_head(), hidden));
    run.set_autostash(stash.transpose()?);
    run.id = journal::new_id(repo)?;
    run.save(repo)
        .inspect_err(|_| drop(forget_run(repo, &run.id)))
}

/// Writes the backup, and gets all that is uncommitted out of the run's way.
pub fn put_away(
    repo: &LockedRepo,
    run: &Run,
    Uncommitted {
        dirty,
        looks_modified,
        room,
        ..
    }: &Uncommitted,
) -> Result<()> {
    run.write_backup_refs(repo)?;
    room.make(repo, &run.id)?;
    run.autostash()
        .map(|stash| stash::take_away(repo, &run.id, stash.commit, dirty))
        .transpose()?;
    if *looks_modified || !dirty.is_empty() {
        repo.clear_false_modifications().map(drop)
    } else {
        Ok(())
    }
}

/// Returns whether there were any, since closing them may have returned files.
fn close_earlier_runs(
    repo: &LockedRepo,
    standing: Standing,
    new: &mut Run,
    driven: &mut Driven,
) -> Result<bool> {
    let standing = ending::quit_half_started(repo, standing, driven)?;
    let any = !standing.open.is_empty() || !standing.damaged.is_empty();
    for (mut run, end) in standing.open {
        if end == End::Completed {
            new.waive(Code::UnverifiedRun, None);
            ending::give_back(repo, &mut run, driven)?;
            run.write_backup_refs(repo)
                .and_then(|()| run.save(repo))
                .and_then(|()| journal::close_marker(repo, &run.id))?;
        } else {
            ending::close_aborted(repo, run, driven)?;
        }
    }
    for (id, _) in standing.damaged {
        ending::close_damaged(repo, &id, driven)?;
    }
    (driven.ended, driven.set_aside) = (None, Vec::new());
    Ok(any)
}

/// Git would not begin, as when the `pre-rebase` hook says no. All goes back to how it was.
pub fn take_back(repo: &LockedRepo, mut run: Run, refusal: Failure) -> Failure {
    let mut driven = Driven::default();
    let undone = ending::give_back(repo, &mut run, &mut driven).and_then(|()| {
        driven
            .warnings
            .retain(|warning| warning.code() != WarningCode::CheckoutCutShort);
        if driven.warnings.is_empty() {
            backup::delete(
                repo,
                &backup::list(repo)?
                    .into_iter()
                    .filter(|kept| kept.id == run.id)
                    .collect::<Vec<_>>(),
            )?;
            forget_run(repo, &run.id)?;
        }
        Ok(())
    });
    match undone {
        Ok(()) if driven.warnings.is_empty() => refusal,
        _ => {
            let left = list(&driven.warnings);
            Failure {
                message: format!(
                    "{} Not everything could be put back. {left}",
                    refusal.message
                ),
                ..refusal
            }
            .next(Call::new(VerbName::Status))
        }
    }
}
