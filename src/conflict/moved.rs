//! Making a change at the path to which the other side has moved the file.

use super::judge::text_stages;
use super::kinds::{Conflict, other};
use super::strays::merged_mode;
use crate::git::{Edit, ObjectKind, Repo};
use crate::model::{Accepted, Entry, Id, Reason, RepoPath, Result};
use crate::text::{self, Versions};

impl Conflict {
    /// The answer to a modify/delete that deletes the old path, and makes the change in the file
    /// that `around` has at `new_path`. None if the change does not fit there. With
    /// `is_unattended`, it has to fit without anybody reading the result.
    pub(super) fn moved_to(
        &self,
        repo: &Repo,
        around: Id,
        new_path: &RepoPath,
        is_unattended: bool,
    ) -> Result<Option<Vec<Edit>>> {
        let changed = self
            .deleted_by()
            .and_then(|deleter| self.entries.side(other(deleter)));
        let (Some(changed), Some(target)) = (changed, repo.store.file_at(around, new_path)?) else {
            return Ok(None);
        };
        let seen_target = repo.worktree.as_seen(new_path, target)?;
        let entries = Versions {
            branch: Some(seen_target),
            replaying: Some(repo.worktree.as_seen(&self.path, changed)?),
            ..repo.worktree.all_as_seen(&self.path, self.entries)?
        };
        let Some(Some(file)) = repo
            .store
            .block_files(text_stages(entries).as_slice())?
            .pop()
        else {
            return Ok(None);
        };
        let blocks = repo.store.read_blocks(&file)?.0;
        let fitting =
            |region| text::compose(region).filter(|composed| composed.automatic || !is_unattended);
        let Some(answers) = blocks.regions().map(fitting).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let content = blocks.fill(answers.iter().map(|composed| &composed.text));
        let id = if seen_target == target {
            repo.store.write(ObjectKind::Blob, &content)?
        } else {
            repo.worktree.cleaned_blob(new_path, &content)?
        };
        let entry = Entry {
            mode: merged_mode(entries).unwrap_or(target.mode),
            id,
        };
        Ok(Some(vec![
            (self.path.clone(), None),
            (new_path.clone(), Some(entry)),
        ]))
    }
}

/// The records that declare the files which these edits write.
pub(super) fn declared(edits: &[Edit], reason: Reason) -> impl Iterator<Item = Accepted> {
    let written = edits.iter().filter(|(_, entry)| entry.is_some());
    written.map(move |(path, entry)| Accepted {
        commit: None,
        path: path.clone(),
        entry: *entry,
        reason,
    })
}
