//! Putting on record the answers that nobody gave at a stop.

use crate::conflict::Reuse;
use crate::git::Store;
use crate::journal::{Event, Run, UnaskedAnswer};
use crate::model::{Accepted, Id, Reason, RepoPath, Result};
use crate::replay::{ReplayedStep, StepResult};

/// Notes the conflicts that a resolver has answered, and returns the commits that hold the answers.
pub fn record_answers(
    store: &Store,
    run: &mut Run,
    replayed: Vec<ReplayedStep>,
) -> Result<Vec<Id>> {
    let mut answers = Vec::new();
    for ReplayedStep {
        commit,
        made,
        result,
        tree_after,
        ..
    } in replayed
    {
        match result {
            StepResult::Composed(paths) => {
                run.record_all(at_each(commit, paths).map(Event::AutoResolved))
            }
            StepResult::Reused(reuse) => record_reuse(run, commit, reuse),
            StepResult::Derived => record_derived(store, run, commit, tree_after)?,
            StepResult::Clean | StepResult::Empty | StepResult::Conflict(_) | StepResult::Known => {
                continue;
            }
        }
        run.record(Event::Resolved { commit, made });
        answers.push(made);
    }
    Ok(answers)
}

pub fn at_each(commit: Id, paths: Vec<RepoPath>) -> impl Iterator<Item = UnaskedAnswer> {
    paths
        .into_iter()
        .map(move |path| UnaskedAnswer { commit, path })
}

pub fn record_reuse(run: &mut Run, commit: Id, reuse: Reuse) {
    run.record_all(at_each(commit, reuse.paths).map(Event::Reused));
    run.record_all(
        reuse
            .declared
            .into_iter()
            .map(|record| Event::Accepted(record.at(Some(commit)))),
    );
}

/// Notes the versions in `tree` of the files that were derived, so that the verdict excuses those
/// and no others.
pub fn record_derived(store: &Store, run: &mut Run, commit: Id, tree: Id) -> Result<()> {
    let step = run.facts().derived_step(commit);
    let paths = Vec::from_iter(
        step.iter()
            .flat_map(|step| &step.paths)
            .map(|(path, _)| path.clone()),
    );
    for (path, entry) in store.entries_or_none(tree, &paths)? {
        run.record(Event::Accepted(Accepted {
            commit: Some(commit),
            path,
            entry,
            reason: Reason::Derived,
        }));
    }
    Ok(())
}
