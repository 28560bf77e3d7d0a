//! Looking at working files, tracked or not.

use std::collections::HashSet;
use std::time::SystemTime;

use super::definition::Worktree;
use super::flags::IndexFlags;
use crate::git::nul::nul_fields;
use crate::model::{Id, Mode, RepoPath, Result};
use crate::system::batches;

/// A working file's size and time. It tells, with no process in between, whether the file was saved
/// since a look at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp(u64, SystemTime);

impl Stamp {
    pub fn size(self) -> u64 {
        self.0
    }
}

impl Worktree {
    pub fn stamp(&self, path: &RepoPath) -> Option<Stamp> {
        let found = path
            .under(&self.env.root)
            .symlink_metadata()
            .ok()
            .filter(|found| !found.is_dir())?;
        Some(Stamp(found.len(), found.modified().ok()?))
    }

    /// Whether git could read the file or symlink at this path.
    pub fn is_readable(&self, path: &RepoPath) -> bool {
        let file = path.under(&self.env.root);
        file.is_symlink() || std::fs::File::open(file).is_ok()
    }

    /// `tree` with the working files at `paths` as `git add` would store them. The real index is
    /// not used.
    pub fn with_working_files(&self, tree: Id, paths: &[RepoPath]) -> Result<Id> {
        let (mut present, mut edits) = (Vec::new(), Vec::new());
        for path in paths {
            let known = self
                .store
                .file_at(tree, path)?
                .filter(|entry| entry.mode != Mode::Submodule);
            if self.has_working_file(path) {
                present.push((path.clone(), known));
            } else if known.is_some() {
                edits.push((path.clone(), None));
            }
        }
        edits.extend(
            self.working_entries(&present)?
                .into_iter()
                .map(|(path, entry)| (path, Some(entry))),
        );
        if edits.is_empty() {
            Ok(tree)
        } else {
            self.store.edit_tree(tree, &edits)
        }
    }

    /// Of these flagged files, those with an edit, which `git status` does not show.
    pub fn hidden_edits(&self, staged: Id, flags: &IndexFlags) -> Result<Vec<RepoPath>> {
        let entries = self.store.entries_at(staged, &flags.paths())?;
        let pristine = self.pristine_among(&entries)?;
        Ok(entries
            .into_iter()
            .map(|(path, _)| path)
            .filter(|path| !pristine.contains(path))
            .collect())
    }

    /// The untracked files, ignored ones too, at or below `paths`. A nested repository counts as
    /// one.
    pub fn untracked_among(&self, paths: &[RepoPath]) -> Result<Vec<RepoPath>> {
        let mut found = Vec::new();
        for paths in batches(paths, |path| path.bytes().len()) {
            let output = self
                .env
                .reading()
                .args(["ls-files", "--others", "-z", "--"])
                .args(paths.iter().map(RepoPath::as_os_str))
                .run()?;
            found.extend(
                nul_fields(&output)
                    .map(|path| RepoPath::new(path.strip_suffix(b"/").unwrap_or(path))),
            );
        }
        let mut seen = HashSet::new();
        found.retain(|path| seen.insert(path.clone()));
        Ok(found)
    }

    /// The paths in the index that are at or below `paths`, in any letter case if git has been told
    /// to ignore that.
    pub fn tracked_among(&self, paths: &[RepoPath]) -> Result<Vec<RepoPath>> {
        let magic = if self.env.config.is_on("core.ignorecase") {
            ":(literal,icase)"
        } else {
            ":(literal)"
        };
        let mut found = Vec::new();
        for paths in batches(paths, |path| path.bytes().len()) {
            let pathspecs: Vec<_> = paths
                .iter()
                .map(|path| RepoPath::new([magic.as_bytes(), path.bytes()].concat()))
                .collect();
            let git = self
                .env
                .reading()
                .env("GIT_LITERAL_PATHSPECS", "0")
                .args(["ls-files", "-z", "--"]);
            found.extend(
                nul_fields(&git.args(pathspecs.iter().map(RepoPath::as_os_str)).run()?)
                    .map(RepoPath::new),
            );
        }
        Ok(found)
    }

    /// Every file that is neither tracked nor ignored.
    pub fn untracked_files(&self) -> Result<Vec<RepoPath>> {
        let listing = self
            .env
            .reading()
            .args(["ls-files", "--others", "--exclude-standard", "-z"])
            .run()?;
        Ok(nul_fields(&listing).map(RepoPath::new).collect())
    }

    /// The tracked files with this text in their name.
    pub fn tracked_with_name(&self, part: &str) -> Result<Vec<RepoPath>> {
        let git = self
            .env
            .reading()
            .env("GIT_LITERAL_PATHSPECS", "0")
            .args(["ls-files", "-z", "--"]);
        Ok(nul_fields(&git.arg(format!(":(glob)**/*{part}*")).run()?)
            .map(RepoPath::new)
            .collect())
    }

    /// Whether git ignores a file at this path. One that is tracked never is.
    pub fn is_ignored(&self, path: &RepoPath) -> Result<bool> {
        let git = self.env.reading().env("GIT_LITERAL_PATHSPECS", "0").args([
            "check-ignore",
            "-z",
            "--stdin",
        ]);
        Ok(git
            .input([b"./", path.bytes(), b"\0"].concat())
            .answer()?
            .is_some())
    }
}
