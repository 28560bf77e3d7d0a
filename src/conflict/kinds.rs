//! What kind of conflict each unmerged path is, and which paths are one decision.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::Serialize;

use super::judge::{entries, text_stages};
use crate::git::{Attributes, BlockFile, Merged, ObjectKind, Repo, Sides};
use crate::model::{Entry, Id, Mode, RepoPath, Result, Side, Unmerged};
use crate::sequencer::Situation;
use crate::text::{DEFAULT_MARKER_SIZE, Versions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum Kind {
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
    /// The same as the user sees them, where a filter stands in between. `blocks` are made of these.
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

const RELOCATED: &str = "CONFLICT (directory rename suggested)";

pub(super) const SIDES: [Side; 2] = [Side::Branch, Side::Replaying];

impl Conflict {
    fn new(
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

    pub fn kind(&self) -> Kind {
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
            (Layout::Folder { .. }, ..) => Kind::DirectoryFile,
            (
                Layout::RenamedApart(_) | Layout::RenamedDeleted { .. } | Layout::Relocated { .. },
                ..,
            ) => Kind::Rename,
            (_, None, _) | (_, _, None) if base.is_some() => Kind::ModifyDelete,
            _ if has(Mode::Submodule) => Kind::Submodule,
            _ if has(Mode::Symlink) => Kind::Symlink,
            (_, None, _) | (_, _, None) => Kind::Rename,
            (_, Some(branch), Some(replaying))
                if branch.id == replaying.id && branch.mode != replaying.mode =>
            {
                Kind::Mode
            }
            _ if self.blocks.is_none() => Kind::Binary,
            _ if base.is_none() => Kind::AddAdd,
            _ => Kind::Content,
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

/// A stop, with git's merge at it made again only when something needs that.
pub(super) struct Scene<'a> {
    pub repo: &'a Repo,
    pub situation: &'a Situation,
    pub head_tree: Id,
    staged_tree: OnceCell<Id>,
    merge: OnceCell<Option<(Sides, Rc<Merged>)>>,
}

impl<'a> Scene<'a> {
    pub fn new(repo: &'a Repo, situation: &'a Situation) -> Result<Self> {
        Ok(Self {
            repo,
            situation,
            head_tree: repo.store.tree_of(situation.head.commit)?,
            staged_tree: OnceCell::new(),
            merge: OnceCell::new(),
        })
    }

    /// The same stop, as it would be with this tree in the index.
    pub fn with_staged_tree(self, tree: Id) -> Self {
        Self {
            staged_tree: tree.into(),
            ..self
        }
    }

    /// The index as a tree, without its unmerged paths.
    pub fn staged_tree(&self) -> Result<Id> {
        if let Some(&tree) = self.staged_tree.get() {
            return Ok(tree);
        }
        let tree = self.repo.worktree.staged_tree(self.situation.head.commit)?;
        Ok(*self.staged_tree.get_or_init(|| tree))
    }

    pub fn merge(&self) -> Result<Option<(Sides, &Merged)>> {
        if self.merge.get().is_none() {
            let _ = self.merge.set(self.situation.merge(self.repo)?);
        }
        Ok(self
            .merge
            .get()
            .and_then(Option::as_ref)
            .map(|(sides, merged)| (*sides, &**merged)))
    }

    /// The conflicts that are open now.
    pub fn open(&self) -> Result<Vec<Conflict>> {
        self.group(if self.situation.index.unmerged.is_empty() {
            Vec::new()
        } else {
            self.repo.worktree.unmerged()?
        })
    }

    pub fn group(&self, unmerged: Vec<Unmerged>) -> Result<Vec<Conflict>> {
        let mut loose: BTreeMap<RepoPath, Unmerged> = unmerged
            .into_iter()
            .map(|path| (path.path.clone(), path))
            .collect();
        let mut conflicts = Vec::new();
        let is_ordinary = |path: &Unmerged| {
            [path.branch, path.replaying]
                .iter()
                .all(|side| side.is_some() && *side != path.base)
        };
        if !loose.values().all(is_ordinary) {
            self.group_contested(&mut loose, &mut conflicts)?;
            self.group_renamed(&mut loose, &mut conflicts)?;
        }
        let single = |path: Unmerged| {
            Conflict::new(
                path.path.clone(),
                Layout::Single,
                vec![path.clone()],
                entries(&path),
            )
        };
        conflicts.extend(loose.into_values().map(single));
        conflicts.sort_by(|left, right| left.path.cmp(&right.path));
        Ok(conflicts)
    }

    /// Two things that claim one path, of which git moved one or both to `path~label`.
    fn group_contested(
        &self,
        loose: &mut BTreeMap<RepoPath, Unmerged>,
        conflicts: &mut Vec<Conflict>,
    ) -> Result<()> {
        let mut moved: BTreeMap<RepoPath, Vec<RepoPath>> = BTreeMap::new();
        for path in loose.values() {
            if let Some(stem) = self.moved_from(path, loose)? {
                moved.entry(stem).or_default().push(path.path.clone());
            }
        }
        for (stem, aside) in moved {
            let mut members: Vec<Unmerged> = aside
                .iter()
                .chain([&stem])
                .filter_map(|path| loose.remove(path))
                .collect();
            let first = |stage: fn(&Unmerged) -> Option<Entry>| members.iter().find_map(stage);
            let entries = Versions {
                base: first(|path| path.base),
                branch: first(|path| path.branch),
                replaying: first(|path| path.replaying),
            };
            let layout = match members.len() {
                0 => continue,
                1 => Layout::Folder {
                    file_side: if entries.branch.is_some() {
                        Side::Branch
                    } else {
                        Side::Replaying
                    },
                },
                _ => Layout::Types,
            };
            let inside: Vec<RepoPath> = loose
                .keys()
                .filter(|path| path.is_within(&stem))
                .cloned()
                .collect();
            members.extend(inside.iter().filter_map(|path| loose.remove(path)));
            conflicts.push(Conflict::new(stem, layout, members, entries));
        }
        Ok(())
    }

    fn moved_from(
        &self,
        path: &Unmerged,
        loose: &BTreeMap<RepoPath, Unmerged>,
    ) -> Result<Option<RepoPath>> {
        let (name, repo) = (path.path.bytes(), self.repo);
        let start = name.len() - path.path.file_name().len();
        if !name[start..].contains(&b'~') {
            return Ok(None);
        }
        let merge = self.merge()?;
        let trees: Vec<Id> = [self.head_tree]
            .into_iter()
            .chain(merge.map(|(sides, _)| sides.replaying))
            .collect();
        for &tree in &trees {
            if repo.store.entry_at(tree, &path.path)?.is_some() {
                return Ok(None);
            }
        }
        for stem in name
            .find_iter("~")
            .filter(|&tilde| tilde > start)
            .map(|tilde| RepoPath::new(&name[..tilde]))
        {
            let is_known = trees.iter().any(|&tree| {
                repo.store
                    .entry_at(tree, &stem)
                    .is_ok_and(|entry| entry.is_some())
            });
            if is_known || loose.contains_key(&stem) || stem.under(&repo.env.root).is_dir() {
                return Ok(Some(stem));
            }
        }
        Ok(None)
    }

    fn group_renamed(
        &self,
        loose: &mut BTreeMap<RepoPath, Unmerged>,
        conflicts: &mut Vec<Conflict>,
    ) -> Result<()> {
        let Some((sides, merged)) = self.merge()? else {
            conflicts.extend(lone_renames(loose).map(|names| renamed_apart(names, loose, None)));
            return Ok(());
        };
        // A new name that git moved along with its folder belongs to the rename, which therefore goes first.
        let (apart, others): (Vec<_>, Vec<_>) = merged
            .notes
            .iter()
            .partition(|note| note.kind == "CONFLICT (rename/rename)");
        let as_written = |name: &RepoPath| {
            let moved = others
                .iter()
                .find(|note| note.kind == RELOCATED && note.paths.first() == Some(name));
            moved
                .and_then(|note| note.paths.get(1))
                .unwrap_or(name)
                .clone()
        };
        for note in apart.iter().chain(&others) {
            let layout = match (&*note.kind, &note.paths[..]) {
                ("CONFLICT (rename/rename)", [old, branch, replaying])
                    if note.paths.iter().any(|path| loose.contains_key(path)) =>
                {
                    // The stages hold the two versions already merged, markers and all.
                    let originals = Versions {
                        base: (sides.base, old),
                        branch: (sides.branch, branch),
                        replaying: (sides.replaying, replaying),
                    };
                    let files = originals
                        .try_map(|(tree, path)| self.repo.store.file_at(tree, &as_written(path)))?;
                    let files = Some(files).filter(|files| files.all().iter().all(Option::is_some));
                    conflicts.push(renamed_apart(
                        originals.map(|(_, path)| path.clone()),
                        loose,
                        files,
                    ));
                    continue;
                }
                ("CONFLICT (rename/delete)", [_, old]) => {
                    Layout::RenamedDeleted { old: old.clone() }
                }
                (RELOCATED, [_, old]) => {
                    let added_here = self.repo.store.file_at(sides.branch, old)?.is_some();
                    Layout::Relocated {
                        old: old.clone(),
                        mover: if added_here {
                            Side::Replaying
                        } else {
                            Side::Branch
                        },
                    }
                }
                _ => continue,
            };
            if let Some(path) = note.paths.first().and_then(|path| loose.remove(path)) {
                conflicts.push(Conflict::new(
                    path.path.clone(),
                    layout,
                    vec![path.clone()],
                    entries(&path),
                ));
            }
        }
        Ok(())
    }

    /// Adds the attributes and git's blocks, at one process each.
    pub fn load(&self, conflicts: &mut [Conflict]) -> Result<()> {
        let mut attributes = self.repo.worktree.attributes(
            &conflicts
                .iter()
                .map(|conflict| &conflict.path)
                .collect::<Vec<_>>(),
        )?;
        let (mut texts, mut stages) = (Vec::new(), Vec::new());
        self.repo
            .worktree
            .learn_filters(conflicts.iter().map(|conflict| &conflict.path))?;
        for conflict in conflicts {
            conflict.attributes = attributes.remove(&conflict.path).unwrap_or_default();
            conflict.seen = self
                .repo
                .worktree
                .all_as_seen(&conflict.path, conflict.entries)?;
            let is_one_file = !matches!(conflict.layout, Layout::Folder { .. } | Layout::Types);
            if let Some(found) = text_stages(conflict.seen)
                .filter(|_| is_one_file && conflict.attributes.merges_by_lines())
            {
                stages.push(found);
                texts.push(conflict);
            }
        }
        for (conflict, file) in texts.into_iter().zip(self.repo.store.block_files(&stages)?) {
            conflict.blocks = file;
        }
        Ok(())
    }
}

fn renamed_apart(
    names: Versions<RepoPath>,
    loose: &mut BTreeMap<RepoPath, Unmerged>,
    originals: Option<Versions<Option<Entry>>>,
) -> Conflict {
    let members = names.as_ref().map(|name| loose.remove(name));
    let staged = Versions {
        base: members.base.as_ref().and_then(|path| path.base),
        branch: members.branch.as_ref().and_then(|path| path.branch),
        replaying: members.replaying.as_ref().and_then(|path| path.replaying),
    };
    let members = members.all().into_iter().flatten().collect();
    Conflict::new(
        names.base.clone(),
        Layout::RenamedApart(names),
        members,
        originals.unwrap_or(staged),
    )
}

/// With no merge to ask, three lone stages are one file renamed apart only if there is no other way to match them.
fn lone_renames(loose: &BTreeMap<RepoPath, Unmerged>) -> Option<Versions<RepoPath>> {
    let only = |stage: usize| {
        let is_lone = |path: &&Unmerged| {
            entries(path)
                .all()
                .iter()
                .enumerate()
                .all(|(at, entry)| entry.is_some() == (at == stage))
        };
        let mut lone = loose.values().filter(is_lone);
        lone.next()
            .filter(|_| lone.next().is_none())
            .map(|path| path.path.clone())
    };
    Some(Versions {
        base: only(0)?,
        branch: only(1)?,
        replaying: only(2)?,
    })
}
