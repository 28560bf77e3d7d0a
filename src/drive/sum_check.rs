//! Checking, once a direct rewrite has landed, that history plus uncommitted work is what it was.

use crate::changes::UncommittedWork;
use crate::git::Repo;
use crate::journal::Run;
use crate::model::{RepoPath, Result};

/// The files whose entries in the index change, which have to make up for that.
pub struct SumCheck {
    work: UncommittedWork,
    paths: Vec<RepoPath>,
}

impl SumCheck {
    pub fn before_landing(repo: &Repo, mut work: UncommittedWork, run: &Run) -> Result<Self> {
        let after = run
            .restaging()
            .map_or(work.staged, |restaging| restaging.after);
        let paths = repo.store.changed_paths(work.staged, after)?;
        for path in &paths {
            work.stamps
                .entry(path.clone())
                .or_insert_with(|| repo.worktree.stamp(path));
        }
        Ok(Self { work, paths })
    }

    /// Reads the index and these files again. One that somebody has saved meanwhile proves nothing.
    pub fn differences(&self, repo: &Repo, run: &Run) -> Result<Vec<RepoPath>> {
        let Some(restaging) = run.restaging() else {
            return Ok(Vec::new());
        };
        let staged = repo.worktree.staged_tree(run.new_tip())?;
        let mut differing = self.work.differences(repo, staged, &self.paths)?;
        differing.retain(|path| self.work.stamps.get(path) == Some(&repo.worktree.stamp(path)));
        let misstaged = repo
            .store
            .changed_paths(restaging.after, staged)?
            .into_iter();
        let moved = Vec::from_iter(
            run.series()
                .direct
                .iter()
                .flat_map(|edit| &edit.transfers)
                .flat_map(|transfer| &transfer.all_paths),
        );
        differing.extend(misstaged.filter(|path| moved.contains(&path)));
        differing.sort();
        differing.dedup();
        Ok(differing)
    }
}
