//! The loop that takes a run in git's sequencer from one stop to the next.

use super::by_git::AfterGit;
use super::driver::{Driver, Flow};
use super::outcome::Outcome;
use super::{commit, ended, ending, gate, guards};
use crate::git::Head;
use crate::journal::{Event, WhenEmpty};
use crate::model::{Id, Result, Warning};
use crate::sequencer::{Block, Rebase, Situation, Stop};
use crate::todo::{Step, is_lone_pick};

impl Driver<'_> {
    /// Goes on from between two steps, until a stop or the end.
    pub fn run_to_next_stop(mut self) -> Result<Outcome> {
        loop {
            self.session.arrivals.borrow_mut().look(&self.repo.refs)?;
            let situation = Situation::read(self.repo)?;
            let (mut rebase, head) = situation.require_rebase()?;
            if self.session.audience.cancel.is_requested() {
                self.outcome.remarks.warn(Warning::Interrupted);
                self.outcome.remarks.needs_attention = true;
                return self.stop();
            }
            if matches!(situation.stop, Stop::Blocked(Block::HeadMoved { .. }))
                || self.take_the_answer(&situation, &mut rebase, head)? == Flow::Stop
                || gate::pass(&mut self, &mut rebase, head)? == Flow::Stop
            {
                return self.stop();
            }
            let orphans = guards::orphaned_fixups(&self.repo.refs, &rebase, head)?;
            if !orphans.is_empty() {
                self.outcome.remarks.warn(Warning::OrphanedFixups(
                    self.repo.store.commit_refs(&orphans)?,
                ));
                self.outcome.remarks.needs_attention = true;
                return self.stop();
            }
            let flow = match rebase.todo.first().cloned() {
                Some(Step::Break) if rebase.jump.is_none() => {
                    rebase.begin_next_step(self.repo, head)?;
                    Flow::Stop
                }
                Some(Step::Exec(command)) if rebase.jump.is_none() => {
                    rebase.begin_next_step(self.repo, head)?;
                    gate::exec(&mut self, &command)?
                }
                _ => match self.hand_over(&rebase, head)? {
                    AfterGit::Finished(tip) => return self.conclude(tip),
                    AfterGit::Paused => Flow::GoOn,
                    AfterGit::AwaitsUser => Flow::Stop,
                    AfterGit::InStep => self.take_stop()?,
                },
            };
            if flow == Flow::Stop {
                return self.stop();
            }
        }
    }

    /// Carries on from whatever git was left at.
    pub fn take_over_from_git(mut self, after_git: AfterGit) -> Result<Outcome> {
        match after_git {
            AfterGit::Finished(tip) => self.conclude(tip),
            AfterGit::AwaitsUser => self.stop(),
            AfterGit::Paused => self.run_to_next_stop(),
            AfterGit::InStep => {
                let flow = self.take_stop()?;
                self.go_on_or_stop(flow)
            }
        }
    }

    pub fn go_on_or_stop(self, flow: Flow) -> Result<Outcome> {
        match flow {
            Flow::GoOn => self.run_to_next_stop(),
            Flow::Stop => self.stop(),
        }
    }

    /// Goes past the stop that git has made, if that needs nobody.
    fn take_stop(&mut self) -> Result<Flow> {
        let mut situation = Situation::read(self.repo)?;
        let had_conflict = matches!(situation.stop, Stop::Conflicted);
        let disposal = self.known_disposal(&situation)?;
        if had_conflict {
            if self.answer_unasked(&situation, disposal)? == Flow::Stop {
                return Ok(Flow::Stop);
            }
            situation = Situation::read(self.repo)?;
        }
        let (mut rebase, head) = situation.require_rebase()?;
        if let (Stop::Emptied, Some(disposal)) = (&situation.stop, disposal) {
            return self.dispose_as_before(&mut rebase, head, disposal);
        }
        match situation.stop {
            Stop::Resolved => self.commit_and_close(&mut rebase, head),
            Stop::Applied => self.after_commit(&mut rebase, true),
            Stop::Emptied if !had_conflict => self.settle_empty_commit(&mut rebase, head),
            // New attributes can make a file look modified the moment that git has checked it out.
            Stop::Blocked(Block::Halted | Block::StepNotMade) => {
                let is_first_try = self.retried.replace((rebase.done.len(), head))
                    != Some((rebase.done.len(), head));
                if !is_first_try || !self.repo.clear_false_modifications()? {
                    return Ok(Flow::Stop);
                }
                rebase.step_note().git_said = None;
                rebase.save_note(self.repo)?;
                self.resume_between_steps(&situation, &mut rebase, head)
            }
            _ => Ok(Flow::Stop),
        }
    }

    /// Does as `--empty` says with a commit that merged cleanly and has nothing left to change.
    fn settle_empty_commit(&mut self, rebase: &mut Rebase, head: Id) -> Result<Flow> {
        let Some(&Step::Commit(action, commit)) = rebase.current().filter(|step| !step.folds())
        else {
            return Ok(Flow::Stop);
        };
        match self.run.options.empty {
            WhenEmpty::Keep => self.commit_and_close(rebase, head),
            WhenEmpty::Drop if is_lone_pick(&Step::Commit(action, commit), &rebase.todo) => {
                self.run.record(Event::DroppedAsEmpty(commit));
                self.drop_current(rebase, head).map(|()| Flow::GoOn)
            }
            WhenEmpty::Drop | WhenEmpty::Stop => Ok(Flow::Stop),
        }
    }

    /// Gets ready to go on from between two steps, or from one that git did not make.
    pub fn resume_between_steps(
        &mut self,
        situation: &Situation,
        rebase: &mut Rebase,
        head: Id,
    ) -> Result<Flow> {
        match situation.stop {
            Stop::Blocked(Block::StepNotMade) => {
                rebase.requeue_step(self.repo, head)?;
                Ok(Flow::GoOn)
            }
            Stop::Blocked(Block::Halted) if rebase.jump.is_some() => Ok(Flow::GoOn),
            _ => {
                // Git made the commit and we were stopped before making its `edit` stop.
                let note = situation
                    .rebase
                    .as_ref()
                    .and_then(|rebase| rebase.note.step.as_ref());
                self.after_commit(rebase, note.is_some_and(|note| note.closed_at.is_none()))
            }
        }
    }

    /// Git has finished the rebase, and was to leave the branch at `planned`.
    fn conclude(mut self, planned: Option<Id>) -> Result<Outcome> {
        let (repo, head) = (self.repo, self.repo.refs.head()?);
        let series = self.run.series();
        // What `post-rewrite` does to the branch is part of the run. What anybody else has done
        // since is not.
        let is_as_left = head.branch == series.branch
            && (head.commit == planned || repo.env.has_hook("post-rewrite"));
        let finished = if is_as_left {
            None
        } else {
            ended::finished_at(&repo.refs, &self.run)?
        };
        let tip = finished.or(head.commit).unwrap_or(series.old_tip);
        if let Err(cause) = repo.refs.require_head(&Head {
            commit: Some(tip),
            branch: series.branch.clone(),
        }) {
            self.outcome
                .remarks
                .warn(Warning::HeadMovedAfterRun { cause, tip });
        }
        if ["post-checkout", "post-commit", "post-rewrite"]
            .iter()
            .any(|hook| repo.env.has_hook(hook))
        {
            commit::report_files(
                &repo.worktree.local_changes()?.paths(),
                &mut self.outcome.remarks,
            );
        }
        self.observe()?;
        ending::record_end(repo, &mut self.run, tip)?;
        ending::conclude(repo, self.run, None, self.outcome)
    }
}
