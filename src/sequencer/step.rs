//! Keeping git's files true while we begin, put back and close its steps ourselves.

use super::amendable::Amendable;
use super::file::StateFile;
use super::note::StepNote;
use super::rebase::Rebase;
use crate::git::{LockedRepo, Store, remove_if_present};
use crate::model::{Commit, Id, Result};
use crate::todo::{Action, Step, chain_start, fold_messages};

/// What git leaves behind at a stop, and removes before the next step.
const STOP_FILES: [StateFile; 9] = [
    StateFile::Amend,
    StateFile::StoppedSha,
    StateFile::Message,
    StateFile::AuthorScript,
    StateFile::Patch,
    StateFile::CurrentFixups,
    StateFile::MessageSquash,
    StateFile::MessageFixup,
    StateFile::RewrittenPending,
];

impl Rebase {
    /// Counts the next step as begun, for the steps that we make without git.
    pub fn begin_next_step(&mut self, repo: &LockedRepo, head: Id) -> Result<()> {
        self.done.extend(self.todo.drain(..1.min(self.todo.len())));
        self.note.step = Some(StepNote {
            index: self.done.len(),
            before: Some(head),
            ..StepNote::default()
        });
        self.save(repo)
    }

    /// Puts the current step back, to be made again from `head`.
    pub fn requeue_step(&mut self, repo: &LockedRepo, head: Id) -> Result<()> {
        ["MERGE_HEAD", "MERGE_MODE"]
            .iter()
            .try_for_each(|name| remove_if_present(&repo.env.git_dir.join(name)))?;
        self.todo.splice(0..0, self.done.pop());
        self.note.step = Some(StepNote {
            index: self.done.len(),
            closed_at: Some(head),
            ..StepNote::default()
        });
        self.clear_stop(repo)?;
        self.save(repo)
    }

    /// Removes what marks a stop, so that git goes straight to the next step.
    pub fn clear_stop(&self, repo: &LockedRepo) -> Result<()> {
        repo.set_pseudo_refs(&[
            ("CHERRY_PICK_HEAD", None),
            ("REBASE_HEAD", None),
            ("ORIG_HEAD", Some(self.orig_head)),
        ])?;
        ["MERGE_MSG", "SQUASH_MSG"]
            .iter()
            .try_for_each(|name| remove_if_present(&repo.env.git_dir.join(name)))?;
        STOP_FILES
            .into_iter()
            .try_for_each(|file| self.dir.remove(repo, file))
    }

    /// Makes this the stop that git makes at an `edit`.
    pub fn open_edit_stop(&mut self, repo: &LockedRepo, head: Id) -> Result<()> {
        let original = self.current().and_then(Step::commit).unwrap_or(head);
        self.step_note().closed_at = None;
        self.save_note(repo)?;
        self.clear_stop(repo)?;
        self.write_edit_stop(repo, original, &*repo.store.commit(head)?)?;
        repo.set_pseudo_refs(&[("REBASE_HEAD", Some(original))])
    }

    /// Ends the current step with HEAD as it now is.
    pub fn close_step(&mut self, repo: &LockedRepo, head: Id) -> Result<()> {
        let chain = chain_start(&self.done).map_or(&[][..], |start| &self.done[start..]);
        let members: Vec<Id> = chain.iter().filter_map(Step::replays).collect();
        let is_open = self
            .note
            .step
            .as_ref()
            .is_none_or(|note| note.closed_at.is_none());
        let was_recorded = members
            .last()
            .is_some_and(|&last| self.new_id(last).is_some())
            && !self.dir.has(StateFile::StoppedSha);
        let makes_head = is_open
            && self
                .current()
                .is_some_and(|step| step.folds() || step.commits() && !was_recorded);
        let was_amended = match members.first().and_then(|&first| self.new_id(first)) {
            Some(made) => {
                made != head && repo.store.commit(made)?.parents == repo.store.commit(head)?.parents
            }
            None => false,
        };
        if makes_head || was_amended {
            self.rewritten.retain(|(old, _)| !members.contains(old));
            self.rewritten
                .extend(members.iter().map(|&old| (old, head)));
        }
        let note = self.step_note();
        (
            note.closed_at,
            note.failed_check,
            note.requeued,
            note.discarding,
        ) = (Some(head), None, false, None);
        self.clear_stop(repo)?;
        self.save(repo)
    }

    /// The message of the commit that the current step folds into. Inside a chain that plain git
    /// drove, the commit itself holds git's scratch text.
    pub fn target_message(&self, store: &Store, target: &Commit) -> Result<String> {
        let is_scratch = self
            .dir
            .text(StateFile::CurrentFixups)
            .is_some_and(|fixups| fixups.lines().count() > 1);
        let earlier = &self.done[..self.done.len().saturating_sub(1)];
        let (true, Some(start)) = (is_scratch, chain_start(earlier)) else {
            return Ok(target.message.clone());
        };
        let mut messages = Vec::new();
        for step in &earlier[start..] {
            if let Some(commit) = step.replays() {
                messages.push((
                    step.action().unwrap_or(Action::Pick),
                    store.commit(commit)?.message.clone(),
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

    /// Writes the files that git writes at an `edit` of `original`, now replayed as `made`.
    fn write_edit_stop(&self, repo: &LockedRepo, original: Id, made: &Commit) -> Result<()> {
        let quoted = |text: &str| format!("'{}'", text.replace('\'', r"'\''"));
        let (name, email, date) = (
            quoted(&made.author.name),
            quoted(&made.author.email),
            quoted(&made.author.git_date()),
        );
        self.dir.write(
            repo,
            StateFile::AuthorScript,
            format!("GIT_AUTHOR_NAME={name}\nGIT_AUTHOR_EMAIL={email}\nGIT_AUTHOR_DATE={date}\n"),
        )?;
        self.dir.write(repo, StateFile::Message, &made.message)?;
        self.dir
            .write(repo, StateFile::Amend, format!("{}\n", made.id))?;
        self.dir
            .write(repo, StateFile::StoppedSha, format!("{original}\n"))
    }

    /// Keeps an `edit` stop true after its commit was replaced by `made`, so that plain git can
    /// amend further.
    pub fn follow_amend(&self, repo: &LockedRepo, amended: Amendable, made: &Commit) -> Result<()> {
        match self.dir.id(StateFile::StoppedSha) {
            Some(original) if self.dir.id(StateFile::Amend) == Some(amended.commit()) => {
                self.write_edit_stop(repo, original, made)
            }
            _ => Ok(()),
        }
    }

    /// Leaves the lists as plain git needs them to go on. `first` and `last` are further steps, for
    /// after the current one and for the end of the todo.
    pub fn leave_to_plain_git(
        &self,
        repo: &LockedRepo,
        first: &[Step],
        last: Option<&Step>,
    ) -> Result<()> {
        if self.bad_todo.is_some() || self.jump.is_some() {
            return Ok(());
        }
        // An old git's list of done steps may only make sense beside the todo that it wrote.
        self.dir.write_done(repo, &self.done, self.todo.len())?;
        let is_unmade = self.note.step.as_ref().is_some_and(|note| note.requeued);
        let again = if is_unmade { self.current() } else { None };

        self.dir.write_todo(
            repo,
            again.into_iter().chain(first).chain(&self.todo).chain(last),
        )
    }
}
