//! Git's own three-way merge of trees, in memory. The replay, the forecast and the verdict share its results.

use std::{
    cell::RefCell,
    collections::{HashMap, HashSet},
    ops::Deref,
    rc::Rc,
};

use bstr::ByteSlice;

use super::{
    Repo, Version,
    attributes::AttributeFiles,
    command::{Git, nul_fields, unexpected_output},
    index::add_stage,
    merge_stream::Conversation,
};
use crate::model::{Id, Ident, RepoPath, Result, Unmerged};

/// The first git whose `merge-tree --stdin` takes a base and bare trees.
const MERGES_TREES: Version = Version(2, 45);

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

#[derive(Default)]
pub(super) struct MergeMemory {
    results: RefCell<HashMap<Sides, Rc<Merged>>>,
    pub conversation: RefCell<Conversation>,
    pub attributes: RefCell<HashMap<Id, AttributeFiles>>,
}

impl Repo {
    /// The merge that replays `commit` onto the tree `onto`.
    pub fn replay_sides(&self, commit: Id, onto: Id) -> Result<Sides> {
        let commit = self.commit(commit)?;
        Ok(Sides {
            base: self.tree_of(commit.parent())?,
            branch: onto,
            replaying: commit.tree,
        })
    }

    pub fn merge(&self, sides: Sides) -> Result<Rc<Merged>> {
        self.prepare_merges(&[sides])?;
        self.merges
            .results
            .borrow()
            .get(&sides)
            .cloned()
            .ok_or_else(|| unexpected_output(b""))
    }

    /// Does merges that are known beforehand in one process, so that `merge` finds them done.
    pub fn prepare_merges(&self, all: &[Sides]) -> Result<()> {
        let mut batches: HashMap<AttributeFiles, Vec<Sides>> = HashMap::new();
        let mut seen = HashSet::new();
        for &sides in all {
            if self.merges.results.borrow().contains_key(&sides) || !seen.insert(sides) {
                continue;
            }
            match self.checked_trivial_merge(sides)? {
                Some(tree) => self.remember(
                    sides,
                    Merged {
                        tree,
                        clean: true,
                        conflicts: Vec::new(),
                        notes: Vec::new(),
                    },
                ),
                None => batches
                    .entry(self.attribute_files(sides.branch)?)
                    .or_default()
                    .push(sides),
            }
        }
        for (attributes, batch) in batches {
            let merged = match batch[..] {
                [sides] => vec![self.merge_next(sides, attributes)?],
                _ => self.merge_batch(&batch)?,
            };
            for (&sides, merged) in batch.iter().zip(merged) {
                self.remember(sides, merged);
            }
        }
        Ok(())
    }

    /// Our own shortcut counts only if a comparison that shares nothing with it shows that it made the very same change.
    fn checked_trivial_merge(&self, sides: Sides) -> Result<Option<Id>> {
        let Some(tree) = self.trivial_merge(sides)? else {
            return Ok(None);
        };
        let is_one_side = sides.base == sides.branch && tree == sides.replaying
            || sides.base == sides.replaying && tree == sides.branch;
        Ok((is_one_side
            || self.diff_trees(sides.branch, tree)?
                == self.diff_trees(sides.base, sides.replaying)?)
        .then_some(tree))
    }

    /// Makes every later merge a new one, by a new git process.
    pub fn forget_merges(&self) {
        self.merges.results.borrow_mut().clear();
        self.merges.conversation.replace(Conversation::NotBegun);
    }

    fn remember(&self, sides: Sides, merged: Merged) {
        self.merges
            .results
            .borrow_mut()
            .insert(sides, Rc::new(merged));
    }

    /// A merge made by git itself just now, with no shortcut or remembered result of ours in it.
    pub fn merge_afresh(&self, sides: Sides) -> Result<Merged> {
        self.merge_batch(&[sides])?
            .pop()
            .ok_or_else(|| unexpected_output(b""))
    }

    /// `merge_afresh`, with git working on it while the caller does something else. Call the result to wait for it.
    pub fn begin_merge(&self, sides: Sides) -> Result<impl FnOnce() -> Result<Merged> + use<>> {
        let git = self.merging(sides.branch, self.merge_request(sides)?)?;
        let merge = move || {
            parse_merges(&git.run()?, 1)?
                .pop()
                .ok_or_else(|| unexpected_output(b""))
        };
        let working = std::thread::spawn(merge);
        Ok(move || {
            working
                .join()
                .unwrap_or_else(|_| Err(unexpected_output(b"")))
        })
    }

    /// What `git merge` makes of two commits, finding their merge bases itself.
    pub fn merge_commits(&self, branch: Id, incoming: Id) -> Result<Merged> {
        let mut merged =
            self.merge_tree(self.tree_of(branch)?, format!("{branch} {incoming}\n"), 1)?;
        merged.pop().ok_or_else(|| unexpected_output(b""))
    }

    /// The branch sides of `batch` must have the same attributes.
    fn merge_batch(&self, batch: &[Sides]) -> Result<Vec<Merged>> {
        let Some(first) = batch.first() else {
            return Ok(Vec::new());
        };
        let requests = batch
            .iter()
            .map(|&sides| self.merge_request(sides))
            .collect::<Result<String>>()?;
        self.merge_tree(first.branch, requests, batch.len())
    }

    pub(super) fn merge_request(
        &self,
        Sides {
            base,
            branch,
            replaying,
        }: Sides,
    ) -> Result<String> {
        if self.version >= MERGES_TREES {
            return Ok(format!("{base} -- {branch} {replaying}\n"));
        }
        let nobody = Ident::parse("merge <merge> 1 +0000");
        let wrap = |tree, parents: &[Id], message| {
            self.write_commit(tree, parents, &nobody, &nobody, message)
        };
        let base = wrap(base, &[], "base\n")?;
        Ok(format!(
            "{} {}\n",
            wrap(branch, &[base], "branch\n")?,
            wrap(replaying, &[base], "replaying\n")?
        ))
    }

    fn merge_tree(
        &self,
        attributes_of: Id,
        requests: String,
        expected: usize,
    ) -> Result<Vec<Merged>> {
        parse_merges(&self.merging(attributes_of, requests)?.run()?, expected)
    }

    fn merging(&self, attributes_of: Id, requests: String) -> Result<Git> {
        let git = self.thinking_with_attributes_of(attributes_of)?;
        Ok(git
            .args(["merge-tree", "--stdin", "--allow-unrelated-histories"])
            .input(requests))
    }
}

pub(super) fn parse_merges(output: &[u8], expected: usize) -> Result<Vec<Merged>> {
    let mut fields = nul_fields(output);
    (0..expected)
        .map(|_| parse_merge(&mut fields).ok_or_else(|| unexpected_output(output)))
        .collect()
}

pub(super) fn parse_merge<F: Deref<Target = [u8]>>(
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
