//! Keeping both versions of each file that conflicts, worked out in memory before anything moves.
//!
//! Such a file is taken out of every merge. Its path holds the remote's version throughout, and
//! each local commit makes its change to the sibling instead, so the sibling ends as the local
//! tip's file and has its history.

mod attributes;
mod commits;
mod contested;
mod keep_both;
mod name;
mod plan;

use name::Namer;

pub use commits::{Inexpressible, LocalCommits, Script};
pub use name::awaiting;
