//! The refusals that several driving verbs share. None of them changes anything.

use super::{advice, latest_run};
use crate::conflict::introduced_markers;
use crate::git::{Environment, Refs, Repo, Store, short_ref};
use crate::journal::{self, Run};
use crate::model::{
    Accepted, Allow, Call, Code, Failure, Id, Next, Parameter, Reason, RepoPath, Result, ShellStep,
    VerbName, list,
};
use crate::sequencer::{
    Block, Operation, Rebase, Situation, StateFile, Stop, merge_heads, patch_as_tree,
};
use crate::todo::{Action, Step, chain_start};

/// A refusal that ends with what is true now and the way on from there.
pub fn refuse(repo: &Repo, situation: &Situation, code: Code, why: &str) -> Failure {
    match advice::advise(repo, situation) {
        Ok(advice) => {
            Failure::new(code, format!("{why} {}", advice.guidance).trim()).steps(advice.next)
        }
        Err(failure) => failure,
    }
}

pub fn require_operation(repo: &Repo, situation: &Situation, verb: &str) -> Result<Operation> {
    match situation.operation {
        None => {
            let mut message = format!("Nothing is in progress, so there is nothing to {verb}.");
            let is_here = |run: &journal::Run| {
                run.new_tip()
                    .is_some_and(|tip| Some(tip) == situation.head.commit)
            };
            message += match latest_run(&repo.env, &situation.head)
                .filter(is_here)
                .map(|run| run.phase())
            {
                Some(journal::Phase::Ended) => {
                    " The last run has ended, and its verdict is not ok: `status` shows it."
                }
                Some(_) => " The last run has ended; `undo` takes it back.",
                None => "",
            };
            Err(Failure::new(Code::NothingInProgress, message).next(Call::new(VerbName::Status)))
        }
        Some(Operation::Unknown) => Err(refuse(
            repo,
            situation,
            Code::NothingInProgress,
            &format!("There is no operation to {verb}."),
        )),
        Some(operation) => Ok(operation),
    }
}

/// The call that stops on HEAD, for somebody who wants to change it while nothing is in progress.
pub fn stop_on_head(store: &Store, situation: &Situation) -> Option<Next> {
    let head = store
        .commit(situation.head.commit?)
        .ok()
        .filter(|head| matches!(situation.stop, Stop::Idle) && !head.is_merge())?;
    let start = head.parent().map_or(
        Call::new(VerbName::Start).with(Parameter::Root, true),
        |parent| Call::new(VerbName::Start).with(Parameter::Base, parent),
    );
    Some(start.with(Parameter::Edit, head.id).into())
}

/// Refuses a rebase that cannot go on from where HEAD, its branch or its todo now is.
pub fn require_on_track(repo: &Repo, situation: &Situation) -> Result<()> {
    match &situation.stop {
        Stop::Blocked(Block::HeadMoved { .. } | Block::HalfStarted) => {
            return Err(refuse(repo, situation, Code::HeadMoved, ""));
        }
        Stop::Blocked(Block::CutShort(_)) => {
            return Err(refuse(repo, situation, Code::InProgress, ""));
        }
        Stop::Blocked(Block::BadTodo(_)) => {
            return Err(refuse(repo, situation, Code::InvalidTodo, ""));
        }
        _ => {}
    }
    match moved_branch(repo, situation)? {
        Some((name, tip)) => {
            let message = format!(
                "{} has moved to {} since the rebase began, and finishing would drop that. Keep \
                 the new commits on another branch, then put it back.",
                short_ref(&name),
                repo.store.commit(tip)?
            );
            let start = rebase_start(&repo.env, situation).map(|(_, start)| start);
            let spare = format!(
                "{}-moved-{}",
                short_ref(&name).trim_start_matches('-'),
                tip.short()
            );
            let keep = Next::Shell(ShellStep::ForceBranch { name: spare, tip });
            Err(Failure::new(Code::BranchMoved, message)
                .next(keep)
                .next(Next::Shell(ShellStep::UpdateRef {
                    name,
                    to: start,
                    from: Some(tip),
                })))
        }
        None => match rebase_start(&repo.env, situation) {
            Some((name, start)) if repo.refs.lookup(&name)?.is_none() => {
                let message = format!(
                    "{} has been deleted since the rebase began. Make it again where it was.",
                    short_ref(&name)
                );
                Err(Failure::new(Code::BranchMoved, message).next(Next::Shell(
                    ShellStep::UpdateRef {
                        name,
                        to: Some(start),
                        from: None,
                    },
                )))
            }
            _ => Ok(()),
        },
    }
}

/// The branch being rebased, and where it stood.
fn rebase_start(env: &Environment, situation: &Situation) -> Option<(String, Id)> {
    if situation.operation != Some(Operation::Rebase) {
        return None;
    }
    let dir = env.rebase_dir();
    dir.branch().zip(dir.id(StateFile::OrigHead))
}

/// The branch being rebased and its tip, if somebody has moved it since.
pub fn moved_branch(repo: &Repo, situation: &Situation) -> Result<Option<(String, Id)>> {
    let Some((name, start)) = rebase_start(&repo.env, situation) else {
        return Ok(None);
    };
    Ok(repo
        .refs
        .lookup(&name)?
        .filter(|&tip| tip != start)
        .map(|tip| (name, tip)))
}

pub fn refuse_unmerged(repo: &Repo, situation: &Situation) -> Result<()> {
    match &situation.index.unmerged[..] {
        [] => Ok(()),
        paths => Err(refuse(repo, situation, Code::Unmerged, "").fact("paths", paths)),
    }
}

/// Refuses conflict markers in `tree`, which is about to be committed. Returns the records of those
/// that are waived.
pub fn check_markers(
    repo: &Repo,
    situation: &Situation,
    tree: Id,
    allow: &Allow,
) -> Result<Vec<Accepted>> {
    let head = situation.head.commit;
    let rebase = situation.active_rebase();
    let is_this_steps = matches!(situation.stop, Stop::Applied | Stop::Unapplied { .. });
    let before = match rebase {
        Some(rebase) if is_this_steps => rebase.before.or(head),
        _ => head,
    };
    let mut innocent = vec![repo.store.tree_of(before)?];
    for commit in situation.incoming.into_iter().chain(merge_heads(&repo.env)) {
        let sides = repo.store.replay_sides(commit, tree)?;
        innocent.extend([sides.replaying, sides.base]);
    }
    if situation.operation == Some(Operation::Am) {
        innocent.extend(patch_as_tree(repo, innocent[0], tree)?);
    }
    if introduced_markers(repo, tree, &innocent)?.is_empty() {
        return Ok(Vec::new());
    }
    let waived = journal::accepted(&repo.env, situation)?
        .into_iter()
        .filter(|record| record.reason == Reason::Waived(Code::Markers));
    innocent.push(
        repo.store.edit_tree(
            innocent[0],
            &waived
                .map(|record| (record.path, record.entry))
                .collect::<Vec<_>>(),
        )?,
    );
    let found = introduced_markers(repo, tree, &innocent)?;
    if found.is_empty()
        || allow.covers(
            Code::Markers,
            &[situation.incoming.as_slice(), head.as_slice()].concat(),
        )
    {
        let record = |(path, _): (RepoPath, _)| {
            Ok(Accepted {
                commit: situation.incoming,
                entry: repo.store.file_at(tree, &path)?,
                path,
                reason: Reason::Waived(Code::Markers),
            })
        };
        return found.into_iter().map(record).collect();
    }
    let places = list(
        found
            .iter()
            .map(|(path, lines)| format!("{path} (line {})", list(lines))),
    );
    let message = format!(
        "Conflict markers would be committed: {places}. Take them out and stage the file again; \
         if they belong there, allow markers."
    );
    let paths: Vec<RepoPath> = found.into_iter().map(|(path, _)| path).collect();
    let reopen = paths.iter().fold(
        Call::new(VerbName::Resolve).with(Parameter::Reopen, true),
        |call, path| call.with(Parameter::Path, path),
    );
    let next = if matches!(situation.stop, Stop::Resolved) {
        vec![reopen.into(), Call::new(VerbName::Conflicts).into()]
    } else {
        paths
            .iter()
            .take(1)
            .map(|path| Call::new(VerbName::Read).with(Parameter::Path, path).into())
            .collect()
    };
    Err(Failure::new(Code::Markers, message)
        .fact("paths", paths)
        .steps(next))
}

/// The fixups at the front of the todo, and the current step if it is one and is not made yet.
pub fn waiting_fixups(rebase: &Rebase, current_is_unmade: bool) -> Vec<Id> {
    let current = rebase
        .current()
        .filter(|step| current_is_unmade && step.folds());
    let later = rebase
        .todo
        .iter()
        .filter(|step| step.action() != Some(crate::todo::Action::Drop))
        .take_while(|step| step.folds());
    current
        .into_iter()
        .chain(later)
        .filter_map(Step::commit)
        .collect()
}

/// Whether `commit`, which fixups are about to go into, is not the one that their chain began with.
pub fn is_wrong_target(refs: &Refs, rebase: &Rebase, commit: Id) -> Result<bool> {
    Ok(match chain_start(&rebase.done) {
        Some(start) => rebase.position_after(refs, start)?.commit == commit,
        None => commit == rebase.onto,
    })
}

/// Between two steps: the next fixups, if the commit they were meant for is gone.
pub fn orphaned_fixups(refs: &Refs, rebase: &Rebase, head: Id) -> Result<Vec<Id>> {
    let waiting = waiting_fixups(rebase, false);
    Ok(
        if !waiting.is_empty() && is_wrong_target(refs, rebase, rebase.jump.unwrap_or(head))? {
            waiting
        } else {
            Vec::new()
        },
    )
}

/// Refuses unless every orphan is waived; `call` is the one to repeat.
pub fn refuse_orphans(
    store: &Store,
    orphans: &[Id],
    target: Option<Id>,
    allow: &Allow,
    call: Call,
) -> Result<()> {
    if orphans.iter().all(|&orphan| {
        allow.covers(
            Code::OrphanedFixup,
            &[&[orphan], target.as_slice()].concat(),
        )
    }) {
        return Ok(());
    }
    let commits = store.commit_refs(orphans)?;
    let message = format!(
        "{} would be folded into an unrelated commit, since the one it was meant for makes none. \
         Allow orphaned_fixup to keep it as a commit of its own, or drop it from the todo.",
        list(&commits)
    );
    Err(Failure::new(Code::OrphanedFixup, message)
        .fact("commits", commits)
        .next(call.allow(Code::OrphanedFixup)))
}

/// Makes the waived orphans commits of their own.
pub fn keep_orphans(run: &mut Run, rebase: &mut Rebase, orphans: &[Id]) {
    let as_pick = |step: &Step| {
        let orphan = step
            .commit()
            .filter(|commit| step.folds() && orphans.contains(commit))?;
        Some(Step::Commit(Action::Pick, orphan))
    };
    for step in rebase.done.last_mut().into_iter().chain(&mut rebase.todo) {
        if let Some(pick) = as_pick(step) {
            *step = pick;
        }
    }
    run.change_steps(as_pick);
    for &orphan in orphans {
        run.waive(Code::OrphanedFixup, Some(orphan));
    }
}
