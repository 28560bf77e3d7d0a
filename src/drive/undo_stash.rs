//! The uncommitted changes that an undo takes along. They become the run's autostash, and come back
//! as any other.

use super::outcome::Outcome;
use super::{ending, latest_run};
use crate::checkout::{BlockingChanges, Stash, StashScope, record_stash, stash_for_checkout};
use crate::git::{Head, LockedRepo, Repo};
use crate::journal::{self, Autostash, Run, backup};
use crate::model::{Id, RepoPath, Result};
use crate::sequencer::{Operation, Situation};

/// The run's own stash, whose return has left a conflict. It fits again once the run is undone.
pub struct ConflictedStash {
    /// What merging it has written. Any other change is the user's, and stays.
    pub written: Vec<RepoPath>,
    /// Without the files that came back and have been edited since.
    pub owed: Autostash,
}

impl ConflictedStash {
    pub fn of(repo: &LockedRepo, commit: Id, head: Id) -> Result<Self> {
        let (stash, head) = (Stash::read(&repo.store, commit)?, repo.store.tree_of(head)?);
        let (undisturbed, contested) = stash.undisturbed_and_contested(&repo.store, head)?;
        // A rename takes a change to another path.
        let merged = repo.store.diff_trees(
            head,
            repo.store
                .merge(repo.store.replay_sides(commit, head)?)?
                .tree,
        )?;
        let merged = merged
            .into_iter()
            .map(|change| change.path)
            .filter(|path| !undisturbed.contains(path));
        let written = merged
            .chain(repo.worktree.unmerged()?.into_iter().map(|file| file.path))
            .chain(contested.clone())
            .collect();

        let edited = repo.store.diff_trees(
            stash.working,
            repo.worktree
                .with_working_files(stash.working, &undisturbed)?,
        )?;
        let changed = repo.worktree.local_changes()?.paths();
        let is_edited = |path: &RepoPath| {
            changed.contains(path) && edited.iter().any(|change| change.path == *path)
        };
        let (edited, unedited): (Vec<_>, Vec<_>) = undisturbed.into_iter().partition(is_edited);
        let commit = if edited.is_empty() {
            commit
        } else {
            stash.narrowed(repo, &[unedited, contested].concat())?
        };
        Ok(Self {
            written,
            owed: Autostash {
                commit,
                with_git: false,
                returned: false,
                conflicted: false,
            },
        })
    }
}

/// The latest run, if the conflict that no operation recorded is that of its stash.
pub fn run_with_unmerged_stash(repo: &Repo, situation: &Situation) -> Option<Run> {
    let run = (situation.operation == Some(Operation::Unknown))
        .then(|| latest_run(&repo.env, &situation.head))??;
    let stashed = repo
        .store
        .changes_of(run.autostash().filter(|stash| stash.conflicted)?.commit)
        .ok()?;
    stashed
        .iter()
        .any(|change| situation.index.unmerged.contains(&change.path))
        .then_some(run)
}

/// Stashes the changes for a switch between two commits. Returns whether it did: an earlier stash
/// has to go back first, and that may leave a conflict.
pub fn put_away(
    repo: &LockedRepo,
    run: &mut Run,
    head: &Head,
    (from, to): (Id, Id),
    outcome: &mut Outcome,
) -> Result<bool> {
    if run.autostash().is_some_and(|earlier| !earlier.returned) {
        ending::give_back(repo, run, outcome)?;
        if !repo.worktree.unmerged()?.is_empty() {
            return Ok(false);
        }
    }
    if let Some(earlier) = run.autostash().filter(|earlier| earlier.conflicted) {
        repo.set_refs(&[(
            backup::saved_ref(&journal::new_id(repo)?, "autostash"),
            earlier.commit,
        )])?;
    }
    let hidden = BlockingChanges::find(repo, from, to, |_| false)?.hidden;
    let stash = record_stash(repo, head, &hidden)?;
    run.set_autostash(Some(stash));
    run.write_backup_refs(repo)?;
    run.save(repo)?;

    stash_for_checkout(
        repo,
        &run.id,
        stash.commit,
        StashScope::DisturbedBy(to),
        &hidden,
    )
    .map(|()| true)
}
