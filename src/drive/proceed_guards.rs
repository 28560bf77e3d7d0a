//! What `proceed` checks before it writes anything.

use super::{guards, split};
use crate::checkout::{PartialCheckout, StashAdvice};
use crate::conflict::{self, PendingAnswer};
use crate::git::{LocalChanges, Repo};
use crate::journal;
use crate::model::{
    Accepted, Allow, Call, Code, Failure, Id, Next, Parameter, Result, VerbName, Warning, list,
};
use crate::sequencer::{Block, Operation, Rebase, Situation, Stop};
use crate::todo::Step;

#[derive(Default)]
pub struct ProceedRequest {
    /// A commit that this call's answer has emptied is skipped.
    pub skip_empty: bool,
    /// Tidied, and not empty.
    pub message: Option<String>,
    /// Go past an `edit` or a `reword` that conflicted, as plain git would.
    pub no_keep_stop: bool,
    pub expect_head: Option<Id>,
    pub auto_resolve: bool,
    pub reuse: bool,
    pub allow: Allow,
}

/// What the guards let through.
#[derive(Default)]
pub struct Cleared {
    pub accepted: Vec<Accepted>,
    pub warnings: Vec<Warning>,
    pub waived: Vec<Code>,
    pub orphans: Vec<Id>,
    pub partial: PartialCheckout,
}

/// Asks the guards about the stop as it would be with the answer staged, so that a refusal has
/// written nothing.
pub fn guard_composed(
    repo: &Repo,
    situation: &Situation,
    answer: &PendingAnswer,
    request: &ProceedRequest,
) -> Result<Cleared> {
    let mut answered = situation.clone();
    answered.index.staged.append(&mut answered.index.unmerged);
    let step = situation.active_rebase().and_then(Rebase::current);
    let below = match situation.head.commit {
        Some(head) if step.is_some_and(Step::folds) => repo.store.commit(head)?.parent(),
        head => head,
    };
    let is_merge =
        situation.operation == Some(Operation::Merge) || matches!(step, Some(Step::Merge(_)));
    let is_empty = !is_merge && answer.tree == repo.store.tree_of(below)?;
    let names = [
        situation.incoming.as_slice(),
        situation.head.commit.as_slice(),
    ]
    .concat();
    if is_empty && !request.allow.covers(Code::EmptyCommit, &names) {
        let message = "Composing would leave nothing to commit. `skip` drops the commit; allowing \
            empty_commit keeps it, empty.";
        return Err(Failure::new(Code::EmptyCommit, message).next(Call::new(VerbName::Skip)));
    }
    answered.stop = if is_empty {
        Stop::Emptied
    } else {
        Stop::Resolved
    };
    guard(repo, &answered, answer.tree, request).map_err(|mut refusal| {
        for step in &mut refusal.next {
            if let Next::Call(
                call @ Call {
                    verb: VerbName::Proceed,
                    ..
                },
            ) = step
            {
                call.arguments.push((Parameter::AutoResolve, true.into()));
            }
        }
        refusal
    })
}

/// `staged` is the index as a tree.
pub fn guard(
    repo: &Repo,
    situation: &Situation,
    staged: Id,
    request: &ProceedRequest,
) -> Result<Cleared> {
    let (head, stop, allow) = (situation.head.commit, &situation.stop, &request.allow);
    let names = [situation.incoming.as_slice(), head.as_slice()].concat();
    let is_uncommitted = matches!(
        stop,
        Stop::Resolved | Stop::Emptied | Stop::Blocked(Block::CommitNotMade)
    );
    let amendable = situation.amendable();
    let local_changes = repo.worktree.begin_local_changes();
    let mut cleared = Cleared::default();
    if request.message.is_some() && !is_uncommitted && amendable.is_none() {
        return Err(guards::refuse(
            repo,
            situation,
            Code::CannotAmend,
            "There is no commit here for the message to go to.",
        ));
    }

    if request.message.is_some() && journal::is_at_whole_branch(&repo.env, situation) {
        let why =
            "This stop is the merge of the whole branch, and each commit keeps its own message.";
        return Err(guards::refuse(repo, situation, Code::CannotAmend, why));
    }
    if is_uncommitted || amendable.is_some() {
        cleared.accepted = guards::check_markers(repo, situation, staged, allow)?;
    }
    let empties_head = match &amendable {
        Some(amendable) if !situation.index.staged.is_empty() => {
            staged
                == repo
                    .store
                    .tree_of(repo.store.commit(amendable.commit())?.parent())?
        }
        _ => false,
    };
    if matches!(stop, Stop::Emptied) || empties_head {
        if !allow.covers(Code::EmptyCommit, &names) && !empties_head {
            return Err(guards::refuse(
                repo,
                situation,
                Code::EmptyCommit,
                "This would make an empty commit.",
            ));
        } else if !allow.covers(Code::EmptyCommit, &names) {
            let message = "This would make an empty commit. `skip` drops the commit; allowing \
                empty_commit keeps it, empty.";
            return Err(Failure::new(Code::EmptyCommit, message).next(Call::new(VerbName::Skip)));
        }
        cleared.waived.push(Code::EmptyCommit);
    }
    if is_uncommitted {
        let (accepted, warnings) = conflict::guard_staged(repo, situation, staged, allow)?;
        cleared.accepted.extend(accepted);
        cleared.warnings = warnings;
    }
    if let Stop::Unapplied { .. } = stop {
        if !allow.covers(Code::SplitIncomplete, &names) {
            let remaining = split::remaining(&repo.store, situation)?;
            let why = format!(
                "The pieces do not add up to the commit: changes to {} are left.",
                list(remaining.iter().map(|file| &file.path))
            );
            return Err(guards::refuse(repo, situation, Code::SplitIncomplete, &why)
                .fact("remaining", remaining));
        }
        cleared.waived.push(Code::SplitIncomplete);
    }
    if let Some((rebase, head)) = situation.active_rebase().zip(head) {
        let is_unmade = is_uncommitted || matches!(stop, Stop::Blocked(Block::StepNotMade));
        let makes_target = is_unmade && !rebase.current().is_some_and(Step::folds);
        let waiting = guards::waiting_fixups(rebase, is_unmade);
        if !waiting.is_empty()
            && !makes_target
            && guards::is_wrong_target(&repo.refs, rebase, rebase.jump.unwrap_or(head))?
        {
            guards::refuse_orphans(
                &repo.store,
                &waiting,
                situation.incoming,
                allow,
                Call::new(VerbName::Proceed),
            )?;
            cleared.orphans = waiting;
        }
    }
    cleared.partial = PartialCheckout::of(repo, situation)?;
    refuse_loose_changes(
        repo,
        situation,
        &local_changes()?,
        is_uncommitted || amendable.is_some(),
        &cleared.partial,
    )?;
    Ok(cleared)
}

/// Git replays only onto a clean working tree. Other operations do not mind what they leave alone.
fn refuse_loose_changes(
    repo: &Repo,
    situation: &Situation,
    changes: &LocalChanges,
    commits_staged: bool,
    partial: &PartialCheckout,
) -> Result<()> {
    let mut loose = if commits_staged {
        changes.unstaged.clone()
    } else {
        changes.paths()
    };
    loose.retain(|path| !partial.has(path) && !changes.unmerged.contains(path));
    if situation.operation != Some(Operation::Rebase) {
        loose.retain(|path| situation.index.staged.contains(path));
    }
    if loose.is_empty() {
        return Ok(());
    }
    let adapt = loose.iter().fold(
        Call::new(VerbName::Resolve).with(Parameter::Adapt, true),
        |call, path| call.with(Parameter::Path, path),
    );
    let mut remark = String::new();
    let (way_on, next): (_, Vec<Next>) = match situation.stop {
        _ if situation.amendable().is_some() => (
            "Amend them in",
            vec![
                Call::new(VerbName::Amend)
                    .with(Parameter::StageTracked, true)
                    .into(),
            ],
        ),
        Stop::Resolved | Stop::Emptied => (
            "If they belong to this commit, stage them with `resolve --adapt`",
            vec![adapt.into()],
        ),
        _ => {
            let mut stash = StashAdvice::for_local_changes(repo, &[])?;
            remark = stash.remark;
            stash.steps.push(Call::new(VerbName::Proceed).into());
            (
                "Commit them with `git commit`, put them away with `git stash`",
                stash.steps,
            )
        }
    };
    let message = format!(
        "Changes to {} would not be part of any commit. {way_on}, or undo them with `git \
         restore`.{remark}",
        list(&loose)
    );
    Err(Failure::new(Code::UnstagedChanges, message)
        .fact("paths", loose)
        .steps(next))
}
