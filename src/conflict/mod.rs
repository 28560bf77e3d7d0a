//! Reading a conflict, answering it, and judging an answer.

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
mod resolve;
mod review;
mod set;
mod stop;
mod strays;
mod unasked;
mod view;

pub use apply::edited_files;
pub use choice::{Choice, Pick, Picks};
pub use guard::{Shown, guard_staged};
pub use judge::judge;
pub use judgement::{Attempt, Deviation, Judgement, Settlement, Stray};
pub use kinds::Kind;
pub use loss::Loss;
pub use markers::introduced_markers;
pub use origins::{Behind, Origin};
pub use reopen::reopen;
pub use report::{ComposedView, FileView, Intent, RegionView};
pub use resolve::{Answer, Request, Resolution, resolve};
pub use set::ConflictSet;
pub use unasked::{Composed, compose_all, driver_warning, replayed_by_rerere};
pub use view::{ViewOptions, view};
