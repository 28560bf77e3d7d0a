//! What choices have made of the regions of a file.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::RepoPath;
use crate::text::{self, Blocks};

/// The text that now stands in the place of a region.
#[derive(Debug, Serialize, JsonSchema)]
pub struct RegionResult {
    pub path: RepoPath,
    pub region: usize,
    /// Its first and last line in the file. The last is one less than the first if it has none.
    pub lines: Vec<usize>,
    /// Long runs and lines are elided.
    pub text: String,
}

impl RegionResult {
    /// One for each region of `blocks`, as far as anybody would read them.
    pub(super) fn all(path: &RepoPath, blocks: &Blocks, answers: &[&[u8]]) -> Vec<Self> {
        const MOST_REGIONS: usize = 50;
        let stretches = blocks.stretch_lines(answers.iter().copied());
        let placed = (1..)
            .zip(answers)
            .zip(stretches.windows(2))
            .take(MOST_REGIONS);
        let result = |((region, answer), around): ((usize, &&[u8]), &[Range<usize>])| Self {
            path: path.clone(),
            region,
            lines: vec![around[0].end + 1, around[1].start],
            text: text::first_lines(answer),
        };
        placed.map(result).collect()
    }
}
