//! Giving a sibling the filter of its original.
//!
//! A sibling holds its original's blob, which may be encrypted. A rule such as `diary.md
//! filter=crypt` does not cover the sibling's name, so its file would be unreadable, and whatever
//! its owner then wrote to it would be pushed in the clear.

use super::commits::LocalCommits;
use crate::git::{ObjectKind, Store};
use crate::model::{Entry, Id, Mode, RepoPath, Result};

/// The line for the `.gitattributes` beside `sibling` that converts it like `original`. None where
/// it needs none.
pub fn line_for(
    local_commits: &LocalCommits,
    original: &RepoPath,
    sibling: &RepoPath,
) -> Result<Option<Vec<u8>>> {
    let repo = local_commits.repo;
    let attributes = |tree: Id, path: &RepoPath| {
        repo.store
            .attributes_in(tree, &[path])
            .map(|mut all| all.remove(path).unwrap_or_default())
    };
    let wanted = attributes(
        local_commits.local_tree(local_commits.commits.len())?,
        original,
    )?;
    let given = attributes(repo.store.tree_of(local_commits.onto)?, sibling)?;
    let has_textconv = wanted.diff.as_ref().is_some_and(|driver| {
        repo.env
            .config
            .get(&format!("diff.{driver}.textconv"))
            .is_some()
    });
    if (&wanted.filter, &wanted.encoding) == (&given.filter, &given.encoding)
        && (!has_textconv || wanted.diff == given.diff)
    {
        return Ok(None);
    }
    let mut line = pattern(sibling.file_name());
    for (name, wanted, given) in [
        ("filter", wanted.filter, given.filter),
        ("diff", wanted.diff, given.diff),
        ("merge", wanted.merge, given.merge),
        ("working-tree-encoding", wanted.encoding, given.encoding),
    ] {
        let setting = match wanted.as_deref() {
            _ if wanted == given => continue,
            None => format!(" !{name}"),
            Some("unset") => format!(" -{name}"),
            Some("set") => format!(" {name}"),
            Some(value) => format!(" {name}={value}"),
        };
        line.extend(setting.bytes());
    }
    line.push(b'\n');
    Ok(Some(line))
}

/// `tree` with that line added.
pub fn add_line(store: &Store, tree: Id, sibling: &RepoPath, line: &[u8]) -> Result<Id> {
    let file = sibling
        .folders()
        .last()
        .unwrap_or_default()
        .join(b".gitattributes");
    let old = store
        .file_at(tree, &file)?
        .filter(|entry| entry.mode.is_file());
    let text = crate::text::one_after_another(
        &old.map_or(Ok(Vec::new()), |old| store.blob(old.id))?,
        line,
        b"\n",
    );
    let entry = Entry {
        mode: old.map_or(Mode::File, |old| old.mode),
        id: store.write(ObjectKind::Blob, &text)?,
    };
    store.edit_tree(tree, &[(file, Some(entry))])
}

/// A quoted pattern for this one name in this one folder.
fn pattern(name: &[u8]) -> Vec<u8> {
    let spell = |&byte: &u8| match byte {
        b'\\' => b"\\\\\\\\".to_vec(),
        b'*' | b'?' | b'[' => vec![b'\\', b'\\', byte],
        b'"' | ..b' ' => format!("\\{byte:03o}").into_bytes(),
        _ => vec![byte],
    };
    [
        b"\"/".to_vec(),
        name.iter().flat_map(spell).collect(),
        b"\"".to_vec(),
    ]
    .concat()
}
