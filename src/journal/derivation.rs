//! What `--resolve-once` has worked out from the final tree.

use serde::{Deserialize, Serialize};

use crate::model::{Id, RepoPath};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Derivation {
    pub final_tree: Id,
    /// The steps whose tree is not simply git's merge, in the order of the plan.
    pub steps: Vec<DerivedStep>,
    /// The originals that have nothing left to change.
    pub emptied: Vec<Id>,
    /// A commit that leads to all these trees, for a ref to keep them.
    pub keeper: Id,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DerivedStep {
    /// The original.
    pub commit: Id,
    pub tree_before: Id,
    pub tree_after: Id,
    pub paths: Vec<(RepoPath, Filling)>,
}

/// How a file of a derived commit came to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filling {
    /// It follows from the final tree and the later commits.
    Inferred,
    /// Some of its lines do not follow, and are as the original had them.
    Guessed,
    /// It was set to the final tree's version, which the commits had not led to.
    Reconciled,
}

impl Derivation {
    pub fn step_of(&self, commit: Id) -> Option<&DerivedStep> {
        self.steps.iter().find(|step| step.commit == commit)
    }
}

impl DerivedStep {
    pub fn filled(&self, how: Filling) -> Vec<RepoPath> {
        let paths = self.paths.iter().filter(|(_, filling)| *filling == how);
        paths.map(|(path, _)| path.clone()).collect()
    }
}
