//! Giving up, and returning to the start. Whatever that would destroy is saved first.

use super::abandoned::{return_from_abandoned, return_to_branch};
use super::outcome::Outcome;
use super::session::Session;
use super::tidy::tidy_up;
use super::{End, Overview, UndoRequest, ending, guards, other, skip, undo};
use crate::checkout::{Discard, Room, take_stash_from_git};
use crate::conflict;
use crate::git::{LockedRepo, short_ref};
use crate::journal::{self, backup};
use crate::model::{Allow, Call, Code, Failure, Result, VerbName, Warning};
use crate::sequencer::{Discarding, Operation, Situation, StateFile};

pub fn abort(session: &Session, allow: &Allow) -> Result<Outcome> {
    let repo = session.repo;
    let before = Overview::read(repo)?;
    let had_run = before.situation.operation == Some(Operation::Rebase)
        || before.interrupted_landing().is_some();
    let mut tidied = Outcome::default();
    let overview = tidy_up(repo, before, &mut tidied)?;
    if tidied.ended.is_some() {
        return Ok(tidied);
    }
    if let Some(run) = overview.abandoned() {
        return return_from_abandoned(repo, run.clone(), &overview.situation.head);
    }
    match overview.situation.operation {
        Some(Operation::Rebase) => abort_rebase(repo, overview, allow),

        None if had_run || !overview.open.is_empty() || !overview.damaged.is_empty() => {
            close_ended(session, overview, allow)
        }
        _ => other::abort(repo, &overview.situation),
    }
}

fn abort_rebase(repo: &LockedRepo, overview: Overview, allow: &Allow) -> Result<Outcome> {
    let situation: &Situation = &overview.situation;
    let mut outcome = Outcome::default();
    let moved = guards::moved_branch(repo, situation)?;
    if let Some((name, tip)) = &moved
        && !allow.covers(Code::BranchMoved, &[*tip])
    {
        let message = format!(
            "{} has moved to {} since the rebase began, and aborting would reset it over that. \
             Allow branch_moved to abort anyway: the newer tip is then kept as a backup.",
            short_ref(name),
            repo.store.commit(*tip)?
        );
        return Err(Failure::new(Code::BranchMoved, message)
            .next(Call::new(VerbName::Abort).allow(Code::BranchMoved)));
    }
    if let Some((run, rebase)) = overview.current.as_ref().zip(situation.rebase.as_ref()) {
        conflict::remember_committed(repo, run, &rebase.rewritten);
    }
    conflict::remember_abandoned(repo, situation);
    let start = repo.env.rebase_dir().id(StateFile::OrigHead);
    let discard = Discard::save(repo, "abort", start)?;
    outcome.saved = Some(discard.saved.clone());
    skip::save_commits_left_behind(repo, situation, &mut outcome)?;
    if let Some((name, tip)) = &moved {
        let kept = backup::save_tip(repo, *tip)?;
        outcome.remarks.warn(Warning::NewerTipKept {
            branch: short_ref(name).into(),
            kept,
        });
    }
    let (id, mut run) = (journal::current_id(&repo.env), overview.current);
    if let Some(run) = &mut run {
        run.set_stash_with_git(false);
    }
    // The way home needs no journal.
    if let Some(Err(failure)) = run.as_ref().map(|run| run.save(repo)) {
        outcome.remarks.warn(Warning::JournalUnwritable(failure));
        run = None;
    }
    // Git would return the stash without its index.
    if let Some(id) = &id {
        take_stash_from_git(repo, id)?;
    }
    skip::discard_leftovers(repo, situation, &mut outcome)?;
    let id = id.map_or_else(|| journal::new_id(repo), Ok)?;
    match situation.rebase.clone() {
        Some(mut rebase) => {
            rebase.begin_discarding(repo, Discarding::Abort)?;
            discard.reset(repo, &id, &situation.head, rebase.orig_head)?;
            return_to_branch(
                repo,
                rebase.branch.as_deref(),
                rebase.orig_head,
                moved.map(|(_, tip)| tip),
            )?;
            // Nothing is left for git to reset. Only its `--abort` applies a stash that it made
            // itself.
            let flag = if rebase.dir.has(StateFile::Autostash) {
                "--abort"
            } else {
                "--quit"
            };
            repo.step_operation("rebase", flag, false)?.success()?;
        }
        None => {
            Room::for_git_reset(repo, start)?.make(repo, &id)?;
            discard.around(repo, || {
                repo.step_operation("rebase", "--abort", false)?.success()
            })?;
        }
    }
    match run {
        Some(run) => ending::close_aborted(repo, run, &mut outcome)?,
        None => ending::close_damaged(repo, &id, &mut outcome)?,
    }
    Ok(outcome)
}

/// Git's rebase is already gone.
fn close_ended(session: &Session, overview: Overview, allow: &Allow) -> Result<Outcome> {
    let moved = overview
        .open
        .iter()
        .rev()
        .find(|(_, end)| !matches!(end, End::Aborted | End::Abandoned))
        .map(|(run, _)| &run.id);
    if let Some(id) = moved.or(overview.damaged.last().map(|(id, _)| id)) {
        let request = UndoRequest {
            id: Some(id.clone()),
            allow: allow.clone(),
            ..UndoRequest::default()
        };
        return undo::undo(session, &request).map(|(outcome, _)| outcome);
    }
    let mut outcome = Outcome::default();
    overview
        .open
        .into_iter()
        .try_for_each(|(run, _)| ending::close_aborted(session.repo, run, &mut outcome))?;
    Ok(outcome)
}
