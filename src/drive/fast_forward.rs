//! Moving the checked-out branch ahead, as a run that `undo` can take back.

use super::ending;
use super::outcome::Outcome;
use crate::checkout::Room;
use crate::git::{Head, LockedRepo};
use crate::journal::{Phase, Run, RunKind, RunOptions, aside, forget_run};
use crate::model::{Id, RepoPath, Result};
use crate::rewrite::{RefMove, Series};
use crate::transaction::{Landing, Stashing, Transaction};

const REASON: &str = "rebase-safe: sync: Fast-forward";

/// It leaves what `git merge --ff-only` leaves. `stay_local` are tracked files that are to stay on
/// disk.
///
/// No uncommitted change may be in the way. After a failure, whatever could be put back is back.
pub fn fast_forward(
    repo: &LockedRepo,
    seen: &Head,
    tip: Id,
    stay_local: &[RepoPath],
) -> Result<Outcome> {
    repo.verify_signature_for_merge(seen.branch.as_deref(), tip)?;
    let series = Series {
        old_base: seen.commit,
        onto: Some(tip),
        ..Series::at(seen.branch.clone(), seen.commit.unwrap_or(tip))
    };
    let moved = RefMove {
        name: series.ref_name().into(),
        before: seen.commit,
        after: Some(tip),
    };
    let mut run = Run::new(&repo.env, RunKind::Sync, series, RunOptions::default());
    let landed = if seen.commit.is_some() {
        let local = repo.worktree.local_changes()?;
        Landing {
            seen,
            moves: vec![moved],
            reason: REASON,
            local: &local,
            stashing: Stashing::default(),
            stay_local,
            followers: &[],
        }
        .land(repo, &mut run)
    } else {
        // An unborn branch has nothing to go back to. Its run only holds the files that are set
        // aside.
        run.create_journal(repo)?;
        let transaction = Transaction {
            seen,
            updates: &[moved.update()],
            reason: REASON,
            kept_files: None,
            followers: &[],
        };
        transaction.commit(
            repo,
            &run.id,
            &Room::now(repo, &transaction.touched(repo)?)?,
        )
    };
    match landed {
        Ok(()) => {}
        Err(failed) if failed.is_rolled_back => {
            return Err(ending::cancel_run(repo, run, failed.failure));
        }
        Err(failed) => return Err(failed.failure),
    }
    if seen.commit.is_some() {
        repo.set_pseudo_refs(&[("ORIG_HEAD", seen.commit)])?;
    }
    repo.run_hook("post-merge", &["0"])?;
    let outcome = Outcome {
        set_aside: aside::put_back(repo, &run.id)?,
        ..Outcome::default()
    };
    if seen.commit.is_none() {
        forget_run(repo, &run.id)?;
        return Ok(outcome);
    }
    run.enter(Phase::Verified);
    run.save(repo)?;
    Ok(outcome)
}
