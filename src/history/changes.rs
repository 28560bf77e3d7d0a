//! What became of a path between an earlier commit and the tip.

use std::collections::HashSet;

use super::walk::{Reach, Walk};
use super::{PathVersion, Touch, renames};
use crate::git::{Repo, Store};
use crate::model::{Cancel, Id, RepoPath, Result};

pub struct Changes {
    /// As the earlier commit had it, under the name it had there.
    pub then: Option<PathVersion>,
    /// What the earlier commit had under this name, where that is another file.
    pub stranger: Option<PathVersion>,
    /// The commits that the tip has and the earlier one lacks, newest first.
    pub touches: Vec<Touch>,
    /// Whether the tip descends from the earlier commit.
    pub is_ancestor: bool,
}

/// With no `since`, from the beginning.
pub fn changes_since(
    repo: &Repo,
    cancel: &Cancel,
    since: Option<Id>,
    tip: Id,
    path: &RepoPath,
) -> Result<Changes> {
    let range = since
        .map(|since| repo.store.range(tip, &[since]))
        .transpose()?;
    let mut walk = Walk::new(
        repo,
        cancel,
        tip,
        path,
        Reach::Lifetime(range.map(HashSet::from_iter)),
    )?;
    let touches =
        std::iter::from_fn(|| walk.next_touch().transpose()).collect::<Result<Vec<_>>>()?;
    let Some(since) = since else {
        return Ok(Changes {
            then: None,
            stranger: None,
            touches,
            is_ancestor: true,
        });
    };

    let is_ancestor = repo.store.is_ancestor(since, tip)?;
    let namesake = PathVersion::at(&repo.store, since, path)?;
    let (then, stranger) = match traced(&repo.store, since, &walk.boundary)? {
        Some(version) => (Some(version), None),
        None if is_ancestor && walk.boundary.is_empty() && !touches.is_empty() => (None, namesake),
        None => (namesake, None),
    };
    Ok(Changes {
        then,
        stranger,
        touches,
        is_ancestor,
    })
}

/// The version in `since`, given those that the walk met in it or in its ancestors.
fn traced(store: &Store, since: Id, boundary: &[(Id, PathVersion)]) -> Result<Option<PathVersion>> {
    if let Some((_, version)) = boundary.iter().find(|(commit, _)| *commit == since) {
        return Ok(Some(version.clone()));
    }
    for (_, older) in boundary {
        if let Some(version) = PathVersion::at(store, since, &older.path)? {
            return Ok(Some(version));
        }
    }
    let Some((commit, older)) = boundary.first() else {
        return Ok(None);
    };
    renames::counterpart(store, older, store.tree_of(*commit)?, store.tree_of(since)?)
}
