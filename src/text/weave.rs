//! Every line that a file has had, in one order, each with the moment at which it came and went.
//!
//! Moving a change to another commit only changes those moments. Unlike a merge, that works
//! between adjacent lines too, and it cannot alter the last version. Lines are known here by number
//! alone, counted in the order in which they came.

use std::collections::HashMap;
use std::ops::Range;

use super::diff::Hunk;

/// A place in a succession of versions. The first version is that of moment 0.
pub type Moment = usize;

const NEVER: Moment = Moment::MAX;

#[derive(Clone, Debug)]
pub struct Weave {
    first_length: usize,
    /// The lines of the last version.
    last: Vec<usize>,
    /// In the order in which they were made.
    splices: Vec<Splice>,
    original: Vec<Life>,
    lives: Vec<Life>,
}

/// A line is in the versions from `born` up to the one before `died`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Life {
    pub born: Moment,
    pub died: Moment,
}

impl Life {
    pub fn includes(self, moment: Moment) -> bool {
        (self.born..self.died).contains(&moment)
    }

    pub fn end(self) -> Option<Moment> {
        (self.died != NEVER).then_some(self.died)
    }
}

/// One hunk, by the numbers that its lines have in the weave.
#[derive(Clone, Debug)]
pub struct Splice {
    pub moment: Moment,
    pub removed: Vec<usize>,
    pub added: Range<usize>,
    /// The lines above and below it. None stands for an end of the file.
    pub neighbours: [Option<usize>; 2],
}

impl Splice {
    pub fn changed_lines(&self) -> usize {
        self.removed.len() + self.added.len()
    }
}

/// Two changes that cannot be had in the order asked for, by the moments at which they were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clash(pub [Moment; 2]);

impl Weave {
    pub fn new(lines: usize) -> Self {
        let lives = vec![
            Life {
                born: 0,
                died: NEVER
            };
            lines
        ];
        Self {
            first_length: lines,
            last: (0..lines).collect(),
            splices: Vec::new(),
            original: lives.clone(),
            lives,
        }
    }

    /// Adds the next version. `hunks` lead to it from the last one.
    pub fn extend(&mut self, moment: Moment, hunks: &[Hunk]) {
        let (old, mut passed) = (std::mem::take(&mut self.last), 0);
        for hunk in hunks {
            self.last
                .extend(old.get(passed..hunk.old.start).unwrap_or_default());
            let splice = Splice {
                moment,
                removed: old.get(hunk.old.clone()).unwrap_or_default().to_vec(),
                added: self.lives.len()..self.lives.len() + hunk.new.len(),
                neighbours: [self.last.last().copied(), old.get(hunk.old.end).copied()],
            };
            for lives in [&mut self.lives, &mut self.original] {
                splice
                    .removed
                    .iter()
                    .for_each(|&line| lives[line].died = moment);
                lives.resize(
                    splice.added.end,
                    Life {
                        born: moment,
                        died: NEVER,
                    },
                );
            }
            self.last.extend(splice.added.clone());
            self.splices.push(splice);
            passed = hunk.old.end;
        }
        self.last.extend(old.get(passed..).unwrap_or_default());
    }

    /// The hunks that were made at this moment, from the top of the file down.
    pub fn splices_at(&self, moment: Moment) -> &[Splice] {
        let start = self
            .splices
            .partition_point(|splice| splice.moment < moment);
        &self.splices[start
            ..self
                .splices
                .partition_point(|splice| splice.moment <= moment)]
    }

    /// The life of every line, by its number.
    pub fn lives(&self) -> &[Life] {
        &self.lives
    }

    /// Has some changed lines of a hunk happen at another moment. They count from 0, the removed
    /// ones first.
    pub fn reschedule(&mut self, moment: Moment, hunk: usize, changed: &[usize], to: Moment) {
        let Some(splice) = self.splices_at(moment).get(hunk).cloned() else {
            return;
        };
        for &place in changed
            .iter()
            .filter(|&&place| place < splice.changed_lines())
        {
            match splice.removed.get(place) {
                Some(&line) => self.lives[line].died = to,
                None => self.lives[splice.added.start + place - splice.removed.len()].born = to,
            }
        }
    }

    /// Finds a line that goes before it came, or that comes before all the lines around it.
    pub fn clash(&self) -> Option<Clash> {
        if let Some(line) = self.lives.iter().position(|life| life.died < life.born) {
            return Some(Clash([self.original[line].born, self.original[line].died]));
        }
        self.splices.iter().find_map(|splice| {
            let [Some(above), Some(below)] = splice.neighbours else {
                return None;
            };
            let earliest = splice
                .added
                .clone()
                .map(|line| self.lives[line].born)
                .min()?;
            let around = splice.removed.iter().copied().chain([above, below]);
            let anchor = around.min_by_key(|&line| self.lives[line].born)?;
            (self.lives[anchor].born > earliest)
                .then_some(Clash([self.original[anchor].born, splice.moment]))
        })
    }

    /// The moment at which a line came, before anything was rescheduled.
    pub fn origin(&self, line: usize) -> Moment {
        self.original[line].born
    }

    /// Every line. Each version has its own lines in this order.
    pub fn order(&self) -> Vec<usize> {
        // A list with one link for each line, and a last one that leads to the top of the file.
        let top = self.lives.len();
        let mut next: Vec<Option<usize>> = vec![None; top + 1];
        let mut insert = |above: usize, line: usize| next[line] = next[above].replace(line);
        for line in 0..self.first_length {
            insert(line.checked_sub(1).unwrap_or(top), line);
        }
        for splice in &self.splices {
            let mut above = splice.neighbours[0].unwrap_or(top);
            for line in self.interleaved(splice) {
                if splice.added.contains(&line) {
                    insert(above, line);
                }
                above = line;
            }
        }
        std::iter::successors(next[top], |&line| next[line]).collect()
    }

    /// The lines of a hunk, with the added ones behind the removed ones that change at the same
    /// moment. A part of a hunk then takes the place of the lines that it replaces.
    fn interleaved(&self, splice: &Splice) -> Vec<usize> {
        let born = |line: usize| self.lives[line].born;
        let last_born: HashMap<Moment, usize> = splice
            .added
            .clone()
            .map(|line| (born(line), line))
            .collect();
        let (mut lines, mut added, mut previous) =
            (Vec::new(), splice.added.clone().peekable(), None);
        for &removed in &splice.removed {
            let moment = self.lives[removed].died;
            if previous != Some(moment) {
                lines.extend(std::iter::from_fn(|| {
                    added.next_if(|&line| Some(born(line)) == previous)
                }));
                let precedes =
                    |line: &usize| born(*line) != moment && last_born.get(&moment) > Some(line);
                lines.extend(std::iter::from_fn(|| added.next_if(precedes)));
            }
            lines.push(removed);
            previous = Some(moment);
        }
        lines.extend(added);
        lines
    }
}
