//! Writing answers into the index and the working tree without losing anything that was there.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use bstr::ByteSlice;

use super::kinds::Conflict;
use super::stop::ConflictStop;
use crate::git::{Edit, LockedRepo, Repo, Stamp, remove_if_present};
use crate::journal::files::{permissions, set_permissions};
use crate::journal::{self, Saved};
use crate::model::{
    Call, Code, Entry, Failure, Id, Mode, Next, RepoPath, Result, ShellStep, VerbName, list,
};
use crate::sequencer::Situation;
use crate::system::executable_bit;

/// The working files at this stop that hold something which neither the index nor git's own merge
/// does.
pub fn edited_files(repo: &Repo, situation: &Situation) -> Result<Vec<RepoPath>> {
    let stop = ConflictStop::new(repo, situation)?;
    let mut conflicts = stop.open()?;
    stop.load(&mut conflicts)?;
    let unmerged = &situation.index.unmerged;
    let mut edited = repo.worktree.local_changes()?.unstaged;
    edited.retain(|path| !unmerged.contains(path));
    edited.extend(
        stop.endangered(
            &conflicts,
            &unmerged
                .iter()
                .map(|path| (path.clone(), None))
                .collect::<Vec<_>>(),
        )?,
    );
    Ok(edited)
}

impl ConflictStop<'_> {
    /// What the working tree holds at these paths, as git would store it.
    pub fn working(
        &self,
        conflicts: &[Conflict],
        paths: &[&RepoPath],
    ) -> Result<HashMap<RepoPath, Entry>> {
        let members = conflicts.iter().flat_map(|conflict| &conflict.members);
        let left: HashMap<&RepoPath, Option<Entry>> = members
            .map(|member| (&member.path, left_by_git(member)))
            .collect();
        let known = |&path: &&RepoPath| {
            let entry = left.get(path).map_or_else(
                || self.repo.store.file_at(self.staged_tree()?, path),
                |entry| Ok(*entry),
            );
            Ok((path.clone(), entry?))
        };
        self.repo
            .worktree
            .working_entries(&paths.iter().map(known).collect::<Result<Vec<_>>>()?)
    }

    /// The working files that `edits` would overwrite and that hold something found nowhere else.
    pub fn endangered(&self, conflicts: &[Conflict], edits: &[Edit]) -> Result<Vec<RepoPath>> {
        let working = self.working(
            conflicts,
            &edits.iter().map(|(path, _)| path).collect::<Vec<_>>(),
        )?;
        let owners: HashMap<&RepoPath, &Conflict> = conflicts
            .iter()
            .flat_map(|conflict| {
                conflict
                    .members
                    .iter()
                    .map(move |member| (&member.path, conflict))
            })
            .collect();
        let mut found = Vec::new();
        for (path, new) in edits {
            let Some(&now) = working.get(path).filter(|now| now.mode != Mode::Submodule) else {
                continue;
            };
            let is_safe = match owners.get(path) {
                _ if new.is_some_and(|new| new.id == now.id) => true,
                Some(conflict) => self.is_gits_own(conflict, now.id)?,
                None => self.is_unedited(path, now.id)?,
            };
            if !is_safe {
                found.push(path.clone());
            }
        }
        Ok(found)
    }

    /// Whether a file that has no conflict is as HEAD has it, or as git has merged it.
    fn is_unedited(&self, path: &RepoPath, id: Id) -> Result<bool> {
        let is_in = |tree| -> Result<bool> {
            Ok(self
                .repo
                .store
                .file_at(tree, path)?
                .is_some_and(|old| old.id == id))
        };
        Ok(is_in(self.head_tree)?
            || self
                .merge()?
                .map_or(Ok(false), |(_, merged)| is_in(merged.tree))?)
    }

    /// Whether a blob is one of the conflict's versions, or its merge with the markers as git wrote
    /// them.
    fn is_gits_own(&self, conflict: &Conflict, id: Id) -> Result<bool> {
        let mut stages = conflict
            .members
            .iter()
            .flat_map(|member| super::judge::entries(member).all())
            .flatten();
        if stages.any(|stage| stage.id == id) {
            return Ok(true);
        }
        let Some(file) = &conflict.blocks else {
            return Ok(false);
        };
        let blocks = self.repo.store.read_blocks(file)?.0;
        Ok(blocks.is_untouched_in(
            &self.repo.store.blob(
                self.repo
                    .worktree
                    .as_seen(
                        &conflict.path,
                        Entry {
                            mode: Mode::File,
                            id,
                        },
                    )?
                    .id,
            )?,
            conflict.marker_size(),
        ))
    }

    /// Refuses to put a file where a folder holds files that git does not track: those could not be
    /// had back.
    pub fn check_room(&self, edits: &[Edit]) -> Result<()> {
        const MOST_STEPS: usize = 20;
        let removed: BTreeSet<&RepoPath> = edits
            .iter()
            .filter(|(_, entry)| entry.is_none())
            .map(|(path, _)| path)
            .collect();
        let (root, mut in_the_way) = (&self.repo.env.root, Vec::new());
        for (path, _) in edits
            .iter()
            .filter(|(_, entry)| entry.is_some_and(|entry| entry.mode != Mode::Submodule))
        {
            let is_blocked = |folder: &RepoPath| {
                folder
                    .under(root)
                    .symlink_metadata()
                    .is_ok_and(|found| !found.is_dir())
            };
            in_the_way.extend(
                path.folders()
                    .filter(|folder| is_blocked(folder) && !removed.contains(folder)),
            );
            let mut pending = vec![path.clone()];
            while let Some(next) = pending.pop() {
                let file = next.under(root);
                if file.symlink_metadata().is_ok_and(|found| found.is_dir())
                    && !next.file_name().eq_ignore_ascii_case(b".git")
                {
                    let inside = fs::read_dir(&file)
                        .map_err(Failure::io("read", &file))?
                        .flatten();
                    pending.extend(
                        inside.map(|found| next.join(&self.repo.env.config.name_of(&found))),
                    );
                } else if next != *path && !removed.contains(&next) {
                    in_the_way.push(next);
                }
            }
        }
        if in_the_way.is_empty() {
            return Ok(());
        }
        in_the_way.sort();
        let message = format!(
            "This would destroy files that are not part of the conflict: {}. Move them away first.",
            list(&in_the_way)
        );
        let move_away = |path: &RepoPath| {
            let beside = RepoPath::new([&path.bytes().replace("/", "-")[..], b".moved"].concat());
            let [from, to] = [path, &beside].map(|path| path.under(root));
            Next::Shell(ShellStep::MoveFile { from, to })
        };
        let failure = Failure::new(Code::DirtyWorktree, message).fact("paths", &in_the_way);
        Err(failure
            .steps(in_the_way.iter().take(MOST_STEPS).map(move_away))
            .next(Call::new(VerbName::Conflicts)))
    }

    /// Writes `edits` to the working tree, after saving any work that they overwrite.
    pub fn write_files(
        &self,
        repo: &LockedRepo,
        conflicts: &[Conflict],
        edits: &[Edit],
    ) -> Result<Option<Saved>> {
        if edits.is_empty() {
            return Ok(None);
        }
        self.look_at_files(conflicts, edits)?.write(repo, edits)
    }

    /// Finds out whether the files that `edits` replace hold any work. It changes nothing.
    pub fn look_at_files(&self, conflicts: &[Conflict], edits: &[Edit]) -> Result<Replaced> {
        let repo = self.repo;
        let files: Vec<RepoPath> = edits
            .iter()
            .map(|(path, _)| path.clone())
            .filter(|path| repo.worktree.has_working_file(path))
            .collect();
        let stamps = files.iter().map(|path| repo.worktree.stamp(path)).collect();
        let endangered = self.endangered(conflicts, edits)?;
        // A filter may hide an edit from every comparison of blobs.
        let stored = if repo.worktree.has_filters() {
            self.working(conflicts, &Vec::from_iter(&files))?
        } else {
            HashMap::new()
        };
        let holds_work = !endangered.is_empty()
            || !repo
                .worktree
                .with_unseen_content(&Vec::from_iter(stored))?
                .is_empty();
        Ok(Replaced {
            files,
            stamps,
            holds_work,
            saved: None,
        })
    }
}

/// The working files that an answer is about to replace, as they were when they were looked at.
pub(super) struct Replaced {
    files: Vec<RepoPath>,
    stamps: Vec<Option<Stamp>>,
    pub holds_work: bool,
    saved: Option<Saved>,
}

impl Replaced {
    /// Saves the index and the files now, whatever they hold.
    pub fn save(&mut self, repo: &LockedRepo) -> Result<()> {
        self.saved = Some(journal::save_work(repo, "resolve", &self.files)?);
        Ok(())
    }

    /// Writes the new files. The old ones go into a backup if they hold work, or if somebody has
    /// saved one since the look.
    pub fn write(mut self, repo: &LockedRepo, edits: &[Edit]) -> Result<Option<Saved>> {
        let is_as_seen = self
            .files
            .iter()
            .zip(&self.stamps)
            .all(|(path, stamp)| repo.worktree.stamp(path) == *stamp);
        if self.saved.is_none() && (self.holds_work || !is_as_seen) {
            self.save(repo)?;
        }
        let saved = self.saved;
        let files = self.files.iter().map(|path| path.under(&repo.env.root));
        let modes: Vec<_> = files
            .filter_map(|file| Some((permissions(&file)?, executable_bit(&file), file)))
            .collect();
        match &saved {
            Some(saved) => saved.take_files(repo, &self.files)?,
            None => self
                .files
                .iter()
                .try_for_each(|path| remove_if_present(&path.under(&repo.env.root)))?,
        }
        repo.check_out_missing(edits)?;
        // A file that only its owner could read stays so.
        for (mode, _, file) in modes
            .into_iter()
            .filter(|(_, bit, file)| *bit == executable_bit(file))
        {
            set_permissions(&file, Some(mode))?;
        }
        saved
            .iter()
            .try_for_each(|saved| saved.drop_needless_files(repo))?;
        Ok(saved)
    }
}

/// What git leaves in the working tree for a conflict that it cannot mark.
pub(super) fn left_by_git(member: &crate::model::Unmerged) -> Option<Entry> {
    let mode = super::strays::merged_mode(super::judge::entries(member));
    member.branch.or(member.replaying).map(|entry| Entry {
        mode: mode
            .filter(|mode| mode.is_file() && entry.mode.is_file())
            .unwrap_or(entry.mode),
        ..entry
    })
}
