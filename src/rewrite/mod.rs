//! What is to be made of a history, before any of it is made.
//!
//! A `Rewrite` is one or more `Series`. Each names the commits of one branch, the steps that make
//! their replacements, and the refs that follow. It is plain data: `plan` makes it, `replay` makes
//! its commits, `transaction` moves its refs, and `verdict` holds the result to it.
mod direct;
mod progress;
mod series;

pub use direct::{DirectEdit, Restaging, Station, Transfer, line_digest};
pub use progress::Progress;
pub use series::{CarriedBranch, RefMove, Rewrite, Series};
