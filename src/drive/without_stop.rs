//! Replaying a direct rewrite, for which whatever would be a stop is a refusal.

use super::answered::record_answers;
use super::once;
use super::session::Session;
use crate::conflict::ConflictSet;
use crate::git::{Repo, short_ref};
use crate::journal::Run;
use crate::model::{Code, Failure, RepoPath, Result};
use crate::replay::{
    AutoAnswers, Committer, FollowParents, Halt, KnownTrees, Replay, Resolver, would_conflict,
};
use crate::rewrite::Progress;
use crate::sequencer::or_fake_root;
use crate::todo::Step;

/// Returns the last state of each series, and notes in `run` what each commit became.
pub fn replay_without_stop(
    session: &Session,
    run: &mut Run,
    known_trees: &mut KnownTrees,
) -> Result<Vec<Progress>> {
    let (repo, mut auto_answers) = (session.repo, AutoAnswers::of(&run.options));
    if let Some(whole) = run.facts().whole_branch
        && !once::derive_without_asking(repo, run, auto_answers)?
    {
        let sides = repo
            .store
            .replay_sides(whole, repo.store.tree_of(run.series().onto)?)?;
        let paths = ConflictSet {
            sides,
            merged: &*repo.store.merge(sides)?,
        }
        .paths();
        return Err(would_conflict(&*repo.store.commit(whole)?, paths));
    }
    let (rewrite, mut derivation, mut follow) =
        (run.rewrite(), run.facts().derivation.clone(), FollowParents);
    let mut resolvers: Vec<&mut dyn Resolver> = vec![known_trees, &mut auto_answers];
    if rewrite.first.direct.is_some() {
        resolvers.push(&mut follow);
    }
    if let Some(derivation) = &mut derivation {
        resolvers.push(derivation);
    }
    // With one committer, and so one date, commits that two branches share stay shared.
    let mut replay = Replay::new(
        repo,
        resolvers,
        Some(Committer::new(repo, run, session.audience)),
    );
    let (mut ends, mut tips) = (Vec::new(), Vec::new());
    for series in rewrite.all() {
        let mut progress = Progress::new(series, rewrite.landing_place(series, &tips));
        match replay.run(&mut progress) {
            Ok(Halt::End) => {}
            Ok(halt) => return Err(refusal(repo, &progress, halt, replay.unanswered)?),
            Err(failure) if failure.code == Code::WouldConflict => {
                return Err(naming_its_branch(repo, run, &progress, failure)?);
            }
            Err(failure) => return Err(failure),
        }
        tips.push(or_fake_root(repo, progress.head)?);
        ends.push(progress);
    }
    let replayed = replay.replayed;
    record_answers(&repo.store, run, replayed)?;
    run.set_made(ends.iter().flat_map(|end| end.rewritten.iter().copied()));
    Ok(ends)
}

fn refusal(
    repo: &Repo,
    progress: &Progress,
    halt: Halt,
    conflicted: Vec<RepoPath>,
) -> Result<Failure> {
    let commit = progress.todo().first().and_then(Step::commit);
    let needs_checkout = |why: &str| {
        let message = format!("This needs a checkout, since {why}. Nothing was changed.");
        Failure::usage(message).fact("needs_checkout", true)
    };
    Ok(
        match (halt, commit.map(|id| repo.store.commit(id)).transpose()?) {
            (Halt::ConflictOrEmpty, Some(commit)) if conflicted.is_empty() => {
                let message =
                    format!("{commit} would have nothing left to change. Nothing was changed.");
                Failure::new(Code::EmptyCommit, message).fact("commit", commit.to_ref())
            }
            (Halt::ConflictOrEmpty, Some(commit)) => would_conflict(&commit, conflicted),
            (Halt::Pause, _) => Failure::new(
                Code::GitFailed,
                "The call was interrupted, and nothing was changed.",
            ),
            (Halt::NeedsGit(why), _) => needs_checkout(&why),
            _ => needs_checkout("the plan has a stop"),
        },
    )
}

/// Says which of the carried branches a conflict is on, unless it is on the run's own.
fn naming_its_branch(
    repo: &Repo,
    run: &Run,
    progress: &Progress,
    mut failure: Failure,
) -> Result<Failure> {
    let Some(commit) = progress.todo().first().and_then(Step::commit) else {
        return Ok(failure);
    };
    if repo.store.is_ancestor(commit, run.series().old_tip)? {
        return Ok(failure);
    }
    for branch in &run.series().carried {
        if let Some(tip) = branch.tip
            && repo.store.is_ancestor(commit, tip)?
        {
            failure.message += &format!(
                " That commit is on {}, which --no-update-refs leaves where it is.",
                short_ref(&branch.name)
            );
            return Ok(failure.fact("ref", &branch.name));
        }
    }
    Ok(failure)
}
