//! Going on from a stop: every guard first, then the commit, then the next steps.

use super::answered::{at_each, record_reuse};
use super::driver::{Driver, Flow};
use super::outcome::Outcome;
use super::proceed_guards::{Cleared, ProceedRequest, guard, guard_composed};
use super::session::Session;
use super::skip::{SkipRequest, skip};
use super::{gate, guards, obstacles, other};
use crate::conflict::{self, AnsweredAgain, PendingAnswer};
use crate::git::Repo;
use crate::journal::memory::Disposal;
use crate::journal::{self, Event, Run};
use crate::model::{Accepted, Call, Code, Failure, Reason, Result, VerbName, Warning};
use crate::sequencer::{Block, NewCommit, Operation, Rebase, Situation, Stop};
use crate::todo::Step;

pub fn proceed(session: &Session, request: &ProceedRequest) -> Result<Outcome> {
    let repo = session.repo;
    let situation = Situation::read(repo)?;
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
    let is_asked_to_reuse = request.reuse && matches!(situation.stop, Stop::Conflicted);
    let again = is_asked_to_reuse.then(|| conflict::answer_again(repo, &situation, None, true));
    let Some(AnsweredAgain { reuse, pending }) = again.transpose()?.flatten() else {
        return guard_and_go_on(session, situation, operation, request);
    };
    let mut warnings = Vec::new();
    match situation
        .incoming
        .filter(|_| operation == Operation::Rebase)
    {
        Some(commit) => {
            let mut run = journal::run_of(repo, &situation)?;
            record_reuse(&mut run, commit, reuse);
            run.save(repo)?;
        }
        None => {
            journal::accept(repo, &situation, reuse.declared)?;
            warnings.push(Warning::Reused(reuse.paths));
        }
    }
    let saved = pending.write(repo)?;
    let mut outcome = proceed_if_answered(session, request)?;
    outcome.remarks.warnings.splice(0..0, warnings);
    Ok(Outcome {
        saved: outcome.saved.or(saved),
        ..outcome
    })
}

/// Goes on after this same call has staged an answer. It has changed something by then, so a
/// conflict that is left, or whatever a guard has against the answer, is a stop and no refusal.
pub fn proceed_if_answered(session: &Session, request: &ProceedRequest) -> Result<Outcome> {
    let situation = Situation::read(session.repo)?;
    let mut stopped = Outcome::default();
    let Some(operation) = situation
        .operation
        .filter(|&operation| operation != Operation::Unknown)
    else {
        return Ok(stopped);
    };
    // `skip` would do more than was asked where it takes the commit before along, or unstaged work.
    let may_skip = request.skip_empty
        && matches!(situation.stop, Stop::Emptied)
        && !situation.cancels_head()
        && session.repo.worktree.local_changes()?.unstaged.is_empty();
    let skipping = SkipRequest {
        auto_resolve: request.auto_resolve,
        allow: request.allow.clone(),
    };
    let gone_on = guards::require_on_track(session.repo, &situation)
        .and_then(|()| guard_and_go_on(session, situation, operation, request))
        .or_else(|refusal| match refusal.code {
            Code::EmptyCommit if may_skip => skip(session, &skipping).map(|(outcome, _)| outcome),
            _ => Err(refusal),
        });
    match gone_on {
        // The status says as much.
        Err(refusal) if refusal.code == Code::Unmerged => {}
        Err(refusal) if refusal.code.is_refusal() => {
            stopped.remarks.alert(Warning::NotProceeded(refusal))
        }
        gone_on => return gone_on,
    }
    Ok(stopped)
}

fn guard_and_go_on(
    session: &Session,
    mut situation: Situation,
    operation: Operation,
    request: &ProceedRequest,
) -> Result<Outcome> {
    let repo = session.repo;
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
        run.record_all(at_each(commit, composed).map(Event::AutoResolved));
    } else if !composed.is_empty() {
        cleared.warnings.push(Warning::AutoResolved(composed));
    }
    conflict::remember_answer(repo, &situation, &cleared.accepted);
    if matches!(situation.stop, Stop::Emptied) {
        conflict::remember_disposal(repo, &situation, Disposal::KeptEmpty);
    }
    match run {
        Some(run) if situation.active_rebase().is_some() => {
            go_on(session, &situation, run, cleared, request)
        }
        run => other::proceed(session, &situation, run, cleared, request),
    }
}

fn compose(repo: &Repo, situation: &Situation) -> Result<Option<PendingAnswer>> {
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

fn go_on(
    session: &Session,
    situation: &Situation,
    mut run: Run,
    cleared: Cleared,
    request: &ProceedRequest,
) -> Result<Outcome> {
    let repo = session.repo;
    let (mut rebase, head) = situation.require_rebase()?;
    run.record_unseen_stop(&repo.refs, &situation.stop, &rebase, head)?;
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
    driver.auto_answers.composes |= request.auto_resolve;
    driver.auto_answers.reuses |= request.reuse;
    driver.message_given_for = request.message.as_ref().and(situation.incoming);
    driver.outcome.remarks.warnings = cleared.warnings;
    cleared.partial.clear(repo, &mut driver.outcome.remarks)?;
    obstacles::clear_the_way(&mut driver, &mut rebase, head)?;

    let message = request.message.as_deref();
    let flow = match &situation.stop {
        Stop::Resolved | Stop::Emptied | Stop::Blocked(Block::CommitNotMade) => {
            match driver.commit_step(&mut rebase, head, message)? {
                Flow::GoOn => driver.after_commit(&mut rebase, !request.no_keep_stop)?,
                Flow::Stop => Flow::Stop,
            }
        }
        Stop::Applied => match amend_with_staged(&mut driver, &mut rebase, situation, message)? {
            Flow::GoOn => driver.after_commit(&mut rebase, false)?,
            Flow::Stop => Flow::Stop,
        },
        Stop::CheckFailed { .. } => {
            match amend_with_staged(&mut driver, &mut rebase, situation, message)? {
                Flow::GoOn => retry_check(&mut driver, &mut rebase, waives_check)?,
                Flow::Stop => Flow::Stop,
            }
        }
        // A split that made no piece drops the commit.
        Stop::Unapplied { .. } if rebase.before == Some(head) => {
            driver.drop_current(&mut rebase, head)?;
            Flow::GoOn
        }
        Stop::Unapplied { .. } => driver.after_commit(&mut rebase, false)?,
        Stop::Paused | Stop::Blocked(Block::Halted | Block::StepNotMade) => {
            driver.resume_between_steps(situation, &mut rebase, head)?
        }
        // The guards have refused these.
        Stop::Idle
        | Stop::Conflicted
        | Stop::Blocked(
            Block::HeadMoved { .. } | Block::BadTodo(_) | Block::HalfStarted | Block::CutShort(_),
        ) => Flow::Stop,
    };
    driver.go_on_or_stop(flow)
}

/// Amends HEAD with what is staged and with the message, if there is either.
fn amend_with_staged(
    driver: &mut Driver,
    rebase: &mut Rebase,
    situation: &Situation,
    message: Option<&str>,
) -> Result<Flow> {
    if message.is_none() && situation.index.staged.is_empty() {
        return Ok(Flow::GoOn);
    }
    let Some(proof) = situation.amendable() else {
        return Ok(Flow::GoOn);
    };
    super::amend::note_amend(&mut driver.run, rebase, message);
    driver.run.save(driver.repo)?;
    let flow = driver.try_commit(
        rebase,
        proof.commit(),
        &NewCommit {
            amends: Some(proof),
            author: None,
            like: None,
            message,
            verify: message.is_some(),
            adds_trailers: false,
        },
    )?;
    super::amend::after_amend(
        driver.repo,
        &mut driver.run,
        rebase,
        proof,
        message.is_some() && flow == Flow::GoOn,
    )?;
    Ok(flow)
}

/// A failed `exec` runs again here. A failed check runs again as the next thing that the run does.
fn retry_check(driver: &mut Driver, rebase: &mut Rebase, waived: bool) -> Result<Flow> {
    let head = driver.repo.refs.head()?.commit.unwrap_or(rebase.onto);
    let is_open = rebase
        .note
        .step
        .as_ref()
        .is_none_or(|note| note.closed_at.is_none());
    match rebase.current().cloned() {
        Some(Step::Exec(command)) if is_open && !waived => {
            rebase.save(driver.repo)?;
            gate::exec(driver, &command)
        }
        step => {
            if waived && !(is_open && matches!(step, Some(Step::Exec(_)))) {
                rebase.note.gated = Some(head);
            }
            rebase.close_step(driver.repo, head)?;
            Ok(Flow::GoOn)
        }
    }
}
