//! Git's state together with the journal's: the run under way, and the runs that ended without being closed.

use super::ending;
use crate::{
    git::{Head, ReflogEntry, Repo, SequencerDir},
    journal::{self, Opened, Phase, Run},
    model::{Failure, Id, Result},
    state::{Note, Situation},
};

/// How far back a reflog is searched for the end of a run.
const REFLOG_DEPTH: usize = 10_000;

/// How an open run came to have no rebase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// Its refs hold where it ended.
    Completed,
    /// With plain git, or it never got going.
    Aborted,
    UndoInterrupted,
}

pub struct Standing {
    pub situation: Situation,
    /// The run of the rebase under way, if it has one.
    pub current: Option<Run>,
    /// The open runs of this worktree or this branch that have no rebase, oldest first.
    pub open: Vec<(Run, End)>,
    /// Open runs whose journal cannot be read.
    pub damaged: Vec<(String, Failure)>,
}

impl Standing {
    pub fn read(repo: &Repo) -> Result<Self> {
        let situation = Situation::read(repo)?;
        let mut standing = Self { situation, current: None, open: Vec::new(), damaged: Vec::new() };
        let (current_id, here) = (journal::current_id(repo), journal::worktree_name(repo));
        for Opened { id, worktree, run } in journal::open_runs(repo) {
            match run {
                Ok(run) if current_id.as_ref() == Some(&id) => standing.current = Some(run),
                _ if current_id.as_ref() != Some(&id) && is_under_way_elsewhere(repo, &id) => {}
                Err(failure) => standing.damaged.extend((worktree == here).then_some((id, failure))),
                Ok(mut run) => {
                    let (is_here, is_ours) = (run.worktree == here, is_on(&run, &standing.situation.head, &here));
                    if is_here || is_ours {
                        let end = end_of(repo, &mut run)?;
                        let concerns_us = if end == End::Completed { is_ours } else { is_here };
                        standing.open.extend(concerns_us.then_some((run, end)));
                    }
                }
            }
        }
        Ok(standing)
    }

    /// The run that ended on this branch and has not been found ok.
    pub fn unverified(&self) -> Option<&Run> {
        self.open
            .iter()
            .rev()
            .find(|(_, end)| *end == End::Completed)
            .map(|(run, _)| run)
            .filter(|_| self.situation.rebase.is_none())
    }

    pub fn interrupted_undo(&self) -> Option<&(Run, End)> {
        self.open.iter().find(|(_, end)| *end == End::UndoInterrupted)
    }
}

fn is_on(run: &Run, head: &Head, worktree: &str) -> bool {
    run.branch == head.branch && (run.branch.is_some() || run.worktree == worktree)
}

pub fn is_under_way_elsewhere(repo: &Repo, id: &str) -> bool {
    let linked =
        std::fs::read_dir(repo.common_dir.join("worktrees")).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut dirs = linked
        .chain([repo.common_dir.clone()])
        .flat_map(|git_dir| ["rebase-merge", "rebase-apply"].map(|name| git_dir.join(name)));
    dirs.any(|dir| Note::read(&SequencerDir(dir)).run.as_deref() == Some(id))
}

/// The newest run on the current branch whose journal can be read.
pub fn latest_run(repo: &Repo, head: &Head) -> Option<Run> {
    let here = journal::worktree_name(repo);
    let runs = || journal::run_ids(repo).into_iter().rev().filter_map(|id| journal::load(repo, &id).ok().flatten());
    runs().find(|run| is_on(run, head, &here))
}

/// Also fills in where a completed run left its refs.
pub fn end_of(repo: &Repo, run: &mut Run) -> Result<End> {
    let name = run.branch.as_deref().unwrap_or("HEAD");
    match run.phase {
        Phase::Undoing | Phase::Redoing => Ok(End::UndoInterrupted),
        // Somebody has taken it back by hand.
        Phase::Ended if run.new_tip() != Some(run.old_tip) && repo.lookup(name)? == Some(run.old_tip) => {
            Ok(End::Aborted)
        }
        Phase::Ended => {
            // A branch that was left behind may have been carried along by hand since.
            let mut now = run.clone();
            ending::find_refs(repo, &mut now, run.new_tip().unwrap_or(run.old_tip))?;
            let left = run.refs.iter_mut().zip(now.refs).filter(|(moved, _)| moved.after == moved.before);
            left.for_each(|(moved, now)| moved.after = now.after);
            Ok(End::Completed)
        }
        Phase::Running => match completed_at(repo, run)? {
            Some(tip) => {
                journal::follow_plain_git(repo, run);
                ending::find_refs(repo, run, tip).map(|()| End::Completed)
            }
            None => Ok(End::Aborted),
        },
        Phase::Verified | Phase::Aborted | Phase::Undone => Ok(End::Aborted),
    }
}

/// Where plain git ended the run, whatever was committed since. None if it did not.
fn completed_at(repo: &Repo, run: &Run) -> Result<Option<Id>> {
    let says = |entry: &ReflogEntry, word: &str| {
        entry.message.split_once(':').is_some_and(|(action, _)| action.ends_with(word))
    };
    let Some(branch) = &run.branch else {
        let log = repo.reflog("HEAD", REFLOG_DEPTH)?;
        let Some(start) = log.windows(2).position(|pair| says(&pair[0], "(start)") && pair[1].id == run.old_tip) else {
            return Ok(None);
        };
        let during: Vec<&ReflogEntry> =
            log[..=start].iter().rev().take_while(|entry| !says(entry, "checkout")).collect();
        let last_step = during.iter().rposition(|entry| entry.message.starts_with("rebase")).unwrap_or(0);
        let amends = during.iter().skip(last_step + 1).take_while(|entry| says(entry, "(amend)"));
        let tip = amends.last().or(during.get(last_step)).map(|entry| entry.id);
        return Ok(tip.filter(|&tip| tip != run.old_tip && !during.iter().any(|entry| says(entry, "(abort)"))));
    };
    let log = repo.reflog(branch, REFLOG_DEPTH)?;
    let Some(start) = log.iter().position(|entry| entry.id == run.old_tip) else {
        // With no reflog to go by, the branch's tip is all that there is.
        return Ok(log
            .iter()
            .rev()
            .find(|entry| says(entry, "(finish)"))
            .map(|entry| entry.id)
            .or(repo.lookup(branch)?.filter(|&tip| tip != run.old_tip)));
    };
    match start.checked_sub(1).map(|next| &log[next]) {
        Some(next) => {
            let is_ours = run.onto.is_none_or(|onto| {
                next.message.ends_with(&onto.to_string())
                    || repo.is_ancestor(onto, next.id).unwrap_or(false) && run.stops.is_empty()
            });
            Ok((says(next, "(finish)") && is_ours).then_some(next.id))
        }
        // The branch has not moved, which is also how a run ends that changed nothing.
        None => {
            let log = repo.reflog("HEAD", REFLOG_DEPTH)?;
            let last = log.iter().find(|entry| ["(start)", "(finish)", "(abort)"].iter().any(|word| says(entry, word)));
            Ok(last
                .filter(|last| says(last, "(finish)") && last.id == run.old_tip && !run.stops.is_empty())
                .map(|last| last.id))
        }
    }
}
