use std::path::Path;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::direct::DRY_RUN;
use super::driving::driving_report;
use super::plan_options::PlanOptions;
use super::status_body::StatusBody;
use super::todo_editor::{edit_todo, listing};
use super::way_on::with_way_on;
use crate::drive::{self, Outcome, Overview, Session};
use crate::git::{Repo, require_terminal, short_ref};
use crate::journal::RunKind;
use crate::model::{Call, Code, Failure, Next, Parameter, Result, ShellStep, VerbName};
use crate::plan::{Draft, Plan, RefFate, StackedRef, direct};
use crate::render::{FAINT, PLAIN, Page, Render};
use crate::verbs::{Context, Effect, Example, Report, Verb};
use crate::verdict::Audit;

/// Rebase or edit the current branch, with a backup and a verdict
///
/// It runs until a conflict, a planned stop or the end.
#[derive(Args, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Start {
    #[command(flatten)]
    options: PlanOptions,
}

#[derive(Serialize, JsonSchema)]
pub struct Started {
    #[serde(flatten)]
    status: StatusBody,
    /// The other branches in the range, or built on it.
    refs: Vec<StackedRef>,
    /// Nothing was changed: the verdict is of what would be made.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    dry_run: bool,
    #[serde(skip)]
    #[schemars(skip)]
    is_of_another_branch: bool,
    /// What `--stat` shows.
    #[serde(skip)]
    #[schemars(skip)]
    base_changes: Option<String>,
}

impl Verb for Start {
    const NAME: &'static str = "start";
    const TOOL: &'static str = "rebase_start";
    const TITLE: &'static str = "Start";
    const EFFECT: Effect = Effect::Drives;
    const SUMMARY_SUFFICES: bool = true;
    const EXAMPLES: &'static [Example] = &[
        ("Move this branch onto main", "start main"),
        (
            "Fold in the fixups, and carry stacked branches along",
            "start main --autosquash --update-refs",
        ),
        (
            "Rebase another branch, and stay on this one",
            "start main --branch topic",
        ),
        (
            "Reword one commit and drop another",
            "start HEAD~3 --reword 'HEAD~2=Add a parser' --drop HEAD",
        ),
        (
            "Answer the conflicts of all its commits at one stop",
            "start main --resolve-once",
        ),
        (
            "Test every commit",
            "start main --check-command 'make test'",
        ),
    ];
    type Body = Started;

    fn run(self, context: &Context) -> Result<Report<Started>> {
        if self.options.dry_run && self.options.branch.is_none() {
            let preview = self.options.call(VerbName::Preflight).map(Next::Call);
            return Err(Failure::usage(
                "--dry-run goes with --branch. For any other run there is `preflight`.",
            )
            .steps(preview));
        }
        let repo = self.options.repository(context)?.lock()?;
        let session = Session::open(&repo, &context.audience)?;
        let request = self.options.request(context, &repo.refs)?;
        let overview = Overview::read_for(&repo, request.head_to_rebase(&repo.refs)?.as_ref())?;
        if let Some(refusal) = drive::readiness(&repo, &overview, &request.allow) {
            return Err(refusal);
        }
        let refuse = |failure| {
            let mut failure = with_way_on(&self.options, VerbName::Start, failure);
            failure
                .next
                .retain(|step| !(repo.env.is_bare && step.checks_out()));
            failure
        };
        let draft = Draft::new(&repo, &request).map_err(refuse)?;
        let plan = if request.interactive {
            plan_from_editor(context, &repo, draft, &self.options)?
        } else {
            repo.ask_committer_ahead();
            draft.finish()?
        };
        if let Some(problem) = plan.problems.first() {
            return Err(refuse(problem.clone()));
        }
        let (refs, proposal) = (plan.stack.clone(), plan.proposal.clone());
        let series = plan.run.series();
        let base_changes = self
            .options
            .git
            .stat
            .then(|| repo.store.diffstat(series.old_base, series.onto))
            .transpose()?;
        let outcome = if request.kind == RunKind::Branch {
            let direct = direct::of_branch(&plan).map_err(refuse)?;
            if plan.changes_nothing(&repo.store)? {
                Outcome {
                    verdict: Some(Audit::of(&plan.run).judge(&repo)?.0),
                    ..Outcome::with_warnings(direct.warnings)
                }
            } else {
                drive::rewrite_directly(
                    &session,
                    overview,
                    direct,
                    &request.allow,
                    self.options.dry_run,
                )
                .map_err(|failure| {
                    refuse(with_proposal(&self.options, proposal.as_ref(), failure))
                })?
                .outcome
            }
        } else {
            session.close(drive::start(&session, overview, plan).map_err(refuse)?)?
        };
        let is_forecast = self.options.dry_run
            && outcome
                .verdict
                .iter()
                .flat_map(|verdict| &verdict.refs)
                .any(|moved| moved.after != moved.before);
        let mut report = driving_report(context, &repo, outcome)?;
        if is_forecast {
            report.guidance = DRY_RUN.into();
            report.next = Vec::from_iter(self.options.call(VerbName::Start).map(Into::into));
        }
        if let Some(proposal) = proposal
            && report.needs_attention
            && report.body.operation.is_some()
        {
            report.guidance = format!(
                "The commits of a parent branch seem to be in the way: better `abort`, and start \
                 again with --onto. Otherwise: {}",
                report.guidance
            );
            report.next = vec![
                Call::new(VerbName::Abort).into(),
                self.options
                    .with_proposal(VerbName::Start, &proposal)
                    .into(),
            ];
        }
        report.is_quiet =
            self.options.git.quiet && !report.needs_attention && report.body.operation.is_none();
        Ok(report.map(|status| Started {
            status,
            refs,
            dry_run: self.options.dry_run,
            is_of_another_branch: self.options.branch.is_some(),
            base_changes,
        }))
    }
}

/// Where a parent's commits are what conflicts, leaving them out comes before any stop.
fn with_proposal(options: &PlanOptions, proposal: Option<&Call>, mut failure: Failure) -> Failure {
    if let (Code::WouldConflict, Some(proposal)) = (failure.code, proposal) {
        failure.message += " The commits of a parent branch seem to be in the way, which \
                            the first step leaves out.";
        failure
            .next
            .push(options.with_proposal(VerbName::Start, proposal).into());
    }
    failure
}

/// The plan as the user leaves it in their editor.
pub fn plan_from_editor(
    context: &Context,
    repo: &Repo,
    draft: Draft,
    options: &PlanOptions,
) -> Result<Plan> {
    if options.git.git_spelling && repo.env.skips_sequence_editor() {
        return draft.finish();
    }
    require_terminal(
        "-i",
        "Use --edit, --reword, --drop, --fixup and --move, or give --todo FILE.",
    )?;
    if draft.is_refused_whatever_the_steps()? {
        return draft.finish();
    }
    let branch = repo.refs.head()?.branch;
    let accept = |text: &str| {
        let mut draft = draft.clone();
        draft.rewrite(text)?;
        let plan = draft.finish()?;
        plan.problems.first().cloned().map_or(Ok(plan), Err)
    };
    let refuse = |failure: Failure, kept: &Path| {
        let again = options
            .how(Call::new(VerbName::Start))
            .with(Parameter::Todo, &*kept.to_string_lossy())
            .with(Parameter::Interactive, true);
        let is_todo = !matches!(failure.code, Code::GitFailed | Code::IoFailed);
        // The todo is for the branch that was checked out when the editor opened.
        let back = branch.filter(|branch| {
            repo.refs
                .head()
                .is_ok_and(|head| head.branch.as_ref() != Some(branch))
        });
        let next = Vec::from_iter(
            back.map(|branch| Next::Shell(ShellStep::CheckOutBranch(short_ref(&branch).into()))),
        );
        Failure { next, ..failure }.steps(is_todo.then(|| again.into()))
    };
    let series = draft.series();
    let steps = listing(repo, series.onto, &series.steps, 0, &draft.options().git)?;
    edit_todo(context, repo, &steps, accept, refuse)
}

impl Render for Started {
    fn render(&self, page: &mut Page) {
        for line in self.base_changes.iter().flat_map(|stat| stat.lines()) {
            page.line(PLAIN, line);
        }
        match &self.status.verdict {
            // HEAD has no part in it.
            Some(verdict) if self.is_of_another_branch => {
                self.status.render_unasked(page, |_| true);
                verdict.render(page.gap())
            }
            _ => self.status.render(page.gap()),
        }
        for branch in self
            .refs
            .iter()
            .filter(|branch| branch.fate == RefFate::Moved && self.status.verdict.is_none())
        {
            page.line(
                FAINT,
                format!("{} will be carried along.", short_ref(&branch.name)),
            );
        }
    }
}
