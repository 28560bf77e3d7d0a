//! The options of git's merge strategy, as `-X` gives them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::definition::{BegunMerges, Store};
use crate::git::environment::Version;
use crate::model::{Id, RepoPath, Result};

/// The first git whose `merge-tree` takes `-X`.
const TAKES_OPTIONS: Version = Version(2, 43);

const SWITCHES: [&str; 13] = [
    "ours",
    "theirs",
    "ignore-space-change",
    "ignore-all-space",
    "ignore-space-at-eol",
    "ignore-cr-at-eol",
    "patience",
    "histogram",
    "renormalize",
    "no-renormalize",
    "no-renames",
    "find-renames",
    "subtree",
];

/// One that git's default strategy takes. Git itself would refuse any other only at the first
/// merge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StrategyOption(String);

impl FromStr for StrategyOption {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_known = match text.split_once('=') {
            None => SWITCHES.contains(&text),
            Some(("diff-algorithm", name)) => {
                ["default", "myers", "minimal", "patience", "histogram"]
                    .contains(&&*name.to_ascii_lowercase())
            }
            Some(("find-renames" | "rename-threshold", score)) => {
                let digits = score
                    .strip_suffix('%')
                    .unwrap_or(score)
                    .replacen('.', "", 1);
                digits.bytes().all(|byte| byte.is_ascii_digit())
            }
            Some(("subtree", folder)) => !folder.contains(char::is_control),
            Some(_) => false,
        };
        if is_known {
            return Ok(Self(text.into()));
        }
        Err(format!(
            "git's merge takes {}, find-renames=N, diff-algorithm=NAME and subtree=PATH",
            SWITCHES.join(", ")
        ))
    }
}

impl fmt::Display for StrategyOption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl StrategyOption {
    pub fn favours_upstream(&self) -> bool {
        self.0 == "ours"
    }

    pub fn favours_a_side(&self) -> bool {
        matches!(&*self.0, "ours" | "theirs")
    }
}

impl Store {
    /// Whether a conflict at `path` is one that `-X ours` and `-X theirs` settle: both sides have a
    /// file.
    pub fn is_file_in_both(&self, sides: [Id; 2], path: &RepoPath) -> Result<bool> {
        let [left, right] = sides.map(|tree| self.file_at(tree, path));
        Ok([left?, right?]
            .iter()
            .all(|entry| entry.is_some_and(|entry| entry.mode.is_file())))
    }

    /// Makes every later merge with these options. Returns those that this git cannot apply in
    /// memory.
    ///
    /// `ours` and `theirs` are left out. They only answer conflicts, and those have to stay in
    /// sight for the verdict to say what each answer discarded.
    pub fn merge_with(&self, options: &[StrategyOption]) -> Vec<StrategyOption> {
        let wanted = options.iter().filter(|option| !option.favours_a_side());
        let wanted: Vec<StrategyOption> = wanted.cloned().collect();
        if self.env.version < TAKES_OPTIONS {
            return wanted;
        }
        let arguments: Vec<String> = wanted.iter().map(|option| format!("-X{option}")).collect();
        if self.merges.arguments.replace(arguments.clone()) != arguments {
            self.forget_merges();
            self.merges.begun.replace(BegunMerges::default());
        }
        Vec::new()
    }
}
