//! Moving hunks to other moments of a timeline, and working out the trees that result.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::lineage::Lineage;
use super::listing::{HunkPlace, Listing, Part};
use super::timeline::{FileState, Timeline};
use crate::git::Edit;
use crate::model::{Id, RepoPath, Result};
use crate::rewrite::{Transfer, line_digest};
use crate::text::{Clash, Moment};

/// A hunk, or some of its lines, and the moment at which that is to happen.
#[derive(Clone, Debug)]
pub struct HunkMove {
    pub place: HunkPlace,
    /// Counted from 0, and in order. A hunk that has no lines to choose from has one.
    pub lines: Vec<usize>,
    pub to: Moment,
}

impl HunkMove {
    pub fn whole(listing: &Listing, place: HunkPlace, to: Moment) -> Self {
        Self {
            place,
            lines: (0..listing.hunk(place).size).collect(),
            to,
        }
    }

    /// What selects it: the hunk's id, or one `ID:FROM-TO` for each run of lines.
    pub fn name(&self, listing: &Listing) -> String {
        let hunk = listing.hunk(self.place);
        if self.lines.len() == hunk.size {
            return hunk.id.clone();
        }
        let runs = self.lines.chunk_by(|line, next| line + 1 == *next);
        let names = runs.map(|run| format!("{}:{}-{}", hunk.id, run[0] + 1, run[0] + run.len()));
        names.collect::<Vec<_>>().join(",")
    }
}

/// Why some moves cannot be made.
#[derive(Clone, Debug)]
pub struct Collision {
    /// The moment of the change that a moved one depends on, or that depends on it.
    pub with: Moment,
    pub path: RepoPath,
    /// Another file or a folder has the path at that moment.
    pub is_path_taken: bool,
}

pub struct Rearrangement<'a> {
    pub timeline: &'a Timeline<'a>,
    pub listing: &'a Listing,
    lineages: Vec<Lineage>,
    /// The place in `lineages` of each file of the listing that has been followed.
    followed: HashMap<usize, usize>,
    pub moves: Vec<HunkMove>,
}

impl<'a> Rearrangement<'a> {
    pub fn new(timeline: &'a Timeline<'a>, listing: &'a Listing) -> Self {
        Self {
            timeline,
            listing,
            lineages: Vec::new(),
            followed: HashMap::new(),
            moves: Vec::new(),
        }
    }

    /// The lineage of a file of the listing.
    pub(super) fn lineage(&mut self, file: usize) -> Result<&Lineage> {
        let place = self.follow(file)?;
        Ok(&self.lineages[place])
    }

    /// A file that has staged and unstaged changes is listed twice, and has one lineage.
    fn follow(&mut self, file: usize) -> Result<usize> {
        if let Some(&known) = self.followed.get(&file) {
            return Ok(known);
        }
        let change = &self.listing.files[file];
        let is_same = |lineage: &Lineage| {
            lineage.states[change.moment] == change.new
                && lineage.states[change.moment - 1] == change.old
        };
        let place = self
            .lineages
            .iter()
            .position(is_same)
            .unwrap_or(self.lineages.len());
        if place == self.lineages.len() {
            self.lineages.push(Lineage::of(self.timeline, change)?);
        }
        self.followed.insert(file, place);
        Ok(place)
    }

    /// Makes all of these moves, or none of them if they collide with another change.
    pub fn add(&mut self, moves: &[HunkMove]) -> Result<Option<Collision>> {
        let mut changed: BTreeMap<usize, Lineage> = BTreeMap::new();
        for moved in moves {
            let (place, from) = (
                self.follow(moved.place.file)?,
                self.listing.file(moved.place).moment,
            );
            let lineage = changed
                .entry(place)
                .or_insert_with(|| self.lineages[place].clone());
            lineage.reschedule(
                from,
                self.listing.hunk(moved.place).part,
                &moved.lines,
                moved.to,
            );
        }
        for (&place, lineage) in &changed {
            let Some(Clash(moments)) = lineage.clash() else {
                continue;
            };
            let own = moves
                .iter()
                .filter(|moved| self.followed[&moved.place.file] == place);
            let source = own.map(|moved| self.listing.file(moved.place).moment).max();
            let with = if Some(moments[0]) == source {
                moments[1]
            } else {
                moments[0]
            };
            return Ok(Some(Collision {
                with,
                path: lineage.states[with].path.clone(),
                is_path_taken: false,
            }));
        }
        for (place, lineage) in changed {
            self.lineages[place] = lineage;
        }
        self.moves.extend_from_slice(moves);
        Ok(None)
    }

    /// Whether the moves take all that this moment changed, and give it nothing.
    pub(super) fn empties(&self, moment: Moment) -> Result<bool> {
        let store = self.timeline.store;
        let is_followed = |path: &RepoPath| {
            self.lineages.iter().any(|lineage| {
                lineage.states[moment - 1..=moment]
                    .iter()
                    .any(|state| state.path == *path)
            })
        };
        let mut paths = self.timeline.paths_changed_at(moment).peekable();
        if paths.peek().is_none() || !paths.all(is_followed) {
            return Ok(false);
        }
        for lineage in &self.lineages {
            let order = lineage.weave.order();
            let [old, new] = [moment - 1, moment].map(|at| lineage.state_at(store, &order, at));
            let (old, new) = (old?, new?);
            if old != new && old.entry.or(new.entry).is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The tree of every moment, once the moves are made.
    pub fn trees(&self) -> Result<Result<Vec<Id>, Collision>> {
        let store = self.timeline.store;
        let mut disturbed: BTreeMap<usize, BTreeSet<Moment>> = BTreeMap::new();
        for moved in &self.moves {
            let from = self.listing.file(moved.place).moment;
            disturbed
                .entry(self.followed[&moved.place.file])
                .or_default()
                .extend(from.min(moved.to)..from.max(moved.to));
        }
        let mut changes: Vec<Vec<[FileState; 2]>> = vec![Vec::new(); self.timeline.trees.len()];
        for (place, moments) in disturbed {
            let lineage = &self.lineages[place];
            let (order, turning_points) = (lineage.weave.order(), lineage.turning_points());
            let mut latest: Option<(Moment, FileState)> = None;
            for moment in moments {
                let state = match latest {
                    Some((at, state)) if at + 1 == moment && !turning_points.contains(&moment) => {
                        state
                    }
                    _ => lineage.state_at(store, &order, moment)?,
                };
                changes[moment].push([lineage.states[moment].clone(), state.clone()]);
                latest = Some((moment, state));
            }
        }
        let mut trees = self.timeline.trees.clone();
        for (moment, files) in changes
            .iter()
            .enumerate()
            .filter(|(_, files)| !files.is_empty())
        {
            match self.edited(trees[moment], files)? {
                Ok(tree) => trees[moment] = tree,
                Err(path) => {
                    return Ok(Err(Collision {
                        with: moment,
                        path,
                        is_path_taken: true,
                    }));
                }
            }
        }
        Ok(Ok(trees))
    }

    /// `tree` with each file taken from its old state to its new one. It fails with the path of a
    /// file whose place another file or a folder has.
    fn edited(&self, tree: Id, files: &[[FileState; 2]]) -> Result<Result<Id, RepoPath>> {
        let store = self.timeline.store;
        let occupied = |state: &FileState| state.entry.map(|_| state.path.clone());
        let (in_place, displaced): (Vec<_>, Vec<_>) = files
            .iter()
            .partition(|[old, new]| occupied(old) == occupied(new));
        let mut edits: Vec<Edit> = in_place
            .iter()
            .filter_map(|[_, new]| Some((occupied(new)?, new.entry)))
            .collect();
        edits.extend(
            displaced
                .iter()
                .filter_map(|[old, _]| Some((occupied(old)?, None))),
        );
        let cleared = store.edit_tree(tree, &edits)?;
        let arrivals: Vec<Edit> = displaced
            .iter()
            .filter_map(|[_, new]| Some((occupied(new)?, new.entry)))
            .collect();
        if arrivals.is_empty() {
            return Ok(Ok(cleared));
        }
        let arriving: BTreeSet<&RepoPath> = arrivals.iter().map(|(path, _)| path).collect();
        let mut placed = BTreeSet::new();
        for (path, _) in &arrivals {
            let mut is_taken = !placed.insert(path) || store.entry_at(cleared, path)?.is_some();
            for folder in path.folders() {
                is_taken |=
                    arriving.contains(&folder) || store.file_at(cleared, &folder)?.is_some();
            }
            if is_taken {
                return Ok(Err(path.clone()));
            }
        }
        store.edit_tree(cleared, &arrivals).map(Ok)
    }

    /// The moves, as the verdict is to check them.
    pub fn transfers(&self) -> Vec<Transfer> {
        let transfer = |moved: &HunkMove| {
            let (file, part) = (
                self.listing.file(moved.place),
                self.listing.hunk(moved.place).part,
            );
            let lineage = &self.lineages[self.followed[&moved.place.file]];
            let splices = lineage.weave.splices_at(file.moment);
            let splice = part.place_in_cut().and_then(|place| splices.get(place));
            let (mut removed, mut added) = (Vec::new(), Vec::new());
            if let Some(splice) = splice {
                for (place, line) in splice
                    .removed
                    .iter()
                    .copied()
                    .chain(splice.added.clone())
                    .enumerate()
                {
                    if part == Part::Whole || moved.lines.binary_search(&place).is_ok() {
                        let side = if place < splice.removed.len() {
                            &mut removed
                        } else {
                            &mut added
                        };
                        side.push(line_digest(lineage.line(line)));
                    }
                }
            }
            Transfer {
                hunk: moved.name(self.listing),
                path: file.new.path.clone(),
                all_paths: lineage.paths(),
                from: file.moment,
                to: moved.to,
                removed,
                added,
                reshapes: !matches!(part, Part::Lines(_))
                    || file.old.entry.is_none()
                    || file.new.entry.is_none(),
            }
        };
        self.moves.iter().map(transfer).collect()
    }
}
