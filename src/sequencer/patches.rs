//! The mails of `git am`, and of a rebase with the apply backend.

use std::fs;

use bstr::ByteSlice;

use super::dir::SequencerDir;
use super::file::StateFile;
use crate::git::{Environment, ObjectKind, Repo, nul_fields};
use crate::model::{Entry, Id, RepoPath, Result};

impl SequencerDir {
    pub fn is_past_last_patch(&self) -> bool {
        self.number(StateFile::NextPatch) > self.number(StateFile::LastPatch)
    }

    /// The mails from this number on. The first is 1.
    pub fn mails_from(&self, first: usize) -> impl Iterator<Item = Vec<u8>> {
        (first..).map_while(|number| fs::read(self.0.join(format!("{number:04}"))).ok())
    }
}

/// The paths in the mails that `git am` has yet to apply. A mail that is encoded for transport
/// gives none.
pub fn paths_of_later_patches(env: &Environment) -> Result<Vec<RepoPath>> {
    let dir = env.apply_dir();
    let Some(current) = dir.number(StateFile::NextPatch) else {
        return Ok(Vec::new());
    };
    let mut paths = Vec::new();
    for mail in dir.mails_from(current.saturating_add(1)) {
        let output = env
            .reading()
            .args(["apply", "--numstat", "-z"])
            .input(mail)
            .output()?;
        let records = nul_fields(&output.stdout);
        paths.extend(
            records
                .filter_map(|record| record.splitn_str(3, "\t").nth(2))
                .map(RepoPath::new),
        );
    }
    Ok(paths)
}

/// `tree` with each changed file holding the lines that the patch being applied adds: markers among
/// them are innocent.
pub fn patch_as_tree(repo: &Repo, before: Id, tree: Id) -> Result<Option<Id>> {
    let Some(patch) = repo.env.apply_dir().bytes(StateFile::Patch) else {
        return Ok(None);
    };
    let added: Vec<u8> = patch
        .lines_with_terminator()
        .filter_map(|line| line.strip_prefix(b"+"))
        .flatten()
        .copied()
        .collect();
    let id = repo.store.write(ObjectKind::Blob, &added)?;
    let edits: Vec<_> = repo
        .store
        .diff_trees(before, tree)?
        .into_iter()
        .map(|change| (change.path, change.new.map(|entry| Entry { id, ..entry })))
        .collect();
    repo.store.edit_tree(before, &edits).map(Some)
}
