//! The record of one run, format 1. A later release may add fields that have defaults; anything else is a new format.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::git::Head;
use crate::model::{Accepted, Code, Id, RepoPath, Waiver};
use crate::todo::Step;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub format: u32,
    pub id: String,
    pub kind: Kind,
    /// The worktree's git directory, from the common one.
    pub worktree: String,
    pub phase: Phase,
    /// The full name of the branch; none for a detached HEAD.
    pub branch: Option<String>,
    pub old_tip: Id,
    /// Where the branch forked; none when the range goes down to a root.
    pub old_base: Option<Id>,
    /// Where it lands; none for a new root.
    pub onto: Option<Id>,
    /// The commits to account for, parents first.
    pub originals: Vec<Id>,
    pub steps: Vec<Step>,
    /// Every ref that the run may move. The branch, or `HEAD`, is the first.
    pub refs: Vec<RunRef>,
    #[serde(default)]
    pub options: Options,
    #[serde(default)]
    pub autostash: Option<Autostash>,
    /// The messages that the plan gives.
    #[serde(default)]
    pub messages: BTreeMap<Id, String>,
    /// Commits that the plan leaves out because the base has them.
    #[serde(default)]
    pub upstream: BTreeSet<Id>,
    #[serde(default)]
    pub waivers: Vec<Waiver>,
    #[serde(default, flatten)]
    pub events: Events,
    #[serde(default)]
    pub stops: Vec<StopRecord>,
}

/// What happened at the stops, each under the original commit that it concerns.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Events {
    /// Original commits and what they became.
    pub made: BTreeMap<Id, Id>,
    /// The commit that each resolution made, before anything was folded into it or edited.
    pub resolved: BTreeMap<Id, Id>,
    pub accepted: Vec<Accepted>,
    pub skipped: BTreeSet<Id>,
    /// Commits that were open to change outside the plan: at a failed check, or by `amend`.
    pub amended: BTreeSet<Id>,
    /// Commits that `split` took out, until `proceed` has seen that the pieces add up.
    pub taken_out: BTreeSet<Id>,
    /// Commits whose stop was left with `proceed`, which sees to it that all of the commit is there.
    pub left_whole: BTreeSet<Id>,
    /// The messages that were given at stops.
    pub reworded: BTreeMap<Id, String>,
    /// Commits that an `exec` step rewrote.
    pub exec_amended: BTreeSet<Id>,
    /// Commits whose following `exec` steps were seen to add no commit.
    pub exec_quiet: BTreeSet<Id>,
    pub auto_resolved: Vec<Resolution>,
    pub replayed_resolutions: Vec<Resolution>,
}

impl Events {
    /// For going back: what was decided about these commits no longer holds.
    pub fn forget(&mut self, commits: &BTreeSet<Id>) {
        let stays = |commit: &Id| !commits.contains(commit);
        for map in [&mut self.made, &mut self.resolved] {
            map.retain(|commit, _| stays(commit));
        }
        for set in [
            &mut self.skipped,
            &mut self.amended,
            &mut self.taken_out,
            &mut self.left_whole,
            &mut self.exec_amended,
            &mut self.exec_quiet,
        ] {
            set.retain(stays);
        }
        for list in [&mut self.auto_resolved, &mut self.replayed_resolutions] {
            list.retain(|resolution| stays(&resolution.commit));
        }
        self.reworded.retain(|commit, _| stays(commit));
        self.accepted
            .retain(|accepted| accepted.commit.as_ref().is_none_or(stays));
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Rebase,
    Sync,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// From just before the first change until we see that git's rebase is gone.
    Running,
    /// The branch has moved, and the verdict is not ok or not yet taken.
    Ended,
    Verified,
    Aborted,
    /// Its refs and files are being moved back.
    Undoing,
    Undone,
    Redoing,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct RunRef {
    #[serde(rename = "ref")]
    pub name: String,
    pub before: Option<Id>,
    /// Known once the run has ended.
    pub after: Option<Id>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub check: Option<CheckPlan>,
    pub sequencer_only: bool,
    pub auto_resolve: bool,
    /// A rebase begun by hand was told to change every message, as by `--signoff`.
    pub rewrites_messages: bool,
    /// Or every author date.
    pub rewrites_dates: bool,
    /// Or to merge in its own way, as by `-X`.
    pub own_strategy: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CheckPlan {
    pub command: String,
    pub mode: CheckMode,
    pub timeout_seconds: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CheckMode {
    EveryCommit,
    EditsOnly,
    /// Report at each stop, and halt nothing.
    Observe,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Autostash {
    pub commit: Id,
    /// While a run is stopped git holds the stash too, and returns it if the user ends the rebase with plain git.
    pub with_git: bool,
    /// We have applied it, with a conflict or without.
    #[serde(default)]
    pub returned: bool,
    #[serde(default)]
    pub conflicted: bool,
}

/// A path that was resolved with nobody looking.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Resolution {
    pub commit: Id,
    pub path: RepoPath,
}

/// A stop as the run arrived at it: enough to make it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StopRecord {
    pub kind: StopKind,
    /// How many steps were done, this one included.
    pub index: usize,
    pub head: Id,
    pub before: Id,
    /// The step and the fixups that followed it, which a skip rewrites.
    pub steps: Vec<Step>,
    /// The steps before it that made the same commit, which a skip may drop too.
    #[serde(default)]
    pub chain: Vec<Step>,
    /// Where `update-ref` steps had put their branches.
    pub carried: BTreeMap<String, Id>,
    /// The refs that `label` steps had set. Git deletes them with the rebase.
    #[serde(default)]
    pub labels: BTreeMap<String, Id>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopKind {
    /// The step had made no commit: a conflict or an emptied commit.
    Unmade,
    Applied,
    Paused,
    CheckFailed,
}

impl Run {
    /// What was checked out when the run was planned.
    pub fn start(&self) -> Head {
        Head {
            commit: Some(self.old_tip),
            branch: self.branch.clone(),
        }
    }

    pub fn new_tip(&self) -> Option<Id> {
        self.refs.first()?.after
    }

    pub fn waive(&mut self, code: Code, commit: Option<Id>) {
        let waiver = Waiver { code, commit };
        if !self.waivers.contains(&waiver) {
            self.waivers.push(waiver);
        }
    }

    /// The message that was last asked for, if any was.
    pub fn asked_message(&self, commit: Id) -> Option<&str> {
        self.events
            .reworded
            .get(&commit)
            .or(self.messages.get(&commit))
            .map(String::as_str)
    }
}
