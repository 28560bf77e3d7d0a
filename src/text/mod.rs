//! Pure functions on the bytes of files: diffs, conflict blocks, markers, summaries and composing.

mod align;
mod answers;
mod blocks;
mod choice;
mod code;
mod compose;
mod definitions;
mod diff;
mod lines;

mod markers;
mod offering;
mod offers;
mod outline;
mod recommend;
mod removed_names;
mod reverts;
mod summary;
#[cfg(test)]
mod tests;
mod unified;
mod weave;

pub use align::{Alignment, Departure};
pub use answers::{BOM, doubled_lines, fitted, line_end, lost_lines, one_after_another};
pub use blocks::{Blocks, Region, Versions, marker_runs};
pub use choice::Choice;
pub use compose::{Rule, compose};
pub use definitions::defined_twice;
pub use diff::{
    Hunk, changed_lines, changed_lines_in_words, follow, hunks, hunks_of, smallest_hunks,
    words_apart,
};
pub use lines::{
    LARGEST_TEXT, LineSet, Lines, Tally, is_binary, is_blank, lines, share_kept, without_end, words,
};
pub use markers::{DEFAULT_MARKER_SIZE, Markers};
pub use offering::{Offer, OfferRule, offers};
pub use offers::prefer_replaying_lines;
pub use outline::{Outline, likely_definition};
pub use recommend::{automatic, recommend};
pub use removed_names::RemovedNames;
pub use reverts::reverted_sides;
pub use summary::{Shape, summary};
pub use unified::hunk_header;
pub use unified::{Detail, ELISION, excerpt, file_diff, first_lines, region_diff};
pub use weave::{Clash, Moment, Weave};
