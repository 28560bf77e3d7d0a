//! Advising `git stash`, for the few places where we cannot put the user's changes away ourselves.
//!
//! A stash holds what `git add` makes of a file, so it loses what a filter strips and evens out
//! mixed line ends. The advice therefore begins with a copy of each file that would not come back
//! the same.

use crate::git::{Environment, Repo};
use crate::model::{Next, RepoPath, Result, ShellStep, list};

pub struct StashAdvice {
    /// A sentence, after a space, that names the files to copy. It is empty if there are none.
    pub remark: String,
    pub steps: Vec<Next>,
}

impl StashAdvice {
    /// For all that `git status` shows, and the `hidden` edits that the user is told to reveal
    /// first.
    pub fn for_local_changes(repo: &Repo, hidden: &[RepoPath]) -> Result<Self> {
        let mut changed = [&repo.worktree.local_changes()?.paths(), hidden].concat();
        changed.sort();
        changed.dedup();
        let altered = repo.worktree.altered_by_a_stash(&changed)?;
        let mut steps: Vec<Next> = altered
            .iter()
            .map(|path| copy_beside(&repo.env, path))
            .collect();
        steps.push(Next::Shell(ShellStep::Stash));
        let remark = if altered.is_empty() {
            String::new()
        } else {
            format!(
                " Neither a commit nor a stash keeps {} byte for byte, so make a copy first.",
                list(&altered)
            )
        };
        Ok(Self { remark, steps })
    }
}

/// The command that copies a file to a name that is still free.
fn copy_beside(env: &Environment, path: &RepoPath) -> Next {
    let mut copy = [path.bytes(), b".orig"].concat();
    while RepoPath::new(copy.clone())
        .under(&env.root)
        .symlink_metadata()
        .is_ok()
    {
        copy.extend(b".orig");
    }
    Next::Shell(ShellStep::CopyFile {
        from: path.clone(),
        to: RepoPath::new(copy),
    })
}
