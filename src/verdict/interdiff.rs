//! The difference between two versions of a commit, without what came from their bases.

use bstr::ByteSlice;

use crate::git::{Merged, ObjectKind, Repo, Sides, Store};
use crate::model::{Change, Commit, Entry, Id, Mode, RepoPath, Result, Unmerged};
use crate::text::{self, Detail, Region, Versions};

pub struct FileDiff {
    /// None for a file that is new, and for one that is gone.
    pub old_path: Option<RepoPath>,
    pub new_path: Option<RepoPath>,
    /// Unified hunks, after a line for whatever has changed that is not lines.
    pub hunks: String,
}

impl FileDiff {
    pub fn with_header(&self) -> String {
        let name = |prefix: &str, path: &Option<RepoPath>| {
            path.as_ref()
                .map_or("/dev/null".into(), |path| format!("{prefix}{path}"))
        };
        format!(
            "--- {}\n+++ {}\n{}",
            name("a/", &self.old_path),
            name("b/", &self.new_path),
            self.hunks
        )
    }
}

/// The tree that the commits `olds` give on the parents of `new`. It has no markers. Where they
/// conflict there it has both sides, so that a diff to `actual` shows whatever an answer has left
/// out.
pub fn as_replayed(repo: &Repo, olds: &[Id], new: &Commit, actual: Id) -> Result<Id> {
    let store = &repo.store;

    let mut tree = beneath(store, new)?;
    for &old in olds {
        let old = store.commit(old)?;
        let sides = Sides {
            base: beneath(store, &old)?,
            branch: tree,
            replaying: old.tree,
        };
        tree = without_markers(store, &*store.merge(sides)?, actual)?;
    }
    Ok(tree)
}

/// The tree to which a commit makes its own change. For a merge that is git's merge of its parents.
pub fn beneath(store: &Store, commit: &Commit) -> Result<Id> {
    match commit.parents[..] {
        [first, second] => Ok(store.merge_commits(first, second)?.tree),
        _ => store.tree_of(commit.parent()),
    }
}

fn without_markers(store: &Store, merged: &Merged, actual: Id) -> Result<Id> {
    let mut edits = Vec::new();
    for conflict in &merged.conflicts {
        edits.push((
            conflict.path.clone(),
            both_sides(store, conflict, store.file_at(actual, &conflict.path)?)?,
        ));
    }
    store.edit_tree(merged.tree, &edits)
}

fn both_sides(store: &Store, conflict: &Unmerged, actual: Option<Entry>) -> Result<Option<Entry>> {
    // Where there cannot be both, it is the one that has given way.
    let given_way = if actual == conflict.replaying {
        conflict.branch
    } else {
        conflict.replaying
    };
    let file = |entry: Option<Entry>| entry.filter(|entry| entry.mode.is_file());
    let (Some(branch), Some(replaying), Some(actual)) = (
        file(conflict.branch),
        file(conflict.replaying),
        file(actual),
    ) else {
        return Ok(given_way);
    };
    let stages = Versions {
        base: file(conflict.base).map(|base| base.id),
        branch: Some(branch.id),
        replaying: Some(replaying.id),
    };
    let Some(cut) = store.block_files(&[stages])?.pop().flatten() else {
        return Ok(given_way);
    };
    let ((blocks, versions), text) = (store.read_blocks(&cut)?, store.blob(actual.id)?);
    // The same lines come and go as before, and only those around them are others.
    if text::changed_lines(&versions.base, &versions.replaying)
        == text::changed_lines(&versions.branch, &text)
    {
        return Ok(Some(Entry {
            id: actual.id,
            ..replaying
        }));
    }
    let answer = |region: Region| {
        let both = [
            [region.branch, region.replaying],
            [region.replaying, region.branch],
        ]
        .map(|sides| sides.concat());
        let kept = both
            .into_iter()
            .find(|both| region.base.is_empty() && text.contains_str(both));
        kept.or_else(|| Some(text::compose(region)?.text))
            .unwrap_or_else(|| [region.branch, region.replaying].concat())
    };
    let id = store.write(ObjectKind::Blob, &blocks.fill(blocks.regions().map(answer)))?;
    Ok(Some(Entry { id, ..replaying }))
}

/// One for each file that differs between two trees.
pub fn file_diffs(store: &Store, old: Id, new: Id, detail: Detail) -> Result<Vec<FileDiff>> {
    let changes = store.diff_trees(old, new)?;
    let may_rename = changes.iter().any(|change| change.old.is_none())
        && changes.iter().any(|change| change.new.is_none());
    let renames = if may_rename {
        store.renames_between(old, new, &[])?
    } else {
        Vec::new()
    };
    let mut diffs = Vec::new();
    for Change {
        path,
        old: before,
        new: after,
    } in changes
    {
        if renames.iter().any(|rename| rename.from == path) {
            continue;
        }
        let (source, before) = match renames.iter().find(|rename| rename.to == path) {
            Some(rename) => (rename.from.clone(), store.file_at(old, &rename.from)?),
            None => (path.clone(), before),
        };
        diffs.push(FileDiff {
            old_path: before.and(Some(source)),
            new_path: after.and(Some(path)),
            hunks: hunks(store, before, after, detail)?,
        });
    }
    Ok(diffs)
}

fn hunks(store: &Store, old: Option<Entry>, new: Option<Entry>, detail: Detail) -> Result<String> {
    let content = |entry: Option<Entry>| match entry {
        None => Ok(Vec::new()),
        Some(entry) if entry.mode == Mode::Submodule => {
            Ok(format!("Subproject commit {}\n", entry.id).into_bytes())
        }
        Some(entry) => store.blob(entry.id),
    };
    let mode = match old.zip(new) {
        Some((old, new)) if old.mode != new.mode => {
            format!("mode {} -> {}\n", old.mode.octal(), new.mode.octal())
        }
        _ => String::new(),
    };
    let (old, new) = (content(old)?, content(new)?);
    Ok(
        if old != new && (text::is_binary(&old) || text::is_binary(&new)) {
            format!("{mode}binary, {} -> {} bytes\n", old.len(), new.len())
        } else {
            mode + &text::file_diff(&old, &new, detail)
        },
    )
}
