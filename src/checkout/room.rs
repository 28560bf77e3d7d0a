//! Making room for a checkout: all that it would lose, and that no commit holds, goes aside first.

use std::collections::HashSet;

use super::in_the_way::{Touched, in_the_way};
use crate::git::{IndexFlags, LocalChanges, LockedRepo, Repo};
use crate::journal::aside;
use crate::model::{Entry, Id, RepoPath, Result};

#[derive(Clone, Debug, Default)]
pub struct Room {
    /// Untracked and ignored files, and submodules, that are in the way.
    pub untracked: Vec<RepoPath>,
    /// The files whose edits `--assume-unchanged` or `--skip-worktree` hides.
    pub hidden: Vec<RepoPath>,
    /// Those, and the other tracked files that hold something which git does not see, with their
    /// index entries.
    unseen: Vec<(RepoPath, Entry)>,
    flags: IndexFlags,
}

impl Room {
    /// `staged` is the index as a tree. The files that git knows to be changed are left to the
    /// caller.
    pub fn find(repo: &Repo, staged: Id, local: &LocalChanges, touched: &Touched) -> Result<Self> {
        let changed = local.paths();
        let mut flags = repo.worktree.index_flags()?;
        flags.retain(|path| touched.contains(path));
        let hidden = repo.worktree.hidden_edits(staged, &flags)?;

        let mut entries = repo
            .store
            .entries_at(staged, touched.written.union(&touched.removed))?;
        entries.retain(|(path, _)| {
            changed.binary_search(path).is_err() && repo.worktree.has_working_file(path)
        });
        let mut unseen = [&hidden[..], &repo.worktree.with_unseen_content(&entries)?].concat();
        let pristine = repo.worktree.pristine_among(&local.falsely_modified)?;
        unseen.extend(
            local
                .falsely_modified
                .iter()
                .map(|(path, _)| path.clone())
                .filter(|path| !pristine.contains(path)),
        );
        unseen.sort();
        entries.retain(|(path, _)| unseen.binary_search(path).is_ok());
        Ok(Self {
            untracked: in_the_way(repo, staged, &touched.written)?,
            hidden,
            unseen: entries,
            flags,
        })
    }

    /// The room that these checkouts need, as things stand now.
    pub fn now(repo: &Repo, touched: &Touched) -> Result<Self> {
        Self::find(
            repo,
            repo.worktree.staged_tree(repo.refs.head()?.commit)?,
            &repo.worktree.local_changes()?,
            touched,
        )
    }

    /// The room for a forced checkout of `target`. That also rewrites every file that has been
    /// edited, and clears whatever has taken such a file's place.
    pub fn for_reset(repo: &Repo, target: Option<Id>) -> Result<Self> {
        Self::for_reset_with(repo, target, Vec::new())
    }

    fn for_reset_with(repo: &Repo, target: Option<Id>, also: Vec<RepoPath>) -> Result<Self> {
        let (staged, local) = (
            repo.worktree.staged_tree(repo.refs.head()?.commit)?,
            repo.worktree.local_changes()?,
        );
        let mut touched = Touched::between(&repo.store, staged, repo.store.tree_of(target)?)?;
        touched
            .written
            .extend(local.unstaged.iter().cloned().chain(also));
        Self::find(repo, staged, &local, &touched)
    }

    /// The same where git itself resets, which also overwrites the hidden edits of files that stay
    /// as they are.
    pub fn for_git_reset(repo: &Repo, target: Option<Id>) -> Result<Self> {
        Self::for_reset_with(repo, target, repo.worktree.index_flags()?.paths())
    }

    /// The uncommitted work of any kind that these checkouts could not leave where it is.
    pub fn collisions(repo: &Repo, touched: &Touched) -> Result<Vec<RepoPath>> {
        let (head, local) = (
            repo.refs.head()?.commit,
            repo.worktree.begin_local_changes()()?,
        );
        let staged = if local.staged.is_empty() {
            repo.store.tree_of(head)?
        } else {
            repo.worktree.staged_tree(head)?
        };
        let room = Self::find(repo, staged, &local, touched)?;
        let folders: HashSet<RepoPath> =
            touched.written.iter().flat_map(RepoPath::folders).collect();
        let mut paths = local.paths();
        paths.retain(|path| {
            touched.contains(path)
                || folders.contains(path)
                || path
                    .folders()
                    .any(|folder| touched.written.contains(&folder))
        });
        paths.extend(
            room.untracked
                .into_iter()
                .chain(room.unseen.into_iter().map(|(path, _)| path)),
        );
        paths.sort();
        paths.dedup();
        Ok(paths)
    }

    /// Leaves these tracked files to the caller too.
    pub fn leave(&mut self, paths: &[RepoPath]) {
        self.unseen.retain(|(path, _)| !paths.contains(path));
    }

    /// Adds tracked files, with their index entries, that are to stay on disk once the checkout has
    /// made them ignored.
    pub fn keep_on_disk(&mut self, entries: Vec<(RepoPath, Entry)>) {
        self.leave(
            &entries
                .iter()
                .map(|(path, _)| path.clone())
                .collect::<Vec<_>>(),
        );
        self.unseen.extend(entries);
    }

    pub fn is_empty(&self) -> bool {
        self.untracked.is_empty() && self.unseen.is_empty() && self.flags == IndexFlags::default()
    }

    /// Sets it all aside under `id`, from where `aside::put_back` returns it.
    pub fn make(&self, repo: &LockedRepo, id: &str) -> Result<()> {
        aside::remember_flags(repo, id, &self.flags)?;
        aside::move_away(repo, id, &self.untracked)?;
        if self.unseen.is_empty() {
            return Ok(());
        }
        // Written beforehand, so that no kill leaves a tracked file missing.
        let written = repo.worktree.check_out_elsewhere(&self.unseen)?;
        aside::take_tracked(repo, id, &self.unseen, Some(&written))?;
        let entries: Vec<_> = self
            .unseen
            .iter()
            .map(|(path, entry)| (path.clone(), Some(*entry)))
            .collect();
        repo.set_index_entries(&entries)?;
        repo.refresh_index();
        Ok(())
    }
}
