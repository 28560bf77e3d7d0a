//! The diff between two versions of a file or folder, as a reader wants it.

use bstr::ByteSlice;

use super::PathVersion;
use crate::git::history::Patch;
use crate::git::{Repo, Store};
use crate::model::{Id, RepoPath, Result};
use crate::text::is_binary;

/// The most text that one diff holds, its notice included.
const LONGEST: usize = 50_000;

const NOTICE: &str =
    "[The diff is cut here. Ask for one file, a later commit, or each commit on its own.]\n";

#[derive(Debug, Default)]
pub struct PathDiff {
    pub text: String,
    pub is_cut: bool,
    /// Whether bytes that are not UTF-8 were replaced.
    pub is_lossy: bool,
}

impl PathDiff {
    /// Keeps the whole lines that fit in `limit` bytes together with a notice.
    pub fn cut(&mut self, limit: usize) {
        if self.text.len() > limit {
            let room = self
                .text
                .as_bytes()
                .get(..limit.saturating_sub(NOTICE.len()))
                .unwrap_or_default();
            self.text
                .truncate(room.rfind_byte(b'\n').map_or(0, |end| end + 1));
            self.text.push_str(NOTICE);
            self.is_cut = true;
        }
    }
}

type Pair = (Option<PathVersion>, Option<PathVersion>);

/// One diff for each pair of an older and a newer version.
pub fn diffs(repo: &Repo, pairs: &[Pair]) -> Result<Vec<PathDiff>> {
    let alone = |version: Option<&PathVersion>, path: Option<&RepoPath>| match version {
        None => Ok(repo.store.empty_tree()),
        Some(PathVersion { path, entry }) if path.is_root() => Ok(entry.id),
        Some(version) => repo.store.edit_tree(
            repo.store.empty_tree(),
            &[(path.unwrap_or(&version.path).clone(), Some(version.entry))],
        ),
    };
    let mut trees = Vec::new();
    for pair @ (old, new) in pairs {
        // Under one name, git compares the two however little they share.
        let name = renamed_file(pair).map(|(_, new)| &new.path);
        trees.push(
            repo.worktree
                .changes_as_shown(alone(old.as_ref(), name)?, alone(new.as_ref(), None)?)?,
        );
    }
    // Full ids take room that the abbreviated ones give back.
    let patches = |quote_names| repo.store.patches(&trees, 2 * LONGEST, quote_names);
    let mut found = patches(false)?;
    if found.iter().any(|patch| {
        patch
            .bytes
            .lines()
            .any(|line| line.starts_with(b"diff --git ") && !line.is_utf8())
    }) {
        found = patches(true)?;
    }
    pairs
        .iter()
        .zip(found)
        .map(|(pair, patch)| readable(&repo.store, pair, &patch))
        .collect()
}

fn renamed_file(pair: &Pair) -> Option<(&PathVersion, &PathVersion)> {
    pair.0
        .as_ref()
        .zip(pair.1.as_ref())
        .filter(|(old, new)| old.path != new.path && !old.is_folder() && !new.is_folder())
}

fn readable(store: &Store, pair: &Pair, patch: &Patch) -> Result<PathDiff> {
    let (mut text, mut lines) = (String::new(), patch.bytes.lines_with_terminator());
    let mut old_name = None;
    if let Some((old, new)) = renamed_file(pair) {
        lines.next();
        let (from, to) = (&old.path, &new.path);
        text += &format!("diff --git {} {}\n", quoted("a/", from), quoted("b/", to));
        text += &format!(
            "rename from {}\nrename to {}\n",
            quoted("", from),
            quoted("", to)
        );
        old_name = Some(quoted("a/", from));
        if old.entry.id == new.entry.id
            && new.entry.mode.is_file()
            && is_binary(&store.blob(new.entry.id)?)
        {
            text += &format!(
                "Binary file unchanged: {} bytes\n",
                store.size(new.entry.id)?
            );
        }
    }
    let mut blobs = None;
    for line in lines {
        if let Some((old, new, mode)) = index_line(line) {
            text += &format!(
                "index {}..{}{}",
                old.short(),
                new.short(),
                mode.to_str_lossy()
            );
            blobs = Some((old, new));
        } else if let Some((old, new)) = blobs
            && line.starts_with(b"Binary files ")
        {
            text += &binary_summary(store, old, new)?;
        } else if let Some(name) = old_name.take_if(|_| line.starts_with(b"--- ")) {
            text += &format!("--- {name}\n");
        } else {
            text += &line.to_str_lossy();
        }
    }
    if patch.is_cut {
        text += NOTICE;
    }
    let mut diff = PathDiff {
        text,
        is_cut: patch.is_cut,
        is_lossy: !patch.bytes.is_utf8(),
    };
    diff.cut(LONGEST);
    Ok(diff)
}

/// `index OLD..NEW`, and the rest of the line.
fn index_line(line: &[u8]) -> Option<(Id, Id, &[u8])> {
    let (old, rest) = line.strip_prefix(b"index ")?.split_once_str("..")?;
    let (new, mode) = rest.split_at_checked(old.len())?;
    Some((Id::parse(old)?, Id::parse(new)?, mode))
}

fn binary_summary(store: &Store, old: Id, new: Id) -> Result<String> {
    Ok(match (old.is_null(), new.is_null()) {
        (true, _) => format!("Binary file added: {} bytes\n", store.size(new)?),
        (_, true) => format!("Binary file deleted: {} bytes\n", store.size(old)?),
        _ => format!(
            "Binary file changed: {} -> {} bytes\n",
            store.size(old)?,
            store.size(new)?
        ),
    })
}

/// A name in a header, C-quoted where git would quote it.
fn quoted(prefix: &str, path: &RepoPath) -> String {
    let is_special = |byte: u8| byte.is_ascii_control() || matches!(byte, b'"' | b'\\');
    match path.bytes().to_str() {
        Ok(name) if !name.bytes().any(is_special) => format!("{prefix}{name}"),
        _ => {
            let spell = |&byte: &u8| {
                if is_special(byte) || !byte.is_ascii() {
                    format!("\\{byte:03o}")
                } else {
                    char::from(byte).to_string()
                }
            };
            format!(
                "\"{prefix}{}\"",
                path.bytes().iter().map(spell).collect::<String>()
            )
        }
    }
}
