use serde::{Deserialize, Serialize};

use super::{Code, Entry, Id, RepoPath};

/// One version of one file that the caller stood behind at a stop. It excuses that version and no
/// later one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Accepted {
    /// The original commit of the step, where the operation has one.
    pub commit: Option<Id>,
    pub path: RepoPath,
    /// None for a deletion.
    pub entry: Option<Entry>,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// `resolve --adapt`.
    Adapted,
    /// A sync kept both versions.
    Sibling,
    /// `--allow`.
    Waived(Code),
}
