//! Tells from a rewritten branch alone where the change went.

use std::{collections::BTreeMap, fmt};

use anyhow::Result;

use crate::{
    case::{Case, EPOCH},
    repo::Repo,
};

#[derive(PartialEq)]
pub enum Outcome {
    /// All of the change went to the true commit.
    Right,
    /// Some went to the true commit, and the rest stayed.
    Partly,
    /// Nothing was placed.
    Left,
    /// Some went to another commit. These are the places of all that received anything.
    Wrong(Vec<usize>),
    /// The tool left conflicts, which counts as wrong.
    Conflicts,
    /// The tool refused or broke, or its result is not the branch that it was given.
    Failed,
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Right => write!(out, "right"),
            Self::Partly => write!(out, "partly"),
            Self::Left => write!(out, "left"),
            Self::Wrong(places) => {
                let numbers: Vec<_> = places.iter().map(|place| (place + 1).to_string()).collect();
                write!(out, "wrong({})", numbers.join(","))
            }
            Self::Conflicts => write!(out, "wrong(conflicts)"),
            Self::Failed => write!(out, "failed"),
        }
    }
}

/// How a rewritten commit's tree differs from the one it had. Lines are counted without their
/// places or paths, so a later commit that shifts or renames them does not seem to have changed.
#[derive(Default, PartialEq)]
struct Difference {
    /// This shows a change that has no lines, or that only reorders them.
    files: usize,
    /// How many more there are of each line.
    lines: BTreeMap<String, i64>,
}

impl Difference {
    fn between(repo: &Repo, old: &str, new: &str) -> Result<Self> {
        let mut difference = Self::default();
        if old == new {
            return Ok(difference);
        }
        let mut is_in_hunk = false;
        for line in repo.git(&["diff-tree", "-p", "-U0", old, new])?.split('\n') {
            if line.starts_with("diff --git ") {
                difference.files += 1;
                is_in_hunk = false;
            } else if line.starts_with("@@") {
                is_in_hunk = true;
            } else if is_in_hunk && let Some((sign @ ("+" | "-"), text)) = line.split_at_checked(1)
            {
                *difference.lines.entry(text.into()).or_default() +=
                    if sign == "+" { 1 } else { -1 };
            }
        }
        difference.lines.retain(|_, count| *count != 0);
        Ok(difference)
    }
}

/// A commit's patch has changed where its tree differs from the old one in another way than its
/// parent's does.
pub fn score(repo: &Repo, case: &Case, tip: &str) -> Result<Outcome> {
    let log = repo.git(&[
        "log",
        "--reverse",
        "--format=%at %H",
        tip,
        "--not",
        &case.base,
    ])?;
    let mut rewritten = log
        .lines()
        .filter_map(|line| line.split_once(' '))
        .peekable();
    let (mut new, mut before, mut received) =
        (case.base.as_str(), Difference::default(), Vec::new());
    for (place, old) in case.commits.iter().enumerate() {
        // A commit that was emptied and dropped has the tree of the one before it.
        let date = (EPOCH + place + 1).to_string();
        new = rewritten
            .next_if(|(authored, _)| *authored == date)
            .map_or(new, |(_, id)| id);
        let difference = Difference::between(repo, old, new)?;
        if difference != before {
            received.push(place);
        }
        before = difference;
    }
    Ok(if rewritten.next().is_some() {
        Outcome::Failed
    } else if received.is_empty() {
        Outcome::Left
    } else if received.iter().any(|place| !case.right.contains(place)) {
        Outcome::Wrong(received)
    } else if repo.git(&["rev-parse", &format!("{tip}^{{tree}}")])? == case.staged {
        Outcome::Right
    } else {
        Outcome::Partly
    })
}
