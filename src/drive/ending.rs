//! The end of a run: noting where its refs went, giving back what was set aside, and taking the verdict.

use super::debris::Debris;
use super::stash::{self, take_stash_from_git};
use super::{Driven, Standing};
use crate::git::{LockedRepo, RefUpdate, ReflogEntry, Repo};
use crate::journal::{self, FirstCheckout, Phase, Run, aside, backup};
use crate::model::{Allow, Id, Result};
use crate::state::{Block, Rebase, Stop};
use crate::verdict::{Audit, Verdict};

/// Git's reflog message for a branch that it carried along.
const CARRIED: &str = "rewritten during rebase";

/// Fills in where each ref was left by a run that ended at `tip`. One that somebody else moved counts as untouched.
pub fn find_refs(repo: &Repo, run: &mut Run, tip: Id) -> Result<()> {
    let Some((branch, carried)) = run.refs.split_first_mut() else {
        return Ok(());
    };
    branch.after = Some(tip);
    let now = repo
        .refs
        .lookup_all(&carried.iter().map(|moved| &*moved.name).collect::<Vec<_>>())?;
    for (moved, now) in carried.iter_mut().zip(now) {
        // Git deletes a branch whose `update-ref` line was taken out of the todo file.
        moved.after = now.and(moved.before);
        let Some(now) = now.filter(|&now| Some(now) != moved.before) else {
            continue;
        };
        let Some(fork) = repo.store.merge_base(now, tip)? else {
            continue;
        };
        // A fixup behind its `update-ref` leaves a branch beside the new commits, and only its reflog says who put it there.
        let log = if fork == now {
            Vec::new()
        } else {
            repo.refs.reflog(&moved.name, 2)?
        };
        if log.first().is_some_and(|last| last.message == CARRIED)
            && log
                .get(1)
                .is_none_or(|earlier| Some(earlier.id) == moved.before)
        {
            moved.after = Some(now);
            continue;
        }
        let is_new = !repo.store.is_ancestor(fork, run.old_tip)?
            && !run
                .onto
                .map_or(Ok(false), |onto| repo.store.is_ancestor(fork, onto))?;
        if fork == now || is_new {
            moved.after = Some(fork);
        }
    }
    Ok(())
}

pub fn record_end(repo: &LockedRepo, run: &mut Run, tip: Id) -> Result<()> {
    find_refs(repo, run, tip)?;
    run.write_backup_refs(repo)
}

/// Takes the verdict of a run whose end is recorded, and closes the run if it is ok. `allow` waives findings.
pub fn conclude(
    repo: &LockedRepo,
    mut run: Run,
    allow: Option<&Allow>,
    mut driven: Driven,
) -> Result<Driven> {
    let tip = run.new_tip().unwrap_or(run.old_tip);
    run.phase = Phase::Ended;
    give_back(repo, &mut run, &mut driven)?;
    super::ended::note_splits_by_hand(repo, &mut run)?;
    // A merge that the replay made must not vouch for itself.
    repo.store.forget_merges();
    let (verdict, warnings) =
        Verdict::waiving(&mut run, allow.unwrap_or(&Allow::default()), |run| {
            Audit::of(run, tip).judge(repo)
        })?;
    run.phase = if verdict.ok {
        Phase::Verified
    } else {
        Phase::Ended
    };
    run.save(repo)?;
    driven.warnings.extend(warnings);
    driven.needs_attention |= !verdict.ok;
    Ok(Driven {
        verdict: Some(verdict),
        ended: Some(run),
        ..driven
    })
}

/// Returns the files that were set aside and the changes that were stashed.
pub fn give_back(repo: &LockedRepo, run: &mut Run, driven: &mut Driven) -> Result<()> {
    if run.worktree != journal::worktree_name(repo) {
        return Ok(());
    }
    let first = FirstCheckout::of(repo, &run.id);
    if let Some(target) = first.unfinished() {
        if repo.refs.head()? == run.start() && repo.store.has_object(target) {
            Debris::towards(repo, run.old_tip, repo.store.tree_of(target)?)?.clear(repo, driven)?;
        }
        first.end()?;
    }
    // The stash goes first: it may free a file's path, as after `git rm --cached`.
    if let Some(stash) = run.autostash.as_mut().filter(|stash| !stash.returned) {
        let give_back = if stash.with_git {
            stash::follow_git
        } else {
            stash::give_back
        };
        stash.conflicted = !give_back(repo, &run.id, stash.commit, driven)?;
        stash.returned = true;
        run.save(repo)?;
    }
    return_files(repo, &run.id, driven)
}

pub fn return_files(repo: &LockedRepo, id: &str, driven: &mut Driven) -> Result<()> {
    driven.set_aside = aside::put_back(repo, id)?;
    driven.warnings.extend(aside::warnings(&driven.set_aside));
    Ok(())
}

pub fn close_aborted(repo: &LockedRepo, mut run: Run, driven: &mut Driven) -> Result<()> {
    give_back(repo, &mut run, driven)?;
    if matches!(run.phase, Phase::Running | Phase::Ended) {
        run.phase = if run.phase == Phase::Ended {
            Phase::Undone
        } else {
            Phase::Aborted
        };
    }
    run.save(repo)?;
    driven.ended = Some(run);
    Ok(())
}

/// Gives back what can be found without the journal, which stays as it is.
pub fn close_damaged(repo: &LockedRepo, id: &str, driven: &mut Driven) -> Result<()> {
    if let Some(stash) = repo
        .refs
        .lookup(&backup::saved_ref(id, "autostash"))?
        .filter(|_| journal::is_open(repo, id))
    {
        stash::give_back(repo, id, stash, driven)?;
    }
    return_files(repo, id, driven)?;
    journal::close_marker(repo, id)
}

/// Clears away a rebase that git was setting up, or clearing away itself, when it was stopped.
pub fn quit_half_started(
    repo: &LockedRepo,
    standing: Standing,
    driven: &mut Driven,
) -> Result<Standing> {
    if !matches!(standing.situation.stop, Stop::Blocked(Block::HalfStarted)) {
        return Ok(standing);
    }
    Debris::of(repo, &standing.situation)?.clear(repo, driven)?;
    if let Some(rebase) = &standing.situation.rebase {
        complete_refs(repo, rebase)?;
    }
    if let Some(mut run) = standing
        .current
        .filter(|run| run.autostash.is_some_and(|stash| stash.with_git))
    {
        run.autostash
            .iter_mut()
            .for_each(|stash| stash.with_git = false);
        run.save(repo)
            .and_then(|()| take_stash_from_git(repo, &run.id))?;
    }
    repo.step_operation("rebase", "--quit", false)?.success()?;
    Standing::read(repo)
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
    let carried = rebase.dir.carried_refs();
    let now = repo.refs.lookup_all(
        &carried
            .iter()
            .map(|carried| &*carried.name)
            .collect::<Vec<_>>(),
    )?;
    let left = carried
        .into_iter()
        .zip(now)
        .filter(|(carried, now)| carried.after.is_some() && carried.before == *now);
    let updates: Vec<_> = left
        .map(|(carried, from)| RefUpdate {
            name: carried.name,
            from,
            to: carried.after,
        })
        .collect();
    repo.update_refs(&updates, CARRIED)
}
