//! What one version of a file holds, as far as hunks are concerned.

use crate::git::{LFS_POINTER, Store, cut_hunks};
use crate::model::{Entry, Id, Result};
use crate::text::{self, Hunk};

/// A larger file goes as a whole, since each of its versions would be held in memory.
const LARGEST_TO_CUT: usize = 32 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    /// A file that does not exist counts as an empty one.
    Text(Vec<u8>),
    /// What has no lines to choose from: a binary or very large file, a symlink, a submodule, or a
    /// pointer of Git LFS. It counts as one line.
    Opaque(Id),
}

impl Content {
    pub fn read(store: &Store, entry: Option<Entry>) -> Result<Self> {
        let Some(entry) = entry else {
            return Ok(Self::Text(Vec::new()));
        };
        if !entry.mode.is_file() || store.size(entry.id)? > LARGEST_TO_CUT {
            return Ok(Self::Opaque(entry.id));
        }
        let bytes = store.blob(entry.id)?;
        Ok(
            if text::is_binary(&bytes) || bytes.starts_with(LFS_POINTER) {
                Self::Opaque(entry.id)
            } else {
                Self::Text(bytes)
            },
        )
    }

    pub fn text(&self) -> Option<&[u8]> {
        match self {
            Self::Text(text) => Some(text),
            Self::Opaque(_) => None,
        }
    }

    /// Its lines. An id stands for opaque content.
    pub fn lines(&self) -> Vec<&[u8]> {
        match self {
            Self::Text(text) => text::lines(text).collect(),
            Self::Opaque(id) => vec![id.raw()],
        }
    }

    pub fn hunks_to(&self, new: &Self) -> Result<Vec<Hunk>> {
        match (self, new) {
            _ if self == new => Ok(Vec::new()),
            (Self::Text(old), Self::Text(new)) => cut_hunks(old, new),
            _ => Ok(vec![Hunk {
                old: 0..self.lines().len(),
                new: 0..new.lines().len(),
            }]),
        }
    }
}
