//! The end of a run: noting where its refs went, giving back what was set aside, and taking the
//! verdict.

use super::by_hand::note_work_by_hand;
use super::expiry::expire_backups;
use super::outcome::Outcome;
use super::refs_left::refs_left;
use crate::checkout::{PartialCheckout, follow_gits_return, return_stash};
use crate::conflict;
use crate::git::{Head, IndexQuestion, LockedRepo, Repo};
use crate::journal::backup::{self, forget_with_backup};
use crate::journal::{self, Autostash, FirstCheckout, Phase, Run, aside};
use crate::model::{
    Allow, Call, Code, Failure, Id, RepoPath, Result, VerbName, Warning, WarningCode, list,
};
use crate::verdict::{Audit, Verdict};

pub fn record_end(repo: &LockedRepo, run: &mut Run, tip: Id) -> Result<()> {
    run.set_refs_left(refs_left(repo, run.series(), tip)?);
    run.write_backup_refs(repo)
}

/// Takes the verdict of a run whose end is recorded, and closes the run if it is ok. `allow` waives
/// findings.
pub fn conclude(
    repo: &LockedRepo,
    mut run: Run,
    allow: Option<&Allow>,
    mut outcome: Outcome,
) -> Result<Outcome> {
    run.enter(Phase::Ended);
    give_back(repo, &mut run, &mut outcome)?;
    note_work_by_hand(repo, &mut run)?;
    // A merge that the replay made must not vouch for itself.
    repo.store.forget_merges();
    // The report that follows reads the index.
    repo.worktree
        .ask_ahead(IndexQuestion::ChangesSince(repo.refs.head()?.commit));
    let (verdict, warnings) =
        Verdict::waiving(&mut run, allow.unwrap_or(&Allow::default()), |run| {
            Audit::of(run).judge(repo)
        })?;
    let pairs = verdict
        .commits
        .iter()
        .filter_map(|commit| commit.old.zip(commit.new.first().copied()));
    conflict::remember_committed(repo, &run, &Vec::from_iter(pairs));
    if verdict.ok {
        run.enter(Phase::Verified);
    }
    run.save(repo)?;
    if verdict.ok {
        expire_backups(repo, &run, &mut outcome.remarks);
    }
    outcome.remarks.warnings.extend(unused_answer(repo, &run)?);
    outcome.remarks.warnings.extend(warnings);
    outcome.remarks.needs_attention |= !verdict.ok;
    Ok(Outcome {
        verdict: Some(verdict),
        ended: Some(run),
        ..outcome
    })
}

/// A warning of what was committed at the merge of the whole branch, if the run went on without it.
fn unused_answer(repo: &LockedRepo, run: &Run) -> Result<Option<Warning>> {
    if run.facts().whole_branch.is_none() || run.facts().derivation.is_some() {
        return Ok(None);
    }
    let kept = backup::saved_ref(&run.id, backup::SAVED_TIP);
    let Some(tip) = repo.refs.lookup(&kept)? else {
        return Ok(None);
    };
    let commits = repo
        .store
        .commit_refs(&repo.store.range(tip, run.series().onto.as_slice())?)?;
    // More than the answer itself is work that is nowhere else.
    if commits.len() > 1 {
        backup::mark_unreturned(repo, &run.id)?;
    }
    Ok((!commits.is_empty()).then_some(Warning::AnswerUnused { commits, kept }))
}

/// Returns the files that were set aside and the changes that were stashed.
pub fn give_back(repo: &LockedRepo, run: &mut Run, outcome: &mut Outcome) -> Result<()> {
    if run.worktree != journal::worktree_name(&repo.env) {
        return Ok(());
    }
    let first = FirstCheckout::of(&repo.env, &run.id);
    if let Some(target) = first.unfinished() {
        if repo.refs.head()? == run.series().old_head() && repo.store.has_object(target) {
            PartialCheckout::towards(repo, run.series().old_tip, repo.store.tree_of(target)?)?
                .clear(repo, &mut outcome.remarks)?;
        }
        first.end(repo)?;
    }
    let switch = FirstCheckout::of_switch(&repo.env, &run.id);
    if let Some(left) = switch.unfinished() {
        if repo.refs.head()?.commit == Some(left) {
            PartialCheckout::towards(repo, left, repo.store.tree_of(run.series().old_tip)?)?
                .clear(repo, &mut outcome.remarks)?;
        }
        switch.end(repo)?;
    }
    // The stash goes first: it may free a file's path, as after `git rm --cached`.
    if let Some(stash) = run.autostash().filter(|stash| !stash.returned) {
        let give_back = if stash.with_git {
            follow_gits_return
        } else {
            return_stash
        };
        let conflicted = !give_back(repo, &run.id, stash.commit, &mut outcome.remarks)?;
        run.set_autostash(Some(Autostash {
            conflicted,
            returned: true,
            ..stash
        }));
        run.save(repo)?;
    }
    return_files(repo, &run.id, outcome)
}

pub fn return_files(repo: &LockedRepo, id: &str, outcome: &mut Outcome) -> Result<()> {
    outcome.set_aside = aside::put_back(repo, id)?;
    outcome
        .remarks
        .warnings
        .extend(aside::warnings(&outcome.set_aside));
    Ok(())
}

pub fn close_aborted(repo: &LockedRepo, mut run: Run, outcome: &mut Outcome) -> Result<()> {
    give_back(repo, &mut run, outcome)?;
    match run.phase() {
        Phase::Running | Phase::Landing => run.enter(Phase::Aborted),
        Phase::Ended => run.enter(Phase::Undone),
        _ => {}
    }
    run.save(repo)?;
    outcome.ended = Some(run);
    Ok(())
}

/// Gives back what can be found without the journal, which stays as it is.
pub fn close_damaged(repo: &LockedRepo, id: &str, outcome: &mut Outcome) -> Result<()> {
    if let Some(stash) = repo.refs.lookup(&backup::saved_ref(id, "autostash"))?
        && journal::is_open(&repo.env, id)
    {
        return_stash(repo, id, stash, &mut outcome.remarks)?;
    }
    return_files(repo, id, outcome)?;
    journal::close_marker(repo, id)
}

/// Undoes the preparations for a run that could not begin, as when the `pre-rebase` hook says no,
/// and forgets the run.
pub fn cancel_run(repo: &LockedRepo, mut run: Run, refusal: Failure) -> Failure {
    if run.id.is_empty() {
        return refusal;
    }
    let mut outcome = Outcome::default();
    let given_back = give_back(repo, &mut run, &mut outcome);
    let mut left = outcome.remarks.warnings;
    left.retain(|warning| warning.code() != WarningCode::CheckoutCutShort);

    if given_back.is_ok() && left.is_empty() && forget_with_backup(repo, &run.id).is_ok() {
        return refusal;
    }
    let message = format!(
        "{} Not everything could be put back. {}",
        refusal.message,
        list(&left)
    );
    Failure { message, ..refusal }.next(Call::new(VerbName::Status))
}

/// The refusal for a run that could not begin because HEAD or a file changed after the plan was
/// made. `known` are the files that were changed already.
pub fn changed_meanwhile(repo: &Repo, seen: &Head, known: &[RepoPath]) -> Option<Failure> {
    if let Err(moved) = repo.refs.require_head(seen) {
        return Some(moved);
    }
    let mut saved = repo.worktree.local_changes().ok()?.paths();
    saved.retain(|path| !known.contains(path));
    let message = format!(
        "Another process or a hook has changed {} meanwhile, so nothing was started.",
        list(&saved)
    );
    (!saved.is_empty()).then(|| Failure::new(Code::DirtyWorktree, message).fact("paths", saved))
}
