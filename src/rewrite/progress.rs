//! How far the steps of a series have come.

use std::collections::BTreeMap;

use super::series::{RefMove, Series};
use crate::model::Id;
use crate::todo::Step;

/// The state between two steps. It holds all that git's own files say then, so the replay and git's
/// sequencer can take over from each other.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// The last commit so far. It is none before the first commit of a new root.
    pub head: Option<Id>,
    pub steps: Vec<Step>,
    /// How many of the steps are done.
    pub at: usize,
    /// Each original that is done, with the commit that it became.
    pub rewritten: Vec<(Id, Id)>,
    /// A carried branch has its `after` once its `update-ref` step is done.
    pub carried: Vec<RefMove>,
    /// What the `label` steps that were made in memory have named. Git has its own as refs.
    pub labels: BTreeMap<String, Option<Id>>,
}

impl Progress {
    /// The state before the first step.
    pub fn new(series: &Series, onto: Option<Id>) -> Self {
        Self {
            head: onto,
            steps: series.steps.clone(),
            carried: series.carried_refs(),
            ..Self::default()
        }
    }

    pub fn done(&self) -> &[Step] {
        &self.steps[..self.at]
    }

    pub fn todo(&self) -> &[Step] {
        &self.steps[self.at..]
    }

    /// Notes that the last commit, `from`, was amended to `to`.
    pub fn follow(&mut self, from: Id, to: Id) {
        for (_, new) in self
            .rewritten
            .iter_mut()
            .rev()
            .take_while(|(_, new)| *new == from)
        {
            *new = to;
        }
    }
}
