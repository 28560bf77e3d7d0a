//! Replacing the steps that are left.

use std::collections::HashSet;

use super::driver::Driver;
use super::guards;
use super::session::Session;
use crate::git::Repo;
use crate::journal::{self, Event};
use crate::model::{Allow, Call, Code, Failure, Id, Result, VerbName};
use crate::plan::{Problems, check_coverage, read_todo};
use crate::rewrite::{CarriedBranch, RefMove, Series};
use crate::sequencer::{Rebase, Situation, StateFile};
use crate::todo::Step;

/// The rebase under way and its HEAD, if it has a todo.
pub fn require_todo(repo: &Repo, situation: &Situation) -> Result<(Rebase, Id)> {
    guards::require_operation(repo, situation, "plan")?;
    let why = "Only a rebase with the merge backend has a todo.";
    situation
        .require_rebase()
        .map_err(|_| guards::refuse(repo, situation, Code::NothingInProgress, why))
}

pub fn set_todo(session: &Session, text: &str, allow: &Allow) -> Result<()> {
    let repo = session.repo;
    let situation = Situation::read(repo)?;
    let (mut rebase, _) = require_todo(repo, &situation)?;
    if journal::is_at_whole_branch(&repo.env, &situation) {
        let message = "The merge of the whole branch is for the plan as it is. To change the \
             plan, `abort` and start again: with --reuse, what you have answered is kept.";
        return Err(Failure::new(Code::InProgress, message).next(Call::new(VerbName::Status)));
    }
    let mut run = journal::peek_run(repo, &situation)?;
    let todo = read_todo(repo, text, &rebase.done, rebase.branch.as_deref())?;

    let steps = [&rebase.done[..], &todo[..]].concat();
    let named = |steps: &[Step]| steps.iter().filter_map(Step::commit).collect::<Vec<Id>>();
    let mut expected = if rebase.bad_todo.is_some() {
        run.series().originals.clone()
    } else {
        named(&rebase.todo)
    };
    // What is done is as it is, and an original that an earlier todo left out may come back.
    expected.extend(
        named(&steps)
            .into_iter()
            .filter(|commit| run.series().originals.contains(commit))
            .chain(named(&rebase.done)),
    );
    let earlier = run
        .waivers()
        .iter()
        .filter(|waiver| matches!(waiver.code, Code::DuplicateCommits | Code::RefNotMoved))
        .map(|waiver| (waiver.code, waiver.commit));
    let allow = Allow(allow.0.iter().copied().chain(earlier).collect());
    let mut problems = Problems::new(&allow);
    let mut series = Series {
        steps,
        ..run.series().clone()
    };
    let question = Vec::from_iter(
        series
            .steps
            .drain(..run.question_steps().min(rebase.done.len())),
    );
    expected.retain(|&commit| Some(commit) != run.facts().whole_branch);
    check_coverage(repo, &mut series, &expected, &mut problems)?;
    series.steps.splice(0..0, question);
    for waiver in &problems.waived {
        run.waive(waiver.code, waiver.commit);
    }
    if let Some(problem) = problems.ranked().into_iter().next() {
        return Err(problem.next(Call::new(VerbName::Todo)));
    }

    // Git deletes a branch whose record outlives its `update-ref` line, so the two change together.
    let mut carried = rebase.dir.carried_refs();
    carried.retain(|carried| {
        carried.after.is_some() || todo.contains(&Step::UpdateRef(carried.name.clone()))
    });
    for step in &todo {
        if let Step::UpdateRef(name) = step
            && carried.iter().all(|carried| carried.name != *name)
        {
            let before = repo.refs.lookup(name)?;
            carried.push(RefMove {
                name: name.clone(),
                before,
                after: None,
            });
            series.carried.retain(|branch| branch.name != *name);
            series.carried.push(CarriedBranch {
                name: name.clone(),
                tip: before,
            });
        }
    }
    let Series {
        steps,
        mut messages,
        mut upstream,
        carried: branches,
        ..
    } = series;
    let queued: HashSet<Id> = named(&todo).into_iter().collect();
    upstream.retain(|commit| !queued.contains(commit));
    messages.retain(|&commit, _| {
        steps
            .iter()
            .any(|step| step.commit() == Some(commit) && step.wants_stop())
    });
    run.set_steps(&steps);
    run.record(Event::Replanned {
        messages,
        upstream,
        carried: branches,
    });
    run.adopt_rebase(repo)?;
    run.write_backup_refs(repo)?;
    run.save(repo)?;
    rebase.dir.write_carried_refs(repo, &carried)?;
    (rebase.todo, rebase.bad_todo) = (todo, None);
    rebase.note.run = Some(run.id.clone());
    rebase.save(repo)?;
    rebase.dir.remove(repo, StateFile::Dropped)?;
    Driver::new(session, run).park(&rebase)
}
