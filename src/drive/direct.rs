//! Carrying out a direct rewrite: it is made in memory and judged, and only then does it land.

use std::collections::BTreeMap;

use super::land::{half_landed, moves_to, require_pre_rebase};
use super::message_hook::through_commit_msg_hook;
use super::outcome::Outcome;
use super::overview::Overview;
use super::session::Session;
use super::sum_check::SumCheck;
use super::without_stop::replay_without_stop;
use super::{commit, ending, start};
use crate::checkout::Touched;
use crate::git::{Head, LocalChanges, LockedRepo, ObjectKind, Repo, short_ref};
use crate::journal::{Event, Run, RunKind};
use crate::model::{Allow, Code, Failure, Id, Result, Warning, list};
use crate::plan::direct::DirectPlan;
use crate::rewrite::{RefMove, Series};
use crate::sequencer::Signing;
use crate::stack::RESTACKED;
use crate::transaction::{Follower, Landing, Stashing, require_room};
use crate::verdict::{self, Audit, Verdict};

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
        kind,
        mut rewrite,
        mut options,
        mut known_trees,
        whole_branch,
        work,
        waived,
        warnings,
        ..
    } = plan;
    let mut outcome = Outcome::with_warnings(warnings);
    let given = rewrite.first.messages.clone();
    if is_dry_run {
        options.git.signing = Signing::Off;
    } else {
        for message in rewrite.first.messages.values_mut() {
            *message = through_commit_msg_hook(repo, message)?;
        }
    }
    let mut run = Run::new(&repo.env, kind, rewrite, options);
    run.record_all(whole_branch.map(Event::WholeBranch));
    waived
        .iter()
        .for_each(|waiver| run.waive(waiver.code, waiver.commit));

    let ends = replay_without_stop(session, &mut run, &mut known_trees)?;
    outcome.engine.in_memory = ends.iter().map(|end| end.rewritten.len()).sum();
    let moves = moves_to(repo, run.rewrite(), &ends)?;
    begin_merges_of_the_verdict(repo, &run, &moves)?;
    let followers = free_worktrees(repo, &seen, &run, &moves)?;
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
        moves
            .iter()
            .filter_map(|moved| moved.after)
            .chain(run.facts().resolved.values().copied()),
        ObjectKind::Commit,
    )?;
    run = land(repo, &seen, run, moves, &followers)?;
    if let Some(sum_check) = sum_check {
        run.record(Event::SumChecked(sum_check.differences(repo, &run)?));
    }

    let successors = successors(&run);
    let switch = switch_of(repo, &seen, run.refs());
    if let Some((old, new)) = switch {
        repo.set_pseudo_refs(&[("ORIG_HEAD", Some(old))])?;
        if kind.moves_any_branch() {
            repo.run_hook("post-checkout", &[&old.to_string(), &new.to_string(), "1"])?;
        }
    }
    followers
        .into_iter()
        .try_for_each(|follower| follower.run_post_checkout())?;
    repo.announce_rewritten(&successors)?;
    if let Some((_, tip)) = switch
        && let Err(cause) = repo.refs.require_head(&Head {
            commit: Some(tip),
            ..seen
        })
    {
        outcome
            .remarks
            .warn(Warning::HeadMovedAfterRun { cause, tip });
    }
    Ok(Rewritten {
        outcome: ending::conclude(repo, run, None, outcome)?,
        successors: successors.into_iter().collect(),
    })
}

/// Each original that the run has replaced, with what took its place.
fn successors(run: &Run) -> Vec<(Id, Id)> {
    let made = &run.facts().made;
    let successor = |series: &Series, old: Id| match &series.direct {
        Some(edit) => Some(edit.successor(made, old)),
        None => made.get(&old).copied(),
    };
    let pairs = run.rewrite().all().flat_map(|series| {
        series
            .originals
            .iter()
            .filter_map(move |&old| Some((old, successor(series, old)?)))
    });
    pairs.filter(|(old, new)| old != new).collect()
}

/// From where to where HEAD goes, if it is among the refs.
fn switch_of(repo: &Repo, seen: &Head, moves: &[RefMove]) -> Option<(Id, Id)> {
    let own = moves
        .iter()
        .find(|moved| Some(&*moved.name) == repo.refs.checked_out(seen))?;
    own.before.zip(own.after)
}

/// Refuses unless every worktree that has one of the branches can follow it, and locks the others.
fn free_worktrees(repo: &Repo, seen: &Head, run: &Run, moves: &[RefMove]) -> Result<Vec<Follower>> {
    if !run.kind.moves_any_branch() {
        return Ok(Vec::new());
    }
    if let Some((branch, (old, new))) = seen.branch.as_ref().zip(switch_of(repo, seen, moves)) {
        require_room(
            repo,
            branch,
            &Touched::by_switch(&repo.store, Some(old), new)?,
        )?;
    }
    Follower::lock_all(repo, &Vec::from_iter(moves.iter().map(RefMove::update)))
}

/// A merge that the replay made must not vouch for itself. An edit of commits is judged with no
/// merge.
fn begin_merges_of_the_verdict(repo: &Repo, run: &Run, moves: &[RefMove]) -> Result<()> {
    if run.kind.moves_any_branch() {
        let rewrite = run.rewrite();
        let tip = |series: &Series| {
            moves
                .iter()
                .find(|moved| moved.name == series.ref_name())?
                .after
        };
        let tips = Vec::from_iter(rewrite.all().filter_map(tip));
        let landed = |series: &Series| Series {
            onto: rewrite.landing_place(series, &tips),
            ..series.clone()
        };
        verdict::begin_merges_for(&repo.store, &Vec::from_iter(rewrite.all().map(landed)))?;
        repo.store.forget_merges();
    }
    Ok(())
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
    let is_asked =
        |series: &&Series| !series.originals.is_empty() && !run.options.git.skips_pre_rebase;
    for series in run.rewrite().all().filter(is_asked) {
        let upstream = series
            .old_base
            .map_or("--root".into(), |base| base.to_string());
        let mut arguments = vec![&*upstream];
        if run.kind.moves_any_branch() {
            arguments.push(short_ref(series.ref_name()));
        }
        require_pre_rebase(repo, &arguments)?;
    }
    Ok(())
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

fn land(
    repo: &LockedRepo,
    seen: &Head,
    mut run: Run,
    moves: Vec<RefMove>,
    followers: &[Follower],
) -> Result<Run> {
    let series = run.series();
    let verb = series.direct.as_ref().map_or("rebase", |edit| &edit.verb);
    let reason = match run.kind {
        RunKind::Restack => RESTACKED.into(),
        // It has the form by which `verify` finds the last rewrite in a reflog.
        _ => format!(
            "{verb} (finish): {} onto {}",
            series.ref_name(),
            series.onto.unwrap_or(series.old_tip)
        ),
    };
    let landing = Landing {
        seen,
        moves,
        reason: &reason,
        local: &LocalChanges::default(),
        stashing: Stashing::default(),
        stay_local: &[],
        followers,
    };
    match landing.land(repo, &mut run) {
        Ok(()) => Ok(run),
        Err(failed) if failed.is_rolled_back => Err(ending::cancel_run(repo, run, failed.failure)),
        Err(failed) => Err(half_landed(failed.failure)),
    }
}
