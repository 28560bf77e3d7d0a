use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::status::{StatusBody, driving_report};
use crate::{
    drive::{self, Session},
    model::Result,
    verbs::{Context, Effect, Example, Report, Verb},
};

/// Return to the previous stop of the run, to answer it differently; the work since is saved first
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Back {}

impl Verb for Back {
    const NAME: &'static str = "back";
    const TOOL: &'static str = "rebase_back";
    const TITLE: &'static str = "Go back one stop";
    const EFFECT: Effect = Effect::Drives;
    const EXAMPLES: &'static [Example] = &[("Answer the last conflict again", "back")];
    type Body = StatusBody;

    fn run(self, context: &Context) -> Result<Report<StatusBody>> {
        let repo = context.worktree()?;
        let session = Session::open(&repo, &context.audience)?;
        driving_report(&repo, drive::back(&session)?)
    }
}
