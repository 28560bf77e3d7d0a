use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::status::status_report;
use super::status_body::StatusBody;
use crate::drive::{self, Session};
use crate::model::Result;
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};
use crate::verdict::Audit;

/// Judge and close an ended run; needed only in state unverified
///
/// It also returns the files of a run aborted with plain git.
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Finish {
    /// Accept a finding: CODE[:REV]
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
    /// Add the changed lines
    #[arg(long)]
    #[serde(default)]
    include_diff: bool,
}

impl Verb for Finish {
    const NAME: &'static str = "finish";
    const TOOL: &'static str = "rebase_finish";
    const TITLE: &'static str = "Finish";
    const EFFECT: Effect = Effect::Settles;
    const SUMMARY_SUFFICES: bool = true;
    const EXAMPLES: &'static [Example] = &[
        (
            "Take the verdict after plain git completed the run",
            "finish",
        ),
        (
            "Accept a finding that is what you meant",
            "finish --allow branch_change",
        ),
    ];
    type Body = StatusBody;

    fn run(self, context: &Context) -> Result<Report<StatusBody>> {
        let repo = context.repository_with_runs()?.lock()?;
        let session = Session::open(&repo, &context.audience)?;
        let mut outcome = drive::finish(&session, &context.allow(&self.allow, &repo.refs)?)?;
        if self.include_diff
            && outcome.verdict.is_some()
            && let Some(run) = &outcome.ended
            && run.new_tip().is_some()
        {
            outcome.verdict = Some(
                Audit {
                    include_diff: true,
                    ..Audit::of(run)
                }
                .judge(&repo)?
                .0,
            );
        }
        status_report(&repo, outcome)
    }
}
