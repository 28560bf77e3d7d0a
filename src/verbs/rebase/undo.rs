use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::status::status_report;
use super::status_body::{State, StatusBody};
use crate::drive::{self, Session, UndoRequest};
use crate::git::short_ref;
use crate::journal::Phase;
use crate::model::{Id, Result};
use crate::render::{FAINT, PLAIN, Page, Render};
use crate::rewrite::RefMove;
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};

/// Take a finished run back, keeping uncommitted work
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    /// From `backups`. Default: the latest run
    #[arg(value_name = "ID")]
    id: Option<String>,
    /// Undo an undo
    #[arg(long)]
    #[serde(default)]
    redo: bool,
    /// Carry uncommitted changes
    #[arg(long)]
    #[serde(default)]
    autostash: bool,
    /// Waive branch_moved
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

#[derive(Serialize, JsonSchema)]
pub struct Undone {
    #[serde(flatten)]
    status: StatusBody,
    /// The refs that this call moved.
    refs: Vec<RefMove>,
}

impl Verb for Undo {
    const NAME: &'static str = "undo";
    const TOOL: &'static str = "rebase_undo";
    const TITLE: &'static str = "Undo";
    const EFFECT: Effect = Effect::Settles;
    const EXAMPLES: &'static [Example] = &[
        ("Take back the last rebase or sync", "undo"),
        ("Have it again after all", "undo --redo"),
    ];
    type Body = Undone;

    fn run(self, context: &Context) -> Result<Report<Undone>> {
        let repo = context.repository_with_runs()?.lock()?;
        let session = Session::open(&repo, &context.audience)?;
        let allow = context.allow(&self.allow, &repo.refs)?;
        let request = UndoRequest {
            id: self.id,
            redo: self.redo,
            autostash: self.autostash,
            allow,
        };
        let before = repo.refs.head()?;
        let (outcome, refs) = drive::undo(&session, &request)?;
        let is_undone = outcome
            .ended
            .as_ref()
            .is_some_and(|run| run.phase() == Phase::Undone);
        let mut report = status_report(&repo, outcome)?;
        if report.body.state == State::Idle
            && (report.next.is_empty() || report.body.verdict.is_some())
        {
            let id = request
                .id
                .map(|id| format!(" {}", id.trim()))
                .unwrap_or_default();
            report.guidance = match (refs.is_empty(), request.redo) {
                (true, false) if repo.refs.head()? != before => {
                    "That run had been left halfway. Back at its start.".into()
                }
                (true, false) if is_undone => format!(
                    "That run is undone already, so nothing was changed. `undo{id} --redo` brings \
                     it back, and `backups` lists the earlier ones."
                ),
                (true, _) => {
                    "That run has nothing to move, so nothing was changed. `backups` lists the \
                     earlier ones."
                        .into()
                }
                (false, false) => format!("The run is undone. `undo{id} --redo` brings it back."),
                (false, true) => "The run is back.".into(),
            };
            if is_undone
                && refs.is_empty()
                && let Some(earlier) = drive::run_that_left(&repo.env, &before)
            {
                report.guidance += &format!(" `undo {}` takes back the one before.", earlier.id);
            }
            report.guidance += super::abort::saved_remark(&report.body);
        }
        Ok(report.map(|status| Undone { status, refs }))
    }
}

impl Render for Undone {
    fn render(&self, page: &mut Page) {
        self.status.render(page);
        let short = |id: Option<Id>| id.as_ref().map_or("nothing".into(), Id::short);
        if self.status.verdict.is_none() {
            for moved in &self.refs {
                page.put(FAINT, "  moved     ").line(
                    PLAIN,
                    format!(
                        "{}: {} -> {}",
                        short_ref(&moved.name),
                        short(moved.before),
                        short(moved.after)
                    ),
                );
            }
        }
    }
}
