//! Replaying as much of a run as can be made in memory.

use super::answered::record_answers;
use super::driver::Driver;
use super::once;
use crate::git::ObjectKind;
use crate::model::Result;
use crate::replay::{Committer, Halt, Replay, Resolver, why_git_must_commit};
use crate::rewrite::Progress;
use crate::sequencer::{Handover, Task};
use crate::todo::{Action, Step};

/// How many plain steps git makes between two looks of ours. It bounds the wait for progress and
/// for Ctrl-C.
const LONGEST_BATCH: usize = 25;

impl Driver<'_> {
    /// Replays a run that has not begun.
    pub fn replay_from_the_start(&mut self) -> Result<Handover> {
        if !once::derive_without_asking(self.repo, &mut self.run, self.auto_answers)? {
            self.put_the_question();
        }
        let series = self.run.series();
        self.replay_in_memory(Progress::new(series, series.onto))
    }

    /// Goes on from `progress` as far as it can, and says what is then left for git.
    pub fn replay_in_memory(&mut self, mut progress: Progress) -> Result<Handover> {
        if self.run.asks_for_whole_branch(progress.todo().first()) {
            self.repo
                .keep_all(self.run.facts().whole_branch, ObjectKind::Commit)?;
            return Ok(Handover {
                progress,
                task: Task::Steps(1),
            });
        }
        let (mut derivation, mut auto_answers) =
            (self.run.facts().derivation.clone(), self.auto_answers);
        let mut resolvers: Vec<&mut dyn Resolver> = vec![&mut self.known_trees, &mut auto_answers];
        if let Some(derivation) = &mut derivation {
            resolvers.push(derivation);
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
        needed.extend(record_answers(&self.repo.store, &mut self.run, replayed)?);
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
                match self.derived_tree(&progress)? {
                    Some(_) => Task::Pause,
                    None => Task::Steps(self.batch_size(&progress)?),
                }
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
                        && self.run.facts().derived_step(commit).is_none()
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
