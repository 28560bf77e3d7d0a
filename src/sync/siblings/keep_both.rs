//! The resolver that takes the contested files out of each merge, and then places both of their
//! versions.

use std::collections::BTreeSet;

use super::attributes;
use super::commits::{Inexpressible, LocalCommits, Script};
use super::contested::{Contested, is_free};
use super::name::Namer;
use crate::git::{Merged, Repo, Sides, Store};
use crate::model::{Id, Mode, RepoPath, Result, Unmerged};
use crate::replay::{Answer, Resolver, StepResult, dry_run};
use crate::todo::{Action, Step};

impl LocalCommits<'_> {
    pub fn script(&self) -> Result<Result<Script, Inexpressible>> {
        let (mut files, mut namer) = (Vec::<Contested>::new(), Namer::new(self)?);
        loop {
            let (mut script, obstacles) = self.pass(&files)?;
            let known = files.len();
            for (step, path) in obstacles.local_files {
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
                let mut stuck = obstacles.paths;
                stuck.extend(files.iter().filter_map(Contested::inexpressible));
                return Ok(if stuck.is_empty() {
                    Ok(script)
                } else {
                    Err(Inexpressible(Vec::from_iter(stuck)))
                });
            }
        }
    }

    /// Replays every commit with `files` left out of the merges.
    fn pass(&self, files: &[Contested]) -> Result<(Script, Obstacles)> {
        let remote_paths = files.iter().filter_map(Contested::remote_path);
        let rest = without(
            &self.repo.store,
            self.repo.store.tree_of(self.onto)?,
            remote_paths,
        )?;
        let mut resolver = KeepBoth {
            local: self,
            files,
            step: 0,
            rest,
            script: Script::default(),
            obstacles: Obstacles::default(),
        };
        let picks: Vec<Step> = self
            .commits
            .iter()
            .map(|&commit| Step::Commit(Action::Pick, commit))
            .collect();
        let replayed = dry_run(self.repo, Some(self.onto), &picks, vec![&mut resolver])?;
        let trees = replayed
            .iter()
            .map(|step| (step.commit, step.tree_after))
            .collect();
        Ok((
            Script {
                trees,
                ..resolver.script
            },
            resolver.obstacles,
        ))
    }
}

struct KeepBoth<'a> {
    local: &'a LocalCommits<'a>,
    files: &'a [Contested],
    /// How many local commits are done.
    step: usize,
    /// The tree so far, without `files`.
    rest: Id,
    script: Script,
    obstacles: Obstacles,
}

impl Resolver for KeepBoth<'_> {
    fn known_tree(&mut self, repo: &Repo, commit: Id, _: &[Id]) -> Result<Option<Answer>> {
        self.step += 1;
        if !self.local.upstream.contains(&commit) {
            self.merge_the_rest(repo)?;
        }
        Ok(Some((self.place_files(repo)?, StepResult::Known)))
    }
}

impl KeepBoth<'_> {
    fn merge_the_rest(&mut self, repo: &Repo) -> Result<()> {
        let local = |step| {
            without(
                &repo.store,
                self.local.local_tree(step)?,
                self.files.iter().filter_map(|file| file.local_path(step)),
            )
        };
        let sides = Sides {
            base: local(self.step - 1)?,
            branch: self.rest,
            replaying: local(self.step)?,
        };
        let merged = repo.store.merge(sides)?;
        for conflict in &merged.conflicts {
            if is_only_carried(&merged, &conflict.path) {
                self.script.carried.push(conflict.path.clone());
                let notes = merged
                    .notes
                    .iter()
                    .filter(|note| note.paths.contains(&conflict.path));
                self.script
                    .contested
                    .extend(notes.flat_map(|note| note.paths.iter().cloned()));
            } else {
                self.obstacles.paths.insert(conflict.path.without_label());
                self.obstacles
                    .local_files
                    .extend(local_file(repo, sides, conflict, self.step)?);
            }
        }
        self.rest = merged.tree;
        Ok(())
    }

    fn place_files(&mut self, repo: &Repo) -> Result<Id> {
        let mut tree = self.rest;
        self.script.siblings.clear();
        for file in self.files {
            for (path, entry) in file.placements(&repo.store, tree, self.step)? {
                if !is_free(&repo.store, tree, &path)? {
                    self.obstacles.paths.insert(path);
                    continue;
                }
                if let Some(sibling) = file.sibling_at(&path, self.step) {
                    self.script.siblings.push(sibling);
                    if let Some(line) = &file.attributes {
                        tree = attributes::add_line(&repo.store, tree, &path, line)?;
                    }
                }
                tree = repo.store.edit_tree(tree, &[(path, Some(entry))])?;
            }
        }
        Ok(tree)
    }
}

fn without(store: &Store, tree: Id, paths: impl Iterator<Item = RepoPath>) -> Result<Id> {
    let removals: Vec<_> = paths.map(|path| (path, None)).collect();
    if removals.is_empty() {
        Ok(tree)
    } else {
        store.edit_tree(tree, &removals)
    }
}

#[derive(Default)]
struct Obstacles {
    paths: BTreeSet<RepoPath>,
    /// The local files behind them, each by a step and its name there.
    local_files: Vec<(usize, RepoPath)>,
}

/// Git calls it a conflict when it moves a new file along with its folder, though there is only one
/// version.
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
