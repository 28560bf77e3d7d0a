//! Planning the rewrites that never stop, apart from `restack`.
//!
//! Each of `absorb`, `reword` and `split REV` says which trees, messages and authors are to change.
//! `assemble` then adds every commit and branch that has to follow, as the steps of one series.

mod absorb;
mod assemble;
mod branch;
mod checked;
mod fixups;
mod left;
mod moving;
mod own;
mod reword;
mod split;
mod stretch;
mod survey;

pub use absorb::{AbsorbRequest, absorb};
pub use assemble::DirectOptions;
pub use branch::{first_conflict, of_branch};
pub use checked::DirectPlan;
pub use left::LeftHunk;
pub use reword::reword;
pub use split::{SplitRequest, split};
pub use survey::{SurveyedHunk, changes};
