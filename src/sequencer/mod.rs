//! Git's sequencer, which holds a rebase, a cherry-pick, a revert or `git am` between two commands.
//!
//! A run comes here only when it has to stop, or when git itself has to make a commit. This module
//! knows the sequencer's files, and whatever it writes there, plain git can go on from.
//!
//! - Reading: `Situation::read` gathers a `Snapshot`, and the pure `classify` names its `Stop`.
//! - Handing over: a `Handover` gives git the commits made so far and the next steps, and
//!   collects what git did.
//! - Adopting: `series_under_way` describes a rebase that was begun by hand.
mod adopt;
mod amendable;
mod classify;
mod commands;
mod commit;
mod dir;
mod file;
mod gather;
mod handover;
mod labels;
mod lists;
mod note;
mod options;
mod patches;
mod picks;
mod rebase;
mod situation;
mod snapshot;
mod step;
mod stop;

pub use adopt::{record_basic_state, series_under_way};
pub use amendable::Amendable;
pub use commit::NewCommit;
pub use dir::SequencerDir;
pub use file::StateFile;
pub use handover::{Collected, GitPosition, Handover, Task, or_fake_root};
pub use labels::set_labels;
pub use lists::{KEEP_ANSWER_MARK, PAUSE, RETURN_FILES_MARK};
pub use note::{Discarding, Note, StepNote};
pub use options::{RebaseOptions, Signing};
pub use patches::{patch_as_tree, paths_of_later_patches};
pub use picks::{merge_heads, prepared_message, queued_commits};
pub use rebase::Rebase;
pub use situation::{Operation, Situation};
pub use stop::{Block, Moved, Stop};
