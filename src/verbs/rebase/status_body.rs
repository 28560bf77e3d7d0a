//! The fields of a status, which every verb that moves a run reports too.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::standing::{Distance, UncommittedPaths};
use crate::conflict::FileView;
use crate::drive::Engine;
use crate::journal::aside::SetAside;
use crate::journal::{Backup, Saved};
use crate::model::{Check, CommitRef, Id, RepoPath};
use crate::sequencer::Operation;
use crate::verbs::conflict::ConflictList;
use crate::verdict::Verdict;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    #[default]
    Idle,
    Conflicted,
    Resolved,
    Applied,
    Unapplied,
    Emptied,
    Paused,
    CheckFailed,
    Blocked,
    Running,
    Unverified,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct StatusBody {
    pub state: State,
    pub operation: Option<Operation>,
    /// Changes whenever the run moves.
    pub stop_id: Option<String>,
    pub worktree: String,
    /// The branch being rebased, or checked out.
    pub branch: Option<String>,
    pub head: Option<CommitRef>,
    pub step: Option<StepCount>,
    pub action: Option<String>,
    pub replaying: Option<CommitRef>,
    pub can_amend: bool,
    /// Plain git would not stop again at this `edit` or `reword`; `proceed` does.
    pub action_stop_lost: bool,
    pub conflicted_files: Vec<RepoPath>,
    pub auto_resolved: Vec<Unasked>,
    /// What rerere answered.
    pub replayed_resolutions: Vec<Unasked>,
    /// What got an answer that was given before.
    pub reused: Vec<Unasked>,
    /// What `--resolve-once` filled in.
    pub derived: Vec<DerivedFile>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub around_conflict: Option<AroundConflict>,
    /// The `files` of the conflicts verb, from a call that has just stopped at them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<serde_json::Map<String, serde_json::Value>>>")]
    pub conflicts: Option<Vec<FileView>>,
    pub check: Option<Check>,
    /// The commits that a check which halts nothing did not run on, once the run has ended.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<CommitRef>,
    pub git_said: Option<String>,
    pub set_aside: Vec<SetAside>,
    /// The paths whose uncommitted changes are held until the run ends.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub autostash: Vec<RepoPath>,
    pub backup: Option<Backup>,
    pub verdict: Option<Verdict>,
    /// The siblings that a sync made and that are still to be merged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub siblings: Vec<RepoPath>,
    /// The paths that differ from HEAD. Only `status` itself looks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uncommitted: Option<UncommittedPaths>,
    /// How far the branch is from its upstream, as last fetched. Only `status` itself looks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream: Option<Distance>,
    /// Who made this call's commits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Engine>,
    /// A stash-shaped commit of what this call overwrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub saved: Option<Saved>,
    #[serde(skip)]
    #[schemars(skip)]
    pub text: OnlyInText,
}

/// What an agent would otherwise ask git before it answers a conflict.
#[derive(Serialize)]
pub struct AroundConflict {
    /// The start of the replayed commit's message, below its subject.
    pub body: String,
    /// The commit's other paths.
    pub merged_cleanly: Vec<String>,
    /// The first of the steps to come.
    pub todo: Vec<String>,
}

/// What lets the text for a person say no more than is new.
#[derive(Default)]
pub struct OnlyInText {
    /// This call has brought the run here.
    pub has_just_arrived: bool,
    pub has_stopped_before: bool,
    /// The commits with conflicts that were answered unasked since the stop before.
    pub newly_answered: HashSet<Id>,
    pub conflicts: Option<ConflictList>,
}

#[derive(Serialize, JsonSchema)]
pub struct StepCount {
    pub index: usize,
    pub total: usize,
}

#[derive(PartialEq, Serialize, JsonSchema)]
pub struct Unasked {
    pub commit: Option<CommitRef>,
    pub path: RepoPath,
}

#[derive(Serialize, JsonSchema)]
pub struct DerivedFile {
    pub commit: CommitRef,
    pub path: RepoPath,
    pub guessed: bool,
    /// It got the final tree's version, which the commits had not led to.
    pub reconciled: bool,
}
