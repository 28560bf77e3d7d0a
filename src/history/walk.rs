//! Following one file or folder back through the commit graph, newest commit first.
//!
//! The name travels along each edge, so two branches may know the file by different names, and a
//! line of history ends where the file was made. Dates order the walk and never end it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::{PathVersion, renames};
use crate::git::history::{Graph, Node};
use crate::git::{Repo, Store};
use crate::model::{Cancel, Code, Entry, Failure, Id, RepoPath, Result};

/// How far before a file was made we look for its deletion, in case it was only put back.
const RESTORED_WITHIN: usize = 1000;

/// A commit that changed what is being followed.
#[derive(Clone, Debug)]
pub struct Touch {
    pub commit: Id,
    /// The committer's date.
    pub seconds: i64,
    /// As the first parent had it.
    pub before: Option<PathVersion>,
    /// As the commit has it; none where it was deleted or renamed to something else.
    pub after: Option<PathVersion>,
    /// Where the commit made it by copying another file, that file.
    pub copied_from: Option<RepoPath>,
}

impl Touch {
    /// Where the commit moved it, if it ended the name that was asked about.
    pub fn moved_to(&self, store: &Store) -> Result<Option<PathVersion>> {
        let (Some(before), None) = (&self.before, &self.after) else {
            return Ok(None);
        };
        let commit = store.commit(self.commit)?;
        renames::counterpart(store, before, store.tree_of(commit.parent())?, commit.tree)
    }
}

/// How far a walk goes.
pub enum Reach {
    /// To the beginning, and on into a file that this one was copied from, as `git log --follow`
    /// does.
    Ancestry,
    /// To where this file was made, and with a set, through those commits only.
    Lifetime(Option<HashSet<Id>>),
}

/// A name in a commit.
#[derive(Clone)]
struct Place {
    node: Rc<Node>,
    name: Rc<RepoPath>,
    entry: Option<Entry>,
}

impl Place {
    fn version(&self) -> Option<PathVersion> {
        self.entry.map(|entry| PathVersion {
            path: (*self.name).clone(),
            entry,
        })
    }
}

pub struct Walk<'r> {
    repo: &'r Repo,
    cancel: &'r Cancel,
    graph: Graph<'r>,
    nodes: HashMap<Id, Rc<Node>>,
    /// By date, then in order of arrival, as git does.
    queue: BTreeMap<(Reverse<i64>, usize), Place>,
    queued: HashSet<(Id, Rc<RepoPath>)>,
    reported: HashSet<Id>,
    reach: Reach,
    /// The versions met just outside the range, newest first.
    pub boundary: Vec<(Id, PathVersion)>,
    /// Whether the walk ran into the end of a shallow clone.
    pub was_cut_off: bool,
}

impl<'r> Walk<'r> {
    pub fn new(
        repo: &'r Repo,
        cancel: &'r Cancel,
        tip: Id,
        path: &RepoPath,
        reach: Reach,
    ) -> Result<Self> {
        let (nodes, queue, queued, reported, boundary) = Default::default();
        let graph = Graph::new(&repo.store);
        let mut walk = Self {
            repo,
            cancel,
            graph,
            nodes,
            queue,
            queued,
            reported,
            reach,
            boundary,
            was_cut_off: false,
        };
        let start = walk.place(tip, &Rc::new(path.clone()))?;
        walk.enqueue(start);
        Ok(walk)
    }

    pub fn next_touch(&mut self) -> Result<Option<Touch>> {
        while let Some((_, place)) = self.queue.pop_first() {
            if self.cancel.is_requested() {
                return Err(Failure::new(
                    Code::GitFailed,
                    "Reading the history was cancelled.",
                ));
            }
            let id = place.node.id;
            if matches!(&self.reach, Reach::Lifetime(Some(range)) if !range.contains(&id)) {
                self.boundary
                    .extend(place.version().map(|version| (id, version)));
                continue;
            }
            self.was_cut_off |= self.graph.is_cut_off(id);
            let parents = place
                .node
                .parents
                .iter()
                .map(|&parent| self.place(parent, &place.name));
            let parents = parents.collect::<Result<Vec<_>>>()?;
            let touch = match place.entry {
                Some(entry) => self.follow(&place, entry, parents)?,
                None => self.seek(&place, parents),
            };
            if touch.is_some() && self.reported.insert(id) {
                return Ok(touch);
            }
        }
        Ok(None)
    }

    fn place(&mut self, commit: Id, name: &Rc<RepoPath>) -> Result<Place> {
        let node = match self.nodes.get(&commit) {
            Some(node) => node.clone(),
            None => {
                let node = Rc::new(self.graph.node(commit)?);
                self.nodes.insert(commit, node.clone());
                node
            }
        };
        Ok(Place {
            entry: self.graph.entry(node.tree, name)?,
            node,
            name: name.clone(),
        })
    }

    fn enqueue(&mut self, place: Place) {
        if self.queued.insert((place.node.id, place.name.clone())) {
            self.queue
                .insert((Reverse(place.node.seconds), self.queued.len()), place);
        }
    }

    /// One step from a commit that has the file.
    fn follow(
        &mut self,
        place: &Place,
        entry: Entry,
        mut parents: Vec<Place>,
    ) -> Result<Option<Touch>> {
        for parent in &mut parents {
            parent.entry = parent
                .entry
                .filter(|old| old.as_tree().is_some() == entry.as_tree().is_some());
        }
        let is_inherited =
            |parents: &[Place]| parents.iter().any(|parent| parent.entry == Some(entry));
        let keeps_name = parents.iter().any(|parent| parent.entry.is_some());
        // A side that lacks the name matters only if it brought a change.
        if !is_inherited(&parents) {
            let version = PathVersion {
                path: (*place.name).clone(),
                entry,
            };
            for parent in parents.iter_mut().filter(|parent| parent.entry.is_none()) {
                if let Some(old) = renames::counterpart(
                    &self.repo.store,
                    &version,
                    place.node.tree,
                    parent.node.tree,
                )? {
                    (parent.name, parent.entry) = (Rc::new(old.path), Some(old.entry));
                }
            }
        }
        let is_touched = !(keeps_name && is_inherited(&parents)) || place.name.is_root();
        let mut touch = touch(place, &parents);
        match &parents[..] {
            [parent @ Place { entry: None, .. }] => {
                touch.copied_from = self.look_behind(parent, entry)?
            }
            _ => parents
                .into_iter()
                .filter(|parent| parent.entry.is_some())
                .for_each(|parent| self.enqueue(parent)),
        }
        Ok(is_touched.then_some(touch))
    }

    /// One step from a commit that lacks the name, looking for where it was last.
    fn seek(&mut self, place: &Place, parents: Vec<Place>) -> Option<Touch> {
        let is_deletion =
            !parents.is_empty() && parents.iter().all(|parent| parent.entry.is_some());
        if is_deletion {
            // Whatever had the name before this file is a stranger.
            self.queue.retain(|_, place| place.entry.is_some());
        }
        let touch = is_deletion.then(|| touch(place, &parents));
        parents.into_iter().for_each(|parent| self.enqueue(parent));
        touch
    }

    /// Goes on past the making of a file if it was only put back, or copied. Returns the source of
    /// a copy.
    fn look_behind(&mut self, parent: &Place, entry: Entry) -> Result<Option<RepoPath>> {
        // Any empty file is like any other.
        if entry.mode.is_file() && self.repo.store.size(entry.id)? == 0 {
            return Ok(None);
        }
        if let Some(deletion) = self.deletion_undone(parent, entry)? {
            self.enqueue(deletion);
            return Ok(None);
        }
        if !(entry.mode.is_file() && matches!(self.reach, Reach::Ancestry)) {
            return Ok(None);
        }
        let source = self
            .repo
            .store
            .copy_source(parent.node.tree, &parent.name, entry)?;
        if let Some(source) = &source {
            let original = self.place(parent.node.id, &Rc::new(source.clone()))?;
            self.enqueue(original);
        }
        Ok(source)
    }

    /// The commit that deleted what `entry` puts back. A file that merely reuses a name has none.
    fn deletion_undone(&mut self, parent: &Place, entry: Entry) -> Result<Option<Place>> {
        let mut lacking = parent.clone();
        for _ in 0..RESTORED_WITHIN {
            let Some(&older) = lacking.node.parents.first() else {
                break;
            };
            let older = self.place(older, &lacking.name)?;
            if let Some(last) = older.version() {
                let is_restored = renames::are_alike(&self.repo.store, last.entry, entry)?
                    && renames::counterpart(
                        &self.repo.store,
                        &last,
                        older.node.tree,
                        lacking.node.tree,
                    )?
                    .is_none();
                return Ok(is_restored.then_some(lacking));
            }
            lacking = older;
        }
        Ok(None)
    }
}

fn touch(place: &Place, parents: &[Place]) -> Touch {
    let before = parents.first().and_then(Place::version);
    Touch {
        commit: place.node.id,
        seconds: place.node.seconds,
        before,
        after: place.version(),
        copied_from: None,
    }
}
