//! The only code that runs git or calls git2.
//!
//! git2 reads and writes objects by id. Everything else goes through the git executable, with pinned configuration and
//! literal, NUL-separated paths, so that every kind of repository behaves as it does for git.

mod ancestry;
mod attributes;
mod branch_settings;
mod command;
mod config;
pub mod conflict;
mod conversion;
mod flags;
pub mod history;
mod index;
mod merge;
mod merge_stream;
mod objects;
mod rebase;
mod refs;
pub mod remote;
mod repo;
mod scratch;
mod seen;
mod sequencer;
mod trees;
mod trivial_merge;
mod worktree;

pub use command::{Output, detach_from_terminal};
pub use config::Config;
pub use conversion::{executable_bit, same_content};
pub use flags::IndexFlags;
pub use index::{IndexChanges, LocalChanges};
pub use merge::{Merged, Sides};
pub use objects::Kind;
pub use rebase::NewCommit;
pub use refs::{Head, Ref, RefUpdate, ReflogEntry, is_valid_ref, short_ref};
pub use repo::{Repo, Version};
pub use sequencer::{
    CarriedRef, PAUSE, RETURN_FILES_MARK, SequencerDir, jump_to, remove_if_present,
    write_atomically,
};
pub use worktree::Stamp;
