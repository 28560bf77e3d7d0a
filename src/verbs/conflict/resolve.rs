use bstr::{BString, ByteSlice};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::editing::open_in_editor;
use crate::conflict::side_name;

use crate::conflict::{self, Answer, Choice, Loss, Pick, Picks, Resolution, ResolveRequest, Shown};
use crate::git::IndexQuestion;
use crate::journal::Saved;
use crate::model::{
    Allow, Call, Code, Failure, Next, Parameter, RepoPath, Result, ShellStep, Side, VerbName,
    Warning, count, list,
};
use crate::render::{BAD, FAINT, GOOD, NOTICE, PLAIN, Page, Render};
use crate::sequencer::{Operation, Situation};
use crate::text;
use crate::verbs::{Allowed, Context, Effect, Example, Input, PathArg, Report, Verb, one_or_many};

/// Answer conflicts and stage the result
///
/// With no option, stages the file as it is. Choices keep whatever merged cleanly. Refuses
/// markers, and edits outside the regions unless --adapt is given.
#[derive(clap::Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resolve {
    /// Conflicted files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    #[serde(alias = "paths", deserialize_with = "one_or_many")]
    path: Vec<PathArg>,
    /// The answer for every region, or the side to keep
    ///
    /// `both` puts the branch's lines first. Taking the side that deleted a path stages the
    /// deletion.
    #[arg(long, value_name = "CHOICE", ignore_case = true)]
    take: Option<Choice>,
    /// N=CHOICE for one region; `--take` covers the rest
    #[arg(long, value_name = "N=CHOICE")]
    #[serde(default, deserialize_with = "one_or_many")]
    region: Vec<String>,
    /// N=TEXT: the lines to stand in one region
    ///
    /// They are given the file's line ends. An empty TEXT leaves the region empty.
    #[arg(long, value_name = "N=TEXT")]
    #[serde(default, deserialize_with = "one_or_many")]
    region_text: Vec<String>,
    /// The whole file
    #[arg(long, value_name = "FILE")]
    content: Option<Input>,
    /// Open the files in your editor first
    #[arg(short, long)]
    #[serde(skip)]
    edit: bool,
    /// Edits outside the regions are meant
    #[arg(long)]
    #[serde(default)]
    adapt: bool,
    /// Put the conflict back
    ///
    /// A file that had none goes back to git's merge of it. The answer that this overwrites is
    /// saved.
    #[arg(long)]
    #[serde(default)]
    reopen: bool,
    /// Waive a refusal
    #[arg(long, value_name = "CODE")]
    #[serde(default, deserialize_with = "one_or_many")]
    allow: Vec<Allowed>,
}

const LARGEST_CONTENT: usize = 256 << 20;
const DISCARDED_LINES: usize = 200;

#[derive(Default, Serialize, JsonSchema)]
pub struct Answered {
    resolved: Vec<RepoPath>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reopened: Vec<RepoPath>,
    still_conflicted: Vec<RepoPath>,
    discarded: Vec<Discarded>,
    adapted: Vec<Shown>,
    saved: Option<Saved>,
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

impl Verb for Resolve {
    const NAME: &'static str = "resolve";
    const TOOL: &'static str = "resolve";
    const TITLE: &'static str = "Answer a conflict";
    const EFFECT: Effect = Effect::Writes;
    const EXAMPLES: &'static [Example] = &[
        ("Make both sides' edits", "resolve greet.py --take composed"),
        (
            "Upstream's lines in region 1, your commit's elsewhere",
            "resolve greet.py --region 1=branch --take replaying",
        ),
        ("Stage a file that was edited by hand", "resolve greet.py"),
        (
            "Stage a caller that had to change too",
            "resolve farewell.py --adapt",
        ),
    ];

    type Body = Answered;

    fn run(self, context: &Context) -> Result<Report<Answered>> {
        let answer = self.answer(context)?;
        let repo = context.worktree()?;
        let paths: Vec<RepoPath> = self
            .path
            .iter()
            .map(|path| path.resolve(context, &repo.env))
            .collect::<Result<_>>()?;
        let allow = context.allow(&self.allow, &repo.refs)?;
        // The lock is not held meanwhile, so that `status` in another terminal shows the stop.
        if self.edit {
            open_in_editor(&repo, &paths, self.adapt)?;
        }
        let repo = repo.lock()?;
        repo.worktree.ask_ahead(IndexQuestion::Unmerged);
        let situation = Situation::read(&repo)?;
        let mut still_conflicted = situation.index.unmerged.clone();
        if self.reopen {
            let (reopened, saved) = conflict::reopen(&repo, &situation, &paths)?;
            still_conflicted = repo.worktree.index_changes(situation.head.commit)?.unmerged;
            let body = Answered {
                reopened,
                still_conflicted,
                saved,
                ..Answered::default()
            };
            return report(body, &situation).at_stop(&repo, &situation);
        }
        let retry = matches!(answer, Answer::Working).then(|| self.again(&paths, &allow));
        let request = ResolveRequest {
            paths,
            answer,
            adapt: self.adapt,
            allow,
            retry,
        };
        let Resolution {
            resolved,
            discarded,
            adapted,
            stale_submodules,
            saved,
            warnings,
        } = conflict::resolve(&repo, &situation, &request)?;
        let settled: std::collections::HashSet<&RepoPath> = resolved.iter().collect();
        still_conflicted.retain(|path| !settled.contains(path));
        let first_of = |lines: &[BString]| {
            lines
                .iter()
                .take(DISCARDED_LINES)
                .map(|line| text::excerpt(text::without_end(line), b""))
                .collect()
        };
        let discarded = discarded.into_iter().map(
            |(
                path,
                Loss {
                    side,
                    lines,
                    undeleted,
                },
            )| Discarded {
                path,
                side,
                line_count: lines.len(),
                undeleted_count: undeleted.len(),
                lossy: lines.iter().chain(&undeleted).any(|line| !line.is_utf8()),
                lines: first_of(&lines),
                undeleted: first_of(&undeleted),
            },
        );
        let body = Answered {
            resolved,
            still_conflicted,
            discarded: discarded.collect(),
            adapted,
            saved,
            ..Answered::default()
        };
        let mut report = report(body, &situation).warnings(warnings);
        if !stale_submodules.is_empty() {
            report
                .warnings
                .push(Warning::SubmodulesNotUpdated(stale_submodules.clone()));
            report
                .next
                .push(Next::Shell(ShellStep::UpdateSubmodules(stale_submodules)));
        }
        report.at_stop(&repo, &situation)
    }
}

impl Resolve {
    fn answer(&self, context: &Context) -> Result<Answer> {
        let mut picks = Picks {
            take: self.take,
            ..Picks::default()
        };
        let choices = self
            .region
            .iter()
            .map(|pick| (pick, "--region", "2=branch"));
        for (pick, flag, example) in choices.chain(
            self.region_text
                .iter()
                .map(|pick| (pick, "--region-text", "2=the new line")),
        ) {
            let parts = pick
                .split_once('=')
                .and_then(|(number, value)| Some((number.trim().parse::<usize>().ok()?, value)));
            let Some((number @ 1.., value)) = parts else {
                return Err(Failure::usage(format!(
                    "{flag} takes a region's number, from 1, and its answer, as in {example:?}; \
                     not {pick:?}."
                )));
            };
            let pick = match flag {
                "--region" => Pick::Choice(value.parse().map_err(Failure::usage)?),
                _ => Pick::Text(value.into()),
            };
            if picks.regions.insert(number, pick).is_some() {
                return Err(Failure::usage(format!(
                    "Region {number} is given two answers."
                )));
            }
        }
        let has_picks = picks.take.is_some() || !picks.regions.is_empty();
        if self.path.is_empty() {
            return Err(
                Failure::usage("Name the path to resolve.").next(Call::new(VerbName::Conflicts))
            );
        }
        if [has_picks, self.content.is_some(), self.edit, self.reopen]
            .iter()
            .filter(|&&given| given)
            .count()
            > 1
            || self.reopen && self.adapt
        {
            return Err(Failure::usage(
                "Give one kind of answer: choices (--take, --region, --region-text), \
                 --content, --edit or --reopen.",
            ));
        }
        Ok(match &self.content {
            Some(content) => Answer::Content(content.read(context, LARGEST_CONTENT)?),
            None if has_picks => Answer::Picks(picks),
            None => Answer::Working,
        })
    }

    fn again(&self, paths: &[RepoPath], allow: &Allow) -> Call {
        let call = paths
            .iter()
            .fold(Call::new(VerbName::Resolve), |call, path| {
                call.with(Parameter::Path, path)
            });
        let waived: Vec<Code> = allow.0.iter().map(|(code, _)| *code).collect();
        waived.into_iter().fold(
            if self.adapt {
                call.with(Parameter::Adapt, true)
            } else {
                call
            },
            Call::allow,
        )
    }
}

fn report(body: Answered, situation: &Situation) -> Report<Answered> {
    let (mut guidance, verb) = match (body.still_conflicted.len(), situation.operation) {
        (0, None | Some(Operation::Unknown)) => (
            "Every conflict is resolved and staged. No operation is waiting to go on.".into(),
            VerbName::Status,
        ),
        (0, _) => (
            "Every conflict is resolved and staged.".into(),
            VerbName::Proceed,
        ),
        (left, _) => (
            format!(
                "{} left to resolve: {}.",
                count(left, "path"),
                list(&body.still_conflicted)
            ),
            VerbName::Conflicts,
        ),
    };
    if let Some(saved) = &body.saved {
        guidance += &format!(" What this overwrote is saved in {}.", saved.name);
    }
    Report::new(
        Answered {
            operation: situation.operation,
            ..body
        },
        guidance,
    )
    .next(Call::new(verb))
}

impl Render for Answered {
    fn render(&self, page: &mut Page) {
        const SHOWN_LINES: usize = 10;
        for path in &self.resolved {
            page.put(GOOD, "resolved ").line(PLAIN, path.to_string());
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
    }
}
