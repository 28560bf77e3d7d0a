//! Replaying as much of a run as can be made in memory.

use super::driver::Driver;
use crate::git::ObjectKind;
use crate::journal::Run;
use crate::journal::{Event, UnaskedAnswer};
use crate::model::Id;
use crate::model::Result;
use crate::replay::{
    Committer, Compose, Halt, Replay, ReplayedStep, Resolver, StepResult, why_git_must_commit,
};
use crate::rewrite::Progress;
use crate::sequencer::{Handover, Task};
use crate::todo::{Action, Step};

/// How many plain steps git makes between two looks of ours. It bounds the wait for progress and
/// for Ctrl-C.
const LONGEST_BATCH: usize = 25;

impl Driver<'_> {
    /// Replays a run that has not begun.
    pub fn replay_from_the_start(&mut self) -> Result<Handover> {
        let series = self.run.series();
        self.replay_in_memory(Progress::new(series, series.onto))
    }

    /// Goes on from `progress` as far as it can, and says what is then left for git.
    pub fn replay_in_memory(&mut self, mut progress: Progress) -> Result<Handover> {
        let mut compose = Compose;
        let mut resolvers: Vec<&mut dyn Resolver> = vec![&mut self.known_trees];
        if self.auto_resolve {
            resolvers.push(&mut compose);
        }
        let committer = Committer::new(self.repo, &self.run, self.session.audience);
        let mut replay = Replay::new(self.repo, resolvers, Some(committer));
        let halt = replay.run(&mut progress)?;
        let replayed = replay.replayed;
        self.outcome.engine.in_memory += replayed.len();

        // Besides HEAD, these may be commits that a fixup has replaced or a `reset` has left.
        let mut needed = Vec::from_iter(progress.head);
        needed.extend(progress.carried.iter().filter_map(|carried| carried.after));
        needed.extend(progress.labels.values().flatten());
        needed.extend(record_answers(&mut self.run, replayed));
        let task = match halt {
            Halt::End => Task::Finish,
            Halt::Pause => Task::Pause,
            Halt::EditStop { before } => {
                needed.extend(before);
                Task::PauseForEdit { before }
            }
            Halt::ConflictOrEmpty => Task::Steps(1),
            Halt::NeedsGit(why) => {
                self.outcome.engine.why.get_or_insert(why);
                Task::Steps(self.batch_size(&progress)?)
            }
        };
        self.repo.keep_all(needed, ObjectKind::Commit)?;
        Ok(Handover { progress, task })
    }

    /// How many steps git can make in one go, with nothing for us to do between them.
    fn batch_size(&self, progress: &Progress) -> Result<usize> {
        let (env, options) = (&self.repo.env, &self.run.options);
        let first = progress
            .todo()
            .first()
            .and_then(Step::replays)
            .map(|id| self.repo.store.commit(id))
            .transpose()?;
        let may_fast_forward = first.is_some_and(|first| first.parent() == progress.head);
        // We have to look at each such commit.
        let may_lack_options = options.git.leave_trailers_to_us(env)
            || options.git.remake_every_commit() && may_fast_forward;
        if why_git_must_commit(env, options).is_none() || may_lack_options {
            return Ok(1);
        }
        let mut size = 0;
        for (at, step) in (progress.at..).zip(progress.todo()).take(LONGEST_BATCH) {
            let is_plain = match *step {
                Step::Commit(Action::Pick, commit) => {
                    !self.run.options.checks_step(&progress.steps, at)
                        && self.repo.store.commit(commit)?.change_id.is_none()
                }
                Step::Commit(Action::Drop, _)
                | Step::Label(_)
                | Step::Reset(_)
                | Step::UpdateRef(_) => true,
                _ => false,
            };
            if !is_plain {
                break;
            }
            size += 1;
        }
        Ok(size.max(1))
    }
}

/// Notes the conflicts that a resolver has answered, and returns the commits that hold the answers.
pub fn record_answers(run: &mut Run, replayed: Vec<ReplayedStep>) -> Vec<Id> {
    let mut answers = Vec::new();
    for ReplayedStep {
        commit,
        made,
        result,
        ..
    } in replayed
    {
        if let StepResult::Conflict(paths) = result {
            run.record_all(
                paths
                    .into_iter()
                    .map(|path| Event::AutoResolved(UnaskedAnswer { commit, path })),
            );
            run.record(Event::Resolved { commit, made });
            answers.push(made);
        }
    }
    answers
}
