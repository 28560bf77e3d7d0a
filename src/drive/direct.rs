//! Carrying out a direct rewrite: it is made in memory and judged, and only then does it land.

use std::collections::BTreeMap;

use super::land::{half_landed, moves_to, require_pre_rebase};
use super::message_hook::through_commit_msg_hook;
use super::outcome::Outcome;
use super::overview::Overview;
use super::session::Session;
use super::sum_check::SumCheck;
use super::{commit, ending, start};
use crate::git::{Head, LocalChanges, LockedRepo, ObjectKind, Repo, short_ref};
use crate::journal::{Event, Run, RunKind, RunOptions};
use crate::model::{Allow, Code, Failure, Id, Result, Warning, list};
use crate::plan::direct::DirectPlan;
use crate::replay::{Committer, FollowParents, Halt, KnownTrees, Replay};
use crate::rewrite::{Progress, RefMove};
use crate::sequencer::Signing;
use crate::todo::Step;
use crate::transaction::{Landing, Stashing};
use crate::verdict::{Audit, Verdict};

pub struct Rewritten {
    pub outcome: Outcome,
    /// What each rewritten commit has become. It is empty after a dry run.
    pub successors: BTreeMap<Id, Id>,
}

/// `overview` must have passed `readiness`. A dry run runs no hook, signs nothing and changes
/// nothing.
pub fn rewrite_directly(
    session: &Session,
    overview: Overview,
    plan: DirectPlan,
    allow: &Allow,
    is_dry_run: bool,
) -> Result<Rewritten> {
    let repo = session.repo;
    let DirectPlan {
        seen,
        mut series,
        mut known_trees,
        work,
        waived,
        warnings,
        ..
    } = plan;
    let (mut outcome, mut options) = (Outcome::with_warnings(warnings), RunOptions::default());
    let given = series.messages.clone();
    if is_dry_run {
        options.git.signing = Signing::Off;
    } else {
        for message in series.messages.values_mut() {
            *message = through_commit_msg_hook(repo, message)?;
        }
    }
    let mut run = Run::new(&repo.env, RunKind::Direct, series, options);
    waived
        .iter()
        .for_each(|waiver| run.waive(waiver.code, waiver.commit));

    let end = replay(session, &run, &mut known_trees)?;
    outcome.engine.in_memory = end.rewritten.len();
    run.set_made(end.rewritten.iter().copied());
    let moves = moves_to(repo, run.rewrite(), std::slice::from_ref(&end))?;
    let (verdict, remarks) = judge_before_landing(repo, &mut run, &moves, allow)?;
    if is_dry_run {
        outcome.remarks.warnings.extend(remarks);
        return Ok(Rewritten {
            outcome: Outcome {
                verdict: Some(verdict),
                ..outcome
            },
            successors: BTreeMap::new(),
        });
    }
    for (pick, message) in &given {
        let made = run.facts().made.get(pick).copied().unwrap_or(*pick);
        commit::report_message(&*repo.store.commit(made)?, message, &mut outcome.remarks);
    }

    repo.claim(moves.iter().map(|moved| &*moved.name))?;
    run_pre_rebase(repo, &run)?;
    start::close_earlier_runs(repo, overview, &mut run, &mut outcome)?;
    require_unchanged(repo, &seen, &run)?;
    let sum_check = work
        .map(|work| SumCheck::before_landing(repo, work, &run))
        .transpose()?;
    repo.keep_all(
        moves.iter().filter_map(|moved| moved.after),
        ObjectKind::Commit,
    )?;
    run = land(repo, &seen, run, moves)?;
    if let Some(sum_check) = sum_check {
        run.record(Event::SumChecked(sum_check.differences(repo, &run)?));
    }

    let edit = run.series().direct.as_ref();
    let successor = |&old: &Id| Some((old, edit?.successor(&run.facts().made, old)));
    let successors: Vec<(Id, Id)> = run
        .series()
        .originals
        .iter()
        .filter_map(successor)
        .filter(|(old, new)| old != new)
        .collect();
    repo.set_pseudo_refs(&[("ORIG_HEAD", seen.commit)])?;
    repo.announce_rewritten(&successors)?;
    let as_left = Head {
        commit: run.new_tip(),
        ..seen
    };
    if let (Err(cause), Some(tip)) = (repo.refs.require_head(&as_left), as_left.commit) {
        outcome
            .remarks
            .warn(Warning::HeadMovedAfterRun { cause, tip });
    }
    Ok(Rewritten {
        outcome: ending::conclude(repo, run, None, outcome)?,
        successors: successors.into_iter().collect(),
    })
}

fn replay(session: &Session, run: &Run, known_trees: &mut KnownTrees) -> Result<Progress> {
    let (repo, series) = (session.repo, run.series());
    let mut progress = Progress::new(series, series.onto);
    let (committer, mut follow) = (Committer::new(repo, run, session.audience), FollowParents);
    match Replay::new(repo, vec![known_trees, &mut follow], Some(committer)).run(&mut progress) {
        Ok(Halt::End) => Ok(progress),
        Ok(Halt::Pause) => Err(Failure::new(
            Code::GitFailed,
            "The call was interrupted, and nothing was changed.",
        )),
        Ok(halt) => Err(Failure::new(
            Code::Internal,
            format!("A direct rewrite halted ({halt:?}), and nothing was changed."),
        )),
        Err(failure) if failure.code == Code::WouldConflict => {
            Err(naming_its_branch(repo, run, &progress, failure)?)
        }
        Err(failure) => Err(failure),
    }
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

/// Takes the verdict as if the refs had moved. A finding that is not waived is the refusal.
fn judge_before_landing(
    repo: &Repo,
    run: &mut Run,
    moves: &[RefMove],
    allow: &Allow,
) -> Result<(Verdict, Vec<Warning>)> {
    let (verdict, warnings) = Verdict::waiving(run, allow, |run| {
        let mut landed = run.clone();
        landed.set_refs_left(moves.iter().cloned());
        Audit::of(&landed).judge(repo)
    })?;
    match verdict.findings.iter().find(|finding| !finding.allowed) {
        Some(finding) => Err(Failure::new(
            finding.code,
            format!("{} Nothing was changed.", finding.message),
        )
        .fact("commit", &finding.commit)
        .fact("paths", &finding.paths)),
        None => Ok((verdict, warnings)),
    }
}

/// Adding commits on top rewrites nothing, so the hook has no say in that.
fn run_pre_rebase(repo: &LockedRepo, run: &Run) -> Result<()> {
    if run.series().originals.is_empty() {
        return Ok(());
    }
    let upstream = run
        .series()
        .old_base
        .map_or("--root".into(), |base| base.to_string());
    require_pre_rebase(repo, &[&upstream]).map(drop)
}

/// Signing and the hooks may have taken long.
fn require_unchanged(repo: &Repo, seen: &Head, run: &Run) -> Result<()> {
    repo.refs.require_head(seen)?;
    let Some(restaging) = run.restaging() else {
        return Ok(());
    };
    let paths = repo
        .store
        .changed_paths(restaging.before, repo.worktree.staged_tree(seen.commit)?)?;
    if paths.is_empty() {
        return Ok(());
    }
    let message = format!(
        "Another process or a hook has changed what is staged of {} meanwhile, so nothing \
         was changed.",
        list(&paths)
    );
    Err(Failure::new(Code::DirtyWorktree, message).fact("paths", paths))
}

fn land(repo: &LockedRepo, seen: &Head, mut run: Run, moves: Vec<RefMove>) -> Result<Run> {
    let series = run.series();
    let verb = series.direct.as_ref().map_or("rebase", |edit| &edit.verb);
    // It has the form by which `verify` finds the last rewrite in a reflog.
    let reason = format!(
        "{verb} (finish): {} onto {}",
        series.ref_name(),
        series.onto.unwrap_or(series.old_tip)
    );
    let landing = Landing {
        seen,
        moves,
        reason: &reason,
        local: &LocalChanges::default(),
        stashing: Stashing::default(),
        stay_local: &[],
    };
    match landing.land(repo, &mut run) {
        Ok(()) => Ok(run),
        Err(failed) if failed.is_rolled_back => Err(ending::cancel_run(repo, run, failed.failure)),
        Err(failed) => Err(half_landed(failed.failure)),
    }
}
