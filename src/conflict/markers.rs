//! Conflict markers that a tree brings in.

use std::collections::HashSet;

use bstr::ByteSlice;

use crate::git::Repo;
use crate::model::{Entry, Id, RepoPath, Result};
use crate::text::{self, DEFAULT_MARKER_SIZE, Markers};
use crate::todo;

/// The markers that `tree` has and none of `innocent_trees` had, with their lines counted from 1.
/// Only paths that differ from the first innocent tree are read.
pub fn introduced_markers(
    repo: &Repo,
    tree: Id,
    innocent_trees: &[Id],
) -> Result<Vec<(RepoPath, Vec<usize>)>> {
    let parent = innocent_trees
        .first()
        .copied()
        .unwrap_or(repo.store.empty_tree());
    let (mut found, changes) = (Vec::new(), repo.store.diff_trees(parent, tree)?);
    repo.worktree
        .learn_filters(changes.iter().map(|change| &change.path))?;
    for change in changes {
        let Some(entry) = change.new.filter(|entry| entry.mode.is_file()) else {
            continue;
        };
        // Most files are as the last original has them. A squash has too many originals to ask each
        // about each file.
        if innocent_trees
            .last()
            .map(|&last| repo.store.file_at(last, &change.path))
            .transpose()?
            .flatten()
            == Some(entry)
        {
            continue;
        }
        let content = text_of(repo, &change.path, entry)?;
        let versions = || {
            let versions = innocent_trees
                .iter()
                .map(|&innocent| repo.store.file_at(innocent, &change.path));
            versions.filter_map(Result::transpose).collect()
        };
        let mut markers = unexcused(repo, tree, &change.path, &content, versions)?;
        for &innocent in innocent_trees {
            excuse_moved(repo, &mut markers, innocent, tree)?;
        }
        if !markers.is_empty() {
            found.push((change.path, markers.line_numbers()));
        }
    }
    Ok(found)
}

/// The markers in `content` that none of the file's earlier `versions` accounts for. `tree` gives
/// the attributes.
pub(super) fn unexcused<'a>(
    repo: &Repo,
    tree: Id,
    path: &RepoPath,
    content: &'a [u8],
    versions: impl FnOnce() -> Result<Vec<Entry>>,
) -> Result<Markers<'a>> {
    let mut sizes = repo.store.marker_sizes_mentioned(tree, path)?;
    sizes.retain(|&size| size != DEFAULT_MARKER_SIZE);
    let mut markers = Markers::find(content, &[&sizes[..], &[DEFAULT_MARKER_SIZE]].concat());
    if markers.is_empty() {
        return Ok(markers);
    }
    let versions = versions()?
        .into_iter()
        .collect::<HashSet<_>>()
        .into_iter()
        .map(|version| text_of(repo, path, version))
        .collect::<Result<Vec<_>>>()?;
    let excuse = |markers: &mut Markers| {
        versions
            .iter()
            .for_each(|version| markers.excuse_held_by(version));
        markers.excuse_underlines(is_prose(path), &versions);
    };
    excuse(&mut markers);
    // Only now is it worth a process to learn which size is this file's.
    if sizes.iter().any(|&size| markers.has_size(size)) {
        let own = repo
            .store
            .attributes_in(tree, &[path])?
            .remove(path)
            .and_then(|attributes| attributes.marker_size);
        markers = Markers::find(
            content,
            &[own.unwrap_or(DEFAULT_MARKER_SIZE), DEFAULT_MARKER_SIZE],
        );
        excuse(&mut markers);
    }
    Ok(markers)
}

/// Clears what came along from another path, by a rename or with a moved passage.
fn excuse_moved(repo: &Repo, markers: &mut Markers, innocent: Id, tree: Id) -> Result<()> {
    if markers.is_empty() {
        return Ok(());
    }
    for change in repo.store.diff_trees(innocent, tree)? {
        match change.old {
            Some(_) if markers.is_empty() => break,
            Some(old) if change.new.is_none() => {
                markers.excuse_held_by(&text_of(repo, &change.path, old)?)
            }
            Some(old) => markers.excuse_copied_from(&text_of(repo, &change.path, old)?),
            None => {}
        }
    }
    Ok(())
}

/// The text that an editor shows, behind a filter or in UTF-16 too. Empty for what has none.
pub(super) fn text_of(repo: &Repo, path: &RepoPath, entry: Entry) -> Result<Vec<u8>> {
    if !entry.mode.is_file() {
        return Ok(Vec::new());
    }
    let content = repo.store.blob(repo.worktree.as_seen(path, entry)?.id)?;
    Ok(match content[..] {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => todo::decode(&content).into_bytes(),
        _ if text::is_binary(&content) => Vec::new(),
        _ => content,
    })
}

fn is_prose(path: &RepoPath) -> bool {
    const EXTENSIONS: [&str; 10] = [
        "md", "markdown", "mdx", "mkd", "rst", "rest", "txt", "text", "adoc", "asciidoc",
    ];
    match path.file_name().rsplit_once_str(".") {
        Some((_, extension)) => EXTENSIONS
            .iter()
            .any(|known| extension.eq_ignore_ascii_case(known.as_bytes())),
        // README, CHANGES, NEWS.
        None => !path.file_name().iter().any(u8::is_ascii_lowercase),
    }
}
