//! What the history of its file says of each hunk.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::rc::Rc;

use super::names::{defined, is_distinctive, is_import, names};
use crate::changes::lineage::Lineage;
use crate::changes::listing::{HunkPlace, Part};
use crate::changes::rearrange::Rearrangement;
use crate::model::Result;
use crate::text::{self, Moment};

/// The moment of whatever is older than the branch.
pub const BASE: Moment = 0;

pub struct Clues(pub BTreeMap<HunkPlace, Clue>);

pub struct Clue {
    pub file: Rc<FilePast>,
    pub part: Part,
    /// The places in `file.lines` of those that it removes.
    pub span: Range<usize>,
    added: Range<usize>,
}

/// A file up to the moment of its hunks.
pub struct FilePast {
    lineage: Lineage,
    moment: Moment,
    /// The lines that it has just before then.
    lines: Vec<usize>,
    /// The earlier moments that change it.
    pub touched_by: BTreeSet<Moment>,
    /// The lines, present or gone, that hold each name and are no imports.
    mentions: HashMap<Vec<u8>, Vec<usize>>,
}

impl Clues {
    pub fn read(rearrangement: &mut Rearrangement, scope: &[HunkPlace]) -> Result<Self> {
        let (listing, mut clues) = (rearrangement.listing, BTreeMap::new());
        for places in scope.chunk_by(|one, other| one.file == other.file) {
            let change = listing.file(places[0]);
            let file = Rc::new(FilePast::of(
                rearrangement.lineage(places[0].file)?.clone(),
                change.moment,
            ));
            for &place in places {
                let part = listing.hunk(place).part;
                let cut = part.place_in_cut();
                let span = cut
                    .and_then(|cut| change.cut.get(cut))
                    .map_or(0..0, |hunk| hunk.old.clone());
                let splice =
                    cut.and_then(|cut| file.lineage.weave.splices_at(change.moment).get(cut));
                let added = splice.map_or(0..0, |splice| splice.added.clone());
                clues.insert(
                    place,
                    Clue {
                        file: file.clone(),
                        part,
                        span,
                        added,
                    },
                );
            }
        }
        Ok(Self(clues))
    }
}

impl FilePast {
    fn of(lineage: Lineage, moment: Moment) -> Self {
        let lives = lineage.weave.lives();
        let mut lines = lineage.weave.order();
        lines.retain(|&line| lives[line].includes(moment - 1));
        let mut mentions: HashMap<Vec<u8>, Vec<usize>> = HashMap::new();
        for line in (0..lives.len()).filter(|&line| lives[line].born < moment) {
            let text = lineage.line(line);
            for name in names(if is_import(text) { b"" } else { text }) {
                match mentions.get_mut(name) {
                    Some(known) => known.push(line),
                    None => _ = mentions.insert(name.to_vec(), vec![line]),
                }
            }
        }
        let touched_by = lineage
            .moments_of_change()
            .filter(|&other| other < moment)
            .collect();
        Self {
            lineage,
            moment,
            lines,
            touched_by,
            mentions,
        }
    }

    pub fn is_new(&self) -> bool {
        self.lineage.states[self.moment - 1].entry.is_none()
    }

    pub fn is_deleted(&self) -> bool {
        self.lineage.states[self.moment].entry.is_none()
    }

    /// The commit that made the file, or last gave it its mode or its path.
    pub fn shaped_by(&self) -> Option<Moment> {
        self.lineage.last_reshaped(self.moment - 1)
    }

    fn mentioning(&self, name: &[u8]) -> impl Iterator<Item = usize> + use<'_> {
        self.mentions.get(name).into_iter().flatten().copied()
    }

    /// The first moment at which a line of code holds this name.
    pub fn first_mention(&self, name: &[u8]) -> Option<Moment> {
        self.mentioning(name)
            .map(|line| self.lineage.weave.origin(line))
            .min()
    }

    /// The moments that have removed a line of code with this name, if none is left but those that
    /// the hunks themselves remove.
    pub fn ends_of_mentions(&self, name: &[u8]) -> Option<BTreeSet<Moment>> {
        let ends = self
            .mentioning(name)
            .map(|line| self.lineage.weave.lives()[line].end());
        let ends: BTreeSet<Moment> = ends.collect::<Option<_>>()?;
        Some(ends.into_iter().filter(|&end| end < self.moment).collect())
    }

    /// The commit that brings a name into the file, if it defines it or the name is distinctive.
    fn introducer_of(&self, name: &[u8]) -> Option<Moment> {
        let first = self.first_mention(name).filter(|&first| first != BASE)?;
        let is_definition = |line: usize| {
            self.lineage.weave.origin(line) == first
                && defined(self.lineage.line(line)) == Some(name)
        };
        (is_distinctive(name) || self.mentioning(name).any(is_definition)).then_some(first)
    }

    /// The last commit that leaves the file with fewer lines that hold a distinctive name.
    fn retirer_of(&self, name: &[u8]) -> Option<Moment> {
        if !is_distinctive(name) {
            return None;
        }
        let mut gains: BTreeMap<Moment, isize> = BTreeMap::new();
        for life in self
            .mentioning(name)
            .map(|line| self.lineage.weave.lives()[line])
        {
            *gains.entry(life.born).or_default() += 1;
            *gains.entry(life.died).or_default() -= 1;
        }
        let (&last, _) = gains.range(..self.moment).rfind(|(_, gain)| **gain < 0)?;
        Some(last)
    }

    /// The line at this place, and the moment that wrote it.
    fn written(&self, place: usize) -> Option<(&[u8], Moment)> {
        let line = *self.lines.get(place)?;
        Some((self.lineage.line(line), self.lineage.weave.origin(line)))
    }
}

impl Clue {
    pub fn removed(&self) -> impl Iterator<Item = &[u8]> {
        self.span
            .clone()
            .filter_map(|place| Some(self.file.written(place)?.0))
    }

    pub fn added(&self) -> impl Iterator<Item = &[u8]> {
        self.added.clone().map(|line| self.file.lineage.line(line))
    }

    /// The moments that wrote the lines which it removes, `BASE` too.
    pub fn owners(&self) -> BTreeSet<Moment> {
        self.span
            .clone()
            .filter_map(|place| Some(self.file.written(place)?.1))
            .collect()
    }

    /// The moments that wrote the lines above and below it. None stands for an end of the file.
    pub fn neighbours(&self) -> [Option<Moment>; 2] {
        [self.span.start.checked_sub(1), Some(self.span.end)]
            .map(|place| Some(self.file.written(place?)?.1))
    }

    /// The commits that wrote the nearest lines above and below it, blank lines aside. Where a
    /// blank line parts it from only one of the two, it belongs with the other.
    pub fn nearest_writers(&self) -> BTreeSet<Moment> {
        let written = |place: usize| {
            self.file
                .written(place)
                .filter(|(line, _)| !text::is_blank(line))
        };
        let above = (0..self.span.start)
            .rev()
            .enumerate()
            .find_map(|(gap, place)| Some((gap, written(place)?.1)));
        let below = (self.span.end..self.file.lines.len())
            .enumerate()
            .find_map(|(gap, place)| Some((gap, written(place)?.1)));
        let edges = [self.added().next(), self.added().last()];
        let sides = [above, below]
            .into_iter()
            .zip(edges)
            .filter_map(|(side, edge)| {
                let (gap, writer) = side.filter(|&(_, writer)| writer != BASE)?;
                Some((gap == 0 && !edge.is_some_and(text::is_blank), writer))
            });
        let sides = Vec::from_iter(sides);
        let touches_any = sides.iter().any(|&(touches, _)| touches);
        sides
            .into_iter()
            .filter(|&(touches, _)| touches == touches_any)
            .map(|(_, writer)| writer)
            .collect()
    }

    /// The commits that brought in a name which it begins to use, or phased out one that it drops.
    pub fn kindred_commits(&self) -> BTreeSet<Moment> {
        let old: HashSet<&[u8]> = self.removed().flat_map(names).collect();
        let new: HashSet<&[u8]> = self.added().flat_map(names).collect();
        let introducers = new
            .difference(&old)
            .filter_map(|name| self.file.introducer_of(name));
        introducers
            .chain(
                old.difference(&new)
                    .filter_map(|name| self.file.retirer_of(name)),
            )
            .collect()
    }

    /// The names that it adds and that the file has never held.
    pub fn fresh_names(&self) -> impl Iterator<Item = &[u8]> {
        self.added()
            .flat_map(names)
            .filter(|name| self.file.first_mention(name).is_none())
    }

    /// Those of them that are telling: what it defines, and what is distinctive.
    pub fn telling_names(&self) -> impl Iterator<Item = &[u8]> {
        let definitions = self
            .added()
            .filter_map(defined)
            .filter(|name| self.file.first_mention(name).is_none());
        definitions.chain(self.fresh_names().filter(|name| is_distinctive(name)))
    }

    /// Whether it changes imports, and nothing else but blank lines.
    pub fn is_import(&self) -> bool {
        let mut lines = self
            .removed()
            .chain(self.added())
            .filter(|line| !text::is_blank(line))
            .peekable();
        matches!(self.part, Part::Lines(_))
            && !self.file.is_new()
            && !self.file.is_deleted()
            && lines.peek().is_some()
            && lines.all(is_import)
    }
}
