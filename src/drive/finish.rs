//! Closing the runs that ended while we were not looking, and waiving what a verdict found.

use super::{Driven, End, Session, Standing, ending, guards, latest_run};
use crate::journal::{Phase, aside};
use crate::model::{Allow, Call, Code, Failure, Result, VerbName};
use crate::sequencer::{Block, Operation, Stop};
use crate::verdict::Audit;

pub fn finish(session: &Session, allow: &Allow) -> Result<Driven> {
    let repo = session.repo;
    let standing = Standing::read(repo)?;
    let situation = &standing.situation;
    let is_rebasing = situation.rebase.is_some() || situation.operation == Some(Operation::Rebase);
    if is_rebasing && !matches!(situation.stop, Stop::Blocked(Block::HalfStarted)) {
        return Err(guards::refuse(
            repo,
            situation,
            Code::InProgress,
            "The rebase has not ended yet.",
        ));
    }
    if let Some((run, _)) = standing.interrupted_undo() {
        return Err(Failure::new(
            Code::InProgress,
            "An undo was interrupted. Complete it first.",
        )
        .next(super::undo::repeat(run)));
    }
    if let Some((_, failure)) = standing
        .damaged
        .first()
        .filter(|_| !allow.covers(Code::UnverifiedRun, &[]))
    {
        let message = format!(
            "{} To keep the branch as it is, with no verdict, allow unverified_run; `verify` needs no journal.",
            failure.message
        );
        return Err(Failure {
            message,
            ..failure.clone()
        });
    }
    let was_open = is_rebasing || !standing.open.is_empty() || !standing.damaged.is_empty();
    let mut driven = Driven::default();
    let standing = ending::quit_half_started(repo, standing, &mut driven)?;
    for (id, _) in &standing.damaged {
        ending::close_damaged(repo, id, &mut driven)?;
    }
    for (mut run, end) in standing.open {
        if end == End::Completed {
            run.write_backup_refs(repo)?;
            driven = ending::conclude(repo, run, Some(allow), driven)?;
        } else if end == End::Abandoned && !allow.covers(Code::UnverifiedRun, &[]) {
            // The run stays open, so that `abort` still leads home. A stash cannot be merged into a conflict.
            if standing.situation.index.unmerged.is_empty() {
                ending::give_back(repo, &mut run, &mut driven)?;
            }
            driven.needs_attention = true;
        } else {
            ending::close_aborted(repo, run, &mut driven)?;
        }
    }
    if was_open {
        return Ok(driven);
    }

    let Some(run) = latest_run(repo, &standing.situation.head) else {
        let message = "No run has been made on this branch. `verify` audits a rebase that was made without one.";
        return Err(
            Failure::new(Code::NothingInProgress, message).next(Call::new(VerbName::Status))
        );
    };
    if matches!(run.phase(), Phase::Verified | Phase::Ended) && run.new_tip().is_some() {
        let (verdict, warnings) = Audit::of(&run).judge(repo)?;
        driven = Driven {
            needs_attention: !verdict.ok,
            verdict: Some(verdict),
            warnings,
            ..driven
        };
    }
    Ok(Driven {
        set_aside: aside::list(repo, &run.id),
        ended: Some(run),
        ..driven
    })
}
