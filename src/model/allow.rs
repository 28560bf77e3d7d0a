use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Code, Id};

/// The waivers given with one call: each a code, for one commit or for all that it now applies to.
#[derive(Clone, Debug, Default)]
pub struct Allow(pub Vec<(Code, Option<Id>)>);

impl Allow {
    /// Whether an instance of `code` is waived. `commits` are the names it goes by: a commit before
    /// and after it was replayed, or none.
    pub fn covers(&self, code: Code, commits: &[Id]) -> bool {
        code.is_waivable()
            && self.0.iter().any(|&(waived, only)| {
                waived == code && only.is_none_or(|only| commits.contains(&only))
            })
    }
}

/// One instance of a refusal or a finding that was waived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Waiver {
    pub code: Code,
    pub commit: Option<Id>,
}
