//! What `history`, `diff` and `read` share: the path asked about, and how its commits are listed.

use schemars::JsonSchema;
use serde::Serialize;

use crate::git::Repo;
use crate::history::{self, Touch, date};
use crate::model::{Code, Commit, Id, RepoPath, Result, Warning};
use crate::render::{ACCENT, FAINT, NOTICE, PLAIN, Page};
use crate::verbs::{Context, PathArg, Report};

/// A path on a branch that has commits.
pub struct Subject {
    pub repo: Repo,
    pub head: Id,
    pub path: RepoPath,
}

impl Subject {
    /// Or else the warning that says why there is no history.
    pub fn open(context: &Context, path: Option<&PathArg>) -> Result<Result<Self, Warning>> {
        let repo = match repository(context)? {
            Ok(repo) => repo,
            Err(warning) => return Ok(Err(warning)),
        };
        let path = path
            .map(|path| path.resolve(context, &repo.env))
            .transpose()?
            .unwrap_or_default();
        let unborn = || Warning::UnbornBranch;
        Ok(repo
            .refs
            .head()?
            .commit
            .map(|head| Self { repo, head, path })
            .ok_or_else(unborn))
    }

    pub fn name(&self) -> String {
        if self.path.is_root() {
            "the repository".into()
        } else {
            self.path.to_string()
        }
    }

    /// For a path that no commit has: a warning if it is in the working tree, and otherwise a
    /// failure.
    pub fn never_committed(&self) -> Result<Warning> {
        if self.repo.env.is_bare
            || self
                .path
                .under(&self.repo.env.root)
                .symlink_metadata()
                .is_err()
        {
            return Err(history::unknown_path(
                &self.repo.store,
                self.head,
                &self.path,
            ));
        }
        Ok(Warning::NeverCommitted(self.path.clone()))
    }

    /// The newest commit that touched the path.
    pub fn latest(&self, context: &Context) -> Result<Option<Touch>> {
        let always = history::Bounds::default();
        Ok(history::log(
            &self.repo,
            &context.audience.cancel,
            self.head,
            &self.path,
            always,
            0,
        )?
        .latest)
    }

    /// If `latest` ended the path: a sentence that says how, and the new name if it got one.
    pub fn ending(&self, latest: &Touch) -> Result<Option<(String, Option<RepoPath>)>> {
        if latest.after.is_some() {
            return Ok(None);
        }
        let new_name = latest
            .moved_to(&self.repo.store)?
            .map(|version| version.path);
        let fate = new_name
            .as_ref()
            .map_or("deleted".into(), |name| format!("renamed to {name}"));
        Ok(Some((
            format!(
                "{} was {fate} in {}.",
                self.path,
                self.repo.store.commit(latest.commit)?
            ),
            new_name,
        )))
    }
}

/// The repository, or else a warning for a folder that is in none.
pub fn repository(context: &Context) -> Result<Result<Repo, Warning>> {
    match context.repository() {
        Err(failure) if failure.code == Code::NotARepository && context.directory().is_dir() => {
            Ok(Err(Warning::NotARepository(failure)))
        }
        opened => opened.map(Ok),
    }
}

pub fn without_history<B>(body: B, why: Warning) -> Report<B> {
    Report::new(body, "There is no history to show.").warnings([why])
}

/// A limit as given, brought within 1 to 100.
pub fn clamped(limit: i64) -> usize {
    limit.clamp(1, 100) as usize
}

/// The bytes that a report's own fields may take, leaving room for guidance, steps and warnings.
pub fn room(context: &Context) -> usize {
    context.max_bytes.map_or(usize::MAX, |budget| {
        budget.saturating_sub(1200).max(budget / 2)
    })
}

pub fn json_size(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len())
}

pub fn is_false(flag: &bool) -> bool {
    !flag
}

#[derive(Serialize, JsonSchema)]
pub struct ListedCommit {
    pub sha: Id,
    pub short_sha: String,
    pub timestamp: String,
    pub author: String,
    pub message: String,
}

impl From<&Commit> for ListedCommit {
    fn from(commit: &Commit) -> Self {
        Self {
            sha: commit.id,
            short_sha: commit.id.short(),
            timestamp: date::of(&commit.author),
            author: commit.author.person(),
            message: commit
                .message
                .lines()
                .find(|line| !line.trim().is_empty())
                .unwrap_or_default()
                .trim_end()
                .into(),
        }
    }
}

impl ListedCommit {
    /// One line: sha, date, author's name padded to `name_width`, message.
    pub fn render(&self, page: &mut Page, name_width: usize) {
        let minute = self
            .timestamp
            .get(..16)
            .unwrap_or_default()
            .replace('T', " ");
        let padding = " ".repeat(name_width.saturating_sub(self.name_width()) + 2);
        page.put(NOTICE, &self.short_sha)
            .put(PLAIN, "  ")
            .put(FAINT, minute)
            .put(PLAIN, "  ");
        page.put(ACCENT, self.name())
            .put(PLAIN, padding)
            .line(PLAIN, &self.message);
    }

    fn name(&self) -> &str {
        self.author
            .rsplit_once(" <")
            .map_or(&self.author, |(name, _)| name)
    }

    pub fn name_width(&self) -> usize {
        unicode_width::UnicodeWidthStr::width(self.name())
    }
}
