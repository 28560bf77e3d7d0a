//! Having git's sequencer make the steps that cannot be made in memory.

use std::collections::BTreeSet;

use super::driver::{Driver, Flow};
use super::meanwhile::Watch;
use super::{commit, ending};
use crate::checkout::{Room, Touched, in_the_way, record_stash, take_stash_away};
use crate::git::{Head, Output, Repo};
use crate::journal::{Event, FirstCheckout, aside};
use crate::model::{Failure, Id, RepoPath, Result};
use crate::plan::{self, Uncommitted};
use crate::replay::forecast;
use crate::sequencer::{Collected, GitPosition, Handover, Rebase, StepNote, Task};
use crate::todo::{Action, Step};

/// Where a run stands when git has handed it back.
pub enum AfterGit {
    /// Git has ended the rebase, and was to leave the branch at this commit.
    Finished(Option<Id>),
    /// It is between two steps, and can go on.
    Paused,
    /// It is at a stop that the plan asked for, or somebody else has moved HEAD.
    AwaitsUser,
    /// Git could not complete a step, or has left it open.
    InStep,
}

pub enum Beginning {
    Begun(AfterGit),
    /// Git has no rebase, and what was prepared for it has to be cancelled.
    Refused(Failure),
}

impl Driver<'_> {
    /// Goes on with a rebase that is between two steps.
    pub fn hand_over(&mut self, rebase: &Rebase, head: Id) -> Result<AfterGit> {
        let (repo, progress) = (self.repo, rebase.progress(head));
        let handover = match &rebase.note.step {
            // An earlier call made an `edit` in memory, and was stopped before git had checked it
            // out. Its stop comes first.
            Some(StepNote {
                before: Some(before),
                closed_at: None,
                ..
            }) if rebase.jump.is_some() => Handover {
                progress,
                task: Task::PauseForEdit {
                    before: rebase.real(*before),
                },
            },
            _ => self.replay_in_memory(progress)?,
        };
        let is_in_place = handover.progress.at == rebase.done.len() && rebase.jump.is_none();
        if handover.task == Task::Pause
            && is_in_place
            && let Some(tree) = self.derived_tree(&handover.progress)?
        {
            return Ok(
                match self.commit_derived(&mut rebase.clone(), head, tree)? {
                    Flow::GoOn => AfterGit::Paused,
                    Flow::Stop => AfterGit::AwaitsUser,
                },
            );
        }
        if handover.task == Task::Finish {
            self.run
                .set_made(handover.progress.rewritten.iter().copied());
        }
        self.run.save(repo)?;
        let written = written_by(repo, &handover, head)?;
        let Some(watch) = self.unless_moved(Watch::begin(&repo.refs, &Head::detached_at(head)))?
        else {
            return Ok(AfterGit::AwaitsUser);
        };
        self.set_aside_what_appeared(head, &written)?;
        let output = handover.resume(repo, rebase, head)?;
        watch.end(repo, &mut self.outcome.remarks)?;
        self.collect(&handover, &output)
    }

    /// Gives the run its journal and its backup, clears the working tree, and begins git's rebase
    /// as far along as `handover`.
    pub fn begin_rebase(
        &mut self,
        handover: Handover,
        uncommitted: &Uncommitted,
        upstream: Option<&str>,
    ) -> Result<Beginning> {
        let (repo, run) = (self.repo, &mut self.run);
        let has_changes = !uncommitted.dirty.is_empty();
        let stash =
            has_changes.then(|| record_stash(repo, &run.series().old_head(), &uncommitted.hidden));
        let stash = stash.transpose()?;
        run.set_autostash(stash.or(run.autostash()));
        run.create_journal(repo)?;
        let put_away = || {
            run.write_backup_refs(repo)?;
            uncommitted.room.make(repo, &run.id)?;
            if let Some(stash) = stash {
                take_stash_away(repo, &run.id, stash.commit, &uncommitted.dirty)?;
            }
            if has_changes || !uncommitted.local.falsely_modified.is_empty() {
                repo.clear_false_modifications()?;
            }
            // The commit to begin at may hold files that no step names, from an answer given before
            // `back`.
            if run.stops().is_empty() {
                return Ok(());
            }
            let touched = Touched::between(
                &repo.store,
                repo.store.tree_of(run.series().old_tip)?,
                repo.store.tree_of(handover.progress.head)?,
            )?;
            Room::now(repo, &touched)?.make(repo, &run.id)
        };
        match put_away() {
            Ok(()) => self.launch(handover, upstream),
            Err(failure) => Ok(Beginning::Refused(failure)),
        }
    }

    fn launch(&mut self, mut handover: Handover, upstream: Option<&str>) -> Result<Beginning> {
        let (repo, series) = (self.repo, self.run.series());
        let (start, old_tip) = (series.old_head(), series.old_tip);
        let launch =
            handover.prepare_launch(repo, &self.run.id, series.onto, &self.run.options.git)?;
        let written = written_by(repo, &handover, old_tip)?;
        let (first, mut watch) = (FirstCheckout::of(&repo.env, &self.run.id), None);
        let last_look = || {
            watch = Some(Watch::begin(&repo.refs, &start)?);
            self.set_aside_what_appeared(old_tip, &written)?;
            first.begin(repo, launch.checkout)
        };
        let output = match handover.launch(repo, &launch, upstream, last_look) {
            Ok(output) => output,
            Err(refusal) => return Ok(Beginning::Refused(refusal)),
        };
        if !output.ok() && !repo.env.sequencer_dir().exists() {
            // Git looks at HEAD and the files too, and its refusal would not say that they have
            // changed since we did.
            let was_checking_out = watch.is_some();
            let changed = if was_checking_out {
                repo.refs.require_head(&start).err()
            } else {
                ending::changed_meanwhile(repo, &start, &[])
            };
            return Ok(Beginning::Refused(
                changed.unwrap_or_else(|| output.failure()),
            ));
        }
        // While git's own record is there, that tells of a checkout that was cut short.
        first.end(repo)?;
        if let Some(watch) = watch {
            watch.end(repo, &mut self.outcome.remarks)?;
        }
        self.collect(&handover, &output).map(Beginning::Begun)
    }

    /// A check, a hook or another process may have made a file since the run last looked, and git
    /// overwrites ignored ones.
    pub(super) fn set_aside_what_appeared(
        &self,
        head: Id,
        written: &BTreeSet<RepoPath>,
    ) -> Result<()> {
        let found = in_the_way(self.repo, self.repo.store.tree_of(head)?, written)?;
        aside::move_away(self.repo, &self.run.id, &found)
    }

    /// Notes what git did, and closes the step that it made last.
    fn collect(&mut self, handover: &Handover, output: &Output) -> Result<AfterGit> {
        let (mut rebase, made, begun, at) = match handover.collect(self.repo, output)? {
            Collected::Finished => {
                self.outcome.remarks.git_said =
                    Some(output.said()).filter(|said| said.contains("stash") || !output.ok());
                return Ok(AfterGit::Finished(handover.progress.head));
            }
            Collected::Astray => {
                self.outcome.remarks.git_said = Some(output.said());
                return Ok(AfterGit::InStep);
            }
            Collected::UnderWay {
                rebase,
                made,
                begun,
                at,
            } => (rebase, made, begun, at),
        };
        let steps = &handover.progress.steps;
        self.outcome.engine.by_git += steps[begun].iter().filter(|step| step.commits()).count();
        if self.repo.env.has_hook("prepare-commit-msg") {
            self.note_messages_from_hook(&rebase, &steps[made])?;
        }
        Ok(match at {
            GitPosition::AfterCommit if self.after_commit(&mut rebase, true)? == Flow::Stop => {
                AfterGit::AwaitsUser
            }
            GitPosition::AfterCommit | GitPosition::BetweenSteps => AfterGit::Paused,
            GitPosition::InStep => AfterGit::InStep,
        })
    }

    /// What the hook did to the message of a pick or a fixup is reported, and is no finding.
    fn note_messages_from_hook(&mut self, rebase: &Rebase, steps: &[Step]) -> Result<()> {
        let store = &self.repo.store;
        for step in steps {
            // A squash still gets the joined messages from us, and a reword its new one.
            if let Step::Commit(action, old) = *step
                && matches!(
                    action.behind(&rebase.done),
                    Action::Pick | Action::Fixup | Action::FixupMessage
                )
                && let Some(new) = rebase.new_id(old).filter(|&new| new != old)
            {
                let made = store.commit(new)?;
                if action == Action::Pick && !self.run.options.rewrites_messages {
                    commit::report_message(
                        &made,
                        &store.commit(old)?.message,
                        &mut self.outcome.remarks,
                    );
                }
                self.run.record(Event::Reworded {
                    commit: old,
                    message: made.message.clone(),
                });
            }
        }
        Ok(())
    }
}

/// The paths at which git will write a file, if it begins at `head`.
fn written_by(repo: &Repo, handover: &Handover, head: Id) -> Result<BTreeSet<RepoPath>> {
    let (start, steps) = (handover.progress.head, handover.steps());
    // Only a new file can be taken to another path, by a folder that was renamed.
    let mut adds_files = steps.iter().any(|step| matches!(step, Step::Merge(_)));
    for commit in steps.iter().filter_map(Step::replays) {
        adds_files |= repo
            .store
            .changes_of(commit)?
            .iter()
            .any(|change| change.old.is_none());
    }
    let foreseen = if adds_files {
        forecast(repo, start, steps)?
    } else {
        Vec::new()
    };
    Ok(plan::touched_paths(repo, head, start, steps, &foreseen)?.written)
}
