//! What happened to a file or a folder, through its renames.

mod changes;
mod content;
pub mod date;
mod image;
mod log;
mod patch;
mod reference;
mod renames;
mod walk;

use crate::git::Store;
use crate::model::{Code, Entry, Failure, Id, RepoPath, Result};

pub use changes::{Changes, changes_since};
pub use content::{LineRange, stored_content, working_content};
pub use image::Image;
pub use log::{Bounds, Log, listed_version, log};
pub use patch::{PathDiff, diffs};
pub use reference::{commit_by_sha, commit_by_sha_or_name, commit_by_time};
pub use renames::counterpart;
pub use walk::Touch;

/// A file or folder as one commit has it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathVersion {
    pub path: RepoPath,
    pub entry: Entry,
}

impl PathVersion {
    pub fn at(
        store: &Store,
        commit: impl Into<Option<Id>>,
        path: &RepoPath,
    ) -> Result<Option<Self>> {
        Ok(store
            .entry_at(store.tree_of(commit)?, path)?
            .map(|entry| Self {
                path: path.clone(),
                entry,
            }))
    }

    pub fn is_folder(&self) -> bool {
        self.entry.as_tree().is_some()
    }
}

/// The failure for a path that no commit has, with the spelling that was probably meant.
pub fn unknown_path(store: &Store, head: Id, path: &RepoPath) -> Failure {
    let advice = match store
        .tree_of(head)
        .and_then(|tree| store.spelled_otherwise(tree, path))
    {
        Ok(Some(other)) => format!("There is {other}, which differs in letter case."),
        _ => "Paths are literal: check the spelling, and the folder it starts from.".into(),
    };
    Failure::new(
        Code::UnknownPath,
        format!("No commit of this branch has {path}. {advice}"),
    )
    .fact("path", path)
}
