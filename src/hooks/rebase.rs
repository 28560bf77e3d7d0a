//! Noticing that plain git is ending a rebase.

use super::updates::branch_set_to;
use super::updates::new_value;
use crate::drive::{self, Outcome};
use crate::git::Repo;
use crate::git::{Head, LockedRepo};
use crate::model::Id;
use crate::model::Result;
use crate::sequencer::record_basic_state;
use crate::sequencer::{Operation, Situation, StateFile};

/// Backs the rebase up and takes its verdict, if git is ending one now. `updates` is the input of
/// the `reference-transaction` hook, and none for `post-rewrite`, which tells of a detached HEAD.
pub fn conclude_rebase(repo: Repo, updates: Option<&str>) -> Result<Option<Outcome>> {
    let (dir, head) = (repo.env.rebase_dir(), repo.refs.head()?);
    if !dir.has(StateFile::HeadName) {
        return conclude_unrecorded(repo, updates.unwrap_or_default());
    }
    let tip = match (dir.branch(), updates) {
        (Some(branch), Some(updates)) => new_value(updates, &[&branch]),
        (None, None) => head.commit,
        _ => None,
    };
    // An abort sets the branch too, to where it began.
    let is_end = head.branch.is_none() && tip == head.commit && tip != dir.id(StateFile::OrigHead);
    let (Some(tip), true) = (tip, is_end) else {
        return Ok(None);
    };
    let situation = Situation::read(&repo)?;
    let has_steps_left = situation
        .rebase
        .as_ref()
        .is_some_and(|rebase| !rebase.todo.is_empty());
    if situation.operation != Some(Operation::Rebase) || has_steps_left {
        return Ok(None);
    }
    conclude(&repo.lock()?, &situation, tip)
}

/// The apply backend writes down which branch it rebases only when it stops.
fn conclude_unrecorded(repo: Repo, updates: &str) -> Result<Option<Outcome>> {
    let Head {
        commit: Some(tip),
        branch: None,
    } = repo.refs.head()?
    else {
        return Ok(None);
    };
    let (Some(branch), true) = (
        branch_set_to(updates, tip),
        repo.env.apply_dir().is_past_last_patch(),
    ) else {
        return Ok(None);
    };
    let repo = repo.lock()?;
    record_basic_state(&repo, branch)?;
    conclude(&repo, &Situation::read(&repo)?, tip)
}

fn conclude(repo: &LockedRepo, situation: &Situation, tip: Id) -> Result<Option<Outcome>> {
    let outcome = drive::conclude_for_plain_git(repo, situation, tip)?;
    repo.env.disarm_guards()?;
    Ok(Some(outcome))
}
