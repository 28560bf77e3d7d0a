//! How alike two commits are.

use std::collections::HashSet;

use crate::git::Store;
use crate::model::{Change, Commit, Id, Result};
use crate::text;

pub fn share_a_path(store: &Store, left: &[Id], right: &[Id]) -> Result<bool> {
    let paths = |commits: &[Id]| -> Result<HashSet<_>> {
        let mut paths = HashSet::new();
        for &commit in commits {
            paths.extend(
                store
                    .changes_of(commit)?
                    .into_iter()
                    .map(|change| change.path),
            );
        }
        Ok(paths)
    };
    Ok(!paths(left)?.is_disjoint(&paths(right)?))
}

/// Whether two commits add and remove the same lines of the same files.
pub fn make_the_same_change(store: &Store, left: Id, right: Id) -> Result<bool> {
    let (left, right) = (store.changes_of(left)?, store.changes_of(right)?);
    if left.len() != right.len() {
        return Ok(false);
    }
    for (left, right) in left
        .iter()
        .zip(&right)
        .filter(|(left, right)| left != right)
    {
        let lines = |change: &Change| match change.old.zip(change.new) {
            Some((old, new)) if old.mode.is_file() && old.mode == new.mode => store
                .blob(old.id)
                .and_then(|old| Ok(Some(text::changed_lines(&old, &store.blob(new.id)?)))),
            _ => Ok(None),
        };
        let own = lines(left)?;
        if left.path != right.path || own.is_none() || own != lines(right)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether one commit is an amend or a rebase of the other. The date of the author goes down to the
/// second, which commits of a script can share.
pub fn are_versions(store: &Store, left: &Commit, right: &Commit) -> Result<bool> {
    Ok(left.author == right.author
        && (left.subject() == right.subject() || share_a_path(store, &[left.id], &[right.id])?))
}
