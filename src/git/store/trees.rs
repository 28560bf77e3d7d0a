//! Looking into, comparing and editing trees, without a process.

use std::collections::BTreeMap;
use std::rc::Rc;

use bstr::ByteSlice;

use super::definition::Store;
use super::objects::ObjectKind;
use super::tree::{Tree, check_depth, differing, tree_order};
use crate::model::{Change, Code, Entry, Failure, Id, Mode, RepoPath, Result};

impl Store {
    pub(in crate::git) fn tree(&self, id: Id) -> Result<Rc<Tree>> {
        if let Some(tree) = self.objects.trees.borrow().trees.get(&id) {
            return Ok(tree.clone());
        }
        let raw = if id == self.empty_tree() {
            Vec::new()
        } else {
            self.read_object(id, ObjectKind::Tree)?
        };
        Ok(self.objects.trees.borrow_mut().insert(id, raw))
    }

    /// The file or folder at `path` in `tree`.
    pub fn entry_at(&self, tree: Id, path: &RepoPath) -> Result<Option<Entry>> {
        let mut entry = Some(Entry::tree(tree));
        for name in path.components() {
            let Some(folder) = entry.and_then(Entry::as_tree) else {
                return Ok(None);
            };
            entry = self.tree(folder)?.get(name);
        }
        Ok(entry)
    }

    /// Like `entry_at`, but a folder counts as nothing.
    pub fn file_at(&self, tree: Id, path: &RepoPath) -> Result<Option<Entry>> {
        Ok(self
            .entry_at(tree, path)?
            .filter(|entry| entry.mode != Mode::Tree))
    }

    /// The paths of the files that `tree` has below a folder.
    pub fn files_below(&self, tree: Id, folder: &RepoPath) -> Result<Vec<RepoPath>> {
        let inside = self.entry_at(tree, folder)?.and_then(Entry::as_tree);
        let files = self.diff_trees(self.empty_tree(), inside.unwrap_or(self.empty_tree()))?;
        Ok(files
            .iter()
            .map(|file| folder.join(file.path.bytes()))
            .collect())
    }

    /// The files and symlinks that `tree` has at these paths.
    pub fn entries_at<'a>(
        &self,
        tree: Id,
        paths: impl IntoIterator<Item = &'a RepoPath>,
    ) -> Result<Vec<(RepoPath, Entry)>> {
        let mut entries = Vec::new();
        for path in paths {
            let entry = self
                .file_at(tree, path)?
                .filter(|entry| entry.mode != Mode::Submodule);
            entries.extend(entry.map(|entry| (path.clone(), entry)));
        }
        Ok(entries)
    }

    /// What `tree` has at each path, the removals first: a file can only take a folder's place once
    /// that is gone.
    pub fn entries_or_none(
        &self,
        tree: Id,
        paths: &[RepoPath],
    ) -> Result<Vec<(RepoPath, Option<Entry>)>> {
        let mut entries = paths
            .iter()
            .map(|path| Ok((path.clone(), self.file_at(tree, path)?)))
            .collect::<Result<Vec<_>>>()?;
        entries.sort_by_key(|(_, entry)| entry.is_some());
        Ok(entries)
    }

    /// Every file that differs between two trees, in git's order.
    pub fn diff_trees(&self, old: Id, new: Id) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        self.diff_below(&RepoPath::default(), old, new, &mut changes)?;
        Ok(changes)
    }

    /// The paths of `diff_trees`.
    pub fn changed_paths(&self, old: Id, new: Id) -> Result<Vec<RepoPath>> {
        Ok(self
            .diff_trees(old, new)?
            .into_iter()
            .map(|change| change.path)
            .collect())
    }

    fn diff_below(
        &self,
        folder: &RepoPath,
        old: Id,
        new: Id,
        changes: &mut Vec<Change>,
    ) -> Result<()> {
        if old == new {
            return Ok(());
        }
        check_depth(folder.components().count())?;
        for (name, old, new) in differing(&*self.tree(old)?, &*self.tree(new)?) {
            let path = folder.join(name);
            if old.or(new).and_then(Entry::as_tree).is_some() {
                let id = |entry: Option<Entry>| entry.map_or(self.empty_tree(), |entry| entry.id);
                self.diff_below(&path, id(old), id(new), changes)?;
            } else {
                changes.push(Change { path, old, new });
            }
        }
        Ok(())
    }

    /// What a commit changes, against its first parent.
    pub fn changes_of(&self, commit: Id) -> Result<Vec<Change>> {
        let commit = self.commit(commit)?;
        self.diff_trees(self.tree_of(commit.parent())?, commit.tree)
    }

    pub(in crate::git) fn write_tree(&self, mut entries: Vec<(&[u8], Entry)>) -> Result<Id> {
        entries.sort_by(tree_order);
        let mut raw = Vec::new();
        for (name, entry) in entries {
            for part in [
                entry.mode.octal().as_bytes(),
                b" ",
                name,
                b"\0",
                entry.id.raw(),
            ] {
                raw.extend_from_slice(part);
            }
        }
        let id = self.write(ObjectKind::Tree, &raw)?;
        self.objects.trees.borrow_mut().insert(id, raw);
        Ok(id)
    }

    /// `tree` with these entries set. `None` removes a file, and the empty tree removes a folder.
    pub fn edit_tree(&self, tree: Id, edits: &[(RepoPath, Option<Entry>)]) -> Result<Id> {
        self.edit_below(
            tree,
            edits
                .iter()
                .map(|(path, entry)| (path.bytes(), *entry))
                .collect(),
            0,
        )
    }

    fn edit_below(&self, tree: Id, edits: Vec<(&[u8], Option<Entry>)>, depth: usize) -> Result<Id> {
        check_depth(depth)?;
        let (id, tree) = (tree, self.tree(tree)?);
        if !tree.is_whole() {
            return Err(Failure::new(
                Code::GitFailed,
                format!("The tree {id} is damaged. Run `git fsck`."),
            ));
        }
        let mut entries: BTreeMap<&[u8], Entry> = tree.entries().collect();
        let mut below: BTreeMap<&[u8], Vec<_>> = BTreeMap::new();
        for (path, entry) in edits {
            match (path.split_once_str("/"), entry) {
                (Some((folder, rest)), _) => below.entry(folder).or_default().push((rest, entry)),
                (None, Some(entry)) if entry.id == self.empty_tree() => {
                    entries.remove(path);
                }
                (None, Some(entry)) => {
                    entries.insert(path, entry);
                }
                (None, None) if entries.get(path).is_some_and(|old| old.mode != Mode::Tree) => {
                    _ = entries.remove(path)
                }
                (None, None) => {}
            }
        }
        for (name, edits) in below {
            let old = entries.get(name).and_then(|entry| entry.as_tree());
            let new = self.edit_below(old.unwrap_or(self.empty_tree()), edits, depth + 1)?;
            if new != self.empty_tree() {
                entries.insert(name, Entry::tree(new));
            } else if old.is_some() {
                entries.remove(name);
            }
        }
        self.write_tree(entries.into_iter().collect())
    }
}
