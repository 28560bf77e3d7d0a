//! Going on with what git's rebase sequencer does not drive: a cherry-pick, a revert, a merge, `git
//! am`, and a rebase with the apply backend.

use bstr::ByteSlice;

use super::outcome::Outcome;
use super::proceed_guards::{Cleared, ProceedRequest};
use super::session::Session;
use super::{ending, guards};
use crate::checkout::{Discard, Room, Touched};
use crate::conflict;
use crate::git::{LockedRepo, Output, Repo};
use crate::journal::{self, Event, Run};
use crate::model::{Code, Id, Result, Warning};
use crate::sequencer::{
    Block, NewCommit, Operation, Situation, StateFile, Stop, paths_of_later_patches,
    prepared_message, queued_commits,
};

pub fn proceed(
    session: &Session,
    situation: &Situation,
    mut run: Option<Run>,
    cleared: Cleared,
    request: &ProceedRequest,
) -> Result<Outcome> {
    let repo = session.repo;
    let operation = guards::require_operation(repo, situation, "continue")?;
    if matches!(situation.stop, Stop::Blocked(Block::StepNotMade)) {
        return Err(guards::refuse(
            repo,
            situation,
            Code::EmptyCommit,
            "Nothing is staged.",
        ));
    }
    match &mut run {
        Some(run) => {
            run.record_all(cleared.accepted.into_iter().map(Event::Accepted));
            cleared
                .waived
                .iter()
                .for_each(|&code| run.waive(code, situation.incoming));
            if let Some((commit, message)) = situation.incoming.zip(request.message.clone()) {
                run.record(Event::Reworded { commit, message });
            }
            run.adopt_rebase(repo)?;
            run.save(repo)?;
        }
        None => journal::accept(repo, situation, cleared.accepted)?,
    }
    let mut outcome = Outcome::with_warnings(cleared.warnings);
    let is_made = matches!(situation.stop, Stop::Paused);
    let original = if matches!(operation, Operation::CherryPick | Operation::Rebase) {
        situation.incoming
    } else {
        None
    };
    let original = original.map(|id| repo.store.commit(id)).transpose()?;
    let output = match operation {
        Operation::Am if !is_made => {
            if let Some(message) = &request.message {
                repo.env
                    .apply_dir()
                    .write(repo, StateFile::FinalCommit, message)?;
            }
            let flag = if matches!(situation.stop, Stop::Emptied) {
                "--allow-empty"
            } else {
                "--continue"
            };
            let hooks = ["applypatch-msg", "pre-applypatch", "post-applypatch"];
            let expected = super::commit::Expected::before(repo, &hooks, situation.head.commit)?;
            let output = step_sequence(repo, operation, flag, &mut outcome)?;
            let made = repo
                .refs
                .head()?
                .commit
                .map(|tip| repo.store.new_commits(tip, situation.head.commit))
                .transpose()?;
            if let Some((expected, made)) = expected.zip(made.iter().flatten().next()) {
                expected.report(repo, made, request.message.as_deref(), &mut outcome.remarks)?;
            }
            output
        }
        _ => {
            let prepared = if operation != Operation::Rebase {
                prepared_message(&repo.env)
            } else {
                None
            };
            let message = request.message.as_deref().or(prepared.as_deref());
            let commit = NewCommit {
                amends: None,
                author: None,
                like: original.as_deref(),
                message,
                verify: operation != Operation::Rebase,
                adds_trailers: false,
            };
            if !is_made {
                super::commit::commit(repo, &situation.head, &commit, &mut outcome.remarks)?
                    .success()?;
                if let Some((given, original)) = request.message.as_deref().zip(original.as_ref()) {
                    outcome
                        .remarks
                        .warnings
                        .extend(crate::verdict::dropped_from_message(original, &[given]));
                }
            }
            match operation {
                // The patch is committed, so all that is left of its step is to go past it.
                Operation::Am | Operation::Rebase => with_room(
                    repo,
                    &Room::for_git_reset(repo, repo.refs.head()?.commit)?,
                    &mut outcome,
                    |outcome| step_sequence(repo, operation, "--skip", outcome),
                )?,
                _ if repo.env.picks_dir().exists() => {
                    step_sequence(repo, operation, "--continue", &mut outcome)?
                }
                _ => return Ok(outcome),
            }
        }
    };
    after_git(repo, run, &output, outcome)
}

pub fn abort(repo: &LockedRepo, situation: &Situation) -> Result<Outcome> {
    let (operation, head) = (
        guards::require_operation(repo, situation, "abort")?,
        situation.head.commit,
    );
    let dir = if operation == Operation::Am {
        repo.env.apply_dir()
    } else {
        repo.env.picks_dir()
    };
    let start = match operation {
        Operation::Am => repo.refs.pseudo_ref("ORIG_HEAD")?,
        Operation::Merge => None,
        _ => dir.id(StateFile::PickStart),
    };
    // Git leaves HEAD alone if somebody has moved it since the stop.
    let target = if dir.id(StateFile::AbortSafety) == head {
        start.or(head)
    } else {
        head
    };
    conflict::remember_abandoned(repo, situation);
    let mut outcome = Outcome::default();
    discarding(repo, situation, "abort", target, &mut outcome, |_| {
        repo.step_operation(operation.name(), "--abort", false)?
            .success()
    })?;
    if let Some(start) = start.filter(|&start| {
        repo.refs
            .head()
            .is_ok_and(|head| head.commit != Some(start))
    }) {
        outcome.remarks.warn(Warning::NotRewound { start });
    }
    Ok(outcome)
}

/// Runs git's own `--abort` or `--skip`, which is `reset`, after saving the work that it discards
/// on its way to `target`.
pub fn discarding<T>(
    repo: &LockedRepo,
    situation: &Situation,
    verb: &'static str,
    target: Option<Id>,
    outcome: &mut Outcome,
    reset: impl FnOnce(&mut Outcome) -> Result<T>,
) -> Result<T> {
    let discard = Discard::save(repo, verb, target)?;
    outcome.saved = Some(discard.saved.clone());
    with_room(
        repo,
        &Room::for_git_reset(repo, target)?,
        outcome,
        |outcome| {
            let_go(repo, situation, target)?;
            discard.around(repo, || {
                repo.refs
                    .require_head(&situation.head)
                    .and_then(|()| reset(outcome))
            })
        },
    )
}

/// Git refuses to reset a file that has unstaged edits, so those are staged.
fn let_go(repo: &LockedRepo, situation: &Situation, target: Option<Id>) -> Result<()> {
    let (staged, target_tree) = (
        repo.worktree.staged_tree(situation.head.commit)?,
        repo.store.tree_of(target)?,
    );
    let (mut edited, mut only_announced) = (Vec::new(), Vec::new());
    for path in repo
        .worktree
        .local_changes()?
        .unstaged
        .into_iter()
        .filter(|path| !situation.index.unmerged.contains(path))
    {
        match repo.store.file_at(staged, &path)? {
            None => only_announced.push((path, None)),
            entry if entry != repo.store.file_at(target_tree, &path)? => edited.push(path),
            _ => {}
        }
    }
    repo.stage_working_files(&edited)?;
    // Nor does it get past `git add --intent-to-add`. Such a file stays, untracked.
    repo.set_index_entries(&only_announced)?;
    // Nor past a file whose time is not the one in the index, as after the repository was copied.
    repo.refresh_index();
    repo.clear_false_modifications().map(drop)
}

/// Makes room for the time of `work`, outside any run.
pub fn with_room<T>(
    repo: &LockedRepo,
    room: &Room,
    outcome: &mut Outcome,
    work: impl FnOnce(&mut Outcome) -> Result<T>,
) -> Result<T> {
    if room.is_empty() {
        return work(outcome);
    }
    let id = journal::new_id(repo)?;
    let result = room.make(repo, &id).and_then(|()| work(outcome));
    ending::return_files(repo, &id, outcome).and(result)
}

/// Lets git go on by itself. Files in the way of its remaining steps are set aside meanwhile.
pub fn step_sequence(
    repo: &LockedRepo,
    operation: Operation,
    flag: &str,
    outcome: &mut Outcome,
) -> Result<Output> {
    let options = repo
        .env
        .picks_dir()
        .bytes(StateFile::PickOptions)
        .unwrap_or_default();
    let (queued, before) = (queued_commits(&repo.refs)?, repo.refs.head()?.commit);
    let room = Room::now(repo, &touched_ahead(repo, operation, &queued)?)?;
    let output = with_room(repo, &room, outcome, |_| {
        repo.step_operation(operation.name(), flag, options.contains_str("edit = true"))
    })?;
    let adds_to_messages = ["record-origin", "signoff"]
        .iter()
        .any(|option| options.contains_str(option));
    if let Some(tip) = repo.refs.head()?.commit
        && operation == Operation::CherryPick
        && !adds_to_messages
        && repo.env.has_hook("prepare-commit-msg")
    {
        for (made, &original) in repo.store.new_commits(tip, before)?.iter().zip(&queued) {
            super::commit::report_message(
                made,
                &repo.store.commit(original)?.message,
                &mut outcome.remarks,
            );
        }
    }
    Ok(output)
}

/// The paths that those, or the patches after this one, change.
fn touched_ahead(repo: &Repo, operation: Operation, queued: &[Id]) -> Result<Touched> {
    let mut touched = Touched {
        written: paths_of_later_patches(&repo.env)?.into_iter().collect(),
        ..Touched::default()
    };
    let mut tree = repo.store.tree_of(repo.refs.head()?.commit)?;
    for &commit in queued {
        let mut sides = repo.store.replay_sides(commit, tree)?;
        if operation == Operation::Revert {
            (sides.base, sides.replaying) = (sides.replaying, sides.base);
        }
        // A renamed folder takes a new file to another path than its commit names.
        let merged = repo.store.merge(sides)?.tree;
        touched.add(
            [
                repo.store.diff_trees(sides.base, sides.replaying)?,
                repo.store.diff_trees(tree, merged)?,
            ]
            .concat(),
        );
        tree = merged;
    }
    Ok(touched)
}

/// Git has gone on by itself, to the next conflict or to the end.
pub fn after_git(
    repo: &LockedRepo,
    run: Option<Run>,
    output: &Output,
    mut outcome: Outcome,
) -> Result<Outcome> {
    if !output.ok()
        && !matches!(
            Situation::read(repo)?.stop,
            Stop::Conflicted | Stop::Emptied
        )
    {
        (outcome.remarks.git_said, outcome.remarks.needs_attention) = (Some(output.said()), true);
    }
    match (run, repo.refs.head()?.commit) {
        (Some(mut run), Some(tip)) if !repo.env.apply_dir().exists() => {
            ending::record_end(repo, &mut run, tip)?;
            ending::conclude(repo, run, None, outcome)
        }
        _ => Ok(outcome),
    }
}
