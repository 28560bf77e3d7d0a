//! Keeping both versions of each file that conflicts, worked out in memory before anything moves.
//!
//! Such a file is taken out of every merge. Its path holds the remote's version throughout, and each local commit
//! makes its change to the sibling instead, so the sibling ends as the local tip's file and has its history.

mod attributes;
mod contested;
mod name;
mod plan;

use std::collections::BTreeSet;

use crate::git::{Merged, Repo, Sides};
use crate::model::{Id, Mode, RepoPath, Result, Unmerged};
use contested::Contested;
use name::Namer;

/// A local line of commits, and where it is to land.
pub struct Replay<'a> {
    pub repo: &'a Repo,
    pub fork: Id,
    /// Parents first.
    pub commits: &'a [Id],
    /// Those of them that the remote already has.
    pub upstream: &'a BTreeSet<Id>,
    pub onto: Id,
    /// Files that the remote has untracked and ignores. They get no sibling, which would be pushed.
    pub stay_local: &'a [RepoPath],
}

/// What each commit is to become.
#[derive(Default)]
pub struct Script {
    /// Each commit with its new tree.
    pub trees: Vec<(Id, Id)>,
    pub siblings: Vec<Sibling>,
    /// Every name of the files that conflicted, their siblings' included.
    pub contested: BTreeSet<RepoPath>,
    /// New files that went along with a folder that the other side renamed.
    pub carried: Vec<RepoPath>,
    /// Files that one side deleted, and whose folder the other renamed.
    pub deleted: Vec<RepoPath>,
}

pub struct Sibling {
    /// Where the remote's version is; none if the remote deleted the file.
    pub beside: Option<RepoPath>,
    pub path: RepoPath,
}

/// Paths whose conflict two files cannot stand for.
pub struct Inexpressible(pub Vec<RepoPath>);

impl Replay<'_> {
    pub fn script(&self) -> Result<Result<Script, Inexpressible>> {
        let (mut files, mut namer) = (Vec::<Contested>::new(), Namer::new(self)?);
        loop {
            let (mut script, trouble) = self.pass(&files)?;
            let known = files.len();
            for (step, path) in trouble.local_files {
                let file = Contested::trace(self, step, path, &mut namer)?;
                if !files.iter().any(|other| other.is_same_file(&file)) {
                    files.push(file);
                }
            }
            if files.len() == known {
                script
                    .contested
                    .extend(files.iter().flat_map(Contested::names));
                script.deleted.extend(
                    files
                        .iter()
                        .filter_map(Contested::deleted_from_moved_folder),
                );
                let mut stuck = trouble.paths;
                stuck.extend(files.iter().filter_map(Contested::inexpressible));
                return Ok(if stuck.is_empty() {
                    Ok(script)
                } else {
                    Err(Inexpressible(Vec::from_iter(stuck)))
                });
            }
        }
    }

    /// The local tree after `step` commits.
    fn local_tree(&self, step: usize) -> Result<Id> {
        self.repo.store.tree_of(
            step.checked_sub(1)
                .and_then(|index| self.commits.get(index))
                .copied()
                .unwrap_or(self.fork),
        )
    }

    /// Replays every commit with `files` left out of the merges.
    fn pass(&self, files: &[Contested]) -> Result<(Script, Trouble)> {
        let repo = self.repo;
        let without = |tree: Id, paths: Vec<RepoPath>| match paths.is_empty() {
            true => Ok(tree),
            false => repo.store.edit_tree(
                tree,
                &paths
                    .into_iter()
                    .map(|path| (path, None))
                    .collect::<Vec<_>>(),
            ),
        };
        let local = |step| {
            without(
                self.local_tree(step)?,
                files
                    .iter()
                    .filter_map(|file| file.local_path(step))
                    .collect(),
            )
        };
        let mut rest = without(
            repo.store.tree_of(self.onto)?,
            files.iter().filter_map(Contested::remote_path).collect(),
        )?;
        let (mut script, mut trouble) = (Script::default(), Trouble::default());
        for (step, &commit) in (1..).zip(self.commits) {
            if !self.upstream.contains(&commit) {
                let sides = Sides {
                    base: local(step - 1)?,
                    branch: rest,
                    replaying: local(step)?,
                };
                let merged = repo.store.merge(sides)?;
                for conflict in &merged.conflicts {
                    if is_only_carried(&merged, &conflict.path) {
                        script.carried.push(conflict.path.clone());
                        let notes = merged
                            .notes
                            .iter()
                            .filter(|note| note.paths.contains(&conflict.path));
                        script
                            .contested
                            .extend(notes.flat_map(|note| note.paths.iter().cloned()));
                    } else {
                        trouble.paths.insert(conflict.path.without_label());
                        trouble
                            .local_files
                            .extend(local_file(repo, sides, conflict, step)?);
                    }
                }
                rest = merged.tree;
            }
            let mut tree = rest;
            script.siblings.clear();
            for file in files {
                for (path, entry) in file.placements(repo, tree, step)? {
                    if !is_free(repo, tree, &path)? {
                        trouble.paths.insert(path);
                        continue;
                    }
                    if let Some(sibling) = file.sibling_at(&path, step) {
                        script.siblings.push(sibling);
                        tree = file.attributes.as_ref().map_or(Ok(tree), |line| {
                            attributes::add_line(repo, tree, &path, line)
                        })?;
                    }
                    tree = repo.store.edit_tree(tree, &[(path, Some(entry))])?;
                }
            }
            script.trees.push((commit, tree));
        }
        Ok((script, trouble))
    }
}

#[derive(Default)]
struct Trouble {
    paths: BTreeSet<RepoPath>,
    /// The local files behind them, each by a step and its name there.
    local_files: Vec<(usize, RepoPath)>,
}

/// Git calls it a conflict when it moves a new file along with its folder, though there is only one version.
fn is_only_carried(merged: &Merged, path: &RepoPath) -> bool {
    let notes = merged
        .notes
        .iter()
        .filter(|note| note.kind.starts_with("CONFLICT") && note.paths.contains(path));
    let mut kinds = notes.map(|note| &*note.kind).peekable();
    kinds.peek().is_some() && kinds.all(|kind| kind == "CONFLICT (directory rename suggested)")
}

/// The change behind a conflict, which git may report under a name that the remote gave the file.
fn local_file(
    repo: &Repo,
    sides: Sides,
    conflict: &Unmerged,
    step: usize,
) -> Result<Option<(usize, RepoPath)>> {
    let mut changes = repo.store.diff_trees(sides.base, sides.replaying)?;
    changes.retain(|change| {
        [change.old, change.new]
            .iter()
            .flatten()
            .all(|entry| entry.mode != Mode::Submodule)
    });
    let named = changes.iter().find(|change| change.path == conflict.path);
    let written = || {
        changes
            .iter()
            .find(|change| change.new.is_some() && change.new == conflict.replaying)
    };
    let removed = || {
        changes
            .iter()
            .find(|change| change.old.is_some() && change.old == conflict.base)
    };
    let change = named.or_else(written).or_else(removed);
    Ok(change.map(|change| {
        (
            if change.new.is_some() { step } else { step - 1 },
            change.path.clone(),
        )
    }))
}

fn is_free(repo: &Repo, tree: Id, path: &RepoPath) -> Result<bool> {
    for folder in path.folders() {
        if repo.store.file_at(tree, &folder)?.is_some() {
            return Ok(false);
        }
    }
    Ok(repo.store.entry_at(tree, path)?.is_none())
}

/// The siblings that are still to be merged into their originals.
pub fn awaiting(repo: &Repo) -> Result<Vec<RepoPath>> {
    repo.worktree.tracked_with_name(name::MARK)
}
