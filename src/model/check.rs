//! The result of a command of the user's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One run of a check command or an `exec` step.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Check {
    pub command: String,
    pub ok: bool,
    /// The end of what it printed.
    pub output: String,
}
