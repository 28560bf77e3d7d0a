//! Replaying what can be replayed in memory, and giving git the result with the next steps that need it.

use std::collections::BTreeSet;

use super::driver::Driver;
use super::meanwhile::Watch;
use super::{commit, gate};
use crate::git::{Head, ObjectKind, Output, PAUSE, Repo, SequencerDir, jump_to};
use crate::journal::{self, Event, FirstCheckout, aside};
use crate::model::{Code, Failure, Id, Ident, RepoPath, Result, list};
use crate::plan;
use crate::replay::{Replayed, Replayer, forecast, obstacle};
use crate::rewrite::Progress;
use crate::state::{Block, Handing, Note, Rebase, Situation, StepNote, Stop};
use crate::todo::{Action, Merge, Step};

/// How many plain steps git makes between two looks of ours. It bounds the wait for progress and for Ctrl-C.
const LONGEST_BATCH: usize = 25;

pub enum Handed {
    /// Git has ended the rebase, and was to leave the branch at this commit.
    Finished(Option<Id>),
    /// Between two steps.
    Paused,
    /// At a stop that the plan asked for, or where somebody else has moved HEAD.
    Turn,
    /// At a step that git could not complete, or left open.
    Stopped,
}

pub struct Handoff {
    /// With the steps made in memory counted as done.
    pub progress: Progress,
    /// How many further steps git is to make.
    batch: usize,
    /// The last step made in memory owes the user a stop; this was HEAD before it.
    turn: Option<Option<Id>>,
    finishes: bool,
}

/// The step as git is told to make it. Where git would open an editor, we stop or give the message ourselves.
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

impl Handoff {
    /// Makes no step: git only checks out `progress.head`.
    pub fn standing_at(progress: Progress) -> Self {
        Self {
            progress,
            batch: 0,
            turn: None,
            finishes: false,
        }
    }

    fn steps(&self) -> &[Step] {
        &self.progress.todo()[..self.batch]
    }

    /// The paths at which git will write a file, if it begins at `head`.
    fn written(&self, repo: &Repo, head: Id) -> Result<BTreeSet<RepoPath>> {
        // Only a new file can be taken to another path, by a folder that was renamed.
        let mut adds_files = self
            .steps()
            .iter()
            .any(|step| matches!(step, Step::Merge(_)));
        for commit in self.steps().iter().filter_map(Step::replays) {
            adds_files |= repo
                .store
                .changes_of(commit)?
                .iter()
                .any(|change| change.old.is_none());
        }
        let foreseen = if adds_files {
            forecast(repo, self.progress.head, self.steps())?
        } else {
            Vec::new()
        };
        Ok(plan::touched_paths(repo, head, self.progress.head, self.steps(), &foreseen)?.written)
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
}

impl Driver<'_> {
    pub fn replay_in_memory(&mut self, mut progress: Progress) -> Result<Handoff> {
        let (audience, engine) = (self.session.audience, &mut self.driven.engine);
        let mut replayer = Replayer::new(self.repo, &self.run, &self.answers);
        let (mut batch, mut turn) = (0, None);
        while let Some(step) = progress
            .todo()
            .first()
            .cloned()
            .filter(|_| turn.is_none() && !audience.cancel.is_requested())
        {
            audience.watcher.progress(
                progress.at,
                progress.steps.len(),
                &self.repo.store.todo_line(&step)?,
            );
            let is_gated = |at: usize| gate::applies(&self.run, &progress.steps, at);
            let before = progress.head;
            let replayed = match step {
                _ if step.commits() && is_gated(progress.at) => {
                    Replayed::NeedsGit(Some("the check needs a checkout of each commit".into()))
                }
                _ => replayer.apply(&step, &mut progress)?,
            };
            match replayed {
                Replayed::Done => {}
                Replayed::Turn => turn = Some(before),
                Replayed::NeedsGit(_) if matches!(step, Step::Exec(_) | Step::Break) => break,
                Replayed::NeedsGit(why) => {
                    let is_plain = |&at: &usize| match progress.steps[at] {
                        Step::Commit(Action::Pick, _) => {
                            !gate::applies(&self.run, &progress.steps, at)
                        }
                        Step::Commit(Action::Drop, _)
                        | Step::Label(_)
                        | Step::Reset(_)
                        | Step::UpdateRef(_) => true,
                        _ => false,
                    };
                    let most = if why.is_some() && obstacle(self.repo, &self.run).is_some() {
                        LONGEST_BATCH
                    } else {
                        1
                    };
                    batch = (progress.at..progress.steps.len())
                        .take(most)
                        .take_while(is_plain)
                        .count()
                        .max(1);
                    engine.why = engine.why.take().or(why);
                    break;
                }
            }
            engine.in_memory += usize::from(step.commits());
            progress.at += 1;
        }
        // The target of a fixup is no ancestor of the result, and a stop or an `update-ref` there refers to it.
        let carried = progress.carried.iter().filter_map(|carried| carried.after);
        for commit in progress
            .head
            .into_iter()
            .chain(turn.flatten())
            .chain(carried)
        {
            self.repo.keep(commit, ObjectKind::Commit)?;
        }
        let finishes = progress.todo().is_empty() && turn.is_none();
        if finishes {
            self.run.set_made(progress.rewritten.iter().copied());
            // The hook is told only of commits that changed.
            progress.rewritten.retain(|(old, new)| old != new);
        }
        Ok(Handoff {
            progress,
            batch,
            turn,
            finishes,
        })
    }

    /// The note says enough for `proceed` to take over, whether or not git gets to do any of it.
    fn write(
        &self,
        dir: &SequencerDir,
        handoff: &Handoff,
        rebase: Option<&Rebase>,
        checkout: Option<Id>,
    ) -> Result<()> {
        let jump = checkout.filter(|_| rebase.is_some());
        let progress = &handoff.progress;
        let mut todo: Vec<Step> = jump
            .map(jump_to)
            .into_iter()
            .chain(handoff.steps().iter().map(for_git))
            .collect();
        todo.extend_from_slice(if handoff.finishes {
            &[Step::Noop]
        } else {
            &PAUSE
        });
        dir.write_rewritten(&progress.rewritten)?;
        dir.write_carried_refs(self.repo, &progress.carried)?;
        dir.write_todo(
            self.repo,
            todo.iter().chain(&progress.todo()[handoff.batch..]),
        )?;
        dir.write_done(self.repo, progress.done(), progress.todo().len())?;
        let real = |head: Option<Id>| {
            head.or_else(|| rebase.map_or(dir, |rebase| &rebase.dir).id("squash-onto"))
        };
        let step = match handoff.turn {
            Some(before) => StepNote {
                index: progress.at,
                before: real(before),
                ..StepNote::default()
            },
            None => StepNote {
                index: progress.at,
                closed_at: real(progress.head),
                ..StepNote::default()
            },
        };
        let first = handoff.steps().first();
        let handed = Handing {
            begins: rebase.is_none(),
            done: if rebase.is_none() {
                progress.done().to_vec()
            } else {
                Vec::new()
            },
            checkout,
            next: first.map(|_| StepNote {
                index: progress.at + 1,
                before: real(progress.head),
                ..StepNote::default()
            }),
            planned: first.filter(|&step| for_git(step) != *step).cloned(),
        };
        let note = rebase.map_or(
            Note {
                moves: 1,
                ..Note::default()
            },
            |rebase| rebase.note.clone(),
        );
        Note {
            run: Some(self.run.id.clone()),
            step: Some(step),
            handed: Some(handed),
            ..note
        }
        .write(dir)
    }

    /// Goes on with a rebase that is between two steps.
    pub fn hand_over(&mut self, rebase: &Rebase, progress: Progress, head: Id) -> Result<Handed> {
        // A jump that was never made may lead to a stop that is still owed.
        let open = rebase
            .note
            .step
            .as_ref()
            .filter(|note| rebase.jump.is_some() && note.closed_at.is_none());
        let handoff = match open.and_then(|note| note.before) {
            Some(before) => Handoff {
                turn: Some(rebase.real(before)),
                ..Handoff::standing_at(progress)
            },
            None => self.replay_in_memory(progress)?,
        };
        if handoff.finishes {
            self.run.save(self.repo)?;
        }
        let jump = handoff.progress.head.filter(|&target| target != head);
        let written = handoff.written(self.repo, head)?;
        let Some(watch) = self.unless_moved(Watch::begin(self.repo, &Head::detached_at(head)))?
        else {
            return Ok(Handed::Turn);
        };
        self.set_aside_what_appeared(head, &written)?;
        rebase
            .dir
            .together(|dir| self.write(dir, &handoff, Some(rebase), jump))?;
        let output = self
            .repo
            .step_operation("rebase", "--continue", handoff.opens_editor())?;
        watch.end(self.repo, &mut self.driven)?;
        self.take_back(&handoff, &output)
    }

    /// A check, a hook or another process may have made a file since the run last looked, and git overwrites ignored ones.
    fn set_aside_what_appeared(&self, head: Id, written: &BTreeSet<RepoPath>) -> Result<()> {
        let found = journal::in_the_way(self.repo, self.repo.store.tree_of(head)?, written)?;
        aside::move_away(self.repo, &self.run.id, &found)
    }

    /// Begins git's rebase, already as far along as `handoff`. The inner error says why it did not begin.
    pub fn launch(
        &mut self,
        mut handoff: Handoff,
        upstream: Option<&str>,
    ) -> Result<Result<Handed>> {
        let state = self.repo.spare_sequencer_dir()?;
        let onto = match self.run.series().onto {
            Some(onto) => onto,
            None => {
                let nobody = Ident::parse("root <root> 1 +0000");
                let fake_root = self.repo.store.write_commit(
                    self.repo.store.empty_tree(),
                    &[],
                    &nobody,
                    &nobody,
                    "",
                )?;
                self.repo.keep(fake_root, ObjectKind::Commit)?;
                state
                    .write("squash-onto", format!("{fake_root}\n"))
                    .map(|()| fake_root)?
            }
        };
        state.write("onto", format!("{onto}\n"))?;
        // The process that begins the rebase has not read `squash-onto`, and does not strip a template's comments.
        if self.run.series().onto.is_none() || handoff.opens_editor() {
            handoff.batch = 0;
        }
        // Git's first checkout takes in the picks that it can fast-forward.
        let mut checkout = handoff.progress.head.unwrap_or(onto);
        for step in handoff.steps() {
            match *step {
                Step::Commit(Action::Pick, id)
                    if self.repo.store.commit(id)?.parent() == Some(checkout) =>
                {
                    checkout = id
                }
                _ => break,
            }
        }
        self.write(&state, &handoff, None, Some(checkout))?;
        let (repo, start, mut watch) = (self.repo, self.run.series().old_head(), None);
        let (written, first) = (
            handoff.written(repo, self.run.series().old_tip)?,
            FirstCheckout::of(repo, &self.run.id),
        );
        let last_look = || {
            watch = Some(Watch::begin(repo, &start)?);
            self.set_aside_what_appeared(self.run.series().old_tip, &written)
                .and_then(|()| first.begin(checkout))
        };
        let output = match repo.begin_rebase(
            handoff.progress.head.unwrap_or(onto),
            upstream,
            &state,
            last_look,
        ) {
            Ok(output) => output,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let has_finished = || {
            Ok::<_, Failure>(
                handoff.finishes
                    && checkout != self.run.series().old_tip
                    && repo.refs.head()?.commit == Some(checkout),
            )
        };
        if !output.ok() && !repo.env.sequencer_dir().0.exists() && !has_finished()? {
            return Ok(Err(why_not_begun(repo, &start, &output, watch.is_some())));
        }
        // While git's own record is there, that tells of a checkout that was cut short.
        first.end()?;
        watch
            .map(|watch| watch.end(repo, &mut self.driven))
            .transpose()?;
        self.take_back(&handoff, &output).map(Ok)
    }

    /// Removes our scaffolding from git's files, and notes what git did.
    fn take_back(&mut self, handoff: &Handoff, output: &Output) -> Result<Handed> {
        let repo = self.repo;
        if !repo.env.sequencer_dir().0.exists() {
            self.driven.git_said =
                Some(output.said()).filter(|said| said.contains("stash") || !output.ok());
            return Ok(Handed::Finished(handoff.progress.head));
        }
        let situation = Situation::read(repo)?;
        let (Some(mut rebase), Some(head), None) = (
            situation.rebase,
            situation.head.commit,
            situation.head.branch,
        ) else {
            self.driven.git_said = Some(output.said());
            return Ok(Handed::Stopped);
        };
        let (steps, first) = (&handoff.progress.steps, handoff.progress.at);
        let at = rebase.done.len().clamp(first, first + handoff.batch);
        (rebase.done, rebase.todo) = (steps[..at].to_vec(), steps[at..].to_vec());
        let is_between =
            matches!(situation.stop, Stop::Paused) && at > first || output.ok() && at == first;
        for step in &steps[first..at - usize::from(at > first && !is_between)] {
            self.note_made_by_git(&mut rebase, step)?;
        }
        self.driven.engine.by_git += steps[first..at]
            .iter()
            .filter(|step| step.commits())
            .count();
        if at == first {
            let closed_at = handoff
                .turn
                .is_none()
                .then_some(rebase.jump.unwrap_or(head));
            let before = handoff
                .turn
                .and_then(|before| before.or(rebase.fake_root))
                .or(closed_at);
            (rebase.before, rebase.note.step) = (
                before,
                Some(StepNote {
                    index: at,
                    before,
                    closed_at,
                    ..StepNote::default()
                }),
            );
        }
        let is_blocked = !output.ok()
            && (at == first || matches!(situation.stop, Stop::Blocked(_) | Stop::Paused));
        let note = rebase.step_note();
        note.git_said = is_blocked.then(|| output.said());
        note.requeued = at > first && matches!(situation.stop, Stop::Blocked(Block::StepNotMade));
        // A git that was killed, or could not write a file, may have left a checkout half made.
        rebase
            .note
            .handed
            .take_if(|_| output.code.is_some() && !is_blocked);
        rebase.save(repo)?;
        let is_unfinished = is_between && !is_blocked && (at > first || handoff.turn.is_some());
        Ok(match () {
            () if is_unfinished && self.after_commit(&mut rebase, true)? => Handed::Paused,
            () if is_between && !is_blocked && !is_unfinished => Handed::Paused,
            () if is_unfinished => Handed::Turn,
            () => Handed::Stopped,
        })
    }

    fn note_made_by_git(&mut self, rebase: &mut Rebase, step: &Step) -> Result<()> {
        let Step::Commit(Action::Pick, old) = *step else {
            return Ok(());
        };
        match rebase.new_id(old) {
            // Git keeps no record of the picks that it fast-forwards as it begins.
            None => rebase.rewritten.push((old, old)),
            Some(new) if self.repo.env.has_hook("prepare-commit-msg") => {
                let made = self.repo.store.commit(new)?;
                if !self.repo.env.rebase_rewrites_messages() {
                    commit::report_message(
                        &made,
                        &self.repo.store.commit(old)?.message,
                        &mut self.driven,
                    );
                }
                self.run.record(Event::Reworded {
                    commit: old,
                    message: made.message.clone(),
                });
            }
            Some(_) => {}
        }
        Ok(())
    }
}

/// Git looks at HEAD and the files too, and its refusal would not say that they have changed since we did.
fn why_not_begun(repo: &Repo, start: &Head, output: &Output, was_checking_out: bool) -> Failure {
    if let Err(moved) = repo.refs.require_head(start) {
        return moved;
    }
    match repo.worktree.local_changes().map(|changes| changes.paths()) {
        Ok(saved) if !saved.is_empty() && !was_checking_out => {
            let message = format!(
                "Another process or a hook has changed {} meanwhile, so nothing was started.",
                list(&saved)
            );
            Failure::new(Code::DirtyWorktree, message).fact("paths", saved)
        }
        _ => output.failure(),
    }
}
