//! Turning a choice, for a file or for each of its regions, into the entries that answer a
//! conflict.

use std::collections::BTreeMap;

use super::kinds::{Conflict, ConflictKind, Layout, other};
use super::loss::Loss;
use super::result::RegionResult;
use super::review::Review;
use super::strays::merged_mode;
use crate::git::{Edit, Repo, Store};
use crate::model::{
    Call, Code, Entry, Failure, Id, Mode, Parameter, RepoPath, Result, Side, VerbName, count, list,
};
use crate::text::{self, Blocks, Choice, Region, Versions};

/// The answer to one region.
#[derive(Clone, Debug)]
pub enum Pick {
    Choice(Choice),
    /// As somebody typed it, so it is fitted to the file.
    Text(Vec<u8>),
    Exact(Vec<u8>),
}

#[derive(Clone, Debug, Default)]
pub struct Picks {
    /// For the regions that have no pick of their own.
    pub take: Option<Choice>,
    /// By region, from 1.
    pub regions: BTreeMap<usize, Pick>,
}

impl Picks {
    pub fn taking(choice: Choice) -> Self {
        Self {
            take: Some(choice),
            ..Self::default()
        }
    }

    pub(super) fn has_text(&self) -> bool {
        self.regions
            .values()
            .any(|pick| matches!(pick, Pick::Text(_)))
    }
}

/// An answer to one conflict, not yet applied.
pub(super) struct ConflictAnswer {
    pub edits: Vec<Edit>,
    pub review: Review,
}

impl Conflict {
    /// The choices that answer all of it. `regions` is the number that it has.
    pub fn choices(&self, regions: usize, all_compose: bool) -> Vec<Choice> {
        let is_offered = |choice: &Choice| match choice {
            Choice::Branch | Choice::Replaying => true,
            _ if self.layout != Layout::Single => false,

            Choice::Composed if regions == 0 => self.kind() == ConflictKind::Content,
            Choice::Composed => all_compose,
            _ => regions > 0,
        };
        Choice::FIXED.into_iter().filter(is_offered).collect()
    }

    /// `around` is the tree that the conflict is in.
    pub fn answer(&self, repo: &Repo, around: Id, picks: &Picks) -> Result<ConflictAnswer> {
        let read = self
            .blocks
            .as_ref()
            .map(|file| repo.store.read_blocks(file))
            .transpose()?;
        let regions = read
            .as_ref()
            .map_or(0, |(blocks, _)| blocks.regions().len());
        if let Some(number) = picks.regions.keys().find(|&&number| number > regions) {
            let why = format!(
                "has {}, so there is no region {number}",
                count(regions, "region")
            );
            return Err(self.no_such_choice(&why, regions));
        }
        let side = match picks.take {
            Some(Choice::Branch) => Some(Side::Branch),
            Some(Choice::Replaying) => Some(Side::Replaying),
            _ => None,
        };
        let is_clean_merge = regions == 0
            && picks.take == Some(Choice::Composed)
            && self.kind() == ConflictKind::Content;
        if side.is_none() && !is_clean_merge && (regions == 0 || self.layout != Layout::Single) {
            let why = match regions {
                0 => "has no regions to combine, so it takes a side",
                _ => "needs a side for its name; regions can be picked beside that",
            };
            return Err(self.no_such_choice(why, regions));
        }
        let side = side.unwrap_or(Side::Branch);
        let (entry, review) = match &read {
            Some((blocks, originals))
                if regions > 0 || is_clean_merge || self.kind() == ConflictKind::Rename =>
            {
                let (content, review) = self.fill(blocks, originals.slices(), picks)?;
                let mode =
                    merged_mode(self.entries).or(self.entries.side(side).map(|entry| entry.mode));
                (
                    Some(Entry {
                        mode: mode.unwrap_or(Mode::File),
                        id: self.store(repo, self.place(side), &content)?,
                    }),
                    review,
                )
            }
            _ => {
                let entry = self.whole(side);
                let mut review = Review::of(repo, &self.path, self.entries, None, entry)?;
                if self.layout == (Layout::Folder { file_side: side }) {
                    review.discarded = vec![Loss::without_lines(other(side))];
                }
                (entry, review)
            }
        };
        Ok(ConflictAnswer {
            edits: self.edits(&repo.store, around, side, entry)?,
            review,
        })
    }

    /// One side's version of a file that cannot be merged by lines. A mode that merged cleanly
    /// stays.
    fn whole(&self, side: Side) -> Option<Entry> {
        let own = self.entries.side(side);
        match (own, &self.layout) {
            (None, Layout::Relocated { .. }) => self.entries.side(other(side)),
            (Some(own), _) if own.mode.is_file() => Some(Entry {
                mode: merged_mode(self.entries)
                    .filter(|mode| mode.is_file())
                    .unwrap_or(own.mode),
                ..own
            }),
            _ => own,
        }
    }

    /// Every path as `side` has it, with `entry` for the file in question.
    pub fn edits(
        &self,
        store: &Store,
        around: Id,
        side: Side,
        entry: Option<Entry>,
    ) -> Result<Vec<Edit>> {
        let mut edits = BTreeMap::new();
        for member in &self.members {
            let keeps_its_own = match &self.layout {
                Layout::RenamedApart(_) => true,
                Layout::Folder { file_side } => {
                    *file_side != side && member.path.is_within(&self.path)
                }
                _ => false,
            };
            let own = super::judge::entries(member).side(side);
            edits.insert(member.path.clone(), if keeps_its_own { own } else { None });
        }
        if self.layout == (Layout::Folder { file_side: side }) {
            edits.extend(
                store
                    .files_below(around, &self.path)?
                    .into_iter()
                    .map(|path| (path, None)),
            );
        }
        if entry.is_some()
            && self.layout
                != (Layout::Folder {
                    file_side: other(side),
                })
        {
            edits.insert(self.place(side).clone(), entry);
        }
        Ok(edits.into_iter().collect())
    }

    fn fill(
        &self,
        blocks: &Blocks,
        originals: Versions<&[u8]>,
        picks: &Picks,
    ) -> Result<(Vec<u8>, Review)> {
        let regions: Vec<Region> = blocks.regions().collect();
        let line_end = line_end_of(blocks, originals);
        let (mut answers, mut left, mut lacking) = (Vec::new(), Vec::new(), Vec::new());
        let fallback = picks.take.map(Pick::Choice);
        for (number, &region) in (1..).zip(&regions) {
            match picks.regions.get(&number).or(fallback.as_ref()) {
                None => left.push(number),
                Some(Pick::Text(typed)) => answers.push(text::fitted(typed, region, line_end)),
                Some(Pick::Exact(text)) => answers.push(text.clone()),
                Some(&Pick::Choice(choice)) => match choice.text(region, line_end) {
                    Some(text) => answers.push(text),
                    None => lacking.push((number, choice)),
                },
            }
        }
        if let Some(&(_, choice)) = lacking.first() {
            let lacking = lacking.iter().filter(|&&(_, other)| other == choice);
            let numbers = Vec::from_iter(lacking.map(|&(number, _)| number));
            let why = format!(
                "has no {choice} text for region {}; pick another answer there with --region",
                list(&numbers)
            );
            return Err(self
                .no_such_choice(&why, regions.len())
                .fact("regions", numbers));
        }
        if !left.is_empty() {
            let message = format!(
                "{} has {}, and region {} has no answer. Answer all in one call: --take covers \
                 those that have no --region.",
                self.path,
                count(regions.len(), "region"),
                list(&left)
            );
            let show = Call::new(VerbName::Conflicts).with(Parameter::Path, &self.path);
            return Err(Failure::new(Code::RegionsLeft, message)
                .fact("path", &self.path)
                .fact("regions", left)
                .next(show));
        }
        let answers: Vec<&[u8]> = answers.iter().map(AsRef::as_ref).collect();
        let content = blocks.fill(&answers);
        let review = Review {
            results: RegionResult::all(&self.path, blocks, &answers),
            ..Review::of_regions(&self.path, &regions, &answers, originals, &content)
        };
        Ok((content, review))
    }

    pub(super) fn no_such_choice(&self, why: &str, regions: usize) -> Failure {
        let choices = self.choices(regions, false);
        Failure::new(
            Code::NoSuchChoice,
            format!("{} {why}. Its choices are {}.", self.path, list(&choices)),
        )
        .fact("path", &self.path)
        .fact("choices", &choices)
        .next(Call::new(VerbName::Conflicts).with(Parameter::Path, &self.path))
    }
}

/// The line end of the merged file, which is not the branch's if the other side converted it.
pub(super) fn line_end_of(blocks: &Blocks, originals: Versions<&[u8]>) -> &'static [u8] {
    blocks
        .stretches()
        .chain([originals.branch, originals.replaying])
        .find_map(text::line_end)
        .unwrap_or(b"\n")
}

/// The call that answers `path` with this choice.
pub fn choice_call(choice: Choice, path: &RepoPath) -> Call {
    Call::new(VerbName::Resolve)
        .with(Parameter::Path, path)
        .with(Parameter::Take, choice.name())
}
