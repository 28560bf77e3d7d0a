//! Telling a rebase's stops apart, with no access to the repository.
//!
//! Git's own files look alike at several of them. What decides is how HEAD stands to the commit
//! that was HEAD when the step began.

#[cfg(test)]
mod tests;

use super::note::Discarding;
use super::snapshot::{BetweenSteps, HeadState, Kinship, OpenStep, Snapshot};
use super::stop::{Block, Moved, Stop};
use crate::model::Id;
use crate::todo::Step;

pub fn classify(snapshot: &Snapshot) -> Stop {
    let stop = by_head(snapshot);
    let discarding = snapshot.note.discarding;
    match snapshot.head {
        HeadState::AtHome | HeadState::OnBranch { .. } if discarding == Some(Discarding::Abort) => {
            return Stop::Blocked(Block::CutShort(Discarding::Abort));
        }
        HeadState::Unborn { .. } | HeadState::AtHome | HeadState::OnBranch { .. } => return stop,
        _ => {}
    }
    if let Some(verb) = discarding {
        return Stop::Blocked(Block::CutShort(verb));
    }
    if matches!(stop, Stop::Paused) && snapshot.has_moved_branch {
        return Stop::Blocked(Block::HalfStarted);
    }
    if snapshot.has_unmerged {
        return Stop::Conflicted;
    }
    if let Some(failure) = &snapshot.bad_todo {
        return Stop::Blocked(Block::BadTodo(failure.clone()));
    }
    let git_failed = snapshot.note.git_said.is_some();
    match stop {
        Stop::Resolved if git_failed => Stop::Blocked(Block::CommitNotMade),
        Stop::Paused if git_failed => Stop::Blocked(Block::Halted),
        stop => stop,
    }
}

/// Whether the first step of the todo is only the current one, which git has queued again for a
/// second try.
pub fn is_queued_twice(snapshot: &Snapshot) -> bool {
    let is_retry = match &snapshot.head {
        HeadState::Between(between) => between.is_exec_open && snapshot.reschedules_failed_exec,
        _ => matches!(
            by_head(snapshot),
            Stop::Blocked(Block::StepNotMade | Block::CommitNotMade)
        ),
    };
    is_retry && snapshot.is_step_requeued && !snapshot.has_unmerged
}

fn by_head(snapshot: &Snapshot) -> Stop {
    match &snapshot.head {
        HeadState::Unborn { expected } | HeadState::OnBranch { expected } => {
            moved(*expected, Moved::CheckedOut)
        }
        HeadState::AtHome => Stop::Blocked(Block::HalfStarted),
        HeadState::BeforeJump => Stop::Blocked(Block::Halted),
        HeadState::BeforeUnmadeStep => Stop::Blocked(Block::StepNotMade),
        HeadState::Between(between) => between_steps(snapshot, between),
        HeadState::InStep(open) if snapshot.step.as_ref().is_some_and(Step::folds) => {
            in_fixup(snapshot, open)
        }
        HeadState::InStep(open) => in_pick(snapshot, open),
    }
}

fn moved(expected: Id, how: Moved) -> Stop {
    Stop::Blocked(Block::HeadMoved { expected, how })
}

/// At a pause, the run's own last commit may be rewritten and HEAD may be built on. No commit may
/// be left behind.
fn between_steps(snapshot: &Snapshot, between: &BetweenSteps) -> Stop {
    match (between.head_is, snapshot.has_own_commit) {
        (Kinship::Same | Kinship::Descendant, _) | (Kinship::Sibling | Kinship::Cousin, true) => {}
        (Kinship::Sibling, false) | (Kinship::Parent, true) => {
            return moved(between.expected, Moved::Miscommitted);
        }
        _ => return moved(between.expected, Moved::CheckedOut),
    }
    if between.is_exec_open || snapshot.note.failed_check.is_some() {
        Stop::CheckFailed {
            made_by_run: between.made_by_run,
        }
    } else {
        Stop::Paused
    }
}

/// A fixup is made by amending the commit before it.
fn in_fixup(snapshot: &Snapshot, open: &OpenStep) -> Stop {
    match open.head_is {
        // In the middle of a chain the commit is only empty until the next fixup.
        Kinship::Same if open.fold_would_empty && snapshot.fixup_follows => Stop::Resolved,
        Kinship::Same if open.fold_would_empty => Stop::Emptied,
        Kinship::Same => uncommitted(snapshot),
        Kinship::Sibling => Stop::Applied,
        Kinship::Descendant => moved(open.before, Moved::Miscommitted),
        _ => moved(open.before, Moved::CheckedOut),
    }
}

/// Any other step is made by committing on top of the commit before it.
fn in_pick(snapshot: &Snapshot, open: &OpenStep) -> Stop {
    match (open.head_is, open.missing) {
        (Kinship::Same | Kinship::Descendant, Some(whole)) => Stop::Unapplied { whole },
        (Kinship::Same, None) if matches!(snapshot.step, Some(Step::Merge(_))) => {
            uncommitted_merge(snapshot)
        }
        (Kinship::Same, None) => uncommitted(snapshot),
        (Kinship::Descendant, None) => Stop::Applied,
        (Kinship::Sibling, _) => moved(open.before, Moved::Miscommitted),
        _ => moved(open.made.unwrap_or(open.before), Moved::CheckedOut),
    }
}

fn uncommitted_merge(snapshot: &Snapshot) -> Stop {
    // Git writes `MERGE_HEAD` before it merges, and may have been killed between the two.
    let was_cut_short =
        snapshot.is_handed_over && !snapshot.has_staged && !snapshot.has_stopped_sha;
    if snapshot.is_merging && !was_cut_short {
        Stop::Resolved
    } else {
        Stop::Blocked(Block::StepNotMade)
    }
}

fn uncommitted(snapshot: &Snapshot) -> Stop {
    let &Snapshot {
        has_stopped_sha,
        is_picking,
        had_conflict,
        ..
    } = snapshot;
    let gave_up = snapshot.is_step_requeued && !had_conflict;
    if snapshot.has_staged {
        let stopped_for_an_answer = has_stopped_sha && (had_conflict || !is_picking && !gave_up);
        if stopped_for_an_answer {
            Stop::Resolved
        } else {
            Stop::Blocked(Block::CommitNotMade)
        }
    } else if (has_stopped_sha || is_picking) && !gave_up {
        Stop::Emptied
    } else {
        Stop::Blocked(Block::StepNotMade)
    }
}
