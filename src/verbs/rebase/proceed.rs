use clap::{ArgAction, Args};
use schemars::JsonSchema;
use serde::Deserialize;

use super::driving::driving_report;
use super::inputs;
use super::status_body::StatusBody;
use crate::drive::{self, ProceedRequest, Session};
use crate::model::Result;
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};

/// Commit what is staged and go on with the rebase, cherry-pick, revert, merge or am
///
/// It refuses markers, empty commits and undone changes.
///
/// After a conflicted edit or reword it stops again.
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Proceed {
    /// A new message
    #[arg(short, long, allow_hyphen_values = true)]
    message: Option<String>,
    /// No second stop at an edit or reword
    #[arg(long = "no-keep-stop", action = ArgAction::SetFalse)]
    #[serde(default = "inputs::yes")]
    keep_stop: bool,
    /// Only at this stop_id
    #[arg(long, value_name = "ID")]
    expect_stop: Option<String>,
    /// Only if HEAD is this
    #[arg(long, value_name = "SHA")]
    expect_head: Option<String>,
    /// Compose where automatic
    #[arg(long)]
    #[serde(default)]
    auto_resolve: bool,
    /// Answer as before
    #[arg(long)]
    #[serde(default)]
    reuse: bool,
    /// Waive CODE[:REV]
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

impl Verb for Proceed {
    const NAME: &'static str = "proceed";
    const ALIASES: &'static [&'static str] = &["continue"];
    const TOOL: &'static str = "proceed";
    const TITLE: &'static str = "Go on";
    const EFFECT: Effect = Effect::Drives;
    const SUMMARY_SUFFICES: bool = true;
    const EXAMPLES: &'static [Example] = &[
        ("Go on after answering a conflict", "proceed"),
        (
            "Keep a commit that became empty",
            "proceed --allow empty_commit",
        ),
    ];
    type Body = StatusBody;

    fn run(self, context: &Context) -> Result<Report<StatusBody>> {
        let repo = context.worktree()?.lock()?;
        let session = Session::open(&repo, &context.audience)?;
        drive::require_stop(&repo, self.expect_stop.as_deref())?;
        let request = ProceedRequest {
            skip_empty: false,
            message: self.message.as_deref().map(inputs::message).transpose()?,
            no_keep_stop: !self.keep_stop,
            expect_head: self
                .expect_head
                .map(|sha| repo.refs.revision(&sha))
                .transpose()?,
            auto_resolve: self.auto_resolve,
            reuse: self.reuse,
            allow: context.allow(&self.allow, &repo.refs)?,
        };
        driving_report(
            context,
            &repo,
            session.close(drive::proceed(&session, &request)?)?,
        )
    }
}
