//! Replaying as many steps as can be made in memory.

use super::driver::Driver;
use super::gate;
use crate::git::ObjectKind;
use crate::model::Result;
use crate::replay::{Replayed, Replayer, obstacle};
use crate::rewrite::Progress;
use crate::sequencer::{Handover, Task};
use crate::todo::{Action, Step};

/// How many plain steps git makes between two looks of ours. It bounds the wait for progress and for Ctrl-C.
const LONGEST_BATCH: usize = 25;

impl Driver<'_> {
    pub fn replay_in_memory(&mut self, mut progress: Progress) -> Result<Handover> {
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
        }
        let task = match turn {
            Some(before) => Task::PauseForEdit { before },
            None if finishes => Task::Finish,
            None if batch > 0 => Task::Steps(batch),
            None => Task::Pause,
        };
        Ok(Handover { progress, task })
    }
}
