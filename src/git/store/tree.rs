//! One tree object, as git stores it.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::rc::Rc;

use bstr::ByteSlice;

use crate::model::{Code, Entry, Failure, Id, Mode, Result};

/// Git's own default for `core.maxTreeDepth`. It bounds our recursion.
const DEEPEST_TREE: usize = 2048;

pub struct Tree {
    pub raw: Vec<u8>,
    pub id_length: usize,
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
    pub fn is_whole(&self) -> bool {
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
pub struct TreeCache {
    pub trees: HashMap<Id, Rc<Tree>>,
    pub bytes: usize,
}

impl TreeCache {
    const CAPACITY: usize = 16 << 20;

    pub fn insert(&mut self, id: Id, raw: Vec<u8>) -> Rc<Tree> {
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
pub fn tree_order(left: &(&[u8], Entry), right: &(&[u8], Entry)) -> Ordering {
    let common = left.0.len().min(right.0.len());
    let after = |(name, entry): &(&[u8], Entry)| {
        name.get(common).copied().or(entry.as_tree().map(|_| b'/'))
    };
    left.0[..common]
        .cmp(&right.0[..common])
        .then_with(|| after(left).cmp(&after(right)))
}

/// The entries that differ between two trees, one level deep. A file that became a folder appears twice.
pub fn differing<'a>(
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

pub fn check_depth(depth: usize) -> Result<()> {
    if depth > DEEPEST_TREE {
        return Err(Failure::new(
            Code::TooLarge,
            format!("A tree is nested more than {DEEPEST_TREE} folders deep."),
        ));
    }
    Ok(())
}
