//! `Refs`: branches, revisions and reflogs.

mod containing;
mod definition;
mod read;
mod reflog;
mod revisions;
mod todo;

pub use definition::Refs;
pub use read::{Head, Ref, RefUpdate, is_valid_ref, short_ref};
pub use reflog::ReflogEntry;
