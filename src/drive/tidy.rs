//! Clearing up after a call that was killed between two states.

use super::ending;
use super::outcome::Outcome;
use super::overview::Overview;
use crate::checkout::{PartialCheckout, take_stash_from_git};
use crate::git::{LockedRepo, ReflogEntry};
use crate::journal::Phase;
use crate::model::Result;
use crate::sequencer::{Block, Operation, Rebase, Stop};
use crate::transaction::{move_carried_branches, settle_landing};

/// Settles a landing or a rebase that was left half made, and reads the state again.
pub fn tidy_up(repo: &LockedRepo, overview: Overview, outcome: &mut Outcome) -> Result<Overview> {
    if overview
        .situation
        .operation
        .is_none_or(|operation| operation == Operation::Unknown)
        && let Some(run) = overview.interrupted_landing()
    {
        let mut run = run.clone();
        settle_landing(repo, &mut run, &mut outcome.remarks)?;
        if run.phase() == Phase::Landing {
            ending::close_aborted(repo, run, outcome)?;
        } else {
            run.save(repo)?;
        }
        return Overview::read(repo);
    }
    quit_half_started(repo, overview, outcome)
}

/// Clears away a rebase that git was setting up, or clearing away itself, when it was stopped.
fn quit_half_started(
    repo: &LockedRepo,
    overview: Overview,
    outcome: &mut Outcome,
) -> Result<Overview> {
    if !matches!(overview.situation.stop, Stop::Blocked(Block::HalfStarted)) {
        return Ok(overview);
    }
    PartialCheckout::of(repo, &overview.situation)?.clear(repo, &mut outcome.remarks)?;
    if let Some(rebase) = &overview.situation.rebase {
        complete_refs(repo, rebase)?;
    }
    if let Some(mut run) = overview
        .current
        .filter(|run| run.autostash().is_some_and(|stash| stash.with_git))
    {
        run.set_stash_with_git(false);
        run.save(repo)?;
        take_stash_from_git(repo, &run.id)?;
    }
    repo.step_operation("rebase", "--quit", false)?.success()?;
    Overview::read(repo)
}

/// If git got as far as moving the branch, this does what it would have done next.
fn complete_refs(repo: &LockedRepo, rebase: &Rebase) -> Result<()> {
    let (head, Some(branch)) = (repo.refs.head()?, &rebase.branch) else {
        return Ok(());
    };
    if head.branch.is_none() {
        repo.attach_head(branch, "finish")?;
    }
    let is_finish =
        |entry: &ReflogEntry| entry.id != rebase.orig_head && entry.message.contains("(finish)");
    if !repo.refs.reflog(branch, 1)?.iter().any(is_finish) {
        return Ok(());
    }
    move_carried_branches(repo, &rebase.dir.carried_refs()).map(drop)
}
