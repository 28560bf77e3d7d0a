//! The uncommitted work as two trees: the index, and the working tree with its untracked files.

use std::collections::{BTreeMap, BTreeSet};

use crate::git::{IndexQuestion, Repo, Stamp};
use crate::model::{Id, RepoPath, Result};

/// An untracked file may be anything, such as a build's output. Past these limits it is read only
/// if it is named.
const MOST_UNTRACKED_FILES: usize = 200;
const LARGEST_UNTRACKED_FILE: u64 = 1 << 20;

pub struct UncommittedWork {
    pub staged: Id,
    pub working: Id,
    /// The untracked files that `working` holds.
    pub untracked: BTreeSet<RepoPath>,
    /// Those that it leaves out for their size or their number.
    pub unread: Vec<RepoPath>,
    /// The files that the index knows only by `git add --intent-to-add`.
    pub announced: Vec<RepoPath>,
    /// Each file as it was just before it was read.
    pub stamps: BTreeMap<RepoPath, Option<Stamp>>,
}

impl UncommittedWork {
    /// An untracked file at or below one of `named` is read whatever its size.
    pub fn read(repo: &Repo, head: Id, named: &[RepoPath]) -> Result<Self> {
        let worktree = &repo.worktree;
        worktree.ask_ahead(IndexQuestion::ChangesSince(Some(head)));
        let local = worktree.begin_local_changes();
        let mut others = worktree.untracked_files()?;
        // A nested repository is listed as a folder.
        others.retain(|path| worktree.has_working_file(path));
        let (unstaged, staged) = (local()?.unstaged, worktree.staged_tree(Some(head))?);

        let is_few = others.len() <= MOST_UNTRACKED_FILES;
        let is_small = |path: &RepoPath| {
            worktree
                .stamp(path)
                .is_some_and(|stamp| stamp.size() <= LARGEST_UNTRACKED_FILE)
        };
        let is_wanted = |path: &RepoPath| {
            named.iter().any(|name| path.is_within(name))
                || is_few && is_small(path) && worktree.is_readable(path)
        };
        let (untracked, unread): (Vec<_>, Vec<_>) = others.into_iter().partition(is_wanted);
        let mut announced = Vec::new();
        for path in &unstaged {
            if repo.store.file_at(staged, path)?.is_none() {
                announced.push(path.clone());
            }
        }
        let paths = [unstaged, untracked.clone()].concat();
        let stamps = paths
            .iter()
            .map(|path| (path.clone(), worktree.stamp(path)))
            .collect();
        Ok(Self {
            staged,
            working: worktree.with_working_files(staged, &paths)?,
            untracked: untracked.into_iter().collect(),
            unread,
            announced,
            stamps,
        })
    }

    /// Those of `paths` at which git would no longer see this work, were `staged` the index.
    pub fn differences(
        &self,
        repo: &Repo,
        staged: Id,
        paths: &[RepoPath],
    ) -> Result<Vec<RepoPath>> {
        let (now, mut differing) = (repo.worktree.with_working_files(staged, paths)?, Vec::new());
        for path in paths {
            if repo.store.file_at(now, path)? != repo.store.file_at(self.working, path)? {
                differing.push(path.clone());
            }
        }
        Ok(differing)
    }
}
