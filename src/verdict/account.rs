//! The verdict as it is being written.

use std::collections::{BTreeSet, HashSet};

use super::explained::Explained;
use super::intent::Intent;
use super::subject::SeriesAudit;
use super::{CommitFate, Fate, Finding};
use crate::git::{Repo, Sides};
use crate::model::{Code, Id, RepoPath, Result, Waiver, Warning};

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
    /// The merge that replays each original, for a look at the drivers that they use.
    pub merges: Vec<Sides>,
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
            merges: Vec::new(),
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
            loses_nothing: false,
        });
        Ok(&mut self.fates[index])
    }

    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }
}
