//! One move of refs and files.

use super::followers::Follower;
use super::restage::restage;
use crate::checkout::{PartialCheckout, Room, Touched};
use crate::git::Repo;
use crate::git::{Head, LockedRepo, ObjectKind, RefUpdate, Refs};
use crate::journal::Run;
use crate::model::{Failure, Id, Result};
use crate::rewrite::Restaging;

pub struct Transaction<'a> {
    /// HEAD as the caller saw it. Nothing moves if it has changed since.
    pub seen: &'a Head,
    pub updates: &'a [RefUpdate],
    /// The message for the reflogs.
    pub reason: &'a str,
    /// For a move that the working files are not to follow.
    pub kept_files: Option<KeptFiles>,
    /// The other worktrees that have one of the branches checked out.
    pub followers: &'a [Follower],
}

/// The files stay while the branch moves, so that the difference becomes uncommitted work, or
/// ceases to be that.
pub struct KeptFiles {
    /// The commit whose files they are. If the branch has moved on from it, they first go back
    /// there.
    pub of: Id,
    pub restaging: Restaging,
}

impl KeptFiles {
    /// For landing a run or redoing it, if it moves uncommitted work.
    pub fn forwards(run: &Run) -> Option<Self> {
        Some(Self {
            of: run.series().old_tip,
            restaging: run.restaging()?.clone(),
        })
    }

    /// For undoing such a run.
    pub fn backwards(run: &Run) -> Option<Self> {
        Some(Self {
            of: run.new_tip()?,
            restaging: run.restaging()?.reversed(),
        })
    }
}

pub struct TransactionFailure {
    pub failure: Failure,
    /// No ref has moved, and the files are back as they were.
    pub is_rolled_back: bool,
}

impl From<TransactionFailure> for Failure {
    fn from(failed: TransactionFailure) -> Self {
        failed.failure
    }
}

impl Transaction<'_> {
    /// The commit to check out, if one of the updates moves HEAD.
    pub fn target(&self, refs: &Refs) -> Option<Id> {
        let head = self.new_head(refs)?;
        Some(self.kept_files.as_ref().map_or(head, |kept| kept.of))
    }

    fn new_head(&self, refs: &Refs) -> Option<Id> {
        let checked_out = refs.checked_out(self.seen)?;
        self.updates
            .iter()
            .find(|update| update.name == checked_out)?
            .to
    }

    /// The paths that the checkout changes.
    pub fn touched(&self, repo: &Repo) -> Result<Touched> {
        let Some(target) = self.target(&repo.refs) else {
            return Ok(Touched::default());
        };
        Touched::by_switch(&repo.store, self.seen.commit, target)
    }

    /// Moves the files first, since that can be repeated or taken back, and then the refs.
    ///
    /// `room` must be that of `touched`, and is set aside under `id`. An uncommitted change in the
    /// way makes it fail, and any other is left alone.
    pub fn commit(
        &self,
        repo: &LockedRepo,
        id: &str,
        room: &Room,
    ) -> Result<(), TransactionFailure> {
        let unbegun = |failure| TransactionFailure {
            failure,
            is_rolled_back: true,
        };
        repo.claim(self.updates.iter().map(|update| &*update.name))
            .map_err(unbegun)?;
        room.make(repo, id)
            .and_then(|()| repo.refs.require_head(self.seen))
            .map_err(unbegun)?;
        let moved = self
            .followers
            .iter()
            .try_for_each(Follower::switch_files)
            .map_err(unbegun)
            .and_then(|()| self.move_files_and_refs(repo));
        moved.map_err(|failed| TransactionFailure {
            is_rolled_back: failed.is_rolled_back
                && self
                    .followers
                    .iter()
                    .try_for_each(Follower::return_files)
                    .is_ok(),
            ..failed
        })
    }

    fn move_files_and_refs(&self, repo: &LockedRepo) -> Result<(), TransactionFailure> {
        let Some(target) = self.target(&repo.refs) else {
            return repo
                .update_refs(self.updates, self.reason)
                .map_err(|failure| TransactionFailure {
                    failure,
                    is_rolled_back: self.no_ref_moved(&repo.refs),
                });
        };
        let from = self.seen.commit.unwrap_or(repo.store.empty_tree());
        let is_same = repo.store.tree_of(self.seen.commit).ok() == repo.store.tree_of(target).ok();
        if !is_same && let Err(failure) = repo.switch_files(from, target) {
            let failure = repo.refs.require_head(self.seen).err().unwrap_or(failure);
            return Err(TransactionFailure {
                failure,
                is_rolled_back: self.clear_partial_checkout(repo, target).is_ok(),
            });
        }
        let restaging = self.kept_files.as_ref().map(|kept| &kept.restaging);
        let moved = restaging
            .map_or(Ok(()), |restaging| {
                restage(repo, self.seen.commit, restaging)
            })
            .and_then(|()| repo.refs.require_head(self.seen))
            .and_then(|()| repo.update_refs(self.updates, self.reason));
        match moved {
            // A branch that somebody checked out just before it moved must not be left with our
            // files.
            Ok(())
                if repo
                    .refs
                    .head()
                    .is_ok_and(|now| now.branch != self.seen.branch) =>
            {
                self.return_files(repo, target)
                    .map_err(|failure| TransactionFailure {
                        failure,
                        is_rolled_back: false,
                    })
            }
            Ok(()) => Ok(()),
            Err(failure) => Err(TransactionFailure {
                failure: repo.refs.explain_failed_move(
                    self.seen,
                    self.new_head(&repo.refs).unwrap_or(target),
                    failure,
                ),
                is_rolled_back: self.no_ref_moved(&repo.refs)
                    && self.return_files(repo, target).is_ok(),
            }),
        }
    }

    /// For a transaction whose opposite was cut short. That may have moved the index and not the
    /// branch, so that this one has only the index to move.
    pub fn settle_index(&self, repo: &LockedRepo) -> Result<()> {
        match (&self.kept_files, self.new_head(&repo.refs)) {
            (Some(kept), None) => restage(repo, self.seen.commit, &kept.restaging),
            _ => Ok(()),
        }
    }

    fn no_ref_moved(&self, refs: &Refs) -> bool {
        let names: Vec<&str> = self.updates.iter().map(|update| &*update.name).collect();
        let has_moved =
            |(update, now): (&RefUpdate, Option<Id>)| now == update.to && now != update.from;
        refs.lookup_all(&names)
            .is_ok_and(|now| !self.updates.iter().zip(now).any(has_moved))
    }

    fn clear_partial_checkout(&self, repo: &LockedRepo, target: Id) -> Result<()> {
        if repo.refs.head()? != *self.seen {
            return Ok(());
        }
        let tree = repo.store.tree_of(target)?;
        PartialCheckout::towards(repo, self.seen.commit, tree)?.clear_own(repo, tree)
    }

    /// Gives the files that were switched to `target` back to whatever is checked out now.
    fn return_files(&self, repo: &LockedRepo, target: Id) -> Result<()> {
        let (store, now) = (&repo.store, repo.refs.head()?.commit);
        if let Some(kept) = &self.kept_files {
            restage(repo, now, &kept.restaging.reversed())?;
        }
        let (wanted, staged) = (store.tree_of(now)?, repo.worktree.staged_tree(now)?);
        let mut edits = Vec::new();
        for change in store.diff_trees(store.tree_of(self.seen.commit)?, store.tree_of(target)?)? {
            if store.file_at(staged, &change.path)? == change.new {
                let entry = store.file_at(wanted, &change.path)?;
                edits.push((change.path, entry));
            }
        }
        if edits.is_empty() {
            return Ok(());
        }
        let back = store.edit_tree(staged, &edits)?;
        repo.keep_all([staged, back], ObjectKind::Tree)?;
        repo.switch_files(staged, back)
    }
}
