//! Amending the commit that a stop is about, and no other.

use super::message_editor::{edit_message, message_file};
use super::outcome::Outcome;
use super::session::Session;
use super::{advice, guards};
use crate::git::{LockedRepo, ObjectKind, Repo};
use crate::journal::{self, Event, Run};
use crate::model::{Accepted, Allow, Call, Code, Failure, Result, VerbName, Warning};
use crate::sequencer::{Amendable, NewCommit, Rebase, Situation, Stop};
use crate::todo::Step;
use crate::todo::Wording;

pub struct AmendRequest {
    pub wording: Option<Wording>,
    /// As typed.
    pub author: Option<String>,
    /// Open the editor on that message, or on the commit's own.
    pub edit: bool,
    pub stage_tracked: bool,
    pub allow: Allow,
}

pub fn amend(session: &Session, request: &AmendRequest) -> Result<Outcome> {
    let repo = session.repo;
    let situation = Situation::read(repo)?;
    let Some(proof) = situation.amendable() else {
        return Err(cannot_amend(repo, &situation)?);
    };
    let (mut rebase, head) = situation.require_rebase()?;
    let mut run = journal::peek_run(repo, &situation)?;
    let owner = situation.incoming.or(rebase.owner());

    let (staged, unstaged) = (
        repo.worktree.staged_tree(Some(head))?,
        repo.worktree.local_changes()?.unstaged,
    );
    let to_stage = if request.stage_tracked {
        &unstaged[..]
    } else {
        &[]
    };
    let tree = repo.worktree.with_working_files(staged, to_stage)?;
    let waived_markers = guards::check_markers(repo, &situation, tree, &request.allow)?;
    let commit = repo.store.commit(head)?;
    let empties = tree != commit.tree && tree == repo.store.tree_of(commit.parent())?;
    if empties
        && !request
            .allow
            .covers(Code::EmptyCommit, &[owner.as_slice(), &[head]].concat())
    {
        let message = format!(
            "The amend would leave {commit} with no change. `skip` drops the commit; allowing \
             empty_commit keeps it, empty."
        );
        return Err(Failure::new(Code::EmptyCommit, message).next(Call::new(VerbName::Skip)));
    }

    let author = request
        .author
        .as_ref()
        .map(|text| repo.author_named(text, &commit.author))
        .transpose()?;
    let given = request
        .wording
        .as_ref()
        .map(|wording| wording.applied_to(&commit.message));
    let edited = request
        .edit
        .then(|| {
            edit_message(
                session,
                &commit,
                given.as_deref().unwrap_or(&commit.message),
            )
        })
        .transpose()?;
    let message = edited.as_deref().or(given.as_deref());

    let mut outcome = Outcome::default();
    if !request.stage_tracked && !unstaged.is_empty() {
        outcome
            .remarks
            .warn(Warning::UnstagedChanges(unstaged.clone()));
    }
    if tree == commit.tree && message.is_none() && author.is_none() && to_stage.is_empty() {
        outcome.remarks.warn(Warning::NothingToAmend);
        return Ok(outcome);
    }
    let announced_from = run.log().len();
    for (code, waived) in [
        (Code::Markers, !waived_markers.is_empty()),
        (Code::EmptyCommit, empties),
    ] {
        if waived {
            run.waive(code, owner);
        }
    }
    run.record_all(waived_markers.into_iter().map(|record| {
        Event::Accepted(Accepted {
            commit: owner,
            ..record
        })
    }));
    note_amend(&mut run, &rebase, message);
    run.record_all(
        owner
            .zip(author.as_ref())
            .map(|(commit, author)| Event::Reauthored {
                commit,
                author: author.person(),
            }),
    );
    run.adopt_rebase(repo)?;
    run.save(repo)?;

    let mut withdraw = || {
        run.record(Event::Withdrawn {
            from: announced_from,
        });
        run.save(repo)
    };
    repo.stage_working_files(to_stage)?;
    let new = NewCommit {
        amends: Some(proof),
        like: None,
        author: author.as_ref(),
        message,
        verify: true,
        adds_trailers: false,
    };
    let output = super::commit::commit(repo, &situation.head, &new, &mut outcome.remarks)
        .inspect_err(|_| drop(withdraw()))?;
    if !output.ok() {
        withdraw()?;
        repo.keep(staged, ObjectKind::Tree)?;
        repo.stage_from_tree(staged, to_stage)?;
        let mut failure = output.failure();
        if request.edit {
            failure.message += &format!(" {}", Warning::EditedMessageKept(message_file(&repo.env)));
        }
        return Err(failure);
    }
    if let Some(made) = repo.refs.head()?.commit {
        outcome
            .remarks
            .warnings
            .extend(crate::verdict::dropped_from_message(
                &commit,
                &[&repo.store.commit(made)?.message],
            ));
    }
    rebase.note.run = Some(run.id.clone());
    rebase.step_note().git_said = None;
    rebase.save_note(repo)?;
    after_amend(repo, &mut run, &rebase, proof, message.is_some())?;
    Ok(outcome)
}

/// Tells the verdict that this change was asked for, before it is made.
pub fn note_amend(run: &mut Run, rebase: &Rebase, message: Option<&str>) {
    let is_planned = rebase.current().and_then(Step::action) == Some(crate::todo::Action::Edit);
    if !is_planned {
        run.record_all(rebase.owner().map(Event::Amended));
    }
    let last = rebase.done.iter().rev().find_map(Step::replays);
    if let Some((commit, message)) = last.zip(message) {
        run.record(Event::Reworded {
            commit,
            message: message.into(),
        });
    }
}

/// Keeps git's own record of the stop true, so that plain `git rebase --continue` can amend
/// further.
pub fn after_amend(
    repo: &LockedRepo,
    run: &mut Run,
    rebase: &Rebase,
    amended: Amendable,
    reworded: bool,
) -> Result<()> {
    let Some(head) = repo.refs.head()?.commit else {
        return Ok(());
    };
    let made = repo.store.commit(head)?;
    rebase.follow_amend(repo, amended, &made)?;
    // A hook may have added to the message.
    if reworded {
        note_amend(run, rebase, Some(&made.message));
    }
    run.save(repo)
}

fn cannot_amend(repo: &Repo, situation: &Situation) -> Result<Failure> {
    let head = situation
        .head
        .commit
        .map(|id| repo.store.commit(id))
        .transpose()?;
    let incoming = situation
        .incoming
        .map(|id| repo.store.commit(id))
        .transpose()?;
    let is = head
        .as_ref()
        .map_or("There is no HEAD".into(), |head| format!("HEAD is {head}"));
    let why = match (&situation.stop, &incoming) {
        (Stop::Idle, _) => format!(
            "{is}, and no rebase is stopped on it. To change a commit, use `absorb --into REV` or \
             `reword REV`, or stop there with `start BASE --edit REV`."
        ),
        (Stop::Conflicted | Stop::Resolved | Stop::Emptied | Stop::Blocked(_), Some(incoming))
            if situation
                .rebase
                .as_ref()
                .is_none_or(|rebase| rebase.made.is_none()) =>
        {
            format!(
                "{is}, the commit before. The commit for {incoming} does not exist yet, so an \
                 amend would fold the two into one."
            )
        }
        (Stop::Unapplied { .. }, _) => {
            format!(
                "{is}, and this step's commit is not all back, so an amend could change the wrong \
                 one."
            )
        }
        _ => format!("{is}, which this stop did not make."),
    };
    let advice = advice::advise(repo, situation)?;
    let way_on = if matches!(situation.stop, Stop::Idle) {
        String::new()
    } else {
        format!(" {}", advice.guidance)
    };
    Ok(Failure::new(Code::CannotAmend, why + &way_on)
        .steps(advice.next)
        .steps(guards::stop_on_head(&repo.store, situation))
        .fact("head", head.map(|head| head.to_ref()))
        .fact("replaying", incoming.map(|incoming| incoming.to_ref())))
}
