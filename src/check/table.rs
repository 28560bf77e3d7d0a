//! What is known of each tree so far, and the rows that follow from it.

use std::collections::HashMap;

use super::results::TrialResult;
use crate::model::{CheckActivity, CheckResult, CheckedCommit, CommitRef, Id};

/// The command on one tree. Commits with the same tree share it.
pub enum Trial {
    Pending(CheckActivity),
    Done { found: TrialResult, cached: bool },
}

#[derive(Clone, Copy)]
pub struct CommitTree {
    pub commit: Id,
    pub tree: Id,
}

pub struct Row {
    pub commit: CommitRef,
    pub tree: Id,
    /// None until they are looked for, which is once the commit is red.
    pub originals: Option<Vec<CommitTree>>,
}

#[derive(Default)]
pub struct Table {
    pub rows: Vec<Row>,
    pub trials: HashMap<Id, Trial>,
}

impl Table {
    pub fn result_of(&self, tree: Id) -> Option<CheckResult> {
        match self.trials.get(&tree)? {
            Trial::Done { found, .. } => Some(found.result),
            Trial::Pending(_) => None,
        }
    }

    /// The rows without their output, which is cheap enough to do at every change.
    pub fn outline(&self) -> Vec<CheckedCommit> {
        self.rows.iter().map(|row| self.describe(row)).collect()
    }

    pub fn whole(&self) -> Vec<CheckedCommit> {
        let with_output = |row: &Row| match self.trials.get(&row.tree) {
            Some(Trial::Done { found, .. }) => CheckedCommit {
                output: found.output.clone(),
                ..self.describe(row)
            },
            _ => self.describe(row),
        };
        self.rows.iter().map(with_output).collect()
    }

    fn describe(&self, row: &Row) -> CheckedCommit {
        let (cached, activity) = match self.trials.get(&row.tree) {
            Some(Trial::Done { cached, .. }) => (*cached, None),
            Some(Trial::Pending(activity)) => (false, Some(*activity)),
            None => (false, Some(CheckActivity::Waiting)),
        };
        let before = self.decisive(row.originals.as_deref().unwrap_or_default());
        let result = self.result_of(row.tree);
        let is_comparing = match &row.originals {
            Some(originals) => before.is_none() && !originals.is_empty(),
            None => result.is_some_and(CheckResult::is_red),
        };
        CheckedCommit {
            commit: row.commit.clone(),
            result,
            cached,
            before: before.map(|(_, result)| result),
            broken: matches!(before, Some((_, CheckResult::Passed))),
            output: String::new(),
            original: before.map(|(original, _)| original),
            activity: activity.or(is_comparing.then_some(CheckActivity::Comparing)),
        }
    }

    /// The original that says how a commit stood before: any that passed, or else the first once
    /// all are known to be red.
    fn decisive(&self, originals: &[CommitTree]) -> Option<(Id, CheckResult)> {
        let results = originals
            .iter()
            .map(|original| Some((original.commit, self.result_of(original.tree)?)));
        let passed = results
            .clone()
            .flatten()
            .find(|&(_, result)| result == CheckResult::Passed);
        passed.or_else(|| results.collect::<Option<Vec<_>>>()?.first().copied())
    }
}
