//! The newest commits that touched a path within two dates.

use std::collections::HashSet;

use jiff::Timestamp;

use super::walk::{Reach, Walk};
use super::{PathVersion, Touch};
use crate::git::{Repo, Store};
use crate::model::{Cancel, Id, RepoPath, Result};

/// Inclusive, on the committer's date.
#[derive(Clone, Copy, Default)]
pub struct Bounds {
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

impl Bounds {
    fn are_open(&self) -> bool {
        self.since.is_none() && self.until.is_none()
    }

    fn admit(&self, seconds: i64) -> bool {
        let time = Timestamp::from_second(seconds).unwrap_or(if seconds < 0 {
            Timestamp::MIN
        } else {
            Timestamp::MAX
        });
        self.since.is_none_or(|since| since <= time) && self.until.is_none_or(|until| time <= until)
    }
}

#[derive(Default)]
pub struct Log {
    pub touches: Vec<Touch>,
    pub has_more: bool,
    /// The newest touch of all, within the bounds or not. None for a path that never existed.
    pub latest: Option<Touch>,
    pub was_cut_off: bool,
}

pub fn log(
    repo: &Repo,
    cancel: &Cancel,
    tip: Id,
    path: &RepoPath,
    bounds: Bounds,
    limit: usize,
) -> Result<Log> {
    let (mut walk, mut log) = (
        Walk::new(repo, cancel, tip, path, Reach::Ancestry)?,
        Log::default(),
    );
    while let Some(touch) = walk.next_touch()? {
        log.latest.get_or_insert_with(|| touch.clone());
        if bounds.admit(touch.seconds) {
            log.has_more = log.touches.len() == limit;
            if log.has_more {
                break;
            }
            log.touches.push(touch);
            // The next commit may be years away, and need not be found to be sure of it.
            log.has_more = log.touches.len() == limit
                && bounds.are_open()
                && leaves_a_version_unmade(&log.touches);
            if log.has_more {
                break;
            }
        }
    }
    Ok(Log {
        was_cut_off: walk.was_cut_off,
        ..log
    })
}

fn leaves_a_version_unmade(touches: &[Touch]) -> bool {
    let oldest = touches.last().and_then(|touch| touch.before.as_ref());
    oldest.is_some_and(|version| {
        touches
            .iter()
            .all(|touch| touch.after.as_ref() != Some(version))
    })
}

/// The version that `commit` made, if the log of `path` lists it.
pub fn listed_version(
    repo: &Repo,
    cancel: &Cancel,
    tip: Id,
    path: &RepoPath,
    commit: Id,
) -> Result<Option<PathVersion>> {
    let mut walk = Walk::new(repo, cancel, tip, path, Reach::Ancestry)?;
    while let Some(touch) = walk.next_touch()? {
        if touch.commit == commit {
            return Ok(touch.after);
        }
    }
    Ok(None)
}

impl Touch {
    /// For a folder, the files in it that the commit changed. Of a merge, those that no parent has
    /// that way.
    pub fn paths_changed(&self, store: &Store) -> Result<Vec<RepoPath>> {
        let Some(folder) = self
            .after
            .as_ref()
            .or(self.before.as_ref())
            .filter(|version| version.is_folder())
        else {
            return Ok(Vec::new());
        };
        let commit = store.commit(self.commit)?;
        let changed_from = |parent: Option<Id>| -> Result<Vec<RepoPath>> {
            let subtree = |commit: Option<Id>| -> Result<Id> {
                let entry = store.entry_at(store.tree_of(commit)?, &folder.path)?;
                Ok(entry
                    .and_then(|entry| entry.as_tree())
                    .unwrap_or(store.empty_tree()))
            };
            let changes = store.diff_trees(subtree(parent)?, subtree(Some(commit.id))?)?;
            Ok(changes
                .into_iter()
                .map(|change| folder.path.join(change.path.bytes()))
                .collect())
        };
        let mut paths = changed_from(commit.parent())?;
        for &parent in commit.parents.iter().skip(1) {
            let also: HashSet<RepoPath> = changed_from(Some(parent))?.into_iter().collect();
            paths.retain(|path| also.contains(path));
        }
        Ok(paths)
    }
}
