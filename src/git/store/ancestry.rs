//! Which commits lead to which.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use bstr::ByteSlice;

use super::definition::Store;
use crate::model::{Commit, Id, RepoPath, Result};
use crate::system::fits_a_command_line;

/// Beyond this many commits, a process of git's is faster than a walk of ours.
const LONGEST_WALK: usize = 200;

impl Store {
    /// The commits that `tip` has and none of `excluded` has, parents first, in the order of `git
    /// rebase`.
    pub fn range(&self, tip: Id, excluded: &[Id]) -> Result<Vec<Id>> {
        if let &[base] = excluded
            && let Some(fork) = self.plain_fork(tip, base)?
            && let Some(line) = self.straight_line(tip, fork)?
        {
            return Ok(line);
        }
        let git = self.seeing(&[&[tip], excluded].concat())?;
        let mut input = format!("{tip}\n");
        input.extend(excluded.iter().map(|commit| format!("^{commit}\n")));
        Ok(git
            .args(["rev-list", "--topo-order", "--reverse", "--stdin"])
            .input(input)
            .run()?
            .lines()
            .filter_map(Id::parse)
            .collect())
    }

    /// The commits that any of `tips` has and none of `excluded` has, parents first. A tip that has
    /// been pruned is passed over.
    pub fn range_of_all(&self, tips: &[Id], excluded: &[Id]) -> Result<Vec<Id>> {
        let mut input: String = tips.iter().map(|tip| format!("{tip}\n")).collect();
        input.extend(excluded.iter().map(|commit| format!("^{commit}\n")));
        let walk = [
            "rev-list",
            "--topo-order",
            "--reverse",
            "--ignore-missing",
            "--stdin",
        ];
        let output = self.env.reading().args(walk).input(input).run()?;
        Ok(output.lines().filter_map(Id::parse).collect())
    }

    /// `range`, with the commits read.
    pub fn new_commits(&self, tip: Id, base: Option<Id>) -> Result<Vec<Rc<Commit>>> {
        self.range(tip, base.as_slice())?
            .into_iter()
            .map(|id| self.commit(id))
            .collect()
    }

    /// The commits that `tip` has and `upstream` lacks, and the commit that they fork from.
    pub fn fork(&self, tip: Id, upstream: Id) -> Result<(Vec<Id>, Option<Id>)> {
        let commits = self.new_commits(tip, Some(upstream))?;
        let base = match commits.first() {
            _ if commits.iter().any(|commit| commit.is_merge()) => {
                self.merge_base(upstream, tip)?
            }
            Some(first) => first.parent(),
            None => Some(tip),
        };
        Ok((commits.iter().map(|commit| commit.id).collect(), base))
    }

    /// The commits above `base`, if a short line with no merge leads down to it. That needs no
    /// process.
    fn straight_line(&self, tip: Id, base: Id) -> Result<Option<Vec<Id>>> {
        let (mut line, mut next) = (Vec::new(), tip);
        while next != base {
            let (&[parent], true) = (&self.commit(next)?.parents[..], line.len() < LONGEST_WALK)
            else {
                return Ok(None);
            };
            line.push(next);
            next = parent;
        }
        line.reverse();
        Ok(Some(line))
    }

    /// The newest commits of a range that touch any of `paths`, merges aside, each with all the
    /// paths that it changes.
    pub fn touching(
        &self,
        tip: Id,
        excluded: Option<Id>,
        paths: &BTreeSet<RepoPath>,
        limit: usize,
    ) -> Result<Vec<(Id, BTreeSet<RepoPath>)>> {
        const MOST_PATHS: usize = 200;
        let walk = [
            "rev-list",
            "--no-merges",
            "--full-history",
            &format!("--max-count={limit}"),
            &tip.to_string(),
        ];
        let mut pathspec = Vec::new();
        let lengths = paths.iter().map(|path| path.bytes().len());
        if paths.len() <= MOST_PATHS && fits_a_command_line(lengths) {
            pathspec.extend(paths.iter().map(RepoPath::as_os_str));
        }
        let ids = self
            .seeing(&[&[tip], excluded.as_slice()].concat())?
            .args(walk)
            .args(excluded.map(|id| format!("^{id}")))
            .arg("--")
            .args(pathspec)
            .run()?;
        let with_paths = |id| {
            Ok((
                id,
                self.changes_of(id)?
                    .into_iter()
                    .map(|change| change.path)
                    .collect(),
            ))
        };
        ids.lines().filter_map(Id::parse).map(with_paths).collect()
    }

    /// The only merge base of two commits, if a short line with no merge leads down to it from
    /// each. That needs no process, and git would walk far where many commits have the same date.
    pub(in crate::git) fn plain_fork(&self, left: Id, right: Id) -> Result<Option<Id>> {
        let (mut tips, mut seen) = (vec![left, right], HashSet::new());
        while !tips.is_empty() && seen.len() < 2 * LONGEST_WALK {
            // A line never meets itself, so a commit that comes twice is on both.
            if let Some(&fork) = tips.iter().find(|&&tip| !seen.insert(tip)) {
                return Ok(Some(fork));
            }
            for tip in std::mem::take(&mut tips) {
                if let [parent] = self.commit(tip)?.parents[..] {
                    tips.push(parent);
                }
            }
        }
        Ok(None)
    }

    pub fn merge_base(&self, left: Id, right: Id) -> Result<Option<Id>> {
        if let Some(fork) = self.plain_fork(left, right)? {
            return Ok(Some(fork));
        }
        Ok(self
            .seeing(&[left, right])?
            .args(["merge-base", &left.to_string(), &right.to_string()])
            .answer()?
            .and_then(Id::parse))
    }

    /// Every best common ancestor. After criss-cross merges there are several.
    pub fn merge_bases(&self, left: Id, right: Id) -> Result<Vec<Id>> {
        let git =
            self.env
                .reading()
                .args(["merge-base", "--all", &left.to_string(), &right.to_string()]);
        Ok(git
            .answer()?
            .unwrap_or_default()
            .lines()
            .filter_map(Id::parse)
            .collect())
    }

    /// Whether `tip` is `ancestor` or descends from it.
    pub fn is_ancestor(&self, ancestor: Id, tip: Id) -> Result<bool> {
        if ancestor == tip || self.commit(tip)?.parents.contains(&ancestor) {
            return Ok(true);
        }
        Ok(self
            .seeing(&[ancestor, tip])?
            .args([
                "merge-base",
                "--is-ancestor",
                &ancestor.to_string(),
                &tip.to_string(),
            ])
            .answer()?
            .is_some())
    }

    /// Like `is_ancestor`, for commits that may have been made in this call.
    pub fn is_ancestor_in_scratch(&self, ancestor: Id, tip: Id) -> Result<bool> {
        if let Some(fork) = self.plain_fork(ancestor, tip)? {
            return Ok(fork == ancestor);
        }
        let git = self.thinking()?.args([
            "merge-base",
            "--is-ancestor",
            &ancestor.to_string(),
            &tip.to_string(),
        ]);
        Ok(git.answer()?.is_some())
    }

    /// Whether any of `tips` has one of `commits`, none of which descends from another. It reads
    /// only recent history.
    pub fn leads_to_any(&self, tips: impl IntoIterator<Item = Id>, commits: &[Id]) -> Result<bool> {
        let mut input: String = tips.into_iter().map(|tip| format!("^{tip}\n")).collect();
        input.extend(commits.iter().map(|commit| format!("{commit}^!\n")));
        Ok(self
            .env
            .reading()
            .args(["rev-list", "--stdin"])
            .input(input)
            .run()?
            .lines()
            .count()
            < commits.len())
    }
}
