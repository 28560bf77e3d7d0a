//! What the index and the working tree hold. Nothing here changes either.

use bstr::ByteSlice;

use super::definition::{IndexQuestion, Worktree};
use crate::git::command::{Git, unexpected_output};
use crate::git::nul::nul_fields;
use crate::git::store::parse_stages;
use crate::model::{Entry, Id, RepoPath, Result, Unmerged};

/// How the index differs from HEAD.
#[derive(Clone, Debug, Default)]
pub struct IndexChanges {
    pub staged: Vec<RepoPath>,
    pub unmerged: Vec<RepoPath>,
}

/// Tracked files that are not committed. Submodules' own changes do not count, as in `git rebase`.
#[derive(Clone, Debug, Default)]
pub struct LocalChanges {
    pub staged: Vec<RepoPath>,
    pub unstaged: Vec<RepoPath>,
    /// These also count as staged and as unstaged, unless they are submodules.
    pub unmerged: Vec<RepoPath>,
    /// Files that only a conversion makes git call modified, with their index entries. They are not
    /// in `unstaged`.
    pub falsely_modified: Vec<(RepoPath, Entry)>,
}

impl LocalChanges {
    pub fn paths(&self) -> Vec<RepoPath> {
        let mut paths = [&self.staged[..], &self.unstaged[..]].concat();
        paths.sort();
        paths.dedup();
        paths
    }
}

impl Worktree {
    pub fn index_changes(&self, head: Option<Id>) -> Result<IndexChanges> {
        if self.env.is_bare {
            return Ok(IndexChanges::default());
        }
        let output = self.ask(IndexQuestion::ChangesSince(head))?;
        let (mut fields, mut changes) = (nul_fields(&output), IndexChanges::default());
        while let (Some(record), Some(path)) = (fields.next(), fields.next()) {
            if record.ends_with(b"U") {
                changes.unmerged.push(RepoPath::new(path));
            } else {
                changes.staged.push(RepoPath::new(path));
            }
        }
        Ok(changes)
    }

    pub fn local_changes(&self) -> Result<LocalChanges> {
        self.read_status(&self.status().run()?)
    }

    /// Has git look at the files, and at the index flags that may hide a change, while the caller
    /// does something else. Call the result to wait for `local_changes`.
    pub fn begin_local_changes(&self) -> impl FnOnce() -> Result<LocalChanges> {
        let status = self.status().run_in_background();
        self.ask_ahead(IndexQuestion::Flags);
        move || self.read_status(&status.wait()?)
    }

    fn status(&self) -> Git {
        let git = self
            .env
            .reading()
            .args(["status", "--porcelain=v2", "-z", "--no-renames"]);
        git.args(["--untracked-files=no", "--ignore-submodules=dirty"])
    }

    fn read_status(&self, output: &[u8]) -> Result<LocalChanges> {
        let (mut changes, mut modified) = (LocalChanges::default(), Vec::new());
        for record in nul_fields(output) {
            let columns = if record.starts_with(b"u") { 11 } else { 9 };
            let parts: Vec<&[u8]> = record.splitn_str(columns, " ").collect();
            let [b"1" | b"u", &[index, worktree], submodule, .., path] = parts[..] else {
                continue;
            };
            if record.starts_with(b"u") {
                changes.unmerged.push(RepoPath::new(path));
            }
            if index != b'.' {
                changes.staged.push(RepoPath::new(path));
            }
            if worktree != b'.' && !submodule.starts_with(b"S") {
                changes.unstaged.push(RepoPath::new(path));
            }
            if let [b"1", [_, b'M'], _, _, index_mode, working_mode, _, id, _] = parts[..]
                && index_mode == working_mode
            {
                let entry = Entry::parse(index_mode, id).filter(|entry| entry.mode.is_file());
                modified.extend(entry.map(|entry| (RepoPath::new(path), entry)));
            }
        }
        let unedited = self.falsely_modified_among(modified.clone())?;
        changes.unstaged.retain(|path| !unedited.contains(path));
        changes.falsely_modified = modified
            .into_iter()
            .filter(|(path, _)| unedited.contains(path))
            .collect();
        Ok(changes)
    }

    pub fn unmerged(&self) -> Result<Vec<Unmerged>> {
        parse_stages(&self.ask(IndexQuestion::Unmerged)?)
    }

    /// The tree that committing now would record. It lasts for this call only, and the index file
    /// stays as it is.
    pub fn staged_tree(&self, head: Option<Id>) -> Result<Id> {
        let output = self.ask(IndexQuestion::ChangesSince(head))?;
        let (mut fields, mut edits) = (nul_fields(&output), Vec::new());
        while let (Some(record), Some(path)) = (fields.next(), fields.next()) {
            let [_, mode, _, id, _] = record.split_str(" ").collect::<Vec<_>>()[..] else {
                return Err(unexpected_output(record));
            };
            edits.push((RepoPath::new(path), Entry::parse(mode, id)));
        }
        let tree = self.store.tree_of(head)?;
        if edits.is_empty() {
            Ok(tree)
        } else {
            self.store.edit_tree(tree, &edits)
        }
    }
}
