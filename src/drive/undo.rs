//! Putting every ref of a run back where it was, or forward again, with the working tree following.

use super::abandoned::return_from_abandoned;
use super::outcome::Outcome;
use super::overview::{self, undo_call};
use super::session::Session;
use super::undo_stash::{self, ConflictedStash};
use super::{End, Overview, ended, ending, guards};
use crate::checkout::{BlockingChanges, Discard, PartialCheckout, Room};
use crate::git::{Head, RefUpdate, Repo, short_ref};
use crate::journal::{self, Phase, Run, RunKind, RunOptions, aside, backup};
use crate::model::{
    Allow, Call, Code, Failure, Id, Next, Parameter, RepoPath, Result, ShellStep, VerbName, Warning,
};
use crate::rewrite::DirectEdit;
use crate::rewrite::{CarriedBranch, RefMove, Series};
use crate::sequencer::Operation;
use crate::transaction::Follower;
use crate::transaction::KeptFiles;
use crate::transaction::Transaction;

#[derive(Default)]
pub struct UndoRequest {
    /// The latest run on this branch if none is given.
    pub id: Option<String>,
    pub redo: bool,
    /// Take along the uncommitted changes that are in the way.
    pub autostash: bool,
    pub allow: Allow,
}

/// The run to take back, and whether its journal may be written.
struct UndoTarget {
    run: Run,
    is_readable: bool,
}

/// Returns the refs that moved, from where they stood.
pub fn undo(session: &Session, request: &UndoRequest) -> Result<(Outcome, Vec<RefMove>)> {
    let repo = session.repo;
    let overview = Overview::read(repo)?;
    let situation = &overview.situation;
    let in_progress = || {
        guards::refuse(
            repo,
            situation,
            Code::InProgress,
            "`undo` takes back a run that has ended; for what is under way there is `abort`.",
        )
    };
    if situation
        .operation
        .is_some_and(|operation| operation != Operation::Unknown)
    {
        return Err(in_progress());
    }
    overview.require_landed()?;
    if let Some(run) = overview.abandoned()
        && !request.redo
        && request.id.as_ref().is_none_or(|id| id.trim() == run.id)
    {
        return Ok((
            return_from_abandoned(repo, run.clone(), &situation.head)?,
            Vec::new(),
        ));
    }
    let UndoTarget {
        mut run,
        is_readable,
    } = find(repo, &overview, request.id.as_deref())?;
    // The conflict is that of the run's own stash, which fits again once the run is undone.
    let stash_conflicts = situation.operation.is_some();
    let is_own_stash =
        |stash: journal::Autostash| stash.conflicted || stash.with_git || !stash.returned;
    let takes_it_back = !request.redo || matches!(run.phase(), Phase::Undone | Phase::Redoing);
    if stash_conflicts && !(takes_it_back && run.autostash().is_some_and(is_own_stash)) {
        return Err(in_progress());
    }
    let (updates, overwritten) = plan_moves(repo, &run, &situation.head, request)?;
    let mut outcome = Outcome::default();
    let followers = lock_followers(repo, &run, &updates, &mut outcome)?;
    let reason = format!("rebase-safe: undo {}", run.id);
    let transaction = Transaction {
        seen: &situation.head,
        updates: &updates,
        reason: &reason,
        followers: &followers,
        kept_files: if request.redo {
            KeptFiles::forwards(&run)
        } else {
            KeptFiles::backwards(&run)
        },
    };
    let switch = situation.head.commit.zip(transaction.target(&repo.refs));
    let partial = partial_checkout_of(repo, &run, &situation.head)?;
    let own_stash = if stash_conflicts {
        run.autostash().zip(situation.head.commit)
    } else {
        None
    };
    let unmerged = own_stash
        .map(|(stash, head)| ConflictedStash::of(repo, stash.commit, head))
        .transpose()?;
    let is_expendable = |path: &RepoPath| {
        partial.has(path) || unmerged.iter().any(|stash| stash.written.contains(path))
    };
    let in_the_way = switch
        .map(|(from, to)| BlockingChanges::find(repo, from, to, is_expendable))
        .transpose()?
        .unwrap_or_default();
    let waived = request
        .allow
        .0
        .iter()
        .filter(|(_, commit)| commit.is_none());
    let again = waived.fold(undo_call(&run, request.redo), |call, &(code, _)| {
        call.allow(code)
    });
    let was_stashing = matches!(run.phase(), Phase::Undoing | Phase::Redoing)
        && run.autostash().is_some_and(|stash| !stash.returned);
    if stash_conflicts {
        in_the_way.refuse(
            "Answer the conflict first, then undo with --autostash.",
            [Call::new(VerbName::Conflicts).into()],
        )?;
    } else if !is_readable {
        in_the_way.refuse_until_stashed(repo, again)?;
    } else if !request.autostash && !was_stashing {
        in_the_way.refuse(
            "Give --autostash to take them along.",
            [again.with(Parameter::Autostash, true).into()],
        )?;
    }

    repo.claim(updates.iter().map(|update| &*update.name))?;
    partial.clear(repo, &mut outcome.remarks)?;
    let save = |run: &Run| if is_readable { run.save(repo) } else { Ok(()) };
    if run.new_tip().is_some() {
        run.write_backup_refs(repo)?;
    }
    for tip in overwritten {
        outcome.remarks.warn(Warning::NewerWorkKept {
            tip: repo.store.commit(tip)?.to_ref(),
            kept: backup::save_tip(repo, tip)?,
        });
    }
    let is_recreated = |update: &&RefUpdate| {
        let was_there = |moved: &RefMove| moved.name == update.name && moved.before.is_some();
        update.from.is_none() && run.refs().iter().any(was_there)
    };
    for update in updates.iter().filter(is_recreated) {
        outcome.remarks.warn(Warning::BranchRecreated {
            name: short_ref(&update.name).into(),
        });
    }
    if !request.redo && !updates.is_empty() {
        warn_of_push(repo, &run, &mut outcome)?;
    }
    let was_done = !updates.is_empty()
        || matches!(run.phase(), Phase::Undoing | Phase::Redoing | Phase::Ended);
    if matches!(run.phase(), Phase::Undoing | Phase::Redoing)
        && situation.head.branch == run.series().branch
    {
        transaction.settle_index(repo)?;
    }
    if !updates.is_empty() {
        let earlier = run.phase();
        run.enter(if request.redo {
            Phase::Redoing
        } else {
            Phase::Undoing
        });
        if let Some((unmerged, head)) = unmerged.zip(situation.head.commit) {
            let discard = Discard::save(repo, "undo", Some(head))?;
            outcome.saved = Some(discard.saved.clone());
            run.set_autostash(Some(unmerged.owed));
            run.write_backup_refs(repo)?;
            save(&run)?;
            discard.restore(repo, &run.id, head, &unmerged.written)?;
        } else if let Some(switch) = switch
            && !in_the_way.paths.is_empty()
            && !undo_stash::put_away(repo, &mut run, &situation.head, switch, &mut outcome)?
        {
            run.enter(earlier);
            save(&run)?;
            return Ok((outcome, Vec::new()));
        }
        save(&run)?;
        let room = match switch {
            Some(_) => Room::now(repo, &transaction.touched(repo)?)?,
            None => Room::default(),
        };
        if let Err(failed) = transaction.commit(repo, &run.id, &room) {
            // Otherwise the undo stays open, and `status` says to repeat it. Only completing it
            // returns a stash.
            let owes_stash = run.autostash().is_some_and(|stash| !stash.returned);
            if failed.is_rolled_back && aside::put_back(repo, &run.id).is_ok() && !owes_stash {
                run.enter(earlier);
                save(&run)?;
            }
            return Err(failed.failure);
        }
    }
    let moves = updates
        .into_iter()
        .map(|update| RefMove {
            name: update.name,
            before: update.from,
            after: update.to,
        })
        .collect();
    if !is_readable {
        ending::close_damaged(repo, &run.id, &mut outcome)?;
    } else if request.redo && was_done {
        return Ok((ending::conclude(repo, run, None, outcome)?, moves));
    } else if !request.redo {
        ending::give_back(repo, &mut run, &mut outcome)?;
        run.enter(if run.new_tip().is_some() {
            Phase::Undone
        } else {
            Phase::Aborted
        });
        run.save(repo)?;
    }
    Ok((
        Outcome {
            ended: Some(run),
            ..outcome
        },
        moves,
    ))
}

/// The other worktrees that have followed the run, and so follow it back.
fn lock_followers(
    repo: &Repo,
    run: &Run,
    updates: &[RefUpdate],
    outcome: &mut Outcome,
) -> Result<Vec<Follower>> {
    if !run.kind.moves_any_branch() {
        return Ok(Vec::new());
    }
    let cut_short = |moved: &RefMove| match run.phase() {
        Phase::Redoing => Some(moved.update()),
        Phase::Undoing => Some(RefUpdate {
            from: moved.after,
            to: moved.before,
            ..moved.update()
        }),
        _ => None,
    };
    let cut_short = Vec::from_iter(run.refs().iter().filter_map(cut_short));
    Follower::clear_cut_short(repo, &cut_short, &mut outcome.remarks)?;
    Follower::lock_all(repo, updates)
}

fn warn_of_push(repo: &Repo, run: &Run, outcome: &mut Outcome) -> Result<()> {
    let target = run
        .series()
        .branch
        .as_deref()
        .and_then(|branch| repo.refs.push_target(branch));
    let made = run.new_tip().filter(|&tip| Some(tip) != run.series().onto);
    if let Some((target, made)) = target.zip(made)
        && let Some(pushed) = repo.refs.last_known(&target)?
        && repo.store.is_ancestor(made, pushed)?
    {
        outcome.remarks.warn(Warning::UndoLeavesPush {
            target: target.to_string(),
        });
    }
    Ok(())
}

fn find(repo: &Repo, overview: &Overview, id: Option<&str>) -> Result<UndoTarget> {
    let head = &overview.situation.head;
    let here = head.branch.as_deref().unwrap_or("HEAD");
    let runs: Vec<backup::Kept> = backup::list(repo)?
        .into_iter()
        .filter(|kept| !kept.moved.is_empty())
        .collect();
    let worktree = journal::worktree_name(&repo.env);
    let is_ours = |kept: &&backup::Kept| {
        journal::load(&repo.env, &kept.id)
            .ok()
            .flatten()
            .is_none_or(|run| run.worktree == worktree)
    };
    let moves_here = |kept: &&backup::Kept| {
        let was_made_from_here = |run: Run| run.kind.moves_any_branch() && run.worktree == worktree;
        kept.moved.iter().any(|moved| moved.name == here)
            && (head.branch.is_some() || is_ours(kept))
            || journal::load(&repo.env, &kept.id)
                .ok()
                .flatten()
                .is_some_and(was_made_from_here)
    };
    let kept = match id.map(str::trim) {
        Some(id) => runs.iter().find(|kept| kept.id == id),
        None => runs
            .iter()
            .rev()
            .find(moves_here)
            .or_else(|| runs.iter().rev().find(is_ours)),
    };
    if let Some((run, _)) = overview
        .open
        .iter()
        .find(|(run, _)| Some(&*run.id) == kept.map(|kept| &*kept.id).or(id))
    {
        return Ok(UndoTarget {
            run: run.clone(),
            is_readable: true,
        });
    }
    let Some(kept) = kept else {
        let failure = match id {
            Some(id) => Failure::new(
                Code::UnknownBackup,
                format!("No run has the id {id:?}. `backups` lists them."),
            ),
            None => Failure::new(
                Code::NothingToUndo,
                "No run has been made here, so there is nothing to undo.",
            ),
        };
        return Err(failure.next(Call::new(VerbName::Backups)));
    };
    if let Ok(Some(mut run)) = journal::load(&repo.env, &kept.id) {
        if run.phase() == Phase::Running && overview::is_under_way_elsewhere(&repo.env, &run.id) {
            return Err(Failure::new(
                Code::InProgress,
                "That run is still under way in another worktree. Abort it there.",
            )
            .next(Next::Shell(ShellStep::ListWorktrees)));
        }
        ended::end_of(repo, &mut run)?;
        return Ok(UndoTarget {
            run,
            is_readable: true,
        });
    }
    // The refs are enough.
    let mut refs = kept.moved.clone();
    // A branch that the run created cannot have been its own.
    refs.sort_by_key(|moved| (moved.before.is_none(), moved.name != here));
    let own = &refs[0];
    let branch = (own.name != "HEAD").then(|| own.name.clone());
    let old_tip = own.before.or(own.after).unwrap_or(repo.store.empty_tree());
    let series = Series {
        carried: refs[1..].iter().cloned().map(CarriedBranch::from).collect(),
        direct: kept.restaging(&repo.store).map(|restaging| DirectEdit {
            restaging: Some(restaging),
            ..DirectEdit::default()
        }),
        ..Series::at(branch, old_tip)
    };
    let mut run = Run::new(&repo.env, RunKind::Rebase, series, RunOptions::default());
    run.id.clone_from(&kept.id);
    run.set_refs_left(refs);
    if run.new_tip().is_none() && ended::end_of(repo, &mut run)? == End::Aborted {
        run.enter(Phase::Aborted);
    }
    Ok(UndoTarget {
        run,
        is_readable: false,
    })
}

/// The transaction, and the newer tips that it was allowed to leave behind.
fn plan_moves(
    repo: &Repo,
    run: &Run,
    head: &Head,
    request: &UndoRequest,
) -> Result<(Vec<RefUpdate>, Vec<Id>)> {
    let moved: Vec<&RefMove> = run
        .refs()
        .iter()
        .filter(|moved| run.new_tip().is_some() && moved.before != moved.after)
        .collect();
    let now = repo
        .refs
        .lookup_all(&moved.iter().map(|moved| &*moved.name).collect::<Vec<_>>())?;
    let elsewhere = repo.refs.branches_elsewhere()?;
    let again = || undo_call(run, request.redo);
    let (mut updates, mut overwritten) = (Vec::new(), Vec::new());
    for (moved, now) in moved.into_iter().zip(now) {
        let (from, to) = if request.redo {
            (moved.before, moved.after)
        } else {
            (moved.after, moved.before)
        };
        let name = short_ref(&moved.name);
        if let ("HEAD", Some(branch), Some(from)) = (&*moved.name, &head.branch, from) {
            let message = format!(
                "That run was made on a detached HEAD, and {} is checked out now. Go back to \
                 where the run left HEAD first.",
                short_ref(branch)
            );
            let detach = Next::Shell(ShellStep::DetachAt(from));
            return Err(Failure::new(Code::HeadMoved, message)
                .next(detach)
                .next(again()));
        }
        // A redo does not delete again a branch that went missing during the run.
        if now == to || request.redo && to.is_none() {
            continue;
        }
        if let Some((_, place)) = elsewhere.iter().find(|(other, _)| *other == moved.name)
            && !(run.kind.moves_any_branch() && to.is_some())
        {
            let message = format!(
                "{name} is checked out in {}, whose files would no longer match it. Run this \
                 there, or switch that worktree to another branch.",
                place.display()
            );
            let leave = Next::Shell(ShellStep::DetachWorktree(place.clone()));
            return Err(Failure::new(Code::BranchInUse, message)
                .next(leave)
                .next(again()));
        }
        let is_own = moved.name == run.series().ref_name();
        if is_own && run.restaging().is_some() && head.branch != run.series().branch {
            let message = format!(
                "That run moved changes between {name} and the uncommitted work, and they can only \
         go back while {name} is checked out."
            );
            let back = Next::Shell(ShellStep::CheckOutBranch(name.into()));
            return Err(Failure::new(Code::HeadMoved, message)
                .next(back)
                .next(again()));
        }
        let is_kept = |now: Id| {
            [from, to]
                .into_iter()
                .flatten()
                .try_fold(false, |kept, end| {
                    Ok::<_, Failure>(kept || repo.store.is_ancestor(now, end)?)
                })
        };
        // A run that was already taken back is not taken back again over what came after.
        let is_repeat = run.phase()
            == if request.redo {
                Phase::Verified
            } else {
                Phase::Undone
            };
        let waived = now.is_some_and(|now| request.allow.covers(Code::BranchMoved, &[now]));
        match now {
            Some(now) if is_kept(now)? => {}
            Some(now) if waived => overwritten.push(now),
            Some(_) if is_repeat => continue,
            Some(now) => {
                let message = format!(
                    "{name} has moved on to {} since, and that would be lost. Allow branch_moved \
                     to move it anyway: the newer tip is then kept as a backup.",
                    repo.store.commit(now)?
                );
                let again = again().allow(Code::BranchMoved);
                return Err(Failure::new(Code::BranchMoved, message)
                    .fact("ref", &moved.name)
                    .next(again));
            }
            None => {}
        }
        updates.push(RefUpdate {
            name: moved.name.clone(),
            from: now,
            to,
        });
    }
    Ok((updates, overwritten))
}

/// What an undo or a redo that was cut short has done to the files, if it had not moved the branch
/// yet.
fn partial_checkout_of(repo: &Repo, run: &Run, head: &Head) -> Result<PartialCheckout> {
    let moved = run
        .refs()
        .iter()
        .find(|moved| Some(&*moved.name) == repo.refs.checked_out(head));
    let (from, to) = match (
        run.phase(),
        moved.and_then(|moved| moved.before.zip(moved.after)),
    ) {
        (Phase::Undoing, Some((before, after))) => (after, before),
        (Phase::Redoing, Some(ends)) => ends,
        _ => return Ok(PartialCheckout::default()),
    };
    let files = if run.restaging().is_some() { from } else { to };
    match head.commit {
        Some(head) if head != to && head != files && from != to => {
            PartialCheckout::towards(repo, head, repo.store.tree_of(files)?)
        }
        _ => Ok(PartialCheckout::default()),
    }
}
