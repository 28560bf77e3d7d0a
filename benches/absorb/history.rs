//! A public repository's commits, and the branches that they form.

use std::{
    collections::{HashMap, HashSet},
    path::Path,
};

use anyhow::{Context, Result};

use crate::repo::Repo;

pub struct Commit {
    pub id: String,
    pub tree: String,
    pub parents: Vec<String>,
    /// When it was authored, which a rebase does not change.
    pub date: i64,
    pub subject: String,
}

/// A straight line of commits, oldest first. It is never empty.
pub struct Branch<'a> {
    pub base: &'a Commit,
    pub commits: Vec<&'a Commit>,
}

impl<'a> Branch<'a> {
    pub fn tip(&self) -> &'a Commit {
        self.commits[self.commits.len() - 1]
    }
}

pub struct History {
    pub name: String,
    /// They are in the order of their ids, so that a seed always draws the same sample.
    pub commits: Vec<Commit>,
    pub pull_requests: HashSet<String>,
    /// The first parents of the project's own branches and tags, where a pull request begins.
    trunk: HashSet<String>,
    places: HashMap<String, usize>,
}

impl History {
    pub fn read(repo: &Repo, source: &Path) -> Result<Self> {
        let git = |arguments: &[&str]| repo.git_in(source, arguments);
        let ids = |lines: String| lines.lines().map(String::from).collect();
        let mut commits = git(&["log", "--all", "--format=%H%x00%T%x00%P%x00%at%x00%s"])?
            .split('\n')
            .map(|line| parse(line).with_context(|| format!("cannot read the commit {line:?}")))
            .collect::<Result<Vec<_>>>()?;
        commits.sort_unstable_by(|one, other| one.id.cmp(&other.id));
        Ok(Self {
            name: name(source),
            pull_requests: ids(git(&[
                "for-each-ref",
                "--format=%(objectname)",
                "refs/pull/*/head",
            ])?),
            trunk: ids(git(&[
                "rev-list",
                "--first-parent",
                "--branches",
                "--tags",
                "HEAD",
            ])?),
            places: commits
                .iter()
                .map(|commit| commit.id.clone())
                .zip(0..)
                .collect(),
            commits,
        })
    }

    pub fn is_on_trunk(&self, commit: &Commit) -> bool {
        self.trunk.contains(&commit.id)
    }

    /// The commits from `tip` back to the trunk or to a merge. None if there are more than `most`.
    pub fn branch<'a>(&'a self, tip: &'a Commit, most: usize) -> Option<Branch<'a>> {
        let (mut base, mut commits) = (tip, Vec::new());
        while let [parent] = &base.parents[..]
            && !self.is_on_trunk(base)
        {
            if commits.len() == most {
                return None;
            }
            commits.push(base);
            base = &self.commits[*self.places.get(parent)?];
        }
        commits.reverse();
        (!commits.is_empty()).then_some(Branch { base, commits })
    }
}

fn parse(line: &str) -> Option<Commit> {
    let mut fields = line.splitn(5, '\0');
    Some(Commit {
        id: fields.next()?.into(),
        tree: fields.next()?.into(),
        parents: fields
            .next()?
            .split_whitespace()
            .map(String::from)
            .collect(),
        date: fields.next()?.parse().unwrap_or_default(),
        subject: fields.next()?.into(),
    })
}

/// The last part of the path that tells one repository from another.
pub fn name(source: &Path) -> String {
    let mut parts = source.iter().rev().map(|part| part.to_string_lossy());
    let name = parts.find(|part| part != ".git" && part != "repo");
    name.unwrap_or_default().into()
}
