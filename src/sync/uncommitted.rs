//! What a sync leaves on this device: the files that the remote has untracked, and the work that is
//! in no commit.

use super::{Syncing, notes};
use crate::model::{Id, RepoPath, Result, Warning};
use crate::sequencer::StateFile;

impl Syncing<'_> {
    /// The tracked files that the remote has removed from `fork` and ignores at `tip`, as after
    /// `git rm --cached`. It meant to stop sharing them, and a plain pull would delete them.
    pub fn untracked_by_remote(&self, fork: Option<Id>, tip: Id) -> Result<Vec<RepoPath>> {
        let (repo, remote) = (self.repo, self.repo.store.tree_of(tip)?);
        let changes = repo.store.diff_trees(repo.store.tree_of(fork)?, remote)?;
        let removed = changes
            .iter()
            .filter(|change| change.new.is_none())
            .map(|change| &change.path);
        let mut paths = Vec::from_iter(
            repo.store
                .entries_at(repo.store.tree_of(self.start)?, removed)?
                .into_iter()
                .map(|(path, _)| path),
        );
        paths.retain(|path| repo.worktree.has_working_file(path));
        let mut ignored = repo.store.ignored_by(remote, &paths)?;
        if !ignored.is_empty() {
            let staged = repo.worktree.index_changes(self.start)?.staged;
            ignored.retain(|path| !staged.contains(path));
        }
        Ok(ignored)
    }

    pub fn mention_local(&mut self, paths: &[RepoPath]) {
        if !paths.is_empty() {
            self.advice.warn(Warning::KeptLocal(paths.to_vec()));
        }
    }

    /// Only commits are sent, and somebody who syncs notes may well believe that all of them are.
    pub fn warn_of_unsent(&mut self) -> Result<()> {
        // At a stop they are the conflict's, and `proceed` commits them.
        if self.repo.env.sequencer_dir().has(StateFile::Onto) {
            return Ok(());
        }
        let (changed, mut untracked) = (
            self.repo.worktree.local_changes()?.paths(),
            self.repo.worktree.untracked_files()?,
        );
        untracked.retain(notes::has_a_notes_name);
        if !changed.is_empty() || !untracked.is_empty() {
            self.advice.warn(Warning::NotSent { changed, untracked });
        }
        Ok(())
    }
}
