//! A succession of trees, and what changes from each to the next.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::git::Store;
use crate::model::{Change, Entry, Id, RepoPath, Result};
use crate::text::Moment;

pub struct Timeline<'a> {
    pub store: &'a Store,
    /// The tree of each moment.
    pub trees: Vec<Id>,
    /// What each moment changes. The first changes nothing.
    changes: Vec<BTreeMap<RepoPath, Change>>,
    /// Each costs a process, so they are found only where they matter.
    renames: Vec<OnceCell<Vec<(RepoPath, RepoPath)>>>,
}

/// A file as it is at one moment. One that does not exist still has the path that it is to get.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileState {
    pub path: RepoPath,
    pub entry: Option<Entry>,
}

impl<'a> Timeline<'a> {
    pub fn new(store: &'a Store, trees: Vec<Id>) -> Result<Self> {
        let mut changes = vec![BTreeMap::new()];
        for pair in trees.windows(2) {
            let changed = store.diff_trees(pair[0], pair[1])?;
            changes.push(
                changed
                    .into_iter()
                    .map(|change| (change.path.clone(), change))
                    .collect(),
            );
        }
        Ok(Self {
            store,
            renames: vec![OnceCell::new(); changes.len()],
            trees,
            changes,
        })
    }

    /// The same, where a renamed file counts as one that is deleted and one that is new.
    pub(super) fn without_renames(store: &'a Store, trees: Vec<Id>) -> Result<Self> {
        let renames = vec![OnceCell::from(Vec::new()); trees.len()];
        Ok(Self {
            renames,
            ..Self::new(store, trees)?
        })
    }

    pub fn last(&self) -> Moment {
        self.changes.len() - 1
    }

    pub(super) fn paths_changed_at(&self, moment: Moment) -> impl Iterator<Item = &RepoPath> {
        self.changes[moment].keys()
    }

    /// Each file that this moment changes, before and after.
    pub(super) fn files_changed_at(&self, moment: Moment) -> Result<Vec<[FileState; 2]>> {
        let mut files = Vec::new();
        for change in self.changes[moment].values() {
            let new = FileState {
                path: change.path.clone(),
                entry: change.new,
            };
            if self.renamed(moment, change)?.is_none() || change.new.is_some() {
                files.push([
                    self.before(moment, &new)?.unwrap_or_else(|| new.clone()),
                    new,
                ]);
            }
        }
        Ok(files)
    }

    /// What the file that is in this `state` at `moment` is at every moment, through its renames.
    pub(super) fn follow(&self, moment: Moment, state: &FileState) -> Result<Vec<FileState>> {
        let mut states = vec![state.clone(); self.last() + 1];
        for at in (1..=moment).rev() {
            match self.before(at, &states[at])? {
                Some(earlier) => states[at - 1] = earlier,
                None => {
                    let absent = states[at].clone();
                    states[..at].fill(absent);
                    break;
                }
            }
        }
        for at in moment + 1..=self.last() {
            match self.after(at, &states[at - 1])? {
                Some(later) => states[at] = later,
                None => {
                    let absent = states[at - 1].clone();
                    states[at..].fill(absent);
                    break;
                }
            }
        }
        Ok(states)
    }

    /// The file just before `moment`. None means that its path belonged to another file until then.
    fn before(&self, moment: Moment, state: &FileState) -> Result<Option<FileState>> {
        let Some(change) = self.changes[moment].get(&state.path) else {
            return Ok(Some(state.clone()));
        };
        let earlier = match self.renamed(moment, change)? {
            Some(_) if change.new.is_none() => return Ok(None),
            other => other.unwrap_or(change),
        };
        Ok(Some(FileState {
            path: earlier.path.clone(),
            entry: earlier.old,
        }))
    }

    /// The file once `moment` has come. None means that its path goes to another file.
    fn after(&self, moment: Moment, state: &FileState) -> Result<Option<FileState>> {
        let Some(change) = self.changes[moment].get(&state.path) else {
            return Ok(Some(state.clone()));
        };
        let later = match self.renamed(moment, change)? {
            Some(_) if change.old.is_none() => return Ok(None),
            other => other.unwrap_or(change),
        };
        Ok(Some(FileState {
            path: later.path.clone(),
            entry: later.new,
        }))
    }

    /// The other half of the rename that this addition or deletion belongs to.
    fn renamed(&self, moment: Moment, change: &Change) -> Result<Option<&Change>> {
        if change.old.is_some() && change.new.is_some() {
            return Ok(None);
        }
        let other = self.renames_at(moment)?.iter().find_map(|(from, to)| {
            (*from == change.path)
                .then_some(to)
                .or((*to == change.path).then_some(from))
        });
        Ok(other.and_then(|path| self.changes[moment].get(path)))
    }

    fn renames_at(&self, moment: Moment) -> Result<&[(RepoPath, RepoPath)]> {
        if let Some(known) = self.renames[moment].get() {
            return Ok(known);
        }
        let changes = || self.changes[moment].values();
        let mut found = Vec::new();
        if changes().any(|change| change.old.is_none())
            && changes().any(|change| change.new.is_none())
        {
            for rename in
                self.store
                    .renames_between(self.trees[moment - 1], self.trees[moment], &[])?
            {
                // Git pairs any two empty files, which says nothing of where one came from.
                let source = self.changes[moment]
                    .get(&rename.from)
                    .and_then(|change| change.old);
                if let Some(source) = source
                    && (!source.mode.is_file() || self.store.size(source.id)? > 0)
                {
                    found.push((rename.from, rename.to));
                }
            }
        }
        Ok(self.renames[moment].get_or_init(|| found))
    }
}
