//! Looking into, comparing and editing trees, without a process.

use std::{
    cmp::Ordering,
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

use bstr::ByteSlice;

use super::{Kind, Repo};
use crate::model::{Change, Code, Entry, Failure, Id, Mode, RepoPath, Result};

/// Git's own default for `core.maxTreeDepth`. It bounds our recursion.
const DEEPEST_TREE: usize = 2048;

pub(super) struct Tree {
    raw: Vec<u8>,
    id_length: usize,
}

impl Tree {
    pub fn entries(&self) -> impl Iterator<Item = (&[u8], Entry)> {
        let mut rest = &self.raw[..];
        std::iter::from_fn(move || {
            let (space, end) = (
                rest.iter().position(|&byte| byte == b' ')?,
                rest.find_byte(0)?,
            );
            let entry = Entry {
                mode: Mode::parse(&rest[..space])?,
                id: Id::from_raw(rest.get(end + 1..end + 1 + self.id_length)?)?,
            };
            let name = rest.get(space + 1..end)?;
            rest = &rest[end + 1 + self.id_length..];
            Some((name, entry))
        })
    }

    /// Whether `entries` reaches the end. It stops at a malformed record, and a tree written from it would lack the rest.
    fn is_whole(&self) -> bool {
        let start = self.raw.as_ptr().addr();
        let end = self.entries().last().map_or(0, |(name, _)| {
            name.as_ptr().addr() - start + name.len() + 1 + self.id_length
        });
        end == self.raw.len()
    }

    pub fn get(&self, name: &[u8]) -> Option<Entry> {
        self.entries()
            .find(|(other, _)| *other == name)
            .map(|(_, entry)| entry)
    }
}

/// Recently read trees. It starts afresh when full, which bounds memory on long runs.
#[derive(Default)]
pub(super) struct TreeCache {
    trees: HashMap<Id, Rc<Tree>>,
    bytes: usize,
}

impl TreeCache {
    const CAPACITY: usize = 16 << 20;

    fn insert(&mut self, id: Id, raw: Vec<u8>) -> Rc<Tree> {
        if self.bytes > Self::CAPACITY {
            *self = Self::default();
        }
        self.bytes += raw.len();
        let tree = Rc::new(Tree {
            raw,
            id_length: id.raw().len(),
        });
        self.trees.insert(id, tree.clone());
        tree
    }
}

/// Git sorts a folder as if its name ended in a slash.
fn tree_order(left: &(&[u8], Entry), right: &(&[u8], Entry)) -> Ordering {
    let common = left.0.len().min(right.0.len());
    let after = |(name, entry): &(&[u8], Entry)| {
        name.get(common).copied().or(entry.as_tree().map(|_| b'/'))
    };
    left.0[..common]
        .cmp(&right.0[..common])
        .then_with(|| after(left).cmp(&after(right)))
}

/// The entries that differ between two trees, one level deep. A file that became a folder appears twice.
pub(super) fn differing<'a>(
    old: &'a Tree,
    new: &'a Tree,
) -> Vec<(&'a [u8], Option<Entry>, Option<Entry>)> {
    let (mut old, mut new) = (old.entries().peekable(), new.entries().peekable());
    let mut found = Vec::new();
    loop {
        let order = match (old.peek(), new.peek()) {
            (None, None) => return found,
            (Some(left), Some(right)) => tree_order(left, right),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
        };
        let (left, right) = (
            old.next_if(|_| order.is_le()),
            new.next_if(|_| order.is_ge()),
        );
        if let Some((name, _)) = left.or(right).filter(|_| left != right) {
            found.push((
                name,
                left.map(|(_, entry)| entry),
                right.map(|(_, entry)| entry),
            ));
        }
    }
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth > DEEPEST_TREE {
        return Err(Failure::new(
            Code::TooLarge,
            format!("A tree is nested more than {DEEPEST_TREE} folders deep."),
        ));
    }
    Ok(())
}

impl Repo {
    pub(super) fn tree(&self, id: Id) -> Result<Rc<Tree>> {
        if let Some(tree) = self.objects.trees.borrow().trees.get(&id) {
            return Ok(tree.clone());
        }
        let raw = if id == self.empty_tree() {
            Vec::new()
        } else {
            self.read_object(id, Kind::Tree)?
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

    /// What `tree` has at each path, the removals first: a file can only take a folder's place once that is gone.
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

    pub(super) fn write_tree(&self, mut entries: Vec<(&[u8], Entry)>) -> Result<Id> {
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
        let id = self.write(Kind::Tree, &raw)?;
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
                (None, Some(entry)) if entry.id == self.empty_tree() => _ = entries.remove(path),
                (None, Some(entry)) => _ = entries.insert(path, entry),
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
