//! Cutting the difference between two texts into the hunks that `git diff` shows.

use git2::{DiffOptions, Patch};

use crate::model::{Code, Failure, Result};
use crate::text::Hunk;

/// The hunks without context, placed by git's indent heuristic.
pub fn cut_hunks(old: &[u8], new: &[u8]) -> Result<Vec<Hunk>> {
    // A side with no lines gives the line before it, and any other its first line, from 1.
    let lines = |start: u32, length: u32| {
        let start = (start as usize).saturating_sub(usize::from(length > 0));
        start..start + length as usize
    };
    let mut options = DiffOptions::new();
    options
        .context_lines(0)
        .interhunk_lines(0)
        .indent_heuristic(true)
        .force_text(true);
    let mut cut = || {
        let patch = Patch::from_buffers(old, None, new, None, Some(&mut options))?;
        (0..patch.num_hunks())
            .map(|place| {
                let (hunk, _) = patch.hunk(place)?;
                Ok(Hunk {
                    old: lines(hunk.old_start(), hunk.old_lines()),
                    new: lines(hunk.new_start(), hunk.new_lines()),
                })
            })
            .collect::<Result<_, git2::Error>>()
    };
    cut().map_err(|error| {
        Failure::new(
            Code::GitFailed,
            format!("Could not compare two files: {}.", error.message()),
        )
    })
}
