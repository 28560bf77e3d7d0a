//! The uncommitted changes that stand in the way of a checkout, and refusing it for them.

use super::stash_advice::StashAdvice;
use crate::git::Repo;
use crate::model::{Call, Code, Failure, Id, Next, RepoPath, Result, ShellStep, list};

/// The uncommitted changes that a switch from one commit to another would overwrite.
#[derive(Default)]
pub struct BlockingChanges {
    pub paths: Vec<RepoPath>,
    /// Those of them that an index flag hides.
    pub hidden: Vec<RepoPath>,
}

impl BlockingChanges {
    pub fn find(
        repo: &Repo,
        from: Id,
        to: Id,
        is_expendable: impl Fn(&RepoPath) -> bool,
    ) -> Result<Self> {
        let (changes, staged) = (
            repo.worktree.local_changes()?,
            repo.worktree.staged_tree(Some(from))?,
        );
        let (mut hidden, mut paths) = (
            repo.worktree
                .hidden_edits(staged, &repo.worktree.index_flags()?)?,
            Vec::new(),
        );
        for change in repo
            .store
            .diff_trees(repo.store.tree_of(from)?, repo.store.tree_of(to)?)?
        {
            let is_there = is_expendable(&change.path)
                || repo.store.file_at(staged, &change.path)? == change.new;
            if !is_there
                && [&changes.staged, &changes.unstaged, &hidden]
                    .iter()
                    .any(|paths| paths.contains(&change.path))
            {
                paths.push(change.path);
            }
        }
        hidden.retain(|path| paths.contains(path));
        Ok(Self { paths, hidden })
    }

    /// Refuses if there are any. `way_on` says what the `steps` do.
    pub fn refuse(&self, way_on: &str, steps: impl IntoIterator<Item = Next>) -> Result<()> {
        if self.paths.is_empty() {
            return Ok(());
        }
        let message = format!(
            "Going back would overwrite your uncommitted changes to {}.{} {way_on}",
            list(&self.paths),
            hidden_remark(&self.hidden)
        );
        Err(Failure::new(Code::DirtyWorktree, message)
            .fact("paths", &self.paths)
            .steps(steps))
    }

    /// For where we cannot stash them ourselves. `again` is the call to repeat.
    pub fn refuse_until_stashed(&self, repo: &Repo, again: Call) -> Result<()> {
        if self.paths.is_empty() {
            return Ok(());
        }
        let stash = StashAdvice::for_local_changes(repo, &self.hidden)?;
        let steps = unhide(&self.hidden)
            .into_iter()
            .chain(stash.steps)
            .chain([again.into()]);
        self.refuse(
            &format!(
                "Commit them, or put them away with `git stash` first.{}",
                stash.remark
            ),
            steps,
        )
    }
}

/// A sentence, after a space, for files whose edits an index flag hides.
pub fn hidden_remark(hidden: &[RepoPath]) -> &'static str {
    match hidden {
        [] => "",
        _ => {
            " `git status` hides some: `git update-index` with --no-skip-worktree or \
             --no-assume-unchanged shows them."
        }
    }
}

/// The commands that show them.
pub fn unhide(hidden: &[RepoPath]) -> Vec<Next> {
    if hidden.is_empty() {
        return Vec::new();
    }
    vec![
        Next::Shell(ShellStep::ClearSkipWorktree(hidden.to_vec())),
        Next::Shell(ShellStep::ClearAssumeUnchanged(hidden.to_vec())),
    ]
}
