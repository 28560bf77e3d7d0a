//! Dropping the commit being applied.

use super::driver::Driver;
use super::emptied::Emptied;
use super::outcome::Outcome;
use super::session::Session;
use super::{guards, obstacles, other};
use crate::checkout::{Discard, PartialCheckout};
use crate::conflict;
use crate::git::{Head, LockedRepo};
use crate::journal::memory::Disposal;
use crate::journal::{self, Event, backup};
use crate::model::{Allow, Call, Code, Id, Result, VerbName, Warning};
use crate::sequencer::{
    Block, Discarding, Moved, NewCommit, Operation, Situation, StateFile, Stop,
};
use crate::todo::Step;

#[derive(Default)]
pub struct SkipRequest {
    pub auto_resolve: bool,
    pub allow: Allow,
}

/// Returns the commit that was skipped, where there is one.
pub fn skip(session: &Session, request: &SkipRequest) -> Result<(Outcome, Option<Id>)> {
    let repo = session.repo;
    let situation = Situation::read(repo)?;
    let operation = guards::require_operation(repo, &situation, "skip")?;
    if !matches!(
        situation.stop,
        Stop::Blocked(Block::CutShort(Discarding::Skip))
    ) {
        guards::require_on_track(repo, &situation)?;
    }
    let is_between = matches!(
        situation.stop,
        Stop::Paused | Stop::CheckFailed { .. } | Stop::Blocked(Block::Halted)
    );
    let has_step = situation
        .active_rebase()
        .is_none_or(|rebase| rebase.current().is_some_and(Step::commits));
    let emptied = Emptied::find(repo, &situation)?;
    if emptied.is_none() && (operation == Operation::Merge || is_between || !has_step) {
        return Err(guards::refuse(
            repo,
            &situation,
            Code::CannotSkip,
            "No commit is being applied, so there is none to skip.",
        ));
    }
    if journal::is_at_whole_branch(&repo.env, &situation) {
        let why = "This stop is the merge of the whole branch, which is no commit to skip.";
        return Err(guards::refuse(repo, &situation, Code::CannotSkip, why));
    }
    let run = (operation == Operation::Rebase)
        .then(|| journal::peek_run(repo, &situation))
        .transpose()?;

    let outcome = match run {
        Some(run) if situation.active_rebase().is_some() => {
            skip_step(session, &situation, run, emptied.as_ref(), request)?
        }
        mut run => {
            if let Some(run) = &mut run {
                run.record_all(situation.incoming.map(Event::Skipped));
                run.adopt_rebase(repo)?;
                run.save(repo)?;
            }
            let mut outcome = Outcome::default();
            let output = other::discarding(
                repo,
                &situation,
                "skip",
                situation.head.commit,
                &mut outcome,
                |outcome| other::step_sequence(repo, operation, "--skip", outcome),
            )?;
            other::after_git(repo, run, &output, outcome)?
        }
    };
    Ok((
        outcome,
        situation.incoming.or(emptied.map(|emptied| emptied.last)),
    ))
}

/// Keeps the run's commits, where somebody has checked out something else and the saved work will
/// not lead to them.
pub fn save_commits_left_behind(
    repo: &LockedRepo,
    situation: &Situation,
    outcome: &mut Outcome,
) -> Result<()> {
    if let Stop::Blocked(Block::HeadMoved {
        expected,
        how: Moved::CheckedOut,
    }) = situation.stop
        && situation
            .rebase
            .as_ref()
            .is_some_and(|rebase| expected != rebase.onto)
    {
        outcome.remarks.warn(Warning::RunCommitsKept {
            tip: repo.store.commit(expected)?.to_ref(),
            kept: backup::save_tip(repo, expected)?,
        });
    }
    Ok(())
}

fn skip_step(
    session: &Session,
    situation: &Situation,
    mut run: journal::Run,
    emptied: Option<&Emptied>,
    request: &SkipRequest,
) -> Result<Outcome> {
    let repo = session.repo;
    let (mut rebase, head) = situation.require_rebase()?;
    run.record_unseen_stop(&repo.refs, &situation.stop, &rebase, head)?;
    let along = emptied
        .map(|emptied| emptied.drop_earlier_steps(&mut run, &mut rebase))
        .unwrap_or_default();
    let folds = rebase.current().is_some_and(Step::folds);
    let orphans = if folds {
        Vec::new()
    } else {
        guards::waiting_fixups(&rebase, false)
    };
    guards::refuse_orphans(
        &repo.store,
        &orphans,
        situation.incoming,
        &request.allow,
        Call::new(VerbName::Skip),
    )?;
    guards::keep_orphans(&mut run, &mut rebase, &orphans);

    conflict::remember_disposal(repo, situation, Disposal::Skipped);
    let before = rebase.before.unwrap_or(head);
    let discard = Discard::save(repo, "skip", Some(before))?;
    if emptied.is_some() {
        // The lists and the note change as one, so that a skip which is cut short is repeated as
        // the same skip.
        rebase.step_note().discarding = Some(Discarding::Skip);
        run.adopt_rebase(repo)?;
        run.save(repo)?;
        rebase.note.run = Some(run.id.clone());
        rebase.dir.remove(repo, StateFile::CurrentFixups)?;
        rebase.save(repo)?;
    }
    let mut driver = Driver::resume(session, run, &mut rebase)?;
    if !along.is_empty() {
        driver
            .outcome
            .remarks
            .warn(Warning::EmptiedGoWithSkip(repo.store.commit_refs(&along)?));
    }
    driver.auto_answers.composes |= request.auto_resolve;
    driver.outcome.saved = Some(discard.saved.clone());
    discard_leftovers(repo, situation, &mut driver.outcome)?;
    let made = if head == before {
        Vec::new()
    } else {
        repo.store.range(head, rebase.real(before).as_slice())?
    };
    if made.len() > 1 {
        driver
            .outcome
            .remarks
            .warn(Warning::StopGoesWithSkip(repo.store.commit_refs(&made)?));
    }
    rebase.begin_discarding(repo, Discarding::Skip)?;
    discard.reset(repo, &driver.run.id, &situation.head, before)?;
    let target = repo.store.commit(before)?;
    let message = rebase.target_message(&repo.store, &target)?;
    let mut head = before;
    if folds && message != target.message {
        let new = NewCommit {
            amends: rebase.replaced_by_step(before),
            message: Some(&message),
            ..NewCommit::default()
        };
        super::commit::commit(
            repo,
            &Head::detached_at(before),
            &new,
            &mut driver.outcome.remarks,
        )?
        .success()?;
        head = repo.refs.head()?.commit.unwrap_or(before);
    }
    driver.drop_current(&mut rebase, head)?;
    obstacles::clear_the_way(&mut driver, &mut rebase, head)?;
    driver.run_to_next_stop()
}

/// Sees to the untracked files that a reset would leave behind: those of a checkout that was cut
/// short, and those that a commit added while it is taken out. Staged again, an unchanged one of
/// the latter goes with the reset.
pub fn discard_leftovers(
    repo: &LockedRepo,
    situation: &Situation,
    outcome: &mut Outcome,
) -> Result<()> {
    PartialCheckout::of(repo, situation)?.clear(repo, &mut outcome.remarks)?;
    let Stop::Unapplied { whole } = situation.stop else {
        return Ok(());
    };
    let added = repo
        .store
        .diff_trees(
            repo.store.tree_of(situation.head.commit)?,
            repo.store.tree_of(whole)?,
        )?
        .into_iter()
        .filter(|change| change.old.is_none());
    let added: Vec<_> = added.map(|change| change.path).collect();
    let edited = repo.store.diff_trees(
        repo.store.tree_of(whole)?,
        repo.worktree
            .with_working_files(repo.store.tree_of(whole)?, &added)?,
    )?;
    let unchanged: Vec<_> = added
        .into_iter()
        .filter(|path| edited.iter().all(|change| change.path != *path))
        .collect();
    repo.stage_from_tree(repo.store.tree_of(whole)?, &unchanged)
}
