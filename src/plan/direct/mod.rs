//! Planning the rewrites that never stop: `absorb`, `reword` and `split REV`.
//!
//! Each says which trees, messages and authors are to change. `assemble` then adds every commit and
//! branch that has to follow, as the steps of one series.

mod absorb;
mod assemble;
mod fixups;
mod left;
mod moving;
mod own;
mod reword;
mod split;
mod stretch;
mod survey;

pub use absorb::{AbsorbRequest, absorb};
pub use assemble::{DirectOptions, DirectPlan};
pub use left::LeftHunk;
pub use reword::reword;
pub use split::{SplitRequest, split};
pub use survey::{SurveyedHunk, changes};
