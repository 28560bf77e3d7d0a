//! Commits and paths, read as cheaply as a walk over tens of thousands of them needs.

use std::collections::{HashMap, HashSet};
use std::fs;

use bstr::ByteSlice;

use crate::git::command::unexpected_output;
use crate::git::store::{ObjectKind, Store};
use crate::model::{Entry, Id, Mode, RepoPath, Result};

/// What a walk needs of a commit.
#[derive(Debug)]
pub struct Node {
    pub id: Id,
    pub tree: Id,
    pub parents: Vec<Id>,
    /// The committer's date.
    pub seconds: i64,
}

/// A reader that keeps neither messages nor trees, and opens each folder once for each name asked
/// of it.
pub struct Graph<'r> {
    store: &'r Store,
    shallow: HashSet<Id>,
    found: HashMap<(Id, Box<[u8]>), Option<Entry>>,
}

impl<'r> Graph<'r> {
    pub fn new(store: &'r Store) -> Self {
        let shallow = if store.env.is_shallow {
            fs::read(store.env.common_dir.join("shallow")).ok()
        } else {
            None
        };
        let shallow = shallow
            .unwrap_or_default()
            .lines()
            .filter_map(Id::parse)
            .collect();
        Self {
            store,
            shallow,
            found: Default::default(),
        }
    }

    /// Whether a shallow clone ends at this commit.
    pub fn is_cut_off(&self, id: Id) -> bool {
        self.shallow.contains(&id)
    }

    pub fn node(&self, id: Id) -> Result<Node> {
        let raw = self.store.read_object(id, ObjectKind::Commit)?;
        let (mut tree, mut parents, mut seconds) = (None, Vec::new(), 0);
        for line in raw.lines().take_while(|line| !line.is_empty()) {
            if let Some(hex) = line.strip_prefix(b"tree ") {
                tree = Id::parse(hex);
            } else if let Some(hex) = line.strip_prefix(b"parent ") {
                parents.extend(Id::parse(hex));
            } else if line.starts_with(b"committer ") {
                let date = line
                    .rsplit_once_str(">")
                    .and_then(|(_, date)| date.fields().next()?.to_str().ok());
                seconds = date.and_then(|date| date.parse().ok()).unwrap_or(0);
                break;
            }
        }
        if self.is_cut_off(id) {
            parents.clear();
        }
        Ok(Node {
            id,
            tree: tree.ok_or_else(|| unexpected_output(&raw))?,
            parents,
            seconds,
        })
    }

    /// The file or folder at `path` in `tree`.
    pub fn entry(&mut self, tree: Id, path: &RepoPath) -> Result<Option<Entry>> {
        let mut entry = Some(Entry::tree(tree));
        for name in path.components() {
            let Some(folder) = entry.and_then(Entry::as_tree) else {
                return Ok(None);
            };
            let key = (folder, Box::from(name));
            entry = match self.found.get(&key) {
                Some(&known) => known,
                None if folder == self.store.empty_tree() => None,
                None => {
                    let found = find(
                        &self.store.read_object(folder, ObjectKind::Tree)?,
                        name,
                        folder.raw().len(),
                    );
                    self.found.insert(key, found);
                    found
                }
            };
        }
        Ok(entry)
    }
}

/// One entry of a raw tree. The others are stepped over, not parsed.
fn find(mut tree: &[u8], name: &[u8], id_length: usize) -> Option<Entry> {
    loop {
        let (label, rest) = tree.split_at_checked(tree.find_byte(0)?)?;
        let (id, rest) = rest.get(1..)?.split_at_checked(id_length)?;
        if let Some(mode) = label
            .strip_suffix(name)
            .and_then(|mode| mode.strip_suffix(b" "))
            && !mode.contains(&b' ')
        {
            return Some(Entry {
                mode: Mode::parse(mode)?,
                id: Id::from_raw(id)?,
            });
        }
        tree = rest;
    }
}
