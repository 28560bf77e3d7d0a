//! What is true at a stop, and the steps that lead on from it. Reports and refusals both end with
//! this.

use crate::conflict;
use crate::git::{Repo, short_ref};
use crate::journal;
use crate::model::{
    Allow, Call, Code, Id, Mode, Next, Parameter, RepoPath, Result, ShellStep, VerbName, count,
    lesson, list,
};
use crate::sequencer::{Block, Discarding, Moved, Operation, Situation, Stop};
use crate::todo::{Action, Step};

pub struct Advice {
    pub guidance: String,
    /// To be taken in order.
    pub next: Vec<Next>,
}

fn advice<const N: usize>(guidance: impl Into<String>, verbs: [VerbName; N]) -> Advice {
    Advice {
        guidance: guidance.into(),
        next: verbs
            .into_iter()
            .map(|verb| Call::new(verb).into())
            .collect(),
    }
}

pub fn advise(repo: &Repo, situation: &Situation) -> Result<Advice> {
    let rebase = situation.active_rebase();
    let step = rebase.and_then(|rebase| rebase.current());
    let this = match situation.incoming {
        Some(commit) => repo.store.commit(commit)?.to_string(),
        None if situation.operation == Some(Operation::Am) => "the patch".into(),
        None => "this step".into(),
    };
    let stops_again = if situation.action_stop_lost() {
        " It then stops again, as the plan asked, so that you can amend."
    } else {
        ""
    };
    let unstaged = if situation.amendable().is_some() {
        repo.worktree.local_changes()?.unstaged
    } else {
        Vec::new()
    };
    if matches!(situation.stop, Stop::Conflicted)
        && let Some(advice) = answered_by_rerere(repo, situation)?
    {
        return Ok(advice);
    }
    if journal::is_at_whole_branch(&repo.env, situation)
        && let Some(advice) = at_whole_branch(situation)
    {
        return Ok(advice);
    }
    Ok(match &situation.stop {
        Stop::Idle => advice("Nothing is in progress.", []),
        Stop::Conflicted => {
            let files = format!(
                "{} ({})",
                count(situation.index.unmerged.len(), "file"),
                list(&situation.index.unmerged)
            );
            let guidance = match situation.operation {
                Some(Operation::Unknown) => format!(
                    "There is a conflict in {files}, and no operation recorded it. Read it with \
                     `conflicts` and answer it with `resolve`; that is all."
                ),
                _ => format!(
                    "There is a conflict in {files}. {}{stops_again}",
                    lesson::ANSWER
                ),
            };
            advice(guidance, [VerbName::Conflicts])
        }
        Stop::Resolved => advice(
            format!("Everything is staged. `proceed` makes the commit for {this}.{stops_again}"),
            [VerbName::Proceed],
        ),
        Stop::Applied | Stop::CheckFailed { made_by_run: true } if !unstaged.is_empty() => Advice {
            guidance: format!(
                "{}Changes to {} are in no commit. `amend --stage-tracked` puts them into HEAD, \
                 and `git restore` undoes them; then `proceed`.",
                if matches!(situation.stop, Stop::Applied) {
                    ""
                } else {
                    "The check failed on HEAD. "
                },
                list(&unstaged)
            ),
            next: vec![
                Call::new(VerbName::Amend)
                    .with(Parameter::StageTracked, true)
                    .into(),
                Call::new(VerbName::Proceed).into(),
            ],
        },
        Stop::Applied
            if rebase
                .and_then(|rebase| rebase.note.step.as_ref())
                .is_some_and(|note| note.git_said.is_some()) =>
        {
            advice(
                format!(
                    "Git would not amend the commit for {this}. Remove the cause, or give another \
                     message with `amend -m`; `proceed` tries again."
                ),
                [VerbName::Proceed],
            )
        }
        Stop::Applied if matches!(step, Some(Step::Merge(_))) => advice(
            format!(
                "HEAD is the merge for {this}. Change it or its message with `amend` if you wish, \
                 then `proceed`."
            ),
            [VerbName::Proceed],
        ),
        Stop::Applied
            if step
                .is_some_and(|step| step.action() != Some(Action::Edit) && step.wants_stop()) =>
        {
            advice(
                format!(
                    "Stopped to reword {this}. Give its message with `amend -m`, then `proceed`; \
                     `proceed` alone keeps the message that it has."
                ),
                [VerbName::Proceed],
            )
        }
        Stop::Applied => advice(
            format!("HEAD is the commit for {this}. {}", lesson::AMEND),
            [VerbName::Proceed],
        ),
        Stop::Unapplied { whole } => {
            let whole = repo.store.commit(*whole)?;
            let guidance = format!(
                "{this} is taken out and not all back. Commit each piece with `split -m MESSAGE` \
                 and --path or --hunk, the last one with --rest, then `proceed`. The next step \
                 has the whole commit's message: change it to fit the rest."
            );
            let rest = Call::new(VerbName::Split)
                .with(Parameter::Message, whole.message.trim_end())
                .with(Parameter::Rest, true);
            let split = if whole.message.trim().is_empty() {
                Call::new(VerbName::Split)
            } else {
                rest
            };
            match &missing_on_disk(repo, situation, whole.tree)?[..] {
                [] => Advice {
                    guidance,
                    next: vec![split.into()],
                },
                missing => {
                    let restore = Next::Shell(ShellStep::Restore {
                        source: whole.id,
                        paths: missing.to_vec(),
                    });
                    Advice {
                        guidance: format!(
                            "{guidance} The working tree lacks its changes to {}, as after `git \
                             reset --hard`: restore them first.",
                            list(missing)
                        ),
                        next: vec![restore, split.into()],
                    }
                }
            }
        }
        Stop::Emptied if situation.cancels_head() => advice(
            format!(
                "{this} takes back all of the commit that it goes into. `skip` drops both; \
                 `proceed --allow empty_commit` keeps them as one empty commit."
            ),
            [VerbName::Skip],
        ),
        Stop::Emptied => emptied(repo, situation, &this)?,
        Stop::Paused if step == Some(&Step::Break) => advice(
            "Paused at a break. Commits that you make here become part of the branch. `proceed` \
             goes on.",
            [VerbName::Proceed],
        ),
        Stop::Paused => advice(
            "Paused between two steps. `proceed` goes on.",
            [VerbName::Proceed],
        ),
        Stop::CheckFailed { made_by_run } => {
            let mend = if *made_by_run {
                "Fix the commit with `amend`"
            } else {
                "HEAD belongs to the base, so commit any fix with git"
            };
            advice(
                format!(
                    "The check failed on HEAD. {mend}, then `proceed` runs it again; `proceed \
                     --allow check_failed` goes on regardless."
                ),
                [VerbName::Proceed],
            )
        }
        Stop::Blocked(block) => blocked(repo, situation, block, &this)?,
    })
}

/// For a stop at which rerere has answered every conflict, and has staged none.
fn answered_by_rerere(repo: &Repo, situation: &Situation) -> Result<Option<Advice>> {
    let (open, answered) = (
        &situation.index.unmerged,
        conflict::replayed_by_rerere(repo)?,
    );
    Ok(open.iter().all(|path| answered.contains(path)).then(|| {
        advice(
            format!(
                "rerere has answered the conflict in {}. Read its answer with `conflicts`; \
             `resolve` with no choice stages it, then `proceed` makes the commit.",
                list(open)
            ),
            [VerbName::Conflicts],
        )
    }))
}

/// For the one stop of `--resolve-once`, unless it is as any other stop.
fn at_whole_branch(situation: &Situation) -> Option<Advice> {
    Some(match situation.stop {
        Stop::Conflicted => advice(
            format!(
                "The merge of the whole branch conflicts in {}, and nothing else will be asked. \
                 Read it with `conflicts`, answer it with `resolve`, then `proceed` derives each \
                 commit from your answer.",
                list(&situation.index.unmerged)
            ),
            [VerbName::Conflicts],
        ),
        // After `git rebase --skip`.
        Stop::Paused
            if situation.rebase.as_ref().map(|rebase| rebase.onto) == situation.head.commit =>
        {
            return None;
        }
        Stop::Resolved | Stop::Applied | Stop::Paused => advice(
            "The merge of the whole branch is answered. `proceed` derives each commit from it; \
             plain git would go on to ask commit by commit.",
            [VerbName::Proceed],
        ),
        Stop::Emptied => advice(
            "As it is staged now, nothing is left of the whole branch. `resolve --reopen` puts a \
             conflict back, `abort` returns to the start, and `proceed --allow empty_commit` \
             makes every commit an empty one.",
            [VerbName::Abort],
        ),
        _ => return None,
    })
}

/// The files that the tree `whole` changes, and that are still as HEAD has them.
fn missing_on_disk(repo: &Repo, situation: &Situation, whole: Id) -> Result<Vec<RepoPath>> {
    let (edited, mut changes) = (
        repo.worktree.local_changes()?.paths(),
        repo.store
            .diff_trees(repo.store.tree_of(situation.head.commit)?, whole)?,
    );
    changes.retain(|change| {
        !edited.contains(&change.path)
            && change.old.is_some() == repo.worktree.has_working_file(&change.path)
    });
    let flagged = repo.worktree.index_flags()?.paths();
    changes.retain(|change| {
        !flagged.contains(&change.path) && change.new.is_none_or(|new| new.mode != Mode::Submodule)
    });
    Ok(changes.into_iter().map(|change| change.path).collect())
}

/// `git reset` or `git stash` at a conflict leaves the same index as a commit that has become
/// empty.
fn emptied(repo: &Repo, situation: &Situation, this: &str) -> Result<Advice> {
    let own = situation
        .incoming
        .map(|commit| repo.store.changes_of(commit))
        .transpose()?
        .unwrap_or_default();
    let mut loose = repo.worktree.local_changes()?.unstaged;
    loose.retain(|path| {
        situation.active_rebase().is_some() || own.iter().any(|change| change.path == *path)
    });
    let added = own
        .into_iter()
        .filter(|change| change.old.is_none() && situation.operation != Some(Operation::Revert));
    let added: Vec<RepoPath> = added.map(|change| change.path).collect();
    loose.extend(
        repo.worktree
            .untracked_among(&added)?
            .into_iter()
            .filter(|path| added.contains(path)),
    );
    if !loose.is_empty() {
        let guidance = format!(
            "Nothing is staged for {this}, and there are changes in {}, as after `git reset` or \
             `git stash pop`. Stage them, then `proceed`. `skip` would drop the commit, and them.",
            list(&loose)
        );
        return Ok(Advice {
            guidance,
            next: vec![
                Next::Shell(ShellStep::Add(loose)),
                Call::new(VerbName::Proceed).into(),
            ],
        });
    }
    let is_taken_out = conflict::guard_staged(
        repo,
        situation,
        repo.worktree.staged_tree(situation.head.commit)?,
        &Allow::default(),
    )
    .is_err_and(|refusal| refusal.code == Code::RevertedChange);
    let taken_out = if is_taken_out && situation.active_rebase().is_some() {
        situation.incoming
    } else {
        None
    };
    Ok(match taken_out {
        Some(commit) => Advice {
            guidance: format!(
                "Nothing is staged for {this}, not even what had merged cleanly, as after `git \
                 checkout --ours`, `git stash` or `git reset --hard`. The next step applies the \
                 commit anew; if you stashed your answer, use `git stash pop` instead. `skip` \
                 would drop it."
            ),
            next: vec![
                Next::Shell(ShellStep::ApplyWithoutCommit(commit)),
                Call::new(VerbName::Status).into(),
            ],
        },
        None => advice(
            format!(
                "There is nothing left to commit for {this}. `skip` drops it; `proceed --allow \
                 empty_commit` keeps it as an empty commit."
            ),
            [VerbName::Skip],
        ),
    })
}

fn blocked(repo: &Repo, situation: &Situation, block: &Block, this: &str) -> Result<Advice> {
    let lock = repo.env.git_dir.join("index.lock");
    let locked = if lock.exists() {
        format!(" If no git is running, remove {}.", lock.display())
    } else {
        String::new()
    };
    Ok(match block {
        Block::StepNotMade if situation.operation == Some(Operation::Am) => Advice {
            guidance:
                "The patch does not apply. Make its change by hand and stage it with `git add`, \
                 then `proceed`; or `skip` it, or `abort`."
                    .into(),
            next: vec![Next::Shell(ShellStep::ShowCurrentPatch)],
        },
        Block::StepNotMade => advice(
            format!(
                "Git could not apply {this}, and has changed nothing.{locked} Remove the cause, \
                 then `proceed` tries again."
            ),
            [VerbName::Proceed],
        ),
        Block::CommitNotMade => advice(
            format!(
                "The change of {this} is staged, and committing it failed.{locked} Remove the \
                 cause, then `proceed` makes the commit, once."
            ),
            [VerbName::Proceed],
        ),
        Block::Halted => {
            let cause = match &repo.worktree.local_changes()?.paths()[..] {
                [] => String::new(),
                changed => format!(
                    " There are uncommitted changes in {}, perhaps by a hook: commit or undo them.",
                    list(changed)
                ),
            };
            let guidance = format!(
                "Git could not go on to the next step.{locked}{cause} Remove the cause, then \
                 `proceed` tries again."
            );
            advice(guidance, [VerbName::Proceed])
        }
        Block::HalfStarted => advice(
            "Git was stopped while it was setting up or clearing away the rebase. `finish` tidies \
             up, and loses nothing.",
            [VerbName::Finish],
        ),
        Block::CutShort(Discarding::Pull) => advice(
            format!(
                "A sync was stopped while it was making siblings.{locked} `abort` goes back; then \
                 sync again."
            ),
            [VerbName::Abort],
        ),
        Block::CutShort(verb) => advice(
            format!(
                "`{}` was stopped halfway, after saving your work.{locked} Repeating it completes \
                 it.",
                verb.verb().name()
            ),
            [verb.verb()],
        ),
        Block::BadTodo(failure) => advice(
            format!(
                "{} Correct it with `git rebase --edit-todo`, give the steps again with `todo \
                 --set`, or `abort`.",
                failure.message
            ),
            [VerbName::Abort],
        ),
        Block::HeadMoved { expected, how } => {
            let commit = repo.store.commit(*expected)?;
            let (guidance, mend) = match (how, &situation.head.branch) {
                (Moved::Miscommitted, _) => (
                    format!(
                        "A plain `git commit` or `git reset` has put this step's change in the \
                         wrong commit: going on would fold it into {commit}, or lose that. A soft \
                         reset takes it back out and keeps every change staged."
                    ),
                    Next::Shell(ShellStep::ResetSoft(*expected)),
                ),
                (Moved::CheckedOut, branch) => (
                    format!(
                        "HEAD was moved to {} in the middle of the rebase, and going on would put \
                         the remaining commits there. Go back to {commit} first.",
                        branch.as_deref().map_or("another commit", short_ref)
                    ),
                    Next::Shell(ShellStep::DetachAt(*expected)),
                ),
            };
            Advice {
                guidance,
                next: vec![mend, Call::new(VerbName::Status).into()],
            }
        }
    })
}
