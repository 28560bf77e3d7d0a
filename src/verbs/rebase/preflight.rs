use std::fmt;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::plan_options::PlanOptions;
use super::start;
use super::way_on::with_way_on;
use crate::drive::{self, Overview};
use crate::git::{Store, short_ref};
use crate::journal::RunKind;
use crate::model::{Code, CommitRef, Id, Parameter, RepoPath, Result, VerbName, count, list};
use crate::plan::{Draft, Plan, Questions, RefFate, StackedRef, count_stops, direct};
use crate::render::{ACCENT, BAD, FAINT, GOOD, NOTICE, PLAIN, Page, Render, STRONG};
use crate::todo::Step;
use crate::verbs::{Context, Effect, Example, Report, Verb};

/// Show what `start` would do with the same arguments, and what will conflict
#[derive(Args, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Preflight {
    #[command(flatten)]
    options: PlanOptions,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Foresight {
    safe: bool,
    problems: Vec<Problem>,
    onto: Option<CommitRef>,
    commits: Vec<CommitRef>,
    todo: Vec<String>,
    already_upstream: Vec<CommitRef>,
    /// Untracked and ignored files that will be set aside.
    collisions: Vec<RepoPath>,
    refs: Vec<StackedRef>,
    forecast: Forecast,
    #[serde(skip)]
    #[schemars(skip)]
    steps: Vec<(Step, Option<CommitRef>)>,
}

#[derive(Serialize, JsonSchema)]
struct Problem {
    code: Code,
    message: String,
}

#[derive(Default, Serialize, JsonSchema)]
struct Forecast {
    clean: bool,
    conflicts: Vec<ForeseenConflict>,
    stops: Stops,
}

/// The stops that are expected at conflicts and emptied commits, each way.
#[derive(Default, Serialize, JsonSchema)]
struct Stops {
    by_commit: usize,
    /// Null where the plan does not allow it.
    resolve_once: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct ForeseenConflict {
    commit: CommitRef,
    paths: Vec<RepoPath>,
    /// False after the first, since they depend on how it is answered.
    certain: bool,
}

impl Verb for Preflight {
    const NAME: &'static str = "preflight";
    const TOOL: &'static str = "rebase_preflight";
    const TITLE: &'static str = "Preflight";
    const EFFECT: Effect = Effect::Reads;
    const EXAMPLES: &'static [Example] = &[
        (
            "See whether this branch will move onto main cleanly",
            "preflight main",
        ),
        (
            "See where the fixups will go",
            "preflight main --autosquash",
        ),
    ];
    type Body = Foresight;

    fn run(self, context: &Context) -> Result<Report<Foresight>> {
        let repo = self.options.repository(context)?;
        let request = self.options.request(context, &repo.refs)?;
        let mut problems = Vec::from_iter(drive::readiness(
            &repo,
            &Overview::read_for(&repo, request.head_to_rebase(&repo.refs)?.as_ref())?,
            &request.allow,
        ));
        let planned = Draft::new(&repo, &request).and_then(|draft| {
            if request.interactive {
                start::plan_from_editor(context, &repo, draft, &self.options)
            } else {
                draft.finish()
            }
        });
        let plan = match planned {
            Ok(plan) => Some(plan),
            Err(refusal) if refusal.code.is_refusal() => {
                problems.push(refusal);
                None
            }
            Err(failure) => return Err(failure),
        };
        problems.extend(plan.iter().flat_map(|plan| plan.problems.iter().cloned()));
        let foreseen = plan
            .as_ref()
            .map(|plan| Questions::of(&repo, plan).map(|questions| (plan, questions)))
            .transpose()?;
        if let (Some((plan, questions)), RunKind::Branch, []) =
            (&foreseen, request.kind, &problems[..])
        {
            direct::of_branch(plan)
                .map_err(|failure| with_way_on(&self.options, VerbName::Preflight, failure))?;
            problems.extend(direct::first_conflict(
                &repo.store,
                questions.asked(&request.options),
            )?);
        }
        let mut body = foreseen
            .as_ref()
            .map_or(Ok(Foresight::default()), |(plan, questions)| {
                foresee(&repo.store, plan, questions)
            })?;
        body.safe = problems.is_empty();
        body.problems = problems
            .iter()
            .map(|problem| Problem {
                code: problem.code,
                message: problem.message.clone(),
            })
            .collect();

        let proposal = plan.as_ref().and_then(|plan| plan.proposal.as_ref());
        let (guidance, next) = match (
            problems.into_iter().next(),
            proposal,
            body.forecast.conflicts.first(),
        ) {
            (Some(problem), ..) => (
                format!("`start` would refuse this: {}.", problem.code),
                with_way_on(&self.options, VerbName::Preflight, problem).next,
            ),
            (None, Some(proposal), _) => (
                "The plan is safe, but it replays the commits of a parent branch. --onto leaves \
                 them out."
                    .into(),
                vec![self.options.with_proposal(VerbName::Start, proposal).into()],
            ),
            (None, None, _)
                if !request.options.resolve_once
                    && body
                        .forecast
                        .stops
                        .resolve_once
                        .is_some_and(|once| once < body.forecast.stops.by_commit) =>
            {
                (
                    format!(
                        "The plan is safe. {}, so that is the shorter way.",
                        body.forecast.stops
                    ),
                    Vec::from_iter(
                        self.options
                            .call(VerbName::Start)
                            .map(|call| call.with(Parameter::ResolveOnce, true).into()),
                    ),
                )
            }
            (None, None, first) => {
                let ahead = first.map_or("no conflict is ahead".into(), |first| {
                    format!("the first conflict will be at {}", first.commit)
                });
                let stops = &body.forecast.stops;
                let stops = if stops.by_commit > 0 {
                    format!(" {stops}.")
                } else {
                    String::new()
                };
                (
                    format!("The plan is safe, and {ahead}.{stops}"),
                    Vec::from_iter(self.options.call(VerbName::Start).map(Into::into)),
                )
            }
        };
        let warnings = plan.map(|plan| plan.warnings).unwrap_or_default();
        Ok(Report {
            needs_attention: !body.safe,
            is_quiet: self.options.git.quiet && body.safe,
            image: None,
            next,
            warnings,
            guidance,
            body,
        })
    }
}

fn foresee(store: &Store, plan: &Plan, questions: &Questions) -> Result<Foresight> {
    let commit = |id: Id| store.commit(id).map(|commit| commit.to_ref());
    let mut conflicts = Vec::new();
    let options = &plan.run.options;
    for step in questions.asked(options) {
        let paths = step.conflicts(store, &options.git)?;
        if !paths.is_empty() {
            conflicts.push(ForeseenConflict {
                commit: commit(step.commit)?,
                paths,
                certain: conflicts.is_empty(),
            });
        }
    }
    let steps = plan
        .run
        .series()
        .steps
        .iter()
        .map(|step| Ok((step.clone(), step.commit().map(commit).transpose()?)));
    Ok(Foresight {
        onto: plan.run.series().onto.map(commit).transpose()?,
        commits: store.commit_refs(&plan.run.series().originals)?,
        todo: plan
            .run
            .series()
            .steps
            .iter()
            .map(|step| store.todo_line(step))
            .collect::<Result<_>>()?,
        already_upstream: store.commit_refs(&plan.already_upstream)?,
        collisions: plan.uncommitted.room.untracked.clone(),
        refs: plan.stack.clone(),
        forecast: Forecast {
            clean: conflicts.is_empty(),
            conflicts,
            stops: Stops {
                by_commit: count_stops(store, &questions.by_commit, options)?,
                resolve_once: questions
                    .at_once
                    .as_ref()
                    .map(|steps| count_stops(store, steps, options))
                    .transpose()?,
            },
        },
        steps: steps.collect::<Result<_>>()?,
        ..Foresight::default()
    })
}

impl fmt::Display for Stops {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stops to expect: {}", self.by_commit)?;
        let other = |once| write!(f, " without --resolve-once, and {once} with it");
        self.resolve_once.map_or(Ok(()), other)
    }
}

impl Render for Foresight {
    fn render(&self, page: &mut Page) {
        if let Some(onto) = &self.onto {
            page.put(
                STRONG,
                format!("{} onto ", count(self.commits.len(), "commit")),
            )
            .commit(onto)
            .end();
        }
        for (step, commit) in &self.steps {
            let style = if matches!(step.verb(), "pick" | "label" | "reset") {
                PLAIN
            } else {
                ACCENT
            };
            match commit {
                Some(commit) => page
                    .put(style, format!("  {:<7}", step.verb()))
                    .commit(commit),
                None => page.put(style, format!("  {step}")),
            };
            page.end();
            for conflict in self
                .forecast
                .conflicts
                .iter()
                .filter(|conflict| Some(&conflict.commit) == commit.as_ref())
            {
                let (style, how) = if conflict.certain {
                    (BAD, "will conflict")
                } else {
                    (NOTICE, "may conflict")
                };
                page.line(
                    style,
                    format!("         {how} in {}", list(&conflict.paths)),
                );
            }
        }
        page.gap();
        for conflict in &self.forecast.conflicts {
            if self
                .steps
                .iter()
                .all(|(_, commit)| commit.as_ref() != Some(&conflict.commit))
            {
                page.line(
                    BAD,
                    format!(
                        "{} will conflict in {}",
                        conflict.commit.subject,
                        list(&conflict.paths)
                    ),
                );
            }
        }
        for commit in &self.already_upstream {
            page.put(FAINT, "Already in the base: ")
                .commit(commit)
                .end();
        }
        for branch in &self.refs {
            let style = if branch.fate == RefFate::LeftBehind {
                NOTICE
            } else {
                GOOD
            };
            let fate = match branch.fate {
                RefFate::Moved => "moves",
                RefFate::Unchanged | RefFate::LeftBehind => "stays",
            };
            page.put(PLAIN, format!("Branch {} ", short_ref(&branch.name)))
                .put(style, fate)
                .line(PLAIN, format!(": {}", branch.why));
        }
        if !self.collisions.is_empty() {
            page.prose(PLAIN, "Set aside for the run: ", &list(&self.collisions));
        }
        for problem in &self.problems {
            page.gap().prose(
                BAD.bold(),
                &format!("problem ({}): ", problem.code),
                &problem.message,
            );
        }
    }
}
