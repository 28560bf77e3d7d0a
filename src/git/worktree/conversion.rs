//! Where a working file is not its blob: line ends, encodings and filters stand between the two.
//!
//! Such a conversion can lose something in either direction. So a file that git calls unchanged may
//! hold what no blob does, and a file that git has just written may look modified.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::definition::Worktree;
use crate::git::attributes::LFS;
use crate::git::files::same_content;
use crate::git::store::ObjectKind;
use crate::model::{Entry, Mode, RepoPath, Result};
use crate::system::{executable_bit, with_slashes};

impl Worktree {
    /// Writes the entries into a throwaway folder as a checkout would write them, and returns that
    /// folder.
    pub fn check_out_elsewhere(&self, entries: &[(RepoPath, Entry)]) -> Result<PathBuf> {
        let folder = self.store.spare_folder()?;
        if !entries.is_empty() {
            let git = self.with_index_of(entries, || self.store.thinking())?;
            let mut prefix = std::ffi::OsString::from("--prefix=");
            prefix.push(&*with_slashes(&folder));
            prefix.push("/");
            git()?
                .args(["checkout-index", "--force", "--all"])
                .arg(prefix)
                .run()?;
        }
        Ok(folder)
    }

    /// The paths whose working file holds nothing but the given entry: its blob, or what a checkout
    /// makes of that.
    pub fn pristine_among(&self, entries: &[(RepoPath, Entry)]) -> Result<HashSet<RepoPath>> {
        let (mut pristine, mut undecided) = (HashSet::new(), Vec::new());
        for (path, entry) in entries
            .iter()
            .filter(|(path, _)| self.has_working_file(path))
        {
            if self.holds_blob(&path.under(&self.env.root), *entry)? {
                pristine.insert(path.clone());
            } else {
                undecided.push((path.clone(), *entry));
            }
        }
        if !undecided.is_empty() {
            let written = self.check_out_elsewhere(&undecided)?;
            let paths = undecided.into_iter().map(|(path, _)| path);
            pristine.extend(
                paths.filter(|path| {
                    same_content(&path.under(&self.env.root), &path.under(&written))
                }),
            );
        }
        Ok(pristine)
    }

    /// Of these changed files, those that `git stash` and `git stash pop` would give back with
    /// other bytes.
    pub fn altered_by_a_stash(&self, changed: &[RepoPath]) -> Result<Vec<RepoPath>> {
        let staged = self.staged_tree(self.refs.head()?.commit)?;
        let known = self
            .store
            .entries_at(staged, changed.iter())?
            .into_iter()
            .map(|(path, entry)| (path, Some(entry)));
        let mut stored = Vec::from_iter(self.working_entries(&Vec::from_iter(known))?);
        stored.retain(|(_, entry)| entry.mode.is_file());
        let written = self.check_out_elsewhere(&stored)?;
        let mut altered: Vec<RepoPath> = stored.into_iter().map(|(path, _)| path).collect();
        altered.retain(|path| !same_content(&path.under(&self.env.root), &path.under(&written)));
        altered.sort();
        Ok(altered)
    }

    /// Whether a regular file has exactly the bytes of an entry's blob.
    fn holds_blob(&self, file: &Path, entry: Entry) -> Result<bool> {
        let Some(found) = file
            .symlink_metadata()
            .ok()
            .filter(|found| found.is_file() && entry.mode.is_file())
        else {
            return Ok(false);
        };
        if found.len() != self.store.size(entry.id)? as u64 {
            return Ok(false);
        }
        Ok(fs::read(file).is_ok_and(|bytes| {
            self.store
                .hash(ObjectKind::Blob, &bytes)
                .is_ok_and(|id| id == entry.id)
        }))
    }

    /// Of files that `git status` calls modified, with their index entries, those that nobody has
    /// edited.
    pub(in crate::git) fn falsely_modified_among(
        &self,
        mut entries: Vec<(RepoPath, Entry)>,
    ) -> Result<HashSet<RepoPath>> {
        let attributes =
            self.attributes(&entries.iter().map(|(path, _)| path).collect::<Vec<_>>())?;
        let converts_all = self.env.config.is_on("core.autocrlf");
        entries.retain(|(path, _)| {
            converts_all || attributes.get(path).is_some_and(|own| own.converts())
        });
        let mut found = self.without_diff_among(&entries)?;
        entries.retain(|(path, _)| !found.contains(path));
        found.extend(self.pristine_among(&entries)?);
        Ok(found)
    }

    /// The paths whose working file `git add` would store as the given entry.
    pub fn without_diff_among(&self, entries: &[(RepoPath, Entry)]) -> Result<HashSet<RepoPath>> {
        let known: Vec<_> = entries
            .iter()
            .map(|(path, entry)| (path.clone(), Some(*entry)))
            .collect();
        let stored = self.working_entries(&known)?;
        Ok(entries
            .iter()
            .filter(|(path, entry)| stored.get(path) == Some(entry))
            .map(|(path, _)| path.clone())
            .collect())
    }

    /// Of these index entries, those whose working file holds something that git does not see and a
    /// checkout would lose: what a clean filter strips, or a mode under `core.fileMode=false`.
    pub fn with_unseen_content(&self, entries: &[(RepoPath, Entry)]) -> Result<Vec<RepoPath>> {
        let mut filtered = Vec::new();
        if self.has_filters() {
            let attributes =
                self.attributes(&entries.iter().map(|(path, _)| path).collect::<Vec<_>>())?;
            let is_filtered = |path: &RepoPath| {
                attributes
                    .get(path)
                    .is_some_and(|own| own.content_filter().is_some())
            };
            filtered.extend(
                entries
                    .iter()
                    .filter(|(path, _)| is_filtered(path))
                    .cloned(),
            );
        }
        let pristine = self.pristine_among(&filtered)?;
        let mut found: Vec<RepoPath> = filtered
            .into_iter()
            .map(|(path, _)| path)
            .filter(|path| !pristine.contains(path))
            .collect();
        if self.env.config.flag("core.filemode") == Some(false) {
            let has_other_mode = |(path, entry): &&(RepoPath, Entry)| {
                let is_executable = executable_bit(&path.under(&self.env.root));
                entry.mode.is_file()
                    && is_executable.is_some_and(|bit| bit != (entry.mode == Mode::Executable))
            };
            found.extend(
                entries
                    .iter()
                    .filter(has_other_mode)
                    .map(|(path, _)| path.clone()),
            );
        }
        Ok(found)
    }

    /// Whether any filter but Git LFS is configured. It spares most repositories a look at the
    /// attributes.
    pub fn has_filters(&self) -> bool {
        let names = ["clean", "smudge", "process"]
            .into_iter()
            .flat_map(|key| self.env.config.subsections("filter", key));
        names.into_iter().any(|name| name != LFS)
    }
}
