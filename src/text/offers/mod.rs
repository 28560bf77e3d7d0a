//! Rules that answer a region where making both edits is not enough. Each gives up something of one
//! side, or guesses at what it meant.

mod commas;
mod deletion;
mod frame;
mod line_by_line;
mod list;
mod moved_lines;
mod pairing;
mod prefer;
mod releases;
mod renamed;
mod sorted;
mod version;
mod version_number;

pub(super) use deletion::{keep_insertions, take_deletion};
pub(super) use frame::within_frame;
pub(super) use list::merge_lists;
pub(super) use prefer::prefer;
pub use prefer::prefer_replaying_lines;
pub(super) use releases::newest_first;
pub(super) use renamed::carry_rename;
pub(super) use sorted::{merge_into_sorted, merge_sorted};
pub(super) use version::higher_version;
