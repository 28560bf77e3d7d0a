//! Which unmerged paths are one decision.

use std::collections::{BTreeMap, HashMap};

use bstr::ByteSlice;

use super::judge::{entries, text_stages};
use super::kinds::{Conflict, Layout};
use crate::git::{Attributes, Merged, Repo, Sides};
use crate::model::{Entry, Id, RepoPath, Result, Side, Unmerged};
use crate::text::Versions;

pub(super) struct Grouping<'a> {
    pub repo: &'a Repo,
    pub head_tree: Id,
    /// Git's merge, where its sides are known. Ordinary conflicts are grouped without it.
    pub merge: Option<(Sides, &'a Merged)>,
}

/// Whether both sides changed the file and kept its name, so that it is a decision of its own.
pub(super) fn is_ordinary(path: &Unmerged) -> bool {
    [path.branch, path.replaying]
        .iter()
        .all(|side| side.is_some() && *side != path.base)
}

impl Grouping<'_> {
    pub fn group(&self, unmerged: Vec<Unmerged>) -> Result<Vec<Conflict>> {
        let mut loose: BTreeMap<RepoPath, Unmerged> = unmerged
            .into_iter()
            .map(|path| (path.path.clone(), path))
            .collect();
        let mut conflicts = Vec::new();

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
        let merge = self.merge;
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
        let Some((sides, merged)) = self.merge else {
            conflicts.extend(lone_renames(loose).map(|names| renamed_apart(names, loose, None)));
            return Ok(());
        };
        // A new name that git moved along with its folder belongs to the rename, which therefore
        // goes first.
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
}

const RELOCATED: &str = "CONFLICT (directory rename suggested)";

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

/// With no merge to ask, three lone stages are one file renamed apart only if there is no other way
/// to match them.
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
        match (lone.next(), lone.next()) {
            (Some(only), None) => Some(only.path.clone()),
            _ => None,
        }
    };
    Some(Versions {
        base: only(0)?,
        branch: only(1)?,
        replaying: only(2)?,
    })
}

/// Gives each conflict its attributes and git's blocks. All the blocks cost one process.
pub(super) fn load(
    repo: &Repo,
    conflicts: &mut [Conflict],
    mut attributes: HashMap<RepoPath, Attributes>,
) -> Result<()> {
    let (mut texts, mut stages) = (Vec::new(), Vec::new());
    repo.worktree
        .learn_filters(conflicts.iter().map(|conflict| &conflict.path))?;
    for conflict in conflicts {
        conflict.attributes = attributes.remove(&conflict.path).unwrap_or_default();
        conflict.seen = repo
            .worktree
            .all_as_seen(&conflict.path, conflict.entries)?;
        let is_one_file = !matches!(conflict.layout, Layout::Folder { .. } | Layout::Types);
        if let Some(found) = text_stages(conflict.seen)
            && is_one_file
            && conflict.attributes.merges_by_lines()
        {
            stages.push(found);
            texts.push(conflict);
        }
    }
    for (conflict, file) in texts.into_iter().zip(repo.store.block_files(&stages)?) {
        conflict.blocks = file;
    }
    Ok(())
}
