//! Choosing changes by hunk id, by lines of a hunk, or by path.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use super::listing::{HunkPlace, ID_LENGTH, Listing, Part};
use super::rearrange::HunkMove;
use crate::model::{Code, Failure, RepoPath, Result, count, list};
use crate::text::Moment;

/// Turns a path as the caller typed it into one from the worktree's root.
pub type ResolvePath<'a> = &'a dyn Fn(&str) -> Result<RepoPath>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selector {
    /// What no other selector takes of a hunk.
    Rest(HunkPlace),
    /// Every change at or below it.
    Path(RepoPath),
    Hunk(HunkPlace),
    /// Some changed lines of a hunk, counted from 1.
    Lines(HunkPlace, RangeInclusive<usize>),
}

impl Selector {
    /// The more particular of two selectors gets a change that both name.
    fn precedence(&self) -> usize {
        match self {
            Self::Rest(_) => 0,
            Self::Path(path) => 1 + path.bytes().len(),
            Self::Hunk(_) => usize::MAX - 1,
            Self::Lines(..) => usize::MAX,
        }
    }
}

impl Listing {
    /// Reads a list of hunk ids, `ID:FROM-TO` and paths. A value that is a path as a whole is that.
    pub fn select(&self, what: &str, resolve: ResolvePath) -> Result<Vec<Selector>> {
        let path = |text: &str| {
            resolve(text)
                .ok()
                .and_then(|path| self.select_path(path).ok())
        };
        if let Some(whole) = path(what) {
            return Ok(vec![whole]);
        }
        let mut selectors = Vec::new();
        for item in what.split(',').filter(|item| !item.trim().is_empty()) {
            selectors.push(match path(item).or_else(|| path(item.trim())) {
                Some(path) => path,
                None if looks_like_hunk(item) => self.select_hunk(item)?,
                None => self.select_path(resolve(item.trim())?)?,
            });
        }
        if selectors.is_empty() {
            return Err(Failure::usage("Name at least one hunk or path."));
        }
        Ok(selectors)
    }

    pub fn select_path(&self, path: RepoPath) -> Result<Selector> {
        if self.files.iter().any(|file| file.is_within(&path)) {
            return Ok(Selector::Path(path));
        }
        let others = match &self.files[..] {
            [] => "There is none at all.".into(),
            files => format!(
                "There are changes at {}.",
                list(files.iter().map(|file| &file.new.path))
            ),
        };
        Err(Failure::new(
            Code::UnknownPath,
            format!("There is no change to take at {path}. {others}"),
        )
        .fact("path", &path))
    }

    /// Reads `ID`, `ID:LINE` or `ID:FROM-TO`.
    pub fn select_hunk(&self, text: &str) -> Result<Selector> {
        let text = text.trim();
        let (id, lines) = text
            .split_once(':')
            .map_or((text, None), |(id, lines)| (id, Some(lines)));
        let Some(place) = self
            .places()
            .find(|&place| self.hunk(place).id.eq_ignore_ascii_case(id))
        else {
            let ids = match list(self.places().map(|place| &self.hunk(place).id)) {
                ids if ids.is_empty() => "There is no hunk at all.".into(),
                ids => format!("These are: {ids}."),
            };
            let message = format!(
                "{id:?} is not a hunk that is left: it has been taken already, or its \
                 lines have changed. {ids}"
            );
            return Err(Failure::usage(message).fact("hunk", id));
        };
        let (Some(lines), hunk) = (lines, self.hunk(place)) else {
            return Ok(Selector::Hunk(place));
        };
        if !matches!(hunk.part, Part::Lines(_)) {
            return Err(Failure::usage(format!(
                "The hunk {id} has no lines to choose from. Give its id alone."
            )));
        }
        let (from, to) = lines.split_once('-').unwrap_or((lines, lines));
        match (from.trim().parse(), to.trim().parse()) {
            (Ok(from @ 1..), Ok(to)) if from <= to && to <= hunk.size => {
                Ok(Selector::Lines(place, from..=to))
            }
            _ => Err(Failure::usage(format!(
                "{text:?} names no lines of that hunk. It has {}, counted from 1 with the removed \
                 ones first: {id}:1-{} is all of it.",
                count(hunk.size, "changed line"),
                hunk.size
            ))),
        }
    }
}

fn looks_like_hunk(item: &str) -> bool {
    let id = item.trim().split(':').next().unwrap_or_default();
    id.len() == ID_LENGTH && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Selectors, each with the moment that its changes are to go to.
#[derive(Default)]
pub struct Selections(Vec<(Selector, Moment)>);

impl Selections {
    pub fn add(&mut self, selectors: impl IntoIterator<Item = Selector>, to: Moment) {
        self.0
            .extend(selectors.into_iter().map(|selector| (selector, to)));
    }

    /// The moves that they come to, in the order of the listing.
    pub fn moves(mut self, listing: &Listing) -> Result<Vec<HunkMove>> {
        self.0
            .sort_by_key(|(selector, _)| std::cmp::Reverse(selector.precedence()));
        // For each line of each hunk: the precedence of the selector that took it, and where to.
        let mut taken: BTreeMap<HunkPlace, HashMap<usize, (usize, Moment)>> = BTreeMap::new();
        for (selector, to) in &self.0 {
            let whole = |place: HunkPlace| (place, 0..listing.hunk(place).size);
            let chosen: Vec<_> = match selector {
                Selector::Path(path) => listing
                    .places()
                    .filter(|&place| listing.file(place).is_within(path))
                    .map(whole)
                    .collect(),
                Selector::Hunk(place) | Selector::Rest(place) => vec![whole(*place)],
                Selector::Lines(place, lines) => vec![(*place, lines.start() - 1..*lines.end())],
            };
            for (place, lines) in chosen {
                let hunk = taken.entry(place).or_default();
                for line in lines {
                    let (precedence, other) =
                        *hunk.entry(line).or_insert((selector.precedence(), *to));
                    if precedence == selector.precedence() && other != *to {
                        return Err(Failure::usage(format!(
                            "The hunk {} of {} is given two places. Name each of its lines once.",
                            listing.hunk(place).id,
                            listing.file(place).new.path
                        )));
                    }
                }
            }
        }
        let mut moves = Vec::new();
        for (place, lines) in taken {
            let mut by_moment: BTreeMap<Moment, Vec<usize>> = BTreeMap::new();
            for (line, (_, to)) in BTreeMap::from_iter(lines) {
                by_moment.entry(to).or_default().push(line);
            }
            moves.extend(
                by_moment
                    .into_iter()
                    .map(|(to, lines)| HunkMove { place, lines, to }),
            );
        }
        Ok(moves)
    }
}
