//! Running git and calling git2. Only `sequencer` adds commands of its own.
//!
//! A `Repo` has three parts that only read, `Store`, `Refs` and `Worktree`, and they share one
//! `Environment`. Locking it gives a `LockedRepo`, which has every method that writes.
//!
//! git2 cuts hunks, and reads and writes objects by id. Everything else goes through the git
//! executable, with pinned configuration and literal, NUL-separated paths, so that every kind of
//! repository behaves as it does for git.

mod attributes;
mod background;
mod branch_settings;
mod capture;
mod command;
mod config;
mod editor;
mod environment;
mod files;
mod guard_hooks;
pub mod history;
mod hooks;
mod nul;
mod on_branch;
mod own_settings;
mod redact;
mod refs;
pub mod remote;
mod repo;
mod scratch_worktree;
mod store;
mod supervised;
#[cfg(test)]
mod tests;
mod user;
mod worktree;
mod write;

pub use attributes::Attributes;
pub use command::{Git, Output};
pub use config::Config;
pub use editor::require_terminal;
pub use environment::{Environment, Version};
pub use files::{remove_folder, remove_if_present, same_content, write_atomically};
pub use guard_hooks::GuardHook;
pub use hooks::Hook;
pub use nul::nul_fields;
pub use refs::{
    Head, LoggedMove, Ref, RefUpdate, ReflogEntry, Refs, is_valid_ref, no_such_branch, short_ref,
};
pub use repo::Repo;
pub use scratch_worktree::{ScratchWorktree, Template};
pub use store::{
    BlockFile, LFS_POINTER, Language, Merged, ObjectKind, Question, Sides, Stages, Store,
    StrategyOption, cut_hunks,
};
pub use supervised::{Ending, Ran, Supervisor};
pub use worktree::{Edit, IndexChanges, IndexFlags, IndexQuestion, LocalChanges, Stamp, Worktree};
pub use write::LockedRepo;
