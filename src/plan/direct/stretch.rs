//! The line of commits that leads from those which the caller named up to HEAD.

use std::collections::HashMap;

use crate::git::{Head, Repo, Store};
use crate::journal::{self, Phase};
use crate::model::{Call, Code, Failure, Id, Result, VerbName, list};
use crate::rewrite::Station;
use crate::todo::LONGEST_TODO;

#[derive(Clone, Debug)]
pub struct Stretch {
    /// The parent of the first commit, or HEAD if there is no commit.
    pub base: Option<Id>,
    /// Each is a parent of the next, and the last is HEAD.
    pub commits: Vec<Id>,
}

impl Stretch {
    /// The line through all of `named`. Where there is a choice it keeps to first parents.
    pub fn through(store: &Store, tip: Id, named: &[Id]) -> Result<Self> {
        let (mut lowest, mut above) = (tip, Vec::new());
        for &commit in named {
            let range = store.range(tip, &[commit])?;
            if range.len() > above.len() {
                (lowest, above) = (commit, range);
            }
        }
        if above.len() > LONGEST_TODO {
            let message = format!(
                "{} has {} commits above it, and the limit is {LONGEST_TODO}.",
                store.commit(lowest)?,
                above.len()
            );
            return Err(Failure::new(Code::TooLarge, message).fact("limit", LONGEST_TODO));
        }
        // For each descendant of the lowest: how many of the named its best line has, and its
        // parent on that line.
        let mut best: HashMap<Id, (usize, Option<Id>)> = HashMap::from([(lowest, (0, None))]);
        for id in above {
            let parents = store.commit(id)?.parents.clone();
            let lines = parents
                .into_iter()
                .rev()
                .filter_map(|parent| Some((best.get(&parent)?.0, parent)));
            if let Some((count, parent)) = lines.max_by_key(|&(count, _)| count) {
                best.insert(id, (count + usize::from(named.contains(&id)), Some(parent)));
            }
        }
        let mut commits: Vec<Id> = std::iter::successors(Some(tip), |id| best.get(id)?.1).collect();
        commits.reverse();
        if !named.iter().all(|commit| commits.contains(commit)) {
            return Err(Failure::usage(format!(
                "These commits lie on different sides of a merge: {}. Make one call for each side.",
                list(store.commit_refs(named)?)
            )));
        }
        Ok(Self {
            base: store.commit(lowest)?.parent(),
            commits,
        })
    }

    pub fn stations(&self) -> Vec<Station> {
        let first = self.base.map_or(Station::Void, Station::Original);
        [first]
            .into_iter()
            .chain(self.commits.iter().copied().map(Station::Original))
            .collect()
    }
}

pub fn require_tip(head: &Head) -> Result<Id> {
    head.commit.ok_or_else(|| {
        Failure::new(
            Code::EmptyRange,
            "This branch has no commits yet, so there is nothing to rewrite.",
        )
    })
}

/// The commit of the branch that a revision names. One that a direct rewrite has just replaced
/// stands for its replacement, so that the ids of one listing serve for several calls.
pub fn commit_of_branch(repo: &Repo, tip: Id, revision: &str) -> Result<Id> {
    const RECENT_RUNS: usize = 20;
    let named = repo.refs.revision(revision)?;
    if repo.store.is_ancestor(named, tip)? {
        return Ok(named);
    }
    let (ids, mut latest) = (journal::run_ids(&repo.env), named);
    for id in &ids[ids.len().saturating_sub(RECENT_RUNS)..] {
        if let Ok(Some(run)) = journal::load(&repo.env, id)
            && run.phase() == Phase::Verified
            && let Some(edit) = run
                .series()
                .direct
                .as_ref()
                .filter(|edit| !edit.pieces.contains_key(&latest))
        {
            latest = edit.successor(&run.facts().made, latest);
        }
    }
    // The name of another branch means that branch's commit, and no later version of it.
    let is_sha = named
        .to_string()
        .starts_with(&revision.trim().to_ascii_lowercase());
    if is_sha && latest != named && repo.store.is_ancestor(latest, tip)? {
        return Ok(latest);
    }
    let commit = repo.store.commit(named)?;
    let message = format!(
        "{commit} is not a commit of the branch that is checked out. `changes` lists those."
    );
    Err(Failure::new(Code::ForeignCommits, message)
        .fact("commits", [commit.to_ref()])
        .next(Call::new(VerbName::Changes)))
}

/// Refuses a merge where hunks are to come from a commit, or go into it.
pub fn require_plain(store: &Store, commit: Id) -> Result<Id> {
    let commit = store.commit(commit)?;
    if commit.is_merge() {
        return Err(Failure::usage(format!(
            "{commit} is a merge. Name one of the commits that it merges."
        )));
    }
    Ok(commit.id)
}
