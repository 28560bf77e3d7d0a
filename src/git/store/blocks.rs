//! Git's own conflict blocks for any number of files, from one process.
//!
//! The versions go into three flat trees in the scratch repository, where none of the user's
//! attributes or merge drivers apply. `merge-file` would need a process a file, and before git 2.44
//! it cuts other blocks than a real merge does.

use std::collections::BTreeSet;
use std::fs;

use super::definition::Store;
use super::merged::parse_merges;
use crate::git::command::{Git, unexpected_output};
use crate::model::{Entry, Failure, Id, Ident, Mode, Result};
use crate::text::{self, Blocks, Versions};

/// The blobs of one file's versions. Only the base may be missing.
pub type Stages = Versions<Option<Id>>;

/// A merged file that is not yet read, so that only one is in memory at a time.
#[derive(Clone, Copy, Debug)]
pub struct BlockFile {
    pub stages: Stages,
    merged: Id,
    marker_size: usize,
}

const SMALLEST_MARKER: usize = 23;

/// Merging the text of two pointers would point at nothing.
pub const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

impl Store {
    /// One for each of `files`; none for a file that is not text.
    pub fn block_files(&self, files: &[Stages]) -> Result<Vec<Option<BlockFile>>> {
        let mut taken_sizes = BTreeSet::new();
        let mut texts = Vec::new();
        for (index, &stages) in files.iter().enumerate() {
            if self.survey(stages, &mut taken_sizes)? {
                texts.push((index.to_string(), index, stages));
            }
        }
        let mut found = vec![None; files.len()];
        if texts.is_empty() {
            return Ok(found);
        }
        let marker_size = (SMALLEST_MARKER..)
            .find(|size| !taken_sizes.contains(size))
            .unwrap_or(SMALLEST_MARKER);
        let flat_tree = |pick: fn(Stages) -> Option<Id>| {
            let entries = texts
                .iter()
                .filter_map(|(name, _, stages)| Some((name.as_bytes(), pick(*stages)?)));
            self.write_tree(
                entries
                    .map(|(name, id)| {
                        (
                            name,
                            Entry {
                                mode: Mode::File,
                                id,
                            },
                        )
                    })
                    .collect(),
            )
        };
        let trees = Versions {
            base: flat_tree(|stages| stages.base)?,
            branch: flat_tree(|stages| stages.branch)?,
            replaying: flat_tree(|stages| stages.replaying)?,
        };
        for (name, entry) in self
            .tree(self.merge_flat_trees(trees, marker_size)?)?
            .entries()
        {
            let index = str::from_utf8(name)
                .ok()
                .and_then(|name| name.parse::<usize>().ok());
            let index = index
                .filter(|&index| index < files.len())
                .ok_or_else(|| unexpected_output(name))?;
            found[index] = Some(BlockFile {
                stages: files[index],
                merged: entry.id,
                marker_size,
            });
        }
        Ok(found)
    }

    /// Whether every version is text. Notes the marker sizes that its lines rule out.
    fn survey(&self, stages: Stages, taken_sizes: &mut BTreeSet<usize>) -> Result<bool> {
        for id in stages.all().into_iter().flatten() {
            if self.size(id)? > text::LARGEST_TEXT {
                return Ok(false);
            }
            let content = self.blob(id)?;
            if text::is_binary(&content) || content.starts_with(LFS_POINTER) {
                return Ok(false);
            }
            taken_sizes.extend(text::marker_runs(&content));
        }
        Ok(true)
    }

    fn merge_flat_trees(&self, trees: Versions<Id>, marker_size: usize) -> Result<Id> {
        let nobody = Ident::parse("merge <merge> 1 +0000");
        let wrap = |tree, parents: &[Id], message| {
            self.write_commit(tree, parents, &nobody, &nobody, message)
        };
        let base = wrap(trees.base, &[], "base\n")?;
        let (branch, replaying) = (
            wrap(trees.branch, &[base], "branch\n")?,
            wrap(trees.replaying, &[base], "replaying\n")?,
        );
        let info = self.scratch()?.git_dir().join("info");
        fs::create_dir_all(&info)
            .and_then(|()| {
                fs::write(
                    info.join("attributes"),
                    format!("* merge conflict-marker-size={marker_size}\n"),
                )
            })
            .map_err(Failure::io("write to", &info))?;
        let settings = [
            "merge.conflictStyle=diff3",
            "merge.renormalize=false",
            "core.looseCompression=0",
        ];
        let git = settings.into_iter().fold(self.in_scratch()?, Git::config);
        let output = git
            .args(["merge-tree", "--stdin"])
            .input(format!("{branch} {replaying}\n"))
            .run()?;
        parse_merges(&output, 1)?
            .pop()
            .map(|merged| merged.tree)
            .ok_or_else(|| unexpected_output(&output))
    }

    /// The file's blocks, and its three versions; a missing base is empty.
    pub fn read_blocks(&self, file: &BlockFile) -> Result<(Blocks, Versions<Vec<u8>>)> {
        let originals = file
            .stages
            .try_map(|id| id.map_or(Ok(Vec::new()), |id| self.blob(id)))?;
        let blocks = Blocks::parse(
            self.blob(file.merged)?,
            file.marker_size,
            originals.slices(),
        );
        Ok((
            blocks.ok_or_else(|| unexpected_output(b"conflict markers out of order"))?,
            originals,
        ))
    }
}
