//! What a call did, beyond the state that it left.

use schemars::JsonSchema;
use serde::Serialize;

use crate::journal::Run;
use crate::journal::aside::SetAside;
use crate::journal::backup::Saved;
use crate::model::{Check, Remarks, Warning};
use crate::verdict::Verdict;

#[derive(Default)]
pub struct Outcome {
    pub remarks: Remarks,
    pub check: Option<Check>,
    /// The run, if this call ended or closed it.
    pub ended: Option<Run>,
    pub verdict: Option<Verdict>,
    pub set_aside: Vec<SetAside>,
    pub saved: Option<Saved>,
    pub engine: Engine,
}

impl Outcome {
    pub fn with_warnings(warnings: Vec<Warning>) -> Self {
        Self {
            remarks: Remarks {
                warnings,
                ..Remarks::default()
            },
            ..Self::default()
        }
    }
}

/// Who made the commits of one call.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Engine {
    pub in_memory: usize,
    pub by_git: usize,
    /// Why git's sequencer made commits that did not conflict.
    pub why: Option<String>,
}
