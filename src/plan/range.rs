//! Which commits are the branch's own, and where they land.

use std::collections::HashSet;

use super::places::Places;
use super::problems::Problems;
use super::request::PlanRequest;
use crate::git::Head;
use crate::git::Refs;
use crate::git::{Ref, Repo, Store, short_ref};
use crate::journal::backup;
use crate::model::{Code, Failure, Id, Next, Result, ShellStep, Waiver};

pub(super) const BRANCHES: [&str; 2] = ["refs/heads", "refs/remotes"];

#[derive(Clone)]
pub struct Range {
    /// HEAD as it is, which differs from the branch where the run has to switch to that.
    pub checked_out: Head,
    pub branch: Option<String>,
    pub tip: Id,
    /// None for `--root`.
    pub upstream: Option<Id>,
    pub upstream_name: Option<String>,
    pub old_base: Option<Id>,
    pub onto: Option<Id>,
    /// Parents first.
    pub commits: Vec<Id>,
    /// The commits below `commits` that `--fork-point` takes for the base's.
    pub left_by_fork_point: Vec<Id>,
    /// Every local and remote-tracking branch.
    pub refs: Vec<Ref>,
    /// The refs of all our backups.
    pub backups: Vec<Ref>,
}

impl Range {
    pub fn read(repo: &Repo, request: &PlanRequest) -> Result<Self> {
        let checked_out = repo.refs.head()?;
        let head = request
            .head_to_rebase(&repo.refs)?
            .unwrap_or_else(|| checked_out.clone());
        let (Some(tip), Some(_)) = (head.commit, checked_out.commit) else {
            return Err(Failure::new(
                Code::EmptyRange,
                "This branch has no commits yet, so there is nothing to rebase.",
            ));
        };
        let refs = repo
            .refs
            .begin_listing(&[BRANCHES[0], BRANCHES[1], backup::NAMESPACE]);
        let upstream_name = match (&request.base, request.root) {
            (Some(_), true) => {
                return Err(Failure::usage(
                    "--root replays every commit, so it takes no BASE. To land elsewhere, give \
                     --onto.",
                ));
            }
            (None, true) => None,
            (Some(base), false) if base.trim() == "-" => Some(repo.refs.previous_checkout()?),
            (Some(base), false) => Some(base.trim().to_owned()),
            (None, false) => Some(default_base(
                &repo.refs.refs(&BRANCHES)?,
                head.branch.as_deref(),
            )?),
        };
        let Places {
            upstream,
            onto,
            left_by_fork_point,
        } = Places::find(&repo.refs, request, upstream_name.as_deref(), tip)?;
        let (commits, old_base) = match upstream.or(onto) {
            Some(excluded) => repo.store.fork(tip, excluded)?,
            None => (repo.store.range(tip, &[])?, None),
        };
        let (backups, refs) = refs()?
            .into_iter()
            .partition(|found| found.name.starts_with(backup::NAMESPACE));
        Ok(Self {
            backups,
            checked_out,
            left_by_fork_point,
            branch: head.branch,
            tip,
            upstream,
            upstream_name,
            old_base,
            onto,
            commits,
            refs,
        })
    }

    /// Refuses if somebody has moved HEAD, or the branch to switch to, since the range was read.
    pub fn require_unmoved(&self, refs: &Refs) -> Result<()> {
        refs.require_head(&self.checked_out)?;
        match &self.branch {
            Some(branch)
                if self.branch != self.checked_out.branch
                    && refs.lookup(branch)? != Some(self.tip) =>
            {
                Err(Failure::new(
                    Code::HeadMoved,
                    format!(
                        "Another process has moved {} meanwhile. That is left as it is.",
                        self.name()
                    ),
                ))
            }
            _ => Ok(()),
        }
    }

    pub fn name(&self) -> &str {
        self.branch.as_deref().map_or("HEAD", short_ref)
    }

    pub fn base_name(&self) -> &str {
        self.upstream_name.as_deref().map_or("the base", short_ref)
    }

    /// Whether the range can be replayed at all. With no common ancestor, git replays the whole
    /// history as if it were new.
    pub fn check_related(&self, repo: &Repo, problems: &mut Problems) -> bool {
        let is_cut_off = repo.env.is_shallow
            && self
                .commits
                .iter()
                .any(|&commit| repo.store.is_shallow_boundary(commit));
        if !is_cut_off && (self.upstream.is_none() || self.old_base.is_some()) {
            return true;
        }
        if problems.allow.covers(Code::NoMergeBase, &[]) {
            problems.waived.push(Waiver {
                code: Code::NoMergeBase,
                commit: None,
            });
            return true;
        }
        let way_on = if repo.env.is_shallow {
            "This is a shallow clone: get the rest with `git fetch --unshallow` first."
        } else {
            "Check BASE; if the histories really are unrelated, allow no_merge_base."
        };
        let message = format!(
            "{} and {} have no commit in common here, so its whole history would be replayed. \
             {way_on}",
            self.name(),
            self.base_name()
        );
        problems.found.push(
            Failure::new(Code::NoMergeBase, message).steps(
                repo.env
                    .is_shallow
                    .then_some(Next::Shell(ShellStep::Unshallow)),
            ),
        );
        false
    }

    pub fn check_published(
        &self,
        store: &Store,

        rewritten: &[Id],
        problems: &mut Problems,
    ) -> Result<()> {
        let defaults: Vec<&Ref> = default_branches(&self.refs)
            .into_iter()
            .filter(|default| Some(default.id) != self.upstream)
            .collect();
        let (published, names) =
            published_among(store, self.tip, rewritten, &defaults, self.upstream)?;
        problems.raise(store, Code::Published, &published, |commits| {
            format!(
                "The plan rewrites commits that are already on {names}, where others build on \
                 them: {commits}. Choose a later BASE, or allow published."
            )
        })
    }
}

/// Those of `commits` that one of `defaults` has, and the names of those branches in words. The
/// commits are among those of `tip` that `upstream` lacks.
pub(super) fn published_among(
    store: &Store,
    tip: Id,
    commits: &[Id],
    defaults: &[&Ref],
    upstream: Option<Id>,
) -> Result<(Vec<Id>, String)> {
    if defaults.is_empty() || commits.is_empty() {
        return Ok(Default::default());
    }
    let excluded = Vec::from_iter(defaults.iter().map(|default| default.id).chain(upstream));
    let private: HashSet<Id> = store.range(tip, &excluded)?.into_iter().collect();
    let published = commits
        .iter()
        .copied()
        .filter(|commit| !private.contains(commit));
    let names = Vec::from_iter(defaults.iter().map(|default| short_ref(&default.name)));
    Ok((published.collect(), names.join(" or ")))
}

/// Each remote's default branch, `origin`'s first. A remote that was added rather than cloned has
/// no HEAD to say which.
pub(super) fn default_branches(refs: &[Ref]) -> Vec<&Ref> {
    let find = |name: &str| refs.iter().find(|known| known.name == name);
    let mut remotes: Vec<&str> = refs
        .iter()
        .filter_map(|known| known.name.strip_prefix("refs/remotes/")?.split('/').next())
        .collect();
    remotes.dedup();
    remotes.sort_by_key(|&remote| remote != "origin");
    let default = |remote: &str| {
        let branch = |name: &str| find(&format!("refs/remotes/{remote}/{name}"));
        branch("HEAD")
            .and_then(|head| find(head.target.as_deref()?))
            .or_else(|| branch("main"))
            .or_else(|| branch("master"))
    };
    remotes.into_iter().filter_map(default).collect()
}

fn default_base(refs: &[Ref], branch: Option<&str>) -> Result<String> {
    let upstream = refs
        .iter()
        .find(|known| Some(&*known.name) == branch)
        .and_then(|branch| branch.upstream.clone());
    let existing = upstream.filter(|upstream| refs.iter().any(|known| known.name == *upstream));
    existing
        .or_else(|| Some(default_branches(refs).first()?.name.clone()))
        .ok_or_else(|| {
            Failure::usage(
                "Name the BASE to rebase onto, such as main: this branch has no upstream, and no \
                 remote has a default branch.",
            )
        })
}
