//! A three-way merge of trees, and its result as `git merge-tree` prints it.

use std::ops::Deref;

use bstr::ByteSlice;

use crate::git::command::unexpected_output;
use crate::git::nul::nul_fields;
use crate::model::{Entry, Id, RepoPath, Result, Unmerged};

/// The three trees of a merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sides {
    pub base: Id,
    pub branch: Id,
    pub replaying: Id,
}

#[derive(Debug)]
pub struct Merged {
    /// What git would leave in the working tree, conflict markers included.
    pub tree: Id,
    /// A merge can fail with no conflicted path, as when a folder was split by renames.
    pub clean: bool,
    pub conflicts: Vec<Unmerged>,
    pub notes: Vec<MergeNote>,
}

/// One of git's remarks on a merge.
#[derive(Debug)]
pub struct MergeNote {
    /// Git's stable label, such as `CONFLICT (rename/delete)` or `Auto-merging`.
    pub kind: String,
    pub paths: Vec<RepoPath>,
}

pub fn parse_merges(output: &[u8], expected: usize) -> Result<Vec<Merged>> {
    let mut fields = nul_fields(output);
    (0..expected)
        .map(|_| parse_merge(&mut fields).ok_or_else(|| unexpected_output(output)))
        .collect()
}

pub fn parse_merge<F: Deref<Target = [u8]>>(
    fields: &mut impl Iterator<Item = F>,
) -> Option<Merged> {
    // A merge driver may have printed something ahead of the status digit.
    let clean = fields.next()?.ends_with(b"1");
    let mut merged = Merged {
        tree: Id::parse(&*fields.next()?)?,
        clean,
        conflicts: Vec::new(),
        notes: Vec::new(),
    };
    while let stage @ [_, ..] = &*fields.next()? {
        add_stage(&mut merged.conflicts, stage)?;
    }
    if clean {
        return Some(merged);
    }
    while let count @ [_, ..] = &*fields.next()? {
        // Advice on submodules follows the last note, as free text that ends the record.
        let Ok(count) = count.to_str_lossy().parse() else {
            break;
        };
        let paths = fields
            .by_ref()
            .take(count)
            .map(|path| RepoPath::new(&*path))
            .collect();
        merged.notes.push(MergeNote {
            kind: fields.next()?.to_str_lossy().into_owned(),
            paths,
        });
        fields.next()?;
    }
    Some(merged)
}

/// Reads `MODE ID STAGE\tPATH` records, as `ls-files --unmerged` and `--resolve-undo` print them.
pub fn parse_stages(output: &[u8]) -> Result<Vec<Unmerged>> {
    let mut paths = Vec::new();
    for record in nul_fields(output) {
        add_stage(&mut paths, record).ok_or_else(|| unexpected_output(record))?;
    }
    Ok(paths)
}

pub fn add_stage(paths: &mut Vec<Unmerged>, record: &[u8]) -> Option<()> {
    let (info, path) = record.split_once_str("\t")?;
    let [mode, id, stage] = info.split_str(" ").collect::<Vec<_>>()[..] else {
        return None;
    };
    if paths.last().is_none_or(|last| last.path.bytes() != path) {
        paths.push(Unmerged {
            path: RepoPath::new(path),
            ..Unmerged::default()
        });
    }
    let unmerged = paths.last_mut()?;
    let slot = match stage {
        b"1" => &mut unmerged.base,
        b"2" => &mut unmerged.branch,
        b"3" => &mut unmerged.replaying,
        _ => return None,
    };
    *slot = Some(Entry::parse(mode, id)?);
    Some(())
}
