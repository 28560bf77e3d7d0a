//! Moving objects from the scratch repository into the real one.

use std::collections::HashSet;
use std::fs;

use super::lock::LockedRepo;
use crate::git::store::{ObjectKind, loose_path};
use crate::model::{Failure, Id, Ident, Mode, RepoPath, Result};
use crate::system;

impl LockedRepo {
    /// Moves an object that we made, and all that it refers to, into the repository.
    pub fn keep(&self, id: Id, kind: ObjectKind) -> Result<()> {
        self.keep_all([id], kind)
    }

    pub fn keep_all(&self, ids: impl IntoIterator<Item = Id>, kind: ObjectKind) -> Result<()> {
        let Some(scratch) = self.store.objects.scratch.get() else {
            return Ok(());
        };
        let scratch = scratch.objects_dir();
        let mut made = list_loose(&scratch);
        // An object moves after those it refers to, so that a crash leaves none dangling into
        // nothing.
        let mut pending = Vec::from_iter(ids.into_iter().map(|id| (id, kind, false)));
        while let Some((id, kind, expanded)) = pending.pop() {
            if expanded {
                self.adopt(&loose_path(&scratch, id), id)?;
            } else if made.remove(&id) {
                pending.push((id, kind, true));
                pending.extend(
                    self.referents(id, kind)?
                        .into_iter()
                        .map(|(id, kind)| (id, kind, false)),
                );
            }
        }
        Ok(())
    }

    fn referents(&self, id: Id, kind: ObjectKind) -> Result<Vec<(Id, ObjectKind)>> {
        Ok(match kind {
            ObjectKind::Commit => {
                let commit = self.store.commit(id)?;
                commit
                    .parents
                    .iter()
                    .map(|&parent| (parent, ObjectKind::Commit))
                    .chain([(commit.tree, ObjectKind::Tree)])
                    .collect()
            }
            ObjectKind::Tree => {
                let tree = self.store.tree(id)?;
                let entries = tree
                    .entries()
                    .filter(|(_, entry)| entry.mode != Mode::Submodule);
                entries
                    .map(|(_, entry)| {
                        (
                            entry.id,
                            if entry.mode == Mode::Tree {
                                ObjectKind::Tree
                            } else {
                                ObjectKind::Blob
                            },
                        )
                    })
                    .collect()
            }
            _ => Vec::new(),
        })
    }

    fn adopt(&self, source: &std::path::Path, id: Id) -> Result<()> {
        let target = loose_path(&self.store.objects.dir, id);
        let folder = target.parent().unwrap_or(&self.store.objects.dir);
        let copy = || {
            let temporary = tempfile::Builder::new()
                .prefix("tmp_obj_")
                .tempfile_in(folder)?
                .into_temp_path();
            fs::copy(source, &temporary)?;
            Ok(temporary.persist(&target)?)
        };
        if !folder.exists() {
            // Like its siblings, for repositories that a group shares.
            fs::create_dir_all(folder)
                .and_then(|()| {
                    fs::set_permissions(
                        folder,
                        fs::metadata(&self.store.objects.dir)?.permissions(),
                    )
                })
                .map_err(Failure::io("make", folder))?;
        }
        if self.env.config.is_shared_repository() {
            system::share_like(source, &self.store.objects.dir)
                .map_err(Failure::io("write", &target))?;
        }
        if target.exists() || fs::hard_link(source, &target).is_ok() {
            return Ok(());
        }
        copy().map_err(Failure::io("write", &target))
    }

    /// Keeps a tree as a commit with no parent, which is the same commit each time.
    pub fn keep_as_commit(&self, tree: Id, message: &str) -> Result<Id> {
        let commit = self.store.write_our_commit(tree, &[], message)?;
        self.keep(commit, ObjectKind::Commit).map(|()| commit)
    }

    /// A commit shaped like a stash: the index with the working files at `paths`, and HEAD and the
    /// index as parents. No stash entry is made.
    pub fn snapshot(&self, head: Option<Id>, paths: &[RepoPath], message: &str) -> Result<Id> {
        let staged = self.worktree.staged_tree(head)?;
        let working = self.worktree.with_working_files(staged, paths)?;
        let us = Ident::parse(&format!(
            "git rebase-safe <rebase-safe@localhost> {} +0000",
            jiff::Timestamp::now().as_second()
        ));
        let index = self
            .store
            .write_commit(staged, head.as_slice(), &us, &us, "index\n")?;
        let snapshot = self.store.write_commit(
            working,
            &[head.as_slice(), &[index]].concat(),
            &us,
            &us,
            message,
        )?;
        self.keep(snapshot, ObjectKind::Commit)?;
        Ok(snapshot)
    }
}

fn list_loose(objects_dir: &std::path::Path) -> HashSet<Id> {
    let folders = fs::read_dir(objects_dir).into_iter().flatten().flatten();
    folders
        .flat_map(|folder| {
            let files = fs::read_dir(folder.path()).into_iter().flatten().flatten();
            files.filter_map(move |file| {
                Id::parse(
                    [
                        folder.file_name().as_encoded_bytes(),
                        file.file_name().as_encoded_bytes(),
                    ]
                    .concat(),
                )
            })
        })
        .collect()
}
