//! How a run is to be carried out, beyond its steps.

use serde::{Deserialize, Serialize};

use crate::model::Audience;
use crate::sequencer::RebaseOptions;
use crate::todo::{Action, Step, chain_start};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunOptions {
    pub check: Option<CheckPlan>,
    pub sequencer_only: bool,
    pub auto_resolve: bool,
    pub reuse: bool,
    pub resolve_once: bool,
    /// The run edits its todo and its messages in an editor, where a person drives it.
    pub is_interactive: bool,
    pub empty: WhenEmpty,
    /// Under `--rebase-merges`, a side branch that forks below the base goes onto it too.
    pub moves_cousins: bool,
    pub git: RebaseOptions,
    /// Every message is to get trailers. These last three sum up `git`, which older journals lack.
    pub rewrites_messages: bool,
    /// Every author date is to be reset.
    pub rewrites_dates: bool,
    /// Git is to merge in another way than its default, as by `-X`.
    pub own_strategy: bool,
}

/// What becomes of a commit that merges cleanly and then has nothing left to change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WhenEmpty {
    Drop,
    Keep,
    #[default]
    Stop,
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
    /// Those of a run that has only these options of git's.
    pub fn of(git: RebaseOptions) -> Self {
        Self {
            rewrites_messages: git.rewrite_messages(),
            rewrites_dates: git.reset_author_date,
            own_strategy: git.change_merges(),
            git,
            ..Self::default()
        }
    }

    /// Whether a reword or a squash opens an editor for this caller. Any other gets a stop for a
    /// reword, and the joined messages for a squash.
    pub fn edits_messages_for(&self, audience: &Audience) -> bool {
        self.is_interactive && audience.is_person
    }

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
