//! Conflict markers that a tree brings in.

use bstr::ByteSlice;

use crate::{
    git::Repo,
    model::{Entry, Id, RepoPath, Result},
    text::{DEFAULT_MARKER_SIZE, Markers},
};

/// The markers that `tree` has and none of `innocent_trees` had, with their lines counted from 1. Only paths that
/// differ from the first innocent tree are read.
pub fn introduced_markers(repo: &Repo, tree: Id, innocent_trees: &[Id]) -> Result<Vec<(RepoPath, Vec<usize>)>> {
    let parent = innocent_trees.first().copied().unwrap_or(repo.empty_tree());
    let mut found = Vec::new();
    for change in repo.diff_trees(parent, tree)? {
        let Some(entry) = change.new.filter(|entry| entry.mode.is_file()) else { continue };
        let versions = innocent_trees.iter().map(|&innocent| repo.file_at(innocent, &change.path));
        let versions: Vec<Entry> = versions.filter_map(Result::transpose).collect::<Result<_>>()?;
        if versions.iter().any(|version| version.id == entry.id) {
            continue;
        }
        let content = text_of(repo, entry)?;
        let mut markers = unexcused(repo, tree, &change.path, &content, &versions)?;
        for &innocent in innocent_trees {
            excuse_moved(repo, &mut markers, innocent, tree)?;
        }
        if !markers.is_empty() {
            found.push((change.path, markers.line_numbers()));
        }
    }
    Ok(found)
}

/// The markers in `content` that none of the file's earlier `versions` accounts for. `tree` gives the attributes.
pub(super) fn unexcused<'a>(
    repo: &Repo,
    tree: Id,
    path: &RepoPath,
    content: &'a [u8],
    versions: &[Entry],
) -> Result<Markers<'a>> {
    let mut sizes = repo.marker_sizes_mentioned(tree, path)?;
    sizes.retain(|&size| size != DEFAULT_MARKER_SIZE);
    let mut markers = Markers::find(content, &[&sizes[..], &[DEFAULT_MARKER_SIZE]].concat());
    if markers.is_empty() {
        return Ok(markers);
    }
    let versions = versions.iter().map(|&version| text_of(repo, version)).collect::<Result<Vec<_>>>()?;
    let excuse = |markers: &mut Markers| {
        versions.iter().for_each(|version| markers.excuse_held_by(version));
        markers.excuse_underlines(is_prose(path), &versions);
    };
    excuse(&mut markers);
    // Only now is it worth a process to learn which size is this file's.
    if sizes.iter().any(|&size| markers.has_size(size)) {
        let own = repo.attributes_in(tree, &[path])?.remove(path).and_then(|attributes| attributes.marker_size);
        markers = Markers::find(content, &[own.unwrap_or(DEFAULT_MARKER_SIZE), DEFAULT_MARKER_SIZE]);
        excuse(&mut markers);
    }
    Ok(markers)
}

/// Clears what came along from another path, by a rename or with a moved passage.
fn excuse_moved(repo: &Repo, markers: &mut Markers, innocent: Id, tree: Id) -> Result<()> {
    if markers.is_empty() {
        return Ok(());
    }
    for change in repo.diff_trees(innocent, tree)? {
        match change.old {
            Some(_) if markers.is_empty() => break,
            Some(old) if change.new.is_none() => markers.excuse_held_by(&text_of(repo, old)?),
            Some(old) => markers.excuse_copied_from(&text_of(repo, old)?),
            None => {}
        }
    }
    Ok(())
}

/// Empty for what is not a text file.
fn text_of(repo: &Repo, entry: Entry) -> Result<Vec<u8>> {
    Ok(super::strays::readable(repo, Some(entry))?.unwrap_or_default())
}

fn is_prose(path: &RepoPath) -> bool {
    const EXTENSIONS: [&str; 10] = ["md", "markdown", "mdx", "mkd", "rst", "rest", "txt", "text", "adoc", "asciidoc"];
    match path.file_name().rsplit_once_str(".") {
        Some((_, extension)) => EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known.as_bytes())),
        // README, CHANGES, NEWS.
        None => !path.file_name().iter().any(u8::is_ascii_lowercase),
    }
}
