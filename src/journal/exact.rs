//! The working files of saved work, as they were on disk.
//!
//! A commit holds what `git add` makes of a file, which may have other line ends, lack what a
//! filter strips, and knows only two modes. So the files themselves are kept beside it, under
//! `files/`, unless git would write them the same.

use std::fs;
use std::path::PathBuf;

use super::backup::Saved;
use super::files::{copy_all, move_to};
use super::folders::run_dir;
use crate::git::{Environment, LockedRepo, remove_if_present, same_content};
use crate::model::{Failure, RepoPath, Result};

fn folder(env: &Environment, id: &str) -> PathBuf {
    run_dir(env, id).join("files")
}

/// Each path that has an exact copy under this id, with that copy.
pub fn exact_files(env: &Environment, id: &str) -> Vec<(RepoPath, PathBuf)> {
    let (top, mut found, mut pending) = (folder(env, id), Vec::new(), vec![RepoPath::default()]);
    while let Some(next) = pending.pop() {
        for entry in fs::read_dir(next.under(&top))
            .into_iter()
            .flatten()
            .flatten()
        {
            let path = next.join(&env.config.name_of(&entry));
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                pending.push(path);
            } else {
                found.push((path, entry.path()));
            }
        }
    }
    found.sort();
    found
}

impl Saved {
    /// Moves working files here. Whatever was saved to one since the commit was made comes along.
    pub fn take_files(&self, repo: &LockedRepo, paths: &[RepoPath]) -> Result<()> {
        for path in paths
            .iter()
            .filter(|path| repo.worktree.has_working_file(path))
        {
            let file = path.under(&repo.env.root);
            move_to(&file, &path.under(&folder(&repo.env, &self.id)))
                .map_err(Failure::io("save", &file))?;
        }
        Ok(())
    }

    /// For files that git itself is about to replace. A second name for a file outlives its
    /// removal.
    pub fn link_files(&self, repo: &LockedRepo, paths: &[RepoPath]) -> Result<()> {
        for path in paths
            .iter()
            .filter(|path| repo.worktree.has_working_file(path))
        {
            let (file, kept) = (
                path.under(&repo.env.root),
                path.under(&folder(&repo.env, &self.id)),
            );
            fs::create_dir_all(kept.parent().unwrap_or(&kept))
                .and_then(|()| fs::hard_link(&file, &kept).or_else(|_| copy_all(&file, &kept)))
                .map_err(Failure::io("save", &file))?;
        }
        Ok(())
    }

    /// Removes the copies that add nothing: the working file is still the same, or git restores the
    /// same from the commit.
    pub fn drop_needless_files(&self, repo: &LockedRepo) -> Result<()> {
        let files = exact_files(&repo.env, &self.id);
        let entries = repo.store.entries_at(
            repo.store.tree_of(self.commit)?,
            files.iter().map(|(path, _)| path),
        )?;
        // If a filter fails, git cannot restore them, and all are needed.
        let Ok(written) = repo.worktree.check_out_elsewhere(&entries) else {
            return Ok(());
        };
        let mode = |file: &PathBuf| {
            file.symlink_metadata()
                .ok()
                .map(|found| found.permissions())
        };
        for (path, kept) in files {
            let others = [path.under(&written), path.under(&repo.env.root)];
            if others
                .iter()
                .any(|other| same_content(&kept, other) && mode(&kept) == mode(other))
            {
                remove_if_present(&kept)?;
            }
        }
        Ok(())
    }
}
