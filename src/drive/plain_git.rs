//! Runs that plain git completes, as the hooks of `setup --hooks` meet them.

use super::by_hand::note_work_by_hand;
use super::ended::{End, end_of};
use super::ending;
use super::outcome::Outcome;
use super::overview::is_under_way_elsewhere;
use crate::git::{LockedRepo, Repo};
use crate::journal::{self, Phase, Run};
use crate::model::{Id, Result};
use crate::rewrite::RefMove;
use crate::sequencer::Situation;
use crate::verdict::Audit;

/// Gives the rebase that git is ending at `tip` its backup, and takes its verdict. Git still has
/// its own files then. It has yet to move the carried branches, and to return an autostash.
pub fn conclude_for_plain_git(
    repo: &LockedRepo,
    situation: &Situation,
    tip: Id,
) -> Result<Outcome> {
    let mut run = journal::peek_run(repo, situation)?;
    close_runs_taken_back(repo, &run)?;
    if !run.id.is_empty() {
        journal::follow_plain_git(repo, &mut run);
    }
    run.adopt_rebase(repo)?;
    let carried = repo.env.rebase_dir().carried_refs();
    let left_at = |moved: &RefMove| match carried.iter().find(|carried| carried.name == moved.name)
    {
        _ if moved.name == run.series().ref_name() => Some(tip),
        // Git deletes a branch whose `update-ref` step was never made.
        Some(carried) => carried.after,
        None => moved.before,
    };
    let ends: Vec<RefMove> = run
        .refs()
        .iter()
        .map(|moved| RefMove {
            after: left_at(moved),
            ..moved.clone()
        })
        .collect();
    run.set_refs_left(ends);
    run.write_backup_refs(repo)?;
    if run.autostash().is_none_or(|stash| stash.returned) {
        return ending::conclude(repo, run, None, Outcome::default());
    }

    // The run stays open, so that the next verb can complete git's return of the stash.
    run.enter(Phase::Ended);
    note_work_by_hand(repo, &mut run)?;
    run.save(repo)?;
    let (verdict, warnings) = Audit::of(&run).judge(repo)?;
    Ok(Outcome {
        verdict: Some(verdict),
        ended: Some(run),
        ..Outcome::with_warnings(warnings)
    })
}

/// The open runs that have moved their branch, in every worktree.
pub fn completed_runs(repo: &Repo) -> Result<Vec<Run>> {
    let mut completed = Vec::new();
    for mut run in journal::open_runs(&repo.env)
        .into_iter()
        .flat_map(|opened| opened.run)
    {
        if !is_under_way_elsewhere(&repo.env, &run.id) && end_of(repo, &mut run)? == End::Completed
        {
            completed.push(run);
        }
    }
    Ok(completed)
}

/// Whether `commit` has all that the run began with, as after `git reset --hard ORIG_HEAD`.
fn takes_back(repo: &Repo, run: &Run, commit: Id) -> Result<bool> {
    repo.store.is_ancestor(run.series().old_tip, commit)
}

/// A run that was taken back by hand before `next` began must not stand in the way of a push.
fn close_runs_taken_back(repo: &LockedRepo, next: &Run) -> Result<()> {
    for mut run in completed_runs(repo)? {
        let was_rewrite = |tip: Id| takes_back(repo, &run, tip).map(|has_all| !has_all);
        let is_same_branch = run.series().branch == next.series().branch
            && run.autostash().is_none_or(|stash| stash.returned);
        if is_same_branch
            && run.new_tip().map_or(Ok(false), was_rewrite)?
            && takes_back(repo, &run, next.series().old_tip)?
        {
            run.enter(Phase::Undone);
            run.save(repo)?;
        }
    }
    Ok(())
}
