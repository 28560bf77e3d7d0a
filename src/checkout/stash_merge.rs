//! Merging stashed changes into files that the run has changed, however far an earlier attempt
//! came.

use super::in_the_way::{Touched, in_the_way};
use super::partial::PartialCheckout;
use crate::git::{LockedRepo, Store};
use crate::journal::{aside, backup};
use crate::model::{Change, Id, Remarks, RepoPath, Result, Warning};

/// Returns whether the changes are back without a conflict.
pub fn merge_stash(repo: &LockedRepo, id: &str, stash: Id, remarks: &mut Remarks) -> Result<bool> {
    let (head, changed) = (
        repo.refs.head()?.commit,
        repo.worktree.local_changes()?.paths(),
    );
    if !changed.is_empty() {
        let stashed: Vec<_> = repo
            .store
            .changes_of(stash)?
            .into_iter()
            .map(|change| change.path)
            .collect();
        let expected = repo
            .store
            .merge(repo.store.replay_sides(stash, repo.store.tree_of(head)?)?)?;
        // They were never taken away, or a call that was cut short has returned them.
        if repo.worktree.with_working_files(expected.tree, &stashed)? == expected.tree {
            announce_again(repo, stash)?;
            return unstage_again(repo, stash)
                .and_then(|()| stage_again(repo, stash))
                .map(|()| true);
        }
        if let Some(head) = head {
            PartialCheckout::towards(repo, head, expected.tree)?.clear(repo, remarks)?;
        }
    }
    let mut touched = Touched::default();
    touched.add(
        [
            repo.store.changes_of(stash)?,
            staged_in(&repo.store, stash)?,
        ]
        .concat(),
    );
    aside::move_away(
        repo,
        id,
        &in_the_way(repo, repo.worktree.staged_tree(head)?, &touched.written)?,
    )?;
    let (output, name) = (
        repo.apply_snapshot(stash)?,
        backup::saved_ref(id, "autostash"),
    );
    if output.ok() {
        // Where one staged change no longer fits, git returns none of them as staged.
        stage_again(repo, stash)?;
        announce_again(repo, stash)?;
        let staged = repo.worktree.index_changes(head)?.staged;
        let mut lost = only_staged_in(&repo.store, stash)?;
        lost.retain(|path| !staged.contains(path));
        if !lost.is_empty() {
            remarks.alert(Warning::StagedNoLongerFits {
                paths: lost,
                kept: name,
            });
            return Ok(false);
        }
    } else {
        warn_of_conflict(id, remarks);
        remarks.git_said = Some(output.said());
    }
    Ok(output.ok())
}

/// What was staged in a stash.
pub fn staged_in(store: &Store, stash: Id) -> Result<Vec<Change>> {
    let index = store
        .commit(stash)
        .ok()
        .and_then(|stash| stash.parents.get(1).copied());
    index.map_or(Ok(Vec::new()), |index| store.changes_of(index))
}

/// The paths whose staged content a stash does not also hold as the working file.
pub fn only_staged_in(store: &Store, stash: Id) -> Result<Vec<RepoPath>> {
    let (working, mut paths) = (store.tree_of(stash)?, Vec::new());
    for change in staged_in(store, stash)? {
        if change.new.is_some() && change.new != store.file_at(working, &change.path)? {
            paths.push(change.path);
        }
    }
    Ok(paths)
}

/// Git returns a stash without its index. This stages again what was staged, where nothing has
/// changed since.
pub fn stage_again(repo: &LockedRepo, stash: Id) -> Result<()> {
    let changes = staged_in(&repo.store, stash)?;
    if changes.is_empty() || !repo.worktree.unmerged()?.is_empty() {
        return Ok(());
    }
    let (staged, stashed) = (
        repo.worktree.staged_tree(repo.refs.head()?.commit)?,
        repo.store.tree_of(stash)?,
    );
    let paths: Vec<_> = changes.iter().map(|change| change.path.clone()).collect();
    let working = repo.worktree.with_working_files(stashed, &paths)?;
    let mut entries = Vec::new();
    for change in changes {
        let file = |tree| repo.store.file_at(tree, &change.path);
        if file(staged)? == change.old && file(working)? == file(stashed)? {
            entries.push((change.path, change.new));
        }
    }
    if entries.is_empty() {
        Ok(())
    } else {
        repo.set_index_entries(&entries)
    }
}

/// A new file that a stash holds outside its index was only announced, and git has staged it whole.
pub fn announce_again(repo: &LockedRepo, stash: Id) -> Result<()> {
    let were_staged = staged_in(&repo.store, stash)?;
    let is_announced = |change: &Change| {
        change.old.is_none() && were_staged.iter().all(|staged| staged.path != change.path)
    };
    let mut announced: Vec<Change> = repo
        .store
        .changes_of(stash)?
        .into_iter()
        .filter(is_announced)
        .collect();
    if announced.is_empty() || !repo.worktree.unmerged()?.is_empty() {
        return Ok(());
    }
    let head = repo.refs.head()?.commit;
    let staged = repo
        .store
        .diff_trees(repo.store.tree_of(head)?, repo.worktree.staged_tree(head)?)?;
    announced.retain(|change| staged.contains(change));
    let paths: Vec<RepoPath> = announced.into_iter().map(|change| change.path).collect();
    if paths.is_empty() {
        Ok(())
    } else {
        repo.announce(&paths)
    }
}

/// `git stash apply` stages everything on its way, and may have got no further.
fn unstage_again(repo: &LockedRepo, stash: Id) -> Result<()> {
    let (head, were_staged) = (repo.refs.head()?.commit, staged_in(&repo.store, stash)?);
    let mut paths = repo.worktree.index_changes(head)?.staged;
    let stashed = repo.store.changes_of(stash)?;
    paths.retain(|path| {
        stashed.iter().any(|change| change.path == *path)
            && were_staged.iter().all(|change| change.path != *path)
    });
    repo.stage_from_tree(repo.store.tree_of(head)?, &paths)
}

pub fn warn_of_conflict(id: &str, remarks: &mut Remarks) {
    remarks.alert(Warning::StashConflicted {
        kept: backup::saved_ref(id, "autostash"),
    });
}
