//! Going on from a stop: every guard first, then the commit, then the next steps.

use super::debris::Debris;
use super::driver::Driver;
use super::stash_advice::StashAdvice;
use super::{Driven, Session, gate, guards, obstacles, other, skip, split};
use crate::conflict::{self, Composed};
use crate::git::Repo;
use crate::journal::{self, Event, Run, UnaskedAnswer};
use crate::model::{
    Accepted, Allow, Call, Code, Failure, Id, Next, Parameter, Reason, Result, VerbName, Warning,
    list,
};
use crate::sequencer::{Block, NewCommit, Operation, Rebase, Situation, Stop};
use crate::todo::Step;

#[derive(Default)]
pub struct ProceedRequest {
    /// Tidied, and not empty.
    pub message: Option<String>,
    /// Go past an `edit` or a `reword` that conflicted, as plain git would.
    pub no_keep_stop: bool,
    pub expect_head: Option<Id>,
    pub auto_resolve: bool,
    pub allow: Allow,
}

/// What the guards let through.
#[derive(Default)]
pub struct Cleared {
    pub accepted: Vec<Accepted>,
    pub warnings: Vec<Warning>,
    pub waived: Vec<Code>,
    orphans: Vec<Id>,
    debris: Debris,
}

pub fn proceed(session: &Session, request: &ProceedRequest) -> Result<Driven> {
    let repo = session.repo;
    let mut situation = Situation::read(repo)?;
    let operation = guards::require_operation(repo, &situation, "continue")?;
    if let Some(expected) = request
        .expect_head
        .filter(|&expected| Some(expected) != situation.head.commit)
    {
        let message = format!(
            "HEAD is not {}, as was expected: something has moved it. Look at the state again.",
            repo.store.commit(expected)?
        );
        return Err(Failure::new(Code::HeadMoved, message)
            .fact("head", situation.head.commit)
            .next(Call::new(VerbName::Status)));
    }
    guards::require_on_track(repo, &situation)?;
    let mut run = (operation == Operation::Rebase)
        .then(|| journal::peek_run(repo, &situation))
        .transpose()?;
    let mut composed = Vec::new();
    let mut cleared = match request
        .auto_resolve
        .then(|| compose(repo, &situation))
        .transpose()?
        .flatten()
    {
        Some(answer) => {
            let cleared = guard_composed(repo, &situation, &answer, request)?;
            composed = answer.paths();
            let saved = answer.write(repo)?;
            situation = Situation::read(repo)?;
            let kept = saved.map(|saved| Warning::SavedMeanwhile { kept: saved.name });
            Cleared {
                warnings: cleared.warnings.into_iter().chain(kept).collect(),
                ..cleared
            }
        }
        None => {
            guards::refuse_unmerged(repo, &situation)?;
            guard(
                repo,
                &situation,
                repo.worktree.staged_tree(situation.head.commit)?,
                request,
            )?
        }
    };
    if let Some((run, commit)) = run.as_mut().zip(situation.incoming) {
        run.record_all(
            composed
                .into_iter()
                .map(|path| Event::AutoResolved(UnaskedAnswer { commit, path })),
        );
    } else if !composed.is_empty() {
        cleared.warnings.push(Warning::AutoResolved(composed));
    }
    match run {
        Some(run) if situation.active_rebase().is_some() => {
            go_on(session, &situation, run, cleared, request)
        }
        run => other::proceed(session, &situation, run, cleared, request),
    }
}

fn compose(repo: &Repo, situation: &Situation) -> Result<Option<Composed>> {
    let is_as_git_left_it = matches!(situation.stop, Stop::Conflicted)
        && repo
            .worktree
            .local_changes()?
            .unstaged
            .iter()
            .all(|path| situation.index.unmerged.contains(path));
    if is_as_git_left_it {
        conflict::compose_all(repo, situation)
    } else {
        Ok(None)
    }
}

/// Asks the guards about the stop as it would be with the answer staged, so that a refusal has written nothing.
fn guard_composed(
    repo: &Repo,
    situation: &Situation,
    answer: &Composed,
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
        let message = "Composing would leave nothing to commit. `skip` drops the commit; allowing empty_commit keeps it, empty.";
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
fn guard(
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
    let mut cleared = Cleared::default();
    if request.message.is_some() && !is_uncommitted && amendable.is_none() {
        return Err(guards::refuse(
            repo,
            situation,
            Code::CannotAmend,
            "There is no commit here for the message to go to.",
        ));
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
            let message = "This would make an empty commit. `skip` drops the commit; allowing empty_commit keeps it, empty.";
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
            let remaining = split::remaining(repo, situation)?;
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
            && guards::is_wrong_target(repo, rebase, rebase.jump.unwrap_or(head))?
        {
            guards::refuse_orphans(
                repo,
                &waiting,
                situation.incoming,
                allow,
                Call::new(VerbName::Proceed),
            )?;
            cleared.orphans = waiting;
        }
    }
    cleared.debris = Debris::of(repo, situation)?;
    refuse_loose_changes(
        repo,
        situation,
        is_uncommitted || amendable.is_some(),
        &cleared.debris,
    )?;
    Ok(cleared)
}

/// Git replays only onto a clean working tree. Other operations do not mind what they leave alone.
fn refuse_loose_changes(
    repo: &Repo,
    situation: &Situation,
    commits_staged: bool,
    debris: &Debris,
) -> Result<()> {
    let changes = repo.worktree.local_changes()?;
    let mut loose = if commits_staged {
        changes.unstaged.clone()
    } else {
        changes.paths()
    };
    loose.retain(|path| !debris.has(path) && !changes.unmerged.contains(path));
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
        "Changes to {} would not be part of any commit. {way_on}, or undo them with `git restore`.{remark}",
        list(&loose)
    );
    Err(Failure::new(Code::UnstagedChanges, message)
        .fact("paths", loose)
        .steps(next))
}

fn go_on(
    session: &Session,
    situation: &Situation,
    mut run: Run,
    cleared: Cleared,
    request: &ProceedRequest,
) -> Result<Driven> {
    let repo = session.repo;
    let (mut rebase, head) = situation.require_rebase()?;
    run.record_unseen_stop(repo, &situation.stop, &rebase, head)?;
    let owner = situation.incoming.or(rebase.owner());
    for record in cleared.accepted {
        if let Reason::Waived(code) = record.reason {
            run.waive(code, owner);
        }
        run.record(Event::Accepted(Accepted {
            commit: owner,
            ..record
        }));
    }
    let taken_out = situation
        .incoming
        .filter(|commit| run.facts().taken_out.contains(commit));
    run.record_all(taken_out.map(Event::PutBack));
    if matches!(situation.stop, Stop::Applied) {
        run.record_all(situation.incoming.map(Event::LeftWhole));
    }
    cleared
        .waived
        .iter()
        .for_each(|&code| run.waive(code, owner));
    guards::keep_orphans(&mut run, &mut rebase, &cleared.orphans);
    let is_waived = request
        .allow
        .covers(Code::CheckFailed, &[owner.as_slice(), &[head]].concat());
    let waives_check = matches!(situation.stop, Stop::CheckFailed { .. }) && is_waived;
    if waives_check {
        run.waive(Code::CheckFailed, owner);
    }
    let mut driver = Driver::resume(session, run, &mut rebase)?;
    driver.auto_resolve |= request.auto_resolve;
    driver.driven.warnings = cleared.warnings;
    cleared.debris.clear(repo, &mut driver.driven)?;
    obstacles::clear_the_way(&mut driver, &mut rebase, head)?;

    let message = request.message.as_deref();
    let goes_on = match &situation.stop {
        Stop::Resolved | Stop::Emptied | Stop::Blocked(Block::CommitNotMade) => {
            driver.commit_step(&mut rebase, head, message)?
                && driver.after_commit(&mut rebase, !request.no_keep_stop)?
        }
        Stop::Applied => {
            fold_in(&mut driver, &mut rebase, situation, message)?
                && driver.after_commit(&mut rebase, false)?
        }
        Stop::Unapplied { .. } if rebase.before == Some(head) => {
            skip::drop_current(&mut driver, &mut rebase, head).map(|()| true)?
        }
        Stop::CheckFailed { .. } => {
            fold_in(&mut driver, &mut rebase, situation, message)?
                && retry_check(&mut driver, &mut rebase, waives_check)?
        }
        Stop::Unapplied { .. } => driver.after_commit(&mut rebase, false)?,
        Stop::Paused | Stop::Blocked(Block::Halted | Block::StepNotMade) => {
            driver.pick_up(situation, &mut rebase, head)?
        }
        Stop::Idle
        | Stop::Conflicted
        | Stop::Blocked(
            Block::HeadMoved { .. } | Block::BadTodo(_) | Block::HalfStarted | Block::CutShort(_),
        ) => false,
    };
    if goes_on {
        driver.drive()
    } else {
        driver.stop()
    }
}

/// Amends HEAD with what is staged and with the message, if there is either.
fn fold_in(
    driver: &mut Driver,
    rebase: &mut Rebase,
    situation: &Situation,
    message: Option<&str>,
) -> Result<bool> {
    let Some(proof) = situation
        .amendable()
        .filter(|_| message.is_some() || !situation.index.staged.is_empty())
    else {
        return Ok(true);
    };
    super::amend::note_amend(&mut driver.run, rebase, message);
    driver.run.save(driver.repo)?;
    let amended = driver.try_commit(
        rebase,
        proof.commit(),
        &NewCommit {
            amends: Some(proof),
            like: None,
            message,
            verify: message.is_some(),
        },
    )?;
    super::amend::after_amend(
        driver.repo,
        &mut driver.run,
        rebase,
        proof,
        message.is_some() && amended,
    )?;
    Ok(amended)
}

/// A failed `exec` runs again here. A failed check runs again as the next thing that the run does.
fn retry_check(driver: &mut Driver, rebase: &mut Rebase, waived: bool) -> Result<bool> {
    let head = driver.repo.refs.head()?.commit.unwrap_or(rebase.onto);
    let is_open = rebase
        .note
        .step
        .as_ref()
        .is_none_or(|note| note.closed_at.is_none());
    match rebase.current().cloned() {
        Some(Step::Exec(command)) if is_open && !waived => rebase
            .save(driver.repo)
            .and_then(|()| gate::exec(driver, &command)),
        step => {
            if waived && !(is_open && matches!(step, Some(Step::Exec(_)))) {
                rebase.note.gated = Some(head);
            }
            rebase.close_step(driver.repo, head).map(|()| true)
        }
    }
}
