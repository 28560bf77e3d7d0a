//! How a run came to have no rebase while we were not looking. The reflogs are the only witnesses.

use super::by_hand::note_work_by_hand;
use super::refs_left::refs_left;
use super::trail::{REFLOG_DEPTH, Trail};
use crate::git::{ReflogEntry, Refs, Repo};
use crate::journal::{self, Phase, Run};
use crate::model::{Id, Result};
use crate::rewrite::RefMove;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Its refs hold where it ended.
    Completed,
    /// With plain git; or it never got going, or was given up and left.
    Aborted,
    /// Its rebase was quit or deleted, and HEAD is still detached among its commits.
    Abandoned,
    /// We were stopped while moving its files and refs.
    LandingInterrupted,
    UndoInterrupted,
}

/// Also fills in where a completed run left its refs.
pub fn end_of(repo: &Repo, run: &mut Run) -> Result<End> {
    let name = run.series().branch.as_deref().unwrap_or("HEAD");
    match run.phase() {
        Phase::Landing => Ok(End::LandingInterrupted),
        Phase::Undoing | Phase::Redoing => Ok(End::UndoInterrupted),
        // Somebody has taken it back by hand.
        Phase::Ended
            if run.new_tip() != Some(run.series().old_tip)
                && repo.refs.lookup(name)? == Some(run.series().old_tip) =>
        {
            Ok(End::Aborted)
        }
        Phase::Ended => {
            // A branch that was left behind may have been carried along by hand since.
            let now = refs_left(
                repo,
                run.series(),
                run.new_tip().unwrap_or(run.series().old_tip),
            )?;
            let was_left_behind =
                |moved: &RefMove| moved.after.is_none() || moved.after == moved.before;
            let mut carried_since = Vec::new();
            for (moved, now) in run.refs().iter().zip(now) {
                if was_left_behind(moved) && now.after.is_some() {
                    carried_since.push(now);
                }
            }
            run.set_refs_left(carried_since);
            Ok(End::Completed)
        }
        Phase::Running => end_of_running(repo, run),
        Phase::Verified | Phase::Aborted | Phase::Undone => Ok(End::Aborted),
    }
}

/// Where plain git ended the run, whatever was committed since. None if it did not.
fn completed_at(repo: &Repo, run: &Run) -> Result<Option<Id>> {
    let Some(branch) = &run.series().branch else {
        let log = repo.refs.reflog("HEAD", REFLOG_DEPTH)?;
        let Some(start) = log
            .windows(2)
            .position(|pair| pair[0].is_of("(start)") && pair[1].id == run.series().old_tip)
        else {
            return Ok(None);
        };
        let during: Vec<&ReflogEntry> = log[..=start]
            .iter()
            .rev()
            .take_while(|entry| !entry.is_of("checkout"))
            .collect();
        let last_step = during
            .iter()
            .rposition(|entry| entry.message.starts_with("rebase"))
            .unwrap_or(0);
        let amends = during
            .iter()
            .skip(last_step + 1)
            .take_while(|entry| entry.is_of("(amend)"));
        let tip = amends
            .last()
            .or(during.get(last_step))
            .map(|entry| entry.id);
        return Ok(tip.filter(|&tip| {
            tip != run.series().old_tip && !during.iter().any(|entry| entry.is_of("(abort)"))
        }));
    };
    let log = repo.refs.reflog(branch, REFLOG_DEPTH)?;
    let Some(start) = log
        .iter()
        .position(|entry| entry.id == run.series().old_tip)
    else {
        // With no reflog to go by, the branch's tip is all that there is.
        return Ok(log
            .iter()
            .rev()
            .find(|entry| entry.is_of("(finish)"))
            .map(|entry| entry.id)
            .or(repo
                .refs
                .lookup(branch)?
                .filter(|&tip| tip != run.series().old_tip)));
    };
    match start.checked_sub(1).map(|next| &log[next]) {
        Some(next) => {
            let is_ours = run.series().onto.is_none_or(|onto| {
                next.message.ends_with(&onto.to_string())
                    || repo.store.is_ancestor(onto, next.id).unwrap_or(false)
                        && run.stops().is_empty()
            });
            Ok((next.is_of("(finish)") && is_ours).then_some(next.id))
        }
        // The branch has not moved, which is also how a run ends that changed nothing.
        None => {
            let log = repo.refs.reflog("HEAD", REFLOG_DEPTH)?;
            let last = log.iter().find(|entry| {
                ["(start)", "(finish)", "(abort)"]
                    .iter()
                    .any(|word| entry.is_of(word))
            });
            Ok(last
                .filter(|last| {
                    last.is_of("(finish)")
                        && last.id == run.series().old_tip
                        && !run.stops().is_empty()
                })
                .map(|last| last.id))
        }
    }
}

/// Where git left the branch when it finished the rebase just now.
pub fn finished_at(refs: &Refs, run: &Run) -> Result<Option<Id>> {
    let Some(branch) = &run.series().branch else {
        return Ok(refs
            .recent_head_log()?
            .iter()
            .find(|entry| entry.message.starts_with("rebase"))
            .map(|entry| entry.id));
    };
    let log = refs.reflog(branch, REFLOG_DEPTH)?;
    let finish = log
        .windows(2)
        .find(|pair| pair[1].id == run.series().old_tip)
        .filter(|pair| pair[0].is_of("(finish)"));
    finish.map_or_else(|| refs.lookup(branch), |pair| Ok(Some(pair[0].id)))
}

fn end_of_running(repo: &Repo, run: &mut Run) -> Result<End> {
    let trail = Trail::read(&repo.refs, run)?;
    // Git returns a stash only when it ends a rebase itself.
    if !trail.was_ended_by_git {
        run.set_stash_with_git(false);
    }
    let by_hand = || {
        if trail.was_ended_by_git {
            Ok(None)
        } else {
            kept_by_hand(&repo.refs, run, &trail)
        }
    };
    if let Some(tip) = completed_at(repo, run)?.map_or_else(by_hand, |tip| Ok(Some(tip)))? {
        journal::follow_plain_git(repo, run);
        note_work_by_hand(repo, run)?;
        run.set_refs_left(refs_left(repo, run.series(), tip)?);
        return Ok(End::Completed);
    }
    let head = repo.refs.head()?;
    let is_among_its_commits = match &trail.visited {
        Some(visited) => head.commit.is_some_and(|head| visited.contains(&head)),
        None => !run.stops().is_empty(),
    };
    let is_left_detached = run.series().branch.is_some()
        && head.branch.is_none()
        && run.worktree == journal::worktree_name(&repo.env);
    Ok(
        if is_left_detached && is_among_its_commits && !trail.was_ended_by_git {
            End::Abandoned
        } else {
            End::Aborted
        },
    )
}

/// The branch's tip, if somebody has pointed the branch at the commits of a run that git never
/// finished.
fn kept_by_hand(refs: &Refs, run: &Run, trail: &Trail) -> Result<Option<Id>> {
    let Some((branch, visited)) = run.series().branch.as_ref().zip(trail.visited.as_ref()) else {
        return Ok(None);
    };
    let log = refs.reflog(branch, REFLOG_DEPTH)?;
    let since_start = &log[..log
        .iter()
        .position(|entry| entry.id == run.series().old_tip)
        .unwrap_or(log.len())];
    if !since_start.iter().any(|entry| visited.contains(&entry.id)) {
        return Ok(None);
    }
    Ok(since_start.first().map(|tip| tip.id))
}
