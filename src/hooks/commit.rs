//! The commits that plain git must not make at a conflict.

use super::updates::new_value;
use crate::drive;
use crate::git::Repo;
use crate::model::{Allow, Code, Commit, Failure, Id, Result};
use crate::sequencer::{Block, Operation, Situation, StateFile, Stop};

/// How far back HEAD's reflog is searched for a commit that somebody is only returning to.
const REFLOG_DEPTH: usize = 1_000;

/// Refuses a move of HEAD, which git has prepared, to a commit that folds two into one or brings in
/// conflict markers. `input` is that of the `reference-transaction` hook.
pub fn guard_commit(repo: &Repo, input: &str, allow: &Allow) -> Result<()> {
    let head = repo.refs.head()?;
    let names = [&["HEAD"], head.branch.as_deref().as_slice()].concat();
    let Some((new, old)) = new_value(input, &names)
        .zip(head.commit)
        .filter(|(new, old)| new != old)
    else {
        return Ok(());
    };
    let (new, old) = (repo.store.commit(new)?, repo.store.commit(old)?);
    let is_amend = new.parents == old.parents;
    if !is_amend && new.parent() != Some(old.id) {
        return Ok(());
    }

    let situation = Situation::read(repo)?;
    let is_unmade = matches!(
        situation.stop,
        Stop::Conflicted
            | Stop::Resolved
            | Stop::Emptied
            | Stop::Unapplied { .. }
            | Stop::Blocked(Block::CommitNotMade)
    );
    if !is_unmade || !is_new(repo, new.id)? {
        return Ok(());
    }
    if is_amend
        && belongs_to_earlier_step(&situation, old.id)
        && !allow.covers(Code::FoldedCommit, situation.incoming.as_slice())
    {
        return Err(refuse_amend(repo, &situation, &old)?);
    }
    match drive::check_markers(repo, &situation, new.tree, allow) {
        Err(refusal) if refusal.code == Code::Markers => {
            let message = format!(
                "{} For plain git, that is REBASE_SAFE_ALLOW=markers in front of the command.",
                refusal.message
            );
            Err(Failure { message, ..refusal })
        }
        checked => checked.map(drop),
    }
}

/// An abort, a reset or a checkout can move HEAD in the same way, to a commit that was there
/// before.
fn is_new(repo: &Repo, commit: Id) -> Result<bool> {
    let is_start = repo.env.rebase_dir().id(StateFile::OrigHead) == Some(commit);
    let was_head = || {
        Ok::<_, Failure>(
            repo.refs
                .reflog("HEAD", REFLOG_DEPTH)?
                .iter()
                .any(|entry| entry.id == commit),
        )
    };
    Ok(!is_start && !repo.refs.any_ref_contains(commit)? && !was_head()?)
}

/// Whether the step that git has stopped at is still to make a commit of its own on top of `head`.
fn belongs_to_earlier_step(situation: &Situation, head: Id) -> bool {
    match situation.active_rebase() {
        Some(rebase) => {
            rebase.current().is_some_and(|step| step.commits())
                && rebase.before == Some(head)
                && rebase.replaced_by_step(head).is_none()
        }
        None => matches!(
            situation.operation,
            Some(Operation::Rebase | Operation::Am | Operation::Revert)
        ),
    }
}

fn refuse_amend(repo: &Repo, situation: &Situation, head: &Commit) -> Result<Failure> {
    let this = match situation.incoming {
        Some(commit) => repo.store.commit(commit)?.to_string(),
        None => "this patch".into(),
    };
    let way_on = match (&situation.stop, situation.operation) {
        (Stop::Unapplied { .. }, _) => "Commit without --amend.".into(),
        (_, operation) => format!(
            "Stage your answer, and `git {} --continue` makes that commit.",
            operation.unwrap_or(Operation::Rebase).name()
        ),
    };
    let message = format!(
        "HEAD is {head}, the commit before. The commit for {this} does not exist yet, so this \
         amend would fold the two into one. {way_on} If you do mean to fold them, put \
         REBASE_SAFE_ALLOW=folded_commit in front of your command."
    );
    Ok(Failure::new(Code::CannotAmend, message).steps(drive::advise(repo, situation)?.next))
}
