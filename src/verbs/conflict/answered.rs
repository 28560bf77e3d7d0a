//! What `resolve` reports, and how that reads.

use bstr::{BString, ByteSlice};
use schemars::JsonSchema;
use serde::Serialize;

use super::advice::regenerating;
use super::screen::{place_in_words, render_text};
use crate::conflict::{Lockfile, Loss, RegionResult, Resolution, Shown, side_name};
use crate::journal::Saved;
use crate::model::{Call, Next, RepoPath, ShellStep, Side, VerbName, Warning, count, list};
use crate::render::{BAD, FAINT, GOOD, NOTICE, PLAIN, Page, Render};
use crate::sequencer::{Operation, Situation};
use crate::text;
use crate::verbs::context::Context;
use crate::verbs::rebase::StatusBody;
use crate::verbs::report::Report;

#[derive(Default, Serialize, JsonSchema)]
pub struct Answered {
    resolved: Vec<RepoPath>,
    /// What the choices have put in the place of each region.
    results: Vec<RegionResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reopened: Vec<RepoPath>,
    still_conflicted: Vec<RepoPath>,
    discarded: Vec<Discarded>,
    adapted: Vec<Shown>,
    saved: Option<Saved>,
    /// Only with `--proceed`.
    #[serde(flatten)]
    status: Option<StatusBody>,
    #[serde(skip)]
    #[schemars(skip)]
    operation: Option<Operation>,
}

#[derive(Serialize, JsonSchema)]
struct Discarded {
    path: RepoPath,
    side: Side,
    /// The first of the lines that it added. None where it loses a deletion, or something that has
    /// no lines.
    lines: Vec<String>,
    line_count: usize,
    /// The first of the lines that it deleted and that are back.
    undeleted: Vec<String>,
    undeleted_count: usize,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    lossy: bool,
}

impl Discarded {
    fn of(
        (
            path,
            Loss {
                side,
                lines,
                undeleted,
            },
        ): (RepoPath, Loss),
    ) -> Self {
        const SHOWN: usize = 200;
        let first_of = |lines: &[BString]| {
            lines
                .iter()
                .take(SHOWN)
                .map(|line| text::excerpt(text::without_end(line), b""))
                .collect()
        };
        Self {
            path,
            side,
            line_count: lines.len(),
            undeleted_count: undeleted.len(),
            lossy: lines.iter().chain(&undeleted).any(|line| !line.is_utf8()),
            lines: first_of(&lines),
            undeleted: first_of(&undeleted),
        }
    }
}

impl Answered {
    /// `now` is the stop with the conflicts put back.
    pub fn of_reopened(
        context: &Context,
        now: &Situation,
        reopened: Vec<RepoPath>,
        saved: Option<Saved>,
    ) -> Report<Self> {
        Self {
            reopened,
            saved,
            ..Self::default()
        }
        .report(context, now)
    }

    /// `now` is the stop with the answers staged.
    pub fn of(context: &Context, now: &Situation, resolution: Resolution) -> Report<Self> {
        let Resolution {
            resolved,
            results,
            discarded,
            adapted,
            stale_submodules,
            saved,
            warnings,
        } = resolution;
        let discarded = discarded.into_iter().map(Discarded::of).collect();
        let body = Self {
            resolved,
            results,
            discarded,
            adapted,
            saved,
            ..Self::default()
        };
        let mut report = body.report(context, now).warnings(warnings);
        if !stale_submodules.is_empty() {
            report
                .warnings
                .push(Warning::SubmodulesNotUpdated(stale_submodules.clone()));
            report
                .next
                .push(Next::Shell(ShellStep::UpdateSubmodules(stale_submodules)));
        }
        report
    }

    fn report(self, context: &Context, now: &Situation) -> Report<Self> {
        let left = &now.index.unmerged;
        let (mut guidance, step) = match (left.first(), now.operation) {
            (None, None | Some(Operation::Unknown)) => (
                "Every conflict is resolved and staged. No operation is waiting to go on.".into(),
                Call::new(VerbName::Status),
            ),
            (None, _) => (
                "Every conflict is resolved and staged.".into(),
                Call::new(VerbName::Proceed),
            ),
            (Some(first), _) => {
                let only_lockfiles = left.iter().all(|path| Lockfile::at(path).is_some());
                let regenerating = regenerating(context, first)
                    .filter(|_| only_lockfiles && self.reopened.is_empty());
                (
                    format!(
                        "{} left to resolve: {}.",
                        count(left.len(), "path"),
                        list(left)
                    ),
                    regenerating.unwrap_or(Call::new(VerbName::Conflicts)),
                )
            }
        };
        if let Some(saved) = &self.saved {
            guidance += &format!(" What this overwrote is saved in {}.", saved.name);
        }
        Report::new(
            Self {
                still_conflicted: left.clone(),
                operation: now.operation,
                ..self
            },
            guidance,
        )
        .next(step)
    }
}

impl Report<Answered> {
    /// The report of a call that has then gone on, and come to `status`.
    pub fn followed_by(self, mut status: Report<StatusBody>) -> Self {
        let Self {
            body, mut warnings, ..
        } = self;
        // The guards of `proceed` and the verdict see the same slips.
        warnings.retain(|warning| !status.warnings.contains(warning));
        status.warnings.splice(0..0, warnings);
        if let Some(saved) = &body.saved {
            status.guidance += &format!(" What the answer overwrote is saved in {}.", saved.name);
        }
        status.map(|status| Answered {
            status: Some(status),
            ..body
        })
    }
}

impl Render for Answered {
    fn render(&self, page: &mut Page) {
        const SHOWN_LINES: usize = 10;
        for path in &self.resolved {
            page.put(GOOD, "resolved ").line(PLAIN, path.to_string());
            for result in self.results.iter().filter(|result| result.path == *path) {
                page.line(
                    FAINT,
                    format!(
                        "  region {}, now {}",
                        result.region,
                        place_in_words(&result.lines)
                    ),
                );
                render_text(page, "  ", &result.text);
            }
        }
        for path in &self.reopened {
            page.put(NOTICE, "reopened ").line(PLAIN, path.to_string());
        }
        for Discarded {
            path,
            side,
            lines,
            line_count,
            undeleted,
            undeleted_count,
            ..
        } in &self.discarded
        {
            let what = Loss::in_words(*line_count, *undeleted_count).unwrap_or("its change".into());
            page.gap().put(NOTICE, "discarded ").line(
                PLAIN,
                format!(
                    "from {} in {path}: {what}",
                    side_name(*side, self.operation)
                ),
            );
            for (style, sign, lines, all) in [
                (BAD, '-', lines, *line_count),
                (NOTICE, '+', undeleted, *undeleted_count),
            ] {
                for line in lines.iter().take(SHOWN_LINES) {
                    page.put(PLAIN, "  ").line(style, format!("{sign}{line}"));
                }
                if all > SHOWN_LINES {
                    page.line(
                        FAINT,
                        format!("  {}{} more", text::ELISION, all - SHOWN_LINES),
                    );
                }
            }
        }
        for edit in &self.adapted {
            page.gap()
                .put(NOTICE, "outside the conflicts ")
                .line(PLAIN, format!("in {}: {}", edit.path, edit.summary));
            page.diff("  ", &edit.diff);
        }
        if let Some(status) = &self.status {
            status.render(page.gap());
        }
    }
}
