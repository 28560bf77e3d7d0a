//! The attributes that bear on a conflict.

use std::collections::HashMap;

use bstr::ByteSlice;

use super::command::Git;
use super::nul::{nul_fields, nul_terminated};
use crate::model::{RepoPath, Result};

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    /// A driver's name, or `set` or `unset`.
    pub merge: Option<String>,
    pub diff: Option<String>,
    pub marker_size: Option<usize>,
    pub filter: Option<String>,
    /// Its line ends or its `$Id$` are converted.
    pub is_normalised: bool,
    /// Its `working-tree-encoding`.
    pub encoding: Option<String>,
}

/// The filter of Git LFS. It loses nothing, and its files are too large to convert for a look.
pub const LFS: &str = "lfs";

impl Attributes {
    /// The name of its filter, unless that is Git LFS.
    pub fn content_filter(&self) -> Option<&str> {
        self.filter.as_deref().filter(|name| *name != LFS)
    }

    /// Whether its attributes make the working file differ from the blob, Git LFS aside.
    pub fn converts(&self) -> bool {
        self.is_normalised || self.encoding.is_some() || self.content_filter().is_some()
    }

    pub fn merges_by_lines(&self) -> bool {
        !matches!(self.merge.as_deref(), Some("unset" | "binary"))
    }

    /// A merge driver other than git's plain ones.
    pub fn driver(&self) -> Option<&str> {
        self.merge
            .as_deref()
            .filter(|name| !matches!(*name, "set" | "unset" | "text" | "binary"))
    }
}

pub fn check_attributes(git: Git, paths: &[&RepoPath]) -> Result<HashMap<RepoPath, Attributes>> {
    let git = git.args([
        "check-attr",
        "--stdin",
        "-z",
        "merge",
        "diff",
        "conflict-marker-size",
        "filter",
        "working-tree-encoding",
        "text",
        "eol",
        "crlf",
        "ident",
    ]);
    let output = git.input(nul_terminated(paths.iter().copied())).run()?;
    let (mut fields, mut found) = (nul_fields(&output), HashMap::<_, Attributes>::new());
    while let (Some(path), Some(name), Some(value)) = (fields.next(), fields.next(), fields.next())
    {
        let attributes = found.entry(RepoPath::new(path)).or_default();
        let value = (value != b"unspecified").then(|| value.to_str_lossy().into_owned());
        match name {
            b"merge" => attributes.merge = value,
            b"diff" => attributes.diff = value,
            b"filter" => attributes.filter = value.filter(|value| value != "unset"),
            b"text" | b"eol" | b"crlf" | b"ident" => {
                attributes.is_normalised |= value.is_some_and(|value| value != "unset")
            }
            b"working-tree-encoding" => {
                attributes.encoding = value.filter(|value| value != "unset")
            }
            _ => {
                attributes.marker_size = value
                    .and_then(|size| size.parse().ok())
                    .filter(|&size| size > 0)
            }
        }
    }
    Ok(found)
}
