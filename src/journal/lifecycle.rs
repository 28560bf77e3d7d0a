//! Opening a run's journal, and deleting it.

use std::fs;
use std::io::ErrorKind;

use super::aside;
use super::folders::{close_marker, new_id, run_dir};
use super::run::Run;
use crate::git::{LockedRepo, remove_if_present};
use crate::model::{Failure, Result};

/// Forgets a run. Files that are still set aside stay, with their folder.
pub fn forget_run(repo: &LockedRepo, id: &str) -> Result<()> {
    close_marker(repo, id)?;
    let dir = run_dir(&repo.env, id);
    if !aside::kept_files(&repo.env, id).is_empty() {
        return remove_if_present(&dir.join("journal.json"));
    }
    match fs::remove_dir_all(&dir) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(Failure::io("remove", &dir)(error))
        }
        _ => Ok(()),
    }
}

impl Run {
    /// Gives the run a new id and its journal, unless it has them. After a failure it has neither.
    pub fn create_journal(&mut self, repo: &LockedRepo) -> Result<()> {
        if !self.id.is_empty() {
            return self.save(repo);
        }
        self.id = new_id(repo)?;
        self.save(repo).inspect_err(|_| {
            let _ = forget_run(repo, &std::mem::take(&mut self.id));
        })
    }
}
