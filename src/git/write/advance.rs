//! Bringing the checkout to what a pull decided.

use super::lock::LockedRepo;
use crate::git::command::{Output, nul_terminated};
use crate::git::files::remove_if_present;
use crate::model::{Change, Entry, Id, RepoPath, Result};

impl LockedRepo {
    /// Moves the branch ahead with its files, keeping local changes to other files. The user's hooks run.
    pub fn fast_forward(&self, to: Id) -> Result<Output> {
        let options = [
            "--quiet",
            "--ff-only",
            "--no-squash",
            "--no-autostash",
            "--no-overwrite-ignore",
        ];
        self.checking_out()
            .env("GIT_REFLOG_ACTION", "rebase-safe: sync")
            .arg("merge")
            .args(options)
            .arg(to.to_string())
            .output()
    }

    /// Takes back as much of `changes` as a failed checkout had made. A file that holds anything else is left alone.
    pub fn take_back(&self, changes: &[Change]) -> Result<()> {
        let paths: Vec<RepoPath> = changes.iter().map(|change| change.path.clone()).collect();
        let working = self
            .worktree
            .with_working_files(self.store.empty_tree(), &paths)?;
        let mut entries = Vec::new();
        for change in changes {
            let found = self.store.file_at(working, &change.path)?;
            if found.is_none_or(|found| change.new.is_some_and(|new| new.id == found.id)) {
                entries.push((change.path.clone(), change.old));
            }
        }
        self.check_out_entries(&entries)
    }

    /// Makes the index and the working files hold these entries, and touches no other path. `None` removes a file.
    fn check_out_entries(&self, entries: &[(RepoPath, Option<Entry>)]) -> Result<()> {
        let (removed, written): (Vec<_>, Vec<_>) = entries
            .iter()
            .cloned()
            .partition(|(_, entry)| entry.is_none());
        self.set_index_entries(&[&removed[..], &written[..]].concat())?;
        for (path, _) in &removed {
            let (file, folders) = (
                path.under(&self.env.root),
                path.folders().map(|folder| folder.under(&self.env.root)),
            );
            let folders: Vec<_> = folders.collect();
            if file.symlink_metadata().is_ok_and(|found| !found.is_dir())
                && !folders.iter().any(|folder| folder.is_symlink())
            {
                remove_if_present(&file)?;
                // Like git, leave no empty folder behind.
                let _ = folders.iter().rev().try_for_each(std::fs::remove_dir);
            }
        }
        let checkout = [
            "checkout-index",
            "--force",
            "--index",
            "--quiet",
            "-z",
            "--stdin",
        ];
        self.acting()
            .args(checkout)
            .input(nul_terminated(written.iter().map(|(path, _)| path)))
            .run()
            .map(drop)
    }
}
