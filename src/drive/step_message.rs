//! Giving a step's commit the message that it is owed: by the plan, by the options, or by a person.

use super::driver::{Driver, Flow};
use super::message_editor::{edit_message, message_file};
use crate::journal::Event;
use crate::model::Warning;
use crate::model::{Id, Result};
use crate::sequencer::{NewCommit, Rebase, StateFile};
use crate::todo::{Action, Step, fold_messages};

impl Driver<'_> {
    /// The run stops if a hook refuses the message.
    pub(super) fn give_owed_message(&mut self, rebase: &mut Rebase, step: &Step) -> Result<Flow> {
        let repo = self.repo;
        let (Some(id), Some(head)) = (step.replays(), repo.refs.head()?.commit) else {
            return Ok(Flow::GoOn);
        };
        let (original, made) = (repo.store.commit(id)?, repo.store.commit(head)?);
        let note = rebase.note.step.clone().unwrap_or_default();
        let is_as_replayed = made.message == original.message
            || self.run.options.rewrites_messages
                && made.message.starts_with(original.message.trim_end());
        let owed = match (
            step.action().map(|action| action.behind(&rebase.done)),
            note.before,
        ) {
            _ if self.run.facts().reworded.contains_key(&id)
                || note.closed_at.is_some()
                || note.taken_out.is_some() =>
            {
                None
            }
            // Git strips the lines that start with `#` from a squash, and has forgotten it by the
            // next `fixup -C`.
            (Some(Action::Squash), Some(before)) if !rebase.dir.has(StateFile::StoppedSha) => {
                Some(fold_messages(
                    &repo.store.commit(before)?.message,
                    [(Action::Squash, &*original.message)],
                ))
            }
            _ if is_as_replayed => self.run.series().messages.get(&id).cloned(),
            _ => None,
        };
        let (Some(message), Some(proof)) = (
            owed.filter(|owed| *owed != made.message),
            rebase.made_by_step(head),
        ) else {
            return Ok(Flow::GoOn);
        };
        let amend = NewCommit {
            amends: Some(proof),
            message: Some(&message),
            verify: !step.folds(),
            like: None,
            author: None,
            adds_trailers: brings_its_message(step, &rebase.done),
        };
        if self.try_commit(rebase, head, &amend)? == Flow::Stop {
            return Ok(Flow::Stop);
        }
        // A hook may have added to it.
        if let Some(new) = repo.refs.head()?.commit {
            self.run.record(Event::Reworded {
                commit: id,
                message: repo.store.commit(new)?.message.clone(),
            });
        }
        self.run.save(repo)?;
        Ok(Flow::GoOn)
    }

    /// Amends the step's commit where git has not done what the options ask. An older git knows no
    /// trailers, and after a pause any git may forget that it is not to fast-forward.
    pub(super) fn apply_forgotten_options(
        &mut self,
        rebase: &mut Rebase,
        step: &Step,
    ) -> Result<Flow> {
        let options = &self.run.options.git;
        if !options.remake_every_commit() || !brings_its_message(step, &rebase.done) {
            return Ok(Flow::GoOn);
        }
        let head = self.repo.refs.head()?.commit;
        let is_owed = options.leave_trailers_to_us(&self.repo.env) || head == step.commit();
        match head.and_then(|head| rebase.made_by_step(head)) {
            Some(proof) if is_owed => {
                let amend = NewCommit {
                    amends: Some(proof),
                    adds_trailers: true,
                    ..NewCommit::default()
                };
                self.try_commit(rebase, proof.commit(), &amend)
            }
            _ => Ok(Flow::GoOn),
        }
    }

    /// The stop is made first, so that the run is at it if the editor fails or we are killed.
    pub(super) fn reword_in_editor(&mut self, rebase: &mut Rebase, head: Id) -> Result<Flow> {
        let repo = self.repo;
        rebase.open_edit_stop(repo, head)?;
        let (made, Some(proof)) = (repo.store.commit(head)?, rebase.made_by_step(head)) else {
            return Ok(Flow::Stop);
        };
        let message = match edit_message(self.session, &made, &made.message) {
            Ok(message) => message,
            Err(cause) => {
                self.outcome.remarks.alert(Warning::MessageNotEdited(cause));
                return Ok(Flow::Stop);
            }
        };
        let amend = NewCommit {
            amends: Some(proof),
            message: Some(&message),
            verify: true,
            ..NewCommit::default()
        };
        if self.try_commit(rebase, head, &amend)? == Flow::Stop {
            self.outcome
                .remarks
                .warn(Warning::EditedMessageKept(message_file(&repo.env)));
            return Ok(Flow::Stop);
        }
        let head = repo.refs.head()?.commit.unwrap_or(head);
        if let Some(commit) = rebase.current().and_then(Step::commit) {
            self.run.record(Event::Reworded {
                commit,
                message: repo.store.commit(head)?.message.clone(),
            });
            self.run.save(repo)?;
        }
        rebase.close_step(repo, head).map(|()| Flow::GoOn)
    }
}

/// Whether the step's commit has the message of its own original, to which git adds trailers.
pub(super) fn brings_its_message(step: &Step, done: &[Step]) -> bool {
    step.action().is_some_and(|action| {
        !matches!(
            action.behind(done),
            Action::Fixup | Action::Squash | Action::Drop
        )
    })
}
