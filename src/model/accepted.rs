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
    /// `resolve --run` had a command write the file.
    Generated,
    /// `--resolve-once` took the file from the final tree.
    Derived,
    /// `--allow`.
    Waived(Code),
}

impl Accepted {
    /// Whether it lets `code` pass for this version of this file.
    pub fn excuses(&self, code: Code, path: &RepoPath, entry: Option<Entry>) -> bool {
        let is_reason = match self.reason {
            Reason::Adapted => code == Code::UnexplainedChange,
            Reason::Sibling | Reason::Generated | Reason::Derived => true,
            Reason::Waived(waived) => waived == code,
        };
        is_reason && self.path == *path && self.entry == entry
    }

    /// The same version, for the step of another commit.
    pub fn at(self, commit: Option<Id>) -> Self {
        Self { commit, ..self }
    }
}
