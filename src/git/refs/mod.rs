//! `Refs`: branches, revisions and reflogs.

mod containing;
mod definition;
mod moves;
mod read;
mod reflog;
mod revisions;
mod todo;

pub use definition::Refs;
pub use moves::LoggedMove;
pub use read::{Head, Ref, RefUpdate, is_valid_ref, no_such_branch, short_ref};
pub use reflog::ReflogEntry;
