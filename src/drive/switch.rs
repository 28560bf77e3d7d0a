//! Checking out the branch that is to be rebased, as `git rebase BASE BRANCH` does.
//!
//! The switch is part of the run: what it sets aside and stashes comes back when the run ends.

use super::driver::Driver;
use crate::checkout::{Room, Touched, record_stash, take_stash_away};
use crate::git::Head;
use crate::journal::FirstCheckout;
use crate::model::{Code, Failure, Result, list};
use crate::plan::Uncommitted;
use crate::replay::ReplayedStep;

impl Driver<'_> {
    /// Goes from `seen` to the run's own branch, and returns what the run then has to keep safe.
    /// After a failure the caller cancels the run.
    pub fn switch_to_branch(
        &mut self,
        seen: &Head,
        uncommitted: &Uncommitted,
        forecast: &[ReplayedStep],
    ) -> Result<Uncommitted> {
        let (repo, run) = (self.repo, &mut self.run);
        let (target, tip) = (run.series().old_head(), run.series().old_tip);
        let stash = (!uncommitted.dirty.is_empty())
            .then(|| record_stash(repo, seen, &uncommitted.hidden))
            .transpose()?;
        run.set_autostash(stash);
        run.create_journal(repo)?;
        run.write_backup_refs(repo)?;
        uncommitted.room.make(repo, &run.id)?;
        if let Some(stash) = stash {
            take_stash_away(repo, &run.id, stash.commit, &uncommitted.dirty)?;
        }

        let (from, to) = (repo.store.tree_of(seen.commit)?, repo.store.tree_of(tip)?);
        Room::now(repo, &Touched::between(&repo.store, from, to)?)?.make(repo, &run.id)?;
        repo.refs.require_head(seen)?;
        let switch = FirstCheckout::of_switch(&repo.env, &run.id);
        switch.begin(repo, seen.commit.unwrap_or(tip))?;
        repo.switch_files(from, to)?;
        repo.switch_head(seen, &target)?;
        switch.end(repo)?;

        let left = Uncommitted::find(
            repo,
            repo.worktree.local_changes()?,
            run.series(),
            forecast,
            &[],
        )?;
        if !left.dirty.is_empty() {
            let message = format!(
                "The branch is checked out, and there are changes in {} now, so nothing was \
                 started.",
                list(&left.dirty)
            );
            return Err(Failure::new(Code::DirtyWorktree, message).fact("paths", left.dirty));
        }
        Ok(left)
    }
}
