use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::driving::driving_report;
use super::status_body::StatusBody;
use crate::drive::{self, Session, SkipRequest};
use crate::model::{CommitRef, RepoPath, Result, list};
use crate::render::{NOTICE, PLAIN, Page, Render};
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};

/// Drop the commit being applied, and go on; the files are saved first
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Skip {
    /// Only at this stop_id
    #[arg(long, value_name = "ID")]
    expect_stop: Option<String>,
    /// Compose where automatic
    #[arg(long)]
    #[serde(default)]
    auto_resolve: bool,
    /// orphaned_fixup keeps its fixups
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

#[derive(Serialize, JsonSchema)]
pub struct Skipped {
    #[serde(flatten)]
    status: StatusBody,
    skipped: Option<CommitRef>,
    /// Every path that the commit changed, also those that did not conflict.
    skipped_paths: Vec<RepoPath>,
}

impl Verb for Skip {
    const NAME: &'static str = "skip";
    const TOOL: &'static str = "skip";
    const TITLE: &'static str = "Skip";
    const EFFECT: Effect = Effect::Drives;
    const EXAMPLES: &'static [Example] = &[("Drop a commit that is no longer needed", "skip")];
    type Body = Skipped;

    fn run(self, context: &Context) -> Result<Report<Skipped>> {
        let repo = context.worktree()?.lock()?;
        let session = Session::open(&repo, &context.audience)?;
        drive::require_stop(&repo, self.expect_stop.as_deref())?;
        let request = SkipRequest {
            auto_resolve: self.auto_resolve,
            allow: context.allow(&self.allow, &repo.refs)?,
        };
        let (outcome, commit) = drive::skip(&session, &request)?;
        let skipped = repo.store.commit_refs(commit.as_slice())?.pop();
        let changes = commit
            .map(|commit| repo.store.changes_of(commit))
            .transpose()?
            .unwrap_or_default();
        let skipped_paths = changes.into_iter().map(|change| change.path).collect();
        Ok(
            driving_report(context, &repo, session.close(outcome)?)?.map(|status| Skipped {
                status,
                skipped,
                skipped_paths,
            }),
        )
    }
}

impl Render for Skipped {
    fn render(&self, page: &mut Page) {
        if let Some(commit) = &self.skipped {
            page.put(NOTICE, "Skipped ").commit(commit).end();
            if !self.skipped_paths.is_empty() {
                page.prose(PLAIN, "  with its changes to ", &list(&self.skipped_paths));
            }
        }
        self.status.render(page.gap());
    }
}
