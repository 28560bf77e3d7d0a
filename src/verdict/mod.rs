//! Accounting for every commit and every line of a rewrite.
//!
//! The old and the new commits are paired by what they are, so the verdict holds whoever made them.
//! The journal only says what was asked for, which is what explains a difference.

mod account;
mod additions;
mod audit;
mod branch;
mod content;
mod derived;
mod direct;
mod edits;
mod explained;
mod fixups;
mod identity;
mod intent;
mod interdiff;
mod markers;
mod missing;
mod pairing;
mod refs;
mod remarks;
mod report;
mod review;
mod shape;
mod signature;
mod squashes;
mod subject;
mod transfers;
mod trials;
mod unrecorded;

pub use audit::{Audit, begin_merges_for};
pub use edits::without_path_marks;
pub use identity::dropped_from_message;
pub use interdiff::FileDiff;
pub use report::{CommitFate, Fate, Finding, MovedHunk, Verdict};
pub use review::{ReviewedChange, ReviewedCommit, review};
pub use unrecorded::unrecorded_run;
