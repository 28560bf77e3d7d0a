//! Going back to the start of a run, where git will not do that for us.

use super::ending;
use super::outcome::Outcome;
use crate::checkout::{BlockingChanges, Discard, Room};
use crate::git::{Head, LockedRepo, RefUpdate};
use crate::journal::{Run, backup};
use crate::model::{Call, Id, Result, VerbName, Warning};
use crate::transaction::Transaction;

/// Attaches HEAD, which is at `start` already, to its branch. That goes back from `moved`, or is
/// made again if it is gone.
pub fn return_to_branch(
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
pub fn return_from_abandoned(repo: &LockedRepo, run: Run, head: &Head) -> Result<Outcome> {
    let mut outcome = Outcome::default();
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
            BlockingChanges::find(repo, half, home, |_| false)?
                .refuse_until_stashed(repo, Call::new(VerbName::Abort))?;
            let kept = backup::save_tip(repo, half)?;
            outcome.remarks.warn(Warning::RunCommitsKept {
                tip: repo.store.commit(half)?.to_ref(),
                kept,
            });
            let update = RefUpdate {
                name: "HEAD".into(),
                from: Some(half),
                to: Some(home),
            };
            let transaction = Transaction {
                seen: head,
                updates: &[update],
                reason: "rebase-safe: abort",
                kept_files: None,
                followers: &[],
            };
            transaction.commit(
                repo,
                &run.id,
                &Room::now(repo, &transaction.touched(repo)?)?,
            )?;
        }
        _ => {
            let discard = Discard::save(repo, "abort", Some(home))?;
            discard.reset(repo, &run.id, head, home)?;
            outcome.saved = Some(discard.saved);
        }
    }
    return_to_branch(repo, branch, home, None)?;
    ending::close_aborted(repo, run, &mut outcome)?;
    Ok(outcome)
}
