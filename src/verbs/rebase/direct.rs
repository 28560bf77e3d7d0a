//! What `absorb`, `reword`, `split REV` and `restack` share: their options, their course and their
//! report.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::status::status_report;
use super::status_body::StatusBody;
use crate::drive::{self, Outcome, Overview, Session};
use crate::git::{LockedRepo, short_ref};
use crate::model::{Call, Code, CommitRef, Failure, Id, Parameter, Result, VerbName};
use crate::plan::direct::{DirectOptions, DirectPlan};
use crate::plan::{RefFate, StackedRef};
use crate::render::{FAINT, Page, Render};
use crate::verbs::{Allowed, Context, Report};

pub const DRY_RUN: &str = "This was a dry run, so nothing was changed.";

/// The arguments that every direct rewrite has. Each verb declares them itself, since serde cannot
/// both flatten a struct and refuse unknown fields.
pub struct DirectArguments<'a> {
    pub dry_run: bool,
    pub update_refs: bool,
    pub allow: &'a [Allowed],
}

#[derive(Serialize, JsonSchema)]
pub struct DirectBody {
    #[serde(flatten)]
    pub status: StatusBody,
    /// The other branches that hold a rewritten commit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refs: Vec<StackedRef>,
    /// Nothing was changed: the verdict is of what would be made.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub dry_run: bool,
    #[serde(skip)]
    #[schemars(skip)]
    successors: BTreeMap<Id, Id>,
}

/// One call of such a verb, in a repository that is ready for it.
pub struct DirectCall<'a> {
    pub session: Session<'a>,
    pub options: DirectOptions,
    overview: Overview,
    is_dry_run: bool,
    /// The same call again, for a refusal to add to.
    again: Call,
}

impl<'a> DirectCall<'a> {
    /// `again` has the verb's own arguments.
    pub fn begin(
        context: &'a Context,
        repo: &'a LockedRepo,
        arguments: DirectArguments,
        mut again: Call,
    ) -> Result<Self> {
        let session = Session::open(repo, &context.audience)?;
        let allow = context.allow(arguments.allow, &repo.refs)?;
        let overview = Overview::read(repo)?;
        if let Some(refusal) = drive::readiness(repo, &overview, &allow) {
            return Err(refusal);
        }
        again
            .arguments
            .extend((!arguments.update_refs).then_some((Parameter::UpdateRefs, false.into())));
        again.arguments.extend(Allowed::arguments(arguments.allow));
        Ok(Self {
            session,
            options: DirectOptions {
                update_refs: arguments.update_refs,
                allow,
            },
            overview,
            is_dry_run: arguments.dry_run,
            again,
        })
    }

    /// Gives a refusal of the plan the steps that avoid it.
    pub fn refusal(&self, failure: Failure) -> Failure {
        with_way_on(&self.again, self.is_dry_run, failure)
    }

    /// Carries out the plan. None stands for a call that has nothing to change.
    pub fn finish(self, plan: Option<DirectPlan>) -> Result<Report<DirectBody>> {
        let Self {
            session,
            options,
            overview,
            is_dry_run,
            again,
        } = self;
        let refs = plan
            .as_ref()
            .map(|plan| plan.refs.clone())
            .unwrap_or_default();
        let rewrite =
            |plan| drive::rewrite_directly(&session, overview, plan, &options.allow, is_dry_run);
        let rewritten = plan
            .map(rewrite)
            .transpose()
            .map_err(|failure| with_way_on(&again, is_dry_run, failure))?;
        let (outcome, successors) = rewritten.map_or_else(
            || (Outcome::default(), BTreeMap::new()),
            |done| (done.outcome, done.successors),
        );
        let is_forecast = is_dry_run && outcome.verdict.is_some();
        let mut report = status_report(session.repo, outcome)?;
        if is_forecast {
            report.guidance = DRY_RUN.into();
            report.next = vec![again.into()];
        }
        Ok(report.map(|status| DirectBody {
            status,
            refs,
            dry_run: is_dry_run,
            successors,
        }))
    }
}

fn with_way_on(again: &Call, is_dry_run: bool, failure: Failure) -> Failure {
    let same = if is_dry_run {
        again.clone().with(Parameter::DryRun, true)
    } else {
        again.clone()
    };
    match failure.code {
        // As with `start`, the step past this one only shows what would happen.
        Code::Published => failure.next(again.clone().allow(Code::Published).only_shown()),
        Code::EmptyCommit => failure.next(same.allow(Code::EmptyCommit)),
        Code::WouldConflict if failure.facts.contains_key("ref") => {
            failure.next(same.with(Parameter::UpdateRefs, false))
        }
        Code::Usage | Code::UnknownPath
            if failure.next.is_empty() && again.verb == VerbName::Absorb =>
        {
            let source = again
                .arguments
                .iter()
                .find(|(name, _)| *name == Parameter::From);
            let mut changes = Call::new(VerbName::Changes);
            changes
                .arguments
                .extend(source.map(|(_, commit)| (Parameter::Revision, commit.clone())));
            failure.next(changes)
        }
        _ => failure,
    }
}

impl DirectBody {
    /// For a verb that has another form too, which is no direct rewrite.
    pub fn of_status(status: StatusBody) -> Self {
        Self {
            status,
            refs: Vec::new(),
            dry_run: false,
            successors: BTreeMap::new(),
        }
    }

    /// A commit by the id that it has now.
    pub fn as_now(&self, commit: CommitRef) -> CommitRef {
        CommitRef {
            sha: self
                .successors
                .get(&commit.sha)
                .copied()
                .unwrap_or(commit.sha),
            ..commit
        }
    }

    pub fn render_branches(&self, page: &mut Page) {
        for branch in self
            .refs
            .iter()
            .filter(|branch| branch.fate == RefFate::LeftBehind)
        {
            page.line(
                FAINT,
                format!("  {} stays: {}", short_ref(&branch.name), branch.why),
            );
        }
    }
}

impl Render for DirectBody {
    fn render(&self, page: &mut Page) {
        if let Some(verdict) = &self.status.verdict {
            verdict.render(page);
        }
        self.render_branches(page);
    }
}
