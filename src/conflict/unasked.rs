//! Answers that nobody gave at this stop: ours under `--auto-resolve`, rerere's, and a merge
//! driver's.

use std::collections::{BTreeSet, HashSet};

use super::apply::Replaced;
use super::automatic::compose_automatic;
use super::judge::{entries, text_stages};
use super::kinds::Conflict;
use super::stop::ConflictStop;
use super::strays::readable;
use crate::git::{Edit, LockedRepo, Repo, Sides};
use crate::journal::Saved;
use crate::model::{DriverMerge, Id, RepoPath, Result, Warning};
use crate::sequencer::Situation;
use crate::text::{self, Markers};

/// An answer that nobody has given at this stop, not yet written.
pub struct PendingAnswer {
    edits: Vec<Edit>,
    replaced: Replaced,
    /// The index as it will be.
    pub tree: Id,
}

impl PendingAnswer {
    /// None if there is nothing to write, or no room for it.
    pub(super) fn of(
        stop: &ConflictStop,
        conflicts: &[Conflict],
        edits: Vec<Edit>,
    ) -> Result<Option<Self>> {
        if edits.is_empty() || stop.check_room(&edits).is_err() {
            return Ok(None);
        }
        Ok(Some(Self {
            tree: stop.repo.store.edit_tree(stop.staged_tree()?, &edits)?,
            replaced: stop.look_at_files(conflicts, &edits)?,
            edits,
        }))
    }

    pub(super) fn overwrites_work(&self) -> bool {
        self.replaced.holds_work
    }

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

/// Composes every conflict of the stop, if every region is `automatic` and every file is as git
/// left it.
pub fn compose_all(repo: &Repo, situation: &Situation) -> Result<Option<PendingAnswer>> {
    let stop = ConflictStop::new(repo, situation)?;
    let mut conflicts = stop.open()?;
    if conflicts.is_empty() || !replayed_by_rerere(repo)?.is_empty() {
        return Ok(None);
    }
    stop.load(&mut conflicts)?;
    let Some(edits) = compose_automatic(repo, stop.staged_tree()?, &conflicts)? else {
        return Ok(None);
    };
    Ok(PendingAnswer::of(&stop, &conflicts, edits)?.filter(|pending| !pending.overwrites_work()))
}

/// The paths, unmerged or already staged, that rerere answered at this stop from an earlier
/// resolution.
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
        let versions = entries(path).try_map(|entry| readable(&repo.store, entry))?;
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

/// A warning of the files that both sides changed and that `merge=union` or a custom driver merges,
/// which it may do without a word. It costs a process only where both sides changed a file.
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
