//! Returning to the previous stop, with the steps since then queued again.

use std::collections::BTreeSet;

use super::by_git::Beginning;
use super::driver::Driver;
use super::ending::cancel_run;
use super::outcome::Outcome;
use super::passed_stops::last_passed_stop;
use super::session::Session;
use super::stops::stop_kind;
use super::{Overview, UndoRequest, guards, obstacles, skip, undo};
use crate::checkout::{Discard, Room};
use crate::conflict;
use crate::git::Store;
use crate::journal::{self, Event, Phase, Run, StopKind, StopRecord};
use crate::model::{Call, Code, Failure, Id, Parameter, Result, VerbName, list};
use crate::plan::Uncommitted;
use crate::replay::AutoAnswers;
use crate::rewrite::Progress;
use crate::sequencer::{Discarding, Handover, Operation, Situation, StepNote, Task, set_labels};
use crate::todo::{Action, Step, chain_start};

/// `autostash` lets a run that has ended be reopened with uncommitted changes.
pub fn back(session: &Session, autostash: bool) -> Result<Outcome> {
    let repo = session.repo;
    let overview = Overview::read(repo)?;
    if let Some(run) = overview.unverified()
        && overview.situation.operation.is_none()
    {
        return reopen(session, run.clone(), autostash);
    }
    let situation = &overview.situation;
    guards::require_operation(repo, situation, "go back in")?;
    let (mut rebase, head) = situation.require_rebase().map_err(|_| {
        guards::refuse(
            repo,
            situation,
            Code::NoPreviousStop,
            if situation.operation == Some(Operation::Rebase) {
                "This rebase uses git's apply backend, which keeps no list of steps to go back in."
            } else {
                "Only a rebase has stops to go back to."
            },
        )
    })?;
    if situation.head.branch.is_some() || rebase.discarding() == Some(Discarding::Abort) {
        guards::require_on_track(repo, situation)?;
    }
    let mut run = journal::peek_run(repo, situation)?;
    let here = stop_kind(&situation.stop, &rebase).map(|kind| (rebase.done.len(), kind));
    if run
        .stops()
        .last()
        .is_some_and(|last| Some((last.index, last.kind)) == here)
    {
        run.record(Event::StopAbandoned);
    }
    // A `back` that was cut short has put its stop on record, and has rewritten git's lists.
    let is_repeated = rebase.discarding() == Some(Discarding::Back);
    let passed = if is_repeated {
        None
    } else {
        last_passed_stop(repo, &run, &rebase)?
    };
    run.record_all(passed.clone().map(Event::Stopped));
    let record = previous_stop(&repo.store, &run)?;
    conflict::remember_committed(repo, &run, &rebase.rewritten);
    conflict::remember_abandoned(repo, situation);
    run.adopt_rebase(repo)?;
    rebase.note.run = Some(run.id.clone());
    let (mut progress, mut rewound) = (rebase.progress(head), run.clone());
    let target = rewind(&mut rewound, &mut progress, &record);
    let discard = Discard::save(repo, "back", Some(target))?;
    let mut outcome = Outcome {
        saved: Some(discard.saved.clone()),
        ..Outcome::default()
    };
    skip::save_commits_left_behind(repo, situation, &mut outcome)?;
    run.save(repo)?;
    skip::discard_leftovers(repo, situation, &mut outcome)?;
    rebase.begin_discarding(repo, Discarding::Back)?;
    let mut driver = Driver {
        outcome,
        ..Driver::resume(session, rewound, &mut rebase)?
    };
    discard.reset(repo, &driver.run.id, &situation.head, head)?;
    Room::for_reset(repo, Some(target))?.make(repo, &driver.run.id)?;
    // The lists go first, with a jump: if we are stopped before the reset, plain git makes it.
    (rebase.done, rebase.todo, rebase.jump) = (
        progress.done().to_vec(),
        progress.todo().to_vec(),
        Some(target),
    );
    (rebase.rewritten, rebase.note.handover) = (progress.rewritten.clone(), None);
    rebase.dir.write_carried_refs(repo, &progress.carried)?;
    rebase.note.step = Some(StepNote {
        index: progress.at,
        closed_at: Some(target),
        discarding: Some(Discarding::Back),
        ..StepNote::default()
    });

    rebase.clear_stop(repo)?;
    rebase.save(repo)?;
    discard.reset(repo, &driver.run.id, &situation.head, target)?;
    rebase.jump = None;
    rebase.save(repo)?;
    if passed.is_some() {
        // The stop that the run now comes to takes its place. In a chain of fixups that may be a
        // later step.
        driver.run.record(Event::StopAbandoned);
    }
    stop_again(driver, &record)
}

/// It stays in the journal, so that a repeated call finds the same one.
fn previous_stop(store: &Store, run: &Run) -> Result<StopRecord> {
    let record =
        run.stops().last().cloned().filter(|record| {
            record.index <= run.series().steps.len() && store.has_object(record.head)
        });
    record.ok_or_else(|| {
        let message = match run.new_tip() {
            Some(_) => {
                "No stop of this run is on record: it made none, or plain git went through \
                 them all and then forgot them. `undo` returns to the start."
            }
            None => {
                "This run has no earlier stop. `resolve --reopen` puts a conflict of this stop \
                 back, and `abort` returns to the start."
            }
        };
        Failure::new(Code::NoPreviousStop, message).next(Call::new(VerbName::Status))
    })
}

/// Takes the journal and the lists back to just before the stop's step, or to the stop itself where
/// the step had been made. Returns the commit to be at.
fn rewind(run: &mut Run, progress: &mut Progress, record: &StopRecord) -> Id {
    let step_at = record.index.saturating_sub(1).min(progress.steps.len());
    let chain_at = step_at.saturating_sub(record.chain.len());
    let as_planned = || record.chain.iter().chain(&record.steps);
    for planned in as_planned() {
        let since = progress.steps[chain_at..]
            .iter_mut()
            .find(|step| step.commit().is_some() && step.commit() == planned.commit());
        since.into_iter().for_each(|step| *step = planned.clone());
    }
    if run.asks_for_whole_branch(record.steps.first()) {
        // Another answer may leave these commits something to change.
        let emptied = run
            .facts()
            .dropped_as_empty
            .iter()
            .map(|&commit| Step::Commit(Action::Drop, commit));
        let emptied = Vec::from_iter(emptied);
        for step in progress
            .steps
            .iter_mut()
            .filter(|step| emptied.contains(step))
        {
            *step = step
                .commit()
                .map_or(Step::Noop, |commit| Step::Commit(Action::Pick, commit));
        }
    }
    let is_made = record.kind != StopKind::Unmade;
    progress.at = if is_made {
        record.index.min(progress.steps.len())
    } else {
        step_at
    };
    let target = if is_made { record.head } else { record.before };

    let mut later: BTreeSet<Id> = progress.todo().iter().filter_map(Step::commit).collect();
    let reopened = if record.kind == StopKind::Applied {
        record.steps.first().and_then(Step::commit)
    } else {
        None
    };
    run.record(Event::WentBack {
        undone: later.clone(),
        restored: as_planned().filter_map(Step::replays).collect(),
        reopened,
    });
    run.set_steps(&progress.steps);
    let chain: Vec<Id> = chain_start(progress.done())
        .map_or(&[][..], |start| &progress.done()[start..])
        .iter()
        .filter_map(Step::replays)
        .collect();
    later.extend(reopened);
    progress.rewritten.retain(|(old, _)| !later.contains(old));
    // Later fixups and amends had moved the chain on.
    let was_rewritten = is_made || record.steps.first().is_some_and(Step::folds);
    if was_rewritten {
        progress.rewritten.retain(|(old, _)| !chain.contains(old));
        progress.rewritten.extend(
            chain
                .into_iter()
                .filter(|old| !later.contains(old))
                .map(|old| (old, target)),
        );
    }
    progress
        .carried
        .iter_mut()
        .for_each(|carried| carried.after = record.carried.get(&carried.name).copied());
    progress.head = Some(target);
    target
}

/// From between two steps, makes the stop what it was.
fn stop_again(mut driver: Driver, record: &StopRecord) -> Result<Outcome> {
    let repo = driver.repo;
    let (mut rebase, head) = Situation::read(repo)?.require_rebase()?;
    obstacles::clear_the_way(&mut driver, &mut rebase, head)?;
    rebase.note.gated = (record.kind == StopKind::Unmade).then_some(head);
    rebase.note.step = Some(StepNote {
        index: rebase.done.len(),
        before: Some(record.before),
        closed_at: Some(head),
        ..StepNote::default()
    });
    (driver.auto_answers, driver.is_going_back) = (AutoAnswers::default(), true);
    match (record.kind, rebase.current()) {
        (StopKind::Applied, _) => rebase
            .open_edit_stop(repo, head)
            .and_then(|()| driver.stop()),
        (StopKind::CheckFailed, Some(Step::Exec(_))) => rebase
            .requeue_step(repo, head)
            .and_then(|()| driver.run_to_next_stop()),
        (StopKind::Paused, _) => rebase.save_note(repo).and_then(|()| driver.stop()),
        (StopKind::Unmade | StopKind::CheckFailed, _) => rebase
            .save_note(repo)
            .and_then(|()| driver.run_to_next_stop()),
    }
}

/// The run has ended with a verdict that is not ok: it is undone, and begun again at its last stop.
fn reopen(session: &Session, mut run: Run, autostash: bool) -> Result<Outcome> {
    let repo = session.repo;
    let record = previous_stop(&repo.store, &run)?;
    let has_labels = run.series().steps[..record.index]
        .iter()
        .any(|step| matches!(step, Step::Label(_)));
    if has_labels
        && (record.labels.is_empty()
            || !record.labels.values().all(|&id| repo.store.has_object(id)))
    {
        let message = "Git has forgotten this run's labels, so it cannot be reopened. `undo` goes \
            back to the start.";
        return Err(Failure::new(Code::NoPreviousStop, message).next(Call::new(VerbName::Undo)));
    }
    let dirty = repo.worktree.local_changes()?.paths();
    if !dirty.is_empty() && !autostash {
        let message = format!(
            "There are uncommitted changes in {}. Give --autostash to set them aside until the \
             run ends again.",
            list(&dirty)
        );
        let again = Call::new(VerbName::Back).with(Parameter::Autostash, true);
        return Err(Failure::new(Code::DirtyWorktree, message)
            .fact("paths", dirty)
            .next(again));
    }
    let ended = UndoRequest {
        id: Some(run.id.clone()),
        autostash,
        ..UndoRequest::default()
    };
    let (undone, _) = undo::undo(session, &ended)?;
    if !repo.worktree.unmerged()?.is_empty() {
        return Ok(undone);
    }

    // A run of its own, so that the one that was undone can still be had back.
    let mut progress = Progress {
        rewritten: run
            .series()
            .steps
            .iter()
            .filter_map(|step| {
                step.commit()
                    .and_then(|old| Some((old, *run.facts().made.get(&old)?)))
            })
            .collect(),
        ..Progress::new(run.series(), run.series().onto)
    };
    rewind(&mut run, &mut progress, &record);
    run.set_refs_left(run.rewrite().refs());
    run.enter(Phase::Running);
    run.id.clear();
    run.set_autostash(None);
    let uncommitted =
        Uncommitted::find(repo, repo.worktree.local_changes()?, run.series(), &[], &[])?;

    let upstream = run.series().old_base.map(|base| base.to_string());
    let mut driver = Driver::new(session, run);
    if let Beginning::Refused(refusal) = driver.begin_rebase(
        Handover {
            progress,
            task: Task::Pause,
        },
        &uncommitted,
        upstream.as_deref(),
    )? {
        let refusal = cancel_run(repo, driver.run, refusal);
        return undo::undo(
            session,
            &UndoRequest {
                redo: true,
                ..ended
            },
        )
        .and(Err(refusal));
    }
    set_labels(repo, &record.labels)?;
    stop_again(driver, &record)
}
