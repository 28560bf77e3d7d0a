//! Answers that nobody gave at this stop: ours under `--auto-resolve`, rerere's, and a merge driver's.

use std::collections::{BTreeSet, HashSet};

use super::apply::Replaced;
use super::judge::{entries, text_stages};
use super::kinds::{Conflict, Scene};
use super::strays::{merged_mode, readable};
use super::{Choice, Kind, Picks};
use crate::git::{Edit, LockedRepo, Repo, Sides};
use crate::journal::Saved;
use crate::model::{DriverMerge, Id, RepoPath, Result, Warning};
use crate::sequencer::Situation;
use crate::text::{self, Markers};

/// An answer to every conflict of a stop, not yet written.
pub struct Composed {
    edits: Vec<Edit>,
    replaced: Replaced,
    /// The index as it will be.
    pub tree: Id,
}

impl Composed {
    pub fn paths(&self) -> Vec<RepoPath> {
        self.edits.iter().map(|(path, _)| path.clone()).collect()
    }

    pub fn write(self, repo: &LockedRepo) -> Result<Option<Saved>> {
        let saved = self.replaced.write(repo, &self.edits)?;
        repo.stage(&self.edits)?;
        repo.refresh_index();
        Ok(saved)
    }
}

/// Composes every conflict of the stop, if every region is `automatic` and every file is as git left it.
pub fn compose_all(repo: &Repo, situation: &Situation) -> Result<Option<Composed>> {
    let scene = Scene::new(repo, situation)?;
    let mut conflicts = scene.open()?;
    if conflicts.is_empty() || !replayed_by_rerere(repo)?.is_empty() {
        return Ok(None);
    }
    scene.load(&mut conflicts)?;
    let mut edits = Vec::new();
    for conflict in &conflicts {
        let Some(file) = conflict.blocks.filter(|_| conflict.may_be_automatic()) else {
            return Ok(None);
        };
        let blocks = repo.store.read_blocks(&file)?.0;
        let is_automatic =
            |region| text::compose(region).is_some_and(|composed| composed.automatic);
        if blocks.regions().len() == 0 || !blocks.regions().all(is_automatic) {
            return Ok(None);
        }
        let outcome = conflict.answer(
            &scene,
            &Picks {
                take: Some(Choice::Composed),
                ..Picks::default()
            },
        )?;
        if !outcome.review.warnings.is_empty() {
            return Ok(None);
        }
        edits.extend(outcome.edits);
    }
    let replaced = scene.look_at_files(&conflicts, &edits)?;
    if scene.check_room(&edits).is_err() || replaced.holds_work {
        return Ok(None);
    }
    Ok(Some(Composed {
        tree: repo.store.edit_tree(scene.staged_tree()?, &edits)?,
        edits,
        replaced,
    }))
}

impl Conflict {
    /// A custom driver that reports a conflict knows something about the file that we do not.
    pub(super) fn may_be_automatic(&self) -> bool {
        self.kind() == Kind::Content
            && merged_mode(self.entries).is_some()
            && self.attributes.driver().is_none()
    }
}

/// The paths, unmerged or already staged, that rerere answered at this stop from an earlier resolution.
pub fn replayed_by_rerere(repo: &Repo) -> Result<Vec<RepoPath>> {
    let Some(awaited) = repo.worktree.awaited_by_rerere() else {
        return Ok(Vec::new());
    };
    // Rerere lists each conflict with markers that it meets, and strikes off those that it answers.
    let awaited: HashSet<RepoPath> = awaited.into_iter().collect();
    let mut candidates = [repo.worktree.unmerged()?, repo.worktree.resolved_stages()?].concat();
    candidates.retain(|path| {
        !awaited.contains(&path.path)
            && text_stages(entries(path)).is_some_and(|ids| ids.branch != ids.replaying)
    });
    let attributes = repo
        .worktree
        .attributes(&candidates.iter().map(|path| &path.path).collect::<Vec<_>>())?;
    let mut replayed = BTreeSet::new();
    for path in &candidates {
        let attributes = attributes.get(&path.path).cloned().unwrap_or_default();
        let versions = entries(path).try_map(|entry| readable(repo, entry))?;
        let (Some(branch), Some(replaying), true) = (
            &versions.branch,
            &versions.replaying,
            attributes.merges_by_lines(),
        ) else {
            continue;
        };
        let working = std::fs::read(path.path.under(&repo.env.root)).unwrap_or_default();
        let mut markers = Markers::find(
            &working,
            &[attributes.marker_size.unwrap_or(text::DEFAULT_MARKER_SIZE)],
        );
        markers.excuse_held_by(branch);
        markers.excuse_held_by(replaying);
        if !markers.opens_a_block() && !text::is_binary(&working) {
            replayed.insert(path.path.clone());
        }
    }
    Ok(replayed.into_iter().collect())
}

pub(super) fn rerere_warning(paths: &[RepoPath]) -> Option<Warning> {
    (!paths.is_empty()).then(|| Warning::RerereAnswered(paths.to_vec()))
}

/// A warning of the files that both sides changed and that `merge=union` or a custom driver merges, which it may do
/// without a word. It costs a process only where both sides changed a file.
pub fn driver_warning(repo: &Repo, merges: &[Sides]) -> Result<Option<Warning>> {
    let mut contested = BTreeSet::new();
    for sides in merges.iter().filter(|sides| sides.base != sides.branch) {
        for change in repo.store.diff_trees(sides.base, sides.replaying)? {
            let own = repo.store.file_at(sides.branch, &change.path)?;
            if own.is_some() && change.new.is_some() && own != change.old && own != change.new {
                contested.insert(change.path);
            }
        }
    }
    let attributes = repo
        .worktree
        .attributes(&contested.iter().collect::<Vec<_>>())?;
    let default = repo
        .env
        .config
        .get("merge.default")
        .filter(|name| !matches!(*name, "text" | "binary"));
    let is_defined = |name: &&str| {
        *name == "union"
            || repo
                .env
                .config
                .get(&format!("merge.{name}.driver"))
                .is_some()
    };
    let merged: Vec<DriverMerge> = contested
        .iter()
        .filter_map(|path| {
            let own = attributes.get(path)?;
            let driver = if own.merge.is_some() {
                own.driver()
            } else {
                default
            };
            Some(DriverMerge {
                path: path.clone(),
                driver: driver.filter(is_defined)?.into(),
            })
        })
        .collect();
    Ok((!merged.is_empty()).then_some(Warning::DriverMerged(merged)))
}
