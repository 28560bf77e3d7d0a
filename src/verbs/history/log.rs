use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::subject::{ListedCommit, Subject, clamped, is_false, json_size, room, without_history};
use crate::history::{self, Bounds, Log, Touch, date};
use crate::model::{Call, Code, Failure, Parameter, RepoPath, Result, VerbName, Warning, count};
use crate::render::{FAINT, Page, Render};
use crate::verbs::{Context, Effect, Example, PathArg, Report, Verb};

/// List the commits that touched a file or folder, newest first, through renames
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct History {
    /// A file or folder [default: all]
    path: Option<PathArg>,
    /// Committed since: 2026-04-01, ISO 8601, "3 days ago"
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Committed at or before
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
    /// At most, 1 to 100 [default: 20]
    #[arg(long, short = 'n', value_name = "N", allow_negative_numbers = true)]
    limit: Option<i64>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct LogBody {
    commits: Vec<LogEntry>,
    total: usize,
    has_more: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<String>,
    #[serde(default, skip_serializing_if = "is_false")]
    truncated: bool,
}

#[derive(Serialize, JsonSchema)]
struct LogEntry {
    #[serde(flatten)]
    commit: ListedCommit,
    paths_changed: Vec<RepoPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    paths_omitted: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    renamed_from: Option<RepoPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    copied_from: Option<RepoPath>,
}

impl Verb for History {
    const NAME: &'static str = "history";
    const TOOL: &'static str = "get_history";
    const TITLE: &'static str = "History";
    const EFFECT: Effect = Effect::Reads;
    const PAGED: bool = true;
    const EXAMPLES: &'static [Example] = &[
        (
            "Who changed a file, under whatever name",
            "history src/main.rs",
        ),
        (
            "What happened in a folder this week",
            "history docs --since '1 week ago'",
        ),
    ];
    type Body = LogBody;

    fn run(self, context: &Context) -> Result<Report<LogBody>> {
        let (bounds, mut body) = self.bounds()?;
        let subject = match Subject::open(context, self.path.as_ref())? {
            Ok(subject) => subject,
            Err(why) => return Ok(without_history(body, why)),
        };
        let Subject { repo, head, path } = &subject;
        let limit = clamped(self.limit.unwrap_or(20));
        let log = history::log(repo, &context.audience.cancel, *head, path, bounds, limit)?;
        let Some(latest) = &log.latest else {
            return Ok(without_history(body, subject.never_committed()?));
        };

        body.commits = log
            .touches
            .iter()
            .map(|touch| LogEntry::new(&subject, touch))
            .collect::<Result<_>>()?;
        body.has_more = log.has_more;
        body.fit(room(context));
        let guidance = body.summary(&subject.name());
        let mut report = Report::new(body, guidance);
        if let Some((sentence, new_name)) = subject.ending(latest)? {
            report.guidance += &format!(" {sentence}");
            report.next.extend(new_name.map(|name| {
                Call::new(VerbName::History)
                    .with(Parameter::Path, &name)
                    .into()
            }));
        }
        if log.was_cut_off {
            report.warnings.push(Warning::ShallowHistory);
        }
        next_steps(report, &subject, &log, limit)
    }
}

impl History {
    /// The bounds, and an empty report that echoes them.
    fn bounds(&self) -> Result<(Bounds, LogBody)> {
        if self.since.is_none() && self.until.is_none() {
            return Ok((Bounds::default(), LogBody::default()));
        }
        let now = date::now();
        let period = |text: &Option<String>| {
            text.as_deref()
                .map(|text| date::parse(text, &now))
                .transpose()
        };
        let (since, until) = (
            period(&self.since)?.map(|day| day.start),
            period(&self.until)?.map(|day| day.end),
        );
        let echo = |instant| date::local(instant, now.time_zone());
        if let Some((since, until)) = since.zip(until).filter(|(since, until)| since > until) {
            let message = format!(
                "since ({}) is later than until ({}). Swap them.",
                echo(since),
                echo(until)
            );
            return Err(Failure::new(Code::InvalidDate, message));
        }
        Ok((
            Bounds { since, until },
            LogBody {
                since: since.map(echo),
                until: until.map(echo),
                ..LogBody::default()
            },
        ))
    }
}

fn next_steps(
    mut report: Report<LogBody>,
    subject: &Subject,
    log: &Log,
    limit: usize,
) -> Result<Report<LogBody>> {
    let Some(oldest) = report
        .body
        .total
        .checked_sub(1)
        .and_then(|last| log.touches.get(last))
    else {
        return Ok(report);
    };
    if let Some(parent) = subject.repo.store.commit(oldest.commit)?.parent() {
        let diff = Call::new(VerbName::Diff)
            .with(Parameter::Path, &subject.path)
            .with(Parameter::SinceSha, parent);
        report = report.next(
            diff.with(Parameter::PerCommit, true)
                .with(Parameter::Limit, limit),
        );
    }
    if report.body.has_more {
        let mut more = Call::new(VerbName::History)
            .with(Parameter::Path, &subject.path)
            .with(Parameter::Limit, 100);
        if let Some(since) = &report.body.since {
            more = more.with(Parameter::Since, since.as_str());
        }
        let last = date::of(&subject.repo.store.commit(oldest.commit)?.committer);
        // Going on from the last date gets nowhere when all the listed commits share it.
        if log
            .touches
            .first()
            .is_some_and(|newest| newest.seconds > oldest.seconds)
            || limit < 100
        {
            report = report.next(more.with(Parameter::Until, last));
        }
    }
    Ok(report)
}

impl LogEntry {
    fn new(subject: &Subject, touch: &Touch) -> Result<Self> {
        let renamed = touch
            .before
            .as_ref()
            .zip(touch.after.as_ref())
            .filter(|(old, new)| old.path != new.path);
        let commit = subject.repo.store.commit(touch.commit)?;
        Ok(Self {
            renamed_from: match renamed {
                Some((old, _)) if !commit.is_merge() => Some(old.path.clone()),
                _ => None,
            },
            copied_from: touch.copied_from.clone(),
            commit: ListedCommit::from(&*commit),
            paths_changed: touch.paths_changed(&subject.repo.store)?,
            paths_omitted: None,
        })
    }
}

impl LogBody {
    /// Long lists of paths go first, then the oldest commits.
    fn fit(&mut self, room: usize) {
        for most in [1000, 200, 50, 10, 3] {
            if room == usize::MAX || json_size(self) <= room {
                break;
            }
            for entry in self
                .commits
                .iter_mut()
                .filter(|entry| entry.paths_changed.len() > most)
            {
                *entry.paths_omitted.get_or_insert(0) += entry.paths_changed.drain(most..).count();
                self.truncated = true;
            }
        }
        while room != usize::MAX && self.commits.len() > 1 && json_size(self) > room {
            self.commits.pop();
            (self.truncated, self.has_more) = (true, true);
        }
        self.total = self.commits.len();
    }

    fn summary(&self, name: &str) -> String {
        let bound = |word, instant: &Option<String>| {
            instant.as_ref().map(|instant| format!(" {word} {instant}"))
        };
        let when = [bound("since", &self.since), bound("until", &self.until)]
            .into_iter()
            .flatten()
            .collect::<String>();
        match (self.total, self.has_more) {
            (0, _) => format!("No commit touched {name}{when}."),
            (total, false) => format!("{} touched {name}{when}.", count(total, "commit")),
            (total, true) => {
                format!(
                    "The newest {} that touched {name}{when}; there are more.",
                    count(total, "commit")
                )
            }
        }
    }
}

impl Render for LogBody {
    fn render(&self, page: &mut Page) {
        const PATHS_SHOWN: usize = 8;
        const INDENT: &str = "         ";
        let name_width = self
            .commits
            .iter()
            .map(|entry| entry.commit.name_width())
            .max()
            .unwrap_or(0)
            .min(20);
        for entry in &self.commits {
            entry.commit.render(page, name_width);
            if let Some(old) = &entry.renamed_from {
                page.line(FAINT, format!("{INDENT}renamed from {old}"));
            }
            if let Some(source) = &entry.copied_from {
                page.line(
                    FAINT,
                    format!("{INDENT}copied from {source}, whose history follows"),
                );
            }
            for path in entry.paths_changed.iter().take(PATHS_SHOWN) {
                page.line(FAINT, format!("{INDENT}{path}"));
            }
            let hidden = entry.paths_changed.len().saturating_sub(PATHS_SHOWN)
                + entry.paths_omitted.unwrap_or(0);
            if hidden > 0 {
                page.line(FAINT, format!("{INDENT}and {hidden} more"));
            }
        }
    }
}
