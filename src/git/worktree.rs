//! Changing the index and the working tree, and saving what they hold first.

use std::{collections::HashSet, time::SystemTime};

use bstr::ByteSlice;

use super::{IndexFlags, Kind, Output, Repo, command::nul_fields};
use crate::model::{Entry, Id, Ident, Mode, RepoPath, Result};

/// Keeps a command line well inside every system's limit.
const PATHS_PER_PROCESS: usize = 200;

pub(super) fn nul_terminated<'a>(paths: impl IntoIterator<Item = &'a RepoPath>) -> Vec<u8> {
    paths
        .into_iter()
        .flat_map(|path| [path.bytes(), b"\0"])
        .flatten()
        .copied()
        .collect()
}

/// A working file's size and time. It tells, with no process in between, whether the file was saved since a look at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(u64, SystemTime);

impl Repo {
    pub fn stamp(&self, path: &RepoPath) -> Option<Stamp> {
        let found = path
            .under(&self.root)
            .symlink_metadata()
            .ok()
            .filter(|found| !found.is_dir())?;
        Some(Stamp(found.len(), found.modified().ok()?))
    }

    /// `tree` with the working files at `paths` as `git add` would store them. The real index is not used.
    pub fn with_working_files(&self, tree: Id, paths: &[RepoPath]) -> Result<Id> {
        let (mut present, mut edits) = (Vec::new(), Vec::new());
        for path in paths {
            let known = self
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
            self.edit_tree(tree, &edits)
        }
    }

    /// A commit shaped like a stash: the index with the working files at `paths`, and HEAD and the index as parents.
    /// No stash entry is made.
    pub fn snapshot(&self, head: Option<Id>, paths: &[RepoPath], message: &str) -> Result<Id> {
        let staged = self.staged_tree(head)?;
        let working = self.with_working_files(staged, paths)?;
        let us = Ident::parse(&format!(
            "git rebase-safe <rebase-safe@localhost> {} +0000",
            jiff::Timestamp::now().as_second()
        ));
        let index = self.write_commit(staged, head.as_slice(), &us, &us, "index\n")?;
        let snapshot = self.write_commit(
            working,
            &[head.as_slice(), &[index]].concat(),
            &us,
            &us,
            message,
        )?;
        self.keep(snapshot, Kind::Commit)?;
        Ok(snapshot)
    }

    /// Of these flagged files, those with an edit, which `git status` does not show.
    pub fn hidden_edits(&self, staged: Id, flags: &IndexFlags) -> Result<Vec<RepoPath>> {
        let entries = self.entries_at(staged, &flags.paths())?;
        let pristine = self.pristine_among(&entries)?;
        Ok(entries
            .into_iter()
            .map(|(path, _)| path)
            .filter(|path| !pristine.contains(path))
            .collect())
    }

    /// The untracked files, ignored ones too, at or below `paths`. A nested repository counts as one.
    pub fn untracked_among(&self, paths: &[RepoPath]) -> Result<Vec<RepoPath>> {
        let mut found = Vec::new();
        for paths in paths.chunks(PATHS_PER_PROCESS) {
            let output = self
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

    /// The paths in the index that are at or below `paths`, in any letter case if git has been told to ignore that.
    pub fn tracked_among(&self, paths: &[RepoPath]) -> Result<Vec<RepoPath>> {
        let magic = if self.config.is_on("core.ignorecase") {
            ":(literal,icase)"
        } else {
            ":(literal)"
        };
        let mut found = Vec::new();
        for paths in paths.chunks(PATHS_PER_PROCESS) {
            let pathspecs: Vec<_> = paths
                .iter()
                .map(|path| RepoPath::new([magic.as_bytes(), path.bytes()].concat()))
                .collect();
            let git = self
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
            .reading()
            .args(["ls-files", "--others", "--exclude-standard", "-z"])
            .run()?;
        Ok(nul_fields(&listing).map(RepoPath::new).collect())
    }

    /// The tracked files with this text in their name.
    pub fn tracked_with_name(&self, part: &str) -> Result<Vec<RepoPath>> {
        let git = self
            .reading()
            .env("GIT_LITERAL_PATHSPECS", "0")
            .args(["ls-files", "-z", "--"]);
        Ok(nul_fields(&git.arg(format!(":(glob)**/*{part}*")).run()?)
            .map(RepoPath::new)
            .collect())
    }

    /// Whether git ignores a file at this path. One that is tracked never is.
    pub fn is_ignored(&self, path: &RepoPath) -> Result<bool> {
        let git = self.reading().env("GIT_LITERAL_PATHSPECS", "0").args([
            "check-ignore",
            "-z",
            "--stdin",
        ]);
        Ok(git
            .input([b"./", path.bytes(), b"\0"].concat())
            .answer()?
            .is_some())
    }

    /// Sets index entries and nothing else; `None` removes one.
    pub fn set_index_entries(&self, entries: &[(RepoPath, Option<Entry>)]) -> Result<()> {
        if entries.is_empty() {
            return Ok(());
        }
        let record = |(path, entry): &(RepoPath, Option<Entry>)| {
            let (mode, id) = (
                entry.map_or("0", |entry| entry.mode.octal()),
                self.hex_or_null(entry.map(|entry| entry.id)),
            );
            [format!("{mode} {id}\t").as_bytes(), path.bytes(), b"\0"].concat()
        };
        let input: Vec<u8> = entries.iter().flat_map(record).collect();
        self.acting()
            .args(["update-index", "-z", "--index-info"])
            .input(input)
            .run()
            .map(drop)
    }

    /// Stages the working files at exactly these paths, or their absence.
    pub fn stage_working_files(&self, paths: &[RepoPath]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let update = [
            "update-index",
            "--add",
            "--remove",
            "--replace",
            "-z",
            "--stdin",
        ];
        self.acting()
            .config("core.safecrlf=false")
            .args(update)
            .input(nul_terminated(paths))
            .run()
            .map(drop)
    }

    /// Tells the index of new files without staging them, as `git add --intent-to-add` does.
    pub fn announce(&self, paths: &[RepoPath]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        self.set_index_entries(
            &paths
                .iter()
                .map(|path| (path.clone(), None))
                .collect::<Vec<_>>(),
        )?;
        let add = [
            "add",
            "--intent-to-add",
            "--force",
            "--sparse",
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
        ];
        self.reading()
            .args(add)
            .input(nul_terminated(paths))
            .run()
            .map(drop)
    }

    /// Takes the index and the files from one tree to another, keeping local changes. It fails, changing nothing,
    /// where one is in the way.
    pub fn switch_files(&self, from: Id, to: Id) -> Result<()> {
        let switch = || {
            self.refresh_index();
            let git =
                self.checking_out()
                    .args(["read-tree", "-m", "-u", "--no-recurse-submodules"]);
            git.args([from.to_string(), to.to_string()]).run().map(drop)
        };
        switch().or_else(|failure| {
            if self.clear_false_modifications()? {
                switch()
            } else {
                Err(failure)
            }
        })
    }

    /// Applies a snapshot, with what was staged if that still fits. An error means that it is worth trying again.
    pub fn apply_snapshot(&self, snapshot: Id) -> Result<Output> {
        let apply = |options: &[&str]| {
            self.checking_out()
                .config("rerere.autoUpdate=false")
                .args(["stash", "apply", "--quiet"])
                .args(options)
                .arg(snapshot.to_string())
                .output()
        };
        let judged = |output: Output| match output.code {
            Some(0) => Ok(output),
            Some(1) if !self.git_dir.join("index.lock").exists() => Ok(output),
            // Newer gits die where older ones return 1.
            Some(128) if output.stderr.contains_str("--index") => Ok(output),
            _ => Err(output.failure()),
        };
        let with_index = judged(apply(&["--index"])?)?;
        if with_index.ok() || !self.local_changes()?.paths().is_empty() {
            Ok(with_index)
        } else {
            judged(apply(&[])?)
        }
    }
}

impl Repo {
    /// Where the stash list holds this commit, as `stash@{N}`.
    pub fn stash_entry(&self, commit: Id) -> Result<Option<String>> {
        const DEEPEST: usize = 1000;
        let place = self
            .reflog("refs/stash", DEEPEST)?
            .iter()
            .position(|entry| entry.id == commit);
        Ok(place.map(|place| format!("stash@{{{place}}}")))
    }

    pub fn drop_stash_entry(&self, entry: &str) -> Result<()> {
        self.acting()
            .args(["stash", "drop", "--quiet", entry])
            .run()
            .map(drop)
    }
}
