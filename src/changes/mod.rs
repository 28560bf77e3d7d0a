//! Hunks: listing them, choosing among them, and moving them from one commit to another.
//!
//! A `Timeline` is a succession of trees: commits, then the index, then the working tree. A
//! `Listing` has the hunks of some of its moments. `Selections` or `route` say where each is to go,
//! and a `Rearrangement` works out the trees that result. The last tree never changes, which is why
//! no working file has to.

mod content;
mod lineage;
mod listing;

mod property;
mod rearrange;
mod remaining;
mod route;
mod selection;
mod timeline;
mod work;

pub use content::Content;
pub use listing::{HunkPlace, ListedHunk, Listing};
pub use rearrange::{Collision, HunkMove, Rearrangement};
pub use remaining::{NEXT_PIECE, RemainingFile, remaining};
pub use route::{Homes, Route, route};
pub use selection::{ResolvePath, Selections, Selector};
pub use timeline::Timeline;
pub use work::UncommittedWork;
