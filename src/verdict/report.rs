use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    journal::RunRef,
    model::{Code, CommitRef, Id, RepoPath, Waiver},
};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Verdict {
    pub ok: bool,
    /// The new tip has the old one's tree.
    pub tree_identical: bool,
    pub commits: Vec<CommitFate>,
    pub findings: Vec<Finding>,
    pub refs: Vec<RunRef>,
    /// Every refusal and finding that was waived during the run.
    pub waivers: Vec<Waiver>,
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
    /// What a waiver of it is kept under: the new commit where there is one, so that it covers no other version.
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
