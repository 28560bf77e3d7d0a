//! How a run is to be carried out, beyond its steps.

use serde::{Deserialize, Serialize};

use crate::todo::{Action, Step, chain_start};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunOptions {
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

impl RunOptions {
    /// Whether the commit that the step at `at` makes, or folds into, has to pass the check.
    pub fn checks_step(&self, steps: &[Step], at: usize) -> bool {
        match self.check.as_ref().map(|plan| plan.mode) {
            None | Some(CheckMode::Observe) => false,
            Some(CheckMode::EveryCommit) => chain_start(&steps[..=at]).is_some(),
            Some(CheckMode::EditsOnly) => chain_start(&steps[..=at]).is_some_and(|start| {
                let mut chain = steps[start..]
                    .iter()
                    .enumerate()
                    .take_while(|(offset, step)| *offset == 0 || !step.commits() || step.folds());
                chain.any(|(_, step)| {
                    step.wants_stop()
                        || *step == Step::Break
                        || matches!(step.action(), Some(Action::Squash | Action::FixupMessage))
                })
            }),
        }
    }
}
