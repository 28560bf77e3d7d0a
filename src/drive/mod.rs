//! Everything that moves a run: one file for each verb, and the parts that they share.
//!
//! `start` replays in memory (`in_memory`). A run that needs no stop then lands at once (`land`).
//! Any other goes to git's sequencer (`by_git`), and `course` takes it from one stop to the next.
//! We own the boundaries between its steps: git makes only those that need it, each with a pause
//! behind it, so every stop is an ordinary git rebase.
//!
//! `absorb`, `reword` and `split REV` never stop, and have the shorter course of `direct`.

mod abandoned;
mod abort;
mod advice;
mod amend;
mod answered;
mod back;
mod by_git;
mod by_hand;
mod check;
mod commit;
mod course;
mod direct;
mod driver;
mod emptied;
mod ended;
mod ending;
mod expiry;
mod fast_forward;
mod finish;
mod gate;
mod guards;
mod in_memory;
mod land;
mod meanwhile;
mod message_editor;
mod message_hook;
mod obstacles;
mod once;
mod other;
mod outcome;
mod overview;
mod park;
mod passed_stops;
mod rewritten;
mod sum_check;
mod unasked;
mod without_stop;

mod plain_git;
mod proceed;
mod proceed_guards;
mod quit;
mod refs_left;
mod retodo;
mod session;
mod skip;
mod split;
mod start;
mod step;
mod step_message;
mod stop_id;
mod stops;
mod switch;
#[cfg(test)]
mod tests;
mod tidy;
mod trail;
mod undo;
mod undo_stash;

pub use abort::abort;
pub use advice::{Advice, advise};
pub use amend::{AmendRequest, amend};
pub use back::back;
pub use direct::rewrite_directly;
pub use ended::End;
pub use fast_forward::fast_forward;
pub use finish::finish;
pub use guards::{check_markers, refuse_unmerged};
pub use message_editor::{edit_message, message_file};
pub use outcome::{Engine, Outcome};
pub use overview::{
    Overview, is_under_way_elsewhere, latest_run, repeat_undo, run_that_left, runs_on,
};
pub use rewritten::Rewritten;

pub use check::run as run_command;
pub use plain_git::{completed_runs, conclude_for_plain_git};
pub use proceed::{proceed, proceed_if_answered};
pub use proceed_guards::ProceedRequest;
pub use quit::quit;
pub use retodo::{require_todo, set_todo};
pub use session::Session;
pub use skip::{SkipRequest, skip};
pub use split::{Piece, remaining, split};
pub use start::{readiness, start};
pub use stop_id::{require_stop, stop_id};
pub use undo::{UndoRequest, undo};
pub use undo_stash::run_with_unmerged_stash;
