//! Changing the index and the working tree, and saving what they hold first.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::{Kind, Output, Repo, command::nul_fields};
use crate::model::{Entry, Id, Ident, Mode, RepoPath, Result};

/// Keeps a command line well inside every system's limit.
const PATHS_PER_PROCESS: usize = 200;

pub(super) fn nul_terminated<'a>(paths: impl IntoIterator<Item = &'a RepoPath>) -> Vec<u8> {
    paths.into_iter().flat_map(|path| [path.bytes(), b"\0"]).flatten().copied().collect()
}

impl Repo {
    /// `tree` with the working files at `paths` as `git add` would store them. The real index is not used.
    pub fn with_working_files(&self, tree: Id, paths: &[RepoPath]) -> Result<Id> {
        if paths.is_empty() {
            return Ok(tree);
        }
        let is_file = |path: &&RepoPath| {
            path.under(&self.root).symlink_metadata().is_ok_and(|metadata| !metadata.is_dir())
                && !path.folders().any(|folder| folder.under(&self.root).is_symlink())
        };
        let (present, absent): (Vec<&RepoPath>, Vec<&RepoPath>) = paths.iter().partition(is_file);
        let index = self.scratch()?.folder()?.join("index");
        let git = || -> Result<_> {
            let plain =
                ["core.splitIndex=false", "core.safecrlf=false", "core.sparseCheckout=false", "core.fsmonitor=false"];
            Ok(plain
                .into_iter()
                .fold(self.thinking()?, |git, setting| git.config(setting))
                .env("GIT_INDEX_FILE", &index))
        };
        git()?.args(["update-index", "--add", "--replace", "-z", "--stdin"]).input(nul_terminated(present)).run()?;
        let listing = git()?.args(["ls-files", "--stage", "-z"]).run()?;
        let stored = nul_fields(&listing).filter_map(|record| {
            let (info, path) = record.split_once_str("\t")?;
            let mut info = info.split_str(" ");
            Some((RepoPath::new(path), Entry::parse(info.next()?, info.next()?)))
        });
        let mut edits: Vec<_> = stored.collect();
        for path in absent {
            if self.file_at(tree, path)?.is_some_and(|entry| entry.mode != Mode::Submodule) {
                edits.push((path.clone(), None));
            }
        }
        self.edit_tree(tree, &edits)
    }

    /// A commit shaped like a stash: the working files, with HEAD and the index as parents. No stash entry is made.
    pub fn snapshot(&self, head: Option<Id>, untracked: &[RepoPath], message: &str) -> Result<Id> {
        let staged = self.staged_tree(head)?;
        let paths = [&self.local_changes()?.unstaged[..], &self.unwatched_files()?, untracked].concat();
        let working = self.with_working_files(staged, &paths)?;
        let us = Ident::parse(&format!(
            "git rebase-safe <rebase-safe@localhost> {} +0000",
            jiff::Timestamp::now().as_second()
        ));
        let index = self.write_commit(staged, head.as_slice(), &us, &us, "index\n")?;
        let snapshot = self.write_commit(working, &[head.as_slice(), &[index]].concat(), &us, &us, message)?;
        self.keep(snapshot, Kind::Commit)?;
        Ok(snapshot)
    }

    /// The files whose edits `git status` has been told not to look for: by `--assume-unchanged` or `--skip-worktree`.
    pub fn unwatched_files(&self) -> Result<Vec<RepoPath>> {
        let listing = self.reading().args(["ls-files", "-v", "--sparse", "-z"]).run()?;
        let paths = nul_fields(&listing).filter_map(|record| match record {
            [b'h' | b's' | b'S', b' ', path @ ..] => Some(RepoPath::new(path)),
            _ => None,
        });
        Ok(paths.filter(|path| path.under(&self.root).symlink_metadata().is_ok_and(|found| !found.is_dir())).collect())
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
            found.extend(nul_fields(&output).map(|path| RepoPath::new(path.strip_suffix(b"/").unwrap_or(path))));
        }
        let mut seen = HashSet::new();
        found.retain(|path| seen.insert(path.clone()));
        Ok(found)
    }

    /// Whether the index holds anything at or below `path`.
    pub fn is_tracked(&self, path: &RepoPath) -> Result<bool> {
        let magic = if self.config.is_on("core.ignorecase") { ":(literal,icase)" } else { ":(literal)" };
        let pathspec = RepoPath::new([magic.as_bytes(), path.bytes()].concat());
        let git = self.reading().env("GIT_LITERAL_PATHSPECS", "0");
        Ok(!git.args(["ls-files", "-z", "--"]).arg(pathspec.as_os_str()).run()?.is_empty())
    }

    /// Moves HEAD, the index and the tracked files. Save them first.
    pub fn reset_hard(&self, commit: Id) -> Result<()> {
        self.checking_out()
            .args(["reset", "--quiet", "--hard", "--no-recurse-submodules", &commit.to_string(), "--"])
            .run()
            .map(drop)
    }

    /// Sets index entries and nothing else; `None` removes one.
    pub fn set_index_entries(&self, entries: &[(RepoPath, Option<Entry>)]) -> Result<()> {
        let record = |(path, entry): &(RepoPath, Option<Entry>)| {
            let (mode, id) =
                (entry.map_or("0", |entry| entry.mode.octal()), self.hex_or_null(entry.map(|entry| entry.id)));
            [format!("{mode} {id}\t").as_bytes(), path.bytes(), b"\0"].concat()
        };
        let input: Vec<u8> = entries.iter().flat_map(record).collect();
        self.acting().args(["update-index", "-z", "--index-info"]).input(input).run().map(drop)
    }

    /// Stages the working files at exactly these paths, or their absence.
    pub fn stage_working_files(&self, paths: &[RepoPath]) -> Result<()> {
        let update = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
        self.acting().args(update).input(nul_terminated(paths)).run().map(drop)
    }

    /// Turns new files that are staged into ones that `git add --intent-to-add` has only announced.
    pub fn announce(&self, paths: &[RepoPath]) -> Result<()> {
        let reset = ["reset", "--quiet", "--intent-to-add", "--pathspec-from-file=-", "--pathspec-file-nul"];
        self.reading().args(reset).input(nul_terminated(paths)).run().map(drop)
    }

    /// Takes the index and the files from one commit to another, keeping local changes. It fails, changing nothing,
    /// where one is in the way; with `dry_run` it only says so.
    pub fn switch_files(&self, from: Id, to: Id, dry_run: bool) -> Result<Output> {
        self.acting().args(["update-index", "-q", "--ignore-submodules", "--refresh"]).output()?;
        let git = self
            .checking_out()
            .args(["read-tree", "-m", "-u", "--no-recurse-submodules"])
            .args(dry_run.then_some("--dry-run"));
        git.args([from.to_string(), to.to_string()]).output()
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
        if with_index.ok() || !self.local_changes()?.paths().is_empty() { Ok(with_index) } else { judged(apply(&[])?) }
    }
}
