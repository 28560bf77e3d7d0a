//! Planning the rewrites that never stop: `absorb`, `reword` and `split REV`.
//!
//! Each says which trees, messages and authors are to change. `assemble` then adds every commit and
//! branch that has to follow, as the steps of one series.

mod absorb;
mod assemble;
mod moving;
mod own;
mod reword;
mod split;
mod stretch;
mod survey;

pub use absorb::{AbsorbRequest, LeftHunk, absorb};
pub use assemble::{DirectOptions, DirectPlan};
pub use reword::reword;
pub use split::{SplitRequest, split};
pub use survey::{SurveyedHunk, changes};
