use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::inputs;
use super::status::{State, StatusBody, status_report};
use crate::drive::{self, Piece, RemainingFile, Session};
use crate::model::list;
use crate::model::{Failure, Result};
use crate::render::PLAIN;
use crate::render::{FAINT, NOTICE, Page, Render, STRONG};
use crate::sequencer::Situation;
use crate::verbs::{Allowed, Context, Effect, Example, PathArg, Report, Verb, one_or_many};

/// Split the commit that a rebase is stopped on into several
///
/// Alone, it takes the commit back out and lists its hunks. With a message it commits one piece,
/// under the original author and date.
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Split {
    /// The message of the piece to commit now
    #[arg(short, long, allow_hyphen_values = true)]
    message: Option<String>,
    /// A file or folder that goes into the piece
    #[arg(long, value_name = "PATH")]
    #[serde(default, deserialize_with = "one_or_many")]
    path: Vec<PathArg>,
    /// A hunk that goes into the piece, by its id
    #[arg(long, value_name = "ID")]
    #[serde(default, deserialize_with = "one_or_many")]
    hunk: Vec<String>,
    /// Everything that is left
    #[arg(long)]
    #[serde(default)]
    rest: bool,
    /// Waive a refusal: markers
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

#[derive(Serialize, JsonSchema)]
pub struct Splitting {
    #[serde(flatten)]
    status: StatusBody,
    remaining: Vec<RemainingFile>,
    /// A piece was committed, so the hunks have been seen before.
    #[serde(skip)]
    #[schemars(skip)]
    is_brief: bool,
}

impl Verb for Split {
    const NAME: &'static str = "split";
    const TOOL: &'static str = "rebase_split";
    const TITLE: &'static str = "Split this commit";
    const EFFECT: Effect = Effect::Writes;
    const EXAMPLES: &'static [Example] = &[
        ("Take the commit out and list its hunks", "split"),
        (
            "Commit one folder as the first piece",
            "split -m 'Add the docs' --path docs",
        ),
        ("Commit what is left", "split -m 'Add the parser' --rest"),
    ];
    type Body = Splitting;

    fn run(self, context: &Context) -> Result<Report<Splitting>> {
        let repo = context.worktree()?.lock()?;
        let session = Session::open(&repo, &context.audience)?;
        let chooses = self.rest || !self.path.is_empty() || !self.hunk.is_empty();
        let piece = match &self.message {
            None if chooses => return Err(Failure::usage("A piece needs its message: give -m.")),
            None => None,
            Some(message) => {
                let paths = self
                    .path
                    .iter()
                    .map(|path| path.resolve(context, &repo.env))
                    .collect::<Result<_>>()?;
                Some(Piece {
                    message: inputs::message(message)?,
                    paths,
                    hunks: self.hunk,
                    rest: self.rest,
                })
            }
        };
        let outcome = drive::split(
            &session,
            piece.as_ref(),
            &context.allow(&self.allow, &repo.refs)?,
        )?;
        let mut report = status_report(&repo, session.close(outcome)?)?;
        if report.body.state == State::Applied {
            report.guidance = "The pieces add up to the commit. `proceed` goes on.".into();
        }
        let remaining = drive::remaining(&repo.store, &Situation::read(&repo)?)?;
        Ok(report.map(|status| Splitting {
            status,
            remaining,
            is_brief: piece.is_some(),
        }))
    }
}

impl Render for Splitting {
    fn render(&self, page: &mut Page) {
        self.status.render(page);
        for file in &self.remaining {
            if self.is_brief {
                page.put(FAINT, format!("  {:<10}", "left"))
                    .put(PLAIN, file.path.to_string());
                page.line(
                    FAINT,
                    format!("  --hunk {}", list(file.hunks.iter().map(|hunk| &hunk.id))),
                );
                continue;
            }
            page.gap().line(STRONG, file.path.to_string());
            for hunk in &file.hunks {
                page.put(FAINT, "  --hunk ")
                    .line(NOTICE, &hunk.id)
                    .diff("    ", &hunk.diff);
            }
        }
    }
}
