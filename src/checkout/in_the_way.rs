//! What git does not track, and would destroy by writing a file.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, Metadata};

use bstr::ByteSlice;

use crate::git::{Environment, Repo, Store};
use crate::model::{Change, Id, Mode, RepoPath, Result};

/// The paths that one or more checkouts change.
#[derive(Clone, Debug, Default)]
pub struct Touched {
    /// Where a file is written.
    pub written: BTreeSet<RepoPath>,
    pub removed: BTreeSet<RepoPath>,
}

impl Touched {
    pub fn between(store: &Store, from: Id, to: Id) -> Result<Self> {
        let mut touched = Self::default();
        touched.add(store.diff_trees(from, to)?);
        Ok(touched)
    }

    /// Like `between`, for `git read-tree`, which also minds an untracked file at a path that it is
    /// to remove. It takes commits, and none for a branch that has no commit yet.
    pub fn by_switch(store: &Store, from: Option<Id>, to: Id) -> Result<Self> {
        let (from, to) = (store.tree_of(from)?, store.tree_of(to)?);
        let mut touched = Self::between(store, from, to)?;
        let removed = store.entries_at(from, &touched.removed)?;
        touched
            .written
            .extend(removed.into_iter().map(|(path, _)| path));
        Ok(touched)
    }

    pub fn add(&mut self, changes: impl IntoIterator<Item = Change>) {
        for change in changes {
            match change.new {
                // Git leaves a folder alone where it only records a submodule.
                Some(entry) if entry.mode == Mode::Submodule => self.removed.insert(change.path),
                Some(_) => self.written.insert(change.path),
                None => self.removed.insert(change.path),
            };
        }
    }

    pub fn contains(&self, path: &RepoPath) -> bool {
        self.written.contains(path) || self.removed.contains(path)
    }
}

/// The files and folders that writing files at `written` would destroy, under the names that they
/// have on disk. `staged` is the index as a tree.
pub fn in_the_way<'a>(
    repo: &Repo,
    staged: Id,
    written: impl IntoIterator<Item = &'a RepoPath>,
) -> Result<Vec<RepoPath>> {
    let mut suspects = BTreeSet::new();
    for path in written {
        suspects.extend(occupant(repo, staged, path)?);
    }
    let suspects = Vec::from_iter(suspects);
    let ignores_case = repo.env.config.is_on("core.ignorecase");
    let key = |path: &RepoPath| {
        RepoPath::new(if ignores_case {
            path.bytes().to_lowercase()
        } else {
            path.bytes().into()
        })
    };
    let tracked = repo.worktree.tracked_among(&suspects)?;
    let tracked_folders: HashSet<RepoPath> = tracked
        .iter()
        .flat_map(RepoPath::folders)
        .map(|path| key(&path))
        .collect();
    let tracked_files: HashSet<RepoPath> = tracked.iter().map(key).collect();

    let (mut found, mut pending) = (BTreeSet::new(), suspects);
    while let Some(path) = pending.pop() {
        let Some(metadata) = on_disk(&repo.env, &path) else {
            continue;
        };
        if metadata.is_dir() && tracked_folders.contains(&key(&path)) {
            pending.extend(
                names_in(&repo.env, &path)
                    .iter()
                    .map(|name| path.join(name)),
            );
        } else if metadata.is_dir() {
            // The index holds nothing inside it. If it is a submodule, its own repository may be in
            // there.
            let is_empty_submodule =
                is_submodule(&repo.store, staged, &path)? && names_in(&repo.env, &path).is_empty();
            if !is_empty_submodule {
                found.insert(path);
            }
        } else if !tracked_files.contains(&key(&path)) {
            found.insert(path);
        }
    }
    Ok(found
        .iter()
        .filter(|path| !path.folders().any(|folder| found.contains(&folder)))
        .cloned()
        .collect())
}

/// What stands at `path`, or on the way to it, and is not plainly a tracked file.
fn occupant(repo: &Repo, staged: Id, path: &RepoPath) -> Result<Option<RepoPath>> {
    for place in path.folders().chain([path.clone()]) {
        let Some(metadata) = on_disk(&repo.env, &place) else {
            return Ok(None);
        };
        if metadata.is_dir() && place != *path && !is_submodule(&repo.store, staged, &place)? {
            continue;
        }
        let is_tracked_file =
            !metadata.is_dir() && !repo.store.entries_at(staged, [&place])?.is_empty();
        return Ok((!is_tracked_file).then(|| name_on_disk(&repo.env, &place)));
    }
    Ok(None)
}

fn is_submodule(store: &Store, staged: Id, path: &RepoPath) -> Result<bool> {
    Ok(store
        .file_at(staged, path)?
        .is_some_and(|entry| entry.mode == Mode::Submodule))
}

fn on_disk(env: &Environment, path: &RepoPath) -> Option<Metadata> {
    path.under(&env.root).symlink_metadata().ok()
}

fn names_in(env: &Environment, folder: &RepoPath) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(folder.under(&env.root))
        .into_iter()
        .flatten()
        .flatten();
    entries.map(|entry| env.config.name_of(&entry)).collect()
}

/// A disk that ignores letter case answers to a name that none of its files has.
fn name_on_disk(env: &Environment, path: &RepoPath) -> RepoPath {
    if !env.config.is_on("core.ignorecase") {
        return path.clone();
    }
    path.components().fold(RepoPath::default(), |folder, name| {
        let names = names_in(env, &folder);
        let exact = names.iter().find(|other| *other == name);
        let found = exact.or_else(|| {
            names
                .iter()
                .find(|other| other.to_lowercase() == name.to_lowercase())
        });
        folder.join(found.map_or(name, Vec::as_slice))
    })
}
