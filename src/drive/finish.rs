//! Closing the runs that ended while we were not looking, and waiving what a verdict found.

use super::outcome::Outcome;
use super::session::Session;
use super::tidy::tidy_up;
use super::{End, Overview, ending, guards, latest_run};
use crate::journal::{Phase, aside};
use crate::model::{Allow, Call, Code, Failure, Result, VerbName};
use crate::sequencer::{Block, Operation, Stop};
use crate::verdict::Audit;

pub fn finish(session: &Session, allow: &Allow) -> Result<Outcome> {
    let repo = session.repo;
    let overview = Overview::read(repo)?;
    let situation = &overview.situation;
    let is_rebasing = situation.rebase.is_some() || situation.operation == Some(Operation::Rebase);
    if is_rebasing && !matches!(situation.stop, Stop::Blocked(Block::HalfStarted)) {
        return Err(guards::refuse(
            repo,
            situation,
            Code::InProgress,
            "The rebase has not ended yet.",
        ));
    }
    if overview.interrupted_undo().is_some() {
        overview.require_settled()?;
    }
    if let Some((_, failure)) = overview.damaged.first()
        && !allow.covers(Code::UnverifiedRun, &[])
    {
        let message = format!(
            "{} To keep the branch as it is, with no verdict, allow unverified_run; `verify` \
             needs no journal.",
            failure.message
        );
        return Err(Failure {
            message,
            ..failure.clone()
        });
    }
    let was_open = is_rebasing || !overview.open.is_empty() || !overview.damaged.is_empty();
    let mut outcome = Outcome::default();
    let overview = tidy_up(repo, overview, &mut outcome)?;
    for (id, _) in &overview.damaged {
        ending::close_damaged(repo, id, &mut outcome)?;
    }
    for (mut run, end) in overview.open {
        if end == End::Completed {
            run.write_backup_refs(repo)?;
            outcome = ending::conclude(repo, run, Some(allow), outcome)?;
        } else if end == End::Abandoned && !allow.covers(Code::UnverifiedRun, &[]) {
            // The run stays open, so that `abort` still leads home. A stash cannot be merged into a
            // conflict.
            if overview.situation.index.unmerged.is_empty() {
                ending::give_back(repo, &mut run, &mut outcome)?;
            }
            outcome.remarks.needs_attention = true;
        } else {
            ending::close_aborted(repo, run, &mut outcome)?;
        }
    }
    if was_open {
        return Ok(outcome);
    }

    let Some(run) = latest_run(&repo.env, &overview.situation.head) else {
        let message = "No run has been made on this branch. `verify` audits a rebase that was \
            made without one.";
        return Err(
            Failure::new(Code::NothingInProgress, message).next(Call::new(VerbName::Status))
        );
    };
    if matches!(run.phase(), Phase::Verified | Phase::Ended) && run.new_tip().is_some() {
        let (verdict, warnings) = Audit::of(&run).judge(repo)?;
        outcome.remarks.needs_attention = !verdict.ok;
        outcome.remarks.warnings = warnings;
        outcome.verdict = Some(verdict);
    }
    Ok(Outcome {
        set_aside: aside::list(&repo.env, &run.id),
        ended: Some(run),
        ..outcome
    })
}
