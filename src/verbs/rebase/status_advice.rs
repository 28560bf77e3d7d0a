//! What a status says to do next, from the state of git and of the open runs together.

use crate::checkout::staged_in;
use crate::drive::{self, Advice, End, Overview};
use crate::git::{Repo, short_ref};
use crate::journal::aside::{self};
use crate::journal::{self, FirstCheckout, Phase, Run};
use crate::model::{Call, Parameter, Result, VerbName, lesson, list};
use crate::sequencer::Operation;
use crate::verdict::Verdict;

/// `has_run` is false where the verdict is of a call that had nothing to change.
pub fn advise(
    repo: &Repo,
    overview: &Overview,
    verdict: Option<&Verdict>,
    has_run: bool,
) -> Result<Advice> {
    let advice = |guidance: &str, next: Option<Call>| {
        Ok(Advice {
            guidance: guidance.into(),
            next: Vec::from_iter(next.map(Into::into)),
        })
    };
    let is_own_journal = |(id, _): &(String, _)| {
        overview.situation.operation.is_none()
            || journal::current_id(&repo.env).as_ref() == Some(id)
    };
    if overview.damaged.iter().any(is_own_journal) {
        return advice(
            "The run's journal cannot be read, so it cannot be verified. `abort` returns to its \
             start and gives back what was set aside.",
            Some(Call::new(VerbName::Abort)),
        );
    }
    if let Some(run) = overview.abandoned() {
        let branch = run.series().branch.as_deref().map_or("HEAD", short_ref);
        let guidance = format!(
            "The rebase was quit, or its folder deleted, before git had finished it. {branch} has \
             not moved, and HEAD is detached where the run stopped. `abort` returns to {branch} \
             with your uncommitted work; `finish --allow unverified_run` stays here."
        );
        return advice(&guidance, Some(Call::new(VerbName::Abort)));
    }
    let is_undoing = overview.interrupted_undo().is_some()
        && overview.situation.operation == Some(Operation::Unknown);
    if let Some(run) = drive::run_with_unmerged_stash(repo, &overview.situation)
        && !is_undoing
    {
        let guidance = format!(
            "The uncommitted changes that were stashed conflict in {}. Read that with `conflicts` \
             and answer it with `resolve`, or go back to where they fit with `{}`.",
            list(&overview.situation.index.unmerged),
            if run.phase() == Phase::Undone {
                "undo --redo"
            } else {
                "undo"
            }
        );
        return advice(&guidance, Some(Call::new(VerbName::Conflicts)));
    }
    if overview.situation.operation.is_some() && !is_undoing {
        return drive::advise(repo, &overview.situation);
    }
    if let Some((run, _)) = overview.interrupted_undo() {
        return advice(
            "An undo was interrupted, and the files may be ahead of the branch. Repeating it \
             completes it.",
            Some(drive::repeat_undo(run)),
        );
    }
    if let Err(unsettled) = overview.require_landed() {
        return Ok(Advice {
            guidance: unsettled.message,
            next: unsettled.next,
        });
    }
    let is_owed = overview
        .open
        .iter()
        .any(|(run, end)| *end == End::Aborted && owes_something(repo, run));
    match (overview.unverified(), verdict) {
        (Some(_), Some(verdict)) if verdict.ok => advice(
            &format!(
                "The run has ended: {}. `finish` closes it, and so does the next run.",
                verdict.closing_words()
            ),
            Some(Call::new(VerbName::Finish)),
        ),
        (Some(run), Some(verdict)) => {
            let found = verdict.findings_in_words();
            if run.new_tip() != overview.situation.head.commit {
                let guidance = format!(
                    "The run has ended with {found}. The branch has moved since, which this \
                     verdict does not cover. If that mends them, or they are what you meant, \
                     accept each with `finish --allow CODE`; `undo --allow branch_moved` returns \
                     to the start."
                );
                let audit = run
                    .series()
                    .onto
                    .zip(run.series().old_base)
                    .map(|(onto, old_base)| {
                        let named = [
                            (Parameter::Old, run.series().old_tip),
                            (Parameter::Base, onto),
                            (Parameter::OldBase, old_base),
                        ];
                        named
                            .into_iter()
                            .fold(Call::new(VerbName::Verify), |call, (name, id)| {
                                call.with(name, id.to_string())
                            })
                    });
                return advice(&guidance, audit);
            }
            let back = if run.stops().is_empty() {
                ""
            } else {
                "`back` reopens the last stop, "
            };
            let guidance = format!(
                "The run has ended with {found}. Do not push yet: {back}`undo` returns to the \
                 start, and `finish --allow CODE` accepts a finding that is what you meant."
            );
            advice(
                &guidance,
                Some(Call::new(if run.phase() == Phase::Ended {
                    VerbName::Undo
                } else {
                    VerbName::Finish
                })),
            )
        }
        _ if is_owed => advice(
            "A run was aborted, was given up or never got going, and the working tree is not yet \
             as it was. `finish` returns what is still set aside.",
            Some(Call::new(VerbName::Finish)),
        ),
        (_, Some(_)) if !has_run => advice(
            "The branch is already up to date, so nothing was changed.",
            None,
        ),
        (_, Some(verdict)) if verdict.ok => advice(
            &format!("Done: {}. {}", verdict.closing_words(), lesson::UNDO),
            None,
        ),
        _ => advice("Nothing is in progress.", None),
    }
}

pub fn owes_something(repo: &Repo, run: &Run) -> bool {
    !aside::kept_files(&repo.env, &run.id).is_empty()
        || [FirstCheckout::of, FirstCheckout::of_switch]
            .iter()
            .any(|of| of(&repo.env, &run.id).unfinished().is_some())
        || run
            .autostash()
            .filter(|stash| !stash.returned)
            .is_some_and(|stash| {
                // Git returns it without its index.
                let is_at_start = || {
                    repo.refs
                        .head()
                        .is_ok_and(|head| head.commit == Some(run.series().old_tip))
                };
                !stash.with_git
                    || staged_in(&repo.store, stash.commit).is_ok_and(|staged| !staged.is_empty())
                        && is_at_start()
            })
}
