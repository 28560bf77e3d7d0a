use clap::{ArgAction, Args};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::check_advice::CheckAdvice;
use super::check_text::render_check;
use super::inputs;
use crate::check::{self, CheckRange, CheckRequest, Folder};
use crate::drive::{Overview, Rewritten};
use crate::model::{
    Argument, Call, CheckedCommit, CommitRef, Failure, Id, Parameter, Result, VerbName, count,
};
use crate::render::{Page, Render};
use crate::verbs::{Context, Effect, Example, Report, Verb};

/// Test every commit in scratch worktrees, and say which the rewrite broke
///
/// Commits are tested in parallel, and your files, index and HEAD are not touched. The worktrees
/// are kept, so that builds stay warm.
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckCommits {
    /// Test BASE..HEAD
    ///
    /// The default is where the branch's own commits begin.
    #[arg(value_name = "BASE")]
    base: Option<String>,
    /// Default: rebaseSafe.checkCommand
    ///
    /// It runs through sh, at the root of a checkout of each commit, and passes by exiting with 0.
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
    /// Run once per worktree
    ///
    /// It installs what the command needs, as `npm ci` does. The default is rebaseSafe.checkSetup.
    #[arg(long, value_name = "CMD")]
    setup: Option<String>,
    /// Commits at once
    ///
    /// The default is the number of cores, up to 4.
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
    /// Seconds per commit
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<u64>,
    /// Old tip to compare with
    ///
    /// A commit that fails is compared with its original. By default that is taken from the
    /// branch's last run or rebase.
    #[arg(long, value_name = "OLD")]
    before: Option<String>,
    /// Only broken commits count
    ///
    /// The exit status is 1 only if a commit passed before and fails now.
    #[arg(long)]
    #[serde(default)]
    regressions: bool,
    /// Run all again
    ///
    /// Otherwise a result holds for every commit with the same tree, command and set-up.
    #[arg(long = "no-cache", action = ArgAction::SetFalse)]
    #[serde(default = "inputs::yes")]
    cache: bool,
    /// Remove worktrees and cache
    #[arg(long)]
    #[serde(default)]
    clean: bool,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Checked {
    /// Oldest first.
    commits: Vec<CheckedCommit>,
    /// The first that failed or timed out.
    first_failed: Option<CommitRef>,
    first_broken: Option<CommitRef>,
    command: Option<String>,
    /// The tip before the rewrite, whose commits are the originals.
    compared_with: Option<Id>,
    /// What the commits stand on.
    base: Option<Id>,
    /// Where the scratch worktrees and the cache are.
    folder: String,
}

impl Verb for CheckCommits {
    const NAME: &'static str = "check";
    const TOOL: &'static str = "rebase_check";
    const TITLE: &'static str = "Check";
    const EFFECT: Effect = Effect::Runs;
    const SUMMARY_SUFFICES: bool = true;
    const EXAMPLES: &'static [Example] = &[
        (
            "See which commits the last rebase broke",
            "check --command 'make test'",
        ),
        (
            "Install the dependencies first",
            "check main --setup 'npm ci' --command 'npm test'",
        ),
        (
            "Fail only for what a force-push would break",
            "check main --before origin/feature --regressions",
        ),
    ];
    type Body = Checked;

    fn run(self, context: &Context) -> Result<Report<Checked>> {
        if self.clean {
            return self.clean(context);
        }
        let repo = context.worktree()?;
        let (command, setup) = (self.command.as_deref(), self.setup.as_deref());
        let request = CheckRequest::new(
            &repo.env,
            command,
            setup,
            self.jobs,
            self.timeout,
            self.cache,
        )?;
        let folder = Folder::of(&repo)?;
        // All that depends on HEAD is read now, since the user goes on working.
        let overview = Overview::read(&repo)?;
        let head = &overview.situation.head;
        let last = Rewritten::latest(&repo, &overview, None)?;
        let range = CheckRange::read(&repo, head, self.base.as_deref(), last.as_ref())?;
        let rewritten = match &self.before {
            Some(old) => Some(Rewritten::between(
                &repo,
                repo.refs.revision(old)?,
                range.tip,
                range.base,
                None,
            )?),
            None => last,
        };
        let (mut commits, lockfiles) = check::run(
            &repo,
            &context.audience,
            &request,
            &folder,
            &range,
            rewritten.as_ref(),
        )?;

        let compared_with = rewritten.map(|rewritten| rewritten.old_tip);
        let advice = CheckAdvice {
            repo: &repo,
            head,
            range: &range,
            commits: &commits,
            folder: &folder,
            compared_with,
            counts_only_broken: self.regressions,
            again: self.again(),
        };
        let report = advice.report()?.warnings(lockfiles);
        let first = |is_it: fn(&CheckedCommit) -> bool| {
            commits
                .iter()
                .find(|row| is_it(row))
                .map(|row| row.commit.clone())
        };
        let (first_failed, first_broken) = (first(CheckedCommit::is_red), first(|row| row.broken));
        if let (Some(budget), true) = (context.max_bytes, context.reader.is_program()) {
            let shown = first_broken.as_ref().or(first_failed.as_ref());
            fit_outputs(&mut commits, shown, budget);
        }
        Ok(report.map(|()| Checked {
            commits,
            first_failed,
            first_broken,
            command: Some(request.command),
            base: range.base,
            compared_with,
            folder: folder.path.to_string_lossy().into_owned(),
        }))
    }
}

impl CheckCommits {
    fn clean(&self, context: &Context) -> Result<Report<Checked>> {
        if !self.again().arguments.is_empty() || !self.cache {
            return Err(Failure::usage(
                "--clean only removes, and takes no other argument. Check in a second call.",
            ));
        }
        let folder = Folder::of(&context.repository()?)?;
        let guidance = match folder.clean()? {
            0 => "No scratch worktree and no cached result is left.".into(),
            slots => format!(
                "Removed {} and the cached results.",
                count(slots, "scratch worktree")
            ),
        };
        let body = Checked {
            folder: folder.path.to_string_lossy().into_owned(),
            ..Checked::default()
        };
        Ok(Report::new(body, guidance))
    }

    /// The same call, which finds the results of this one in the cache.
    fn again(&self) -> Call {
        let text = |name, value: &Option<String>| Some((name, Argument::from(value.clone()?)));
        let arguments = [
            text(Parameter::Base, &self.base),
            text(Parameter::Command, &self.command),
            text(Parameter::Setup, &self.setup),
            self.jobs.map(|jobs| (Parameter::Jobs, jobs.into())),
            self.timeout
                .map(|seconds| (Parameter::Timeout, (seconds as usize).into())),
            text(Parameter::Before, &self.before),
            self.regressions
                .then_some((Parameter::Regressions, true.into())),
        ];
        Call {
            arguments: arguments.into_iter().flatten().collect(),
            ..Call::new(VerbName::Check)
        }
    }
}

/// A budget would cut the end off each output, which is the part that says what failed. So the
/// outputs lose their starts here. That of `shown` is served first, and that of a pass is left out.
fn fit_outputs(commits: &mut [CheckedCommit], shown: Option<&CommitRef>, budget: usize) {
    /// JSON escapes and the other fields take the rest.
    const PARTS_OF_THE_BUDGET: usize = 4;
    let room = budget / PARTS_OF_THE_BUDGET;
    if commits.iter().map(|row| row.output.len()).sum::<usize>() <= room {
        return;
    }
    let share = room / commits.iter().filter(|row| row.is_red()).count().max(1) / 2;
    for row in commits {
        let kept = match row.is_red() {
            true if Some(&row.commit) == shown => room,
            true => share,
            false => 0,
        };
        let from = row.output.len().saturating_sub(kept);
        row.output = (from..)
            .find_map(|from| row.output.get(from..))
            .unwrap_or_default()
            .into();
    }
}

impl Render for Checked {
    fn render(&self, page: &mut Page) {
        if let Some(command) = &self.command {
            render_check(page, command, self.base, &self.commits);
        }
    }
}
