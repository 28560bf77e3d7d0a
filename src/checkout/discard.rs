//! Throwing uncommitted changes away, as `git reset --hard` does, without losing any.
//!
//! Each changed file is moved into the backup, and the checkout that follows is not forced. So a
//! file that is saved at any moment in between is in the backup or still in its place.

use std::collections::HashSet;

use super::room::Room;
use crate::git::{Head, LockedRepo, ObjectKind};
use crate::journal::{self, Saved};
use crate::model::{Id, RepoPath, Result};

/// The work that a verb has saved and is about to discard.
pub struct Discard {
    pub saved: Saved,
    verb: &'static str,
}

impl Discard {
    /// Saves all that checking out `target` by force would destroy, untracked files in its way
    /// included.
    pub fn save(repo: &LockedRepo, verb: &'static str, target: Option<Id>) -> Result<Self> {
        let untracked = repo
            .worktree
            .untracked_among(&Room::for_reset(repo, target)?.untracked)?;
        Ok(Self {
            saved: journal::save_work(repo, verb, &untracked)?,
            verb,
        })
    }

    /// Takes the index, the files and then HEAD, detached, to `target`. What is in the way goes
    /// aside under `id`.
    pub fn reset(&self, repo: &LockedRepo, id: &str, seen: &Head, target: Id) -> Result<()> {
        repo.refs.require_head(seen)?;
        self.check_out(repo, id, target)?;
        repo.refs.require_head(seen)?;
        // The verdict reads a `reset:` in the reflog as a commit that somebody took out.
        let reason = format!("rebase ({}): moving to {target}", self.verb);
        let moved = repo.move_head(seen.commit, target, &reason);
        moved.map_err(|failure| repo.refs.explain_failed_move(seen, target, failure))
    }

    /// The same, leaving HEAD where it is.
    pub fn check_out(&self, repo: &LockedRepo, id: &str, target: Id) -> Result<()> {
        Room::for_reset(repo, Some(target))?.make(repo, id)?;
        self.check_out_tree(repo, repo.store.tree_of(target)?, |_| true)
    }

    /// Puts only these paths back as `head` has them.
    pub fn restore(&self, repo: &LockedRepo, id: &str, head: Id, paths: &[RepoPath]) -> Result<()> {
        Room::for_reset(repo, Some(head))?.make(repo, id)?;
        let staged = repo.worktree.staged_tree(Some(head))?;
        let target = repo.store.edit_tree(
            staged,
            &repo
                .store
                .entries_or_none(repo.store.tree_of(head)?, paths)?,
        )?;
        repo.keep(target, ObjectKind::Tree)?;
        self.check_out_tree(repo, target, |path| paths.contains(path))
    }

    fn check_out_tree(
        &self,
        repo: &LockedRepo,
        target: Id,
        is_discarded: impl Fn(&RepoPath) -> bool,
    ) -> Result<()> {
        let (local, staged) = (
            repo.worktree.local_changes()?,
            repo.worktree.staged_tree(repo.refs.head()?.commit)?,
        );
        let (mut changed, mut half_known, mut unchanged) = (Vec::new(), Vec::new(), Vec::new());
        for path in local.paths().into_iter().filter(is_discarded) {
            let entry = repo.store.file_at(staged, &path)?;
            let is_unstaged = local.unstaged.contains(&path) || local.unmerged.contains(&path);
            // A file whose removal is staged is untracked, and stays.
            if entry.is_none() && !is_unstaged {
                continue;
            }
            // It is unmerged, or only announced.
            if entry.is_none() {
                half_known.push((path.clone(), None));
            }
            if entry == repo.store.file_at(target, &path)? {
                unchanged.push((path.clone(), entry));
            }
            changed.push(path);
        }
        repo.keep(staged, ObjectKind::Tree)?;
        self.saved.take_files(repo, &changed)?;
        repo.set_index_entries(&half_known)?;
        repo.switch_files(staged, target)?;
        repo.check_out_missing(&unchanged)?;
        repo.refresh_index();
        repo.clear_rerere()?;
        repo.clear_merge_state()?;
        self.saved.drop_needless_files(repo)
    }

    /// For an operation that git itself takes back: keeps the exact files while `reset` runs.
    pub fn around<T>(&self, repo: &LockedRepo, reset: impl FnOnce() -> Result<T>) -> Result<T> {
        // The files are looked at last of all, because git would destroy one that was staged while
        // the others were kept.
        let mut linked = HashSet::new();
        loop {
            let mut paths = repo.worktree.local_changes()?.paths();
            paths.retain(|path| linked.insert(path.clone()));
            if paths.is_empty() {
                break;
            }
            self.saved.link_files(repo, &paths)?;
            // Gaining or losing a second name changes a file's ctime, and git resets no file that
            // it takes for changed.
            repo.refresh_index();
        }
        let result = reset();
        let dropped = self.saved.drop_needless_files(repo);
        repo.refresh_index();
        dropped.and(result)
    }
}
