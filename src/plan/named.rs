//! The commits that a request's options name, with each range spelled out.

use std::collections::HashMap;

use super::request::{PlanRequest, ends_of_range};
use crate::git::Repo;
use crate::model::{Failure, Id, Result};

pub struct NamedCommits<'a> {
    repo: &'a Repo,
    ids: HashMap<&'a str, Id>,
}

impl<'a> NamedCommits<'a> {
    /// Looks up every revision, in one process.
    pub fn of(repo: &'a Repo, request: &'a PlanRequest) -> Result<Self> {
        let pairs = || {
            request
                .fixups
                .iter()
                .chain(&request.squashes)
                .chain(&request.moves)
        };
        let mut names: Vec<&str> = Vec::new();
        names.extend(
            request
                .edits
                .iter()
                .chain(request.rewords.iter().map(|(commit, _)| commit))
                .map(String::as_str),
        );
        for name in request
            .drops
            .iter()
            .chain(pairs().map(|(commit, _)| commit))
        {
            match ends_of_range(name) {
                Some([_, end]) if end.starts_with('.') => {
                    return Err(Failure::usage(format!(
                        "{name:?} has three dots. A range of commits is written A..B."
                    )));
                }
                Some(ends) => names.extend(ends),
                None => names.push(name),
            }
        }
        names.extend(pairs().map(|(_, other)| other.as_str()));
        Ok(Self {
            repo,
            ids: names
                .iter()
                .copied()
                .zip(repo.refs.revisions(&names)?)
                .collect(),
        })
    }

    /// `name` has to be one of the request's revisions.
    pub fn one(&self, name: &str) -> Id {
        self.ids[name]
    }

    /// The commits of a revision or a range, parents first.
    pub fn all(&self, name: &str) -> Result<Vec<Id>> {
        let Some([start, end]) = ends_of_range(name) else {
            return Ok(vec![self.one(name)]);
        };
        let commits = self.repo.store.range(self.one(end), &[self.one(start)])?;
        if commits.is_empty() {
            return Err(Failure::usage(format!(
                "The range {name:?} is empty. As in git, A..B means the commits after A, up to B."
            )));
        }
        Ok(commits)
    }

    /// Each commit of each pair's first half, with the pair's second. A range may hold that one
    /// too.
    pub fn with_targets(&self, pairs: &[(String, String)]) -> Result<Vec<(Id, Id)>> {
        let mut all = Vec::new();
        for (name, target) in pairs {
            let (commits, target) = (self.all(name)?, self.one(target));
            let is_alone = commits.len() == 1;
            all.extend(
                commits
                    .into_iter()
                    .filter(|&commit| is_alone || commit != target)
                    .map(|commit| (commit, target)),
            );
        }
        Ok(all)
    }
}
