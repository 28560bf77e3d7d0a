//! The loop that takes a run from one stop to the next.

use super::by_git::AfterGit;
use super::{Driven, Session, commit, ended, ending, gate, guards};
use crate::conflict;
use crate::git::{Head, LockedRepo};
use crate::journal::aside::{self, Slot};
use crate::journal::{self, CheckMode, Event, Run, UnaskedAnswer};
use crate::model::{Code, Id, Result, Warning, shell_word};
use crate::replay::Answers;
use crate::sequencer::{Block, RETURN_FILES_MARK, Rebase, Situation, StateFile, Stop};
use crate::todo::Step;

/// A todo line reaches the shell as one argument, and systems limit that.
const LONGEST_COMMAND: usize = 100_000;

pub struct Driver<'a> {
    pub session: &'a Session<'a>,
    pub repo: &'a LockedRepo,
    pub run: Run,
    pub driven: Driven,
    pub auto_resolve: bool,
    pub answers: Answers,
    /// How many steps were done, and where HEAD was, when git was last given a second try.
    pub retried: Option<(usize, Id)>,
}

impl<'a> Driver<'a> {
    pub fn new(session: &'a Session<'a>, run: Run) -> Self {
        let (repo, auto_resolve) = (session.repo, run.options.auto_resolve);
        Self {
            session,
            repo,
            auto_resolve,
            run,
            driven: Driven::default(),
            answers: Answers::new(),
            retried: None,
        }
    }

    /// Takes over a stopped rebase, once every guard has let the call through.
    pub fn resume(session: &'a Session<'a>, mut run: Run, rebase: &mut Rebase) -> Result<Self> {
        let had_stash = run.autostash().is_some_and(|stash| stash.with_git);
        run.set_stash_with_git(false);
        if run.id.is_empty() {
            run.register(session.repo)
        } else {
            run.save(session.repo)
        }?;
        journal::stop_watching(session.repo, &run.id);
        if had_stash {
            rebase.dir.remove(session.repo, StateFile::Autostash)?;
        }
        rebase.note.run = Some(run.id.clone());
        rebase.note.moves = rebase.note.moves.saturating_add(1);
        rebase.step_note().git_said = None;
        rebase.save_note(session.repo)?;
        Ok(Self::new(session, run))
    }

    /// Goes on from between two steps, until a stop or the end.
    pub fn drive(mut self) -> Result<Driven> {
        loop {
            self.session.arrivals.borrow_mut().look(self.repo)?;
            let situation = Situation::read(self.repo)?;
            let (mut rebase, head) = situation.require_rebase()?;
            if self.session.audience.cancel.is_requested() {
                self.driven.warn(Warning::Interrupted);
                self.driven.needs_attention = true;
                return self.stop();
            }
            if matches!(situation.stop, Stop::Blocked(Block::HeadMoved { .. }))
                || !gate::pass(&mut self, &mut rebase, head)?
            {
                return self.stop();
            }
            let orphans = guards::orphaned_fixups(self.repo, &rebase, head)?;
            if !orphans.is_empty() {
                self.driven.warn(Warning::OrphanedFixups(
                    self.repo.store.commit_refs(&orphans)?,
                ));
                self.driven.needs_attention = true;
                return self.stop();
            }
            let goes_on = match rebase
                .todo
                .first()
                .filter(|_| rebase.jump.is_none())
                .cloned()
            {
                Some(Step::Break) => rebase.begin_next_step(self.repo, head).map(|()| false)?,
                Some(Step::Exec(command)) => {
                    rebase.begin_next_step(self.repo, head)?;
                    gate::exec(&mut self, &command)?
                }
                _ => match self.hand_over(&rebase, head)? {
                    AfterGit::Finished(tip) => return self.conclude(tip),
                    AfterGit::Paused => true,
                    AfterGit::AwaitsUser => false,
                    AfterGit::InStep => self.take_stop()?,
                },
            };
            if !goes_on {
                return self.stop();
            }
        }
    }

    /// Carries on from whatever git was left at.
    pub fn carry_on(mut self, handed: AfterGit) -> Result<Driven> {
        match handed {
            AfterGit::Finished(tip) => self.conclude(tip),
            AfterGit::AwaitsUser => self.stop(),
            AfterGit::InStep if !self.take_stop()? => self.stop(),
            AfterGit::InStep | AfterGit::Paused => self.drive(),
        }
    }

    /// Deals with a stop that needs nobody, and says whether it did.
    fn take_stop(&mut self) -> Result<bool> {
        let mut situation = Situation::read(self.repo)?;
        if matches!(situation.stop, Stop::Conflicted) {
            let resolutions = |paths: Vec<_>| {
                paths
                    .into_iter()
                    .filter_map(|path| {
                        Some(UnaskedAnswer {
                            commit: situation.incoming?,
                            path,
                        })
                    })
                    .collect::<Vec<_>>()
            };
            let replayed = resolutions(conflict::replayed_by_rerere(self.repo)?);
            let may_compose = self.auto_resolve && replayed.is_empty();
            self.run
                .record_all(replayed.into_iter().map(Event::ResolvedByRerere));
            let Some(composed) = may_compose
                .then(|| conflict::compose_all(self.repo, &situation))
                .transpose()?
                .flatten()
            else {
                return Ok(false);
            };
            self.run.record_all(
                resolutions(composed.paths())
                    .into_iter()
                    .map(Event::AutoResolved),
            );
            self.run.save(self.repo)?;
            self.driven.saved = composed.write(self.repo)?.or(self.driven.saved.take());
            situation = Situation::read(self.repo)?;
        }
        let (mut rebase, head) = situation.require_rebase()?;
        match situation.stop {
            Stop::Resolved if !self.commit_step(&mut rebase, head, None)? => Ok(false),
            Stop::Resolved | Stop::Applied => self.after_commit(&mut rebase, true),
            // New attributes can make a file look modified the moment that git has checked it out.
            Stop::Blocked(Block::Halted | Block::StepNotMade) => {
                let is_first_try = self.retried.replace((rebase.done.len(), head))
                    != Some((rebase.done.len(), head));
                if !is_first_try || !self.repo.clear_false_modifications()? {
                    return Ok(false);
                }
                rebase.step_note().git_said = None;
                rebase.save_note(self.repo)?;
                self.pick_up(&situation, &mut rebase, head)
            }
            _ => Ok(false),
        }
    }

    /// Gets ready to go on from between two steps, or from one that git did not make. Returns whether the run goes on.
    pub fn pick_up(
        &mut self,
        situation: &Situation,
        rebase: &mut Rebase,
        head: Id,
    ) -> Result<bool> {
        match situation.stop {
            Stop::Blocked(Block::StepNotMade) => {
                rebase.requeue_step(self.repo, head).map(|()| true)
            }
            Stop::Blocked(Block::Halted) if rebase.jump.is_some() => Ok(true),
            _ => {
                // Git made the commit and we were stopped before giving the turn that it is owed.
                let note = situation
                    .rebase
                    .as_ref()
                    .and_then(|rebase| rebase.note.step.as_ref());
                self.after_commit(rebase, note.is_some_and(|note| note.closed_at.is_none()))
            }
        }
    }

    /// Once a call has changed something, a HEAD that somebody else moved is a stop and no longer a refusal.
    pub fn unless_moved<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(moved) if moved.code == Code::HeadMoved => {
                self.driven.alert(Warning::HeadMoved(moved));
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Leaves the rebase so that we, or plain git, can take it on.
    pub fn stop(mut self) -> Result<Driven> {
        let situation = Situation::read(self.repo)?;
        let is_a_stop = !matches!(situation.stop, Stop::Blocked(Block::HalfStarted));
        if let (Ok((rebase, head)), true) = (situation.require_rebase(), is_a_stop) {
            self.run
                .record_stop(self.repo, &situation.stop, &rebase, head)?;
            self.park(&rebase)?;
            if !matches!(situation.stop, Stop::Blocked(_)) {
                aside::put_back_unseen(self.repo, &self.run.id)?;
            }
        }
        self.observe()?;
        Ok(self.driven)
    }

    /// Tells git what it has to give back if it is the one to end this rebase.
    pub fn park(&mut self, rebase: &Rebase) -> Result<()> {
        rebase.leave_to_plain_git(self.repo, self.return_files_step().as_ref())?;
        if let Some(stash) = self.run.autostash() {
            rebase.dir.write(
                self.repo,
                StateFile::Autostash,
                format!("{}\n", stash.commit),
            )?;
            self.run.set_stash_with_git(true);
        }
        journal::watch_plain_git(self.repo, &self.run.id);
        self.run.set_made(rebase.rewritten.iter().copied());
        self.run.save(self.repo)
    }

    fn return_files_step(&self) -> Option<Step> {
        let moves: Vec<String> = aside::kept_files(self.repo, &self.run.id)
            .into_iter()
            .filter(|slot| slot.version.is_none())
            .map(|Slot { path, kept, .. }| {
                let word = |path: &[u8]| shell_word(&[b"./", path].concat());
                let (folder, path) = (word(path.folders().last().unwrap_or_default().bytes()), word(path.bytes()));
                let kept = shell_word(kept.as_os_str().as_encoded_bytes());
                format!("test -e {path} || test -L {path} || {{ mkdir -p {folder} && mv {kept} {path}; }}; ")
            })
            .collect();
        let command = moves.concat() + "true" + RETURN_FILES_MARK;
        (!moves.is_empty() && command.len() < LONGEST_COMMAND).then_some(Step::Exec(command))
    }

    /// A check that halts nothing runs at each stop and at the end.
    fn observe(&mut self) -> Result<()> {
        let plan = self
            .run
            .options
            .check
            .as_ref()
            .filter(|plan| plan.mode == CheckMode::Observe);
        if let Some(plan) = plan
            .filter(|_| self.driven.check.is_none() && !self.session.audience.cancel.is_requested())
        {
            self.driven.check = Some(super::check::run(
                self.session,
                &plan.command,
                plan.timeout_seconds,
            )?);
        }
        Ok(())
    }

    fn conclude(mut self, planned: Option<Id>) -> Result<Driven> {
        let (repo, head) = (self.repo, self.repo.refs.head()?);
        // What `post-rewrite` does to the branch is part of the run. What anybody else has done since is not.
        let is_as_left = head.branch == self.run.series().branch
            && (head.commit == planned || repo.env.has_hook("post-rewrite"));
        let finished = if is_as_left {
            None
        } else {
            ended::finished_at(repo, &self.run)?
        };
        let tip = finished
            .or(head.commit)
            .unwrap_or(self.run.series().old_tip);
        if let Err(moved) = repo.refs.require_head(&Head {
            commit: Some(tip),
            branch: self.run.series().branch.clone(),
        }) {
            self.driven
                .warn(Warning::HeadMovedAfterRun { cause: moved, tip });
        }
        if ["post-checkout", "post-commit", "post-rewrite"]
            .iter()
            .any(|hook| repo.env.has_hook(hook))
        {
            commit::report_files(&repo.worktree.local_changes()?.paths(), &mut self.driven);
        }
        self.observe()?;
        ending::record_end(repo, &mut self.run, tip)?;
        ending::conclude(repo, self.run, None, self.driven)
    }
}
