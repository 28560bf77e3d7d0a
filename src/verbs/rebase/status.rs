use std::collections::HashSet;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::check_offer::{check_step, unobserved};
use super::onwards::step_after;
use super::standing::{Distance, UncommittedPaths};
use super::status_advice::{advise, owes_something};
use super::status_body::{DerivedFile, State, StatusBody, StepCount, Unasked};
use super::status_conflicts::with_conflicts;
use crate::checkout::Stash;
use crate::conflict;
use crate::drive::{self, Advice, Outcome, Overview};
use crate::git::{Environment, Repo, Store, Worktree, short_ref};
use crate::journal::{self, Event, Filling, Phase, Run, aside};
use crate::model::{Call, Check, Id, Next, Result, VerbName, Warning};
use crate::sequencer::{Operation, Situation, StateFile, Stop};
use crate::sync;
use crate::todo::Step;
use crate::verbs::{Context, Effect, Example, Report, Verb};
use crate::verdict::{Audit, Verdict};

/// Say where a rebase, cherry-pick, revert, merge or am stands, and what to do next
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Status {}

impl Verb for Status {
    const NAME: &'static str = "status";
    const TOOL: &'static str = "status";
    const TITLE: &'static str = "Status";
    const EFFECT: Effect = Effect::Reads;
    const EXAMPLES: &'static [Example] = &[("See the state and the next step", "status")];
    type Body = StatusBody;

    fn run(self, context: &Context) -> Result<Report<StatusBody>> {
        let repo = context.repository_with_runs()?;
        let was_running = repo.is_locked();
        let report = status_report(&repo, Outcome::default());
        if repo.env.is_bare && !was_running {
            return report;
        }
        if !was_running && !repo.is_locked() {
            let mut report = with_siblings(&repo.worktree, report?)?;
            report.body.uncommitted = Some(UncommittedPaths::read(&repo.worktree)?);
            report.body.upstream = Distance::read(&repo)?;
            if context.reader.is_agent() && report.body.state == State::Conflicted {
                report = with_conflicts(context, &repo, report);
            }
            return Ok(report);
        }
        // What was read in the middle of somebody's step is only a hint.
        let seen = report.map(|report| report.body).unwrap_or_default();
        let StatusBody {
            operation,
            branch,
            head,
            step,
            backup,
            set_aside,
            ..
        } = seen;
        let worktree = repo.env.root.to_string_lossy().into_owned();
        let body = StatusBody {
            state: State::Running,
            operation,
            worktree,
            branch,
            head,
            step,
            backup,
            set_aside,
            ..StatusBody::default()
        };
        Ok(Report::new(
            body,
            "Another process is driving this worktree now. Ask again when it has stopped.",
        )
        .next(Call::new(VerbName::Status)))
    }
}

fn with_siblings(
    worktree: &Worktree,
    mut report: Report<StatusBody>,
) -> Result<Report<StatusBody>> {
    if report.body.state == State::Idle {
        report.body.siblings = sync::awaiting_siblings(worktree)?;
    }
    if !report.body.siblings.is_empty() {
        report.guidance += " A sync kept two versions of a file: merge each sibling into its \
            original, delete the sibling, and commit.";
    }
    Ok(report)
}

pub fn status_report(repo: &Repo, mut outcome: Outcome) -> Result<Report<StatusBody>> {
    let overview = Overview::read(repo)?;
    let situation = &overview.situation;
    let mut body = describe(repo, situation)?;
    let unverified = overview.unverified();
    if let (Some(run), None, None) = (unverified, situation.operation, &outcome.verdict) {
        let (verdict, warnings) = Audit::of(run).judge(repo)?;
        outcome.verdict = Some(verdict);
        outcome.remarks.warnings.extend(warnings);
    }
    if let Some((run, half)) = overview.abandoned().zip(situation.head.commit) {
        let (mut verdict, warnings) = Audit::up_to(run, half).judge(repo)?;
        // No branch has moved.
        verdict
            .refs
            .iter_mut()
            .for_each(|moved| moved.after = moved.before);
        outcome.verdict = Some(verdict);
        outcome.remarks.warnings.extend(warnings);
    }
    if overview.interrupted_landing().is_some() && body.state == State::Idle {
        body.state = State::Blocked;
    }
    if unverified.or(overview.abandoned()).is_some() && body.state == State::Idle {
        body.state = State::Unverified;
    }
    let leftover = overview
        .open
        .iter()
        .rev()
        .map(|(run, _)| run)
        .find(|run| owes_something(repo, run));
    if let Some(run) = overview
        .current
        .as_ref()
        .or(outcome.ended.as_ref())
        .or(unverified)
        .or(overview.abandoned())
        .or(overview.interrupted_landing())
        .or(leftover)
    {
        add_run(repo, run, &mut body)?;
    }
    let ours = overview
        .current
        .as_ref()
        .or(overview.abandoned())
        .and_then(Run::autostash)
        .filter(|stash| !stash.returned);
    if let Some(stash) = ours
        .map(|stash| stash.commit)
        .or_else(|| repo.env.rebase_dir().id(StateFile::Autostash))
    {
        // A stash that cannot be read is no reason to withhold the status.
        body.autostash = Stash::read(&repo.store, stash)
            .and_then(|stash| stash.paths(&repo.store))
            .unwrap_or_default();
    }
    body.set_aside.extend(
        overview
            .damaged
            .iter()
            .flat_map(|(id, _)| aside::list(&repo.env, id)),
    );
    if body.set_aside.is_empty() {
        body.set_aside = outcome.set_aside;
    }
    if matches!(
        situation.stop,
        Stop::Conflicted | Stop::Resolved | Stop::Emptied
    ) {
        let replayed = conflict::replayed_by_rerere(repo)?
            .into_iter()
            .map(|path| Unasked {
                commit: body.replaying.clone(),
                path,
            });
        let replayed: Vec<Unasked> = replayed.collect();
        if !replayed.is_empty() {
            let paths = replayed.iter().map(|replay| replay.path.clone());
            outcome
                .remarks
                .warnings
                .push(Warning::RerereAnsweredAtStop(paths.collect()));
        }
        body.replayed_resolutions
            .retain(|known| !replayed.contains(known));
        body.replayed_resolutions.extend(replayed);
    }
    body.check = outcome.check.or(body.check);
    body.git_said = outcome.remarks.git_said.or(body.git_said);
    (body.verdict, body.saved) = (outcome.verdict, outcome.saved);
    body.replay = Some(outcome.engine).filter(|engine| engine.in_memory + engine.by_git > 0);

    let mut warnings = outcome.remarks.warnings;
    warnings.extend(
        overview
            .damaged
            .iter()
            .map(|(_, failure)| Warning::JournalUnreadable(failure.clone())),
    );
    if let (Some(run), Some(_)) = (&outcome.ended, &body.verdict) {
        body.unchecked = unobserved(repo, run)?;
    }
    if !body.unchecked.is_empty() {
        warnings.push(Warning::NotObserved(body.unchecked.clone()));
    }
    warnings.extend(lock_warning(&repo.env, &overview));
    warnings.extend(todo_warning(&repo.store, &overview)?);
    let Advice { guidance, mut next } = advise(
        repo,
        &overview,
        body.verdict.as_ref(),
        body.backup.is_some(),
    )?;
    if let (Some(run), Some(Verdict { ok: true, .. }), []) =
        (&outcome.ended, &body.verdict, &next[..])
        && run.phase() == Phase::Verified
    {
        // The run is over and is to be reported, whatever keeps us from looking further.
        next.extend(check_step(repo, run).ok().flatten().map(Next::Call));
        next.extend(step_after(repo, run).ok().flatten().map(Next::Call));
    }
    // A plain `proceed` would only be refused again.
    for warning in &warnings {
        if let Warning::NotProceeded(refusal) = warning
            && !refusal.next.is_empty()
        {
            next.clone_from(&refusal.next);
        }
    }
    Next::tie_to_stop(&mut next, body.stop_id.as_deref());
    Ok(Report {
        body,
        guidance,
        next,
        warnings,
        needs_attention: outcome.remarks.needs_attention,
        is_quiet: false,
        image: None,
    })
}

/// A todo file that was edited directly may have lost lines.
fn todo_warning(store: &Store, overview: &Overview) -> Result<Vec<Warning>> {
    let rebase = overview
        .situation
        .rebase
        .as_ref()
        .filter(|rebase| rebase.bad_todo.is_none());
    let Some((run, rebase)) = overview.current.as_ref().zip(rebase) else {
        return Ok(Vec::new());
    };
    let listed = || rebase.done.iter().chain(&rebase.todo);
    let named: HashSet<Id> = listed().filter_map(Step::commit).collect();
    let missing: Vec<Id> = run
        .series()
        .steps
        .iter()
        .filter_map(Step::replays)
        .filter(|id| !named.contains(id))
        .collect();
    let mut warnings = Vec::new();
    if !missing.is_empty() {
        warnings.push(Warning::TodoLacksCommits(store.commit_refs(&missing)?));
    }
    let mut unplanned = rebase.dir.carried_refs();
    unplanned.retain(|carried| {
        carried.after.is_none()
            && !listed().any(|step| matches!(step, Step::UpdateRef(name) if *name == carried.name))
    });
    if !unplanned.is_empty() {
        let branches = unplanned
            .iter()
            .map(|carried| short_ref(&carried.name).into());
        warnings.push(Warning::TodoLacksBranches(branches.collect()));
    }
    Ok(warnings)
}

fn lock_warning(env: &Environment, overview: &Overview) -> Option<Warning> {
    let runs = || {
        overview
            .current
            .iter()
            .chain(overview.open.iter().map(|(run, _)| run))
    };
    let is_unfinished = overview.situation.operation.is_some() || runs().next().is_some();
    let locks = is_unfinished
        .then(|| env.lock_files(runs().flat_map(|run| run.refs()).map(|moved| &*moved.name)))?;
    (!locks.is_empty()).then_some(Warning::GitLocks(locks))
}

fn describe(repo: &Repo, situation: &Situation) -> Result<StatusBody> {
    let commit = |id: Option<_>| {
        id.map(|id| repo.store.commit(id).map(|commit| commit.to_ref()))
            .transpose()
    };
    let rebase = situation.active_rebase();
    let note = rebase
        .and_then(|rebase| rebase.note.step.clone())
        .unwrap_or_default();
    let apply = repo.env.apply_dir();

    let failed_exec = match (&situation.stop, rebase.and_then(|rebase| rebase.current())) {
        (Stop::CheckFailed { .. }, Some(Step::Exec(command))) => Some(Check {
            command: command.clone(),
            ok: false,
            output: String::new(),
        }),
        _ => None,
    };
    Ok(StatusBody {
        state: match situation.stop {
            Stop::Idle => State::Idle,
            Stop::Conflicted => State::Conflicted,
            Stop::Resolved => State::Resolved,
            Stop::Applied => State::Applied,
            Stop::Unapplied { .. } => State::Unapplied,
            Stop::Emptied => State::Emptied,
            Stop::Paused => State::Paused,
            Stop::CheckFailed { .. } => State::CheckFailed,
            Stop::Blocked(_) => State::Blocked,
        },
        operation: situation.operation,
        stop_id: drive::stop_id(repo, situation)?,
        worktree: repo.env.root.to_string_lossy().into_owned(),
        branch: repo
            .env
            .rebase_dir()
            .branch()
            .or(situation.head.branch.clone())
            .map(|name| short_ref(&name).into()),
        head: commit(situation.head.commit)?,
        step: match rebase {
            Some(rebase) => Some(StepCount {
                index: rebase.done.len(),
                total: rebase.done.len() + rebase.todo.len(),
            }),
            None => apply
                .number(StateFile::NextPatch)
                .zip(apply.number(StateFile::LastPatch))
                .map(|(index, total)| StepCount { index, total }),
        },
        action: match rebase {
            Some(rebase) => rebase.current().map(|step| step.verb().into()),
            None => (situation.operation == Some(Operation::Rebase)
                && situation.incoming.is_some())
            .then(|| "pick".into()),
        },
        replaying: commit(situation.incoming)?,
        can_amend: situation.amendable().is_some(),
        action_stop_lost: situation.action_stop_lost(),
        conflicted_files: situation.index.unmerged.clone(),
        check: note.failed_check.or(failed_exec),
        git_said: note.git_said,
        ..StatusBody::default()
    })
}

fn add_run(repo: &Repo, run: &Run, body: &mut StatusBody) -> Result<()> {
    let named = |resolutions: &[journal::UnaskedAnswer]| -> Result<Vec<Unasked>> {
        resolutions
            .iter()
            .map(|resolution| {
                Ok(Unasked {
                    commit: Some(repo.store.commit(resolution.commit)?.to_ref()),
                    path: resolution.path.clone(),
                })
            })
            .collect()
    };
    body.auto_resolved = named(&run.facts().auto_resolved)?;
    body.replayed_resolutions = named(&run.facts().replayed_resolutions)?;
    body.reused = named(&run.facts().reused)?;
    for step in run
        .facts()
        .derivation
        .iter()
        .flat_map(|derivation| &derivation.steps)
    {
        let commit = repo.store.commit(step.commit)?.to_ref();
        body.derived
            .extend(step.paths.iter().map(|(path, filling)| DerivedFile {
                commit: commit.clone(),
                path: path.clone(),
                guessed: *filling == Filling::Guessed,
                reconciled: *filling == Filling::Reconciled,
            }));
    }
    // The steps that ask for the whole branch are none of the plan's.
    if let (Some(step), asking @ 1..) = (&mut body.step, run.question_steps()) {
        *step = match step.index.saturating_sub(asking) {
            0 => StepCount { index: 1, total: 1 },
            index => StepCount {
                index,
                total: step.total.saturating_sub(asking),
            },
        };
    }
    body.set_aside = aside::list(&repo.env, &run.id);
    body.backup = Some(run.backup());
    let is_stopped = body.operation.is_some();
    body.text.has_stopped_before = run.stops().len() > usize::from(is_stopped);
    let mut stops_to_pass = usize::from(is_stopped);
    for event in run.log().iter().rev() {
        match event {
            Event::AutoResolved(answer)
            | Event::ResolvedByRerere(answer)
            | Event::Reused(answer) => {
                body.text.newly_answered.insert(answer.commit);
            }
            Event::Stopped(_) if stops_to_pass == 0 => break,
            Event::Stopped(_) => stops_to_pass -= 1,
            _ => {}
        }
    }
    Ok(())
}
