//! Removing what a command has left in a scratch worktree.
//!
//! Git is told what to remove, and not what to keep. A set-up can leave more files than a command
//! line holds, and only the list of what to remove can be given in parts.

use std::collections::{BTreeSet, HashSet};

use super::plumbing::Plumbing;
use crate::git::nul_fields;
use crate::model::{RepoPath, Result};
use crate::system::batches;

/// Removes the untracked files that are not ignored, except for those at or below the paths in
/// `kept`, which is a listing from `git ls-files -z`.
pub(super) fn clean(plumbing: Plumbing, kept: &[u8]) -> Result<()> {
    let remove = |paths: &[RepoPath]| {
        let git = plumbing.git().args(["clean", "-ffdq", "--"]);
        plumbing.write(git.args(paths.iter().map(RepoPath::as_os_str)))
    };
    if kept.is_empty() {
        return remove(&[]);
    }
    let untracked = |option: Option<&str>, within: &[RepoPath]| {
        let git = plumbing
            .git()
            .args(["ls-files", "-z", "--others", "--exclude-standard"]);
        let git = git
            .args(option)
            .arg("--")
            .args(within.iter().map(RepoPath::as_os_str));
        git.run().map(|listing| paths_in(&listing))
    };
    let kept = HashSet::<RepoPath>::from_iter(paths_in(kept));
    let holding_kept = HashSet::<RepoPath>::from_iter(kept.iter().flat_map(RepoPath::folders));
    let (mixed, mut needless): (Vec<_>, Vec<_>) = untracked(Some("--directory"), &[])?
        .into_iter()
        .partition(|path| holding_kept.contains(path));
    // Such a folder was tracked when the set-up left something in it. It stays, and each of its
    // other entries goes as a whole.
    for folders in batches(&mixed, length) {
        let entry_of = |file: &RepoPath| way_to(file).find(|place| !holding_kept.contains(place));
        let files = untracked(None, folders)?;
        needless.extend(BTreeSet::from_iter(files.iter().filter_map(entry_of)));
    }
    needless.retain(|path| !way_to(path).any(|place| kept.contains(&place)));
    batches(&needless, length).try_for_each(remove)
}

/// The folders that lead to a path, and the path itself.
fn way_to(path: &RepoPath) -> impl Iterator<Item = RepoPath> {
    path.folders().chain([path.clone()])
}

fn paths_in(listing: &[u8]) -> Vec<RepoPath> {
    nul_fields(listing)
        .map(|path| RepoPath::new(path.strip_suffix(b"/").unwrap_or(path)))
        .collect()
}

fn length(path: &RepoPath) -> usize {
    path.bytes().len()
}
