//! Making the steps of a series in memory, with git's own merge. Nothing here touches a ref, the
//! index or a file.
//!
//! `Replay` is the only engine. It asks its `Resolver`s about each conflict, and halts where none
//! has an answer. With a `Committer` it makes the very commits that git would; without one it is a
//! dry run, which is what `forecast` is.
//!
//! A new way to answer conflicts is a `Resolver` in `resolver.rs`, which `AutoAnswers` asks about
//! the steps that are made in memory. Where git makes a step, as under a commit hook,
//! `drive::unasked` is the place to answer it.

mod committer;
mod derive;
mod engine;
mod filler;
mod forecast;
mod halt;
mod resolver;
mod upstream;

pub use committer::{Committer, why_git_must_commit};
pub use derive::derive_commits;
pub use engine::{Replay, ReplayedStep};
pub use forecast::{dry_run, forecast, forecast_with};
pub use halt::Halt;
pub use resolver::{
    Answer, AutoAnswers, FollowParents, KnownTrees, Resolver, StepResult, derived_tree_on,
    would_conflict,
};
pub use upstream::BaseHistory;
