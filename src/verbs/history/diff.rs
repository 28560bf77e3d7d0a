use clap::Args;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::subject::{ListedCommit, Subject, clamped, is_false, json_size, room, without_history};
use crate::history::{self, Changes, PathVersion, date};
use crate::model::{Call, Failure, Id, Parameter, RepoPath, Result, VerbName, Warning, count};
use crate::render::{Page, Render};
use crate::verbs::{Context, Effect, Example, PathArg, Report, Verb};

/// Show how a file or folder changed since a commit or a time, through renames
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Diff {
    /// A file or folder
    path: PathArg,
    /// From this commit; give this or a time
    #[arg(long, value_name = "SHA")]
    since_sha: Option<String>,
    /// From this time: 2026-04-01, ISO 8601, "3 days ago"
    #[arg(long, value_name = "DATE")]
    since_timestamp: Option<String>,
    /// A diff for each commit
    #[arg(long)]
    #[serde(default)]
    per_commit: bool,
    /// Commits at most, 1 to 100 [default: all]
    #[arg(long, short = 'n', value_name = "N", allow_negative_numbers = true)]
    limit: Option<i64>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct DiffBody {
    #[serde(skip_serializing_if = "Option::is_none")]
    diff: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commits: Option<Vec<CommitDiff>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    has_more: Option<bool>,
    from_sha: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    renamed_from: Option<RepoPath>,
    truncated: bool,
    #[serde(default, skip_serializing_if = "is_false")]
    lossy: bool,
}

#[derive(Serialize, JsonSchema)]
struct CommitDiff {
    #[serde(flatten)]
    commit: ListedCommit,
    diff: String,
}

enum Reference<'a> {
    Sha(&'a str),
    Time(Timestamp),
}

impl Verb for Diff {
    const NAME: &'static str = "diff";
    const TOOL: &'static str = "get_diff";
    const TITLE: &'static str = "Diff";
    const EFFECT: Effect = Effect::Reads;
    const PAGED: bool = true;
    const EXAMPLES: &'static [Example] = &[
        (
            "What changed in a file since a commit",
            "diff src/main.rs --since-sha 3f2a9c1",
        ),
        (
            "Each change to a folder since yesterday",
            "diff docs --since-timestamp yesterday --per-commit",
        ),
    ];
    type Body = DiffBody;

    fn run(self, context: &Context) -> Result<Report<DiffBody>> {
        let (reference, mut body) = self.reference()?;
        let subject = match Subject::open(context, Some(&self.path))? {
            Ok(subject) => subject,
            Err(why) => return Ok(without_history(body, why)),
        };
        let Subject { repo, head, path } = &subject;
        body.from_sha = match reference {
            Reference::Sha(sha) => Some(history::commit_by_sha(&repo.refs, sha)?),
            Reference::Time(time) => history::commit_by_time(&repo.store, *head, time)?,
        };
        let changes =
            history::changes_since(repo, &context.audience.cancel, body.from_sha, *head, path)?;
        let mut now = PathVersion::at(&repo.store, *head, path)?;
        let latest = if now.is_some() {
            None
        } else {
            subject.latest(context)?
        };
        if now.is_none() && latest.is_none() && changes.then.is_none() {
            return Ok(without_history(body, subject.never_committed()?));
        }
        let (ending, new_name) = latest
            .map(|latest| subject.ending(&latest))
            .transpose()?
            .flatten()
            .unzip();
        let new_name = new_name.flatten();
        if let Some(name) = new_name.as_ref()
            && changes.then.is_some()
        {
            now = PathVersion::at(&repo.store, *head, name)?;
        }
        body.renamed_from = changes
            .then
            .as_ref()
            .map(|then| then.path.clone())
            .filter(|old| old != path);

        let outcome = if self.per_commit {
            body.list_commits(
                &subject,
                &changes,
                self.limit.map_or(usize::MAX, clamped),
                room(context),
            )?
        } else {
            body.compare(&subject, (changes.then.clone(), now), room(context))?
        };
        let start = match body.from_sha {
            Some(commit) => repo.store.commit(commit)?.to_string(),
            None => "before the first commit".into(),
        };
        let sentences = [
            Some(format!("{outcome} since {start}.")),
            body.since
                .as_ref()
                .map(|time| format!("That is where the branch stood at {time}.")),
            body.renamed_from
                .as_ref()
                .map(|old| format!("It was called {old} then.")),
            ending,
        ];
        let warnings = warnings(&subject, &changes, body.from_sha);
        let mut report = Report::new(
            body,
            sentences
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(" "),
        );
        report.next.extend(new_name.map(|name| {
            Call::new(VerbName::History)
                .with(Parameter::Path, &name)
                .into()
        }));
        if report.body.truncated {
            report = report.next(Call::new(VerbName::History).with(Parameter::Path, path));
        }
        Ok(report.warnings(warnings))
    }
}

impl Diff {
    /// The one reference, and an empty report that echoes it.
    fn reference(&self) -> Result<(Reference<'_>, DiffBody)> {
        let empty = if self.per_commit {
            DiffBody {
                commits: Some(Vec::new()),
                total: Some(0),
                has_more: Some(false),
                ..DiffBody::default()
            }
        } else {
            DiffBody {
                diff: Some(String::new()),
                ..DiffBody::default()
            }
        };
        match (&self.since_sha, &self.since_timestamp) {
            (Some(sha), None) => Ok((Reference::Sha(sha), empty)),
            (None, Some(text)) => {
                let now = date::now();
                let time = date::parse(text, &now)?.start;
                Ok((
                    Reference::Time(time),
                    DiffBody {
                        since: Some(date::local(time, now.time_zone())),
                        ..empty
                    },
                ))
            }
            _ => Err(Failure::usage(
                "Give exactly one of --since-sha (since_sha) and --since-timestamp \
                 (since_timestamp).",
            )),
        }
    }
}

fn warnings(subject: &Subject, changes: &Changes, since: Option<Id>) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if changes.stranger.is_some() {
        warnings.push(Warning::NamesakeLeftOut {
            path: subject.path.clone(),
            since,
        });
    }
    if !changes.is_ancestor {
        warnings.push(Warning::NotAnAncestor { since });
    }
    if since.is_none() && subject.repo.env.is_shallow {
        warnings.push(Warning::ShallowBeforeTime);
    }
    warnings
}

impl DiffBody {
    /// Fills in the one diff, and says what it shows.
    fn compare(
        &mut self,
        subject: &Subject,
        pair: (Option<PathVersion>, Option<PathVersion>),
        room: usize,
    ) -> Result<String> {
        let diff = history::diffs(&subject.repo, &[pair])?
            .pop()
            .unwrap_or_default();
        let outcome = if diff.text.is_empty() {
            "No committed change to"
        } else {
            "The committed changes to"
        };
        self.diff = Some(self.fitted(diff, room));
        Ok(format!("{outcome} {}", subject.name()))
    }

    /// Fills in the newest commits that fit, and says how many there are.
    fn list_commits(
        &mut self,
        subject: &Subject,
        changes: &Changes,
        limit: usize,
        mut room: usize,
    ) -> Result<String> {
        /// A commit is listed only if this much of its diff can be shown.
        const LEAST_SHOWN: usize = 1000;
        let most = limit.min(room / LEAST_SHOWN * 4 + 1);
        let touches: Vec<_> = changes.touches.iter().take(most).collect();
        let mut pairs = Vec::new();
        for touch in &touches {
            pairs.push((
                touch.before.clone(),
                touch.after.clone().or(touch.moved_to(&subject.repo.store)?),
            ));
        }
        let mut commits = Vec::new();
        for (position, (touch, diff)) in touches
            .iter()
            .zip(history::diffs(&subject.repo, &pairs)?)
            .enumerate()
        {
            let commit = ListedCommit::from(&*subject.repo.store.commit(touch.commit)?);
            room = room.saturating_sub(json_size(&commit) + r#","diff":,"#.len());
            if position > 0 && room < diff.text.len().min(LEAST_SHOWN) {
                break;
            }
            // One large diff does not crowd out the commits after it.
            let share = if position + 1 == touches.len() {
                room
            } else {
                (room / 2).max(room.min(LEAST_SHOWN))
            };
            let diff = self.fitted(diff, share);
            room = room.saturating_sub(json_size(&diff));
            commits.push(CommitDiff { commit, diff });
        }
        let (shown, all) = (commits.len(), changes.touches.len());
        self.truncated |= shown < all.min(limit);
        (self.commits, self.total, self.has_more) = (Some(commits), Some(shown), Some(shown < all));
        let part = if shown < all {
            format!("The newest {shown} of ")
        } else {
            String::new()
        };
        Ok(format!(
            "{part}{} that changed {}",
            count(all, "commit"),
            subject.name()
        ))
    }

    /// The text of a diff, cut until it fits in `room` as JSON.
    fn fitted(&mut self, mut diff: history::PathDiff, room: usize) -> String {
        let mut limit = room;
        while limit > 0 && json_size(&diff.text) > room {
            diff.cut(limit);
            limit -= limit.div_ceil(16);
        }
        self.truncated |= diff.is_cut;
        self.lossy |= diff.is_lossy;
        diff.text
    }
}

impl Render for DiffBody {
    fn render(&self, page: &mut Page) {
        page.diff("", self.diff.as_deref().unwrap_or_default());
        for CommitDiff { commit, diff } in self.commits.iter().flatten() {
            commit.render(page.gap(), 0);
            page.diff("", diff);
        }
    }
}
