//! What only git should answer about history: similar files, abbreviated names and the first-parent
//! line.

use bstr::ByteSlice;

use crate::git::nul::nul_fields;
use crate::git::store::Store;
use crate::model::{Entry, Id, RepoPath, Result};

const COMPARE: [&str; 6] = [
    "diff-tree",
    "-r",
    "-z",
    "--name-status",
    "-l1000",
    "--diff-filter=RC",
];

#[derive(Debug)]
pub struct Rename {
    pub from: RepoPath,
    pub to: RepoPath,
    /// Similarity, in per cent.
    pub score: u8,
}

impl Store {
    /// The renames that git sees between two trees, among `paths` or else among all files.
    pub fn renames_between(&self, old: Id, new: Id, paths: &[&RepoPath]) -> Result<Vec<Rename>> {
        let git = self.seeing(&[old, new])?.args(COMPARE).args([
            "--find-renames",
            &old.to_string(),
            &new.to_string(),
            "--",
        ]);
        Ok(parse_renames(
            &git.args(paths.iter().map(|path| path.as_os_str())).run()?,
        ))
    }

    /// The file in `tree` that git takes a new file at `path` to be a copy of.
    pub fn copy_source(&self, tree: Id, path: &RepoPath, entry: Entry) -> Result<Option<RepoPath>> {
        let with_copy = self.edit_tree(tree, &[(path.clone(), Some(entry))])?;
        let git = self.thinking()?.args(COMPARE).args([
            "--find-copies-harder",
            &tree.to_string(),
            &with_copy.to_string(),
        ]);
        Ok(parse_renames(&git.run()?).pop().map(|copy| copy.from))
    }

    /// The first-parent line from `tip` down, each commit with its committer's date.
    pub fn first_parent_dates(&self, tip: Id) -> Result<Vec<(i64, Id)>> {
        let output = self
            .env
            .reading()
            .args([
                "rev-list",
                "--first-parent",
                "--timestamp",
                &tip.to_string(),
                "--",
            ])
            .run()?;
        let parse = |line: &[u8]| {
            let (seconds, id) = line.split_once_str(" ")?;
            Some((seconds.to_str().ok()?.parse().ok()?, Id::parse(id)?))
        };
        Ok(output.lines().filter_map(parse).collect())
    }

    /// A path in `tree` that differs from `path` in letter case only.
    pub fn spelled_otherwise(&self, tree: Id, path: &RepoPath) -> Result<Option<RepoPath>> {
        let (mut folder, mut spelled) = (Some(tree), RepoPath::default());
        for wanted in path.components().map(<[u8]>::to_lowercase) {
            let Some(tree) = folder.map(|id| self.tree(id)).transpose()? else {
                return Ok(None);
            };
            let Some((name, entry)) = tree
                .entries()
                .find(|(name, _)| name.to_lowercase() == wanted)
            else {
                return Ok(None);
            };
            (folder, spelled) = (entry.as_tree(), spelled.join(name));
        }
        Ok((spelled != *path).then_some(spelled))
    }
}

fn parse_renames(output: &[u8]) -> Vec<Rename> {
    let (mut fields, mut renames) = (nul_fields(output), Vec::new());
    while let (Some([_, score @ ..]), Some(from), Some(to)) =
        (fields.next(), fields.next(), fields.next())
    {
        let score = score.to_str_lossy().parse().unwrap_or(0);
        renames.push(Rename {
            from: RepoPath::new(from),
            to: RepoPath::new(to),
            score,
        });
    }
    renames
}
