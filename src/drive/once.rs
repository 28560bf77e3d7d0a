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
use crate::journal::{Event, Run, WhenEmpty, backup};
use crate::model::{Allow, Call, Failure, Id, Result, VerbName, Warning};
use crate::plan::stand_in_for;
use crate::replay::{AutoAnswers, StepResult, derive_commits, derived_tree_on, forecast_with};
use crate::rewrite::{Progress, Series};
use crate::sequencer::{Rebase, Situation, Stop};
use crate::todo::{Action, Step, is_lone_pick};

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
        if let Some(commit) = steps[at].commit()
            && drops_empty
            && derivation.emptied.contains(&commit)
            && is_lone_pick(&steps[at], &steps[at + 1..])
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
        if self.run.facts().derivation.is_none() {
            // After `git rebase --skip` there is no answer, and an edited todo is for another
            // branch.
            let is_answer = head != rebase.onto && repo.store.is_ancestor(rebase.onto, head)?;
            if !is_answer || !self.is_still_its_branch(whole) {
                self.outcome.remarks.warn(Warning::NotDerived);
                if head != rebase.onto {
                    let kept = backup::saved_ref(&self.run.id, backup::SAVED_TIP);
                    repo.set_refs(&[(kept, head)])?;
                }
                return rebase.save(repo).map(|()| Flow::GoOn);
            }
            let final_tree = repo.store.tree_of(head)?;
            if self.run.facts().resolved.get(&whole) != Some(&head)
                && self.unless_refused(guard_committed(repo, situation, whole, final_tree))?
                    == Flow::Stop
            {
                return Ok(Flow::Stop);
            }
            record_derivation(repo, &mut self.run, whole, final_tree)?;
            self.run.write_backup_refs(repo)?;
            self.run.save(repo)?;
        }
        // The derivation may have dropped commits.
        rebase.todo = self
            .run
            .series()
            .steps
            .iter()
            .skip(rebase.done.len())
            .cloned()
            .collect();
        rebase.save(repo).map(|()| Flow::GoOn)
    }

    fn is_still_its_branch(&self, whole: Id) -> bool {
        let series = self.run.series();
        let [_, Step::Reset(_), own @ ..] = &series.steps[..] else {
            return false;
        };
        let own = Series {
            steps: own.to_vec(),
            ..series.clone()
        };
        stand_in_for(&self.repo.store, &own).is_ok_and(|now| now == whole)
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
        rebase.step_note().own_tree = Some(tree);
        rebase.save_note(repo)?;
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
fn guard_committed(repo: &Repo, situation: &Situation, whole: Id, tree: Id) -> Result<()> {
    let mut staged = Situation {
        incoming: Some(whole),
        stop: Stop::Resolved,
        ..situation.clone()
    };
    if let Some(rebase) = &mut staged.rebase {
        staged.head.commit = Some(rebase.onto);
        (rebase.before, rebase.made) = (Some(rebase.onto), None);
    }
    let allow = Allow::default();
    guards::check_markers(repo, &staged, tree, &allow)
        .and_then(|_| conflict::guard_staged(repo, &staged, tree, &allow))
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
