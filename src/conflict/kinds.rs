//! One conflict, and its kind.

use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use crate::git::{Attributes, BlockFile, Edit, ObjectKind, Repo};
use crate::model::{Entry, Id, Mode, RepoPath, Result, Side, Unmerged};
use crate::text::{DEFAULT_MARKER_SIZE, Versions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum ConflictKind {
    Content,
    AddAdd,
    ModifyDelete,
    Rename,
    DirectoryFile,
    Binary,
    Symlink,
    Mode,
    Submodule,
}

/// What a conflict does with names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    Single,
    /// Each side gave the file another name.
    RenamedApart(Versions<RepoPath>),
    /// One side renamed the file from `old`, and the other deleted it.
    RenamedDeleted {
        old: RepoPath,
    },
    /// One side put the file at `old`, in a folder that the `mover` renamed.
    Relocated {
        old: RepoPath,
        mover: Side,
    },
    /// One side has a file where the other has a folder.
    Folder {
        file_side: Side,
    },
    /// The sides have different kinds of things at the path.
    Types,
}

/// One decision.
#[derive(Clone, Debug)]
pub(super) struct Conflict {
    pub path: RepoPath,
    pub layout: Layout,
    /// The unmerged paths that it settles.
    pub members: Vec<Unmerged>,
    /// The file in question, wherever each version has it.
    pub entries: Versions<Option<Entry>>,
    /// The same as the user sees them, where a filter stands in between. `blocks` are made of
    /// these.
    pub seen: Versions<Option<Entry>>,
    pub attributes: Attributes,
    /// Git's merge by lines, where there can be one.
    pub blocks: Option<BlockFile>,
}

pub(super) fn other(side: Side) -> Side {
    match side {
        Side::Branch => Side::Replaying,
        Side::Replaying => Side::Branch,
    }
}

impl Conflict {
    pub(super) fn new(
        path: RepoPath,
        layout: Layout,
        members: Vec<Unmerged>,
        entries: Versions<Option<Entry>>,
    ) -> Self {
        Self {
            path,
            layout,
            members,
            entries,
            seen: entries,
            attributes: Attributes::default(),
            blocks: None,
        }
    }

    pub fn kind(&self) -> ConflictKind {
        let Versions {
            base,
            branch,
            replaying,
        } = self.entries;
        let has = |mode| {
            [branch, replaying]
                .iter()
                .flatten()
                .any(|entry| entry.mode == mode)
        };
        match (&self.layout, branch, replaying) {
            (Layout::Folder { .. }, ..) => ConflictKind::DirectoryFile,
            (
                Layout::RenamedApart(_) | Layout::RenamedDeleted { .. } | Layout::Relocated { .. },
                ..,
            ) => ConflictKind::Rename,
            (_, None, _) | (_, _, None) if base.is_some() => ConflictKind::ModifyDelete,
            _ if has(Mode::Submodule) => ConflictKind::Submodule,
            _ if has(Mode::Symlink) => ConflictKind::Symlink,
            (_, None, _) | (_, _, None) => ConflictKind::Rename,
            (_, Some(branch), Some(replaying))
                if branch.id == replaying.id && branch.mode != replaying.mode =>
            {
                ConflictKind::Mode
            }
            _ if self.blocks.is_none() => ConflictKind::Binary,
            _ if base.is_none() => ConflictKind::AddAdd,
            _ => ConflictKind::Content,
        }
    }

    pub fn deleted_by(&self) -> Option<Side> {
        let can_delete = matches!(self.layout, Layout::Single | Layout::RenamedDeleted { .. });
        SIDES.into_iter().find(|&side| {
            can_delete && self.entries.base.is_some() && self.entries.side(side).is_none()
        })
    }

    /// Where the file goes when `side` is taken.
    pub fn place(&self, side: Side) -> &RepoPath {
        match &self.layout {
            Layout::RenamedApart(names) => names.as_ref().side(side),
            Layout::Relocated { old, mover } if *mover != side => old,
            _ => &self.path,
        }
    }

    /// Every name that it goes by.
    pub fn names(&self) -> Vec<&RepoPath> {
        let old = match &self.layout {
            Layout::RenamedDeleted { old } | Layout::Relocated { old, .. } => Some(old),
            _ => None,
        };
        let members = self
            .members
            .iter()
            .map(|member| &member.path)
            .filter(|path| **path != self.path);
        [&self.path].into_iter().chain(members).chain(old).collect()
    }

    /// Its names without those that git made up, which differ from one merge to the next.
    pub fn real_names(&self) -> BTreeSet<RepoPath> {
        self.names()
            .into_iter()
            .map(RepoPath::without_label)
            .collect()
    }

    /// The edits that take every one of its unmerged paths out of a tree.
    pub fn cleared(&self) -> impl Iterator<Item = Edit> {
        self.members
            .iter()
            .map(|member| (member.path.clone(), None))
    }

    /// The blob to store for a text that was put together from `blocks`.
    pub fn store(&self, repo: &Repo, path: &RepoPath, text: &[u8]) -> Result<Id> {
        if self.seen == self.entries {
            repo.store.write(ObjectKind::Blob, text)
        } else {
            repo.worktree.cleaned_blob(path, text)
        }
    }

    pub fn marker_size(&self) -> usize {
        self.attributes.marker_size.unwrap_or(DEFAULT_MARKER_SIZE)
    }
}

/// The conflicts that are at or below one of `paths`, and the paths that have none.
pub(super) fn select(
    mut conflicts: Vec<Conflict>,
    paths: &[RepoPath],
) -> (Vec<Conflict>, Vec<RepoPath>) {
    let (wanted, mut matched): (HashSet<&RepoPath>, HashSet<RepoPath>) =
        (paths.iter().collect(), HashSet::new());
    conflicts.retain(|conflict| {
        let ways = conflict
            .names()
            .into_iter()
            .flat_map(|name| name.folders().chain([name.clone(), RepoPath::default()]));
        let hits: Vec<RepoPath> = ways.filter(|way| wanted.contains(way)).collect();
        let is_named = !hits.is_empty();
        matched.extend(hits);
        is_named
    });
    (
        conflicts,
        paths
            .iter()
            .filter(|path| matched.insert((*path).clone()))
            .cloned()
            .collect(),
    )
}

pub(super) const SIDES: [Side; 2] = [Side::Branch, Side::Replaying];
