//! The autostash: taking uncommitted changes away for a run, and giving them back.
//!
//! The changes are recorded in a commit shaped like a stash, which plain git can apply. The files
//! themselves are moved aside, so that one which the run leaves alone comes back as the very same
//! file. Only the others are merged.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::in_the_way::{Touched, in_the_way};
use super::room::Room;
use super::stash_merge::{announce_again, merge_stash, stage_again, warn_of_conflict};
use crate::git::{
    Head, LockedRepo, ObjectKind, Repo, Store, remove_if_present, same_content, short_ref,
};
use crate::journal;
use crate::journal::aside::{self, Slot};
use crate::journal::{Autostash, backup};
use crate::model::{Id, Mode, Remarks, RepoPath, Result, Warning};
use crate::sequencer::StateFile;

/// Records the uncommitted changes, with the `hidden` ones that `git status` does not show. Nothing
/// is taken yet.
pub fn record_stash(repo: &LockedRepo, head: &Head, hidden: &[RepoPath]) -> Result<Autostash> {
    let message = format!(
        "On {}: autostash\n",
        head.branch.as_deref().map_or("HEAD", short_ref)
    );
    let paths = [&repo.worktree.local_changes()?.unstaged[..], hidden].concat();
    let commit = repo.snapshot(head.commit, &paths, &message)?;
    Ok(Autostash {
        commit,
        with_git: false,
        returned: false,
        conflicted: false,
    })
}

/// The three trees of a stash.
pub struct Stash {
    commit: Id,
    base: Id,
    index: Id,
    pub working: Id,
}

impl Stash {
    pub fn read(store: &Store, commit: Id) -> Result<Self> {
        let stash = store.commit(commit)?;
        let (base, index) = (
            store.tree_of(stash.parent())?,
            store.tree_of(stash.parents.last().copied())?,
        );
        Ok(Self {
            commit,
            base,
            index,
            working: stash.tree,
        })
    }

    pub fn paths(&self, store: &Store) -> Result<Vec<RepoPath>> {
        let changes = [
            store.diff_trees(self.base, self.index)?,
            store.diff_trees(self.base, self.working)?,
        ]
        .concat();
        Ok(Vec::from_iter(
            changes
                .into_iter()
                .map(|change| change.path)
                .collect::<BTreeSet<_>>(),
        ))
    }

    /// Its paths in two lists: those that the tree `head` has as the stash's base had them, and the
    /// others.
    pub fn undisturbed_and_contested(
        &self,
        store: &Store,
        head: Id,
    ) -> Result<(Vec<RepoPath>, Vec<RepoPath>)> {
        let (mut undisturbed, mut contested) = (Vec::new(), Vec::new());
        for path in self.paths(store)? {
            let is_same = !is_disturbed(store, self.base, head, &path)?;
            (if is_same {
                &mut undisturbed
            } else {
                &mut contested
            })
            .push(path);
        }
        Ok((undisturbed, contested))
    }

    /// A stash of its changes to these paths alone.
    pub fn narrowed(&self, repo: &LockedRepo, paths: &[RepoPath]) -> Result<Id> {
        let whole = repo.store.commit(self.commit)?;
        let (head, us) = (whole.parent(), &whole.committer);
        let part_of = |tree: Id| {
            repo.store
                .edit_tree(self.base, &repo.store.entries_or_none(tree, paths)?)
        };
        let index =
            repo.store
                .write_commit(part_of(self.index)?, head.as_slice(), us, us, "index\n")?;
        let parents = [head.as_slice(), &[index]].concat();
        let narrowed =
            repo.store
                .write_commit(part_of(self.working)?, &parents, us, us, &whole.message)?;
        repo.keep(narrowed, ObjectKind::Commit)?;
        Ok(narrowed)
    }
}

#[derive(Clone, Copy)]
pub enum StashScope {
    /// The changes that a checkout of this commit would disturb.
    DisturbedBy(Id),
    Everything,
}

/// Takes the changes in `scope` out of the working tree. The other changed files are only unstaged,
/// because git merges a stash reliably only into a clean index.
pub fn stash_for_checkout(
    repo: &LockedRepo,
    id: &str,
    commit: Id,
    scope: StashScope,
    hidden: &[RepoPath],
) -> Result<()> {
    let stash = Stash::read(&repo.store, commit)?;
    let (undisturbed, contested) = match scope {
        StashScope::DisturbedBy(target) => {
            stash.undisturbed_and_contested(&repo.store, repo.store.tree_of(target)?)?
        }
        StashScope::Everything => (Vec::new(), stash.paths(&repo.store)?),
    };
    let written = repo
        .store
        .entries_at(stash.base, &contested)?
        .into_iter()
        .map(|(path, _)| path);
    let touched = Touched {
        written: written.collect(),
        removed: contested.iter().cloned().collect(),
    };
    let mut room = Room::now(repo, &touched)?;
    room.leave(hidden);
    room.make(repo, id)?;
    let mut staged = Vec::new();
    for path in undisturbed {
        // A file that is only announced is in neither tree.
        let committed = repo.store.file_at(stash.base, &path)?;
        if committed.is_none() || committed != repo.store.file_at(stash.index, &path)? {
            staged.push(path);
        }
    }
    repo.stage_from_tree(stash.base, &staged)?;
    restore_base(repo, id, &stash, contested)
}

/// Puts every stashed path back as HEAD has it, since git's sequencer needs a clean working tree.
pub fn take_stash_away(repo: &LockedRepo, id: &str, commit: Id, dirty: &[RepoPath]) -> Result<()> {
    let stash = Stash::read(&repo.store, commit)?;
    let mut paths = [&stash.paths(&repo.store)?[..], dirty].concat();
    paths.sort();
    paths.dedup();
    restore_base(repo, id, &stash, paths)
}

/// Moves the files at `paths` aside and checks out the stash's base there. It touches no other
/// file, and moves no ref.
fn restore_base(
    repo: &LockedRepo,
    id: &str,
    stash: &Stash,
    mut paths: Vec<RepoPath>,
) -> Result<()> {
    let files = repo.store.entries_at(stash.working, &paths)?;
    // A staged file that is not on disk, and not deleted either, is outside a sparse checkout and
    // stays there.
    let sparse: Vec<RepoPath> = files
        .iter()
        .map(|(path, _)| path.clone())
        .filter(|path| !repo.worktree.has_working_file(path))
        .collect();
    paths.retain(|path| !sparse.contains(path));
    aside::take_tracked(repo, id, &files, None)?;
    let originals = repo.store.entries_or_none(stash.base, &paths)?;
    repo.stage_from_tree(stash.base, &sparse)?;
    repo.set_index_entries(&originals)?;
    repo.check_out_missing(&originals)?;
    repo.refresh_index();
    Ok(())
}

/// Returns whether the changes are back without a conflict. It can be repeated after a kill.
pub fn return_stash(
    repo: &LockedRepo,
    id: &str,
    commit: Id,
    remarks: &mut Remarks,
) -> Result<bool> {
    let (stash, head) = (
        Stash::read(&repo.store, commit)?,
        repo.store.tree_of(repo.refs.head()?.commit)?,
    );
    let (mut undisturbed, contested) = stash.undisturbed_and_contested(&repo.store, head)?;
    let is_merged =
        contested.is_empty() || merge_stash(repo, id, stash.narrowed(repo, &contested)?, remarks)?;
    let edited = return_files(repo, id, &stash, &undisturbed, remarks)?;
    undisturbed.retain(|path| !edited.contains(path));
    return_index(repo, &stash, &undisturbed)?;
    if !edited.is_empty() {
        remarks.alert(Warning::ChangedWhileStashed {
            paths: edited.clone(),
            kept: backup::saved_ref(id, "autostash"),
        });
    }
    let is_back = is_merged && edited.is_empty();
    // `git rebase --quit` puts it in the stash list, where it would now be a second copy.
    if is_back && let Some(entry) = repo.refs.stash_entry(commit)? {
        repo.drop_stash_entry(&entry)?;
    }
    Ok(is_back)
}

/// Completes what plain git did with the stash when it ended the rebase. Returns whether git could
/// apply it.
pub fn follow_gits_return(
    repo: &LockedRepo,
    id: &str,
    commit: Id,
    remarks: &mut Remarks,
) -> Result<bool> {
    stage_again(repo, commit)?;
    announce_again(repo, commit)?;
    // Git moves a stash that does not apply to the stash list.
    let is_back = repo.refs.stash_entry(commit)?.is_none();
    if !is_back {
        warn_of_conflict(id, remarks);
    }
    Ok(is_back)
}

/// Gives back the working files at paths that HEAD has as it had them. Returns those that somebody
/// has edited since.
fn return_files(
    repo: &LockedRepo,
    id: &str,
    stash: &Stash,
    paths: &[RepoPath],
    remarks: &mut Remarks,
) -> Result<Vec<RepoPath>> {
    let staged = repo.worktree.staged_tree(repo.refs.head()?.commit)?;
    let slots: HashMap<RepoPath, Slot> = aside::tracked_files(&repo.env, id)
        .into_iter()
        .map(|slot| (slot.path.clone(), slot))
        .collect();
    // These were never taken away, or a call that was cut short has returned them.
    let in_place = repo.worktree.without_diff_among(&repo.store.entries_at(
        stash.working,
        paths.iter().filter(|path| !slots.contains_key(path)),
    )?)?;
    let mut owed = Vec::new();
    for (path, entry) in repo.store.entries_or_none(stash.working, paths)? {
        let is_untracked = entry.or(repo.store.file_at(staged, &path)?).is_none();
        if !is_untracked && !in_place.contains(&path) {
            owed.push((path, entry));
        }
    }
    let written = owed
        .iter()
        .filter(|(_, entry)| entry.is_some_and(|entry| entry.mode != Mode::Submodule));
    aside::move_away(
        repo,
        id,
        &in_the_way(repo, staged, written.map(|(path, _)| path))?,
    )?;

    let stamps: Vec<_> = owed
        .iter()
        .map(|(path, _)| repo.worktree.stamp(path))
        .collect();
    let mut pristine = HashSet::new();
    for tree in [stash.base, stash.working] {
        let undecided = owed
            .iter()
            .map(|(path, _)| path)
            .filter(|path| !pristine.contains(*path));
        pristine.extend(
            repo.worktree
                .pristine_among(&repo.store.entries_at(tree, undecided)?)?,
        );
    }
    let (mut edited, mut from_blobs) = (Vec::new(), Vec::new());
    for ((path, entry), stamp) in owed.into_iter().zip(stamps) {
        let (file, slot) = (path.under(&repo.env.root), slots.get(&path));
        let holds_no_work = !repo.worktree.has_working_file(&path)
            || pristine.contains(&path) && repo.worktree.stamp(&path) == stamp
            || slot.is_some_and(|slot| same_content(&slot.kept, &file));
        if !holds_no_work {
            if !is_half_written(repo, stash, &path)? {
                edited.push(path);
                continue;
            }
            // Somebody who deletes the last lines of a file leaves the same as a full disk does.
            let paths = vec![path.clone()];
            let saved = journal::save_work(repo, "tidy", &paths)?;
            saved.take_files(repo, &paths)?;
            remarks.warn(Warning::CheckoutCutShort {
                paths,
                kept: saved.name,
            });
        }
        match slot {
            Some(slot) => slot.move_back(repo)?,
            None => {
                if repo.worktree.has_working_file(&path) {
                    remove_if_present(&file)?;
                }
                from_blobs.push((path, entry));
            }
        }
    }
    repo.check_out_missing(&from_blobs)?;
    Ok(edited)
}

/// Stages at these paths what was staged, and announces what was announced.
fn return_index(repo: &LockedRepo, stash: &Stash, paths: &[RepoPath]) -> Result<()> {
    let (staged, mut index, mut announced) = (
        repo.worktree.staged_tree(repo.refs.head()?.commit)?,
        Vec::new(),
        Vec::new(),
    );
    for (path, entry) in repo.store.entries_or_none(stash.index, paths)? {
        let [now, base, working] =
            [staged, stash.base, stash.working].map(|tree| repo.store.file_at(tree, &path));
        let (now, base, working) = (now?, base?, working?);
        // Whatever else is staged there, somebody staged it since.
        if now != base && now != working {
            continue;
        }
        if entry.is_none() && base.is_none() && working.is_some() {
            announced.push(path);
        } else if now != entry {
            index.push((path, entry));
        }
    }
    repo.set_index_entries(&index)?;
    repo.announce(&announced)?;
    repo.refresh_index();
    Ok(())
}

/// Whether the file is only the start of HEAD's version, as a full disk leaves it.
fn is_half_written(repo: &Repo, stash: &Stash, path: &RepoPath) -> Result<bool> {
    let Some(entry) = repo
        .store
        .file_at(stash.base, path)?
        .filter(|entry| entry.mode.is_file())
    else {
        return Ok(false);
    };
    let blob = repo.store.blob(entry.id)?;
    Ok(std::fs::read(path.under(&repo.env.root)).is_ok_and(|bytes| blob.starts_with(&bytes)))
}

/// Keeps git from returning the run's stash. One that `git rebase --autostash` made stays with git.
pub fn take_stash_from_git(repo: &LockedRepo, id: &str) -> Result<()> {
    let dir = repo.env.sequencer_dir();
    match dir.id(StateFile::Autostash) {
        Some(stash) if repo.refs.lookup(&backup::saved_ref(id, "autostash"))? == Some(stash) => {
            dir.remove(repo, StateFile::Autostash)
        }
        _ => Ok(()),
    }
}

/// Whether going from one tree to another changes what is at `path`, or puts a file in the place of
/// one of its folders.
pub fn is_disturbed(store: &Store, from: Id, to: Id, path: &RepoPath) -> Result<bool> {
    for folder in path.folders() {
        if store.file_at(from, &folder)? != store.file_at(to, &folder)? {
            return Ok(true);
        }
    }
    Ok(store.entry_at(from, path)? != store.entry_at(to, path)?)
}
