//! Landing a run whose commits are all made.
//!
//! The journal says where each ref is to go before anything moves. If we are stopped, the refs
//! alone then tell how far the landing came, and `settle_landing` completes it or takes it back.

use std::collections::HashSet;

use super::carried::move_carried_branches;
use super::followers::Follower;
use super::refs::KeptFiles;
use super::refs::{Transaction, TransactionFailure};
use super::restage::restage;
use crate::checkout::{
    PartialCheckout, Room, StashScope, is_disturbed, record_stash, stash_for_checkout,
};
use crate::git::{Head, LocalChanges, LockedRepo, RefUpdate, Refs};
use crate::journal::{Autostash, Event, Phase, Run};
use crate::model::{Remarks, RepoPath, Result};
use crate::rewrite::{RefMove, Series};

pub struct Landing<'a> {
    pub seen: &'a Head,
    /// Every ref of the run, with where it is to go.
    pub moves: Vec<RefMove>,
    /// The reflog message of each series' own branch.
    pub reason: &'a str,
    /// The uncommitted changes, as they were last seen.
    pub local: &'a LocalChanges,
    pub stashing: Stashing<'a>,
    /// Tracked files that are to stay on disk, though the checkout removes them.
    pub stay_local: &'a [RepoPath],
    pub followers: &'a [Follower],
}

/// The changes that `--autostash` covers.
#[derive(Clone, Copy, Default)]
pub struct Stashing<'a> {
    pub paths: &'a [RepoPath],
    /// Those of them that an index flag hides from `git status`.
    pub hidden: &'a [RepoPath],
    /// All of them are to go, since a check or a hook needs a clean working tree. Otherwise only
    /// those in the way go.
    pub clears_all: bool,
}

impl Landing<'_> {
    /// Gives `run` its journal and its backup, and moves its refs. The caller returns what was set
    /// aside, also after a failure that was rolled back.
    pub fn land(&self, repo: &LockedRepo, run: &mut Run) -> Result<(), TransactionFailure> {
        let own_names: HashSet<&str> = run.rewrite().all().map(Series::ref_name).collect();
        let (own, carried): (Vec<RefMove>, Vec<RefMove>) = self
            .moves
            .iter()
            .cloned()
            .partition(|moved| run.kind.moves_any_branch() || own_names.contains(&*moved.name));
        let mut updates: Vec<RefUpdate> = own.iter().map(RefMove::update).collect();
        let checkout = Transaction {
            seen: self.seen,
            updates: &updates,
            reason: self.reason,
            kept_files: KeptFiles::forwards(run),
            followers: self.followers,
        };
        let room = self
            .prepare(repo, run, &checkout)
            .map_err(|failure| TransactionFailure {
                failure,
                is_rolled_back: true,
            })?;
        // The backup of where the refs went comes to exist exactly when they go there.
        updates.extend(run.backups_of_ends(&self.moves));
        Transaction {
            seen: self.seen,
            updates: &updates,
            reason: self.reason,
            kept_files: KeptFiles::forwards(run),
            followers: self.followers,
        }
        .commit(repo, &run.id, &room)?;
        move_carried_and_record(repo, run, self.moves.clone(), &carried).map_err(|failure| {
            TransactionFailure {
                failure,
                is_rolled_back: false,
            }
        })
    }

    /// Writes the journal and the backup, and stashes what has to go. Returns the room that the
    /// checkout still needs.
    fn prepare(&self, repo: &LockedRepo, run: &mut Run, transaction: &Transaction) -> Result<Room> {
        repo.claim(self.moves.iter().map(|moved| &*moved.name))?;
        let Stashing {
            paths,
            hidden,
            clears_all,
        } = self.stashing;
        let target = transaction.target(&repo.refs).or(self.seen.commit);
        let (from, to) = (
            repo.store.tree_of(self.seen.commit)?,
            repo.store.tree_of(target)?,
        );
        let mut must_go = clears_all;
        for path in paths {
            must_go = must_go || is_disturbed(&repo.store, from, to, path)?;
        }
        // The changes are recorded even if they stay in place, in case a hook overwrites them.
        let stash = (!paths.is_empty())
            .then(|| record_stash(repo, self.seen, hidden))
            .transpose()?;
        if let Some(stash) = stash {
            run.set_autostash(Some(Autostash {
                returned: !must_go,
                ..stash
            }));
        }
        let targets = self
            .moves
            .iter()
            .filter_map(|moved| Some((moved.name.clone(), moved.after?)));
        run.record(Event::LandingBegan(targets.collect()));
        run.create_journal(repo)?;
        run.write_backup_refs(repo)?;
        if transaction.target(&repo.refs).is_none() && !must_go {
            return Ok(Room::default());
        }
        let touched = transaction.touched(repo)?;
        let mut room = match stash.zip(target) {
            Some((stash, target)) if must_go => {
                let scope = if clears_all {
                    StashScope::Everything
                } else {
                    StashScope::DisturbedBy(target)
                };
                stash_for_checkout(repo, &run.id, stash.commit, scope, hidden)?;
                Room::now(repo, &touched)?
            }
            _ => {
                let staged = if self.local.staged.is_empty() {
                    from
                } else {
                    repo.worktree.staged_tree(self.seen.commit)?
                };
                Room::find(repo, staged, self.local, &touched)?
            }
        };
        room.keep_on_disk(repo.store.entries_at(from, self.stay_local)?);
        Ok(room)
    }
}

/// Moves the `carried` branches, and notes where every ref was left.
fn move_carried_and_record(
    repo: &LockedRepo,
    run: &mut Run,
    mut moves: Vec<RefMove>,
    carried: &[RefMove],
) -> Result<()> {
    let left_behind = move_carried_branches(repo, carried)?;
    for moved in moves
        .iter_mut()
        .filter(|moved| left_behind.contains(&moved.name))
    {
        moved.after = moved.before;
    }
    run.set_refs_left(moves);
    run.enter(Phase::Ended);
    if left_behind.is_empty() {
        Ok(())
    } else {
        run.write_backup_refs(repo)
    }
}

/// Completes a landing that was interrupted after it had moved a ref, and otherwise puts the files
/// back. The run is `Ended` in the first case. In both it still has to return what it set aside.
pub fn settle_landing(repo: &LockedRepo, run: &mut Run, remarks: &mut Remarks) -> Result<()> {
    let planned = |moved: &RefMove| RefMove {
        after: run.landing_targets().get(&moved.name).copied(),
        ..moved.clone()
    };
    let moves: Vec<RefMove> = run.refs().iter().map(planned).collect();
    let names: Vec<&str> = moves.iter().map(|moved| &*moved.name).collect();
    let (mut has_landed, mut unmoved) = (false, Vec::new());
    for (moved, now) in moves.iter().zip(repo.refs.lookup_all(&names)?) {
        if now == moved.before {
            unmoved.push(moved.clone());
        } else {
            has_landed = has_landed || now == moved.after || reflog_shows_move(&repo.refs, moved)?;
        }
    }
    if has_landed {
        move_carried_and_record(repo, run, moves, &unmoved)?;
        return run.write_backup_refs(repo);
    }
    let head = repo.refs.head()?;
    let checked_out = unmoved
        .iter()
        .find(|moved| Some(&*moved.name) == repo.refs.checked_out(&head));
    if run.kind.moves_any_branch() {
        let updates = Vec::from_iter(unmoved.iter().map(RefMove::update));
        Follower::clear_cut_short(repo, &updates, remarks)?;
    }
    if let Some(restaging) = run.restaging() {
        return checked_out.map_or(Ok(()), |_| {
            restage(repo, head.commit, &restaging.reversed())
        });
    }
    if let Some(target) = checked_out.and_then(|moved| moved.after)
        && repo.store.has_object(target)
    {
        PartialCheckout::towards(repo, head.commit, repo.store.tree_of(target)?)?
            .clear(repo, remarks)?;
    }
    Ok(())
}

/// Whether a ref that somebody has moved on since made this move first.
fn reflog_shows_move(refs: &Refs, moved: &RefMove) -> Result<bool> {
    const REFLOG_DEPTH: usize = 10_000;
    let log = refs.reflog(&moved.name, REFLOG_DEPTH)?;
    let left_at = log
        .iter()
        .position(|entry| Some(entry.id) == moved.before)
        .unwrap_or(log.len());
    Ok(log[..left_at]
        .last()
        .is_some_and(|next| Some(next.id) == moved.after))
}
