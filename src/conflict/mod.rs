//! Reading a conflict, answering it, and judging an answer.
//!
//! A `ConflictSet` is the conflicts of one merge as data, and needs no stop: that is what a
//! replay's resolvers get. A `ConflictStop` is the stop that this worktree is at, with its index
//! and its files. `judge` compares an answer with git's own merge, for the guards and for the
//! verdict alike.

mod answers;
mod apply;
mod automatic;
mod choice;
mod explain;
mod grouping;
mod guard;
mod judge;
mod judgement;
mod kinds;
mod loss;
mod markers;
mod origins;
mod reopen;
mod report;
mod request;
mod resolve;
mod review;
mod set;
mod stop;
mod strays;
mod unasked;
mod view;

pub use apply::edited_files;
pub use choice::{Choice, Pick, Picks};
pub use explain::side_name;
pub use guard::{Shown, guard_staged};
pub use judge::judge;
pub use judgement::{Attempt, Deviation, Judgement, Settlement, Stray};
pub use kinds::ConflictKind;
pub use loss::Loss;
pub use markers::introduced_markers;
pub use origins::{Behind, Origin};
pub use reopen::reopen;
pub use report::{ComposedView, FileView, RegionView, SideIntent};
pub use request::{Answer, Resolution, ResolveRequest};
pub use resolve::resolve;
pub use set::ConflictSet;
pub use unasked::{ComposedStop, compose_all, driver_warning, replayed_by_rerere};
pub use view::{ViewOptions, view};
