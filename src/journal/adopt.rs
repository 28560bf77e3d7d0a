//! The run that belongs to the rebase under way. One that was begun by hand gets a run made from git's own files.

use std::collections::HashSet;

use super::event::Phase;
use super::folders::{new_id, run_dir, time_of};
use super::forget::forget_run;
use super::options::RunOptions;
use super::{Run, RunKind, load};
use crate::git::{Head, LockedRepo, Repo, SequencerDir};
use crate::model::{Code, Failure, Id, Result};
use crate::rewrite::{CarriedBranch, RefMove, Series};
use crate::state::{Note, Rebase, Situation};
use crate::todo::{Action, Step};

const DONE: &str = "done";

fn rebase_dir(repo: &Repo) -> SequencerDir {
    if repo.env.apply_dir().has("rebasing") {
        repo.env.apply_dir()
    } else {
        repo.env.sequencer_dir()
    }
}

/// The id of the run that the rebase under way belongs to.
pub fn current_id(repo: &Repo) -> Option<String> {
    Note::read(&rebase_dir(repo))
        .run
        .filter(|id| time_of(id).is_some())
}

pub(super) fn existing_run(repo: &Repo) -> Result<Option<Run>> {
    current_id(repo).map_or(Ok(None), |id| load(repo, &id))
}

/// The run as it stands, with nothing stored. Its id is empty if it has no journal yet.
pub fn peek_run(repo: &Repo, situation: &Situation) -> Result<Run> {
    let Some(mut run) = existing_run(repo)? else {
        return from_git(repo, situation.rebase.as_ref());
    };
    if let Some(rebase) = &situation.rebase {
        follow_edits(&mut run, rebase);
    }
    Ok(run)
}

/// The run, given a journal and a backup if it had none.
pub fn run_of(repo: &LockedRepo, situation: &Situation) -> Result<Run> {
    let mut run = peek_run(repo, situation)?;
    run.register(repo)?;
    Ok(run)
}

impl Run {
    /// Gives the rebase under way its journal and its backup, unless it has them.
    pub fn register(&mut self, repo: &LockedRepo) -> Result<()> {
        if !self.id.is_empty() {
            return Ok(());
        }
        self.id = new_id(repo)?;
        self.write_backup_refs(repo)?;
        self.save(repo)?;
        let dir = rebase_dir(repo);
        Note {
            run: Some(self.id.clone()),
            ..Note::read(&dir)
        }
        .write(&dir)
    }
}

pub fn begin_fast_forward(repo: &LockedRepo, head: &Head, tip: Id) -> Result<Run> {
    let series = Series {
        old_base: head.commit,
        onto: Some(tip),
        ..Series::at(head.branch.clone(), head.commit.unwrap_or(tip))
    };
    let mut run = Run::new(repo, RunKind::Sync, series, RunOptions::default());
    run.id = new_id(repo)?;
    if head.commit.is_some() {
        run.enter(Phase::Redoing);
        run.set_refs_left([RefMove {
            after: Some(tip),
            ..run.refs()[0].clone()
        }]);
    }
    run.save(repo).map(|()| run)
}

/// Keeps the run for `undo` if it moved a branch.
pub fn end_fast_forward(repo: &LockedRepo, run: Run, has_moved: bool) -> Result<()> {
    if !has_moved || run.new_tip().is_none() {
        return forget_run(repo, &run.id);
    }
    let mut run = run;
    run.enter(Phase::Verified);
    run.write_backup_refs(repo).and_then(|()| run.save(repo))
}

/// Takes in what `git rebase --edit-todo` changed. A line that was deleted there stays unaccounted for.
fn follow_edits(run: &mut Run, rebase: &Rebase) {
    let is_as_planned = run.series().steps.ends_with(&rebase.todo)
        && run.series().steps.len() - rebase.todo.len() <= rebase.done.len();
    if rebase.bad_todo.is_none() && !is_as_planned {
        run.set_steps(&rebase.steps());
    }
}

/// Git deletes its list of done steps with the rebase. It only ever appends to that file, so a second name for it keeps
/// the record of what plain git goes on to do. Without one, the verdict goes by the plan.
pub fn watch_plain_git(repo: &Repo, id: &str) {
    stop_watching(repo, id);
    let _ = std::fs::hard_link(
        repo.env.sequencer_dir().0.join(DONE),
        run_dir(repo, id).join(DONE),
    );
}

pub fn stop_watching(repo: &Repo, id: &str) {
    let _ = std::fs::remove_file(run_dir(repo, id).join(DONE));
}

/// Takes in the todo edits of a run that plain git completed. Here too a deleted line stays unaccounted for.
pub fn follow_plain_git(repo: &Repo, run: &mut Run) {
    let mut done = SequencerDir(run_dir(repo, &run.id))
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

fn from_git(repo: &Repo, rebase: Option<&Rebase>) -> Result<Run> {
    let dir = rebase_dir(repo);
    let (Some(old_tip), Some(onto)) = (dir.id("orig-head"), dir.id("onto")) else {
        return Err(Failure::new(
            Code::NothingInProgress,
            "No rebase is in progress.",
        ));
    };
    let branch = dir
        .text("head-name")
        .filter(|name| name.starts_with("refs/"))
        .map(|name| name.trim_end().to_owned());
    let steps = rebase.map_or_else(|| patches(&dir), |rebase| rebase.steps());
    let offered = dir
        .steps(repo, "git-rebase-todo.backup")
        .unwrap_or_default();
    let listed: HashSet<Id> = steps
        .iter()
        .chain(&offered)
        .filter_map(Step::commit)
        .collect();

    // Git does not record the upstream: the range begins with the oldest commit that it listed.
    let onto = Some(onto).filter(|&onto| dir.id("squash-onto") != Some(onto));
    let mut range = repo.store.range(old_tip, onto.as_slice())?;
    let mut floors = Vec::new();
    for &id in &listed {
        floors.extend(
            repo.store
                .commit(id)?
                .parents
                .iter()
                .filter(|parent| !listed.contains(parent)),
        );
    }
    let on_the_base: HashSet<Id> = &listed - &range.iter().copied().collect();
    if !on_the_base.is_empty() && listed.len() == on_the_base.len() + range.len() {
        range = repo.store.range(old_tip, &floors)?;
    }
    let start = range
        .iter()
        .position(|id| listed.contains(id))
        .unwrap_or(range.len());
    let originals = range.split_off(start);
    let has_merges = originals
        .iter()
        .any(|&id| repo.store.commit(id).is_ok_and(|commit| commit.is_merge()));
    let old_base = match (originals.first(), onto) {
        (Some(_), Some(onto)) if has_merges && start == 0 => {
            repo.store.merge_base(old_tip, onto)?
        }
        (Some(&first), _) => repo.store.commit(first)?.parent(),
        (None, _) => Some(old_tip),
    };

    let carried = dir
        .carried_refs()
        .into_iter()
        .map(CarriedBranch::from)
        .collect();
    let series = Series {
        old_base,
        onto,
        originals,
        steps,
        carried,
        ..Series::at(branch, old_tip)
    };
    let options = RunOptions {
        rewrites_messages: repo.env.rebase_rewrites_messages(),
        rewrites_dates: dir.has("ignore_date"),
        own_strategy: dir.has("strategy_opts")
            || dir
                .text("strategy")
                .is_some_and(|name| !matches!(name.trim(), "ort" | "recursive")),
        ..RunOptions::default()
    };
    Ok(Run::new(repo, RunKind::Rebase, series, options))
}

/// The apply backend keeps numbered mails, each beginning `From SHA`.
fn patches(dir: &SequencerDir) -> Vec<Step> {
    let commit = |number: usize| Id::parse(dir.text(&format!("{number:04}"))?.split(' ').nth(1)?);
    (1..)
        .map_while(commit)
        .map(|id| Step::Commit(Action::Pick, id))
        .collect()
}
