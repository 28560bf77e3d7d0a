//! The settings that `includeIf "onbranch:..."` gives the branch being rebased.
//!
//! A rebase detaches HEAD, and a git process that starts after that no longer sees them. Plain git
//! is one process that began on the branch. We start many, so we hand the settings to each.

use std::path::Path;

use super::command::Git;

#[derive(Clone, Default)]
pub(super) struct BranchSettings(pub Vec<(String, String)>);

impl BranchSettings {
    /// Whether there are any, and a rebase has detached HEAD in this git directory.
    pub fn apply_in(&self, git_dir: &Path) -> bool {
        !self.0.is_empty() && git_dir.join("rebase-merge").exists()
    }

    /// Through the environment, where `-c` still wins over them and `ps` does not show them.
    pub fn pin(&self, git: Git) -> Git {
        if self.0.is_empty() {
            return git;
        }
        let first: usize = std::env::var("GIT_CONFIG_COUNT")
            .ok()
            .and_then(|count| count.parse().ok())
            .unwrap_or(0);
        let git = git.env(
            "GIT_CONFIG_COUNT",
            first.saturating_add(self.0.len()).to_string(),
        );
        self.0
            .iter()
            .zip(first..=usize::MAX)
            .fold(git, |git, ((key, value), number)| {
                git.env(&format!("GIT_CONFIG_KEY_{number}"), key)
                    .env(&format!("GIT_CONFIG_VALUE_{number}"), value)
            })
    }
}
