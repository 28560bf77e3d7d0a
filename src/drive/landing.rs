//! Moving refs by compare-and-swap, with the working tree following and uncommitted changes kept.

use super::debris::Debris;
use crate::{
    git::{Head, RefUpdate, Repo},
    journal::{Room, Touched},
    model::{Call, Code, Failure, Id, Next, Result, list},
};

/// From and to, if one of the updates moves what is checked out.
pub fn switch_of(head: &Head, updates: &[RefUpdate]) -> Option<(Id, Id)> {
    let checked_out = head.branch.as_deref().unwrap_or("HEAD");
    updates.iter().find(|update| update.name == checked_out).and_then(|update| update.from.zip(update.to))
}

/// The files first, since that can be repeated, then all refs in one transaction. If somebody has moved HEAD from what
/// was `seen`, the files go back. What is in their way goes aside under `id`.
pub fn land(repo: &Repo, id: &str, seen: &Head, updates: &[RefUpdate], reason: &str) -> Result<()> {
    let Some((from, to)) = switch_of(seen, updates) else {
        return repo.require_head(seen).and_then(|()| repo.update_refs(updates, reason));
    };
    let mut touched = Touched::between(repo, repo.tree_of(from)?, repo.tree_of(to)?)?;
    // Git also minds an untracked file at a path that it is to remove.
    touched.written.extend(repo.entries_at(repo.tree_of(from)?, &touched.removed)?.into_iter().map(|(path, _)| path));
    Room::now(repo, &touched)?.make(repo, id)?;
    repo.require_head(seen)?;
    repo.switch_files(from, to).or_else(|failure| repo.require_head(seen).and(Err(failure)))?;
    let moved = repo.require_head(seen).and_then(|()| repo.update_refs(updates, reason));
    let now = repo.head()?;
    let is_ours = now.branch == seen.branch && (moved.is_ok() || now == *seen);
    if let Some(commit) = now.commit.filter(|&commit| !is_ours && commit != to) {
        // The files that were switched belong to whatever is checked out now.
        let switched = repo.diff_trees(repo.tree_of(from)?, repo.tree_of(to)?)?;
        let (theirs, staged) = (repo.tree_of(commit)?, repo.staged_tree(Some(commit))?);
        let mut edits = Vec::new();
        for change in switched {
            if repo.file_at(staged, &change.path)? == change.new {
                edits.push((change.path.clone(), repo.file_at(theirs, &change.path)?));
            }
        }
        let back = repo.edit_tree(staged, &edits)?;
        [staged, back].into_iter().try_for_each(|tree| repo.keep(tree, crate::git::Kind::Tree))?;
        repo.switch_files(staged, back)?;
    }
    moved.or_else(|failure| repo.require_head(seen).and(Err(failure)))
}

/// `again` is the call to repeat once they are stashed.
pub fn refuse_changes_in_the_way(repo: &Repo, from: Id, to: Id, debris: &Debris, again: Call) -> Result<()> {
    let (changes, staged) = (repo.local_changes()?, repo.staged_tree(Some(from))?);
    let hidden = repo.hidden_edits(staged, &repo.index_flags()?)?;
    let mut in_the_way = Vec::new();
    for change in repo.diff_trees(repo.tree_of(from)?, repo.tree_of(to)?)? {
        let is_there = debris.has(&change.path) || repo.file_at(staged, &change.path)? == change.new;
        if !is_there && [&changes.staged, &changes.unstaged, &hidden].iter().any(|paths| paths.contains(&change.path)) {
            in_the_way.push(change.path);
        }
    }
    if in_the_way.is_empty() {
        return Ok(());
    }
    let unhide = match in_the_way.iter().any(|path| hidden.contains(path)) {
        true => {
            " `git status` hides some: `git update-index` with --no-skip-worktree or --no-assume-unchanged shows them."
        }
        false => "",
    };
    let message = format!(
        "Going back would overwrite your uncommitted changes to {}.{unhide} Put them away with `git stash` first.",
        list(&in_the_way)
    );
    let shows =
        ["--no-skip-worktree", "--no-assume-unchanged"].into_iter().filter(|_| !unhide.is_empty()).map(|flag| {
            let paths = in_the_way.iter().filter(|path| hidden.contains(path)).map(|path| path.bytes());
            Next::git([b"update-index", flag.as_bytes(), b"--"].into_iter().chain(paths))
        });
    let failure = Failure::new(Code::DirtyWorktree, message).fact("paths", &in_the_way);
    Err(failure.steps(shows).next(Next::git(["stash"])).next(again))
}
