//! Describing a rebase that was begun by hand, from git's own files.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::dir::SequencerDir;
use super::file::StateFile;
use super::rebase::Rebase;
use crate::git::LockedRepo;
use crate::git::Repo;
use crate::model::{Code, Failure, Id, Result};
use crate::rewrite::{CarriedBranch, Series};
use crate::todo::LONGEST_TODO;
use crate::todo::{Action, Step};

/// `rebase` is none under the apply backend.
pub fn series_under_way(repo: &Repo, rebase: Option<&Rebase>) -> Result<Series> {
    let dir = repo.env.rebase_dir();
    let (Some(old_tip), Some(onto)) = (dir.id(StateFile::OrigHead), dir.id(StateFile::Onto)) else {
        return Err(Failure::new(
            Code::NothingInProgress,
            "No rebase is in progress.",
        ));
    };

    let steps = rebase.map_or_else(|| patches(&dir), |rebase| rebase.steps());
    let offered = dir.steps(repo, StateFile::TodoBackup).unwrap_or_default();
    let listed: HashSet<Id> = steps
        .iter()
        .chain(&offered)
        .filter_map(Step::commit)
        .collect();

    // Git does not record the upstream: the range begins with the oldest commit that it listed.
    let onto = Some(onto).filter(|&onto| dir.id(StateFile::SquashOnto) != Some(onto));
    let mut range = repo.store.range(old_tip, onto.as_slice())?;
    let mut floors = Vec::new();
    for &id in &listed {
        floors.extend(
            repo.store
                .commit(id)?
                .parents
                .iter()
                .filter(|parent| !listed.contains(parent)),
        );
    }
    let on_the_base: HashSet<Id> = &listed - &range.iter().copied().collect();
    if !on_the_base.is_empty() && listed.len() == on_the_base.len() + range.len() {
        range = repo.store.range(old_tip, &floors)?;
    }
    let start = range
        .iter()
        .position(|id| listed.contains(id))
        .unwrap_or(range.len());
    let originals = range.split_off(start);
    let has_merges = originals
        .iter()
        .any(|&id| repo.store.commit(id).is_ok_and(|commit| commit.is_merge()));
    let old_base = match (originals.first(), onto) {
        (Some(_), Some(onto)) if has_merges && start == 0 => {
            repo.store.merge_base(old_tip, onto)?
        }
        (Some(&first), _) => repo.store.commit(first)?.parent(),
        (None, _) => Some(old_tip),
    };

    let carried = dir
        .carried_refs()
        .into_iter()
        .map(CarriedBranch::from)
        .collect();
    Ok(Series {
        old_base,
        onto,
        originals,
        steps,
        carried,
        ..Series::at(dir.branch(), old_tip)
    })
}

/// The apply backend keeps numbered mails, each beginning `From SHA`.
fn patches(dir: &SequencerDir) -> Vec<Step> {
    let commits = dir
        .mails_from(1)
        .map_while(|mail| Id::parse(mail.split_str(" ").nth(1)?));
    commits.map(|id| Step::Commit(Action::Pick, id)).collect()
}

/// Writes what the apply backend writes at its first stop, for a rebase of `branch` that made none.
pub fn record_basic_state(repo: &LockedRepo, branch: &str) -> Result<()> {
    let start = repo
        .refs
        .reflog("HEAD", LONGEST_TODO)?
        .into_iter()
        .find(|entry| entry.is_of("(start)"));
    let Some((start, old_tip)) = start.zip(repo.refs.pseudo_ref("ORIG_HEAD")?) else {
        return Err(Failure::new(
            Code::GitFailed,
            "HEAD's reflog does not say where this rebase began, so it has no backup and no \
             verdict.",
        ));
    };
    let dir = repo.env.apply_dir();
    dir.write(repo, StateFile::Onto, format!("{}\n", start.id))?;
    dir.write(repo, StateFile::OrigHead, format!("{old_tip}\n"))?;
    dir.write(repo, StateFile::HeadName, format!("{branch}\n"))
}
