//! The life of one step that git stopped at: committing it, giving the user their turn, and closing it.

use super::driver::Driver;
use crate::git::{Head, LockedRepo, NewCommit, Repo, remove_if_present};
use crate::journal::Event;
use crate::model::{Commit, Id, Result};
use crate::state::{Rebase, StepNote};
use crate::todo::{Action, Step, chain_start, fold_messages};

/// Counts the next step as begun, for the steps that we make without git.
pub fn begin_next(repo: &Repo, rebase: &mut Rebase, head: Id) -> Result<()> {
    rebase
        .done
        .extend(rebase.todo.drain(..1.min(rebase.todo.len())));
    rebase.note.step = Some(StepNote {
        index: rebase.done.len(),
        before: Some(head),
        ..StepNote::default()
    });
    rebase.save(repo)
}

/// Puts the current step back, to be made again from `head`.
pub fn requeue(repo: &LockedRepo, rebase: &mut Rebase, head: Id) -> Result<()> {
    ["MERGE_HEAD", "MERGE_MODE"]
        .iter()
        .try_for_each(|name| remove_if_present(&repo.env.git_dir.join(name)))?;
    rebase.todo.splice(0..0, rebase.done.pop());
    rebase.note.step = Some(StepNote {
        index: rebase.done.len(),
        closed_at: Some(head),
        ..StepNote::default()
    });
    clear_stop(repo, rebase)?;
    rebase.save(repo)
}

/// Removes what marks a stop, so that git goes straight to the next step.
pub fn clear_stop(repo: &LockedRepo, rebase: &Rebase) -> Result<()> {
    repo.set_pseudo_refs(&[
        ("CHERRY_PICK_HEAD", None),
        ("REBASE_HEAD", None),
        ("ORIG_HEAD", Some(rebase.orig_head)),
    ])?;
    ["MERGE_MSG", "SQUASH_MSG"]
        .iter()
        .try_for_each(|name| remove_if_present(&repo.env.git_dir.join(name)))?;
    rebase.dir.clear_stop()
}

/// Makes this the stop that git makes at an `edit`.
pub fn open_turn(repo: &LockedRepo, rebase: &mut Rebase, head: Id) -> Result<()> {
    let original = rebase.current().and_then(Step::commit).unwrap_or(head);
    rebase.step_note().closed_at = None;
    rebase.save_note()?;
    clear_stop(repo, rebase)?;
    rebase
        .dir
        .write_edit_stop(original, &*repo.store.commit(head)?)?;
    repo.set_pseudo_refs(&[("REBASE_HEAD", Some(original))])
}

/// Ends the current step with HEAD as it now is.
pub fn close(repo: &LockedRepo, rebase: &mut Rebase, head: Id) -> Result<()> {
    let chain = chain_start(&rebase.done).map_or(&[][..], |start| &rebase.done[start..]);
    let members: Vec<Id> = chain.iter().filter_map(Step::replays).collect();
    let is_open = rebase
        .note
        .step
        .as_ref()
        .is_none_or(|note| note.closed_at.is_none());
    let was_recorded = members
        .last()
        .is_some_and(|&last| rebase.new_id(last).is_some())
        && !rebase.dir.has("stopped-sha");
    let makes_head = is_open
        && rebase
            .current()
            .is_some_and(|step| step.folds() || step.commits() && !was_recorded);
    let was_amended = match members.first().and_then(|&first| rebase.new_id(first)) {
        Some(made) => {
            made != head && repo.store.commit(made)?.parents == repo.store.commit(head)?.parents
        }
        None => false,
    };
    if makes_head || was_amended {
        rebase.rewritten.retain(|(old, _)| !members.contains(old));
        rebase
            .rewritten
            .extend(members.iter().map(|&old| (old, head)));
    }
    let note = rebase.step_note();
    (
        note.closed_at,
        note.failed_check,
        note.requeued,
        note.discarding,
    ) = (Some(head), None, false, None);
    clear_stop(repo, rebase)?;
    rebase.save(repo)
}

/// The message of the commit that the current step folds into. Inside a chain that plain git drove, the commit itself
/// holds git's scratch text.
pub fn target_message(repo: &Repo, rebase: &Rebase, target: &Commit) -> Result<String> {
    let is_scratch = rebase
        .dir
        .text("current-fixups")
        .is_some_and(|fixups| fixups.lines().count() > 1);
    let earlier = &rebase.done[..rebase.done.len().saturating_sub(1)];
    let Some(start) = chain_start(earlier).filter(|_| is_scratch) else {
        return Ok(target.message.clone());
    };
    let mut messages = Vec::new();
    for step in &earlier[start..] {
        if let Some(commit) = step.replays() {
            messages.push((
                step.action().unwrap_or(Action::Pick),
                repo.store.commit(commit)?.message.clone(),
            ));
        }
    }
    let first = messages.first().map_or("", |(_, message)| message);
    Ok(fold_messages(
        first,
        messages
            .iter()
            .skip(1)
            .map(|(action, message)| (*action, &**message)),
    ))
}

impl Driver<'_> {
    /// Runs `git commit` on `head`. If git will not, the step is blocked and the answer is false.
    pub fn try_commit(&mut self, rebase: &mut Rebase, head: Id, new: &NewCommit) -> Result<bool> {
        let committed =
            super::commit::commit(self.repo, &Head::detached_at(head), new, &mut self.driven);
        let Some(output) = self.unless_moved(committed)? else {
            return Ok(false);
        };
        if !output.ok() {
            rebase.step_note().git_said = Some(output.said());
            rebase.save_note()?;
            self.driven.needs_attention = true;
        }
        Ok(output.ok() && self.repo.refs.head()?.branch.is_none())
    }

    /// Commits what is staged as the current step, with its own author and message.
    pub fn commit_step(
        &mut self,
        rebase: &mut Rebase,
        head: Id,
        message: Option<&str>,
    ) -> Result<bool> {
        let repo = self.repo;
        let Some(step) = rebase.current().cloned() else {
            return Ok(true);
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
                let target = target_message(repo, rebase, &*repo.store.commit(head)?)?;
                Some(fold_messages(
                    &target,
                    [(action.behind(&rebase.done), &*own.message)],
                ))
            }
            (_, None) => super::other::prepared_message(repo),
            _ => None,
        };
        let amend = step.folds() || rebase.real(head).is_none();

        let like = original.as_deref().filter(|_| !step.folds());
        let made = self.try_commit(
            rebase,
            head,
            &NewCommit {
                amend,
                like,
                message: message.or(fallback.as_deref()),
                verify: false,
            },
        )?;
        if let (true, Some(original), Some(new)) = (made, original, repo.refs.head()?.commit) {
            self.run.record(Event::Resolved {
                commit: original.id,
                made: new,
            });
            if message.is_some() || repo.env.has_hook("prepare-commit-msg") && !step.wants_turn() {
                self.run.record(Event::Reworded {
                    commit: original.id,
                    message: repo.store.commit(new)?.message.clone(),
                });
            }
            self.run
                .save(repo)
                .and_then(|()| rebase.dir.remove("current-fixups"))?;
        }
        Ok(made)
    }

    /// The step's commit exists. Gives it the message it is owed, then stops for the user's turn or closes the step.
    /// Returns whether the run goes on.
    pub fn after_commit(&mut self, rebase: &mut Rebase, turn_is_owed: bool) -> Result<bool> {
        let repo = self.repo;
        let step = rebase.current().cloned().unwrap_or(Step::Noop);
        let has_message = self.give_owed_message(rebase, &step)?;
        let Head {
            commit: Some(head),
            branch: None,
        } = repo.refs.head()?
        else {
            return Ok(false);
        };
        let wants_message = step.wants_turn()
            && step
                .commit()
                .is_none_or(|commit| self.run.asked_message(commit).is_none());
        if !has_message || turn_is_owed && (wants_message || step.action() == Some(Action::Edit)) {
            return open_turn(repo, rebase, head).map(|()| false);
        }
        close(repo, rebase, head).map(|()| true)
    }

    /// False if a hook refused it.
    fn give_owed_message(&mut self, rebase: &mut Rebase, step: &Step) -> Result<bool> {
        let repo = self.repo;
        let (Some(id), Some(head)) = (step.replays(), repo.refs.head()?.commit) else {
            return Ok(true);
        };
        let (original, made) = (repo.store.commit(id)?, repo.store.commit(head)?);
        let note = rebase.note.step.clone().unwrap_or_default();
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
            // Git strips the lines that start with `#` from a squash, and has forgotten it by the next `fixup -C`.
            (Some(Action::Squash), Some(before)) if !rebase.dir.has("stopped-sha") => {
                Some(fold_messages(
                    &repo.store.commit(before)?.message,
                    [(Action::Squash, &*original.message)],
                ))
            }
            _ => self
                .run
                .series()
                .messages
                .get(&id)
                .filter(|_| made.message == original.message)
                .cloned(),
        };
        let Some(message) = owed.filter(|owed| *owed != made.message) else {
            return Ok(true);
        };
        if !self.try_commit(
            rebase,
            head,
            &NewCommit {
                amend: true,
                message: Some(&message),
                verify: !step.folds(),
                like: None,
            },
        )? {
            return Ok(false);
        }
        // A hook may have added to it.
        if let Some(new) = repo.refs.head()?.commit {
            self.run.record(Event::Reworded {
                commit: id,
                message: repo.store.commit(new)?.message.clone(),
            });
        }
        self.run.save(repo).map(|()| true)
    }
}
