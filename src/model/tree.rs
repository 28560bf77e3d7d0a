use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Id, RepoPath};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    File,
    Executable,
    Symlink,
    Submodule,
    Tree,
}

impl Mode {
    /// Reads a mode as git does, so that old spellings such as `100664` are files. `000000` is
    /// none.
    pub fn parse(octal: &[u8]) -> Option<Self> {
        let bits = match octal {
            // Nearly every entry of a tree has one of these two, and trees are read by the
            // thousand.
            b"100644" => return Some(Self::File),
            b"40000" => return Some(Self::Tree),
            _ => u32::from_str_radix(str::from_utf8(octal).ok()?, 8).ok()?,
        };
        match bits & 0o170_000 {
            0o100_000 if bits & 0o100 != 0 => Some(Self::Executable),
            0o100_000 => Some(Self::File),
            0o120_000 => Some(Self::Symlink),
            0o160_000 => Some(Self::Submodule),
            0o040_000 => Some(Self::Tree),
            _ => None,
        }
    }

    pub fn octal(self) -> &'static str {
        match self {
            Self::File => "100644",
            Self::Executable => "100755",
            Self::Symlink => "120000",
            Self::Submodule => "160000",
            Self::Tree => "40000",
        }
    }

    pub fn is_file(self) -> bool {
        matches!(self, Self::File | Self::Executable)
    }
}

/// What a tree or the index holds at one path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry {
    pub mode: Mode,
    pub id: Id,
}

impl Entry {
    pub fn parse(mode: &[u8], id: &[u8]) -> Option<Self> {
        Some(Self {
            mode: Mode::parse(mode)?,
            id: Id::parse(id)?,
        })
    }

    pub fn tree(id: Id) -> Self {
        Self {
            mode: Mode::Tree,
            id,
        }
    }

    pub fn as_tree(self) -> Option<Id> {
        (self.mode == Mode::Tree).then_some(self.id)
    }
}

/// One file that differs between two trees. Renames are a deletion and an addition.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub path: RepoPath,
    pub old: Option<Entry>,
    pub new: Option<Entry>,
}

/// A side of a conflict. "Ours" and "theirs" swap their meaning in a rebase, so they are never
/// used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Branch,
    Replaying,
}

/// The three index stages of a conflicted path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Unmerged {
    pub path: RepoPath,
    pub base: Option<Entry>,
    pub branch: Option<Entry>,
    pub replaying: Option<Entry>,
}
