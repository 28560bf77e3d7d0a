//! One tree object, as git stores it.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::rc::Rc;

use bstr::ByteSlice;

use crate::model::{Code, Entry, Failure, Id, Mode, Result};

/// Git's own default for `core.maxTreeDepth`. It bounds our recursion.
const DEEPEST_TREE: usize = 2048;

pub struct Tree {
    raw: Vec<u8>,
    id_length: usize,
    /// Where each record begins in `raw`, and then where the last one ends.
    bounds: Vec<usize>,
}

impl Tree {
    /// Reading stops at a malformed record.
    fn new(raw: Vec<u8>, id_length: usize) -> Self {
        let (mut bounds, mut at) = (vec![0], 0);
        while let Some(name_end) = raw[at..].find_byte(0)
            && let Some(record) = raw.get(at..at + name_end + 1 + id_length)
            && parse_record(record, id_length).is_some()
        {
            at += record.len();
            bounds.push(at);
        }
        Self {
            raw,
            id_length,
            bounds,
        }
    }

    fn record(&self, place: usize) -> Option<&[u8]> {
        self.raw
            .get(*self.bounds.get(place)?..*self.bounds.get(place + 1)?)
    }

    fn entry(&self, place: usize) -> Option<(&[u8], Entry)> {
        parse_record(self.record(place)?, self.id_length)
    }

    pub fn entries(&self) -> impl Iterator<Item = (&[u8], Entry)> {
        (0..).map_while(|place| self.entry(place))
    }

    /// Whether `entries` reaches the end. A tree written from one that does not would lack the
    /// rest.
    pub fn is_whole(&self) -> bool {
        self.bounds.last() == Some(&self.raw.len())
    }

    pub fn get(&self, name: &[u8]) -> Option<Entry> {
        // This does not rely on the order of the entries, which old tools have got wrong.
        let is_named = |place: &usize| {
            let before_id = self.bounds[place + 1] - self.id_length - 1;
            self.raw[self.bounds[*place]..before_id].ends_with(name)
        };
        let candidates = (0..self.bounds.len() - 1).filter(is_named);
        let (_, entry) = candidates
            .filter_map(|place| self.entry(place))
            .find(|(other, _)| *other == name)?;
        Some(entry)
    }
}

/// A record is the mode, a space, the name, a NUL and the raw id.
fn parse_record(record: &[u8], id_length: usize) -> Option<(&[u8], Entry)> {
    let (text, id) = record.split_at_checked(record.len().checked_sub(id_length)?)?;
    let space = text.iter().position(|&byte| byte == b' ')?;
    let entry = Entry {
        mode: Mode::parse(&text[..space])?,
        id: Id::from_raw(id)?,
    };
    Some((text.get(space + 1..text.len() - 1)?, entry))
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
        let tree = Rc::new(Tree::new(raw, id.raw().len()));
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

/// The entries that differ between two trees, one level deep. A file that became a folder appears
/// twice.
pub fn differing<'a>(
    old: &'a Tree,
    new: &'a Tree,
) -> Vec<(&'a [u8], Option<Entry>, Option<Entry>)> {
    let (mut old_place, mut new_place, mut found) = (0, 0, Vec::new());
    loop {
        while old
            .record(old_place)
            .is_some_and(|record| Some(record) == new.record(new_place))
        {
            old_place += 1;
            new_place += 1;
        }
        let (left, right) = match (old.entry(old_place), new.entry(new_place)) {
            (Some(left), Some(right)) => match tree_order(&left, &right) {
                Ordering::Less => (Some(left), None),
                Ordering::Equal => (Some(left), Some(right)),
                Ordering::Greater => (None, Some(right)),
            },
            unpaired => unpaired,
        };
        let Some((name, _)) = left.or(right) else {
            return found;
        };
        old_place += usize::from(left.is_some());
        new_place += usize::from(right.is_some());
        // Two spellings of one mode are no difference.
        if left != right {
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
