use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::driving::driving_report;
use super::status_body::StatusBody;
use crate::drive::{self, Session};
use crate::model::Result;
use crate::verbs::{Context, Effect, Example, Report, Verb};

/// Return to the previous stop; the work since is saved first
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Back {
    /// Only at this stop_id
    #[arg(long, value_name = "ID")]
    expect_stop: Option<String>,
    /// Carry uncommitted changes
    #[arg(long)]
    #[serde(default)]
    autostash: bool,
}

impl Verb for Back {
    const NAME: &'static str = "back";
    const TOOL: &'static str = "rebase_back";
    const TITLE: &'static str = "Back";
    const EFFECT: Effect = Effect::Drives;
    const EXAMPLES: &'static [Example] = &[("Answer the last conflict again", "back")];
    type Body = StatusBody;

    fn run(self, context: &Context) -> Result<Report<StatusBody>> {
        let repo = context.worktree()?.lock()?;
        let session = Session::open(&repo, &context.audience)?;
        drive::require_stop(&repo, self.expect_stop.as_deref())?;
        driving_report(
            context,
            &repo,
            session.close(drive::back(&session, self.autostash)?)?,
        )
    }
}
