//! The `exec` steps that `--exec` adds.

use std::collections::BTreeSet;

use crate::model::Id;
use crate::todo::{Step, folds_next};

/// The steps with each of the commands behind every commit, once its last fixup is in.
pub fn with_execs(steps: Vec<Step>, commands: &[String]) -> Vec<Step> {
    let mut all = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        all.push(step.clone());
        if !commands.is_empty() && step.commits() && !folds_next(&steps[at + 1..]) {
            all.extend(commands.iter().cloned().map(Step::Exec));
        }
    }
    all
}

/// Removes the steps of `commits`, each with the `commands` that were to run on it.
pub fn leave_out(steps: &mut Vec<Step>, commits: &BTreeSet<Id>, commands: &[String]) {
    let mut is_left_out = false;
    steps.retain(|step| {
        is_left_out = match step {
            Step::Exec(command) => is_left_out && commands.contains(command),
            _ => step
                .replays()
                .is_some_and(|commit| commits.contains(&commit)),
        };
        !is_left_out
    });
}
