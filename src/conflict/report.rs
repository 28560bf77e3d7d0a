//! What `conflicts` says of each file.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Behind, ConflictKind};
use crate::model::{RepoPath, Side};
use crate::text::{self, Choice, OfferRule, Rule, Shape};

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct FileView {
    pub path: RepoPath,
    pub kind: ConflictKind,
    /// Every path that this one decision settles, where there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<RepoPath>,
    pub deleted_by: Option<Side>,
    pub renamed_to: Option<RepoPath>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
    pub choices: Vec<Choice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known_answer: Option<KnownView>,
    /// The names that `both` would define twice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub both_defines_twice: Vec<String>,
    /// What each side did to the whole file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<SideIntent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaying: Option<SideIntent>,
    /// How many regions it has, shown or not.
    pub region_count: usize,
    pub regions: Vec<RegionView>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub too_large: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lossy: bool,
    /// Something of it was left out to fit the budget.
    #[serde(default, skip_serializing_if = "is_default")]
    pub truncated: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RegionView {
    pub region: usize,
    pub definition: Option<String>,
    /// The first and the last line in the base, from 1. The last is one less than the first where
    /// the base has none.
    pub base_range: Vec<usize>,
    /// The same in the working file, markers included. Null if that does not show the region.
    pub lines: Option<Vec<usize>>,
    /// In a brief report, the lines around it. The two diffs then have only the region's own.
    #[serde(flatten)]
    #[schemars(skip)]
    pub surroundings: Option<Surroundings>,
    pub shape: Shape,
    pub branch: SideIntent,
    pub replaying: SideIntent,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub composed: Option<ComposedView>,
    /// Further answers, the best first. Each needs reading, unless it is the recommended one.
    pub offers: Vec<OfferView>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recommended: Option<Choice>,
}

impl RegionView {
    /// The answer to try first, among those that lose no side's edit.
    pub fn likeliest(&self) -> Option<Choice> {
        let mut offered = self.offers.iter().map(|offer| offer.choice);
        self.recommended
            .or(self.composed.as_ref().map(|_| Choice::Composed))
            .or(offered.find(|choice| !choice.lets_a_side_win()))
    }
}

#[derive(Debug, Serialize)]
pub struct Surroundings {
    pub above: String,
    pub below: String,
}

impl Surroundings {
    /// So many `lines` of the merged text on each side of a region, without those that are shown
    /// below the region before it.
    pub(super) fn of([above, below]: [&[u8]; 2], follows_another: bool, lines: usize) -> Self {
        let shown = |line: &[u8]| text::excerpt(text::without_end(line), b"") + "\n";
        let seen = if follows_another { lines } else { 0 };
        let first = text::lines(above).count().saturating_sub(lines).max(seen);
        Self {
            above: text::lines(above).skip(first).map(shown).collect(),
            below: text::lines(below).take(lines).map(shown).collect(),
        }
    }
}

/// What one side did to the base.
#[derive(Debug, Serialize, JsonSchema)]
pub struct SideIntent {
    pub diff: String,
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commits: Option<Vec<Behind>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ComposedView {
    pub text: String,
    pub rule: Rule,
    pub automatic: bool,
}

pub(super) fn size_of(value: &impl Serialize) -> usize {
    serde_json::to_vec(value).map_or(0, |json| json.len() + 1)
}

/// Cuts the files to a budget: first every file's name and choices, then as many regions as fit, in
/// order. Returns how many files had to be left out altogether.
pub(super) fn fit(files: &mut Vec<FileView>, budget: usize) -> usize {
    let details: Vec<_> = files
        .iter_mut()
        .map(|file| {
            (
                file.branch.take(),
                file.replaying.take(),
                std::mem::take(&mut file.regions),
            )
        })
        .collect();
    let wanted: usize = details.iter().map(size_of).sum();
    let (mut spent, all) = (0, files.len());
    let fits = |file: &&FileView| {
        let size = size_of(file) + r#","truncated":true"#.len();
        let fits = spent == 0 || spent + size <= budget - wanted.min(budget / 2);
        spent += if fits { size } else { 0 };
        fits
    };
    let listed = files.iter().take_while(fits).count();
    files.truncate(listed);
    let mut is_first = true;
    for (file, (branch, replaying, regions)) in files.iter_mut().zip(details) {
        // The first thing is always shown, or asking again would never get further.
        let mut admit = |size: usize| {
            spent += size;
            std::mem::take(&mut is_first) || spent <= budget
        };
        let count = regions.len();
        file.regions = regions
            .into_iter()
            .take_while(|region| admit(size_of(region)))
            .collect();
        file.truncated |= file.regions.len() < count;
        if branch.is_some()
            && admit(size_of(&(&branch, &replaying)) + r#""branch":"replaying":"#.len())
        {
            (file.branch, file.replaying) = (branch, replaying);
        } else {
            file.truncated |= branch.is_some();
        }
    }
    all - listed
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct OfferView {
    pub choice: Choice,
    /// A long one is elided, unless all is asked for.
    pub text: String,
    pub rule: OfferRule,
}

/// An answer that a conflict has had before.
#[derive(Debug, Serialize, JsonSchema)]
pub struct KnownView {
    pub source: KnownSource,
    /// What it makes of the branch side's file.
    pub summary: String,
    pub diff: String,
    /// The other files that it edits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adapts: Vec<RepoPath>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum KnownSource {
    /// `proceed --reuse` gives it again.
    Remembered,
    /// It is in the working file.
    Rerere,
}
