use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::inputs;
use super::status::status_report;
use super::status_body::StatusBody;
use crate::drive::{self, AmendRequest, Session};
use crate::git::require_terminal;
use crate::model::Result;
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};

/// Amend the commit a rebase is stopped on
///
/// It takes what is staged. `status` must say can_amend: never at a conflict.
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Amend {
    /// The new message
    #[arg(short, long, allow_hyphen_values = true)]
    message: Option<String>,
    /// A new first line only
    #[arg(long, allow_hyphen_values = true)]
    subject: Option<String>,
    /// New 'Name <email>'
    #[arg(long)]
    author: Option<String>,
    /// Edit the message in your editor
    #[arg(short, long)]
    #[serde(skip)]
    edit: bool,
    /// First stage all tracked changes
    #[arg(short = 'a', long)]
    #[serde(default)]
    stage_tracked: bool,
    /// Waive CODE[:REV]
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

impl Verb for Amend {
    const NAME: &'static str = "amend";
    const TOOL: &'static str = "rebase_amend";
    const TITLE: &'static str = "Amend";
    const EFFECT: Effect = Effect::Writes;
    const EXAMPLES: &'static [Example] = &[
        ("Take your edits into the commit", "amend --stage-tracked"),
        ("Change its message", "amend -m 'Add a parser'"),
    ];
    type Body = StatusBody;

    fn run(self, context: &Context) -> Result<Report<StatusBody>> {
        if self.edit {
            require_terminal("--edit", "Give the message with -m.")?;
        }
        let repo = context.worktree()?.lock()?;
        let session = Session::open(&repo, &context.audience)?;
        let request = AmendRequest {
            wording: inputs::wording(self.message.as_deref(), self.subject.as_deref())?,
            author: self.author,
            edit: self.edit,
            stage_tracked: self.stage_tracked,
            allow: context.allow(&self.allow, &repo.refs)?,
        };
        let before = repo.refs.head()?;
        let mut report = status_report(&repo, session.close(drive::amend(&session, &request)?)?)?;
        if repo.refs.head()? != before {
            report.guidance = "The commit is amended. `proceed` goes on.".into();
        }
        Ok(report)
    }
}
