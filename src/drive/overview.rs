//! Git's state together with the journal's: the run under way, and the runs that ended without
//! being closed.

use super::ended::{End, end_of};
use crate::git::{Environment, Head, Repo};
use crate::journal::{self, Opened, Phase, Run};
use crate::model::{Call, Code, Failure, Parameter, Result, VerbName};
use crate::sequencer::{Note, Operation, Situation};

pub struct Overview {
    pub situation: Situation,
    /// The run of the rebase under way, if it has one.
    pub current: Option<Run>,
    /// The open runs of this worktree or this branch that have no rebase, oldest first.
    pub open: Vec<(Run, End)>,
    /// Open runs whose journal cannot be read.
    pub damaged: Vec<(String, Failure)>,
}

impl Overview {
    pub fn read(repo: &Repo) -> Result<Self> {
        Self::read_for(repo, None)
    }

    /// With `branch`, the runs that count are those of that branch, which is about to be checked
    /// out.
    pub fn read_for(repo: &Repo, branch: Option<&Head>) -> Result<Self> {
        let situation = Situation::read(repo)?;
        let mut overview = Self {
            situation,
            current: None,
            open: Vec::new(),
            damaged: Vec::new(),
        };
        let (current_id, here) = (
            journal::current_id(&repo.env),
            journal::worktree_name(&repo.env),
        );
        for Opened { id, worktree, run } in journal::open_runs(&repo.env) {
            match run {
                Ok(run) if current_id.as_ref() == Some(&id) => overview.current = Some(run),
                _ if current_id.as_ref() != Some(&id) && is_under_way_elsewhere(&repo.env, &id) => {
                }
                Err(failure) => overview
                    .damaged
                    .extend((worktree == here).then_some((id, failure))),
                Ok(mut run) => {
                    let (is_here, is_ours) = (
                        run.worktree == here,
                        is_on(&run, branch.unwrap_or(&overview.situation.head), &here),
                    );
                    if is_here || is_ours {
                        let end = end_of(repo, &mut run)?;
                        // Such a run may have left files half moved in any worktree that has one of
                        // its branches.
                        let concerns_us = run.kind.moves_any_branch()
                            || if end == End::Completed {
                                is_ours
                            } else {
                                is_here
                            };
                        if concerns_us {
                            overview.open.push((run, end));
                        }
                    }
                }
            }
        }
        Ok(overview)
    }

    /// The run that ended on this branch and has not been found ok.
    pub fn unverified(&self) -> Option<&Run> {
        if self.situation.rebase.is_some() {
            return None;
        }
        let (run, _) = self.open.iter().rfind(|(_, end)| *end == End::Completed)?;
        Some(run)
    }

    /// The run that has lost its rebase and left HEAD detached among its commits.
    pub fn abandoned(&self) -> Option<&Run> {
        let is_free = matches!(self.situation.operation, None | Some(Operation::Unknown));
        self.open
            .iter()
            .rev()
            .find(|(_, end)| is_free && *end == End::Abandoned)
            .map(|(run, _)| run)
    }

    pub fn interrupted_undo(&self) -> Option<&(Run, End)> {
        self.open
            .iter()
            .find(|(_, end)| *end == End::UndoInterrupted)
    }

    pub fn interrupted_landing(&self) -> Option<&Run> {
        let mut open = self.open.iter();
        open.find(|(_, end)| *end == End::LandingInterrupted)
            .map(|(run, _)| run)
    }

    /// Refuses while a transaction of this worktree is half made.
    pub fn require_settled(&self) -> Result<()> {
        if let Some((run, _)) = self.interrupted_undo() {
            return Err(Failure::new(
                Code::InProgress,
                "An undo was interrupted. Complete it first.",
            )
            .next(repeat_undo(run)));
        }
        self.require_landed()
    }

    pub fn require_landed(&self) -> Result<()> {
        let message = "A run was interrupted while it moved the files and the branch. `finish` \
            tidies up, and loses nothing.";
        match self.interrupted_landing() {
            Some(_) => {
                Err(Failure::new(Code::InProgress, message).next(Call::new(VerbName::Finish)))
            }
            None => Ok(()),
        }
    }
}

fn is_on(run: &Run, head: &Head, worktree: &str) -> bool {
    run.series_of(head.branch.as_deref()).is_some()
        && (head.branch.is_some() || run.worktree == worktree)
}

pub fn is_under_way_elsewhere(env: &Environment, id: &str) -> bool {
    env.all_rebase_dirs()
        .any(|dir| Note::read(&dir).run.as_deref() == Some(id))
}

/// The runs on the current branch whose journals can be read, the newest first.
pub fn runs_on(env: &Environment, head: &Head) -> impl Iterator<Item = Run> {
    let here = journal::worktree_name(env);
    let runs = journal::run_ids(env)
        .into_iter()
        .rev()
        .filter_map(|id| journal::load(env, &id).ok().flatten());
    runs.filter(move |run| is_on(run, head, &here))
}

/// The newest run on the current branch whose journal can be read.
pub fn latest_run(env: &Environment, head: &Head) -> Option<Run> {
    runs_on(env, head).next()
}

/// The newest run that stands, and that left the branch where it is now.
pub fn run_that_left(env: &Environment, head: &Head) -> Option<Run> {
    runs_on(env, head).find(|run| {
        let left_at = run
            .series_of(head.branch.as_deref())
            .and_then(|series| run.new_tip_of(series));
        run.phase() == Phase::Verified && left_at == head.commit
    })
}

/// The call that completes an interrupted undo.
pub fn repeat_undo(run: &Run) -> Call {
    undo_call(run, run.phase() == Phase::Redoing)
}

pub fn undo_call(run: &Run, redo: bool) -> Call {
    let call = Call::new(VerbName::Undo).with(Parameter::Id, &*run.id);
    if redo {
        call.with(Parameter::Redo, true)
    } else {
        call
    }
}
