//! One file through a timeline: its lines, its mode and its path, each change of which can be
//! moved to another moment.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::content::Content;
use super::listing::{FileChange, Part};
use super::property::Property;
use super::timeline::{FileState, Timeline};
use crate::git::{ObjectKind, Store};
use crate::model::{Entry, Id, Mode, RepoPath, Result};
use crate::text::{self, Clash, Moment, Weave};

#[derive(Clone)]
pub struct Lineage {
    /// The file at each moment, before anything was moved.
    pub states: Rc<[FileState]>,
    pub weave: Weave,
    /// What each line of the weave holds.
    strands: Rc<[Strand]>,
    /// None while the file does not exist.
    mode: Property<Option<Mode>>,
    path: Property<RepoPath>,
}

enum Strand {
    Line(Box<[u8]>),
    Opaque(Id),
}

impl Lineage {
    /// The lineage of a file of a listing. Its own moment is cut as the listing has it.
    pub fn of(timeline: &Timeline, file: &FileChange) -> Result<Self> {
        let states = timeline.follow(file.moment, &file.new)?;
        let mode_at = |moment: Moment| states[moment].entry.map(|entry| entry.mode);
        let mut content = Content::read(timeline.store, states[0].entry)?;
        let mut strands = strands_of(&content, std::iter::once(0..content.lines().len()));
        let mut weave = Weave::new(strands.len());
        let (mut mode, mut path) = (
            Property::new(mode_at(0)),
            Property::new(states[0].path.clone()),
        );
        for (moment, state) in states.iter().enumerate().skip(1) {
            mode.extend(moment, mode_at(moment));
            path.extend(moment, state.path.clone());
            if state.entry != states[moment - 1].entry {
                let new = Content::read(timeline.store, state.entry)?;
                let hunks = if moment == file.moment {
                    file.cut.clone()
                } else {
                    content.hunks_to(&new)?
                };
                weave.extend(moment, &hunks);
                strands.extend(strands_of(&new, hunks.into_iter().map(|hunk| hunk.new)));
                content = new;
            }
        }
        Ok(Self {
            states: states.into(),
            weave,
            strands: strands.into(),
            mode,
            path,
        })
    }

    /// A line of the weave. An id stands for opaque content.
    pub fn line(&self, line: usize) -> &[u8] {
        match &self.strands[line] {
            Strand::Line(text) => text,
            Strand::Opaque(id) => id.raw(),
        }
    }

    /// The moments at which anything about the file changed.
    pub fn moments_of_change(&self) -> impl Iterator<Item = Moment> {
        (1..self.states.len()).filter(|&moment| self.states[moment] != self.states[moment - 1])
    }

    /// The last moment up to `moment` at which the file came to be, or got its mode or its path.
    pub fn last_reshaped(&self, moment: Moment) -> Option<Moment> {
        let all = self.mode.moments().chain(self.path.moments());
        all.map(|(origin, _)| origin)
            .filter(|&origin| origin <= moment)
            .max()
    }

    /// Every path that the file has had.
    pub fn paths(&self) -> BTreeSet<RepoPath> {
        self.states.iter().map(|state| state.path.clone()).collect()
    }

    /// Has a part of what changed at `from` happen at `to`. `lines` are those of `Part::Lines`.
    pub fn reschedule(&mut self, from: Moment, part: Part, lines: &[usize], to: Moment) {
        match part {
            Part::Rename => self.path.reschedule(from, to),
            Part::Mode => self.mode.reschedule(from, to),
            Part::Whole => {
                let all = self
                    .weave
                    .splices_at(from)
                    .first()
                    .map_or(0, |splice| splice.changed_lines());
                self.weave.reschedule(from, 0, &Vec::from_iter(0..all), to);
                self.mode.reschedule(from, to);
            }
            Part::Lines(hunk) => {
                self.weave.reschedule(from, hunk, lines, to);
                self.follow_lines(from);
            }
        }
    }

    /// A new file comes with the first of its lines, and a deleted one goes with the last.
    fn follow_lines(&mut self, origin: Moment) {
        let ([splice], lives) = (self.weave.splices_at(origin), self.weave.lives()) else {
            return;
        };
        let moment = match (self.states[origin - 1].entry, self.states[origin].entry) {
            (None, _) => splice.added.clone().map(|line| lives[line].born).min(),
            (_, None) => splice.removed.iter().map(|&line| lives[line].died).max(),
            _ => None,
        };
        if let Some(moment) = moment {
            self.mode.reschedule(origin, moment);
        }
    }

    /// The moments at which the file may now change, in order.
    pub fn turning_points(&self) -> BTreeSet<Moment> {
        let lines = self
            .weave
            .lives()
            .iter()
            .flat_map(|life| [Some(life.born), life.end()])
            .flatten();
        let others = self
            .mode
            .moments()
            .chain(self.path.moments())
            .map(|(_, now)| now);
        lines.chain(others).chain([0]).collect()
    }

    /// Finds two changes that cannot be had in the order that they now have.
    pub fn clash(&self) -> Option<Clash> {
        let renames_nothing = |&(origin, now): &(Moment, Moment)| {
            origin != now && self.mode.at(now).is_none() && self.mode.at(now - 1).is_none()
        };
        self.weave
            .clash()
            .or(self.mode.clash())
            .or(self.path.clash())
            .or_else(|| {
                self.path
                    .moments()
                    .find(renames_nothing)
                    .map(|(origin, now)| Clash([origin, self.mode.origin_at(now)]))
            })
            .or_else(|| {
                self.turning_points()
                    .into_iter()
                    .find_map(|moment| self.misfit_at(moment))
            })
    }

    /// Finds a line in a file that does not exist, or beside opaque content.
    fn misfit_at(&self, moment: Moment) -> Option<Clash> {
        let lives = self.weave.lives();
        let present = || (0..lives.len()).filter(|&line| lives[line].includes(moment));
        let opaque = present().find(|&line| matches!(self.strands[line], Strand::Opaque(_)));
        let mode_origin = self.mode.origin_at(moment);
        let (stray, against) = match (self.mode.at(moment), opaque) {
            (Some(_), Some(opaque)) => (
                present().find(|&line| line != opaque)?,
                self.weave.origin(opaque),
            ),
            (Some(mode), None) if mode.is_file() => return None,
            _ => (present().next()?, mode_origin),
        };
        Some(Clash([self.weave.origin(stray), against]))
    }

    /// The file at `moment`, as its changes now stand. `order` is that of the weave.
    pub fn state_at(&self, store: &Store, order: &[usize], moment: Moment) -> Result<FileState> {
        let path = self.path.at(moment).clone();
        let Some(mode) = *self.mode.at(moment) else {
            return Ok(FileState { path, entry: None });
        };
        let mut content = Vec::new();
        for &line in order
            .iter()
            .filter(|&&line| self.weave.lives()[line].includes(moment))
        {
            match &self.strands[line] {
                &Strand::Opaque(id) => {
                    return Ok(FileState {
                        path,
                        entry: Some(Entry { mode, id }),
                    });
                }
                Strand::Line(line) => {
                    // A last line without its line end may no longer be the last.
                    if content.last().is_some_and(|&byte| byte != b'\n') {
                        let is_crlf = [&content[..], line]
                            .iter()
                            .any(|text| text::lines(text).any(|line| line.ends_with(b"\r\n")));
                        content.extend_from_slice(if is_crlf { b"\r\n" } else { b"\n" });
                    }
                    content.extend_from_slice(line);
                }
            }
        }
        let id = store.write(ObjectKind::Blob, &content)?;
        Ok(FileState {
            path,
            entry: Some(Entry { mode, id }),
        })
    }
}

fn strands_of(
    content: &Content,
    ranges: impl Iterator<Item = std::ops::Range<usize>>,
) -> Vec<Strand> {
    let lines = content.lines();
    let strand = |line: &&[u8]| match content {
        Content::Text(_) => Strand::Line(Box::from(*line)),
        &Content::Opaque(id) => Strand::Opaque(id),
    };
    ranges
        .flat_map(|range| lines.get(range).unwrap_or_default())
        .map(strand)
        .collect()
}
