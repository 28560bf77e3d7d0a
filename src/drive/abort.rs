//! Giving up, and returning to the start. Whatever that would destroy is saved first.

use super::discard::Discard;
use super::{
    Driven, End, Session, Standing, UndoRequest, ending, guards, landing, other, skip, stash, undo,
};
use crate::git::{Head, LockedRepo, RefUpdate, short_ref};
use crate::journal::{self, Room, Run, backup};
use crate::model::{Allow, Call, Code, Failure, Id, Result, VerbName, Warning};
use crate::sequencer::{Discarding, Operation, Situation, StateFile};

pub fn abort(session: &Session, allow: &Allow) -> Result<Driven> {
    let repo = session.repo;
    let before = Standing::read(repo)?;
    let had_rebase = before.situation.operation == Some(Operation::Rebase);
    let standing = ending::quit_half_started(repo, before, &mut Driven::default())?;
    if let Some(run) = standing.abandoned() {
        return return_from_abandoned(repo, run.clone(), &standing.situation.head);
    }
    match standing.situation.operation {
        Some(Operation::Rebase) => abort_rebase(repo, standing, allow),

        None if had_rebase || !standing.open.is_empty() || !standing.damaged.is_empty() => {
            close_ended(session, standing, allow)
        }
        _ => other::abort(repo, &standing.situation),
    }
}

fn abort_rebase(repo: &LockedRepo, standing: Standing, allow: &Allow) -> Result<Driven> {
    let situation: &Situation = &standing.situation;
    let mut driven = Driven::default();
    let moved = guards::moved_branch(repo, situation)?;
    if let Some((name, tip)) = &moved
        && !allow.covers(Code::BranchMoved, &[*tip])
    {
        let message = format!(
            "{} has moved to {} since the rebase began, and aborting would reset it over that. Allow branch_moved to abort anyway: the newer tip is then kept as a backup.",
            short_ref(name),
            repo.store.commit(*tip)?
        );
        return Err(Failure::new(Code::BranchMoved, message)
            .next(Call::new(VerbName::Abort).allow(Code::BranchMoved)));
    }
    let start = repo.env.rebase_dir().id(StateFile::OrigHead);
    let discard = Discard::save(repo, "abort", start)?;
    driven.saved = Some(discard.saved.clone());
    skip::save_commits_left_behind(repo, situation, &mut driven)?;
    if let Some((name, tip)) = &moved {
        let kept = backup::save_tip(repo, *tip)?;
        driven.warn(Warning::NewerTipKept {
            branch: short_ref(name).into(),
            kept,
        });
    }
    let (id, mut run) = (journal::current_id(repo), standing.current);
    if let Some(run) = &mut run {
        run.set_stash_with_git(false);
    }
    // The way home needs no journal.
    if let Some(Err(failure)) = run.as_ref().map(|run| run.save(repo)) {
        driven.warn(Warning::JournalUnwritable(failure));
        run = None;
    }
    // Git would return the stash without its index.
    if let Some(id) = &id {
        stash::take_stash_from_git(repo, id)?;
    }
    skip::discard_leftovers(repo, situation, &mut driven)?;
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
            // Nothing is left for git to reset. Only its `--abort` applies a stash that it made itself.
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
        Some(run) => ending::close_aborted(repo, run, &mut driven)?,
        None => ending::close_damaged(repo, &id, &mut driven)?,
    }
    Ok(driven)
}

/// Attaches HEAD, which is at `start` already, to its branch. That goes back from `moved`, or is made again if it is gone.
fn return_to_branch(
    repo: &LockedRepo,
    branch: Option<&str>,
    start: Id,
    moved: Option<Id>,
) -> Result<()> {
    repo.set_pseudo_refs(&[("REBASE_HEAD", None)])?;
    let Some(branch) = branch else { return Ok(()) };
    let from = repo.refs.lookup(branch)?.map(|_| moved.unwrap_or(start));
    let update = RefUpdate {
        name: branch.into(),
        from,
        to: Some(start),
    };
    repo.update_refs(&[update], &format!("rebase (abort): returning to {branch}"))?;
    repo.attach_head(branch, "abort")
}

/// Git's record of the rebase is gone, and HEAD is still detached among the run's commits.
fn return_from_abandoned(repo: &LockedRepo, run: Run, head: &Head) -> Result<Driven> {
    let mut driven = Driven::default();
    // A branch that has moved on since is not the run's to put back.
    let branch = run.series().branch.as_deref();
    let home = branch
        .map(|branch| repo.refs.lookup(branch))
        .transpose()?
        .flatten()
        .unwrap_or(run.series().old_tip);
    match head.commit {
        // `finish` has given the user's changes back, so they come along.
        Some(half) if run.autostash().is_some_and(|stash| stash.returned) => {
            landing::InTheWay::find(repo, half, home, |_| false)?
                .refuse_until_stashed(repo, Call::new(VerbName::Abort))?;
            let kept = backup::save_tip(repo, half)?;
            driven.warn(Warning::RunCommitsKept {
                tip: repo.store.commit(half)?.to_ref(),
                kept,
            });
            let update = RefUpdate {
                name: "HEAD".into(),
                from: Some(half),
                to: Some(home),
            };
            landing::land(repo, &run.id, head, &[update], "rebase-safe: abort")?;
        }
        _ => {
            let discard = Discard::save(repo, "abort", Some(home))?;
            discard.reset(repo, &run.id, head, home)?;
            driven.saved = Some(discard.saved);
        }
    }
    return_to_branch(repo, branch, home, None)?;
    ending::close_aborted(repo, run, &mut driven).map(|()| driven)
}

/// Git's rebase is already gone.
fn close_ended(session: &Session, standing: Standing, allow: &Allow) -> Result<Driven> {
    let moved = standing
        .open
        .iter()
        .rev()
        .find(|(_, end)| !matches!(end, End::Aborted | End::Abandoned))
        .map(|(run, _)| &run.id);
    if let Some(id) = moved.or(standing.damaged.last().map(|(id, _)| id)) {
        let request = UndoRequest {
            id: Some(id.clone()),
            allow: allow.clone(),
            ..UndoRequest::default()
        };
        return undo::undo(session, &request).map(|(driven, _)| driven);
    }
    let mut driven = Driven::default();
    standing
        .open
        .into_iter()
        .try_for_each(|(run, _)| ending::close_aborted(session.repo, run, &mut driven))?;
    Ok(driven)
}
