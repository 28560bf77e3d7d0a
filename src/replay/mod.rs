//! Replaying steps in memory, with git's own merge. Nothing here touches a ref, the index or a file.

mod commits;
mod forecast;
mod upstream;

pub use commits::{Answers, Replayed, Replayer, obstacle};
pub use forecast::{Foreseen, Outcome, forecast};
pub use upstream::BaseHistory;
