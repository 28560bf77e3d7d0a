//! The check between commits, and `exec` steps. Either stays red until it passes or is waived.

use super::check;
use super::driver::{Driver, Flow};
use crate::journal::{CheckMode, Event};
use crate::model::{Check, Id, Result, list};
use crate::sequencer::{Rebase, Situation, Stop};
use crate::todo::{Step, folds_next};

/// Runs the check on HEAD if it is due.
pub fn pass(driver: &mut Driver, rebase: &mut Rebase, head: Id) -> Result<Flow> {
    let Some((plan, last)) = driver
        .run
        .options
        .check
        .clone()
        .zip(rebase.done.len().checked_sub(1))
    else {
        return Ok(Flow::GoOn);
    };
    let steps = rebase.steps();
    if rebase.note.gated == Some(head)
        || rebase.jump.is_some()
        || folds_next(&rebase.todo)
        || !driver.run.options.checks_step(&steps, last)
    {
        return Ok(Flow::GoOn);
    }
    driver.session.audience.watcher.progress(
        rebase.done.len(),
        steps.len(),
        &format!("checking {}", driver.repo.store.commit(head)?),
    );
    let result = run_clean(driver, &plan.command)?;
    if result.ok {
        rebase.note.gated = Some(head);
    }
    record(driver, rebase, result)
}

/// Runs the `exec` step that has been begun.
pub fn exec(driver: &mut Driver, command: &str) -> Result<Flow> {
    let repo = driver.repo;
    let result = run_clean(driver, command)?;
    let situation = Situation::read(repo)?;
    let (mut rebase, head) = situation.require_rebase()?;
    if let Some((owner, before)) = rebase.owner().zip(rebase.before) {
        let more_follow = rebase
            .todo
            .iter()
            .take_while(|step| !step.commits())
            .any(|step| matches!(step, Step::Exec(_)));
        if !repo.store.is_ancestor(before, head)? {
            driver.run.record(Event::AmendedByExec(owner));
        } else if rebase.new_id(owner) == Some(head)
            && !more_follow
            && !driver.run.facts().exec_amended.contains(&owner)
        {
            driver.run.record(Event::ExecWasQuiet(owner));
        }
    }
    if matches!(situation.stop, Stop::Blocked(_)) {
        driver.outcome.check = Some(result);
        return Ok(Flow::Stop);
    }
    if result.ok {
        rebase.close_step(repo, head)?;
    }
    record(driver, &mut rebase, result)
}

/// A command that leaves tracked files changed has failed: git could not go on from there.
fn run_clean(driver: &Driver, command: &str) -> Result<Check> {
    let timeout = driver
        .run
        .options
        .check
        .as_ref()
        .and_then(|plan| plan.timeout_seconds);
    let run = || check::run(&driver.repo.env, driver.session.audience, command, timeout);
    let mut result = driver
        .session
        .arrivals
        .borrow_mut()
        .apart_from(&driver.repo.refs, run)?;
    let changed = driver.repo.worktree.local_changes()?.paths();
    if !changed.is_empty() {
        result.ok = false;
        result.output += &format!("\n(it left uncommitted changes in {})", list(changed));
    }
    Ok(result)
}

fn record(driver: &mut Driver, rebase: &mut Rebase, result: Check) -> Result<Flow> {
    let ok = result.ok;
    if !ok {
        driver.run.record_all(rebase.owner().map(Event::Amended));
    }
    rebase.step_note().failed_check = if ok { None } else { Some(result.clone()) };
    let observes = driver
        .run
        .options
        .check
        .as_ref()
        .is_some_and(|plan| plan.mode == CheckMode::Observe);
    driver.outcome.check = if ok && observes { None } else { Some(result) };
    rebase.save_note(driver.repo)?;
    Ok(if ok { Flow::GoOn } else { Flow::Stop })
}
