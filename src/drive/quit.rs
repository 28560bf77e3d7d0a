//! Giving a rebase up where it stands, as `git rebase --quit` does.

use super::outcome::Outcome;
use super::overview::Overview;
use super::session::Session;
use super::{ending, guards};
use crate::checkout::take_stash_from_git;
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
    let mut run = current;
    if let Some(run) = &mut run {
        run.set_stash_with_git(false);
        run.save(repo)?;
        take_stash_from_git(repo, &run.id)?;
    }
    // Git moves a stash of its own to the stash list, and says so.
    let has_gits_stash = dir.has(StateFile::Autostash);
    let output = repo.step_operation("rebase", "--quit", false)?;
    outcome.remarks.git_said = has_gits_stash.then(|| output.said());
    output.success()?;

    // A stash cannot be merged into a half-made commit. Its run then stays open, and says how to
    // get it back.
    let is_clean =
        situation.index.unmerged.is_empty() && repo.worktree.local_changes()?.paths().is_empty();
    match run {
        Some(run) if is_clean || run.autostash().is_none_or(|stash| stash.returned) => {
            ending::close_aborted(repo, run, &mut outcome)?
        }
        Some(_) => outcome.remarks.needs_attention = true,
        None => {}
    }
    Ok(outcome)
}
