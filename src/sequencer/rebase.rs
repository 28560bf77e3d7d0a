//! A rebase of git's merge backend, whoever began it.

use std::collections::BTreeMap;

use super::dir::SequencerDir;
use super::file::StateFile;
use super::lists::jump_to;
use super::note::{Discarding, HandoverNote, Note, StepNote};
use super::options::RebaseOptions;
use crate::git::{LockedRepo, Refs, Repo};
use crate::model::{Code, Failure, Id, Result};
use crate::rewrite::Progress;
use crate::todo::{Step, chain_start};

#[derive(Clone, Debug)]
pub struct Rebase {
    pub dir: SequencerDir,
    /// The full name of the branch being rebased; none when it began detached.
    pub branch: Option<String>,
    pub orig_head: Id,
    pub onto: Id,
    /// The empty commit that stands in for "no parent" under `--root`.
    pub fake_root: Option<Id>,
    /// Ends with the current step.
    pub done: Vec<Step>,
    pub todo: Vec<Step>,
    pub bad_todo: Option<Failure>,
    /// Commits that were replayed in memory, count as done, and are not checked out yet.
    pub jump: Option<Id>,
    pub rewritten: Vec<(Id, Id)>,
    pub note: Note,
    /// HEAD when the current step began.
    pub before: Option<Id>,
    /// The commit that the current step made, if it then stopped for editing.
    pub made: Option<Id>,
}

/// Where some steps left HEAD, as far as git's records tell.
pub struct Position {
    pub commit: Id,
    /// False when a `break` or an `exec` may have moved HEAD since.
    pub exact: bool,
}

impl Rebase {
    /// None where there is no rebase, or too little of one to go on with.
    pub fn read(repo: &Repo) -> Result<Option<Self>> {
        let dir = repo.env.sequencer_dir();
        let is_whole = dir.has(StateFile::HeadName) && dir.has(StateFile::Todo);
        let (true, Some(orig_head), Some(onto)) = (
            is_whole,
            dir.id(StateFile::OrigHead),
            dir.id(StateFile::Onto),
        ) else {
            return Ok(None);
        };
        // Whatever is asked about this rebase has to go by the merges that it makes.
        repo.store
            .merge_with(&RebaseOptions::read(&repo.env).strategy_options);
        let todo = dir.steps(repo, StateFile::Todo);
        let lists = dir
            .done(repo, todo.as_ref().ok().and_then(|todo| todo.first()))
            .map(|done| (done, todo));
        let (mut done, mut todo, bad_todo) = match lists {
            Ok((done, Ok(todo))) => (done, todo, None),
            Ok((_, Err(failure))) | Err(failure) if failure.code != Code::InvalidTodo => {
                return Err(failure);
            }
            Ok((done, Err(failure))) => (done, Vec::new(), Some(failure)),
            Err(failure) => (Vec::new(), Vec::new(), Some(failure)),
        };
        let mut note = Note::read(&dir);
        let handover = note.handover.clone().unwrap_or_default();
        if !done.starts_with(&handover.done) {
            done.splice(0..0, handover.done);
        }
        if let Some((planned, next)) = handover.planned.zip(handover.next.as_ref()) {
            let told = done
                .iter_mut()
                .chain(&mut todo)
                .nth(next.index.saturating_sub(1));
            if let Some(told) = told
                && told.commit() == planned.commit()
            {
                *told = planned;
            }
        }
        note.step = [note.step, handover.next]
            .into_iter()
            .flatten()
            .find(|step| step.index == done.len());
        Ok(Some(Self {
            branch: dir.branch(),
            fake_root: dir.id(StateFile::SquashOnto),
            rewritten: dir.rewritten(),
            jump: dir.jump(),
            before: None,
            made: None,
            orig_head,
            onto,
            done,
            todo,
            bad_todo,
            note,
            dir,
        }))
    }

    pub fn current(&self) -> Option<&Step> {
        self.done.last()
    }

    /// Whether the current step also heads the todo, as git leaves one that it could not make.
    pub fn is_step_requeued(&self) -> bool {
        self.current().is_some() && self.current() == self.todo.first()
    }

    /// The original commit that HEAD stands for.
    pub fn owner(&self) -> Option<Id> {
        self.done[chain_start(&self.done)?].commit()
    }

    /// The rebase between two steps, with HEAD at `head`.
    pub fn progress(&self, head: Id) -> Progress {
        Progress {
            head: self.real(self.jump.unwrap_or(head)),
            steps: self.steps(),
            at: self.done.len(),
            rewritten: self.rewritten.clone(),
            carried: self.dir.carried_refs(),
            labels: BTreeMap::new(),
        }
    }

    /// All steps, done or not.
    pub fn steps(&self) -> Vec<Step> {
        [&self.done[..], &self.todo[..]].concat()
    }

    pub fn step_note(&mut self) -> &mut StepNote {
        let (index, before) = (self.done.len(), self.before);
        self.note.step.get_or_insert_with(|| StepNote {
            index,
            before,
            ..StepNote::default()
        })
    }

    pub fn save_note(&self, repo: &LockedRepo) -> Result<()> {
        self.note.write(repo, &self.dir)
    }

    /// Writes the lists and the note, which only make sense together.
    pub fn save(&mut self, repo: &LockedRepo) -> Result<()> {
        // Of a handover, only what the lists do not say is kept.

        self.note.handover = self.note.handover.take().map(
            |HandoverNote {
                 begins, checkout, ..
             }| HandoverNote {
                begins,
                checkout,
                ..HandoverNote::default()
            },
        );
        self.dir.together(repo, |dir| {
            dir.write_todo(repo, self.jump.map(jump_to).iter().chain(&self.todo))?;
            dir.write_done(repo, &self.done, self.todo.len())?;
            dir.write_rewritten(repo, &self.rewritten)?;
            self.note.write(repo, dir)
        })
    }

    pub fn begin_discarding(&mut self, repo: &LockedRepo, verb: Discarding) -> Result<()> {
        self.step_note().discarding = Some(verb);
        self.save_note(repo)
    }

    pub fn discarding(&self) -> Option<Discarding> {
        self.note.step.as_ref()?.discarding
    }

    pub fn new_id(&self, old: Id) -> Option<Id> {
        self.rewritten
            .iter()
            .rev()
            .find(|(original, _)| *original == old)
            .map(|&(_, new)| new)
    }

    /// None for the fake root, which no real commit has as its parent.
    pub fn real(&self, commit: Id) -> Option<Id> {
        (self.fake_root != Some(commit)).then_some(commit)
    }

    /// Where the steps that are done left HEAD.
    pub fn position(&self, refs: &Refs) -> Result<Position> {
        self.position_after(refs, self.done.len())
    }

    /// Where the first `count` steps left HEAD.
    pub fn position_after(&self, refs: &Refs, count: usize) -> Result<Position> {
        let mut exact = true;
        for step in self.done.iter().take(count).rev() {
            let found = match step {
                Step::Break | Step::Exec(_) => {
                    exact = false;
                    continue;
                }
                Step::Reset(label) => refs.label_or_revision(label)?,
                _ if !step.commits() => continue,
                _ => step.commit().and_then(|old| self.new_id(old)),
            };
            // Git records nothing for the picks that it fast-forwards at the start, nor inside a
            // chain of fixups.
            let has_no_record =
                self.rewritten.is_empty() && !self.dir.has(StateFile::RewrittenPending);
            let unrecorded = if has_no_record { step.commit() } else { None };
            return Ok(match found.or(unrecorded) {
                Some(commit) => Position { commit, exact },
                None => Position {
                    commit: self.onto,
                    exact: false,
                },
            });
        }
        Ok(Position {
            commit: self.onto,
            exact,
        })
    }
}
