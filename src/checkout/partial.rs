//! What a checkout leaves when it is cut short: files already written, half written or removed,
//! with HEAD where it was.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use crate::git::{LockedRepo, Repo, Store};
use crate::journal::backup::{Saved, forget_with_backup};
use crate::journal::{self, exact_files};
use crate::model::{Entry, Id, Mode, Remarks, RepoPath, Result, Warning};
use crate::sequencer::{Block, Discarding, Situation, Stop};
use crate::todo::Step;

/// The paths, each with what was there before. A file that somebody has edited since is not among
/// them.
#[derive(Default)]
pub struct PartialCheckout(BTreeMap<RepoPath, Option<Entry>>);

impl PartialCheckout {
    /// Of a step of the rebase under way.
    pub fn of(repo: &Repo, situation: &Situation) -> Result<Self> {
        let (Some(rebase), Some(head)) = (situation.active_rebase(), situation.head.commit) else {
            return Ok(Self::default());
        };
        let own_tree = rebase.note.step.as_ref().and_then(|note| note.own_tree);
        if let (Stop::Blocked(Block::StepNotMade), Some(tree)) = (&situation.stop, own_tree) {
            return Self::towards(repo, head, tree);
        }
        let target = match (&situation.stop, &rebase.note.handover) {
            (Stop::Blocked(Block::CutShort(Discarding::Back)), _)
            | (Stop::Blocked(Block::Halted), Some(_)) => rebase.jump,
            (Stop::Blocked(Block::CutShort(Discarding::Abort)), _) => Some(rebase.orig_head),
            // A skip resets from the index, which may lack files that HEAD has.
            (Stop::Blocked(Block::CutShort(Discarding::Skip)), _) => {
                let target = repo.store.tree_of(rebase.before.unwrap_or(head))?;
                let mut partial = Self::between(
                    repo,
                    Some(head),
                    repo.worktree.staged_tree(Some(head))?,
                    target,
                )?;
                partial
                    .0
                    .retain(|path, old| old.is_none() && !situation.index.unmerged.contains(path));
                return Ok(partial);
            }
            (Stop::Blocked(Block::HalfStarted), Some(handover)) if handover.begins => {
                handover.checkout
            }
            (Stop::Blocked(Block::StepNotMade), Some(_)) => match rebase.current() {
                Some(Step::Reset(_)) => {
                    Some(rebase.position_after(&repo.refs, rebase.done.len())?.commit)
                }
                Some(Step::Merge(merge)) => {
                    let labels: Vec<String> = merge
                        .parents
                        .iter()
                        .map(|name| format!("refs/rewritten/{name}"))
                        .collect();
                    let other = labels
                        .first()
                        .map(|label| repo.refs.lookup(label))
                        .transpose()?
                        .flatten();
                    let merged = other
                        .map(|other| repo.store.merge_commits(head, other))
                        .transpose()?;
                    return merged.map_or(Ok(Self::default()), |merged| {
                        Self::towards(repo, head, merged.tree)
                    });
                }
                _ => {
                    let merged = situation.merge(repo)?;
                    return merged.map_or(Ok(Self::default()), |(_, merged)| {
                        Self::towards(repo, head, merged.tree)
                    });
                }
            },
            _ => None,
        };
        target.map_or(Ok(Self::default()), |target| {
            Self::towards(repo, head, repo.store.tree_of(target)?)
        })
    }

    /// Of a checkout that was to take the files from the commit `head` to `tree`.
    pub fn towards(repo: &Repo, head: impl Into<Option<Id>>, tree: Id) -> Result<Self> {
        let head = head.into();
        Self::between(repo, head, repo.store.tree_of(head)?, tree)
    }

    fn between(repo: &Repo, head: Option<Id>, from: Id, to: Id) -> Result<Self> {
        let mut changes = repo.store.diff_trees(from, to)?;
        // A file outside a sparse checkout is absent, and not changed.
        let changed = repo.worktree.local_changes()?.paths();
        changes
            .retain(|change| change.old.is_none() || changed.binary_search(&change.path).is_ok());
        let paths: Vec<RepoPath> = changes.iter().map(|change| change.path.clone()).collect();
        let (working, staged) = (
            repo.worktree.with_working_files(from, &paths)?,
            repo.worktree.staged_tree(head)?,
        );
        let mut partial = Self::default();
        for change in changes {
            let is_gits = match (repo.store.file_at(working, &change.path)?, change.new) {
                (now, new) if now == change.old => repo.store.file_at(staged, &change.path)? == new,
                (Some(now), Some(new)) => now.id == new.id || is_on_the_way(&repo.store, now, new)?,
                (now, _) => now.is_none(),
            };
            if is_gits {
                partial.0.insert(change.path, change.old);
            }
        }
        Ok(partial)
    }

    pub fn has(&self, path: &RepoPath) -> bool {
        self.0.contains_key(path)
    }

    /// Puts the paths back as they were. They are saved first, in case one was the user's after
    /// all.
    pub fn clear(self, repo: &LockedRepo, remarks: &mut Remarks) -> Result<()> {
        if let Some(saved) = self.restore(repo)? {
            remarks.warn(Warning::CheckoutCutShort {
                paths: self.0.into_keys().collect(),
                kept: saved.name,
            });
        }
        Ok(())
    }

    /// Like `clear`, for a checkout of `tree` that has just failed. The backup stays only if it
    /// holds something else.
    pub fn clear_own(self, repo: &LockedRepo, tree: Id) -> Result<()> {
        let Some(saved) = self.restore(repo)? else {
            return Ok(());
        };
        let working = repo.store.tree_of(saved.commit)?;
        let mut adds_nothing = exact_files(&repo.env, &saved.id).is_empty();
        for (path, old) in &self.0 {
            let found = repo.store.file_at(working, path)?;
            adds_nothing &=
                found.is_none() || found == *old || found == repo.store.file_at(tree, path)?;
        }
        if adds_nothing {
            forget_with_backup(repo, &saved.id)
        } else {
            Ok(())
        }
    }

    fn restore(&self, repo: &LockedRepo) -> Result<Option<Saved>> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let paths: Vec<RepoPath> = self.0.keys().cloned().collect();
        let saved = journal::save_work(
            repo,
            "tidy",
            &[&paths[..], &repo.worktree.untracked_among(&paths)?].concat(),
        )?;
        let edits = Vec::from_iter(self.0.clone());
        saved.take_files(repo, &paths)?;
        repo.stage(&edits)?;
        repo.check_out(&edits)?;
        repo.refresh_index();
        saved.drop_needless_files(repo)?;
        Ok(Some(saved))
    }
}

/// Whether `now` is the start of `new`, or the same conflict: its markers have other labels in a
/// merge made in memory.
fn is_on_the_way(store: &Store, now: Entry, new: Entry) -> Result<bool> {
    if now.mode == Mode::Submodule || new.mode == Mode::Submodule {
        return Ok(false);
    }
    let (now, new) = (store.blob(now.id)?, store.blob(new.id)?);
    Ok(new.starts_with(&now)
        || [now, new]
            .iter()
            .all(|text| text.lines().any(|line| line.starts_with(b"<<<<<<<"))))
}
