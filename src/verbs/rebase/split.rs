use clap::{ArgAction, Args};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::direct::{DirectArguments, DirectBody, DirectCall};
use super::inputs;
use super::status::status_report;
use super::status_body::State;
use crate::changes::RemainingFile;
use crate::drive::{self, Piece, Session};
use crate::model::{Argument, Call, Failure, Parameter, Result, VerbName, list};
use crate::plan::direct::{self, SplitRequest};
use crate::render::{FAINT, NOTICE, PLAIN, Page, Render, STRONG};
use crate::sequencer::Situation;
use crate::verbs::{Allowed, Context, Effect, Example, PathArg, Report, Verb, one_or_many};

/// Split any commit in one call, or the one a rebase is stopped on
///
/// At a stop it takes the commit out and lists its hunks, or with a message commits one piece.
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Split {
    /// The commit to split
    #[arg(value_name = "REV")]
    revision: Option<String>,
    /// WHAT=MESSAGE: each piece in order, WHAT as in `absorb`. The rest keeps its message
    ///
    /// WHAT is a comma-separated list of paths, hunk ids from `changes REV`, and ID:FROM-TO for
    /// some of a hunk's changed lines.
    #[arg(long, value_name = "WHAT=MESSAGE", allow_hyphen_values = true)]
    #[serde(default, deserialize_with = "one_or_many")]
    piece: Vec<String>,
    /// Leave the rest uncommitted
    #[arg(long)]
    #[serde(default)]
    uncommit: bool,
    /// Only preview
    #[arg(long)]
    #[serde(default)]
    dry_run: bool,
    /// Move no other branch
    #[arg(long = "no-update-refs", action = ArgAction::SetFalse)]
    #[serde(default = "inputs::yes")]
    update_refs: bool,
    /// At a stop: one piece's message
    #[arg(short, long, allow_hyphen_values = true)]
    message: Option<String>,
    /// A path for that piece
    #[arg(long, value_name = "PATH")]
    #[serde(default, deserialize_with = "one_or_many")]
    path: Vec<PathArg>,
    /// A hunk for it: ID or ID:FROM-TO
    #[arg(long, value_name = "ID")]
    #[serde(default, deserialize_with = "one_or_many")]
    hunk: Vec<String>,
    /// All that is left
    #[arg(long)]
    #[serde(default)]
    rest: bool,
    /// Waive CODE[:REV]
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

#[derive(Serialize, JsonSchema)]
pub struct Splitting {
    #[serde(flatten)]
    rewrite: DirectBody,
    remaining: Vec<RemainingFile>,
    /// A piece was committed, so the hunks have been seen before.
    #[serde(skip)]
    #[schemars(skip)]
    is_brief: bool,
}

impl Verb for Split {
    const NAME: &'static str = "split";
    const TOOL: &'static str = "rebase_split";
    const TITLE: &'static str = "Split";
    const EFFECT: Effect = Effect::Writes;
    const EXAMPLES: &'static [Example] = &[
        (
            "Split an older commit: the docs, then a hunk, then the rest",
            "split HEAD~2 --piece 'docs=Add the docs' --piece '3f9a1c07=Fix a typo'",
        ),
        ("At a stop, take the commit out and list its hunks", "split"),
        (
            "Commit one folder as the first piece",
            "split -m 'Add the docs' --path docs",
        ),
        ("Commit what is left", "split -m 'Add the parser' --rest"),
    ];
    type Body = Splitting;

    fn run(self, context: &Context) -> Result<Report<Splitting>> {
        let is_for_a_stop =
            self.message.is_some() || self.rest || !self.path.is_empty() || !self.hunk.is_empty();
        let is_direct =
            self.uncommit || self.dry_run || !self.update_refs || !self.piece.is_empty();
        match &self.revision {
            Some(_) if is_for_a_stop => Err(Failure::usage(
                "-m, --path, --hunk and --rest are for a stop. With REV, give each piece \
                 as --piece WHAT=MESSAGE.",
            )),
            Some(revision) => self.directly(context, revision),
            None if is_direct => Err(Failure::usage(
                "Name the commit to split: split REV --piece WHAT=MESSAGE.",
            )),
            None => self.at_stop(context),
        }
    }
}

impl Split {
    fn directly(&self, context: &Context, revision: &str) -> Result<Report<Splitting>> {
        let repo = context.worktree()?.lock()?;
        let mut again = Call::new(VerbName::Split).with(Parameter::Revision, revision);
        again.arguments.extend(
            self.piece
                .iter()
                .map(|piece| (Parameter::Piece, piece.as_str().into())),
        );
        again
            .arguments
            .extend(Argument::switches([(Parameter::Uncommit, self.uncommit)]));
        let call = DirectCall::begin(
            context,
            &repo,
            DirectArguments {
                dry_run: self.dry_run,
                update_refs: self.update_refs,
                allow: &self.allow,
            },
            again,
        )?;
        let request = SplitRequest {
            revision,
            pieces: &self.piece,
            uncommit: self.uncommit,
            resolve: &|path| PathArg::from(path.to_owned()).resolve(context, &repo.env),
            read_message: inputs::message,
        };
        let plan = direct::split(&repo, &request, &call.options)
            .map_err(|failure| call.refusal(failure))?;
        Ok(call.finish(Some(plan))?.map(|rewrite| Splitting {
            rewrite,
            remaining: Vec::new(),
            is_brief: false,
        }))
    }

    fn at_stop(self, context: &Context) -> Result<Report<Splitting>> {
        let repo = context.worktree()?.lock()?;
        let session = Session::open(&repo, &context.audience)?;
        let resolve = |path: &str| PathArg::from(path.to_owned()).resolve(context, &repo.env);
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
                    selections: self.hunk,
                    resolve: &resolve,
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
            rewrite: DirectBody::of_status(status),
            remaining,
            is_brief: piece.is_some(),
        }))
    }
}

impl Render for Splitting {
    fn render(&self, page: &mut Page) {
        if self.rewrite.status.operation.is_none() {
            return self.rewrite.render(page);
        }
        self.rewrite.status.render(page);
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
