//! What `git add` would stage, and what was staged at a conflict.

use std::collections::HashMap;
use std::fs;

use bstr::ByteSlice;

use super::definition::Worktree;
use crate::git::command::Git;
use crate::git::nul::{nul_fields, nul_terminated};
use crate::git::store::parse_stages;
use crate::model::{Entry, Id, Mode, RepoPath, Result, Unmerged};

/// What a path is to hold; none removes it.
pub type Edit = (RepoPath, Option<Entry>);

pub fn stage_record(path: &RepoPath, entry: Entry, stage: usize) -> Vec<u8> {
    [
        format!("{} {} {stage}\t", entry.mode.octal(), entry.id).as_bytes(),
        path.bytes(),
        b"\0",
    ]
    .concat()
}

impl Worktree {
    /// What `git add` would store for each path, were the given entry in the index. That entry
    /// supplies what the file system cannot: the mode under `core.fileMode=false`, and whether
    /// `text=auto` leaves CRLF alone.
    pub fn working_entries(&self, paths: &[Edit]) -> Result<HashMap<RepoPath, Entry>> {
        let is_there = |(path, known): &&Edit| {
            let is_submodule = known.is_some_and(|entry| entry.mode == Mode::Submodule);
            self.has_working_file(path)
                || is_submodule
                    && path.under(&self.env.root).is_dir()
                    && !self.is_behind_symlink(path)
        };
        let present: Vec<&Edit> = paths.iter().filter(is_there).collect();
        if present.is_empty() {
            return Ok(HashMap::new());
        }
        let seeds: Vec<_> = present
            .iter()
            .filter_map(|(path, known)| Some((path.clone(), (*known)?)))
            .collect();
        let git = self.with_index_of(&seeds, || {
            Ok(self.store.thinking()?.config("core.safecrlf=false"))
        })?;
        let names = nul_terminated(present.iter().map(|(path, _)| path));
        git()?
            .args(["update-index", "--add", "--replace", "-z", "--stdin"])
            .input(names)
            .run()?;
        let listing = git()?.args(["ls-files", "--stage", "-z"]).run()?;
        let entries = nul_fields(&listing).filter_map(|record| {
            let (info, path) = record.split_once_str("\t")?;
            let mut info = info.split_str(" ");
            Some((
                RepoPath::new(path),
                Entry::parse(info.next()?, info.next()?)?,
            ))
        });
        Ok(entries.collect())
    }

    /// Makes a throwaway index of just these entries, and returns what starts a `git` that works on
    /// it.
    pub(in crate::git) fn with_index_of<G: Fn() -> Result<Git>>(
        &self,
        entries: &[(RepoPath, Entry)],
        git: G,
    ) -> Result<impl Fn() -> Result<Git> + use<G>> {
        let index = self.store.spare_folder()?.join("index");
        let git = move || {
            let plain = ["splitIndex", "sparseCheckout", "fsmonitor", "ignoreStat"];
            let git = plain.iter().fold(git()?, |git, setting| {
                git.config(format!("core.{setting}=false"))
            });
            Ok(git.env("GIT_INDEX_FILE", &index))
        };
        if !entries.is_empty() {
            let records: Vec<u8> = entries
                .iter()
                .flat_map(|(path, entry)| stage_record(path, *entry, 0))
                .collect();
            git()?
                .args(["update-index", "-z", "--index-info"])
                .input(records)
                .run()?;
        }
        Ok(git)
    }

    /// Whether a file or a symlink stands at this path of the working tree.
    pub fn has_working_file(&self, path: &RepoPath) -> bool {
        path.under(&self.env.root)
            .symlink_metadata()
            .is_ok_and(|found| !found.is_dir())
            && !self.is_behind_symlink(path)
    }

    pub(in crate::git) fn is_behind_symlink(&self, path: &RepoPath) -> bool {
        path.folders()
            .any(|folder| folder.under(&self.env.root).is_symlink())
    }

    /// The blob that `git add` would make of a working file at `path` with this content.
    pub fn cleaned_blob(&self, path: &RepoPath, content: &[u8]) -> Result<Id> {
        let git = self.store.thinking()?.config("core.safecrlf=false").args([
            "hash-object",
            "-w",
            "--stdin",
            "--path",
        ]);
        git.arg(path.as_os_str()).input(content).id()
    }

    /// The stages that the paths resolved at this stop had, which git keeps in the index.
    pub fn resolved_stages(&self) -> Result<Vec<Unmerged>> {
        parse_stages(
            &self
                .env
                .reading()
                .args(["ls-files", "--resolve-undo", "-z"])
                .run()?,
        )
    }

    /// The paths whose answers rerere is waiting to record. None if it has not looked at this stop.
    pub fn awaited_by_rerere(&self) -> Option<Vec<RepoPath>> {
        if self.env.config.flag("rerere.enabled") == Some(false)
            || !self.env.common_dir.join("rr-cache").is_dir()
        {
            return None;
        }
        let list = fs::read(self.env.git_dir.join("MERGE_RR")).ok()?;
        Some(
            nul_fields(&list)
                .filter_map(|record| Some(RepoPath::new(record.split_once_str("\t")?.1)))
                .collect(),
        )
    }

    /// Whether git would let rerere answer a conflict, and learn from its answer.
    pub fn uses_rerere(&self) -> bool {
        self.env
            .config
            .flag("rerere.enabled")
            .unwrap_or_else(|| self.env.common_dir.join("rr-cache").is_dir())
    }
}
