//! Running a command on every commit of a branch, and finding out which of them a rewrite broke.
//!
//! The unit of work is a *trial*: the command on one tree. `schedule` gives each trial that has no
//! result yet to a `slot`, which is a scratch worktree that this call has locked. When a commit is
//! red, the trials of its `originals` join the queue. Slots and results live in the repository's
//! `folder` in the user's cache, so nothing is written to the repository, and its lock is not
//! taken.

mod folder;
mod originals;
mod range;
mod recipe;
mod request;
mod results;
mod schedule;
mod slot;
mod table;

pub use folder::Folder;

pub use range::{CheckRange, last_rebase};
pub use request::{COMMAND_KEY, CheckRequest};
pub use schedule::run;
