//! Giving up, and returning to the start. Whatever that would destroy is saved first.

use super::{
    Driven, End, Session, Standing, UndoRequest, ending, guards,
    hidden::{self, HiddenEdits},
    other, skip, stash, undo,
};
use crate::{
    git::{Repo, short_ref},
    journal::{self, aside, backup},
    model::{Allow, Call, Code, Failure, Result},
    state::{Discarding, Operation, Situation},
};

pub fn abort(session: &Session, allow: &Allow) -> Result<Driven> {
    HiddenEdits::read(session.repo)?.restore(session.repo, abort_whatever_runs(session, allow)?)
}

fn abort_whatever_runs(session: &Session, allow: &Allow) -> Result<Driven> {
    let repo = session.repo;
    let before = Standing::read(repo)?;
    let had_rebase = before.situation.operation == Some(Operation::Rebase);
    let standing = ending::quit_half_started(repo, before, &mut Driven::default())?;
    match standing.situation.operation {
        Some(Operation::Rebase) => abort_rebase(repo, standing, allow),
        None if had_rebase || !standing.open.is_empty() || !standing.damaged.is_empty() => {
            close_ended(session, standing, allow)
        }
        _ => other::abort(repo, &standing.situation),
    }
}

fn abort_rebase(repo: &Repo, standing: Standing, allow: &Allow) -> Result<Driven> {
    let situation: &Situation = &standing.situation;
    let mut driven = Driven::default();
    let moved = guards::moved_branch(repo, situation)?;
    if let Some((name, tip)) = &moved
        && !allow.covers(Code::BranchMoved, &[*tip])
    {
        let message = format!(
            "{} has moved to {} since the rebase began, and aborting would reset it over that. Allow branch_moved to abort anyway: the newer tip is then kept as a backup.",
            short_ref(name),
            repo.commit(*tip)?
        );
        return Err(Failure::new(Code::BranchMoved, message).next(Call::new("abort").allow(Code::BranchMoved)));
    }
    let start = [repo.sequencer_dir(), repo.apply_dir()].iter().find_map(|dir| dir.id("orig-head"));
    driven.saved = Some(skip::save_before_reset(repo, "abort", start)?);
    skip::save_commits_left_behind(repo, situation, &mut driven)?;
    if let Some((name, tip)) = moved {
        let kept = backup::save_tip(repo, tip)?;
        driven.warn("branch_moved", format!("The newer tip of {} is kept in {kept}.", short_ref(&name)));
    }
    let (id, mut run) = (journal::current_id(repo), standing.current);
    run.iter_mut().flat_map(|run| &mut run.autostash).for_each(|stash| stash.with_git = false);
    // The way home needs no journal.
    if let Some(Err(failure)) = run.as_ref().map(|run| run.save(repo)) {
        driven.warn("journal_unwritable", failure.message);
        run = None;
    }
    // Git would return the stash without its index.
    if let Some(id) = &id {
        stash::take_stash_from_git(repo, id)?;
    }
    skip::discard_leftovers(repo, situation, &mut driven)?;
    // Git would refuse to abort over an untracked file.
    let in_the_way = aside::in_the_way_of_reset(repo, &[start])?;
    let id =
        id.map_or_else(|| (!in_the_way.is_empty()).then(|| journal::new_id(repo)).transpose(), |id| Ok(Some(id)))?;
    id.iter().try_for_each(|id| aside::move_away(repo, id, &in_the_way))?;
    situation.rebase.clone().map(|mut rebase| rebase.begin_discarding(Discarding::Abort)).transpose()?;
    hidden::clear_for_checkout(repo, start)?;
    repo.step_operation("rebase", "--abort", false)?.success()?;
    match (run, id) {
        (Some(run), _) => ending::close_aborted(repo, run, &mut driven)?,
        (None, Some(id)) => ending::close_damaged(repo, &id, &mut driven)?,
        (None, None) => {}
    }
    Ok(driven)
}

/// Git's rebase is already gone.
fn close_ended(session: &Session, standing: Standing, allow: &Allow) -> Result<Driven> {
    let moved = standing.open.iter().rev().find(|(_, end)| *end != End::Aborted).map(|(run, _)| &run.id);
    if let Some(id) = moved.or(standing.damaged.last().map(|(id, _)| id)) {
        let request = UndoRequest { id: Some(id.clone()), redo: false, allow: allow.clone() };
        return undo::undo(session, &request).map(|(driven, _)| driven);
    }
    let mut driven = Driven::default();
    standing.open.into_iter().try_for_each(|(run, _)| ending::close_aborted(session.repo, run, &mut driven))?;
    Ok(driven)
}
