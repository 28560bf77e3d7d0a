//! The end of a run: noting where its refs went, giving back what was set aside, and taking the verdict.

use super::debris::Debris;
use super::refs_left::{CARRIED, refs_left};
use super::stash::{self, take_stash_from_git};
use super::{Driven, Standing};
use crate::git::{LockedRepo, RefUpdate, ReflogEntry};
use crate::journal::{self, Autostash, FirstCheckout, Phase, Run, aside, backup};
use crate::model::{Allow, Id, Result};
use crate::sequencer::{Block, Rebase, Stop};
use crate::verdict::{Audit, Verdict};

pub fn record_end(repo: &LockedRepo, run: &mut Run, tip: Id) -> Result<()> {
    run.set_refs_left(refs_left(repo, run.series(), tip)?);
    run.write_backup_refs(repo)
}

/// Takes the verdict of a run whose end is recorded, and closes the run if it is ok. `allow` waives findings.
pub fn conclude(
    repo: &LockedRepo,
    mut run: Run,
    allow: Option<&Allow>,
    mut driven: Driven,
) -> Result<Driven> {
    run.enter(Phase::Ended);
    give_back(repo, &mut run, &mut driven)?;
    super::ended::note_splits_by_hand(repo, &mut run)?;
    // A merge that the replay made must not vouch for itself.
    repo.store.forget_merges();
    let (verdict, warnings) =
        Verdict::waiving(&mut run, allow.unwrap_or(&Allow::default()), |run| {
            Audit::of(run).judge(repo)
        })?;
    if verdict.ok {
        run.enter(Phase::Verified);
    }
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
        if repo.refs.head()? == run.series().old_head() && repo.store.has_object(target) {
            Debris::towards(repo, run.series().old_tip, repo.store.tree_of(target)?)?
                .clear(repo, driven)?;
        }
        first.end()?;
    }
    // The stash goes first: it may free a file's path, as after `git rm --cached`.
    if let Some(stash) = run.autostash().filter(|stash| !stash.returned) {
        let give_back = if stash.with_git {
            stash::follow_git
        } else {
            stash::give_back
        };
        let conflicted = !give_back(repo, &run.id, stash.commit, driven)?;
        run.set_autostash(Some(Autostash {
            conflicted,
            returned: true,
            ..stash
        }));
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
    match run.phase() {
        Phase::Running => run.enter(Phase::Aborted),
        Phase::Ended => run.enter(Phase::Undone),
        _ => {}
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
        .filter(|run| run.autostash().is_some_and(|stash| stash.with_git))
    {
        run.set_stash_with_git(false);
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
