//! The description of a rewrite.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::direct::DirectEdit;
use crate::git::{Head, RefUpdate};
use crate::model::Id;
use crate::todo::Action;
use crate::todo::Step;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rewrite {
    /// The series that is replayed first. Only `restack` has more than this one, and it never
    /// stops.
    pub first: Series,
    /// The series of further branches, each after those that it builds on.
    pub rest: Vec<Series>,
}

impl Rewrite {
    pub fn all(&self) -> impl Iterator<Item = &Series> {
        std::iter::once(&self.first).chain(&self.rest)
    }

    /// Where `series` lands, given the new tips of the series before it.
    pub fn landing_place(&self, series: &Series, earlier_tips: &[Id]) -> Option<Id> {
        let onto = series.onto?;
        let parent = self
            .all()
            .zip(earlier_tips)
            .find(|(earlier, _)| earlier.old_tip == onto);
        Some(parent.map_or(onto, |(_, &new_tip)| new_tip))
    }

    /// Every ref that may move: each series' own, followed by those that it carries.
    pub fn refs(&self) -> Vec<RefMove> {
        let of_series = |series: &Series| {
            let own = RefMove {
                name: series.ref_name().into(),
                before: Some(series.old_tip),
                after: None,
            };
            [vec![own], series.carried_refs()].concat()
        };
        self.all().flat_map(of_series).collect()
    }
}

impl From<Series> for Rewrite {
    fn from(first: Series) -> Self {
        Self {
            first,
            rest: Vec::new(),
        }
    }
}

/// The commits of one branch, and the steps that replace them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Series {
    /// The full name of the branch. None stands for a detached HEAD.
    pub branch: Option<String>,
    pub old_tip: Id,
    /// The commit that the branch forked from. None means that the range goes down to a root.
    pub old_base: Option<Id>,
    /// The commit that it lands on, or none for a new root. The old tip of an earlier series stands
    /// for that series' new tip.
    pub onto: Option<Id>,
    /// The commits to account for, parents first.
    pub originals: Vec<Id>,
    pub steps: Vec<Step>,
    /// The new messages that were given beforehand, by original commit.
    pub messages: BTreeMap<Id, String>,
    /// The originals that have no step because the base has them already.
    pub upstream: BTreeSet<Id>,
    /// The other branches that `update-ref` steps move.
    pub carried: Vec<CarriedBranch>,
    /// What a direct rewrite does besides replaying.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub direct: Option<DirectEdit>,
}

impl Series {
    /// A series with no commits yet.
    pub fn at(branch: Option<String>, old_tip: Id) -> Self {
        Self {
            branch,
            old_tip,
            old_base: None,
            onto: None,
            originals: Vec::new(),
            steps: Vec::new(),
            messages: BTreeMap::new(),
            upstream: BTreeSet::new(),
            carried: Vec::new(),
            direct: None,
        }
    }

    /// The ref that holds its tip.
    pub fn ref_name(&self) -> &str {
        self.branch.as_deref().unwrap_or("HEAD")
    }

    /// HEAD as it is while the old tip is checked out.
    pub fn old_head(&self) -> Head {
        Head {
            commit: Some(self.old_tip),
            branch: self.branch.clone(),
        }
    }

    /// The series as the working tree meets it, which goes from `head` to the new commits.
    pub fn seen_from(&self, head: &Head) -> Self {
        Self {
            old_tip: head.commit.unwrap_or(self.old_tip),
            ..self.clone()
        }
    }

    /// Whether a run has to stop at this step, or to run a command there.
    pub fn stops_at(&self, step: &Step) -> bool {
        let has_message = step
            .commit()
            .is_some_and(|commit| self.messages.contains_key(&commit));
        matches!(
            step,
            Step::Exec(_) | Step::Break | Step::Commit(Action::Edit, _)
        ) || step.wants_stop() && !has_message
    }

    /// The carried branches, none of which has moved yet.
    pub fn carried_refs(&self) -> Vec<RefMove> {
        let unmoved = |branch: &CarriedBranch| RefMove {
            name: branch.name.clone(),
            before: branch.tip,
            after: None,
        };
        self.carried.iter().map(unmoved).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CarriedBranch {
    pub name: String,
    /// None for a branch that the rewrite creates.
    pub tip: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct RefMove {
    #[serde(rename = "ref")]
    pub name: String,
    pub before: Option<Id>,
    /// Known once the run has ended.
    pub after: Option<Id>,
}

impl From<RefMove> for CarriedBranch {
    fn from(moved: RefMove) -> Self {
        Self {
            name: moved.name,
            tip: moved.before,
        }
    }
}

impl RefMove {
    pub fn update(&self) -> RefUpdate {
        RefUpdate {
            name: self.name.clone(),
            from: self.before,
            to: self.after,
        }
    }
}
