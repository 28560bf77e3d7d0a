//! Moving branches, with the working tree following.
//!
//! A `Transaction` moves refs by compare-and-swap, all or none, and checks out the new commit if
//! one of them is HEAD's. A `Landing` is a run's transaction with what makes it safe to interrupt
//! and to undo: the journal, the backup and the autostash.
mod carried;
mod followers;
mod landing;
mod refs;
mod restage;

pub use carried::{CARRIED, move_carried_branches};
pub use followers::{Follower, open_worktree, require_room};
pub use landing::{Landing, Stashing, settle_landing};
pub use refs::{KeptFiles, Transaction, TransactionFailure};
