//! What a run was asked to do and did, and everything that we keep so that it can be undone.
//!
//! Under the common git directory, since a worktree's own is deleted with it:
//!
//! - `rebase-safe/runs/ID/journal.json`, the record of one run;
//! - `rebase-safe/runs/ID/aside/`, the files that were in its way;
//! - `rebase-safe/runs/ID/files/`, the exact files of saved work;
//! - `rebase-safe/open/ID`, the name of its worktree, for as long as the run is open.

mod adopt;
mod answers;
pub mod aside;
pub mod backup;
mod exact;
pub mod files;
mod in_the_way;
mod room;
mod run;
mod store;

pub use adopt::{
    begin_fast_forward, current_id, end_fast_forward, follow_plain_git, peek_run, run_of,
    stop_watching, watch_plain_git,
};
pub use answers::{accept, accepted};
pub use backup::{Backup, Saved, save_work};
pub use exact::exact_files;
pub use in_the_way::{Touched, in_the_way};
pub use room::Room;
pub use run::{
    Autostash, CheckMode, CheckPlan, Events, Kind, Options, Phase, Resolution, Run, RunRef,
    StopKind, StopRecord,
};
pub use store::{
    FirstCheckout, Opened, close_marker, is_open, load, new_id, open_runs, remove, run_ids,
    worktree_name,
};
