use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::status::status_report;
use super::status_body::{State, StatusBody};
use crate::drive::{self, Session};
use crate::git::short_ref;
use crate::model::{Result, WarningCode};
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};

/// Return to the start, also from unverified; what is overwritten is saved
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Abort {
    /// Forget the rebase and stay where it has come to, as `git rebase --quit` does
    #[arg(long)]
    #[serde(skip)]
    quit: bool,
    /// Waive branch_moved
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

impl Verb for Abort {
    const NAME: &'static str = "abort";
    const TOOL: &'static str = "abort";
    const TITLE: &'static str = "Abort";
    const EFFECT: Effect = Effect::Writes;
    const EXAMPLES: &'static [Example] = &[("Return to where the rebase began", "abort")];
    type Body = StatusBody;

    fn run(self, context: &Context) -> Result<Report<StatusBody>> {
        let repo = context.worktree()?.lock()?;
        let session = Session::open(&repo, &context.audience)?;
        if self.quit {
            return quit(&session);
        }
        let outcome = drive::abort(&session, &context.allow(&self.allow, &repo.refs)?)?;
        let start = outcome.ended.as_ref().map(|run| run.series().old_head());
        let mut report = status_report(&repo, session.close(outcome)?)?;
        report.needs_attention |= report.body.state == State::Conflicted;
        if report.body.state == State::Idle && report.next.is_empty() {
            let is_rewound = report
                .warnings
                .iter()
                .all(|warning| warning.code() != WarningCode::NotRewound);
            let outcome = match start {
                Some(start) if start.branch != repo.refs.head()?.branch => format!(
                    "The run is closed, and {} is as it was before. You had left it, and HEAD \
                     stays where it is.",
                    start.branch.as_deref().map_or("the history", short_ref)
                ),
                _ if is_rewound => "Back at the start.".into(),
                _ => "It has been ended.".into(),
            };
            report.guidance = outcome + saved_remark(&report.body);
        }
        Ok(report)
    }
}

fn quit(session: &Session) -> Result<Report<StatusBody>> {
    let branch = session.repo.env.rebase_dir().branch();
    let mut report = status_report(session.repo, drive::quit(session)?)?;
    if !report.needs_attention {
        report.guidance =
            "The rebase is forgotten, and HEAD and the files stay as they are.".into();
        if let Some(branch) = branch {
            report.guidance += &format!(" {} has not moved.", short_ref(&branch));
        }
    }
    Ok(report)
}

/// A sentence, after a space, if the call has put work into a backup.
pub fn saved_remark(status: &StatusBody) -> &'static str {
    match status.saved {
        Some(_) => " What you had done so far is saved: `backups` says how to bring it back.",
        None => "",
    }
}
