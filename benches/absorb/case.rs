//! A branch, a staged change, and the commit that the change belongs to.

use anyhow::Result;

use crate::{
    history::{Branch, Commit, History},
    repo::{Repo, text},
};

/// The base's date. Each later commit is authored one second after its parent. Every tool keeps
/// that date, so it tells which commit a rewritten one was.
pub const EPOCH: usize = 1_700_000_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A real `fixup!` commit, with its subject hidden.
    Fixups,
    /// Whole hunks that were taken out of a real commit. The lines that they change are older than
    /// that commit, so blame never names it.
    Withheld,
    /// A few of the lines that one hunk of a real commit adds.
    Lines,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Fixups, Self::Withheld, Self::Lines];

    pub fn name(self) -> &'static str {
        match self {
            Self::Fixups => "fixups",
            Self::Withheld => "withheld",
            Self::Lines => "lines",
        }
    }
}

pub fn name(history: &History, kind: Kind, branch: &Branch) -> String {
    format!(
        "{}/{}/{}",
        history.name,
        kind.name(),
        &branch.tip().id[..10]
    )
}

pub struct Case {
    pub name: String,
    pub base: String,
    /// The branch as the tools get it, oldest first.
    pub commits: Vec<String>,
    /// The tree that the index holds.
    pub staged: String,
    /// The places in `commits` that count as right. The first is the true commit, and any others
    /// are earlier fixups of it.
    pub right: Vec<usize>,
    /// The true commit's id in the public repository.
    pub target: String,
}

impl Case {
    /// Starts a case with no commits. The base loses its parents, because no tool may look below it
    /// and jj would index them all for every case.
    pub fn new(
        repo: &Repo,
        name: String,
        base: &Commit,
        staged: &str,
        target: &Commit,
        right: Vec<usize>,
    ) -> Result<Self> {
        Ok(Self {
            name,
            base: commit(repo, &base.tree, None, "Base", 0)?,
            commits: Vec::new(),
            staged: staged.into(),
            right,
            target: target.id.clone(),
        })
    }

    /// Adds a commit by the configured user. A subject that git would autosquash is disarmed, so
    /// that git-absorb's rebase moves only what git-absorb made.
    pub fn push(&mut self, repo: &Repo, tree: &str, subject: &str) -> Result<()> {
        let subject = match subject.split_once("! ") {
            Some(("fixup" | "squash" | "amend", rest)) => format!("Follow up: {rest}"),
            _ if subject.is_empty() => "No subject".into(),
            _ => subject.into(),
        };
        let made = commit(
            repo,
            tree,
            Some(self.tip()),
            &subject,
            self.commits.len() + 1,
        )?;
        self.commits.push(made);
        Ok(())
    }

    pub fn tip(&self) -> &str {
        self.commits.last().unwrap_or(&self.base)
    }

    pub fn stage(&self, repo: &Repo) -> Result<()> {
        repo.reset(&self.base, self.tip(), &self.staged)
    }

    pub fn describe(&self) -> String {
        format!(
            "target={} at={}/{}",
            &self.target[..10],
            self.right[0] + 1,
            self.commits.len()
        )
    }

    /// The staged branch, with each commit that counts as right marked.
    pub fn listing(&self, repo: &Repo) -> Result<String> {
        let log = repo.git(&["log", "--reverse", "--format=%h %s", "main..topic"])?;
        let line = |(place, line)| {
            let mark = if self.right.contains(&place) {
                "right"
            } else {
                ""
            };
            format!("{mark:>5} {:>2} {line}\n", place + 1)
        };
        Ok(log.lines().enumerate().map(line).collect())
    }
}

/// Both dates are fixed, so that a case has the same ids in every run.
pub fn commit(
    repo: &Repo,
    tree: &str,
    parent: Option<&str>,
    subject: &str,
    number: usize,
) -> Result<String> {
    let date = format!("@{} +0000", EPOCH + number);
    text(
        repo.command("git")
            .args(["commit-tree", tree, "-m", subject])
            .args(parent.into_iter().flat_map(|parent| ["-p", parent]))
            .env("GIT_AUTHOR_DATE", &date)
            .env("GIT_COMMITTER_DATE", &date),
    )
}
