//! `<stem>.conflict-mcp-<UTC YYYYMMDD-HHMMSS><ext>`, never a name that is taken.

use std::collections::HashSet;
use std::path::PathBuf;

use bstr::ByteSlice;
use jiff::{SignedDuration, Timestamp};

use super::commits::LocalCommits;
use crate::git::Worktree;
use crate::model::{RepoPath, Result};

pub const MARK: &str = ".conflict-mcp-";
/// What file systems allow for one name, in bytes.
const LONGEST_NAME: usize = 255;

pub struct Namer {
    root: PathBuf,
    now: Timestamp,
    /// In lower case, since some file systems know no other.
    taken: HashSet<Vec<u8>>,
}

impl Namer {
    pub fn new(local_commits: &LocalCommits) -> Result<Self> {
        let repo = local_commits.repo;
        let mut changes = repo.store.diff_trees(
            repo.store.empty_tree(),
            repo.store.tree_of(local_commits.onto)?,
        )?;
        for &commit in local_commits.commits {
            changes.extend(repo.store.changes_of(commit)?);
        }
        let paths = changes
            .iter()
            .map(|change| &change.path)
            .filter(|path| path.bytes().to_lowercase().contains_str(MARK));
        let taken = paths
            .flat_map(|path| path.folders().chain([path.clone()]))
            .map(|path| path.bytes().to_lowercase());
        Ok(Self {
            root: repo.env.root.clone(),
            now: Timestamp::now(),
            taken: taken.collect(),
        })
    }

    /// A taken name gives way to the next second's.
    pub fn sibling_of(&mut self, path: &RepoPath) -> RepoPath {
        let mut time = self.now;
        loop {
            let sibling = named(path, time);
            if sibling.under(&self.root).symlink_metadata().is_err()
                && self.taken.insert(sibling.bytes().to_lowercase())
            {
                return sibling;
            }
            time += SignedDuration::from_secs(1);
        }
    }
}

fn named(path: &RepoPath, time: Timestamp) -> RepoPath {
    const LONGEST_EXTENSION: usize = 32;
    let name = path.file_name();
    let dot = name
        .rfind_byte(b'.')
        .filter(|&dot| dot > 0 && name.len() - dot <= LONGEST_EXTENSION);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let ending = [
        format!("{MARK}{}", time.strftime("%Y%m%d-%H%M%S")).as_bytes(),
        extension,
    ]
    .concat();
    let fits = stem
        .char_indices()
        .map(|(_, end, _)| end)
        .take_while(|end| end + ending.len() <= LONGEST_NAME);
    let (stem, _) = stem.split_at(fits.last().unwrap_or(0));
    path.folders()
        .last()
        .unwrap_or_default()
        .join(&[stem, &ending].concat())
}

/// The siblings that are still to be merged into their originals.
pub fn awaiting(worktree: &Worktree) -> Result<Vec<RepoPath>> {
    worktree.tracked_with_name(MARK)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_goes_before_the_last_extension_and_the_name_stays_storable() {
        let name = |path: &str| {
            named(
                &RepoPath::new(path),
                "2026-04-01T14:30:05+02:00".parse().unwrap(),
            )
            .to_string()
        };
        assert_eq!(
            name("a.d/b.tar.gz"),
            "a.d/b.tar.conflict-mcp-20260401-123005.gz"
        );
        assert_eq!(
            name("a.d/README"),
            "a.d/README.conflict-mcp-20260401-123005"
        );
        assert_eq!(name(".hidden"), ".hidden.conflict-mcp-20260401-123005");
        assert_eq!(
            name(&format!("{}.md", "é".repeat(125))),
            format!("{}.conflict-mcp-20260401-123005.md", "é".repeat(111))
        );
    }
}
