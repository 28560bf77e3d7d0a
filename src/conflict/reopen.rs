//! Putting a conflict back, or a file that had none back to git's merge of it.

use std::collections::{BTreeMap, HashSet};

use super::apply::left_by_git;
use super::choice::line_end_of;
use super::kinds::{Conflict, Layout, select};
use super::remembering::forget_answers;
use super::set::ConflictSet;
use super::stop::ConflictStop;
use crate::git::{Edit, LockedRepo};
use crate::journal::Saved;
use crate::model::{
    Call, Code, Entry, Failure, Parameter, RepoPath, Result, Unmerged, VerbName, list,
};
use crate::sequencer::{Situation, Stop};

/// Returns the paths that were put back, and where the answers that this overwrote are saved.
pub fn reopen(
    repo: &LockedRepo,
    situation: &Situation,
    paths: &[RepoPath],
) -> Result<(Vec<RepoPath>, Option<Saved>)> {
    let stop = ConflictStop::new(repo, situation)?;
    let all: BTreeMap<RepoPath, Unmerged> = stop
        .answered()?
        .into_iter()
        .chain(repo.worktree.unmerged()?)
        .map(|path| (path.path.clone(), path))
        .collect();
    let (mut conflicts, others) = select(stop.group(all.into_values().collect())?, paths);
    stop.load(&mut conflicts)?;
    let (mut files, mut index_only) = (Vec::new(), Vec::new());
    for conflict in &conflicts {
        files.extend(conflict.as_git_left_it(&stop)?);
    }
    for path in &others {
        let merge = if stop.is_uncommitted() {
            stop.merge()?
        } else {
            None
        };
        let expected = merge
            .map(|(_, merged)| repo.store.file_at(merged.tree, path))
            .transpose()?;
        match expected.filter(|&expected| {
            repo.store
                .file_at(stop.staged_tree().unwrap_or(stop.head_tree), path)
                .ok()
                != Some(expected)
        }) {
            None => return Err(stop.not_conflicted(std::slice::from_ref(path))?),
            // A file that was staged by accident stays where it is, untracked.
            Some(None) => index_only.push((path.clone(), None)),
            Some(entry) => files.push((path.clone(), entry)),
        }
    }
    stop.check_room(&files)?;
    forget_answers(repo, &conflicts)?;
    let was_answered = |(path, _): &Edit| !situation.index.unmerged.contains(path);
    let mut replaced = stop.look_at_files(&conflicts, &files)?;
    if replaced.holds_work || files.iter().chain(&index_only).any(was_answered) {
        replaced.save(repo)?;
    }
    let members: Vec<&Unmerged> = conflicts
        .iter()
        .flat_map(|conflict| &conflict.members)
        .collect();
    // The index must not be left saying that a file full of markers is resolved, whatever becomes
    // of the files.
    repo.unresolve(&[&files[..], &index_only].concat(), &members)?;
    let saved = replaced.write(repo, &files)?;

    repo.refresh_index();

    Ok((
        members
            .iter()
            .map(|member| member.path.clone())
            .chain(others)
            .collect(),
        saved,
    ))
}

impl Conflict {
    fn as_git_left_it(&self, stop: &ConflictStop) -> Result<Vec<Edit>> {
        let repo = stop.repo;
        let mut files: BTreeMap<RepoPath, Option<Entry>> = self
            .members
            .iter()
            .map(|member| (member.path.clone(), left_by_git(member)))
            .collect();
        match (&self.layout, &self.blocks) {
            (Layout::Single, Some(file)) => {
                let (blocks, originals) = repo.store.read_blocks(file)?;
                let marked = blocks.marked(
                    self.marker_size().min(LONGEST_MARKER),
                    line_end_of(&blocks, originals.slices()),
                );
                let id = self.store(repo, &self.path, &marked)?;
                files.values_mut().flatten().for_each(|entry| entry.id = id);
            }
            (Layout::Relocated { old, .. }, _)
                if repo.store.file_at(stop.staged_tree()?, old)?.is_some() =>
            {
                files.insert(old.clone(), None);
            }
            (Layout::Folder { .. }, _)
                if repo
                    .store
                    .file_at(stop.staged_tree()?, &self.path)?
                    .is_some() =>
            {
                let tree = stop
                    .merge()?
                    .map_or(stop.head_tree, |(_, merged)| merged.tree);
                let folder = repo
                    .store
                    .entry_at(tree, &self.path)?
                    .and_then(Entry::as_tree)
                    .unwrap_or(repo.store.empty_tree());
                for file in repo.store.diff_trees(repo.store.empty_tree(), folder)? {
                    files
                        .entry(self.path.join(file.path.bytes()))
                        .or_insert(file.new);
                }
                files.insert(self.path.clone(), None);
            }
            _ => {}
        }
        Ok(files.into_iter().collect())
    }
}

const LONGEST_MARKER: usize = 1000;

impl ConflictStop<'_> {
    /// Whether the stop's commit is still to be made.
    pub fn is_uncommitted(&self) -> bool {
        matches!(
            self.situation.stop,
            Stop::Conflicted | Stop::Resolved | Stop::Emptied
        )
    }

    /// The conflicts of its merge, as long as the commit is still to be made.
    pub fn uncommitted_set(&self) -> Result<Option<ConflictSet<'_>>> {
        if self.is_uncommitted() {
            self.set()
        } else {
            Ok(None)
        }
    }

    /// The stages of the paths that were conflicted at this stop and are no longer.
    pub fn answered(&self) -> Result<Vec<Unmerged>> {
        let merge = self.merge()?;
        if merge.is_some() && !self.is_uncommitted() {
            return Ok(Vec::new());
        }
        let remade: HashSet<&RepoPath> = merge
            .iter()
            .flat_map(|(_, merged)| &merged.conflicts)
            .map(|path| &path.path)
            .collect();
        let mut found = Vec::new();
        // Git's record can outlive its stop. One that belongs to this stop starts from what HEAD
        // has.
        for path in self.repo.worktree.resolved_stages()? {
            let own = self.repo.store.file_at(self.head_tree, &path.path)?;
            let is_current = match merge {
                Some(_) => own == path.branch || own.is_none() || remade.contains(&path.path),
                None => {
                    own == path.branch
                        && (own.is_some()
                            || self.is_uncommitted()
                            || self.situation.index.staged.contains(&path.path))
                }
            };
            if is_current {
                found.push(path);
            }
        }
        if let Some((_, merged)) = merge {
            let known: HashSet<RepoPath> = found
                .iter()
                .map(|path| &path.path)
                .chain(&self.situation.index.unmerged)
                .cloned()
                .collect();
            let aside = merged.notes.iter().filter(|note| {
                note.kind.contains("file/directory") || note.kind.contains("distinct")
            });
            // A `path~label` of the merge in memory has another label than the real one.
            let aside: HashSet<&RepoPath> = aside.flat_map(|note| &note.paths).collect();
            let forgotten = merged
                .conflicts
                .iter()
                .filter(|path| !known.contains(&path.path) && !aside.contains(&path.path));
            found.extend(forgotten.cloned());
        }
        Ok(found)
    }

    pub fn not_conflicted(&self, paths: &[RepoPath]) -> Result<Failure> {
        let open = &self.situation.index.unmerged;
        let answered: Vec<RepoPath> = self
            .answered()?
            .into_iter()
            .map(|path| path.path)
            .filter(|path| paths.contains(path))
            .collect();
        let staged = self.staged_tree()?;
        let is_known = |path: &RepoPath| {
            path.under(&self.repo.env.root).symlink_metadata().is_ok()
                || [staged, self.head_tree]
                    .iter()
                    .any(|&tree| matches!(self.repo.store.file_at(tree, path), Ok(Some(_))))
        };
        let unknown: Vec<_> = paths
            .iter()
            .filter(|path| !answered.contains(path) && !is_known(path))
            .collect();
        let mut message = format!("{} is not conflicted.", list(paths));
        if !unknown.is_empty() {
            message = format!("There is no file {}.", list(unknown));
        } else if !answered.is_empty() {
            message += " It is resolved already: --reopen puts its conflict back, and --adapt \
                stages it as it is now.";
        } else if self.is_uncommitted() {
            message += " To stage an edit that the resolution needs in it, add --adapt.";
        }
        message += &if open.is_empty() {
            " No conflict is open.".into()
        } else {
            format!(" Conflicted: {}.", list(open))
        };
        let reopen = answered
            .iter()
            .fold(Call::new(VerbName::Resolve), |call, path| {
                call.with(Parameter::Path, path)
            })
            .with(Parameter::Reopen, true);
        Ok(Failure::new(Code::NotConflicted, message)
            .fact("paths", paths)
            .fact("conflicted_files", open)
            .next(Call::new(if open.is_empty() {
                VerbName::Status
            } else {
                VerbName::Conflicts
            }))
            .steps((!answered.is_empty()).then(|| reopen.into())))
    }
}
