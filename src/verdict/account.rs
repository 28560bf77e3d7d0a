//! The verdict as it is being written.

use std::collections::{BTreeSet, HashSet};

use bstr::ByteSlice;

use super::explained::Explained;
use super::intent::Intent;
use super::subject::SeriesAudit;
use super::{CommitFate, Fate, Finding};
use crate::conflict::Stray;
use crate::git::Repo;
use crate::model::{Code, Id, RepoPath, Result, Waiver, Warning, count};

pub struct Account<'a> {
    pub repo: &'a Repo,
    pub audit: &'a SeriesAudit<'a>,
    pub intent: &'a Intent,
    pub fates: Vec<CommitFate>,
    pub findings: Vec<Finding>,
    pub warnings: Vec<Warning>,
    pub explained: Explained,
    /// The paths at which a resolution discards something.
    pub discarded: BTreeSet<RepoPath>,
    waivers: HashSet<Waiver>,
}

impl<'a> Account<'a> {
    pub fn new(repo: &'a Repo, audit: &'a SeriesAudit<'a>, intent: &'a Intent) -> Self {
        Self {
            repo,
            audit,
            intent,
            fates: Vec::new(),
            findings: Vec::new(),
            warnings: Vec::new(),
            explained: Explained::default(),
            discarded: BTreeSet::new(),
            waivers: audit.run.waivers().iter().copied().collect(),
        }
    }

    pub fn is_waived(&self, code: Code, commit: Option<Id>) -> bool {
        self.waivers.contains(&Waiver { code, commit })
    }

    /// Records a finding about a commit that became `news`, and returns whether it is allowed.
    pub fn find(&mut self, mut finding: Finding, news: &[Id]) -> bool {
        let commit = finding.names.first().copied();
        finding.commit = commit
            .and_then(|commit| self.repo.store.commit(commit).ok())
            .map(|commit| commit.to_ref());
        finding.names.extend(news);
        finding.allowed |= self.is_waived(finding.code, finding.instance())
            || finding.code == Code::LostCommit
                && self.is_waived(Code::DroppedCommits, finding.instance());
        let allowed = finding.allowed;
        self.findings.push(finding);
        allowed
    }

    pub fn fate(
        &mut self,
        old: Option<Id>,
        new: &[Id],
        fate: Fate,
        why: impl Into<String>,
    ) -> Result<&mut CommitFate> {
        let subject = old
            .or(new.first().copied())
            .map(|id| self.repo.store.commit(id))
            .transpose()?
            .map(|commit| commit.subject());
        let index = self.fates.len();
        self.fates.push(CommitFate {
            old,
            new: new.to_vec(),
            subject: subject.unwrap_or_default(),
            fate,
            why: why.into(),
            diff: None,
        });
        Ok(&mut self.fates[index])
    }

    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }
}

/// Edits that belong together, by path.
#[derive(Clone, Default)]
pub struct Edits(pub Vec<(RepoPath, Stray)>);

impl Edits {
    pub fn paths(&self) -> Vec<RepoPath> {
        let mut paths: Vec<RepoPath> = self.0.iter().map(|(path, _)| path.clone()).collect();
        paths.dedup();
        paths
    }

    /// "+2 -1 in 1 file".
    pub fn size(&self) -> String {
        let (added, removed) = self.0.iter().fold((0, 0), |(added, removed), (_, edit)| {
            (added + edit.added.len(), removed + edit.removed.len())
        });
        format!(
            "+{added} -{removed} in {}",
            count(self.paths().len(), "file")
        )
    }

    fn lines(&self) -> impl Iterator<Item = String> {
        self.0
            .chunk_by(|left, right| left.0 == right.0)
            .flat_map(|edits| {
                let lines = edits.iter().flat_map(|(_, edit)| {
                    let signed = edit
                        .removed
                        .iter()
                        .map(|line| ('-', line))
                        .chain(edit.added.iter().map(|line| ('+', line)));
                    let text = signed.map(|(sign, line)| {
                        format!(
                            "{sign}{}",
                            line.strip_suffix(b"\n").unwrap_or(line).to_str_lossy()
                        )
                    });
                    edit.other
                        .iter()
                        .map(|other| format!(" ({other})"))
                        .chain(text)
                });
                edits
                    .first()
                    .map(|(path, _)| format!("@@ {path}"))
                    .into_iter()
                    .chain(lines)
            })
    }

    pub fn diff(&self) -> String {
        self.lines().map(|line| line + "\n").collect()
    }

    /// The first lines, indented, to end a message with.
    pub fn excerpt(&self) -> String {
        const LINES: usize = 12;
        const COLUMNS: usize = 160;
        let mut text: String = self
            .lines()
            .take(LINES)
            .map(|line| format!("\n  {}", line.chars().take(COLUMNS).collect::<String>()))
            .collect();
        if let more @ 1.. = self.lines().skip(LINES).count() {
            text += &format!(
                "\n  ... {} (`verify --include-diff` shows them)",
                count(more, "more line")
            );
        }
        text
    }

    pub fn finding(&self, code: Code, commit: Option<Id>, sentence: String) -> Finding {
        Finding {
            paths: self.paths(),
            diff: Some(self.diff()),
            ..Finding::new(code, commit, sentence + &self.excerpt())
        }
    }
}
