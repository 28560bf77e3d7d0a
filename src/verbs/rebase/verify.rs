use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::review_text::{render_review, summary};
use crate::drive::{Overview, Rewritten};
use crate::git::{Repo, short_ref};
use crate::journal::{Phase, Run};
use crate::model::{Call, Code, Failure, Id, Parameter, Result, VerbName, Warning, capitalised};
use crate::render::{Page, Render};
use crate::stack::{Ground, default_branches};
use crate::text::Detail;
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};
use crate::verdict::{Audit, ReviewedCommit, Verdict, review};

/// Account for every commit and line of any tool's rewrite
///
/// With no OLD: the run so far, or the last rebase.
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Verify {
    /// The tip before the rewrite
    #[arg(value_name = "OLD")]
    old: Option<String>,
    /// The tip after. Default: HEAD
    #[arg(value_name = "NEW")]
    new: Option<String>,
    /// What NEW landed on; needed with OLD
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// The BASE of an --onto rebase
    #[arg(long, value_name = "REV")]
    old_base: Option<String>,
    /// Describe it for a reviewer
    ///
    /// It passes no judgement and exits with 0. With OLD, --base defaults to the remote's default
    /// branch.
    #[arg(long)]
    #[serde(default)]
    review: bool,
    /// Add the changed lines
    #[arg(long)]
    #[serde(default)]
    include_diff: bool,
    /// Accept a finding: CODE[:REV]
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

#[derive(Serialize, JsonSchema)]
pub struct Verified {
    /// Absent from a review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    review: Option<Review>,
}

#[derive(Serialize, JsonSchema)]
struct Review {
    commits: Vec<ReviewedCommit>,
    #[serde(skip)]
    #[schemars(skip)]
    is_whole: bool,
}

impl From<Verdict> for Verified {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict: Some(verdict),
            review: None,
        }
    }
}

impl Verb for Verify {
    const NAME: &'static str = "verify";
    const TOOL: &'static str = "rebase_verify";
    const TITLE: &'static str = "Verify";
    const EFFECT: Effect = Effect::Reads;
    const PAGED: bool = true;
    const EXAMPLES: &'static [Example] = &[
        ("Audit this branch's last rebase", "verify"),
        (
            "Review a force-push before making it",
            "verify origin/feature HEAD --base origin/main",
        ),
        (
            "See what somebody's force-push has changed",
            "verify --review origin/feature@{1} origin/feature",
        ),
    ];
    type Body = Verified;

    fn run(self, context: &Context) -> Result<Report<Verified>> {
        let repo = if self.old.is_some() {
            context.repository()?
        } else {
            context.worktree()?
        };
        let old_base = self
            .old_base
            .as_deref()
            .map(|name| repo.refs.revision(name))
            .transpose()?;
        let base = match (self.base, &self.old) {
            (None, Some(old)) if self.review => {
                likely_base(&repo, old, self.new.as_deref().unwrap_or("HEAD"))?
            }
            (base, _) => base,
        };
        let rewritten = match (&self.old, &base) {
            (Some(old), Some(base)) => {
                let ids =
                    repo.refs
                        .revisions(&[old, self.new.as_deref().unwrap_or("HEAD"), base])?;
                Rewritten::between(&repo, ids[0], ids[1], Some(ids[2]), old_base)?
            }
            (Some(_), None) => {
                return Err(Failure::usage(
                    "With OLD, say which branch the commits stand on: --base main.",
                ));
            }
            (None, None) if self.new.is_none() => latest(&repo, old_base)?,
            (None, _) => {
                return Err(Failure::usage(
                    "--base and NEW go with OLD, the tip before the rewrite: verify OLD --base \
                     main.",
                ));
            }
        };
        let (mut run, new_tip) = (rewritten.run.clone(), rewritten.new_tip);
        let (is_partial, has_journal) =
            (rewritten.pending.is_some(), !run.series().steps.is_empty());
        let audit = |run: &Run| {
            Audit {
                include_diff: self.include_diff,
                ..rewritten.audit(run)
            }
            .judge(&repo)
        };
        let (verdict, mut warnings) =
            Verdict::waiving(&mut run, &context.allow(&self.allow, &repo.refs)?, audit)?;

        let moved_since = (self.old.is_none()
            && run.phase() != Phase::Undone
            && repo.refs.head()?.commit != Some(new_tip))
        .then(|| repo.store.commit(new_tip))
        .transpose()?
        .map(|tip| Warning::BranchMovedAfterRun {
            ended_at: tip.to_ref(),
        });
        if self.review {
            let commits = review(
                &repo,
                &verdict,
                Detail {
                    context: 2,
                    full: self.include_diff,
                },
            )?;
            let guidance = summary(&commits);
            let review = Some(Review {
                commits,
                is_whole: self.include_diff,
            });
            return Ok(Report::new(
                Verified {
                    verdict: None,
                    review,
                },
                guidance,
            )
            .warnings(moved_since));
        }
        warnings.extend(moved_since);
        let found = verdict.findings_in_words();
        let has_lost = verdict
            .findings
            .iter()
            .any(|finding| finding.code == Code::LostCommit && !finding.allowed);
        if let Some((upstream, fork)) = (has_lost && !has_journal && self.old.is_none())
            .then(|| fork_point(&repo, &run))
            .transpose()?
            .flatten()
        {
            let guidance = format!(
                "The rewrite has {found}. {upstream} once had the commits up to {}, and a plain \
                 `git rebase` or `git pull --rebase` leaves those out. If they were not your own, \
                 the next step audits the rest.",
                repo.store.commit(fork)?
            );
            let report = Report::new(verdict.into(), guidance)
                .next(Call::new(VerbName::Verify).with(Parameter::OldBase, fork));
            return Ok(Report {
                needs_attention: true,
                warnings,
                ..report
            });
        }
        let guidance = match (verdict.ok, is_partial, has_journal) {
            _ if run.phase() == Phase::Undone => {
                "This is the verdict of the last run, which has been undone.".into()
            }
            (true, true, _) => format!("So far, {}.", verdict.closing_words()),
            (true, false, _) => capitalised(verdict.closing_words()) + ".",
            (false, true, _) => {
                format!(
                    "The run has {found} so far. `back` returns to the previous stop, and `abort` \
                     to the start."
                )
            }
            (false, false, true) => format!("The run has {found}. `undo` returns to its start."),
            (false, false, false) => format!(
                "The rewrite has {found}; the old commits are still at {}. Without a journal, a \
                 deliberate edit or drop looks the same as an accident: --allow accepts one. If \
                 it was an --onto rebase, give --old-base.",
                run.series().old_tip.short()
            ),
        };
        Ok(Report {
            needs_attention: !verdict.ok,
            warnings,
            ..Report::new(verdict.into(), guidance)
        })
    }
}

/// The branch's upstream, and the last of the old commits that it once pointed at.
fn fork_point(repo: &Repo, run: &Run) -> Result<Option<(String, Id)>> {
    let branch = repo
        .refs
        .refs(&["refs/heads"])?
        .into_iter()
        .find(|known| run.refs().iter().any(|moved| moved.name == known.name));
    let Some(upstream) = branch.and_then(|branch| branch.upstream) else {
        return Ok(None);
    };
    Ok(repo
        .refs
        .last_former_tip(&upstream, &run.series().originals)?
        .map(|fork| (short_ref(&upstream).into(), fork)))
}

/// The default branch that leaves `new` the fewest commits. If they all have it, it is where the
/// two tips fork.
fn likely_base(repo: &Repo, old: &str, new: &str) -> Result<Option<String>> {
    let (old, new) = (repo.refs.revision(old)?, repo.refs.revision(new)?);
    let refs = repo.refs.refs(&["refs/heads", "refs/remotes"])?;
    let defaults = default_branches(&refs)
        .into_iter()
        .map(|default| default.id);
    let mut sizes = Vec::new();
    for base in defaults.chain(Ground::usual(&refs).map(|ground| ground.tip)) {
        sizes.push((repo.store.range(new, &[base])?.len(), base));
    }
    let nearest = sizes
        .into_iter()
        .filter(|&(size, _)| size > 0)
        .min()
        .map(|(_, base)| base);
    Ok(nearest
        .or(repo.store.merge_base(old, new)?)
        .map(|base| base.to_string()))
}

fn latest(repo: &Repo, old_base: Option<Id>) -> Result<Rewritten> {
    let overview = Overview::read(repo)?;
    Rewritten::latest(repo, &overview, old_base)?.ok_or_else(|| {
        let message = format!(
            "The reflog of {} shows no rebase. Name the two tips: verify OLD NEW --base REV.",
            overview
                .situation
                .head
                .branch
                .as_deref()
                .map_or("HEAD", short_ref)
        );
        Failure::new(Code::NothingToVerify, message).next(Call::new(VerbName::Status))
    })
}

impl Render for Verified {
    fn render(&self, page: &mut Page) {
        if let Some(verdict) = &self.verdict {
            verdict.render(page);
        }
        if let Some(review) = &self.review {
            render_review(page, &review.commits, review.is_whole);
        }
    }
}
