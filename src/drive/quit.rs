//! Giving a rebase up where it stands, as `git rebase --quit` does.

use super::outcome::Outcome;
use super::overview::Overview;
use super::session::Session;
use super::{ending, guards};
use crate::checkout::take_stash_from_git;
use crate::journal::Autostash;
use crate::journal::backup;
use crate::model::{Code, Result, Warning};
use crate::sequencer::StateFile;

/// HEAD, the index and the files stay. The commits made so far get a ref, since no branch has them.
pub fn quit(session: &Session) -> Result<Outcome> {
    let repo = session.repo;
    let Overview {
        situation, current, ..
    } = Overview::read(repo)?;
    guards::require_operation(repo, &situation, "quit")?;
    let dir = repo.env.rebase_dir();
    if !dir.exists() {
        return Err(guards::refuse(
            repo,
            &situation,
            Code::NothingInProgress,
            "No rebase is in progress.",
        ));
    }

    let mut outcome = Outcome::default();
    if let Some(tip) = situation.head.commit
        && !repo.refs.any_ref_contains(tip)?
    {
        outcome.remarks.warn(Warning::RunCommitsKept {
            tip: repo.store.commit(tip)?.to_ref(),
            kept: backup::save_tip(repo, tip)?,
        });
    }
    // A stash cannot be merged into a half-made commit. Git then moves it to the stash list.
    let is_clean =
        situation.index.unmerged.is_empty() && repo.worktree.local_changes()?.paths().is_empty();
    let mut run = current;
    if let Some(run) = &mut run
        && let Some(stash) = run.autostash().filter(|stash| !stash.returned)
    {
        if is_clean {
            run.set_stash_with_git(false);
            run.save(repo)?;
            take_stash_from_git(repo, &run.id)?;
        } else {
            dir.write(repo, StateFile::Autostash, format!("{}\n", stash.commit))?;
        }
    }
    let goes_to_the_list = dir.has(StateFile::Autostash);
    repo.step_operation("rebase", "--quit", false)?.success()?;
    if goes_to_the_list {
        outcome.remarks.warn(Warning::AutostashInStashList);
    }
    if let Some(mut run) = run {
        if goes_to_the_list {
            // Like one that has conflicted, it is the user's to bring back, and its backup stays.
            run.set_autostash(run.autostash().map(|stash| Autostash {
                returned: true,
                conflicted: true,
                ..stash
            }));
        }
        ending::close_aborted(repo, run, &mut outcome)?;
    }
    Ok(outcome)
}
