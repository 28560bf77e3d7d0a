//! Reading a conflict, answering it, and judging an answer.
//!
//! A `ConflictSet` is the conflicts of one merge as data, and needs no stop: that is what a
//! replay's resolvers get. A `ConflictStop` is the stop that this worktree is at, with its index
//! and its files. `judge` compares an answer with git's own merge, for the guards and for the
//! verdict alike.

mod again;
mod answers;
mod apply;
mod automatic;
mod choice;
mod explain;
mod filling;
mod grouping;
mod guard;
mod judge;
mod judgement;
mod kinds;
mod known;
mod lockfiles;
mod loss;
mod markers;
mod moved;
mod origins;
mod proposals;
mod recall;
mod remembering;
mod reopen;
mod report;
mod request;
mod resolve;
mod result;
mod review;
mod set;
mod stop;
mod strays;
mod unasked;
mod view;

pub use again::{AnsweredAgain, answer_again, answer_with_nothing};
pub use apply::edited_files;
pub use choice::{Pick, Picks, choice_call};
pub use explain::side_name;

pub use filling::Filled;
pub use guard::{Shown, guard_staged};
pub use judge::judge;
pub use judgement::{Attempt, Deviation, Judgement, Settlement, Stray};
pub use kinds::ConflictKind;
pub use lockfiles::Lockfile;
pub use loss::Loss;
pub use markers::introduced_markers;
pub use origins::{Behind, Origin};
pub use recall::Reuse;
pub use remembering::{
    known_disposal, remember_abandoned, remember_answer, remember_committed, remember_disposal,
};
pub use reopen::reopen;
pub use report::{FileView, KnownSource, RegionView, SideIntent};
pub use request::{Answer, PathsAnswer, Resolution, ResolveRequest};
pub use resolve::resolve;
pub use result::RegionResult;
pub use set::ConflictSet;
pub use unasked::{PendingAnswer, compose_all, driver_warning, replayed_by_rerere};
pub use view::{ViewOptions, view};
