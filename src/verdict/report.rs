use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{Code, CommitRef, Id, RepoPath, Waiver, WarningCode, count, list};
use crate::rewrite::RefMove;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Verdict {
    pub ok: bool,
    /// The new tip has the old one's tree.
    pub tree_identical: bool,
    pub commits: Vec<CommitFate>,
    pub findings: Vec<Finding>,
    pub refs: Vec<RefMove>,
    /// Every refusal and finding that was waived during the run.
    pub waivers: Vec<Waiver>,
    /// The paths at which a resolution discarded something of a side.
    pub discarded: Vec<RepoPath>,
    /// Of a direct rewrite: history plus uncommitted work adds up to exactly what it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sum_identical: Option<bool>,
    /// Of a direct rewrite: which hunk went where.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moved: Vec<MovedHunk>,
    /// The codes of the warnings that came with it.
    #[serde(skip)]
    pub(super) remarks: BTreeSet<WarningCode>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct MovedHunk {
    pub hunk: String,
    pub path: RepoPath,
    /// The original commit that had it. Null for uncommitted work.
    pub from: Option<CommitRef>,
    /// The new commit that has it. Null for uncommitted work.
    pub to: Option<CommitRef>,
}

impl Verdict {
    /// "2 findings", counting those that are not allowed.
    pub fn findings_in_words(&self) -> String {
        count(
            self.findings
                .iter()
                .filter(|finding| !finding.allowed)
                .count(),
            "finding",
        )
    }

    /// What a good verdict comes to. Only a run that waived, dropped and discarded nothing has all
    /// accounted for.
    pub fn closing_words(&self) -> String {
        let allowed = self
            .findings
            .iter()
            .filter(|finding| finding.allowed)
            .map(|finding| finding.code);
        let waived: BTreeSet<&str> = self
            .waivers
            .iter()
            .map(|waiver| waiver.code)
            .chain(allowed)
            .map(Code::name)
            .collect();
        let gone = self.commits.iter().filter(|commit| {
            matches!(commit.fate, Fate::Dropped | Fate::Lost) && !commit.loses_nothing
        });
        let gone: Vec<_> = gone
            .filter_map(|commit| {
                Some(CommitRef {
                    sha: commit.old?,
                    subject: commit.subject.clone(),
                })
            })
            .collect();
        let exceptions = [
            (!waived.is_empty()).then(|| format!("it allowed {}", list(&waived))),
            (!gone.is_empty()).then(|| format!("it dropped {}", list(&gone))),
            (!self.discarded.is_empty())
                .then(|| format!("it discarded changes to {}", list(&self.discarded))),
            self.remarks
                .contains(&WarningCode::MessageShortened)
                .then(|| "it dropped part of a message".into()),
            self.remarks
                .contains(&WarningCode::Guessed)
                .then(|| "it guessed at lines on the way to the tip".into()),
            self.remarks
                .contains(&WarningCode::Emptied)
                .then(|| "it left a commit empty".into()),
            self.remarks
                .contains(&WarningCode::BranchChange)
                .then(|| "its tip differs from a merge of the whole branch".into()),
        ];
        match &exceptions.into_iter().flatten().collect::<Vec<String>>()[..] {
            [] => "every commit and line is accounted for".into(),
            exceptions => format!("the verdict is ok, but {}", exceptions.join("; ")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Kept,
    Changed,
    Folded,
    Split,
    Dropped,
    Upstream,
    Added,
    Pending,
    Lost,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CommitFate {
    /// Null for an added commit.
    pub old: Option<Id>,
    pub new: Vec<Id>,
    pub subject: String,
    pub fate: Fate,
    /// The cause and the size of each change.
    pub why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// Though it is dropped, all that it changed is in other commits.
    #[serde(skip)]
    pub loses_nothing: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Finding {
    pub code: Code,
    pub message: String,
    /// The original commit, where there is one.
    pub commit: Option<CommitRef>,
    pub paths: Vec<RepoPath>,
    pub allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// Every name that the commit goes by, before and after the rewrite.
    #[serde(skip)]
    pub names: Vec<Id>,
}

impl Finding {
    /// What a waiver of it is kept under: the new commit where there is one, so that it covers no
    /// other version.
    pub fn instance(&self) -> Option<Id> {
        self.names.last().copied()
    }

    pub fn new(code: Code, commit: Option<Id>, message: String) -> Self {
        Self {
            code,
            message,
            commit: None,
            paths: Vec::new(),
            allowed: false,
            diff: None,
            names: Vec::from_iter(commit),
        }
    }
}
