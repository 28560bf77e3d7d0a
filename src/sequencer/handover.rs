//! Giving git's sequencer the commits that were made in memory and its next task, and collecting
//! what it did.
//!
//! The steps made so far are written to `done`, `rewritten-list` and `update-refs` as git would
//! have written them. The todo then begins with a checkout of their result, has the steps that git
//! is to make, and pauses.

use std::ops::Range;

use super::dir::SequencerDir;
use super::file::StateFile;
use super::labels::{label_ref, set_labels};
use super::lists::{PAUSE, jump_to};
use super::note::{HandoverNote, Note, StepNote};
use super::options::RebaseOptions;
use super::rebase::Rebase;
use super::situation::Situation;
use super::stop::{Block, Stop};
use crate::git::{Head, LockedRepo, ObjectKind, Output};
use crate::model::{Id, Ident, Result};
use crate::rewrite::Progress;
use crate::todo::{Action, Merge, Step};

pub struct Handover {
    /// The steps that were made in memory count as done.
    pub progress: Progress,
    pub task: Task,
}

/// What git is to do once it has checked out `progress.head`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    Pause,
    /// Pause, so that the last step gets the stop that the plan asks for. `before` was HEAD before
    /// that step.
    PauseForEdit {
        before: Option<Id>,
    },
    /// Make this many steps, and pause.
    Steps(usize),
    /// End the rebase.
    Finish,
}

/// A rebase that is ready to begin.
pub struct Launch {
    /// The files that are to be copied into git's folder.
    files: SequencerDir,
    options: RebaseOptions,
    start: Id,
    /// What git will check out. That takes in the picks that it can fast-forward.
    pub checkout: Id,
}

/// What git made of a handover.
pub enum Collected {
    /// Git has ended the rebase.
    Finished,
    /// HEAD is on a branch, or the rebase is not whole.
    Astray,
    UnderWay {
        rebase: Box<Rebase>,
        /// The steps that git has completed.
        made: Range<usize>,
        /// The same, with the step that it has left open.
        begun: Range<usize>,
        at: GitPosition,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GitPosition {
    BetweenSteps,
    /// The last step has its commit, and may still be owed a message or a stop.
    AfterCommit,
    /// Git could not complete a step, or has left it open.
    InStep,
}

impl Handover {
    /// The steps that git is to make.
    pub fn steps(&self) -> &[Step] {
        match self.task {
            Task::Steps(count) => &self.progress.todo()[..count],
            _ => &[],
        }
    }

    /// Whether git will take a message from a template with comments in it.
    fn opens_editor(&self) -> bool {
        self.steps().iter().any(|step| {
            matches!(
                step,
                Step::Commit(Action::Squash, _) | Step::Merge(Merge { original: None, .. })
            )
        })
    }

    /// Gets the files of a new rebase ready, outside the repository.
    pub fn prepare_launch(
        &mut self,
        repo: &LockedRepo,
        run_id: &str,
        onto: Option<Id>,
        options: &RebaseOptions,
    ) -> Result<Launch> {
        // The process that begins the rebase has not read `squash-onto`, and does not strip a
        // template's comments.
        if matches!(self.task, Task::Steps(_)) && (onto.is_none() || self.opens_editor()) {
            self.task = Task::Pause;
        }
        let files = SequencerDir(repo.store.spare_folder()?);
        let onto = match onto {
            Some(onto) => onto,
            None => {
                let root = fake_root(repo)?;
                files.write(repo, StateFile::SquashOnto, format!("{root}\n"))?;
                root
            }
        };
        files.write(repo, StateFile::Onto, format!("{onto}\n"))?;
        options.write_beside_gits(repo, &files)?;
        let start = self.progress.head.unwrap_or(onto);
        let mut checkout = start;
        for step in self.steps() {
            match *step {
                Step::Commit(Action::Pick, id)
                    if !options.remake_every_commit()
                        && repo.store.commit(id)?.parent() == Some(checkout) =>
                {
                    checkout = id
                }
                _ => break,
            }
        }
        let handover = HandoverNote {
            begins: true,
            done: self.progress.done().to_vec(),
            checkout: Some(checkout),
            ..HandoverNote::default()
        };
        let note = Note {
            run: Some(run_id.into()),
            moves: 1,
            ..Note::default()
        };
        self.write_lists(repo, &files, None)?;
        self.completed(note, handover, files.id(StateFile::SquashOnto))
            .write(repo, &files)?;
        Ok(Launch {
            files,
            options: options.clone(),
            start,
            checkout,
        })
    }

    /// Begins the rebase. `upstream` is for the `pre-rebase` hook, and none means `--root`.
    ///
    /// `last_look` is called after that hook, before git writes anything. Its failure stops git.
    pub fn launch(
        &self,
        repo: &LockedRepo,
        launch: &Launch,
        upstream: Option<&str>,
        last_look: impl FnOnce() -> Result<()>,
    ) -> Result<Output> {
        let fake_root = launch.files.id(StateFile::SquashOnto);
        let before_git_writes = || last_look().and_then(|()| self.give_labels(repo, fake_root));
        repo.begin_rebase(
            launch.start,
            upstream,
            &launch.options,
            &launch.files,
            before_git_writes,
        )
    }

    /// Goes on with a rebase that is between two steps, with HEAD at `head`.
    pub fn resume(&self, repo: &LockedRepo, rebase: &Rebase, head: Id) -> Result<Output> {
        let jump = self.progress.head.filter(|&target| target != head);
        let handover = HandoverNote {
            checkout: jump,
            ..HandoverNote::default()
        };
        let note = self.completed(rebase.note.clone(), handover, rebase.fake_root);
        self.give_labels(repo, rebase.fake_root)?;
        rebase.dir.together(repo, |dir| {
            self.write_lists(repo, dir, jump)?;
            note.write(repo, dir)
        })?;
        repo.step_operation("rebase", "--continue", self.opens_editor())
    }

    fn give_labels(&self, repo: &LockedRepo, fake_root: Option<Id>) -> Result<()> {
        let as_ref =
            |(name, commit): (&String, &Option<Id>)| Some((label_ref(name), commit.or(fake_root)?));
        set_labels(
            repo,
            &self.progress.labels.iter().filter_map(as_ref).collect(),
        )
    }

    fn write_lists(&self, repo: &LockedRepo, dir: &SequencerDir, jump: Option<Id>) -> Result<()> {
        let (progress, steps) = (&self.progress, self.steps());
        let mut todo: Vec<Step> = jump
            .map(jump_to)
            .into_iter()
            .chain(steps.iter().map(for_git))
            .collect();
        let mut rewritten = progress.rewritten.clone();
        if self.task == Task::Finish {
            todo.push(Step::Noop);
            // The `post-rewrite` hook is told only of commits that changed.
            rewritten.retain(|(old, new)| old != new);
        } else {
            todo.extend(PAUSE);
        }
        dir.write_rewritten(repo, &rewritten)?;
        dir.write_carried_refs(repo, &progress.carried)?;
        dir.write_todo(repo, todo.iter().chain(&progress.todo()[steps.len()..]))?;
        dir.write_done(repo, progress.done(), progress.todo().len())
    }

    /// The note with enough in it for `proceed` to take over, however little git gets to do.
    fn completed(&self, note: Note, handover: HandoverNote, fake_root: Option<Id>) -> Note {
        let (index, head) = (self.progress.at, self.progress.head.or(fake_root));
        let step = match self.task {
            Task::PauseForEdit { before } => StepNote {
                index,
                before: before.or(fake_root),
                ..StepNote::default()
            },
            _ => StepNote {
                index,
                closed_at: head,
                ..StepNote::default()
            },
        };
        let first = self.steps().first();
        let handover = HandoverNote {
            next: first.map(|_| StepNote {
                index: index + 1,
                before: head,
                ..StepNote::default()
            }),
            planned: first.filter(|&step| for_git(step) != *step).cloned(),
            ..handover
        };
        Note {
            step: Some(step),
            handover: Some(handover),
            ..note
        }
    }

    /// Takes our scaffolding out of git's files again, after git has ended with `output`.
    pub fn collect(&self, repo: &LockedRepo, output: &Output) -> Result<Collected> {
        if !repo.env.sequencer_dir().exists() {
            return Ok(Collected::Finished);
        }
        let Situation {
            rebase: Some(mut rebase),
            head:
                Head {
                    commit: Some(head),
                    branch: None,
                },
            stop,
            ..
        } = Situation::read(repo)?
        else {
            return Ok(Collected::Astray);
        };
        let (steps, first) = (&self.progress.steps, self.progress.at);
        let at = rebase.done.len().clamp(first, first + self.steps().len());
        (rebase.done, rebase.todo) = (steps[..at].to_vec(), steps[at..].to_vec());
        let began_a_step = at > first;
        let is_between = if began_a_step {
            matches!(stop, Stop::Paused)
        } else {
            output.ok()
        };
        let made = first..at - usize::from(began_a_step && !is_between);
        for step in &steps[made.clone()] {
            // Git keeps no record of the picks that it fast-forwards as it begins.
            if let Step::Commit(Action::Pick, old) = *step
                && rebase.new_id(old).is_none()
            {
                rebase.rewritten.push((old, old));
            }
        }
        if !began_a_step {
            let position = Some(rebase.jump.unwrap_or(head));
            let (before, closed_at) = match self.task {
                Task::PauseForEdit { before } => (before.or(rebase.fake_root), None),
                _ => (position, position),
            };
            rebase.before = before;
            rebase.note.step = Some(StepNote {
                index: at,
                before,
                closed_at,
                ..StepNote::default()
            });
        }
        let is_blocked =
            !output.ok() && (!began_a_step || matches!(stop, Stop::Blocked(_) | Stop::Paused));
        let note = rebase.step_note();
        note.git_said = is_blocked.then(|| output.said());
        note.requeued = began_a_step && matches!(stop, Stop::Blocked(Block::StepNotMade));
        // A git that was killed, or could not write a file, may have left a checkout half made. The
        // note then stays.
        if output.code.is_some() && !is_blocked {
            rebase.note.handover = None;
        }
        rebase.save(repo)?;
        let position = if !is_between || is_blocked {
            GitPosition::InStep
        } else if began_a_step || matches!(self.task, Task::PauseForEdit { .. }) {
            GitPosition::AfterCommit
        } else {
            GitPosition::BetweenSteps
        };
        Ok(Collected::UnderWay {
            rebase: Box::new(rebase),
            made,
            begun: first..at,
            at: position,
        })
    }
}

/// The empty commit that stands in for "no parent" where a rebase makes a new root.
fn fake_root(repo: &LockedRepo) -> Result<Id> {
    let nobody = Ident::parse("root <root> 1 +0000");
    let root = repo
        .store
        .write_commit(repo.store.empty_tree(), &[], &nobody, &nobody, "")?;
    repo.keep(root, ObjectKind::Commit)?;
    Ok(root)
}

/// The commit, or the fake root where there is none.
pub fn or_fake_root(repo: &LockedRepo, commit: Option<Id>) -> Result<Id> {
    commit.map_or_else(|| fake_root(repo), Ok)
}

/// The step as git is told to make it. Where git would open an editor, we stop or give the message
/// ourselves.
fn for_git(step: &Step) -> Step {
    match step {
        Step::Commit(Action::Reword, commit) => Step::Commit(Action::Edit, *commit),
        Step::Commit(Action::FixupReword, commit) => Step::Commit(Action::FixupMessage, *commit),
        Step::Merge(merge) => Step::Merge(Merge {
            reword: false,
            ..merge.clone()
        }),
        _ => step.clone(),
    }
}
