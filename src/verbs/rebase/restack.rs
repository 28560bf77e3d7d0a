use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::direct::{DRY_RUN, DirectArguments, DirectBody, DirectCall};
use super::onwards::differing_from_their_copies;
use super::stack_text::render_stacks;
use crate::git::{Repo, short_ref};
use crate::model::{Argument, Call, Next, Parameter, Result, VerbName, list};
use crate::plan::restack::{self, BranchFate, RestackPlan, Restacked, Selection};
use crate::render::{Page, Render};
use crate::rewrite::Series;
use crate::stack::{BranchRole, Ground, Pasts};
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};
use crate::verdict::begin_merges_for;

/// Each batch costs a process.
const BRANCHES_IN_A_BATCH: usize = 4;

/// Put each branch of a stack on its parent's tip, also after a squash-merge
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Restack {
    /// Default: the current branch
    #[arg(value_name = "BRANCH")]
    #[serde(default, deserialize_with = "one_or_many")]
    branches: Vec<String>,
    /// Every local stack
    #[arg(long)]
    #[serde(default)]
    all: bool,
    /// Where the bottom goes
    ///
    /// The default is the remote's default branch, else the local main or master. Nothing is
    /// fetched.
    #[arg(long, value_name = "REV")]
    onto: Option<String>,
    /// Only preview
    #[arg(long)]
    #[serde(default)]
    dry_run: bool,
    /// Answer as before
    #[arg(long)]
    #[serde(default)]
    reuse: bool,
    /// Waive CODE[:REV]
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

#[derive(Serialize, JsonSchema)]
pub struct RestackBody {
    #[serde(flatten)]
    direct: DirectBody,
    /// Each after its parent.
    branches: Vec<Restacked>,
}

impl Verb for Restack {
    const NAME: &'static str = "restack";
    const TOOL: &'static str = "rebase_restack";
    const TITLE: &'static str = "Restack";
    const EFFECT: Effect = Effect::Drives;
    const EXAMPLES: &'static [Example] = &[
        (
            "Bring this stack up to date, after a fetch or an amend",
            "restack",
        ),
        (
            "See the tree before and after, and the conflicts ahead",
            "restack --dry-run",
        ),
        (
            "Move every local branch onto main",
            "restack --all --onto main",
        ),
    ];
    type Body = RestackBody;

    fn run(self, context: &Context) -> Result<Report<RestackBody>> {
        let repo = context.repository()?.lock()?;
        repo.ask_committer_ahead();
        let arguments = DirectArguments {
            dry_run: self.dry_run,
            update_refs: true,
            allow: &self.allow,
        };
        let call = DirectCall::begin(
            context,
            &repo,
            arguments,
            self.again(&self.branches, self.onto.as_deref()),
        )?;
        let pasts = Pasts::read(&repo)?;
        let ground = Ground::find(&repo, &pasts.refs, self.onto.as_deref())?;
        let selection = Selection::read(&repo, &pasts, ground, &self.branches, self.all)?;
        // Git makes the merges of the verdict while we plan the branches above.
        let look_ahead = |series: &[Series]| match series.len() % BRANCHES_IN_A_BATCH {
            0 => begin_merges_for(&repo.store, &series[series.len() - BRANCHES_IN_A_BATCH..]),
            _ => Ok(()),
        };
        let RestackPlan {
            mut branches,
            direct,
        } = restack::plan(
            &repo,
            &selection,
            &call.options.allow,
            self.reuse,
            look_ahead,
        )?;
        let mut report = call.finish(direct)?;
        let landed = if self.dry_run {
            None
        } else {
            report.body.status.verdict.as_ref()
        };
        for moved in landed.iter().flat_map(|verdict| &verdict.refs) {
            if let Some(entry) = branches
                .iter_mut()
                .find(|entry| entry.branch == short_ref(&moved.name))
            {
                entry.after = moved.after;
            }
        }

        let has_run = report.body.status.verdict.is_some();
        let stuck = Vec::from_iter(branches.iter().filter(|entry| entry.is_stuck));
        if let Some(first) = stuck.first() {
            let names = list(stuck.iter().map(|entry| &entry.branch));
            report.guidance = match (self.dry_run, has_run) {
                (true, _) => format!("{DRY_RUN} {names} would stay."),
                (false, true) => {
                    format!("{names} had to stay. The rest has moved, and `undo` takes that back.")
                }
                (false, false) => format!("{names} had to stay, so nothing was changed."),
            };
            if !(self.dry_run && has_run) {
                report.guidance += &way_on(first);
                // The first step may check out another branch.
                let names = Vec::from_iter(
                    selection
                        .wanted
                        .iter()
                        .filter(|name| selection.forest.member(name).is_some())
                        .map(|name| short_ref(name).into()),
                );
                let ground = &selection.forest.ground;
                let mut rest = self.again(&names, ground.is_chosen.then_some(&ground.name));
                rest.arguments.extend(Allowed::arguments(&self.allow));
                report.next = [
                    &first.ways_on[..],
                    &[rest.with_remark("then, for the rest").into()],
                ]
                .concat();
            }
            report
                .next
                .retain(|step| !(repo.env.is_bare && step.checks_out()));
            report.needs_attention = true;
        } else if !self.dry_run || !has_run {
            if !has_run {
                report.guidance = match branches[..] {
                    [] => "There is no branch with commits of its own, so nothing was changed.",
                    _ => "The stack is already up to date, so nothing was changed.",
                }
                .into();
            }
            report.next.retain(Next::is_check);
            report
                .next
                .extend(self.push_step(&repo, &branches)?.map(Into::into));
        }
        let forest = &selection.forest;
        let mut parents = selection
            .members
            .iter()
            .filter_map(|&index| Some(&forest.holders[forest.footings[index].parent?]));
        if let Some(parent) = parents.find(|parent| parent.role == BranchRole::Remote) {
            report.guidance += &format!(
                " {} is only on the remote, and moves only once it is a local branch.",
                parent.short_name()
            );
        }
        Ok(report.map(|direct| RestackBody { direct, branches }))
    }
}

fn way_on(entry: &Restacked) -> String {
    match (entry.fate, &entry.ways_on[..]) {
        (_, [_, _, ..]) => format!(
            " Take only one of the first two steps, to settle {}.",
            entry.branch
        ),
        (BranchFate::Conflicted, _) => format!(
            " `start` leads through the conflict of {} with stops.",
            entry.branch
        ),
        _ => " Restack again once that is seen to.".into(),
    }
}

impl Restack {
    fn again(&self, branches: &[String], onto: Option<&str>) -> Call {
        let mut call = Call::new(VerbName::Restack)
            .with_each(Parameter::Branches, branches.iter().map(String::as_str));
        call.arguments.extend(Argument::switches([
            (Parameter::All, self.all),
            (Parameter::Reuse, self.reuse),
        ]));
        call.arguments
            .extend(onto.map(|onto| (Parameter::Onto, onto.into())));
        call
    }

    /// The push, if a remote has another version of one of the branches.
    fn push_step(&self, repo: &Repo, branches: &[Restacked]) -> Result<Option<Call>> {
        let is_live =
            |entry: &&Restacked| matches!(entry.fate, BranchFate::Moved | BranchFate::Unchanged);
        let tips = branches
            .iter()
            .filter(is_live)
            .filter_map(|entry| Some((format!("refs/heads/{}", entry.branch), entry.after?)));
        let due = differing_from_their_copies(&repo.refs, tips)?;
        let (names, call) = match (self.all || self.onto.is_some(), &due[..]) {
            (_, []) => return Ok(None),
            (true, _) => (&due, Call::new(VerbName::Push)),
            (false, _) => (
                &self.branches,
                Call::new(VerbName::Push).with(Parameter::Stack, true),
            ),
        };
        Ok(Some(call.with_each(
            Parameter::Branches,
            names.iter().map(|name| short_ref(name)),
        )))
    }
}

impl Render for RestackBody {
    fn render(&self, page: &mut Page) {
        render_stacks(page, &self.branches, self.direct.dry_run);
        self.direct.status.render_unasked(page, |_| true);
        if let Some(mut verdict) = self.direct.status.verdict.clone() {
            // The tree has said where each branch went.
            verdict.refs.clear();
            verdict.render(page.gap());
        }
    }
}
