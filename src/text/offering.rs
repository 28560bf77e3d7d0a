//! Which further answers to show for a region.

use std::cell::LazyCell;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Choice, Region};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum OfferRule {
    HigherVersion,
    List,
    Renamed,
    Insertions,
    PreferBranch,
    PreferReplaying,
}

impl OfferRule {
    pub fn reason(self) -> &'static str {
        match self {
            Self::HigherVersion => "both edits, with the higher of two versions",
            Self::List => "both sides' additions to the list, and their removals",
            Self::Renamed => "one side's rename, made in the other's lines too",
            Self::Insertions => "only the new lines, without what one side deleted",
            Self::PreferBranch => "both edits, and the branch's where they disagree",
            Self::PreferReplaying => "both edits, and the replayed one where they disagree",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offer {
    pub choice: Choice,
    pub text: Vec<u8>,
    pub rule: OfferRule,
}

/// The narrower a rule, the more often it is right where it applies.
const BEST_FIRST: [(Choice, OfferRule); 6] = [
    (Choice::HigherVersion, OfferRule::HigherVersion),
    (Choice::List, OfferRule::List),
    (Choice::Renamed, OfferRule::Renamed),
    (Choice::Insertions, OfferRule::Insertions),
    (Choice::PreferBranch, OfferRule::PreferBranch),
    (Choice::PreferReplaying, OfferRule::PreferReplaying),
];

const MOST_OFFERS: usize = 3;

/// The best texts that no fixed choice gives, each once.
pub fn offers(region: Region, line_end: &[u8]) -> Vec<Offer> {
    let fixed = LazyCell::new(|| Choice::FIXED.map(|choice| choice.text(region, line_end)));
    let mut found: Vec<Offer> = Vec::new();
    for (choice, rule) in BEST_FIRST {
        if found.len() < MOST_OFFERS
            && let Some(text) = choice.text(region, line_end)
            && !fixed.iter().flatten().any(|known| *known == text)
            && !found.iter().any(|offer| offer.text == text)
        {
            found.push(Offer { choice, text, rule });
        }
    }
    found
}
