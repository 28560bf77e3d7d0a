//! Putting an answer into the index and the working tree, and taking it back.

use std::{collections::HashMap, fs};

use bstr::ByteSlice;

use crate::{
    git::{
        Kind, Repo,
        command::{Git, nul_fields},
        index::parse_stages,
        worktree::nul_terminated,
    },
    model::{Entry, Failure, Id, Mode, RepoPath, Result, Unmerged},
};

/// What a path is to hold; none removes it.
pub type Edit = (RepoPath, Option<Entry>);

fn stage_record(path: &RepoPath, entry: Entry, stage: usize) -> Vec<u8> {
    [
        format!("{} {} {stage}\t", entry.mode.octal(), entry.id).as_bytes(),
        path.bytes(),
        b"\0",
    ]
    .concat()
}

impl Repo {
    /// What `git add` would store for each path, were the given entry in the index. That entry supplies what the file
    /// system cannot: the mode under `core.fileMode=false`, and whether `text=auto` leaves CRLF alone.
    pub fn working_entries(&self, paths: &[Edit]) -> Result<HashMap<RepoPath, Entry>> {
        let is_there = |(path, known): &&Edit| {
            let is_submodule = known.is_some_and(|entry| entry.mode == Mode::Submodule);
            self.has_working_file(path)
                || is_submodule && path.under(&self.root).is_dir() && !self.is_behind_symlink(path)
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
            Ok(self.thinking()?.config("core.safecrlf=false"))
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

    /// Makes a throwaway index of just these entries, and returns what starts a `git` that works on it.
    pub(in crate::git) fn with_index_of<G: Fn() -> Result<Git>>(
        &self,
        entries: &[(RepoPath, Entry)],
        git: G,
    ) -> Result<impl Fn() -> Result<Git> + use<G>> {
        let index = self.scratch()?.folder()?.join("index");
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
        path.under(&self.root)
            .symlink_metadata()
            .is_ok_and(|found| !found.is_dir())
            && !self.is_behind_symlink(path)
    }

    fn is_behind_symlink(&self, path: &RepoPath) -> bool {
        path.folders()
            .any(|folder| folder.under(&self.root).is_symlink())
    }

    /// The blob that `git add` would make of a working file at `path` with this content.
    pub fn cleaned_blob(&self, path: &RepoPath, content: &[u8]) -> Result<Id> {
        let git = self.thinking()?.config("core.safecrlf=false").args([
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
                .reading()
                .args(["ls-files", "--resolve-undo", "-z"])
                .run()?,
        )
    }

    /// Sets the index entries, first moving the blobs that we made into the repository.
    pub fn stage(&self, edits: &[Edit]) -> Result<()> {
        self.keep_blobs(edits.iter().filter_map(|(_, entry)| *entry))?;
        let mut edits = edits.to_vec();
        // A file can only take a folder's place once that is gone.
        edits.sort_by_key(|(_, entry)| entry.is_some());
        self.set_index_entries(&edits)
    }

    fn keep_blobs(&self, entries: impl Iterator<Item = Entry>) -> Result<()> {
        let named: Vec<(String, Entry)> = entries
            .enumerate()
            .map(|(index, entry)| (index.to_string(), entry))
            .collect();
        let bundle = self.write_tree(
            named
                .iter()
                .map(|(name, entry)| (name.as_bytes(), *entry))
                .collect(),
        )?;
        self.keep(bundle, Kind::Tree)
    }

    /// Writes the working files, and leaves the index alone. Git writes them, so that filters, encodings and line ends
    /// apply, and a symlink is replaced and never written through.
    pub fn check_out(&self, edits: &[Edit]) -> Result<()> {
        for (path, _) in edits
            .iter()
            .filter(|(path, entry)| entry.is_none() && !self.is_behind_symlink(path))
        {
            let file = path.under(&self.root);
            match file.symlink_metadata() {
                // A submodule's folder stays unless it is empty.
                Ok(found) if found.is_dir() => drop(fs::remove_dir(&file)),
                Ok(_) => fs::remove_file(&file).map_err(Failure::io("remove", &file))?,
                Err(_) => {}
            }
            let folders: Vec<RepoPath> = path
                .folders()
                .filter(|folder| !self.prefix.is_within(folder))
                .collect();
            let _ = folders
                .iter()
                .rev()
                .try_for_each(|folder| fs::remove_dir(folder.under(&self.root)));
        }
        self.write_files(edits, &["--force"])
    }

    /// Like `check_out`, for paths whose files have just been moved away. One that somebody has saved again since is
    /// left as it is.
    pub fn check_out_missing(&self, edits: &[Edit]) -> Result<()> {
        let missing = edits
            .iter()
            .filter(|(path, _)| !self.has_working_file(path));
        let (written, removed): (Vec<Edit>, Vec<Edit>) =
            missing.cloned().partition(|(_, entry)| entry.is_some());
        self.check_out(&removed)?;
        for (path, _) in &written {
            let _ = fs::remove_dir(path.under(&self.root));
        }
        let is_there = |(path, _): &Edit| path.under(&self.root).symlink_metadata().is_ok();
        match self.write_files(&written, &[]) {
            Err(failure)
                if !(failure.message.contains("already exists")
                    && written.iter().all(is_there)) =>
            {
                Err(failure)
            }
            _ => Ok(()),
        }
    }

    fn write_files(&self, edits: &[Edit], options: &[&str]) -> Result<()> {
        let entries: Vec<_> = edits
            .iter()
            .filter_map(|(path, entry)| Some((path.clone(), (*entry)?)))
            .collect();
        if !entries.is_empty() {
            self.keep_blobs(entries.iter().map(|(_, entry)| *entry))?;
            self.with_index_of(&entries, || Ok(self.acting()))?()?
                .args(["checkout-index", "--all"])
                .args(options)
                .run()?;
        }
        Ok(())
    }

    /// Records the sizes and times of files that are staged as they are, so that git need not read them again.
    pub fn refresh_index(&self) {
        let _ = self
            .acting()
            .args([
                "update-index",
                "-q",
                "--unmerged",
                "--ignore-submodules",
                "--refresh",
            ])
            .output();
    }

    /// Stages `edits` and makes these paths unmerged again, in one step.
    pub fn unresolve(&self, edits: &[Edit], conflicts: &[&Unmerged]) -> Result<()> {
        let stages = |conflict: &Unmerged| [conflict.base, conflict.branch, conflict.replaying];
        let staged = edits
            .iter()
            .filter_map(|(path, entry)| Some((path, (*entry)?)));
        let entries = conflicts
            .iter()
            .flat_map(|conflict| stages(conflict))
            .flatten();
        self.keep_blobs(entries.chain(staged.clone().map(|(_, entry)| entry)))?;
        let removal = |path: &RepoPath| {
            [
                format!("0 {}\t", self.hex_or_null(None)).as_bytes(),
                path.bytes(),
                b"\0",
            ]
            .concat()
        };
        let mut input: Vec<u8> = edits
            .iter()
            .filter(|(_, entry)| entry.is_none())
            .flat_map(|(path, _)| removal(path))
            .collect();
        input.extend(staged.flat_map(|(path, entry)| stage_record(path, entry, 0)));
        for conflict in conflicts {
            input.extend(removal(&conflict.path));
            for (stage, entry) in (1..).zip(stages(conflict)) {
                input.extend(
                    entry
                        .into_iter()
                        .flat_map(|entry| stage_record(&conflict.path, entry, stage)),
                );
            }
        }
        self.acting()
            .args(["update-index", "-z", "--index-info"])
            .input(input)
            .run()
            .map(drop)
    }

    /// The paths whose answers rerere is waiting to record. None if it has not looked at this stop.
    pub fn awaited_by_rerere(&self) -> Option<Vec<RepoPath>> {
        if self.config.flag("rerere.enabled") == Some(false)
            || !self.common_dir.join("rr-cache").is_dir()
        {
            return None;
        }
        let list = fs::read(self.git_dir.join("MERGE_RR")).ok()?;
        Some(
            nul_fields(&list)
                .filter_map(|record| Some(RepoPath::new(record.split_once_str("\t")?.1)))
                .collect(),
        )
    }
}
