//! Which branch builds on which, with no record of our own.
//!
//! Ancestry shows a parent only until that is rewritten. So each branch is taken with its *past*:
//! every commit that it has pointed at, by the reflogs and our backups, and how it came there. Two
//! branches that have held the same commit are in one stack, and the one with the better *claim* to
//! it is below. A branch's *footing* is the nearest branch below it, and how many of its commits
//! are that one's. Where the pasts allow two readings, the footing has a *doubt*.

mod arrival;
mod footing;
mod forest;
mod graph;
mod holder;
mod likeness;
mod order;
mod past;
mod roles;
mod squashed;
mod ties;
mod trunk;

pub use arrival::Arrival;
pub use footing::Doubt;
pub use forest::Forest;
pub use holder::{BranchRole, Holder};
pub use likeness::{are_versions, make_the_same_change};
pub use past::{Pasts, RESTACKED, Stay};
pub use squashed::SquashedParentSearch;
pub use trunk::{Ground, default_branches, is_trunk_name, name_without_remote};
