//! The results of a command of the user's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::commit::CommitRef;
use super::id::Id;

/// One run of a check command or an `exec` step.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub command: String,
    pub ok: bool,
    /// The end of what it printed.
    pub output: String,
}

/// What `check` found for one tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CheckResult {
    Passed,
    Failed,
    TimedOut,
}

impl CheckResult {
    /// Whether the command has failed or timed out.
    pub fn is_red(self) -> bool {
        self != Self::Passed
    }
}

/// One row of the table of `check`.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct CheckedCommit {
    #[serde(flatten)]
    pub commit: CommitRef,
    /// Null if the call was interrupted first.
    pub result: Option<CheckResult>,
    /// The result is that of an earlier call.
    pub cached: bool,
    /// The result of its original. Null if it passed, or has none.
    pub before: Option<CheckResult>,
    /// It passed before, and does not now.
    pub broken: bool,
    /// The end of what the command printed.
    pub output: String,
    /// The commit that `before` is of.
    pub original: Option<Id>,
    #[serde(skip)]
    pub activity: Option<CheckActivity>,
}

impl CheckedCommit {
    pub fn is_red(&self) -> bool {
        self.result.is_some_and(CheckResult::is_red)
    }
}

/// What is being done for a row that is not complete yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckActivity {
    Waiting,
    SettingUp,
    Running,
    /// It is red, and its original has no result yet.
    Comparing,
}
