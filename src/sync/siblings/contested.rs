//! One file that both sides changed: its versions in every local commit, and on the remote.

use super::Namer;
use super::commits::{LocalCommits, Sibling};
use crate::git::Store;
use crate::history::{PathVersion, counterpart};
use crate::model::{Entry, Id, RepoPath, Result};

pub struct Contested {
    /// At the fork, then after each local commit.
    local: Vec<Option<PathVersion>>,
    remote: Option<PathVersion>,
    sibling: RepoPath,
    /// The line of `.gitattributes` that the sibling needs.
    pub attributes: Option<Vec<u8>>,
    stays_local: bool,
}

impl Contested {
    /// The file that is at `path` after `step` local commits.
    pub fn trace(
        local_commits: &LocalCommits,
        step: usize,
        path: RepoPath,
        namer: &mut Namer,
    ) -> Result<Self> {
        let repo = local_commits.repo;
        let found = file_in(&repo.store, local_commits.local_tree(step)?, &path)?;
        let mut local = follow(local_commits, step, &path, (0..step).rev())?;
        local.reverse();
        local.push(found);
        local.extend(follow(
            local_commits,
            step,
            &path,
            step + 1..=local_commits.commits.len(),
        )?);

        let (fork, onto) = (
            local_commits.local_tree(0)?,
            repo.store.tree_of(local_commits.onto)?,
        );
        let last_name = local
            .iter()
            .flatten()
            .last()
            .map_or(&path, |version| &version.path)
            .clone();
        let remote = match local.first() {
            Some(Some(base)) => match file_in(&repo.store, onto, &base.path)? {
                None => counterpart(&repo.store, base, fork, onto)?,
                same_name => same_name,
            },
            _ => None,
        };
        // Both sides made a file of this name.
        let remote = if remote.is_some() {
            remote
        } else {
            file_in(&repo.store, onto, &last_name)?
        };
        let stays_local = local_commits.stay_local.contains(&last_name);
        let mut file = Self {
            local,
            remote,
            sibling: RepoPath::default(),
            attributes: None,
            stays_local,
        };
        file.sibling = namer.sibling_of(
            &file
                .home(local_commits.commits.len())
                .unwrap_or(last_name.clone()),
        );
        file.attributes = super::attributes::line_for(local_commits, &last_name, &file.sibling)?;
        Ok(file)
    }

    pub fn is_same_file(&self, other: &Self) -> bool {
        self.local == other.local
    }

    pub fn names(&self) -> impl Iterator<Item = RepoPath> {
        self.local
            .iter()
            .chain([&self.remote])
            .flatten()
            .map(|version| version.path.clone())
            .chain([self.sibling.clone()])
    }

    fn at(&self, step: usize) -> Option<&PathVersion> {
        self.local.get(step)?.as_ref()
    }

    pub fn local_path(&self, step: usize) -> Option<RepoPath> {
        self.at(step).map(|version| version.path.clone())
    }

    pub fn remote_path(&self) -> Option<RepoPath> {
        self.remote.as_ref().map(|version| version.path.clone())
    }

    /// Where the remote's version belongs: it follows a local rename, unless the remote chose a
    /// name itself.
    fn home(&self, step: usize) -> Option<RepoPath> {
        let remote = self.remote_path()?;
        let follows = self.local_path(0).as_ref() == Some(&remote);
        let latest = if follows {
            self.local.iter().take(step + 1).flatten().last()
        } else {
            None
        };
        Some(latest.map_or(remote, |version| version.path.clone()))
    }

    /// One side deleted the file, and the other left its name and its bytes alone: there is nothing
    /// to disagree about.
    fn is_deleted_from_moved_folder(&self, step: usize) -> bool {
        match (self.at(0), self.at(step), &self.remote) {
            (Some(base), Some(kept), None) | (Some(base), None, Some(kept)) => {
                kept.entry == base.entry && kept.path.file_name() == base.path.file_name()
            }
            _ => false,
        }
    }

    pub fn deleted_from_moved_folder(&self) -> Option<RepoPath> {
        let path = self.local_path(0)?;
        self.is_deleted_from_moved_folder(self.local.len() - 1)
            .then_some(path)
    }

    /// What `tree`, which lacks this file, is to get after `step` commits.
    pub fn placements(
        &self,
        store: &Store,
        tree: Id,
        step: usize,
    ) -> Result<Vec<(RepoPath, Entry)>> {
        let remote = self.remote.as_ref().map(|version| version.entry);
        if self.stays_local || self.is_deleted_from_moved_folder(step) {
            return Ok(Vec::new());
        }
        let mut placed = Vec::from_iter(self.home(step).zip(remote));
        let (Some(local), base) = (self.at(step), self.at(0)) else {
            return Ok(placed);
        };
        let says_nothing_new = match remote {
            Some(remote) => {
                local.entry == remote || Some(local.entry) == base.map(|base| base.entry)
            }
            None => Some(local) == base,
        };
        // A new file that clashed only under a passing name has no rival.
        if base.is_none() && remote.is_none() && is_free(store, tree, &local.path)? {
            placed.push((local.path.clone(), local.entry));
        } else if !says_nothing_new {
            placed.push((self.sibling.clone(), local.entry));
        }
        Ok(placed)
    }

    pub fn sibling_at(&self, path: &RepoPath, step: usize) -> Option<Sibling> {
        (*path == self.sibling).then(|| Sibling {
            beside: self.home(step),
            path: path.clone(),
        })
    }

    /// The file's name, if a sibling would silently undo a local deletion or a local rename.
    pub fn inexpressible(&self) -> Option<RepoPath> {
        let (base, tip) = (self.at(0)?, self.local.len() - 1);
        let home = self.home(tip)?;
        let is_kept = self
            .at(tip)
            .is_some_and(|last| last.path == base.path || last.path == home);
        (!is_kept && !self.is_deleted_from_moved_folder(tip)).then(|| base.path.clone())
    }
}

fn file_in(store: &Store, tree: Id, path: &RepoPath) -> Result<Option<PathVersion>> {
    Ok(store.file_at(tree, path)?.map(|entry| PathVersion {
        path: path.clone(),
        entry,
    }))
}

/// The file's version at each of `steps`, going one way from `start`. Deleted and made again, it is
/// the same file.
fn follow(
    local_commits: &LocalCommits,
    start: usize,
    path: &RepoPath,
    steps: impl Iterator<Item = usize>,
) -> Result<Vec<Option<PathVersion>>> {
    let repo = local_commits.repo;
    let (mut here, mut name) = (local_commits.local_tree(start)?, Some(path.clone()));
    let (mut version, mut versions) = (file_in(&repo.store, here, path)?, Vec::new());
    for step in steps {
        let there = local_commits.local_tree(step)?;
        let namesake = name
            .as_ref()
            .map(|name| file_in(&repo.store, there, name))
            .transpose()?
            .flatten();
        version = match (&version, namesake) {
            (Some(known), None) => counterpart(&repo.store, known, here, there)?,
            (None, Some(other)) if counterpart(&repo.store, &other, there, here)?.is_some() => {
                name = None;
                None
            }
            (_, namesake) => namesake,
        };
        name = version
            .as_ref()
            .map(|version| version.path.clone())
            .or(name);
        versions.push(version.clone());
        here = there;
    }
    Ok(versions)
}

pub fn is_free(store: &Store, tree: Id, path: &RepoPath) -> Result<bool> {
    for folder in path.folders() {
        if store.file_at(tree, &folder)?.is_some() {
            return Ok(false);
        }
    }
    Ok(store.entry_at(tree, path)?.is_none())
}
