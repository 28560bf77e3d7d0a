//! Moving refs by compare-and-swap, with the working tree following and uncommitted changes kept.

use super::stash_advice::StashAdvice;
use crate::git::{Head, LockedRepo, ObjectKind, RefUpdate, Repo};
use crate::journal::{Room, Touched};
use crate::model::{Call, Code, Failure, Id, Next, RepoPath, Result, ShellStep, list};

/// From and to, if one of the updates moves what is checked out.
pub fn switch_of(head: &Head, updates: &[RefUpdate]) -> Option<(Id, Id)> {
    let checked_out = head.branch.as_deref().unwrap_or("HEAD");
    updates
        .iter()
        .find(|update| update.name == checked_out)
        .and_then(|update| update.from.zip(update.to))
}

/// The files first, since that can be repeated, then all refs in one transaction. If somebody has moved HEAD from what
/// was `seen`, the files go back. What is in their way goes aside under `id`.
pub fn land(
    repo: &LockedRepo,
    id: &str,
    seen: &Head,
    updates: &[RefUpdate],
    reason: &str,
) -> Result<()> {
    let Some((from, to)) = switch_of(seen, updates) else {
        return repo
            .refs
            .require_head(seen)
            .and_then(|()| repo.update_refs(updates, reason));
    };
    let mut touched = Touched::between(repo, repo.store.tree_of(from)?, repo.store.tree_of(to)?)?;
    // Git also minds an untracked file at a path that it is to remove.
    touched.written.extend(
        repo.store
            .entries_at(repo.store.tree_of(from)?, &touched.removed)?
            .into_iter()
            .map(|(path, _)| path),
    );
    Room::now(repo, &touched)?.make(repo, id)?;
    repo.refs.require_head(seen)?;
    repo.switch_files(from, to)
        .or_else(|failure| repo.refs.require_head(seen).and(Err(failure)))?;
    let moved = repo
        .refs
        .require_head(seen)
        .and_then(|()| repo.update_refs(updates, reason));
    let now = repo.refs.head()?;
    let is_ours = now.branch == seen.branch && (moved.is_ok() || now == *seen);
    if let Some(commit) = now.commit.filter(|&commit| !is_ours && commit != to) {
        // The files that were switched belong to whatever is checked out now.
        let switched = repo
            .store
            .diff_trees(repo.store.tree_of(from)?, repo.store.tree_of(to)?)?;
        let (theirs, staged) = (
            repo.store.tree_of(commit)?,
            repo.worktree.staged_tree(Some(commit))?,
        );
        let mut edits = Vec::new();
        for change in switched {
            if repo.store.file_at(staged, &change.path)? == change.new {
                edits.push((
                    change.path.clone(),
                    repo.store.file_at(theirs, &change.path)?,
                ));
            }
        }
        let back = repo.store.edit_tree(staged, &edits)?;
        [staged, back]
            .into_iter()
            .try_for_each(|tree| repo.keep(tree, ObjectKind::Tree))?;
        repo.switch_files(staged, back)?;
    }
    moved.or_else(|failure| blame(repo, seen, to, failure))
}

/// The failure of a move of HEAD to `to`, or else that somebody has moved it elsewhere. A git that was interrupted may
/// have made the move all the same.
pub fn blame(repo: &Repo, seen: &Head, to: Id, failure: Failure) -> Result<()> {
    let head = repo.refs.head()?;
    let is_our_move =
        head.commit == Some(to) && (head.branch.is_none() || head.branch == seen.branch);
    if is_our_move {
        Err(failure)
    } else {
        repo.refs.require_head(seen).and(Err(failure))
    }
}

/// The uncommitted changes that a switch from one commit to another would overwrite.
#[derive(Default)]
pub struct InTheWay {
    pub paths: Vec<RepoPath>,
    /// Those of them that an index flag hides.
    pub hidden: Vec<RepoPath>,
}

impl InTheWay {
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
            " `git status` hides some: `git update-index` with --no-skip-worktree or --no-assume-unchanged shows them."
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
