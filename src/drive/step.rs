//! The life of one step that git stopped at: committing it, stopping there if the plan asks for
//! that, and closing it.

use super::driver::{Driver, Flow};
use super::emptied::drop_done;
use super::step_message::brings_its_message;
use crate::git::Head;
use crate::journal::Event;
use crate::model::{Id, Result};
use crate::sequencer::{NewCommit, Rebase, StateFile, prepared_message};
use crate::todo::{Action, Step, fold_messages, needs_message_editor};

impl Driver<'_> {
    /// Runs `git commit` on `head`. If git will not, the step is blocked and the run stops.
    pub fn try_commit(&mut self, rebase: &mut Rebase, head: Id, new: &NewCommit) -> Result<Flow> {
        let committed = super::commit::commit(
            self.repo,
            &Head::detached_at(head),
            new,
            &mut self.outcome.remarks,
        );
        let Some(output) = self.unless_moved(committed)? else {
            return Ok(Flow::Stop);
        };
        if !output.ok() {
            rebase.step_note().git_said = Some(output.said());
            rebase.save_note(self.repo)?;
            self.outcome.remarks.needs_attention = true;
            return Ok(Flow::Stop);
        }
        // Somebody may have checked out a branch meanwhile.
        Ok(if self.repo.refs.head()?.branch.is_some() {
            Flow::Stop
        } else {
            Flow::GoOn
        })
    }

    /// Commits what is staged as the current step, with its own author and message.
    pub fn commit_step(
        &mut self,
        rebase: &mut Rebase,
        head: Id,
        message: Option<&str>,
    ) -> Result<Flow> {
        let repo = self.repo;
        let Some(step) = rebase.current().cloned() else {
            return Ok(Flow::GoOn);
        };
        let original = step.commit().map(|id| repo.store.commit(id)).transpose()?;
        // Recorded first: the verdict must know of it even if we get no further than the commit.
        if let Some((commit, message)) = step.commit().zip(message) {
            self.run.record(Event::Reworded {
                commit,
                message: message.into(),
            });
            self.run.save(repo)?;
        }
        let given = step
            .commit()
            .and_then(|commit| self.run.facts().reworded.get(&commit))
            .cloned();
        let message = message.or(given.as_deref());
        let fallback = match (&step, &original) {
            (Step::Commit(action, _), Some(own)) if action.folds() => {
                let target = rebase.target_message(&repo.store, &*repo.store.commit(head)?)?;
                Some(fold_messages(
                    &target,
                    [(action.behind(&rebase.done), &*own.message)],
                ))
            }
            (_, None) => prepared_message(&repo.env),
            _ => None,
        };
        let amends = rebase.replaced_by_step(head);
        let like = if step.folds() {
            None
        } else {
            original.as_deref()
        };
        let flow = self.try_commit(
            rebase,
            head,
            &NewCommit {
                amends,
                author: None,
                like,
                message: message.or(fallback.as_deref()),
                verify: false,
                adds_trailers: brings_its_message(&step, &rebase.done),
            },
        )?;
        if flow == Flow::GoOn
            && let Some(original) = original
            && let Some(new) = repo.refs.head()?.commit
        {
            self.run.record(Event::Resolved {
                commit: original.id,
                made: new,
            });
            if message.is_some() || repo.env.has_hook("prepare-commit-msg") && !step.wants_stop() {
                self.run.record(Event::Reworded {
                    commit: original.id,
                    message: repo.store.commit(new)?.message.clone(),
                });
            }
            self.run.save(repo)?;
            rebase.dir.remove(repo, StateFile::CurrentFixups)?;
        }
        Ok(flow)
    }

    /// Commits what is staged as the current step, and does all that is owed after that.
    pub fn commit_and_close(&mut self, rebase: &mut Rebase, head: Id) -> Result<Flow> {
        match self.commit_step(rebase, head, None)? {
            Flow::GoOn => self.after_commit(rebase, true),
            Flow::Stop => Ok(Flow::Stop),
        }
    }

    /// The step's commit exists. Gives it the message it is owed, then stops where the plan asks
    /// for that or closes the step.
    pub fn after_commit(&mut self, rebase: &mut Rebase, stop_is_owed: bool) -> Result<Flow> {
        let repo = self.repo;
        let step = rebase.current().cloned().unwrap_or(Step::Noop);
        self.keep_change_id(rebase, &step)?;
        let has_message = self.give_owed_message(rebase, &step)? == Flow::GoOn
            && (!stop_is_owed || self.apply_forgotten_options(rebase, &step)? == Flow::GoOn);
        let Head {
            commit: Some(head),
            branch: None,
        } = repo.refs.head()?
        else {
            return Ok(Flow::Stop);
        };
        let is_unasked = step
            .commit()
            .is_none_or(|commit| self.run.asked_message(commit).is_none());
        let edits_messages = self.run.options.edits_messages_for(self.session.audience);
        // The message on record for a squash may be the one that we joined, which nobody has seen.
        let is_unseen = if step.folds() {
            self.message_given_for != step.commit()
        } else {
            is_unasked
        };
        if has_message
            && stop_is_owed
            && edits_messages
            && is_unseen
            && needs_message_editor(&rebase.done, &rebase.todo)
        {
            return self.reword_in_editor(rebase, head);
        }
        let wants_message = step.wants_stop() && is_unasked && !edits_messages;
        if !has_message || stop_is_owed && (wants_message || step.action() == Some(Action::Edit)) {
            rebase.open_edit_stop(repo, head)?;
            return Ok(Flow::Stop);
        }
        rebase.close_step(repo, head)?;
        Ok(Flow::GoOn)
    }

    /// Makes the current step a `drop`, with HEAD back where the step began.
    pub fn drop_current(&mut self, rebase: &mut Rebase, head: Id) -> Result<()> {
        if let Some(last) = rebase.done.len().checked_sub(1) {
            drop_done(&mut self.run, rebase, last);
        }
        self.run.save(self.repo)?;
        rebase.close_step(self.repo, head)
    }

    /// A fixup keeps the `change-id` of the commit that it goes into, since git amends that.
    fn keep_change_id(&self, rebase: &Rebase, step: &Step) -> Result<()> {
        let repo = self.repo;
        let (
            Some(original),
            Head {
                commit: Some(head),
                branch: None,
            },
        ) = (step.replays(), repo.refs.head()?)
        else {
            return Ok(());
        };
        let open_note = rebase
            .note
            .step
            .as_ref()
            .filter(|note| note.closed_at.is_none());
        let Some(before) = open_note.and_then(|note| note.before) else {
            return Ok(());
        };
        // The user may have made further commits at the stop.
        let is_its_commit =
            !step.folds() && repo.store.commit(head)?.parent() == rebase.real(before);
        match rebase.made_by_step(head) {
            Some(proof) if is_its_commit => {
                repo.restore_change_id(proof, &*repo.store.commit(original)?)
            }
            _ => Ok(()),
        }
    }
}
