//! Answering a stop that git has made, where that needs nobody: as before, or by composing.

use super::answered::{at_each, record_reuse};
use super::driver::{Driver, Flow};
use super::proceed_guards::{ProceedRequest, guard};
use crate::conflict::{self, AnsweredAgain, PendingAnswer};
use crate::journal::memory::Disposal;
use crate::journal::{Event, RunKind};
use crate::model::{Allow, Code, Id, Result};
use crate::sequencer::{Rebase, Situation, Stop};
use crate::todo::{Step, is_lone_pick};

impl Driver<'_> {
    /// What became of this stop's commit the last time, if the call is to do the same.
    pub(super) fn known_disposal(&self, situation: &Situation) -> Result<Option<Disposal>> {
        let is_plain_pick = situation.active_rebase().is_some_and(|rebase| {
            rebase
                .current()
                .is_some_and(|step| is_lone_pick(step, &rebase.todo))
        });
        if self.auto_answers.reuses && is_plain_pick {
            conflict::known_disposal(self.repo, situation)
        } else {
            Ok(None)
        }
    }

    /// Stages every answer that can be had without asking. It goes on only if that is all of them,
    /// and the guards have nothing against those that were reused.
    pub(super) fn answer_unasked(
        &mut self,
        situation: &Situation,
        disposal: Option<Disposal>,
    ) -> Result<Flow> {
        let repo = self.repo;
        let Some(commit) = situation.incoming else {
            return Ok(Flow::Stop);
        };
        if disposal == Some(Disposal::Skipped)
            && let Some(nothing) = conflict::answer_with_nothing(repo, situation)?
        {
            return self.write_answer(nothing).map(|()| Flow::GoOn);
        }
        let mut by_rerere = conflict::replayed_by_rerere(repo)?;
        let is_ours = self.run.kind == RunKind::Rebase && !self.is_going_back;
        let again = conflict::answer_again(
            repo,
            situation,
            is_ours.then_some(&self.run),
            self.auto_answers.reuses,
        )?;
        let is_reused = again.is_some();
        let mut now = situation.clone();
        if let Some(AnsweredAgain { reuse, pending }) = again {
            by_rerere.retain(|path| !reuse.paths.contains(path));
            record_reuse(&mut self.run, commit, reuse);
            self.write_answer(pending)?;
            now = Situation::read(repo)?;
        }
        let may_compose = self.auto_answers.composes && by_rerere.is_empty();
        self.run
            .record_all(at_each(commit, by_rerere).map(Event::ResolvedByRerere));
        if matches!(now.stop, Stop::Conflicted) {
            let Some(composed) = may_compose
                .then(|| conflict::compose_all(repo, &now))
                .transpose()?
                .flatten()
            else {
                return Ok(Flow::Stop);
            };
            self.run
                .record_all(at_each(commit, composed.paths()).map(Event::AutoResolved));
            self.write_answer(composed)?;
            now = Situation::read(repo)?;
        }
        if !is_reused || matches!(now.stop, Stop::Emptied) && disposal.is_none() {
            return Ok(Flow::GoOn);
        }
        let request = ProceedRequest {
            allow: Allow(vec![(Code::EmptyCommit, None)]),
            ..ProceedRequest::default()
        };
        let cleared = guard(
            repo,
            &now,
            repo.worktree.staged_tree(now.head.commit)?,
            &request,
        );
        self.unless_refused(cleared.map(drop))
    }

    fn write_answer(&mut self, answer: PendingAnswer) -> Result<()> {
        self.run.save(self.repo)?;
        self.outcome.saved = answer.write(self.repo)?.or(self.outcome.saved.take());
        Ok(())
    }

    /// Skips the emptied commit of this stop, or keeps it, as was done before.
    pub(super) fn dispose_as_before(
        &mut self,
        rebase: &mut Rebase,
        head: Id,
        disposal: Disposal,
    ) -> Result<Flow> {
        let Some(commit) = rebase.current().and_then(Step::commit) else {
            return Ok(Flow::Stop);
        };
        if self
            .run
            .facts()
            .reused
            .iter()
            .all(|answer| answer.commit != commit)
        {
            let paths = self
                .repo
                .store
                .changes_of(commit)?
                .into_iter()
                .map(|change| change.path);
            self.run
                .record_all(at_each(commit, paths.collect()).map(Event::Reused));
        }
        match disposal {
            Disposal::Skipped => self.drop_current(rebase, head).map(|()| Flow::GoOn),
            Disposal::KeptEmpty => {
                self.run.waive(Code::EmptyCommit, Some(commit));
                self.commit_and_close(rebase, head)
            }
        }
    }
}
