//! Reading the messages of a reflog.

use crate::model::Id;

pub const COPIED: &str = "Branch: copied";

/// How a branch came to a commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// The commit was made on it.
    Commit,
    Amend,
    Pick,
    /// From its own copy on a remote.
    Fetch,
    /// A remote-tracking branch, by a push from here.
    Push,
    /// By a rebase, which may say where it landed, or by a tool that does not say what it did.
    Rewrite {
        onto: Option<Id>,
    },
    /// The branch was created at a commit that was there already.
    Creation(StartPoint),
    /// It was moved to a commit that was there already.
    Reset,
}

/// How the commit was named at which a branch was created.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartPoint {
    /// As by `git checkout -b`, which is how work on top of another branch begins.
    Head,
    /// Such as `topic~2`, so that another branch went further even then.
    Ancestor,
    Other,
}

impl Arrival {
    pub(super) const UNEXPLAINED: Self = Self::Rewrite { onto: None };

    /// Reads a message in the reflog of the branch `name`, which has no `refs/heads/`.
    pub(super) fn of(message: &str, name: &str) -> Self {
        let (action, detail) = message.split_once(": ").unwrap_or((message, ""));
        let is_own_copy =
            |source: &str| source.contains("@{u") || source.ends_with(&format!("/{name}"));
        let is_fast_forward = detail.ends_with("Fast-forward");
        match action.split(' ').next().unwrap_or_default() {
            _ if action.ends_with("(finish)") => Self::Rewrite {
                onto: detail
                    .rsplit_once(" onto ")
                    .and_then(|(_, onto)| Id::parse(onto)),
            },
            _ if message.starts_with(COPIED) => Self::Creation(StartPoint::Head),
            _ if action == "commit (amend)" => Self::Amend,
            _ if action.contains("cherry-pick") => Self::Pick,
            "clone" | "fetch" => Self::Fetch,
            "pull" | "rebase-safe" if is_fast_forward => Self::Fetch,
            "merge" if is_fast_forward && is_own_copy(action) => Self::Fetch,
            "merge" if is_fast_forward => Self::Reset,
            "commit" | "revert" | "am" | "merge" | "pull" => Self::Commit,
            "branch" | "reset" if is_own_copy(detail) => Self::Fetch,
            "branch" if detail.starts_with("Created") => Self::Creation(match detail {
                "Created from HEAD" => StartPoint::Head,
                _ if detail.contains(['~', '^']) => StartPoint::Ancestor,
                _ => StartPoint::Other,
            }),
            "checkout" => Self::Creation(StartPoint::Head),
            "branch" | "reset" => Self::Reset,
            _ => Self::UNEXPLAINED,
        }
    }

    /// Whether the commit is the branch's own work.
    pub fn is_own_work(self) -> bool {
        matches!(
            self,
            Self::Commit | Self::Amend | Self::Pick | Self::Fetch | Self::Push
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reflog_message_says_how_the_branch_came_to_a_commit() {
        let sha = "1234567890123456789012345678901234567890";
        let rebase = format!("pull --rebase (finish): refs/heads/a onto {sha}");
        for (message, arrival) in [
            ("commit: reset: moving to origin/a", Arrival::Commit),
            ("commit: Fast-forward", Arrival::Commit),
            ("commit (amend): Add a parser", Arrival::Amend),
            (
                "merge b: Merge made by the 'ort' strategy.",
                Arrival::Commit,
            ),
            ("merge b: Fast-forward", Arrival::Reset),
            ("merge origin/a: Fast-forward", Arrival::Fetch),
            ("pull --ff-only: Fast-forward", Arrival::Fetch),
            ("branch: Created from refs/remotes/origin/a", Arrival::Fetch),
            (
                "branch: Created from origin/b",
                Arrival::Creation(StartPoint::Other),
            ),
            (
                "branch: Created from HEAD",
                Arrival::Creation(StartPoint::Head),
            ),
            ("reset: moving to HEAD~1", Arrival::Reset),
            ("reset: moving to @{upstream}", Arrival::Fetch),
            (
                &rebase,
                Arrival::Rewrite {
                    onto: Id::parse(sha),
                },
            ),
            ("", Arrival::UNEXPLAINED),
        ] {
            assert_eq!(Arrival::of(message, "a"), arrival, "{message}");
        }
    }
}
