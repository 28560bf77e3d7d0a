//! The state of one call that moves a run.
//!
//! Its methods are in the file of their job: `in_memory`, `direct`, `by_git`, `course`, `unasked`,
//! `once`, `step`, `step_message`, `switch` and `park`.

use super::outcome::Outcome;
use super::session::Session;
use crate::git::LockedRepo;
use crate::journal::{self, CheckMode, CheckPlan, Event, Run};
use crate::model::{Code, Id, Result, Warning};
use crate::replay::{AutoAnswers, KnownTrees};
use crate::sequencer::{Rebase, StateFile};

/// What becomes of a run after one part of a call.
#[must_use]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    GoOn,
    /// The call ends here, and leaves the rebase stopped.
    Stop,
}

pub struct Driver<'a> {
    pub session: &'a Session<'a>,
    pub repo: &'a LockedRepo,
    pub run: Run,
    pub outcome: Outcome,
    pub auto_answers: AutoAnswers,
    /// The call is to come to a stop again, so it answers nothing by itself.
    pub is_going_back: bool,
    pub known_trees: KnownTrees,
    /// The commit whose message this call was given.
    pub message_given_for: Option<Id>,
    /// How many steps were done, and where HEAD was, when git was last given a second try.
    pub retried: Option<(usize, Id)>,
}

impl<'a> Driver<'a> {
    pub fn new(session: &'a Session<'a>, run: Run) -> Self {
        Self {
            session,
            repo: session.repo,
            auto_answers: AutoAnswers::of(&run.options),
            is_going_back: false,
            run,
            outcome: Outcome::default(),
            known_trees: KnownTrees::default(),
            message_given_for: None,
            retried: None,
        }
    }

    /// Takes over a stopped rebase, once every guard has let the call through.
    pub fn resume(session: &'a Session<'a>, mut run: Run, rebase: &mut Rebase) -> Result<Self> {
        let had_stash = run.autostash().is_some_and(|stash| stash.with_git);
        run.set_stash_with_git(false);
        if run.id.is_empty() {
            run.adopt_rebase(session.repo)
        } else {
            run.save(session.repo)
        }?;
        journal::stop_watching(session.repo, &run.id);
        if had_stash {
            rebase.dir.remove(session.repo, StateFile::Autostash)?;
        }
        rebase.note.run = Some(run.id.clone());
        rebase.note.moves = rebase.note.moves.saturating_add(1);
        rebase.step_note().git_said = None;
        rebase.save_note(session.repo)?;
        Ok(Self::new(session, run))
    }

    /// Once a call has changed something, a HEAD that somebody else moved is a stop and no longer a
    /// refusal.
    pub fn unless_moved<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(moved) if moved.code == Code::HeadMoved => {
                self.outcome.remarks.alert(Warning::HeadMoved(moved));
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Likewise, what a guard has against an answer that is already given is a stop.
    pub fn unless_refused(&mut self, guarded: Result<()>) -> Result<Flow> {
        match guarded {
            Err(refusal) if refusal.code.is_refusal() => {
                self.outcome.remarks.alert(Warning::NotProceeded(refusal));
                Ok(Flow::Stop)
            }
            guarded => guarded.map(|()| Flow::GoOn),
        }
    }

    /// The check that halts nothing, if the run has one.
    pub fn observing_check(&self) -> Option<&CheckPlan> {
        self.run
            .options
            .check
            .as_ref()
            .filter(|plan| plan.mode == CheckMode::Observe)
    }

    /// Runs that check, as is done at each stop and at the end. Returns whether the log has grown.
    pub fn observe(&mut self) -> Result<bool> {
        let (repo, audience) = (self.repo, self.session.audience);
        let is_due = self.outcome.check.is_none() && !audience.cancel.is_requested();
        let (true, Some(plan)) = (is_due, self.observing_check()) else {
            return Ok(false);
        };
        // At a conflict the files are those of no commit.
        let is_clean = repo.worktree.local_changes()?.paths().is_empty();
        let tree = repo.store.tree_of(repo.refs.head()?.commit)?;
        self.outcome.check = Some(super::check::run(
            &repo.env,
            audience,
            &plan.command,
            plan.timeout_seconds,
        )?);
        let counts = is_clean && !audience.cancel.is_requested();
        self.run.record_all(counts.then_some(Event::Observed(tree)));
        Ok(counts)
    }
}
