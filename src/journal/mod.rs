//! What a run was asked to do and did, and everything that we keep so that it can be undone.
//!
//! A `Run` is its `Rewrite` and a log of `Event`s, which is only ever appended to.
//!
//! Under the common git directory, since a worktree's own is deleted with it:
//!
//! - `rebase-safe/runs/ID/journal.json`, the record of one run;
//! - `rebase-safe/runs/ID/aside/`, the files that were in its way;
//! - `rebase-safe/runs/ID/files/`, the exact files of saved work;
//! - `rebase-safe/open/ID`, the name of its worktree, for as long as the run is open;
//! - `rebase-safe/answers/KEY.json`, how a conflict was answered, in whichever run.

mod adopt;
mod answers;
pub mod aside;
pub mod backup;
mod derivation;
mod event;
mod exact;
mod facts;
pub mod files;
mod folders;
mod format;
mod format_1;
mod lifecycle;
pub mod memory;
mod options;
mod run;
mod state;
mod stop_record;
mod store;

pub use adopt::{
    current_id, follow_plain_git, is_at_whole_branch, peek_run, run_of, stop_watching,
    watch_plain_git,
};
pub use answers::{accept, accepted};
pub use backup::{Backup, Saved, save_work};
pub use derivation::{Derivation, DerivedStep, Filling};
pub use event::{Autostash, Event, Phase, UnaskedAnswer};
pub use exact::exact_files;
pub use facts::Facts;
pub use folders::{close_marker, is_open, new_id, run_ids, worktree_name};
pub use lifecycle::forget_run;
pub use options::{CheckMode, CheckPlan, RunOptions, WhenEmpty};
pub use run::{Run, RunKind};
pub use stop_record::{StopKind, StopRecord};
pub use store::{FirstCheckout, Opened, load, open_runs};
