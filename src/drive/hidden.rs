//! Edits to files marked `--assume-unchanged` or `--skip-worktree`: a local setting, as a rule, and no part of the work
//! being discarded.

use super::Driven;
use crate::{
    git::Repo,
    model::{Change, Id, RepoPath, Result, list},
};

/// Each from what the index has to what the file holds.
pub struct HiddenEdits(Vec<Change>);

impl HiddenEdits {
    pub fn read(repo: &Repo) -> Result<Self> {
        let paths = repo.unwatched_files()?;
        if paths.is_empty() {
            return Ok(Self(Vec::new()));
        }
        let staged = repo.staged_tree(repo.head()?.commit)?;
        repo.diff_trees(staged, repo.with_working_files(staged, &paths)?).map(Self)
    }

    pub fn paths(&self) -> Vec<RepoPath> {
        self.0.iter().map(|edit| edit.path.clone()).collect()
    }

    /// After a reset, writes back those whose file is still the version that they were made to.
    pub fn restore(self, repo: &Repo, mut driven: Driven) -> Result<Driven> {
        if self.0.is_empty() {
            return Ok(driven);
        }
        let staged = repo.staged_tree(repo.head()?.commit)?;
        let working = repo.with_working_files(staged, &self.paths())?;
        let (mut fitting, mut outdated) = (Vec::new(), Vec::new());
        for Change { path, old, new } in self.0 {
            match repo.file_at(working, &path)? {
                now if now == new => {}
                now if now == old => fitting.push((path, new)),
                _ => outdated.push(path),
            }
        }
        repo.check_out(&fitting)?;
        if let Some(saved) = driven.saved.clone().filter(|_| !outdated.is_empty()) {
            let message = format!(
                "Your edits to {}, which git was told not to watch, are overwritten. They are kept in {}.",
                list(outdated),
                saved.name
            );
            driven.warn("work_saved", message);
        }
        Ok(driven)
    }
}

/// Git will not check out another version over such an edit, even by force. Once they are saved, this removes those files.
pub fn clear_for_checkout(repo: &Repo, target: Option<Id>) -> Result<()> {
    let (target, mut changing) = (repo.tree_of(target)?, Vec::new());
    for edit in HiddenEdits::read(repo)?.0 {
        if repo.file_at(target, &edit.path)? != edit.old {
            changing.push((edit.path, None));
        }
    }
    repo.check_out(&changing)
}
