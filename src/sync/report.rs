//! What each leg of a sync did.

use schemars::JsonSchema;
use serde::Serialize;

use crate::journal::Backup;
use crate::journal::aside::SetAside;
use crate::model::{CommitRef, Id, Next, RepoPath, Warning};
use crate::verdict::Verdict;

/// Written as a plain string, because later releases add reasons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SyncReason {
    FetchFailed,
    NoRemote,
    Rebased,
    NonFastForwardWithConflicts,
    ConflictsResolvedWithSiblings,
    ConflictResolutionFailed,
    Diverged,
    DirtyWorktree,
    MergesInRange,
    HistoryRewritten,
    NoMergeBase,
    PullFailed,
    DryRunUnsupported,
    NonFastForward,
    PushFailed,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Pull {
    pub applied: bool,
    pub fast_forward: bool,
    pub commits_pulled: usize,
    pub from_sha: Option<Id>,
    pub to_sha: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub reason: Option<SyncReason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflict_files: Vec<RepoPath>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocking_paths: Vec<RepoPath>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<CommitRef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub would_apply: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set_aside: Vec<SetAside>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backup: Option<Backup>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Push {
    pub applied: bool,
    pub commits_pushed: usize,
    pub remote_sha_before: Option<Id>,
    pub remote_sha_after: Option<Id>,
    /// False when the shas are only the last that were heard of.
    pub remote_reached: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub reason: Option<SyncReason>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

/// What the legs have to tell the caller.
#[derive(Default)]
pub struct SyncAdvice {
    pub sentences: Vec<String>,
    pub next: Vec<Next>,
    pub warnings: Vec<Warning>,
}

impl SyncAdvice {
    pub fn say(&mut self, sentence: impl Into<String>) -> &mut Self {
        self.sentences.push(sentence.into());
        self
    }

    pub fn then(&mut self, step: impl Into<Next>) -> &mut Self {
        self.next.push(step.into());
        self
    }

    pub fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }
}
