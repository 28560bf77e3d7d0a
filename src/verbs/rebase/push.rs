use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::drive::{self, Overview};
use crate::model::{Argument, Call, Parameter, Result, VerbName, list};
use crate::publish::{self, Publication, PushRequest, PushedBranch};
use crate::render::{BAD, FAINT, GOOD, NOTICE, PLAIN, Page, Render, STRONG};
use crate::verbs::{Allowed, Context, Effect, Example, Report, Verb, one_or_many};

/// Push rewritten branches, and never replace a commit unaccounted for
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Push {
    /// Default: the current branch
    #[arg(value_name = "BRANCH")]
    #[serde(default, deserialize_with = "one_or_many")]
    branches: Vec<String>,
    /// The whole stack
    ///
    /// Merged branches, backups and copies of other people's branches are passed over.
    #[arg(long)]
    #[serde(default)]
    stack: bool,
    /// Only preview
    #[arg(long)]
    #[serde(default)]
    dry_run: bool,
    /// Waive CODE[:REV]
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

#[derive(Serialize, JsonSchema)]
pub struct PushBody {
    branches: Vec<PushedBranch>,
    /// Why a push failed, without credentials.
    git_said: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    dry_run: bool,
}

impl Verb for Push {
    const NAME: &'static str = "push";
    const TOOL: &'static str = "git_push";
    const TITLE: &'static str = "Push";
    const EFFECT: Effect = Effect::Syncs;
    const EXAMPLES: &'static [Example] = &[
        ("Publish this branch after a rebase", "push"),
        (
            "Publish every branch of the stack, all or none",
            "push --stack",
        ),
    ];
    type Body = PushBody;

    fn run(self, context: &Context) -> Result<Report<PushBody>> {
        let repo = context.repository()?.lock()?;
        let allow = context.allow(&self.allow, &repo.refs)?;
        if let Some(refusal) = drive::readiness(&repo, &Overview::read(&repo)?, &allow) {
            return Err(refusal);
        }
        let mut again = Call::new(VerbName::Push);
        again
            .arguments
            .extend(Argument::switches([(Parameter::Stack, self.stack)]));
        again.arguments.extend(Allowed::arguments(&self.allow));
        let request = PushRequest {
            branches: self.branches,
            whole_stack: self.stack,
            is_dry_run: self.dry_run,
            allow,
            again,
        };
        let Publication {
            branches,
            passed_over,
            trouble,
            again,
        } = publish::push(&repo, &context.audience, &request)?;

        let pushed = branches.iter().filter(|branch| branch.pushed).count();
        let is_due = branches
            .iter()
            .any(|branch| branch.before != Some(branch.local));
        let mut guidance = match &trouble {
            Some(trouble) if trouble.was_stopped => {
                "The push was cut short. It may have arrived all the same; pushing again will tell."
                    .into()
            }
            Some(_)
                if pushed > 0
                    || branches
                        .iter()
                        .any(|branch| repo.refs.has_several_addresses(&branch.remote)) =>
            {
                "Not all was pushed. Your commits are safe here.".into()
            }
            Some(_) => {
                "The push failed, and nothing was pushed. Your commits are safe here.".into()
            }
            None if !is_due => "There was nothing to push.".into(),
            None if self.dry_run => "This was a dry run, so nothing was pushed.".into(),
            None if branches.iter().any(|branch| branch.forced) => {
                "Pushed. Every commit that was replaced is accounted for.".into()
            }
            None => String::from("Pushed."),
        };
        if !self.allow.is_empty() && trouble.is_none() && pushed > 0 {
            guidance = "Pushed, with what you allowed.".into();
        }
        if !passed_over.is_empty() {
            guidance += &format!(
                " Passed over, as merged or as having no work of yours: {}.",
                list(passed_over)
            );
        }
        let is_to_repeat = trouble.is_some() || self.dry_run && is_due;
        let body = PushBody {
            branches,
            git_said: trouble.map(|trouble| trouble.said),
            dry_run: self.dry_run,
        };
        Ok(Report {
            needs_attention: body.git_said.is_some(),
            next: Vec::from_iter(is_to_repeat.then(|| again.into())),
            ..Report::new(body, guidance)
        })
    }
}

impl Render for PushBody {
    fn render(&self, page: &mut Page) {
        let label = |branch: &PushedBranch| {
            format!(
                "{} -> {}/{}",
                branch.branch, branch.remote, branch.remote_branch
            )
        };
        let width = self
            .branches
            .iter()
            .map(|branch| label(branch).chars().count())
            .max()
            .unwrap_or(0);
        for branch in &self.branches {
            page.put(STRONG, format!("{:width$}  ", label(branch)));
            let (style, word) = match branch.before {
                _ if branch.after != Some(branch.local) => (BAD, "not pushed"),
                Some(before) if before == branch.local => (FAINT, "up to date"),
                Some(_) if branch.forced => (NOTICE, "replaced"),
                Some(_) => (GOOD, "advanced"),
                None => (GOOD, "new"),
            };
            page.put(style, word);
            if branch.after != branch.before {
                let from = branch
                    .before
                    .map(|from| format!("{} -> ", from.short()))
                    .unwrap_or_default();
                page.put(FAINT, format!("  {from}{}", branch.local.short()));
            }
            page.line(
                FAINT,
                if branch.upstream_set {
                    ", and is its upstream now"
                } else {
                    ""
                },
            );
        }
        for line in self.git_said.iter().flat_map(|said| said.lines()) {
            page.put(FAINT, "  | ").line(PLAIN, line);
        }
    }
}
