use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::subject::is_false;
use crate::git::{Environment, short_ref};
use crate::model::{Failure, Id, Result, count};
use crate::render::{BAD, FAINT, GOOD, NOTICE, PLAIN, Page, Render, STRONG};
use crate::sync::{OnConflict, Pull, Push, SyncReason, Syncing};
use crate::verbs::{Context, Effect, Example, Report, Verb};

/// Pull with a rebase, then push; never forces
///
/// At a conflict, siblings keeps both versions as two files.
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sync {
    /// Which legs to run
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    #[serde(default)]
    direction: Direction,
    /// Only preview the pull
    #[arg(long)]
    #[serde(default)]
    dry_run: bool,
    /// auto: siblings for notes, abort for code, stop at a terminal
    ///
    /// The default is rebaseSafe.onConflict, or else auto.
    #[arg(long, value_enum, ignore_case = true)]
    on_conflict: Option<OnConflict>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum Direction {
    Pull,
    Push,
    #[default]
    Both,
}

#[derive(Serialize, JsonSchema)]
pub struct SyncBody {
    #[schemars(with = "String")]
    direction: Direction,
    head_sha: Option<Id>,
    branch: String,
    pull: Option<Pull>,
    push: Option<Push>,
    #[serde(default, skip_serializing_if = "is_false")]
    dry_run: bool,
}

impl Verb for Sync {
    const NAME: &'static str = "sync";
    const TOOL: &'static str = "git_sync";
    const TITLE: &'static str = "Sync";
    const EFFECT: Effect = Effect::Syncs;
    const EXAMPLES: &'static [Example] = &[
        ("Pull, then push", "sync"),
        ("See what a pull would bring", "sync --dry-run"),
        (
            "Keep both versions of whatever conflicts",
            "sync --on-conflict siblings",
        ),
    ];
    type Body = SyncBody;

    fn run(self, context: &Context) -> Result<Report<SyncBody>> {
        let Self {
            direction,
            dry_run,
            on_conflict,
        } = self;
        let repo = context.worktree()?.lock()?;
        let on_conflict = on_conflict.map_or_else(|| configured(&repo.env), Ok)?;
        let mut syncing = Syncing::begin(&repo, &context.audience, on_conflict, dry_run)?;
        let branch = repo
            .refs
            .head()?
            .branch
            .as_deref()
            .map_or("HEAD", short_ref)
            .to_owned();

        let pull = (direction != Direction::Push)
            .then(|| syncing.pull())
            .transpose()?;
        let pull_failed = pull.as_ref().is_some_and(|pull| {
            if dry_run {
                matches!(
                    pull.reason,
                    Some(SyncReason::FetchFailed | SyncReason::NoRemote)
                )
            } else {
                !pull.applied
            }
        });
        let push = (direction != Direction::Pull && !pull_failed)
            .then(|| syncing.push())
            .transpose()?;
        let push_failed = push.as_ref().is_some_and(|push| {
            !push.applied && push.reason != Some(SyncReason::DryRunUnsupported)
        });

        if direction != Direction::Pull {
            syncing.warn_of_unsent()?;
        }
        let mut advice = syncing.advice;
        if dry_run {
            advice.say("This was a dry run: nothing moved, and no push was tried.");
        } else if direction == Direction::Both && pull_failed {
            advice.say("Nothing was pushed.");
        }
        Ok(Report {
            is_quiet: false,
            image: None,
            body: SyncBody {
                direction,
                head_sha: repo.refs.head()?.commit,
                branch,
                pull,
                push,
                dry_run,
            },
            guidance: advice.sentences.join(" "),
            next: advice.next,
            warnings: advice.warnings,
            needs_attention: pull_failed || push_failed,
        })
    }
}

fn configured(env: &Environment) -> Result<OnConflict> {
    let setting = env.config.get("rebasesafe.onconflict").unwrap_or("auto");
    OnConflict::from_str(setting.trim(), true).map_err(|_| {
        Failure::usage(format!(
            "rebaseSafe.onConflict is {setting:?}. Set it to auto, siblings, stop or abort."
        ))
    })
}

impl Render for SyncBody {
    fn render(&self, page: &mut Page) {
        if let Some(pull) = &self.pull {
            let went_well = pull.applied || pull.would_apply == Some(true);
            let moved = [pull.from_sha, pull.to_sha];
            leg(
                page,
                "pull",
                went_well,
                pull.reason,
                pull.commits_pulled,
                moved,
            );
            remote_words(page, pull.reason, pull.hint.as_deref());
            for sibling in &pull.conflict_files {
                page.put(FAINT, "      your version: ")
                    .line(NOTICE, sibling.to_string());
            }
        }
        if let Some(push) = self
            .push
            .as_ref()
            .filter(|push| push.reason != Some(SyncReason::DryRunUnsupported))
        {
            let moved = [push.remote_sha_before, push.remote_sha_after];
            leg(
                page,
                "push",
                push.applied,
                push.reason,
                push.commits_pushed,
                moved,
            );
            remote_words(page, push.reason, push.hint.as_deref());
        }
    }
}

fn leg(
    page: &mut Page,
    name: &str,
    went_well: bool,
    reason: Option<SyncReason>,
    commits: usize,
    [from, to]: [Option<Id>; 2],
) {
    let outcome = match reason.and_then(|reason| serde_json::to_value(reason).ok()) {
        Some(reason) => reason.as_str().unwrap_or_default().replace('_', " "),
        None if commits == 0 => "up to date".into(),
        None => count(commits, "commit"),
    };
    page.put(STRONG, name)
        .put(PLAIN, "  ")
        .put(if went_well { GOOD } else { BAD }, outcome);
    if from != to
        && let Some(to) = to
    {
        let from = from
            .map(|from| format!("{} -> ", from.short()))
            .unwrap_or_default();
        page.put(FAINT, format!("  {from}{}", to.short()));
    }
    page.end();
}

/// Other hints are in the guidance too.
fn remote_words(page: &mut Page, reason: Option<SyncReason>, hint: Option<&str>) {
    if matches!(
        reason,
        Some(
            SyncReason::FetchFailed
                | SyncReason::PushFailed
                | SyncReason::PullFailed
                | SyncReason::ConflictResolutionFailed
        )
    ) {
        for line in hint.unwrap_or_default().lines() {
            page.put(PLAIN, "      ").line(PLAIN, line);
        }
    }
}
