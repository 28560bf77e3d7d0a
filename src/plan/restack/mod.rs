//! Planning `restack`: a series for each branch that is not on its parent's present tip.

mod course;
mod fate;
mod moving;
mod planner;
mod selection;
mod standing;
mod ways_on;
mod whole;

pub use fate::{BranchFate, Restacked};
pub use selection::Selection;
pub use whole::{RestackPlan, plan};
