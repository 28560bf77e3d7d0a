//! From what was asked to a checked list of steps, with what they will meet. Planning changes
//! nothing.

mod check;
mod checked;
pub mod direct;
mod draft;
mod edits;
mod execs;
mod foresee;
mod linear;
mod merges;
mod named;
mod parent;
mod places;
mod problems;
mod range;
mod request;
pub mod restack;
mod stack;
mod stops;
mod whole;
mod writes;

pub use check::{check_coverage, read_todo};
pub use checked::Plan;
pub use draft::{Draft, make};
pub use problems::Problems;
pub use request::PlanRequest;
pub use stack::{RefFate, StackedRef};
pub use stops::{Questions, count_stops};
pub use whole::stand_in_for;
pub use writes::{Uncommitted, touched_paths};
