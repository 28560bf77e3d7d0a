//! A rebase of git's merge backend, whoever began it.

use super::{Discarding, Handing, Note, StepNote};
use crate::git::{Repo, SequencerDir, jump_to};
use crate::model::{Code, Failure, Id, Result};
use crate::rewrite::Progress;
use crate::todo::Step;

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
        let (Some(orig_head), Some(onto), Some(name), true) = (
            dir.id("orig-head"),
            dir.id("onto"),
            dir.text("head-name"),
            dir.has("git-rebase-todo"),
        ) else {
            return Ok(None);
        };
        let todo = dir.steps(repo, "git-rebase-todo");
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
        let handed = note.handed.clone().unwrap_or_default();
        if !done.starts_with(&handed.done) {
            done.splice(0..0, handed.done);
        }
        if let Some((planned, next)) = handed.planned.zip(handed.next.as_ref()) {
            let told = done
                .iter_mut()
                .chain(&mut todo)
                .nth(next.index.saturating_sub(1));
            told.filter(|told| told.commit() == planned.commit())
                .into_iter()
                .for_each(|told| *told = planned.clone());
        }
        note.step = [note.step, handed.next]
            .into_iter()
            .flatten()
            .find(|step| step.index == done.len());
        Ok(Some(Self {
            branch: name.starts_with("refs/").then(|| name.trim_end().into()),
            fake_root: dir.id("squash-onto"),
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

    /// The rebase between two steps, with HEAD at `head`.
    pub fn progress(&self, head: Id) -> Progress {
        Progress {
            head: self.real(self.jump.unwrap_or(head)),
            steps: self.steps(),
            at: self.done.len(),
            rewritten: self.rewritten.clone(),
            carried: self.dir.carried_refs(),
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

    pub fn save_note(&self) -> Result<()> {
        self.note.write(&self.dir)
    }

    /// Writes the lists and the note, which only make sense together.
    pub fn save(&mut self, repo: &Repo) -> Result<()> {
        // The lists now say all the rest.
        self.note.handed = self.note.handed.take().map(
            |Handing {
                 begins, checkout, ..
             }| Handing {
                begins,
                checkout,
                ..Handing::default()
            },
        );
        self.dir.together(|dir| {
            dir.write_todo(repo, self.jump.map(jump_to).iter().chain(&self.todo))?;
            dir.write_done(repo, &self.done, self.todo.len())?;
            dir.write_rewritten(&self.rewritten)?;
            self.note.write(dir)
        })
    }

    pub fn begin_discarding(&mut self, verb: Discarding) -> Result<()> {
        self.step_note().discarding = Some(verb);
        self.save_note()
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
        Some(commit).filter(|_| self.fake_root != Some(commit))
    }

    /// Where the first `count` steps left HEAD.
    pub fn position_after(&self, repo: &Repo, count: usize) -> Result<Position> {
        let mut exact = true;
        for step in self.done.iter().take(count).rev() {
            let found = match step {
                Step::Break | Step::Exec(_) => {
                    exact = false;
                    continue;
                }
                Step::Reset(label) => repo.refs.label_or_revision(label)?,
                _ if !step.commits() => continue,
                _ => step.commit().and_then(|old| self.new_id(old)),
            };
            // Git records nothing for the picks that it fast-forwards at the start, nor inside a chain of fixups.
            let unrecorded = step
                .commit()
                .filter(|_| self.rewritten.is_empty() && !self.dir.has("rewritten-pending"));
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
