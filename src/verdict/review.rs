//! A rewrite as a reviewer wants it: what is different in each commit, and no judgement of that.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::interdiff::{FileDiff, as_replayed, beneath, file_diffs};
use super::report::{CommitFate, Fate, Verdict};
use crate::git::Repo;
use crate::model::{CommitRef, Id, Result};
use crate::text::{self, Detail};
use crate::todo::tidy_message;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReviewedChange {
    Unchanged,
    /// Only its message or its author is different.
    Reworded,
    Changed,
    Squashed,
    Split,
    Added,
    Dropped,
    /// The base has it now.
    Upstream,
}

#[derive(Serialize, JsonSchema)]
pub struct ReviewedCommit {
    pub change: ReviewedChange,
    pub old: Vec<CommitRef>,
    pub new: Vec<CommitRef>,
    /// From the old commits, moved onto the new base, to the new ones.
    #[serde(rename = "diff", serialize_with = "as_one_diff")]
    #[schemars(with = "String")]
    pub files: Vec<FileDiff>,
    /// The lines of the message that went, and those that came.
    pub message_diff: String,
    /// The new author, if that is another.
    pub author: Option<String>,
    /// It has another place among the commits.
    pub moved: bool,
}

fn as_one_diff<S: Serializer>(files: &[FileDiff], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&files.iter().map(FileDiff::with_header).collect::<String>())
}

/// Takes the pairing of old and new commits from `verdict`, and nothing else. They come in the old
/// order, with the added commits last.
pub fn review(repo: &Repo, verdict: &Verdict, detail: Detail) -> Result<Vec<ReviewedCommit>> {
    let mut groups: Vec<Vec<&CommitFate>> = Vec::new();
    for fate in verdict
        .commits
        .iter()
        .filter(|fate| fate.fate != Fate::Pending)
    {
        match groups
            .iter_mut()
            .rfind(|group| !fate.new.is_empty() && group[0].new == fate.new)
        {
            Some(group) => group.push(fate),
            None => groups.push(vec![fate]),
        }
    }
    let mut reviewed = Vec::new();
    for group in groups {
        let (mut olds, news) = (
            Vec::from_iter(group.iter().filter_map(|fate| fate.old)),
            &group[0].new,
        );
        let dropped = take_out_dropped(repo, &mut olds, news)?;
        let mut commit = describe(repo, &olds, news, detail)?;
        if group[0].fate == Fate::Upstream {
            (commit.change, commit.files) = (ReviewedChange::Upstream, Vec::new());
        }
        reviewed.push(commit);
        for old in dropped {
            reviewed.push(describe(repo, &[old], &[], detail)?);
        }
    }
    mark_moved(repo, &mut reviewed)?;
    Ok(reviewed)
}

/// The verdict suspects a missing commit of being inside a neighbour that has changed. For a
/// reviewer it is there only if that leaves less to show.
fn take_out_dropped(repo: &Repo, olds: &mut Vec<Id>, news: &[Id]) -> Result<Vec<Id>> {
    /// Each takes a replay of them all.
    const MOST_TRIED: usize = 20;
    let size = |olds: &[Id]| -> Result<usize> {
        let files = describe(
            repo,
            olds,
            news,
            Detail {
                context: 0,
                full: true,
            },
        )?
        .files;
        Ok(files.iter().map(|file| file.hunks.lines().count()).sum())
    };
    let mut dropped = Vec::new();
    if (2..=MOST_TRIED).contains(&olds.len()) {
        let mut with_it = size(olds)?;
        for old in olds.clone().into_iter().rev() {
            let rest = Vec::from_iter(olds.iter().copied().filter(|&other| other != old));
            if with_it == 0 || rest.is_empty() {
                break;
            }
            let without_it = size(&rest)?;
            if without_it < with_it {
                (*olds, with_it) = (rest, without_it);
                dropped.insert(0, old);
            }
        }
    }
    Ok(dropped)
}

fn describe(repo: &Repo, olds: &[Id], news: &[Id], detail: Detail) -> Result<ReviewedCommit> {
    let store = &repo.store;
    let mut reviewed = ReviewedCommit {
        change: ReviewedChange::Dropped,
        old: store.commit_refs(olds)?,
        new: store.commit_refs(news)?,
        files: Vec::new(),
        message_diff: String::new(),
        author: None,
        moved: false,
    };
    let (Some(&first), Some(&last)) = (news.first(), news.last()) else {
        if let Some(old) = olds.first().map(|&old| store.commit(old)).transpose()? {
            reviewed.files = file_diffs(store, old.tree, beneath(store, &old)?, detail)?;
        }
        return Ok(reviewed);
    };
    let (first, last) = (store.commit(first)?, store.commit(last)?);
    reviewed.files = file_diffs(
        store,
        as_replayed(repo, olds, &first, last.tree)?,
        last.tree,
        detail,
    )?;
    if let Some(old) = olds.first().map(|&old| store.commit(old)).transpose()? {
        reviewed.author =
            Some(first.author.person()).filter(|author| *author != old.author.person());
        if olds.len() + news.len() == 2 {
            let (before, after) = (tidy_message(&old.message), tidy_message(&first.message));
            let diff = text::file_diff(
                before.as_bytes(),
                after.as_bytes(),
                Detail {
                    context: 0,
                    ..detail
                },
            );
            reviewed.message_diff = diff
                .split_inclusive('\n')
                .filter(|line| !line.starts_with("@@"))
                .collect();
        }
    }
    reviewed.change = match (olds.len(), news.len()) {
        (0, _) => ReviewedChange::Added,
        (_, 2..) => ReviewedChange::Split,
        (2.., _) => ReviewedChange::Squashed,
        _ if !reviewed.files.is_empty() => ReviewedChange::Changed,
        _ if !reviewed.message_diff.is_empty() || reviewed.author.is_some() => {
            ReviewedChange::Reworded
        }
        _ => ReviewedChange::Unchanged,
    };
    Ok(reviewed)
}

/// Marks the fewest commits whose moves explain the new order. Only commits in one straight line
/// have an order, so a rewrite with merges or with several branches gets no marks.
fn mark_moved(repo: &Repo, reviewed: &mut [ReviewedCommit]) -> Result<()> {
    let paired = |commit: &ReviewedCommit| Some(commit.old.first().and(commit.new.first())?.sha);
    let all: HashSet<Id> = reviewed
        .iter()
        .flat_map(|commit| &commit.new)
        .map(|new| new.sha)
        .collect();
    let mut child_of = HashMap::new();
    for &id in &all {
        let commit = repo.store.commit(id)?;
        let parent = commit.parent().filter(|parent| all.contains(parent));
        if commit.is_merge() || child_of.insert(parent, id).is_some() {
            return Ok(());
        }
    }
    let before = Vec::from_iter(reviewed.iter().filter_map(paired));
    let after = Vec::from_iter(
        std::iter::successors(child_of.get(&None), |&&id| child_of.get(&Some(id))).copied(),
    );
    let moved: HashSet<&Id> = text::smallest_hunks(before.iter(), after.iter())
        .into_iter()
        .flat_map(|hunk| &before[hunk.old])
        .collect();
    for commit in reviewed {
        commit.moved = paired(commit).is_some_and(|new| moved.contains(&new));
    }
    Ok(())
}
