use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::review_text::{render_review, summary};
use crate::drive::{self, Overview};
use crate::git::{Environment, Repo, short_ref};
use crate::journal::{self, Phase, Run};
use crate::model::{Call, Code, Failure, Id, Parameter, Result, VerbName, Warning, capitalised};
use crate::render::{Page, Render};
use crate::sequencer::{Operation, Situation, StateFile, Stop};
use crate::stack::{Ground, RESTACKED, default_branches};
use crate::text::Detail;
use crate::todo::Step;
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};
use crate::verdict::{Audit, ReviewedCommit, Verdict, review, unrecorded_run};

/// Account for every commit and line of a rewrite, whatever tool made it
///
/// With no OLD it audits the run so far, or else the last rebase.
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

/// What there is to audit.
struct Audited {
    run: Run,
    new_tip: Id,
    base_tip: Option<Id>,
    pending: Option<Vec<Id>>,
}

impl Verb for Verify {
    const NAME: &'static str = "verify";
    const TOOL: &'static str = "rebase_verify";
    const TITLE: &'static str = "Audit a rewrite";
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
        let Audited {
            mut run,
            new_tip,
            base_tip,
            pending,
        } = match (&self.old, &base) {
            (Some(old), Some(base)) => {
                let ids =
                    repo.refs
                        .revisions(&[old, self.new.as_deref().unwrap_or("HEAD"), base])?;
                between(&repo, ids[0], ids[1], ids[2], old_base)?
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
        let (is_partial, has_journal) = (pending.is_some(), !run.series().steps.is_empty());
        let audit = |run: &Run| {
            let pending = pending
                .as_ref()
                .map(|pending| pending.iter().copied().collect());
            let whole = if run.new_tip().is_some() {
                Audit::of(run)
            } else {
                Audit::up_to(run, new_tip)
            };
            Audit {
                base_tip,
                pending,
                include_diff: self.include_diff,
                ..whole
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

/// A rewrite known only by its two tips.
fn between(repo: &Repo, old: Id, new: Id, base: Id, old_base: Option<Id>) -> Result<Audited> {
    Ok(Audited {
        run: unrecorded_run(
            repo,
            None,
            old,
            old_base.or(Some(base)),
            repo.store.merge_base(new, base)?,
        )?,
        new_tip: new,
        base_tip: Some(base),
        pending: None,
    })
}

fn latest(repo: &Repo, old_base: Option<Id>) -> Result<Audited> {
    const REFLOG_DEPTH: usize = 10_000;
    let overview = Overview::read(repo)?;
    let situation = &overview.situation;
    let whole = |run: Run, new_tip| Audited {
        base_tip: run.series().onto,
        run,
        new_tip,
        pending: None,
    };
    if let Some(head) = situation.head.commit
        && (situation.rebase.is_some() || situation.operation == Some(Operation::Rebase))
    {
        let run = journal::peek_run(repo, situation)?;
        return Ok(Audited {
            pending: Some(pending(&repo.env, situation, &run)),
            ..whole(run, head)
        });
    }
    let name = situation.head.branch.as_deref().unwrap_or("HEAD");
    let log = repo.refs.reflog(name, REFLOG_DEPTH)?;
    // What came before a restack is not the last rewrite.
    let since_restack = log
        .iter()
        .position(|entry| entry.message == RESTACKED)
        .map_or(&log[..], |place| &log[..=place]);
    let rebased = since_restack.windows(2).find_map(|pair| {
        let onto = pair[0]
            .message
            .split_once("(finish): ")?
            .1
            .rsplit_once(" onto ")?
            .1;
        Some((pair[1].id, pair[0].id, Id::parse(onto)?))
    });
    let ours = overview
        .unverified()
        .cloned()
        .or_else(|| drive::latest_run(&repo.env, &situation.head));
    if let Some(run) = ours
        && let series = run
            .series_of(situation.head.branch.as_deref())
            .unwrap_or(run.series())
        && let Some(tip) = run.new_tip_of(series)
        && rebased.is_none_or(|(old, new, _)| {
            (old, new) == (series.old_tip, tip) || Some(tip) == situation.head.commit
        })
    {
        return Ok(whole(run, tip));
    }
    let Some((old, new, onto)) = rebased else {
        let message = format!(
            "The reflog of {} shows no rebase. Name the two tips: verify OLD NEW --base REV.",
            short_ref(name)
        );
        return Err(Failure::new(Code::NothingToVerify, message).next(Call::new(VerbName::Status)));
    };
    let run = unrecorded_run(
        repo,
        situation.head.branch.clone(),
        old,
        old_base.or(Some(onto)),
        Some(onto),
    )?;
    Ok(whole(run, new))
}

/// The commits that the run has yet to make.
fn pending(env: &Environment, situation: &Situation, run: &Run) -> Vec<Id> {
    let left = match &situation.rebase {
        Some(rebase) => {
            let is_unmade = rebase.before == situation.head.commit
                || matches!(situation.stop, Stop::Unapplied { .. });
            let is_over = matches!(situation.stop, Stop::Paused | Stop::CheckFailed { .. });
            let mut steps = rebase.todo.clone();
            if let Some(current) = rebase.current()
                && is_unmade
                && !is_over
            {
                steps.insert(0, current.clone());
            }
            steps
        }
        None => {
            let next = env.apply_dir().number(StateFile::NextPatch).unwrap_or(1);
            run.series()
                .steps
                .iter()
                .skip(next.saturating_sub(1))
                .cloned()
                .collect()
        }
    };
    left.iter().filter_map(Step::commit).collect()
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
