//! The run that belongs to the rebase under way. One that was begun by hand gets a run made from
//! git's own files.

use std::collections::HashSet;

use super::folders::{new_id, run_dir, time_of};
use super::options::RunOptions;
use super::{Run, RunKind, load};
use crate::git::{Environment, LockedRepo, Repo};
use crate::model::{Id, Result};
use crate::sequencer::{
    Note, Rebase, RebaseOptions, SequencerDir, Situation, StateFile, series_under_way,
};
use crate::todo::{Action, Step};

/// The id of the run that the rebase under way belongs to.
pub fn current_id(env: &Environment) -> Option<String> {
    Note::read(&env.rebase_dir())
        .run
        .filter(|id| time_of(id).is_some())
}

pub(super) fn existing_run(env: &Environment) -> Result<Option<Run>> {
    current_id(env).map_or(Ok(None), |id| load(env, &id))
}

/// The run as it stands, with nothing stored. Its id is empty if it has no journal yet.
pub fn peek_run(repo: &Repo, situation: &Situation) -> Result<Run> {
    let Some(mut run) = existing_run(&repo.env)? else {
        let options = RunOptions {
            is_interactive: true,
            ..RunOptions::of(RebaseOptions::read(&repo.env))
        };
        let series = series_under_way(repo, situation.rebase.as_ref())?;
        return Ok(Run::new(&repo.env, RunKind::Rebase, series, options));
    };
    if let Some(rebase) = &situation.rebase {
        follow_edits(&mut run, rebase);
    }
    Ok(run)
}

/// The run, given a journal and a backup if it had none.
pub fn run_of(repo: &LockedRepo, situation: &Situation) -> Result<Run> {
    let mut run = peek_run(repo, situation)?;
    run.adopt_rebase(repo)?;
    Ok(run)
}

impl Run {
    /// Gives the rebase under way its journal and its backup, unless it has them.
    pub fn adopt_rebase(&mut self, repo: &LockedRepo) -> Result<()> {
        if !self.id.is_empty() {
            return Ok(());
        }
        self.id = new_id(repo)?;
        self.write_backup_refs(repo)?;
        self.save(repo)?;
        let dir = repo.env.rebase_dir();
        Note {
            run: Some(self.id.clone()),
            ..Note::read(&dir)
        }
        .write(repo, &dir)
    }
}

/// Takes in what `git rebase --edit-todo` changed. A line that was deleted there stays unaccounted
/// for.
fn follow_edits(run: &mut Run, rebase: &Rebase) {
    let is_as_planned = run.series().steps.ends_with(&rebase.todo)
        && run.series().steps.len() - rebase.todo.len() <= rebase.done.len();
    if rebase.bad_todo.is_none() && !is_as_planned {
        run.set_steps(&rebase.steps());
    }
}

/// Git deletes its list of done steps with the rebase. It only ever appends to that file, so a
/// second name for it keeps the record of what plain git goes on to do. Without one, the verdict
/// goes by the plan.
pub fn watch_plain_git(repo: &LockedRepo, id: &str) {
    stop_watching(repo, id);
    let _ = std::fs::hard_link(
        repo.env.sequencer_dir().path(StateFile::Done),
        SequencerDir(run_dir(&repo.env, id)).path(StateFile::Done),
    );
}

pub fn stop_watching(repo: &LockedRepo, id: &str) {
    let _ = std::fs::remove_file(SequencerDir(run_dir(&repo.env, id)).path(StateFile::Done));
}

/// Takes in the todo edits of a run that plain git completed. Here too a deleted line stays
/// unaccounted for.
pub fn follow_plain_git(repo: &Repo, run: &mut Run) {
    let mut done = SequencerDir(run_dir(&repo.env, &run.id))
        .done(repo, None)
        .unwrap_or_default();
    // A step that failed is listed again when it is made.
    done.dedup();
    let mut planned = run.series().steps.clone();
    planned.dedup();
    if !planned.starts_with(&done) {
        let named: HashSet<Id> = done.iter().filter_map(Step::commit).collect();
        planned.retain(|step| {
            step.action() == Some(Action::Drop)
                && step.commit().is_some_and(|id| !named.contains(&id))
        });
        run.set_steps(&[done, planned].concat());
    }
}

/// Whether the rebase is at the step that asks for the merge of the whole branch.
pub fn is_at_whole_branch(env: &Environment, situation: &Situation) -> bool {
    let Some([only]) = situation.active_rebase().map(|rebase| &rebase.done[..]) else {
        return false;
    };
    existing_run(env)
        .ok()
        .flatten()
        .is_some_and(|run| run.asks_for_whole_branch(Some(only)))
}
