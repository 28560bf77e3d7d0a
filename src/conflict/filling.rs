//! Answering every conflict of a merge with nobody to ask, as a derivation must.

use std::collections::BTreeSet;
use std::ops::Range;

use super::automatic::compose_automatic;
use super::choice::{Pick, Picks, line_end_of};
use super::explain::likely_moves;
use super::kinds::{Conflict, Layout};
use super::markers;
use super::set::ConflictSet;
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
    /// The tree with every conflict answered blindly: both edits where they compose, and otherwise
    /// the commit's own lines.
    pub fn answer_blindly(&self, repo: &Repo) -> Result<Id> {
        let mut edits = Vec::new();
        for conflict in self.conflicts(repo)? {
            edits.extend(
                conflict
                    .answer(repo, self.merged.tree, &conflict.blind_picks(&repo.store)?)?
                    .edits,
            );
        }
        repo.store.edit_tree(self.merged.tree, &edits)
    }

    /// Settles a merge that takes later commits out of the final tree. Its base is a state of the
    /// branch after those commits, its branch side is the final tree, and its replaying side is the
    /// state before them. `whole` are the sides of the merge of the whole branch.
    pub fn take_back(&self, repo: &Repo, whole: Sides) -> Result<Filled> {
        let (store, mut edits, mut guessed) = (&repo.store, Vec::new(), BTreeSet::new());
        let conflicts = if self.merged.clean {
            Vec::new()
        } else {
            self.conflicts(repo)?
        };
        for conflict in conflicts {
            let in_tree = |tree| store.file_at(tree, conflict.place(Side::Branch));
            let (forked, upstream) = (in_tree(whole.base)?, in_tree(whole.branch)?);
            let Versions {
                base,
                branch,
                replaying,
            } = conflict.entries;
            let (blocks, is_one_file) = (
                conflict.region_blocks(store)?,
                conflict.layout == Layout::Single,
            );
            let side = match conflict.deleted_by() {
                Some(Side::Branch) => Some(Choice::Branch),
                Some(Side::Replaying) => Some(Choice::Replaying),
                // The answer has taken upstream's name for it.
                None if !is_one_file => upstream.map(|_| Choice::Branch),
                None if blocks.is_some() || replaying == upstream => Some(Choice::Replaying),
                None => (branch == upstream && base != forked).then_some(Choice::Branch),
            };
            let regions =
                blocks.map(|blocks| conflict.taken_back(repo, &blocks, [forked, upstream]));
            let regions = regions.transpose()?.unwrap_or_default();
            if side.is_none() || regions.contains(&None) {
                guessed.extend(conflict.real_names());
            }
            let or_earlier = |choice: Option<Choice>| choice.unwrap_or(Choice::Replaying);
            let picks = Picks {
                take: Some(or_earlier(side)),
                regions: (1..)
                    .zip(regions.into_iter().map(or_earlier).map(Pick::Choice))
                    .collect(),
            };
            edits.extend(conflict.answer(repo, self.merged.tree, &picks)?.edits);
        }
        Ok(Filled {
            tree: store.edit_tree(self.merged.tree, &edits)?,
            guessed,
        })
    }

    /// Answers the conflicts of one commit with files of the `candidates`, each of which is the
    /// final tree without the later commits. Returns the tree, and how each file was filled.
    pub fn fill_from(
        &self,
        repo: &Repo,
        candidates: &[Filled],
    ) -> Result<(Id, Vec<(RepoPath, Filling)>)> {
        let (store, conflicts) = (&repo.store, self.conflicts(repo)?);
        let moves = likely_moves(store, || Ok(Some(self.sides)), &conflicts)?;
        let (mut tree, mut filled) = (self.merged.tree, Vec::new());
        for conflict in &conflicts {
            let (mut edits, filling) = self.fill_one(repo, conflict, candidates, tree)?;
            filled.extend(
                conflict
                    .real_names()
                    .into_iter()
                    .map(|path| (path, filling)),
            );
            // An answer that moved the branch's change to another file moves each commit's part.
            if let Some(new) = moves.get(&conflict.path)
                && edits.iter().all(|(_, entry)| entry.is_none())
                && let Some(wanted) = candidates.first()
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
        candidates: &[Filled],
        around: Id,
    ) -> Result<(Vec<Edit>, Filling)> {
        let (mut inferred, mut guessed) = (Vec::new(), Vec::new());
        for candidate in candidates {
            let is_guess = conflict
                .real_names()
                .iter()
                .any(|name| candidate.guessed.contains(name));
            let into = if is_guess {
                &mut guessed
            } else {
                &mut inferred
            };
            into.extend(self.taken_from(repo, conflict, candidate.tree, around)?);
        }
        if inferred.is_empty() {
            inferred.extend(compose_automatic(
                repo,
                around,
                std::slice::from_ref(conflict),
            )?);
        }
        if let Some(edits) = conflict.closest_to_own_change(repo, inferred)? {
            return Ok((edits, Filling::Inferred));
        }
        guessed.push(
            conflict
                .answer(repo, around, &conflict.blind_picks(&repo.store)?)?
                .edits,
        );
        Ok((
            conflict
                .closest_to_own_change(repo, guessed)?
                .unwrap_or_default(),
            Filling::Guessed,
        ))
    }

    /// The edits that answer `conflict` as `tree` has it, unless that is of no use.
    fn taken_from(
        &self,
        repo: &Repo,
        conflict: &Conflict,
        tree: Id,
        around: Id,
    ) -> Result<Option<Vec<Edit>>> {
        let (store, mut names) = (&repo.store, conflict.real_names());
        for tree in [around, tree] {
            names.extend(store.files_below(tree, &conflict.path)?);
        }
        let taken = store.entries_or_none(tree, &Vec::from_iter(names))?;
        let taken = Vec::from_iter(conflict.cleared().chain(taken));
        // A later rename can hide the file, and a merge commit may have held markers for a while.
        let is_hidden = conflict.blocks.is_some()
            && conflict.layout == Layout::Single
            && store.file_at(tree, &conflict.path)?.is_none();
        let marked = self.marked_in(repo, store.edit_tree(self.sides.branch, &taken)?)?;
        Ok((!is_hidden && marked.is_empty()).then_some(taken))
    }
}

impl Conflict {
    /// The first of those `answers` whose change to the branch side's file differs least
    /// from the change that the commit made.
    fn closest_to_own_change(
        &self,
        repo: &Repo,
        mut answers: Vec<Vec<Edit>>,
    ) -> Result<Option<Vec<Edit>>> {
        answers.dedup();
        if answers.len() < 2 {
            return Ok(answers.pop());
        }
        let Versions {
            base,
            branch,
            replaying,
        } = self.entries.try_map(|entry| self.text_of(repo, entry))?;
        let mut scored = Vec::new();
        for edits in answers {
            let made = self.text_of(repo, edits.iter().find_map(|(_, entry)| *entry))?;
            scored.push((
                text::words_apart([&base, &replaying], [&branch, &made]),
                edits,
            ));
        }
        Ok(scored
            .into_iter()
            .min_by_key(|&(distance, _)| distance)
            .map(|(_, edits)| edits))
    }

    fn text_of(&self, repo: &Repo, entry: Option<Entry>) -> Result<Vec<u8>> {
        entry.map_or(Ok(Vec::new()), |entry| {
            markers::text_of(repo, &self.path, entry)
        })
    }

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

    fn blind_picks(&self, store: &Store) -> Result<Picks> {
        let mut picks = Picks::taking(Choice::Replaying);
        if let Some(file) = &self.blocks {
            let (blocks, originals) = store.read_blocks(file)?;
            let line_end = line_end_of(&blocks, originals.slices());
            let blind = |region| match text::compose(region) {
                Some(_) => Pick::Choice(Choice::Composed),
                None => Pick::Exact(text::prefer_replaying_lines(region, line_end)),
            };
            picks.regions = (1..).zip(blocks.regions().map(blind)).collect();
        }
        Ok(picks)
    }

    /// For each region of a merge that takes commits back, the choice that follows, if one does.
    fn taken_back(
        &self,
        repo: &Repo,
        blocks: &Blocks,
        [forked, upstream]: [Option<Entry>; 2],
    ) -> Result<Vec<Option<Choice>>> {
        // Whether one version's lines in each region differ from what another file has there.
        let differs = |other: Option<Entry>,
                       own: Option<Entry>,
                       pick: for<'a> fn(Region<'a>) -> &'a [u8]|
         -> Result<Vec<bool>> {
            let (other, own) = (self.text_of(repo, other)?, self.text_of(repo, own)?);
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
        let is_touched_yet = differs(upstream, self.entries.replaying, |region| region.replaying)?;
        let is_changed_in_the_end = differs(forked, self.entries.base, |region| region.base)?;
        let is_kept = differs(upstream, self.entries.branch, |region| region.branch)?;
        let follows = |(at, region): (usize, Region)| {
            if !is_touched_yet[at] {
                Some(Choice::Replaying)
            } else if text::compose(region).is_some() {
                Some(Choice::Composed)
            } else {
                // Where the answer gave up the branch's lines, their earlier versions go too.
                (is_changed_in_the_end[at] && !is_kept[at]).then_some(Choice::Branch)
            }
        };
        Ok(blocks.regions().enumerate().map(follows).collect())
    }
}
