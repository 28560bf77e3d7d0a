//! Files that a checkout would overwrite or delete: moved out of the way, and back.
//!
//! Each has a numbered folder holding `path`, where it belongs, and `kept/NAME`, the file or folder
//! itself. That needs no journal, and a file is back exactly when it is gone from there. Moving
//! keeps every byte, the mode and the time.
//!
//! An untracked file goes back when its path is free. A tracked one also has `version`, the entry
//! that git would store for it, and goes back in the place of a checkout of that version.

use std::path::{Path, PathBuf};
use std::{fs, io};

use schemars::JsonSchema;
use serde::Serialize;

use super::files::{move_to, permissions, relocate, set_permissions};
use super::folders::run_dir;
use crate::git::{
    Environment, IndexFlags, LockedRepo, remove_if_present, same_content, write_atomically,
};
use crate::model::{Entry, Failure, KeptFile, Mode, RepoPath, Result, Warning};
use crate::system::executable_bit;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct SetAside {
    pub path: RepoPath,
    pub restored: bool,
    /// Where it is while it is not back.
    pub saved_at: Option<String>,
    #[serde(skip)]
    #[schemars(skip)]
    pub was_tracked: bool,
}

pub struct Slot {
    pub path: RepoPath,
    pub kept: PathBuf,
    /// None for an untracked file.
    pub version: Option<Entry>,
}

impl Slot {
    fn is_kept(&self) -> bool {
        self.kept.symlink_metadata().is_ok()
    }

    /// Whether the working tree lacks what it holds. Plain git may have brought a stashed file back
    /// as it was.
    fn is_owed(&self, env: &Environment) -> bool {
        let file = self.path.under(&env.root);
        let is_there =
            || same_content(&self.kept, &file) && permissions(&self.kept) == permissions(&file);
        self.is_kept() && !(self.version.is_some() && is_there())
    }

    /// Puts the file in its place, over whatever is there.
    pub fn move_back(&self, repo: &LockedRepo) -> Result<()> {
        let target = self.path.under(&repo.env.root);
        move_to(&self.kept, &target).map_err(Failure::io("put back", &target))
    }
}

fn slots_dir(env: &Environment, id: &str) -> PathBuf {
    run_dir(env, id).join("aside")
}

/// Oldest first.
fn slots(env: &Environment, id: &str) -> Vec<Slot> {
    let dir = slots_dir(env, id);
    let slot = |number: usize| {
        let slot = dir.join(number.to_string());
        let path = RepoPath::new(fs::read(slot.join("path")).ok()?);
        let version = fs::read(slot.join("version"))
            .ok()
            .and_then(|text| serde_json::from_slice(&text).ok());
        Some(Slot {
            kept: RepoPath::new(path.file_name()).under(&slot.join("kept")),
            path,
            version,
        })
    };
    (0..).map_while(slot).collect()
}

/// Sets untracked files aside.
pub fn move_away(repo: &LockedRepo, id: &str, paths: &[RepoPath]) -> Result<()> {
    fill_slots(
        repo,
        id,
        paths.iter().map(|path| (path, None)).collect(),
        None,
    )
}

/// Sets tracked files aside, each with its version. The folder `stand_ins` has a file to put in the
/// place of each.
pub fn take_tracked(
    repo: &LockedRepo,
    id: &str,
    files: &[(RepoPath, Entry)],
    stand_ins: Option<&Path>,
) -> Result<()> {
    let present = files
        .iter()
        .filter(|(path, _)| repo.worktree.has_working_file(path));
    fill_slots(
        repo,
        id,
        present
            .map(|(path, version)| (path, Some(*version)))
            .collect(),
        stand_ins,
    )
}

fn fill_slots(
    repo: &LockedRepo,
    id: &str,
    mut files: Vec<(&RepoPath, Option<Entry>)>,
    stand_ins: Option<&Path>,
) -> Result<()> {
    files.retain(|(path, _)| path.under(&repo.env.root).symlink_metadata().is_ok());
    let first = if files.is_empty() {
        0
    } else {
        slots(&repo.env, id).len()
    };
    for (number, (path, version)) in (first..).zip(files) {
        let slot = slots_dir(&repo.env, id).join(number.to_string());
        fs::create_dir_all(slot.join("kept")).map_err(Failure::io("make", &slot))?;
        write_atomically(
            &slot.join("version"),
            &serde_json::to_vec(&version).unwrap_or_default(),
            false,
        )?;
        write_atomically(&slot.join("path"), path.bytes(), version.is_none())?;
        let source = path.under(&repo.env.root);
        relocate(
            &source,
            &RepoPath::new(path.file_name()).under(&slot.join("kept")),
        )
        .and_then(|()| stand_ins.map_or(Ok(()), |folder| relocate(&path.under(folder), &source)))
        .map_err(Failure::io("set aside", &source))?;
    }
    Ok(())
}

/// What is not back yet.
pub fn kept_files(env: &Environment, id: &str) -> Vec<Slot> {
    slots(env, id)
        .into_iter()
        .filter(|slot| slot.is_owed(env))
        .collect()
}

/// The tracked files that are set aside, also those whose like is in the working tree.
pub fn tracked_files(env: &Environment, id: &str) -> Vec<Slot> {
    slots(env, id)
        .into_iter()
        .filter(|slot| slot.version.is_some() && slot.is_kept())
        .collect()
}

/// Every untracked file that was set aside, and the tracked ones that a run which is over has not
/// given back.
pub fn list(env: &Environment, id: &str) -> Vec<SetAside> {
    let is_over = super::current_id(env).as_deref() != Some(id);
    let describe = |slot: Slot| {
        let saved_at = slot
            .is_owed(env)
            .then(|| slot.kept.to_string_lossy().into_owned());
        let is_listed = slot.version.is_none() || is_over && saved_at.is_some();
        is_listed.then(|| SetAside {
            path: slot.path,
            restored: saved_at.is_none(),
            saved_at,
            was_tracked: slot.version.is_some(),
        })
    };
    let mut files: Vec<SetAside> = Vec::new();
    for file in slots(env, id).into_iter().filter_map(describe) {
        // A file that came back may have been set aside again.
        files.retain(|earlier| !(earlier.restored && earlier.path == file.path));
        files.push(file);
    }
    files
}

/// Names the files that are not back.
pub fn warnings(files: &[SetAside]) -> Vec<Warning> {
    let kept = |was_tracked: bool| {
        let own = files.iter().filter(|file| file.was_tracked == was_tracked);
        let places: Vec<KeptFile> = own
            .filter_map(|file| {
                Some(KeptFile {
                    path: file.path.clone(),
                    place: file.saved_at.clone()?,
                })
            })
            .collect();
        (!places.is_empty()).then_some(places)
    };
    let untracked = kept(false).map(Warning::UntrackedNotRestored);
    let tracked = kept(true).map(Warning::HiddenEditsKept);
    untracked.into_iter().chain(tracked).collect()
}

/// Returns whatever has its place free, and the index flags. Nothing is overwritten that git could
/// not write again.
pub fn put_back(repo: &LockedRepo, id: &str) -> Result<Vec<SetAside>> {
    for Slot { path, kept, .. } in kept_files(&repo.env, id)
        .into_iter()
        .filter(|slot| slot.version.is_none())
    {
        if !is_blocked(&repo.env, &path) {
            let target = path.under(&repo.env.root);
            fs::create_dir_all(target.parent().unwrap_or(&repo.env.root))
                .and_then(|()| merge_into(&kept, &target))
                .map_err(Failure::io("put back", &target))?;
        }
    }
    put_back_tracked(repo, id, Moment::End)?;
    if let Some(flags) = remembered_flags(&repo.env, id) {
        repo.set_index_flags(&flags)?;
        // An unmerged file takes no flag. An undo can still return it.
        if repo.worktree.unmerged()?.is_empty() {
            remove_if_present(&flags_file(&repo.env, id))?;
        }
    }
    Ok(list(&repo.env, id))
}

/// At a stop: returns the index flags, and the tracked files that git will not take for changed.
pub fn put_back_unseen(repo: &LockedRepo, id: &str) -> Result<()> {
    put_back_tracked(repo, id, Moment::Stop)?;
    let Some(mut flags) = remembered_flags(&repo.env, id) else {
        return Ok(());
    };
    // Applying a stash to a `skip-worktree` file, git leaves a stray copy of it in the working
    // tree.
    tracked_files(&repo.env, id)
        .iter()
        .for_each(|stashed| flags.unskip(&stashed.path));
    repo.set_index_flags(&flags)
}

#[derive(Clone, Copy, PartialEq)]
enum Moment {
    Stop,
    End,
}

fn put_back_tracked(repo: &LockedRepo, id: &str, moment: Moment) -> Result<()> {
    let slots = tracked_files(&repo.env, id);
    if slots.is_empty() {
        return Ok(());
    }
    let (staged, mut returned) = (
        repo.worktree.staged_tree(repo.refs.head()?.commit)?,
        Vec::new(),
    );
    for slot in &slots {
        let Some(version) = slot.version else {
            continue;
        };
        let (file, entry) = (
            slot.path.under(&repo.env.root),
            [(slot.path.clone(), version)],
        );
        let is_staged = repo.store.file_at(staged, &slot.path)? == Some(version);
        if moment == Moment::Stop && !is_staged {
            continue;
        }
        let has_its_place = match file.symlink_metadata() {
            Ok(_) => {
                same_content(&slot.kept, &file) || !repo.worktree.pristine_among(&entry)?.is_empty()
            }
            Err(_) => {
                !is_blocked(&repo.env, &slot.path)
                    && (is_staged || repo.worktree.is_ignored(&slot.path)?)
            }
        };
        if has_its_place {
            let checked_out = if has_other_mode(&file, version) {
                permissions(&file)
            } else {
                None
            };
            slot.move_back(repo)?;
            set_permissions(&file, checked_out)?;
            if is_staged {
                returned.push((slot.path.clone(), version));
            }
        } else if moment == Moment::End {
            let written = slot.path.under(&repo.worktree.check_out_elsewhere(&entry)?);
            let own =
                permissions(&slot.kept).filter(|own| Some(own) != permissions(&written).as_ref());
            // An undo writes an unmerged file anew, and needs the mode again.
            let is_needed = own.is_some()
                && repo
                    .worktree
                    .unmerged()?
                    .iter()
                    .any(|file| file.path == slot.path);
            if !has_other_mode(&file, version) {
                set_permissions(&file, own)?;
            }
            if same_content(&slot.kept, &written) && !is_needed {
                remove_if_present(&slot.kept)?;
            }
        }
    }
    // The index has the sizes of the files that these have replaced.
    repo.stage_working_files(&Vec::from_iter(
        repo.worktree.without_diff_among(&returned)?,
    ))
}

/// Whether a checkout has given the file another mode than `version` has. That change is the run's,
/// and stays.
fn has_other_mode(file: &Path, version: Entry) -> bool {
    executable_bit(file).is_some_and(|bit| bit != (version.mode == Mode::Executable))
}

fn is_blocked(env: &Environment, path: &RepoPath) -> bool {
    path.folders().any(|folder| {
        folder
            .under(&env.root)
            .symlink_metadata()
            .is_ok_and(|found| !found.is_dir())
    })
}

fn flags_file(env: &Environment, id: &str) -> PathBuf {
    run_dir(env, id).join("flags.json")
}

fn remembered_flags(env: &Environment, id: &str) -> Option<IndexFlags> {
    serde_json::from_slice(&fs::read(flags_file(env, id)).ok()?).ok()
}

pub fn remember_flags(repo: &LockedRepo, id: &str, flags: &IndexFlags) -> Result<()> {
    if *flags == IndexFlags::default() {
        return Ok(());
    }
    let mut all = remembered_flags(&repo.env, id).unwrap_or_default();
    all.extend(flags.clone());
    write_atomically(
        &flags_file(&repo.env, id),
        &serde_json::to_vec(&all).unwrap_or_default(),
        false,
    )
}

fn merge_into(kept: &Path, target: &Path) -> io::Result<()> {
    match target.symlink_metadata() {
        Err(_) => relocate(kept, target),
        // A repository goes back whole or not at all.
        Ok(_) if kept.join(".git").exists() && fs::remove_dir(target).is_ok() => {
            relocate(kept, target)
        }
        Ok(_) if kept.join(".git").exists() => Ok(()),
        Ok(found) if found.is_dir() && kept.symlink_metadata()?.is_dir() => {
            for entry in fs::read_dir(kept)? {
                let name = entry?.file_name();
                merge_into(&kept.join(&name), &target.join(&name))?;
            }
            // It stays if something in it does.
            let _ = fs::remove_dir(kept);
            Ok(())
        }
        Ok(_) => Ok(()),
    }
}
