//! What is known of a run's commits. With the `Rewrite`, it is the input of the verdict.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::derivation::{Derivation, DerivedStep};
use super::event::UnaskedAnswer;
use crate::model::{Accepted, Id, Reason, RepoPath};

/// What a run's events add up to, each fact under the original commit that it concerns.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// Original commits and what they became.
    pub made: BTreeMap<Id, Id>,
    /// The commit that each resolution made, before anything was folded into it or edited.
    pub resolved: BTreeMap<Id, Id>,
    pub accepted: Vec<Accepted>,
    pub skipped: BTreeSet<Id>,
    /// Those of them that `--empty=drop` skipped.
    pub dropped_as_empty: BTreeSet<Id>,
    /// Commits that were open to change outside the plan: at a failed check, or by `amend`.
    pub amended: BTreeSet<Id>,
    /// Commits that `split` took out, until `proceed` has seen that the pieces add up.
    pub taken_out: BTreeSet<Id>,
    /// Commits whose stop was left with `proceed`, which sees to it that all of the commit is
    /// there.
    pub left_whole: BTreeSet<Id>,
    /// The messages that were given at stops.
    pub reworded: BTreeMap<Id, String>,
    /// The authors that were given at stops, without their dates.
    pub reauthored: BTreeMap<Id, String>,
    /// Commits that an `exec` step rewrote.
    pub exec_amended: BTreeSet<Id>,
    /// Commits whose following `exec` steps were seen to add no commit.
    pub exec_quiet: BTreeSet<Id>,
    pub auto_resolved: Vec<UnaskedAnswer>,
    pub replayed_resolutions: Vec<UnaskedAnswer>,
    pub reused: Vec<UnaskedAnswer>,
    /// The stand-in for the whole branch, in a run that resolves once.
    pub whole_branch: Option<Id>,
    pub derivation: Option<Derivation>,
    /// The trees that the check which halts nothing has run on.
    pub observed: BTreeSet<Id>,
    /// Where history plus uncommitted work was not what it had been, just after a direct rewrite.
    pub sum_differs_at: Vec<RepoPath>,
}

impl Facts {
    pub fn derived_step(&self, commit: Id) -> Option<&DerivedStep> {
        self.derivation.as_ref()?.step_of(commit)
    }

    /// Whether `reason` is on record for any version of `path` in `commit`.
    pub fn has_accepted(&self, commit: Id, path: &RepoPath, reason: Reason) -> bool {
        self.accepted.iter().any(|record| {
            (record.commit, &record.path, record.reason) == (Some(commit), path, reason)
        })
    }

    /// Drops all that was decided about these commits.
    pub(super) fn forget(&mut self, commits: &BTreeSet<Id>) {
        let stays = |commit: &Id| !commits.contains(commit);
        for map in [&mut self.made, &mut self.resolved] {
            map.retain(|commit, _| stays(commit));
        }
        for set in [
            &mut self.skipped,
            &mut self.dropped_as_empty,
            &mut self.amended,
            &mut self.taken_out,
            &mut self.left_whole,
            &mut self.exec_amended,
            &mut self.exec_quiet,
        ] {
            set.retain(stays);
        }
        for list in [
            &mut self.auto_resolved,
            &mut self.replayed_resolutions,
            &mut self.reused,
        ] {
            list.retain(|answer| stays(&answer.commit));
        }
        for map in [&mut self.reworded, &mut self.reauthored] {
            map.retain(|commit, _| stays(commit));
        }
        if !self.whole_branch.iter().all(stays) {
            self.derivation = None;
        }
        self.accepted
            .retain(|accepted| accepted.commit.as_ref().is_none_or(stays));
    }
}
