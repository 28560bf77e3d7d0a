//! Writing working files.

use std::fs;
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;

use super::lock::LockedRepo;
use crate::git::command::Output;
use crate::git::nul::nul_terminated;
use crate::git::worktree::Edit;
use crate::model::{Failure, Id, RepoPath, Result};
use crate::system;

/// Git compares file times by the whole second, and a file system's clock can lag a little.
const RACY_TIME: Duration = Duration::from_millis(1050);

impl LockedRepo {
    /// Takes the index and the files from one tree to another, keeping local changes. It fails,
    /// changing nothing, where one is in the way.
    pub fn switch_files(&self, from: Id, to: Id) -> Result<()> {
        let switch = || {
            let git =
                self.checking_out()
                    .args(["read-tree", "-m", "-u", "--no-recurse-submodules"]);
            git.args([from.to_string(), to.to_string()]).output()
        };
        let mut output = switch()?;
        // Git also refuses over a file that only looks changed. Ruling that out reads the whole
        // index, so it comes second.
        if !output.ok() && output.stderr.contains_str("not uptodate") {
            self.refresh_index();
            self.clear_false_modifications()?;
            output = switch()?;
        }
        output.success().map(drop)
    }

    /// Applies a snapshot, with what was staged if that still fits. An error means that it is worth
    /// trying again.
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
            Some(1) if !self.env.git_dir.join("index.lock").exists() => Ok(output),
            // Newer gits die where older ones return 1.
            Some(128) if output.stderr.contains_str("--index") => Ok(output),
            _ => Err(output.failure()),
        };
        let changed_before = self.worktree.local_changes()?.paths();
        let with_index = judged(apply(&["--index"])?)?;
        if with_index.ok() || self.worktree.local_changes()?.paths() != changed_before {
            Ok(with_index)
        } else {
            judged(apply(&[])?)
        }
    }

    /// Writes the working files, and leaves the index alone. Git writes them, so that filters,
    /// encodings and line ends apply, and a symlink is replaced and never written through.
    pub fn check_out(&self, edits: &[Edit]) -> Result<()> {
        for (path, _) in edits
            .iter()
            .filter(|(path, entry)| entry.is_none() && !self.worktree.is_behind_symlink(path))
        {
            let file = path.under(&self.env.root);
            match file.symlink_metadata() {
                // A submodule's folder stays unless it is empty.
                Ok(found) if found.is_dir() => drop(fs::remove_dir(&file)),
                Ok(_) => system::remove_file(&file).map_err(Failure::io("remove", &file))?,
                Err(_) => {}
            }
            let folders: Vec<RepoPath> = path
                .folders()
                .filter(|folder| !self.env.prefix.is_within(folder))
                .collect();
            let _ = folders
                .iter()
                .rev()
                .try_for_each(|folder| fs::remove_dir(folder.under(&self.env.root)));
        }
        self.write_files(edits, &["--force"])
    }

    /// Like `check_out`, for paths whose files have just been moved away. One that somebody has
    /// saved again since is left as it is.
    pub fn check_out_missing(&self, edits: &[Edit]) -> Result<()> {
        let missing = edits
            .iter()
            .filter(|(path, _)| !self.worktree.has_working_file(path));
        let (written, removed): (Vec<Edit>, Vec<Edit>) =
            missing.cloned().partition(|(_, entry)| entry.is_some());
        self.check_out(&removed)?;
        for (path, _) in &written {
            let _ = fs::remove_dir(path.under(&self.env.root));
        }
        let is_there = |(path, _): &Edit| path.under(&self.env.root).symlink_metadata().is_ok();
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
            self.worktree
                .with_index_of(&entries, || Ok(self.acting()))?()?
            .args(["checkout-index", "--all"])
            .args(options)
            .run()?;
        }
        Ok(())
    }

    /// Makes git see the files that are falsely modified as unchanged, since it will neither rebase
    /// nor check out over them. Returns whether there were any.
    pub fn clear_false_modifications(&self) -> Result<bool> {
        let changes = self.worktree.local_changes()?;
        if changes.falsely_modified.is_empty() {
            return Ok(false);
        }
        let without_diff = self
            .worktree
            .without_diff_among(&changes.falsely_modified)?;
        self.stage_working_files(&Vec::from_iter(without_diff.iter().cloned()))?;
        let paths = changes.falsely_modified.iter().map(|(path, _)| path);
        let input = nul_terminated(paths.filter(|path| !without_diff.contains(path)));
        if input.is_empty() {
            return Ok(true);
        }
        // The rest would never be stored as the blob that they came from. Git takes such a file for
        // unchanged only by its size and time, and trusts those only if the index is from a later
        // second than the file.
        self.acting()
            .args(["checkout-index", "--force", "--index", "-z", "--stdin"])
            .input(input)
            .run()?;
        std::thread::sleep(RACY_TIME);
        let index = self.env.git_dir.join("index");
        if self.worktree.local_changes()?.unstaged == changes.unstaged {
            let touch = fs::File::options()
                .write(true)
                .open(&index)
                .and_then(|file| file.set_modified(SystemTime::now()));
            touch.map_err(Failure::io("write", &index))?;
        }
        Ok(true)
    }
}
