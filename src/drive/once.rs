//! The course of `--resolve-once`.
//!
//! Where the merge of the whole branch conflicts, two steps go in front of the plan: a `pick` of
//! the stand-in for the branch, which is an ordinary stop, and a `reset` that takes its commit off
//! again. That commit's tree is the final tree. The plan's own steps stay behind them as they are,
//! so plain git can still make every commit.

use super::answered::{record_answers, record_derived};
use super::driver::{Driver, Flow};
use super::guards;
use crate::checkout::Touched;
use crate::conflict;
use crate::git::{ObjectKind, Repo};
use crate::journal::{Event, Run, WhenEmpty};
use crate::model::{Allow, Call, Commit, Failure, Id, Result, VerbName, Warning};
use crate::plan::stand_in_for;
use crate::replay::{AutoAnswers, StepResult, derive_commits, derived_tree_on, forecast_with};
use crate::rewrite::{Progress, Series};
use crate::sequencer::{Rebase, Situation, Stop};
use crate::todo::{Action, Step, folds_next};

/// Derives the commits if their final tree needs no question. Returns false if it needs one.
pub fn derive_without_asking(
    repo: &Repo,
    run: &mut Run,
    auto_answers: AutoAnswers,
) -> Result<bool> {
    let Some(whole) = run.facts().whole_branch else {
        return Ok(true);
    };
    let merged = forecast_with(
        repo,
        run.series().onto,
        &[Step::Commit(Action::Pick, whole)],
        auto_answers,
    )?;
    let answered = merged
        .first()
        .filter(|step| !matches!(step.result, StepResult::Conflict(_)));
    let Some(final_tree) = answered.map(|step| step.tree_after) else {
        return Ok(false);
    };
    record_answers(&repo.store, run, merged)?;
    record_derivation(repo, run, whole, final_tree).map(|()| true)
}

fn record_derivation(repo: &Repo, run: &mut Run, whole: Id, final_tree: Id) -> Result<()> {
    let (series, drops_empty) = (run.series(), run.options.empty == WhenEmpty::Drop);
    let mut derivation = derive_commits(
        repo,
        whole,
        series.onto,
        &series.steps[run.question_steps()..],
        final_tree,
    )?;
    let mut steps = series.steps.clone();
    for at in 0..steps.len() {
        // An edit or a fixup that waits for the commit would be lost with it.
        if let Step::Commit(Action::Pick, commit) = steps[at]
            && drops_empty
            && derivation.emptied.contains(&commit)
            && !folds_next(&steps[at + 1..])
        {
            steps[at] = Step::Commit(Action::Drop, commit);
            derivation.emptied.retain(|&other| other != commit);
            derivation.steps.retain(|step| step.commit != commit);
            run.record_all([Event::DroppedAsEmpty(commit), Event::Skipped(commit)]);
        }
    }
    run.set_steps(&steps);
    run.record(Event::Derived(derivation));
    Ok(())
}

impl Driver<'_> {
    /// Puts the steps that ask for the merge of the whole branch in front of the plan.
    pub(super) fn put_the_question(&mut self) {
        let series = self.run.series();
        if let Some((whole, onto)) = self.run.facts().whole_branch.zip(series.onto) {
            let question = [
                Step::Commit(Action::Pick, whole),
                Step::Reset(onto.to_string()),
            ];
            self.run.set_steps(&[&question[..], &series.steps].concat());
        }
    }

    /// Once the step of the whole branch is over, derives the commits from its tree.
    pub(super) fn take_the_answer(
        &mut self,
        situation: &Situation,
        rebase: &mut Rebase,
        head: Id,
    ) -> Result<Flow> {
        let (repo, whole) = (self.repo, rebase.current().and_then(Step::commit));
        let Some(whole) = whole.filter(|_| self.run.asks_for_whole_branch(rebase.current())) else {
            return Ok(Flow::GoOn);
        };
        // That commit does not stay, so neither the check nor a hook is to hear of it.
        rebase.note.gated = Some(head);
        conflict::remember_committed(repo, &self.run, &rebase.rewritten);
        rebase.rewritten.retain(|&(old, _)| old != whole);
        let answer = repo.store.commit(head)?;
        // After `git rebase --skip` there is no answer, and an edited todo is for another branch.
        let is_answer = answer.parents == [rebase.onto] && self.is_still_its_branch(whole);
        if !is_answer {
            self.outcome.remarks.warn(Warning::NotDerived);
        } else if self.run.facts().derivation.is_none() {
            if self.run.facts().resolved.get(&whole) != Some(&head)
                && let Err(refusal) = guard_committed(repo, situation, whole, &answer)
            {
                return self.unless_refused(Err(refusal));
            }
            record_derivation(repo, &mut self.run, whole, answer.tree)?;
            self.run.write_backup_refs(repo)?;
            self.run.save(repo)?;
        }
        if is_answer {
            rebase.todo = self.run.series().steps[rebase.done.len()..].to_vec();
        }
        rebase.save(repo).map(|()| Flow::GoOn)
    }

    fn is_still_its_branch(&self, whole: Id) -> bool {
        let (series, emptied) = (self.run.series(), &self.run.facts().dropped_as_empty);
        let steps = series.steps[self.run.question_steps()..].to_vec();
        let stand_in = || {
            stand_in_for(
                &self.repo.store,
                &Series {
                    steps,
                    ..series.clone()
                },
            )
        };
        // Only the derivation itself has dropped any commit so far.
        self.run.question_steps() == 2
            && (!emptied.is_empty() || stand_in().is_ok_and(|now| now == whole))
    }

    /// The tree that is derived for the next step, if one is.
    pub(super) fn derived_tree(&self, progress: &Progress) -> Result<Option<Id>> {
        let commit = progress.todo().first().and_then(Step::replays);
        let Some(step) = commit.and_then(|commit| self.run.facts().derived_step(commit)) else {
            return Ok(None);
        };
        derived_tree_on(&self.repo.store, step, progress.head)
    }

    /// Makes the next step with this tree, by a checkout and `git commit`. Git's own pick would
    /// come to another tree, and a hook or a check needs more than a commit made in memory.
    pub(super) fn commit_derived(
        &mut self,
        rebase: &mut Rebase,
        head: Id,
        tree: Id,
    ) -> Result<Flow> {
        let repo = self.repo;
        let written = Touched::between(&repo.store, repo.store.tree_of(head)?, tree)?.written;
        self.set_aside_what_appeared(head, &written)?;
        repo.keep(tree, ObjectKind::Tree)?;
        if let Some(commit) = rebase.todo.first().and_then(Step::commit) {
            record_derived(&repo.store, &mut self.run, commit, tree)?;
        }
        self.run.save(repo)?;
        rebase.begin_next_step(repo, head)?;
        if let Err(failure) = repo.switch_files(head, tree) {
            let note = rebase.step_note();
            (note.git_said, note.requeued) = (Some(failure.message), true);
            return rebase.save_note(repo).map(|()| Flow::Stop);
        }
        self.outcome.engine.by_git += 1;
        self.commit_and_close(rebase, head)
    }
}

/// Asks the guards about an answer that plain git has committed, as if it were only staged.
fn guard_committed(repo: &Repo, situation: &Situation, whole: Id, answer: &Commit) -> Result<()> {
    let mut staged = Situation {
        incoming: Some(whole),
        stop: Stop::Resolved,
        ..situation.clone()
    };
    staged.head.commit = answer.parent();
    if let Some(rebase) = &mut staged.rebase {
        (rebase.before, rebase.made) = (answer.parent(), None);
    }
    let allow = Allow::default();
    guards::check_markers(repo, &staged, answer.tree, &allow)
        .and_then(|_| conflict::guard_staged(repo, &staged, answer.tree, &allow))
        .map_err(|refusal| {
            let message = format!(
                "{} Plain git has committed it: `back` reopens the stop, where \
                 `proceed --reuse` stages it again.",
                refusal.message
            );
            Failure {
                message,
                next: vec![Call::new(VerbName::Back).into()],
                ..refusal
            }
        })?;
    Ok(())
}
