//! `--hook NAME`: what the scripts of `setup --hooks` call.

use std::ffi::OsString;
use std::io::Read;

use clap::{Arg, ArgMatches, Command};
use serde::Serialize;

use crate::drive::Outcome;
use crate::hooks;
use crate::model::{Allow, Call, Failure, Result, VerbName};
use crate::render::{Page, Render};
use crate::verbs::{Allowed, AnyReport, Context, Invocation, Report};
use crate::verdict::Verdict;

pub const NAME: &str = "hook";

/// It holds the waivers for one command of plain git.
const ALLOW_VARIABLE: &str = "REBASE_SAFE_ALLOW";

pub fn command() -> Command {
    let words = Arg::new("words")
        .num_args(1..)
        .required(true)
        .allow_hyphen_values(true)
        .value_parser(clap::value_parser!(OsString));
    Command::new(NAME).long_flag(NAME).hide(true).arg(words)
}

#[derive(Serialize)]
struct Said {
    verdict: Option<Verdict>,
}

pub fn invocation(matches: &ArgMatches) -> Invocation {
    let words = matches.get_many::<OsString>("words").into_iter().flatten();
    let words: Vec<String> = words
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    Box::new(move |context| {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        run(context, &words).map(report)
    })
}

/// `words` are the hook's name and its arguments. Returns the end of a rebase, if this is one.
fn run(context: &Context, words: &[&str]) -> Result<Option<Outcome>> {
    let repo = context.repository()?;
    let input = || -> Result<String> {
        let mut bytes = Vec::new();
        std::io::stdin()
            .read_to_end(&mut bytes)
            .map_err(Failure::io("read", "the hook's input".as_ref()))?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    };
    let allow = || {
        let codes = std::env::var(ALLOW_VARIABLE).unwrap_or_default();
        let codes = codes.split([',', ' ']).filter(|code| !code.is_empty());
        let values: Vec<Allowed> = codes.map(|code| code.to_owned().into()).collect();
        // Git goes on after any failure but a refusal, so a slip here waives nothing and fails
        // nothing.
        let known = values
            .chunks(1)
            .flat_map(|value| Allowed::resolve(value, &repo.refs));
        Allow(known.flat_map(|allow| allow.0).collect())
    };
    match words {
        ["arm"] => repo.env.arm_guards().map(|()| None),
        ["disarm"] => repo.env.disarm_guards().map(|()| None),
        ["reference-transaction", "prepared"] => {
            hooks::guard_commit(&repo, &input()?, &allow()).map(|()| None)
        }
        ["reference-transaction", "committed"] => hooks::conclude_rebase(repo, Some(&input()?)),
        ["post-rewrite", ..] => hooks::conclude_rebase(repo, None),
        ["pre-push", ..] => hooks::guard_push(&repo, &input()?, &allow()).map(|()| None),
        // The script may be of a later release.
        _ => Ok(None),
    }
}

fn report(outcome: Option<Outcome>) -> AnyReport {
    let Outcome {
        verdict, remarks, ..
    } = outcome.unwrap_or_default();
    let guidance = match &verdict {
        None => String::new(),
        Some(verdict) if verdict.ok => "`git rebase-safe undo` takes this rebase back.".into(),
        Some(verdict) => format!(
            "This rebase has {}, so pushing it is refused. `git rebase-safe finish --allow \
             CODE` accepts one that is what you meant, and the next step takes the rebase \
             back.",
            verdict.findings_in_words()
        ),
    };
    let next = verdict
        .iter()
        .filter(|verdict| !verdict.ok)
        .map(|_| Call::new(VerbName::Undo).into())
        .collect();
    Report {
        next,
        ..Report::new(Said { verdict }, guidance)
    }
    .warnings(remarks.warnings)
    .erase()
}

impl Render for Said {
    fn render(&self, page: &mut Page) {
        if let Some(verdict) = &self.verdict {
            verdict.render(page);
        }
    }
}
