//! Guarding plain git through its hooks: installing them, and what each of them decides.
//!
//! The scripts are in `git::GuardHook`. They start this program only where there is something to
//! decide, and only a refusal stops git.

mod commit;
mod install;
mod lines;
mod push;
mod rebase;
mod updates;

pub use commit::guard_commit;
pub use install::{Installation, install, remove};
pub use push::guard_push;
pub use rebase::conclude_rebase;
