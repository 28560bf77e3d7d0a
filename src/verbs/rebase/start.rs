use std::io::IsTerminal;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::plan_options::PlanOptions;
use super::status::{StatusBody, driving_report};
use super::way_on::with_way_on;
use crate::drive::{self, Overview, Session};
use crate::git::{Repo, short_ref};
use crate::model::{Call, Code, Failure, Next, Parameter, Result, ShellStep, VerbName};
use crate::plan::{Draft, Plan, RefFate, StackedRef};
use crate::render::{FAINT, Page, Render};
use crate::todo::decode;
use crate::verbs::{Context, Effect, Example, Report, Verb};

/// Rebase or edit the current branch, with a backup first and a verdict at the end
///
/// It runs until a conflict, a stop that the plan asks for, or the end. The plan options combine.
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
}

const EDITOR_HELP: &str = "\
pick, reword, edit, squash, fixup [-C | -c] or drop, then a commit; exec COMMAND; break;
label NAME; reset NAME; merge [-C COMMIT] NAME; update-ref REF.

The lines run from top to bottom, and can be reordered. To remove a commit, say `drop`:
a deleted line is refused. Nothing starts until the whole list has been checked.";

impl Verb for Start {
    const NAME: &'static str = "start";
    const TOOL: &'static str = "rebase_start";
    const TITLE: &'static str = "Start a rebase";
    const EFFECT: Effect = Effect::Drives;
    const EXAMPLES: &'static [Example] = &[
        ("Move this branch onto main", "start main"),
        (
            "Fold in the fixups, and carry stacked branches along",
            "start main --autosquash --update-refs",
        ),
        (
            "Reword one commit and drop another",
            "start HEAD~3 --reword 'HEAD~2=Add a parser' --drop HEAD",
        ),
        (
            "Test every commit",
            "start main --check-command 'make test'",
        ),
    ];
    type Body = Started;

    fn run(self, context: &Context) -> Result<Report<Started>> {
        let repo = context.worktree()?.lock()?;
        let session = Session::open(&repo, &context.audience)?;
        let request = self.options.request(context, &repo.refs)?;
        let overview = Overview::read(&repo)?;
        if let Some(refusal) = drive::readiness(&repo, &overview, &request.allow) {
            return Err(refusal);
        }
        let refuse = |failure| with_way_on(&self.options, VerbName::Start, failure);
        let draft = Draft::new(&repo, &request).map_err(refuse)?;
        let plan = if request.interactive {
            plan_from_editor(&repo, draft, &self.options)?
        } else {
            repo.ask_committer_ahead();
            draft.finish()?
        };
        if let Some(problem) = plan.problems.first() {
            return Err(refuse(problem.clone()));
        }
        let (refs, proposal) = (plan.stack.clone(), plan.proposal.clone());
        let mut report = driving_report(
            &repo,
            session.close(drive::start(&session, overview, plan).map_err(refuse)?)?,
        )?;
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
        Ok(report.map(|status| Started { status, refs }))
    }
}

/// The plan as the user leaves it in their editor. If it is refused, the file stays.
pub fn plan_from_editor(repo: &Repo, mut draft: Draft, options: &PlanOptions) -> Result<Plan> {
    if !std::io::stdin().is_terminal() {
        return Err(Failure::usage(
            "-i opens an editor, and there is no terminal. Use --edit, --reword, --drop, --fixup \
             and --move, or give --todo FILE.",
        ));
    }
    if draft.is_refused_whatever_the_steps()? {
        return draft.finish();
    }
    let branch = repo.refs.head()?.branch;
    // Editors know a todo by this name.
    let folder = tempfile::Builder::new()
        .prefix("rebase-safe-todo-")
        .tempdir_in(&repo.env.git_dir)
        .map_err(Failure::io("write to", &repo.env.git_dir))?;
    let path = folder.path().join("git-rebase-todo");
    let help: String = EDITOR_HELP
        .lines()
        .map(|line| {
            format!("{} {line}", repo.env.config.comment_prefix())
                .trim_end()
                .to_owned()
                + "\n"
        })
        .collect();
    std::fs::write(
        &path,
        format!("{}\n{help}", repo.store.todo_text(draft.steps())?),
    )
    .map_err(Failure::io("write", &path))?;
    let editor = repo.env.sequence_editor()?;
    let status = repo
        .env
        .shell(format!("{editor} \"$@\""))
        .arg(&editor)
        .arg(&path)
        .status()
        .map_err(Failure::io("edit", &path))?;
    if !status.success() {
        return Err(Failure::usage(format!(
            "The editor, {editor}, ended with {status}, so nothing was started."
        )));
    }
    let text = decode(&std::fs::read(&path).map_err(Failure::io("read", &path))?);
    let plan = draft
        .rewrite(&text)
        .and_then(|()| draft.finish())
        .and_then(|plan| plan.problems.first().cloned().map_or(Ok(plan), Err));
    plan.map_err(|failure| {
        let _ = folder.keep();
        let saved = path.to_string_lossy();
        let again = options
            .how(Call::new(VerbName::Start))
            .with(Parameter::Todo, &*saved)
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
        Failure {
            message: format!("{} Your todo is kept in {saved}.", failure.message),
            next,
            ..failure
        }
        .fact("todo", &saved)
        .steps(is_todo.then(|| again.into()))
    })
}

impl Render for Started {
    fn render(&self, page: &mut Page) {
        self.status.render(page);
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
