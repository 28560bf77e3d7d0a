//! Untracked and ignored files that a checkout would overwrite or delete: moved out of the way, and back.
//!
//! Each has a numbered folder holding `path`, where it belongs, and `kept/NAME`, the file or folder itself. That needs no
//! journal, and a file is back exactly when it is gone from there.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use schemars::JsonSchema;
use serde::Serialize;

use super::store::run_dir;
use crate::{
    git::{Repo, write_atomically},
    model::{Change, Failure, Id, Mode, RepoPath, Result},
};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SetAside {
    pub path: RepoPath,
    pub restored: bool,
    /// Where it is while it is not back.
    pub saved_at: Option<String>,
}

/// The paths that these changes write.
pub fn written_by(changes: impl IntoIterator<Item = Change>) -> impl Iterator<Item = RepoPath> {
    // Git leaves a folder alone where it only records a submodule.
    changes
        .into_iter()
        .filter(|change| change.new.is_some_and(|entry| entry.mode != Mode::Submodule))
        .map(|change| change.path)
}

/// What git does not track, and would destroy by writing files at `written`.
pub fn in_the_way(repo: &Repo, written: impl IntoIterator<Item = RepoPath>) -> Result<Vec<RepoPath>> {
    in_the_way_given(repo, repo.staged_tree(repo.head()?.commit)?, written)
}

/// The same, for a caller that knows the index's tree. HEAD's will not do after `git rm --cached`.
pub fn in_the_way_given(repo: &Repo, staged: Id, written: impl IntoIterator<Item = RepoPath>) -> Result<Vec<RepoPath>> {
    let on_disk = |path: &RepoPath| path.under(&repo.root).symlink_metadata().ok();
    let (mut whole_folders, mut suspects) = (Vec::new(), BTreeSet::new());
    for path in written.into_iter().collect::<BTreeSet<_>>() {
        let file_in_the_path = path.folders().find(|folder| on_disk(folder).is_some_and(|found| !found.is_dir()));
        let path = file_in_the_path.unwrap_or(path);
        let is_staged_file =
            || repo.file_at(staged, &path).map(|entry| entry.is_some_and(|entry| entry.mode != Mode::Submodule));
        match on_disk(&path) {
            Some(found) if found.is_dir() && (is_staged_file()? || !repo.is_tracked(&path)?) => {
                whole_folders.push(path)
            }
            Some(found) if found.is_dir() || repo.file_at(staged, &path)?.is_none() => drop(suspects.insert(path)),
            _ => {}
        }
    }
    let files = repo.untracked_among(&Vec::from_iter(suspects))?;
    let mut found: Vec<RepoPath> = Vec::new();
    for path in whole_folders.into_iter().chain(files) {
        if !found.iter().any(|outer| path.is_within(outer)) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

/// The same for a forced checkout of `targets`, one after the other. That also rewrites every file that has been edited,
/// and clears whatever has taken such a file's place.
pub fn in_the_way_of_reset(repo: &Repo, targets: &[Option<Id>]) -> Result<Vec<RepoPath>> {
    let staged = repo.staged_tree(repo.head()?.commit)?;
    let mut written = repo.local_changes()?.unstaged;
    for &target in targets {
        written.extend(written_by(repo.diff_trees(staged, repo.tree_of(target)?)?));
    }
    in_the_way_given(repo, staged, written)
}

fn slots_dir(repo: &Repo, id: &str) -> PathBuf {
    run_dir(repo, id).join("aside")
}

/// Each path with where it is kept, oldest first.
fn slots(repo: &Repo, id: &str) -> Vec<(RepoPath, PathBuf)> {
    let dir = slots_dir(repo, id);
    let slot = |number: usize| {
        let path = RepoPath::new(fs::read(dir.join(number.to_string()).join("path")).ok()?);
        let kept = RepoPath::new(path.file_name()).under(&dir.join(number.to_string()).join("kept"));
        Some((path, kept))
    };
    (0..).map_while(slot).collect()
}

pub fn move_away(repo: &Repo, id: &str, paths: &[RepoPath]) -> Result<()> {
    let first = if paths.is_empty() { 0 } else { slots(repo, id).len() };
    for (number, path) in (first..).zip(paths) {
        let slot = slots_dir(repo, id).join(number.to_string());
        fs::create_dir_all(slot.join("kept")).map_err(Failure::io("make", &slot))?;
        write_atomically(&slot.join("path"), path.bytes(), true)?;
        let source = path.under(&repo.root);
        relocate(&source, &RepoPath::new(path.file_name()).under(&slot.join("kept")))
            .map_err(Failure::io("set aside", &source))?;
    }
    Ok(())
}

/// What is not back yet: where each belongs, and where it is.
pub fn kept_files(repo: &Repo, id: &str) -> Vec<(RepoPath, PathBuf)> {
    slots(repo, id).into_iter().filter(|(_, kept)| kept.symlink_metadata().is_ok()).collect()
}

pub fn list(repo: &Repo, id: &str) -> Vec<SetAside> {
    let describe = |(path, kept): (RepoPath, PathBuf)| {
        let saved_at = kept.symlink_metadata().is_ok().then(|| kept.to_string_lossy().into_owned());
        SetAside { path, restored: saved_at.is_none(), saved_at }
    };
    slots(repo, id).into_iter().map(describe).collect()
}

/// Returns whatever has its place free. Nothing is ever overwritten.
pub fn put_back(repo: &Repo, id: &str) -> Result<Vec<SetAside>> {
    for (path, kept) in kept_files(repo, id) {
        let is_blocked =
            path.folders().any(|folder| folder.under(&repo.root).symlink_metadata().is_ok_and(|found| !found.is_dir()));
        if !is_blocked {
            let target = path.under(&repo.root);
            fs::create_dir_all(target.parent().unwrap_or(&repo.root))
                .and_then(|()| merge_into(&kept, &target))
                .map_err(Failure::io("put back", &target))?;
        }
    }
    Ok(list(repo, id))
}

fn merge_into(kept: &Path, target: &Path) -> io::Result<()> {
    match target.symlink_metadata() {
        Err(_) => relocate(kept, target),
        Ok(found) if found.is_dir() && kept.symlink_metadata()?.is_dir() => {
            for entry in fs::read_dir(kept)? {
                let name = entry?.file_name();
                merge_into(&kept.join(&name), &target.join(&name))?;
            }
            // It stays if something in it does.
            let _ = fs::remove_dir(kept);
            Ok(())
        }
        Ok(_) => Ok(()),
    }
}

/// A linked worktree can be on another file system than the common git directory.
fn relocate(source: &Path, target: &Path) -> io::Result<()> {
    match fs::rename(source, target) {
        Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
            let staging = tempfile::tempdir_in(target.parent().unwrap_or(target))?;
            copy_all(source, &staging.path().join("copy"))?;
            fs::rename(staging.path().join("copy"), target)?;
            if source.symlink_metadata()?.is_dir() { fs::remove_dir_all(source) } else { fs::remove_file(source) }
        }
        moved => moved,
    }
}

fn copy_all(source: &Path, target: &Path) -> io::Result<()> {
    let metadata = source.symlink_metadata()?;
    #[cfg(unix)]
    if metadata.is_symlink() {
        return std::os::unix::fs::symlink(fs::read_link(source)?, target);
    }
    if !metadata.is_dir() {
        return fs::copy(source, target).map(drop);
    }
    fs::create_dir(target)?;
    for entry in fs::read_dir(source)? {
        let name = entry?.file_name();
        copy_all(&source.join(&name), &target.join(&name))?;
    }
    fs::set_permissions(target, metadata.permissions())
}
