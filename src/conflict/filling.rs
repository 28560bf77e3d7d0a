//! Answering every conflict of a merge with nobody to ask, as a derivation must.

use std::collections::BTreeSet;
use std::ops::Range;

use super::automatic::compose_automatic;
use super::choice::{Pick, Picks};
use super::explain::likely_moves;
use super::kinds::{Conflict, Layout};
use super::set::ConflictSet;
use super::strays::readable;
use crate::git::{Edit, Repo, Sides, Store};
use crate::journal::Filling;
use crate::model::{Entry, Id, RepoPath, Result, Side};
use crate::text::{self, Blocks, Choice, Lines, Region, Versions};
/// A tree with no conflict left in it.
#[derive(Clone)]
pub struct Filled {
    pub tree: Id,
    /// The paths at which some of it is a guess.
    pub guessed: BTreeSet<RepoPath>,
}

impl ConflictSet<'_> {
    /// Settles a merge that takes later commits out of the final tree. Its base is the state after
    /// those commits, its branch side is the final tree, and its replaying side is the state before
    /// them. `whole` are the sides of the merge of the whole branch.
    pub fn take_back(&self, repo: &Repo, whole: Sides) -> Result<Filled> {
        if self.merged.conflicts.is_empty() {
            return Ok(Filled {
                tree: self.merged.tree,
                guessed: BTreeSet::new(),
            });
        }
        let store = &repo.store;
        let (mut edits, mut guessed) = (Vec::new(), BTreeSet::new());
        for conflict in self.conflicts(repo)? {
            let in_tree = |tree| store.file_at(tree, &conflict.path);
            let (forked, upstream) = (in_tree(whole.base)?, in_tree(whole.branch)?);
            let (picks, is_guess) = match conflict.region_blocks(store)? {
                Some(blocks) => {
                    let overruled =
                        overruled_regions(store, &conflict, &blocks, [forked, upstream])?;
                    conflict.picks_by_region(&blocks, |at, region| match text::compose(region) {
                        Some(_) => Some(Choice::Composed),
                        None => overruled[at].then_some(Choice::Branch),
                    })
                }
                None => {
                    let Versions { base, branch, .. } = conflict.entries;
                    let follows = match conflict.deleted_by() {
                        Some(Side::Replaying) => Some(Choice::Replaying),
                        _ => (branch == upstream && base != forked
                            || branch.is_none() && base.is_some())
                        .then_some(Choice::Branch),
                    };
                    (
                        Picks::taking(follows.unwrap_or(Choice::Replaying)),
                        follows.is_none(),
                    )
                }
            };
            edits.extend(conflict.answer(repo, self.merged.tree, &picks)?.edits);
            if is_guess {
                guessed.extend(conflict.real_names());
            }
        }
        Ok(Filled {
            tree: store.edit_tree(self.merged.tree, &edits)?,
            guessed,
        })
    }

    /// Answers the conflicts of one commit with the files of `wanted`, which is the final tree
    /// without the later commits. Returns the tree, and how each file was filled.
    pub fn fill_from(
        &self,
        repo: &Repo,
        wanted: &Filled,
    ) -> Result<(Id, Vec<(RepoPath, Filling)>)> {
        let (store, conflicts) = (&repo.store, self.conflicts(repo)?);
        let moves = likely_moves(store, || Ok(Some(self.sides)), &conflicts)?;
        let (mut tree, mut filled) = (self.merged.tree, Vec::new());
        for conflict in &conflicts {
            let (mut edits, filling) = self.fill_one(repo, conflict, wanted, tree)?;
            filled.extend(
                conflict
                    .real_names()
                    .into_iter()
                    .map(|path| (path, filling)),
            );
            // An answer that moved the branch's change to another file moves each commit's part.
            if let Some(new) = moves.get(&conflict.path)
                && edits.iter().all(|(_, entry)| entry.is_none())
                && store.file_at(wanted.tree, new)? != store.file_at(tree, new)?
                && let Some(moved) = conflict.moved_to(repo, tree, new, true)?
            {
                edits = moved;
                filled.push((new.clone(), Filling::Inferred));
            }
            tree = store.edit_tree(tree, &edits)?;
        }
        Ok((tree, filled))
    }

    fn fill_one(
        &self,
        repo: &Repo,
        conflict: &Conflict,
        wanted: &Filled,
        around: Id,
    ) -> Result<(Vec<Edit>, Filling)> {
        let store = &repo.store;
        let mut names = conflict.real_names();
        let is_guess = names.iter().any(|name| wanted.guessed.contains(name));
        for tree in [around, wanted.tree] {
            names.extend(store.files_below(tree, &conflict.path)?);
        }
        let taken = store.entries_or_none(wanted.tree, &Vec::from_iter(names))?;
        let taken = Vec::from_iter(conflict.cleared().chain(taken));
        let entry = store.file_at(wanted.tree, &conflict.path)?;
        let blocks = conflict.region_blocks(store)?;
        // A later rename can hide the file, and a merge commit may have held markers for a while.
        let is_usable = (entry.is_some() || blocks.is_none() || conflict.layout != Layout::Single)
            && !self
                .marked_in(repo, store.edit_tree(self.sides.branch, &taken)?)?
                .contains(&conflict.path);
        if is_usable && !is_guess {
            return Ok((taken, Filling::Inferred));
        }
        if let Some(edits) = compose_automatic(repo, around, std::slice::from_ref(conflict))? {
            return Ok((edits, Filling::Inferred));
        }
        if is_usable && entry != conflict.entries.branch {
            return Ok((taken, Filling::Guessed));
        }
        let picks = match blocks {
            Some(blocks) => {
                conflict
                    .picks_by_region(&blocks, |_, region| {
                        text::compose(region).map(|_| Choice::Composed)
                    })
                    .0
            }
            None => Picks::taking(Choice::Replaying),
        };
        Ok((
            conflict.answer(repo, around, &picks)?.edits,
            Filling::Guessed,
        ))
    }
}

/// For each region of a merge that takes commits back, whether the branch had changed those lines
/// and the final tree has upstream's instead. Their earlier versions are then given up too.
fn overruled_regions(
    store: &Store,
    conflict: &Conflict,
    blocks: &Blocks,
    [forked, upstream]: [Option<Entry>; 2],
) -> Result<Vec<bool>> {
    let differs = |other: Option<Entry>,
                   own: Option<Entry>,
                   pick: fn(Region) -> &[u8]|
     -> Result<Vec<bool>> {
        let (other, own) = (
            readable(store, other)?.unwrap_or_default(),
            readable(store, own)?.unwrap_or_default(),
        );
        let hunks = text::hunks(&other, &own);
        let is_touched = |place: Range<usize>| {
            let next = hunks.partition_point(|hunk| hunk.new.end < place.start);
            hunks
                .get(next)
                .is_some_and(|hunk| hunk.new.start <= place.end)
        };
        Ok(blocks
            .places(&Lines::new(&own), pick)
            .into_iter()
            .map(is_touched)
            .collect())
    };
    let was_changed = differs(forked, conflict.entries.base, |region| region.base)?;
    let is_kept = differs(upstream, conflict.entries.branch, |region| region.branch)?;
    Ok(was_changed
        .into_iter()
        .zip(is_kept)
        .map(|(was_changed, is_kept)| was_changed && !is_kept)
        .collect())
}

impl Conflict {
    /// Its blocks, if it has any regions.
    fn region_blocks(&self, store: &Store) -> Result<Option<Blocks>> {
        let read = self
            .blocks
            .map(|file| store.read_blocks(&file))
            .transpose()?;
        Ok(read
            .map(|(blocks, _)| blocks)
            .filter(|blocks| blocks.regions().len() > 0))
    }

    /// What `follows` says of each region, or else the replaying side. Also whether any is a guess.
    fn picks_by_region(
        &self,
        blocks: &Blocks,
        follows: impl Fn(usize, Region) -> Option<Choice>,
    ) -> (Picks, bool) {
        let (mut picks, mut is_guess) = (
            Picks::taking(Choice::Replaying),
            self.layout != Layout::Single,
        );
        for (at, region) in blocks.regions().enumerate() {
            match follows(at, region) {
                Some(choice) => _ = picks.regions.insert(at + 1, Pick::Choice(choice)),
                None => is_guess = true,
            }
        }
        (picks, is_guess)
    }
}
