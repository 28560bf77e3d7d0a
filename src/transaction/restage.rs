//! Moving the index alone, for a run that takes uncommitted work into the history or out of it.

use crate::git::{Edit, LockedRepo, Sides};
use crate::model::{Id, RepoPath, Result};
use crate::rewrite::Restaging;

/// Takes the index from `before` to `after`, and keeps whatever else has been staged since.
/// Repeating it changes nothing. `head` is the commit that is checked out.
pub fn restage(repo: &LockedRepo, head: Option<Id>, restaging: &Restaging) -> Result<()> {
    let (store, &Restaging { before, after, .. }) = (&repo.store, restaging);
    let changes = store.diff_trees(before, after)?;
    if changes.is_empty() {
        return Ok(());
    }
    let now = repo.worktree.staged_tree(head)?;
    let mut edits: Vec<Edit> = Vec::new();
    for change in &changes {
        let staged = store.file_at(now, &change.path)?;
        if staged == change.old {
            edits.push((change.path.clone(), change.new));
        } else if staged != change.new && staged.and(change.old).and(change.new).is_some() {
            // Where the two do not merge, what the user staged wins. The file has the rest.
            let merged = store.merge(Sides {
                base: before,
                branch: now,
                replaying: after,
            })?;
            if merged
                .conflicts
                .iter()
                .all(|conflict| conflict.path != change.path)
            {
                edits.extend(
                    store
                        .file_at(merged.tree, &change.path)?
                        .map(|entry| (change.path.clone(), Some(entry))),
                );
            }
        }
    }
    repo.stage(&edits)?;
    let is_forgotten = |path: &&RepoPath| {
        let is_gone = changes
            .iter()
            .any(|change| change.path == **path && change.new.is_none());
        is_gone && repo.worktree.has_working_file(path)
    };
    let mut announced = Vec::new();
    for path in restaging.announced.iter().filter(is_forgotten) {
        if store.file_at(now, path)?.is_none() || edits.iter().any(|(edited, _)| edited == path) {
            announced.push(path.clone());
        }
    }
    repo.announce(&announced)?;
    repo.refresh_index();
    Ok(())
}
