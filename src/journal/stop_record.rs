//! The stops that a run has come to, which `back` can make again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::model::Id;
use crate::todo::Step;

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
