//! Reading and answering conflicts.

mod advice;
mod answered;
mod columns;
mod conflicts;
mod editing;
mod picks;
mod resolve;
mod screen;

use super::Definition;

pub fn verbs() -> Vec<Definition> {
    vec![
        Definition::of::<conflicts::Conflicts>(),
        Definition::of::<resolve::Resolve>(),
    ]
}

pub use conflicts::{ConflictList, Conflicts};
