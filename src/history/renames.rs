//! The name that a file or folder has in another tree.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::PathVersion;
use crate::git::Store;
use crate::model::{Change, Entry, Id, RepoPath, Result};
use crate::system::batches;
use crate::text;

/// What `version`, which is in the tree `here`, is called in the tree `there`, which lacks its
/// name.
pub fn counterpart(
    store: &Store,
    version: &PathVersion,
    here: Id,
    there: Id,
) -> Result<Option<PathVersion>> {
    let changes = store.diff_trees(there, here)?;
    let path = if version.is_folder() {
        folder_counterpart(store, &version.path, &changes, here, there)?
    } else {
        file_counterpart(store, version, &changes, here, there)?
    };
    let Some(path) = path else { return Ok(None) };
    Ok(store
        .entry_at(there, &path)?
        .map(|entry| PathVersion { path, entry }))
}

fn file_counterpart(
    store: &Store,
    file: &PathVersion,
    changes: &[Change],
    here: Id,
    there: Id,
) -> Result<Option<RepoPath>> {
    /// Keeps the candidates within git's rename limit.
    const BATCH: usize = 400;
    let is_identical = |change: &&Change| change.old.is_some_and(|old| old.id == file.entry.id);
    let gone: Vec<&Change> = changes
        .iter()
        .filter(|change| change.new.is_none())
        .collect();
    // Of several files with the same bytes, the one with the closest name.
    let gone_with = |id: Id| {
        let twins = gone
            .iter()
            .filter(|change| change.old.is_some_and(|old| old.id == id));
        twins
            .rev()
            .max_by_key(|change| closeness(&change.path, &file.path))
            .map(|change| change.path.clone())
    };
    if let Some(path) = gone_with(file.entry.id) {
        return Ok(Some(path));
    }
    let mut renames = Vec::new();
    let length = |change: &&Change| change.path.bytes().len();
    for batch in gone.chunks(BATCH).flat_map(|chunk| batches(chunk, length)) {
        let paths: Vec<&RepoPath> = batch
            .iter()
            .map(|change| &change.path)
            .chain([&file.path])
            .collect();
        renames.extend(
            store
                .renames_between(there, here, &paths)?
                .into_iter()
                .filter(|rename| rename.to == file.path),
        );
    }
    if let Some(rename) = renames.into_iter().max_by_key(|rename| rename.score) {
        return Ok(store
            .file_at(there, &rename.from)?
            .and_then(|old| gone_with(old.id)));
    }
    // Moved away, and its name given to another file in the same commit.
    for change in changes.iter().filter(is_identical) {
        if let Some(new) = change.new
            && store.size(file.entry.id).is_ok_and(|size| size > 0)
            && !are_alike(store, file.entry, new)?
        {
            return Ok(Some(change.path.clone()));
        }
    }
    Ok(None)
}

/// A folder is another's new name when most files of the other moved into it, and left nothing
/// behind.
fn folder_counterpart(
    store: &Store,
    folder: &RepoPath,
    changes: &[Change],
    here: Id,
    there: Id,
) -> Result<Option<RepoPath>> {
    if changes.iter().all(|change| change.new.is_some()) {
        return Ok(None);
    }
    let mut votes: BTreeMap<RepoPath, usize> = BTreeMap::new();
    for rename in store
        .renames_between(there, here, &[])?
        .iter()
        .filter(|rename| rename.to.is_within(folder))
    {
        let depth = rename.to.components().count() - folder.components().count();
        let from: Vec<&[u8]> = rename.from.components().collect();
        if let Some(source) = from
            .len()
            .checked_sub(depth)
            .and_then(|length| from.get(..length))
        {
            *votes.entry(RepoPath::new(source.join(&b'/'))).or_default() += 1;
        }
    }
    let Some((source, moved)) = votes.into_iter().max_by_key(|&(_, moved)| moved) else {
        return Ok(None);
    };
    let Some(source_tree) = store.entry_at(there, &source)?.and_then(Entry::as_tree) else {
        return Ok(None);
    };
    let files = store.diff_trees(store.empty_tree(), source_tree)?.len();
    let is_vacated = folder.is_within(&source)
        || source.is_within(folder)
        || store.entry_at(here, &source)?.is_none();
    Ok((is_vacated && moved * 2 >= files).then_some(source))
}

/// How many components two paths share at their ends, then at their starts.
fn closeness(left: &RepoPath, right: &RepoPath) -> (usize, usize) {
    let is_shared = |(left, right): &(&[u8], &[u8])| left == right;
    let ending = left
        .bytes()
        .rsplit_str("/")
        .zip(right.bytes().rsplit_str("/"))
        .take_while(is_shared)
        .count();
    (
        ending,
        left.components()
            .zip(right.components())
            .take_while(is_shared)
            .count(),
    )
}

/// Whether two entries are versions of one thing: the same bytes, or files that share most of their
/// lines.
pub fn are_alike(store: &Store, left: Entry, right: Entry) -> Result<bool> {
    const LARGEST_COMPARED: usize = 4 << 20;
    if left.id == right.id {
        return Ok(true);
    }
    if !(left.mode.is_file() && right.mode.is_file())
        || store.size(left.id)?.max(store.size(right.id)?) > LARGEST_COMPARED
    {
        return Ok(false);
    }
    let (left, right) = (store.blob(left.id)?, store.blob(right.id)?);
    let old = text::Lines::new(&left);
    let removed: usize = text::smallest_hunks(text::lines(&left), text::lines(&right))
        .into_iter()
        .map(|hunk| old.slice(hunk.old).len())
        .sum();
    Ok((left.len() - removed) * 2 >= left.len().max(right.len()))
}
