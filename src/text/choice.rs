//! The names by which a conflict is answered, and the text that each gives a region.

use std::{fmt, str::FromStr};

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::{
    Region, compose,
    offers::{
        carry_rename, higher_version, keep_insertions, merge_lists, merge_sorted, prefer,
        within_frame,
    },
    one_after_another,
};
use crate::model::{Side, list};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[schemars(inline)]
pub enum Choice {
    Branch,
    Replaying,
    Both,
    #[value(alias = "both_reversed")]
    BothReversed,
    Composed,
    #[value(alias = "prefer_branch")]
    PreferBranch,
    #[value(alias = "prefer_replaying")]
    PreferReplaying,
    Insertions,
    #[value(alias = "higher_version")]
    HigherVersion,
    Renamed,
    List,
    Moved,
}

impl Choice {
    /// The choices that a region has without being offered them.
    pub const FIXED: [Self; 5] = [
        Self::Branch,
        Self::Replaying,
        Self::Both,
        Self::BothReversed,
        Self::Composed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Branch => "branch",
            Self::Replaying => "replaying",
            Self::Both => "both",
            Self::BothReversed => "both-reversed",
            Self::Composed => "composed",
            Self::PreferBranch => "prefer-branch",
            Self::PreferReplaying => "prefer-replaying",
            Self::Insertions => "insertions",
            Self::HigherVersion => "higher-version",
            Self::Renamed => "renamed",
            Self::List => "list",
            Self::Moved => "moved",
        }
    }

    /// Whether it makes both edits only where they agree.
    pub fn lets_a_side_win(self) -> bool {
        matches!(self, Self::PreferBranch | Self::PreferReplaying)
    }

    /// What takes the region's place, if this choice's rule applies to it. `Moved` answers a whole
    /// file, and never a region.
    pub fn text(self, region: Region, line_end: &[u8]) -> Option<Vec<u8>> {
        let by = |rule: fn(Region) -> Option<Vec<u8>>| within_frame(region, line_end, rule);
        match self {
            Self::Branch => Some(region.branch.into()),
            Self::Replaying => Some(region.replaying.into()),
            Self::Both => Some(one_after_another(region.branch, region.replaying, line_end)),
            Self::BothReversed => {
                Some(one_after_another(region.replaying, region.branch, line_end))
            }
            Self::Composed => compose(region).map(|composed| composed.text),
            Self::PreferBranch => by(|region| prefer(Side::Branch, region)),
            Self::PreferReplaying => by(|region| prefer(Side::Replaying, region)),
            Self::Insertions => by(keep_insertions),
            Self::HigherVersion => by(higher_version),
            Self::Renamed => by(carry_rename),
            Self::List => by(merge_lists).or_else(|| by(merge_sorted)),
            Self::Moved => None,
        }
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Choice {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(de::Error::custom)
    }
}

impl FromStr for Choice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_ascii_lowercase().replace('_', "-");
        let hint = match &*name {
            "ours" | "theirs" => {
                " Git's ours is branch: in a rebase, the base and what was replayed so far. Its \
                 theirs is replaying: in a rebase, your commit."
            }
            _ => "",
        };
        let mut all = Self::value_variants().iter().copied();
        all.find(|choice| choice.name() == name).ok_or_else(|| {
            format!(
                "{text:?} is not a choice. The choices are {}, and those that a conflict \
                 offers.{hint}",
                list(Self::FIXED)
            )
        })
    }
}
