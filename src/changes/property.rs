//! Something that a file has one of at a time, such as its path, and the moments at which that
//! changes.

use crate::text::{Clash, Moment};

#[derive(Clone, Debug)]
pub struct Property<T> {
    first: T,
    /// In the order in which they were made.
    turns: Vec<Turn<T>>,
}

#[derive(Clone, Debug)]
struct Turn<T> {
    origin: Moment,
    moment: Moment,
    value: T,
}

impl<T: PartialEq> Property<T> {
    pub fn new(first: T) -> Self {
        Self {
            first,
            turns: Vec::new(),
        }
    }

    /// Adds the value of the next moment.
    pub fn extend(&mut self, moment: Moment, value: T) {
        if *self.at(moment) != value {
            self.turns.push(Turn {
                origin: moment,
                moment,
                value,
            });
        }
    }

    pub fn at(&self, moment: Moment) -> &T {
        self.turns
            .iter()
            .rfind(|turn| turn.moment <= moment)
            .map_or(&self.first, |turn| &turn.value)
    }

    /// Has the change that was made at `origin`, if any was, happen at another moment.
    pub fn reschedule(&mut self, origin: Moment, to: Moment) {
        for turn in self.turns.iter_mut().filter(|turn| turn.origin == origin) {
            turn.moment = to;
        }
    }

    /// Finds a change that has overtaken another.
    pub fn clash(&self) -> Option<Clash> {
        let pair = self
            .turns
            .windows(2)
            .find(|pair| pair[0].moment > pair[1].moment)?;
        Some(Clash([pair[0].origin, pair[1].origin]))
    }

    /// Where the change that decides the value at `moment` was made, or else the first change.
    pub fn origin_at(&self, moment: Moment) -> Moment {
        let decisive = self.turns.iter().rfind(|turn| turn.moment <= moment);
        decisive
            .or(self.turns.first())
            .map_or(0, |turn| turn.origin)
    }

    /// Each change, by the moment at which it was made and the one at which it now happens.
    pub fn moments(&self) -> impl Iterator<Item = (Moment, Moment)> {
        self.turns.iter().map(|turn| (turn.origin, turn.moment))
    }
}
