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
use crate::stack::default_branches;
use crate::stack::name_without_remote;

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
        let can_begin = checked_out.commit.is_some() || request.kind.moves_any_branch();
        let (Some(tip), true) = (head.commit, can_begin) else {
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
        let mut defaults = default_branches(&self.refs);
        defaults.retain(|default| Some(default.id) != self.upstream);
        let (published, holders) =
            published_among(store, self.tip, rewritten, &defaults, self.upstream)?;
        let remote_of = |name: &str| {
            name.strip_prefix("refs/remotes/")?
                .split('/')
                .next()
                .map(String::from)
        };
        let base = self.refs.iter().find(|known| {
            Some(known.id) == self.upstream && short_ref(&known.name) == self.base_name()
        });
        let base_remote = base.and_then(|base| remote_of(&base.name));
        // A remote's default branch that is rebased onto another remote's is probably that of a
        // fork.
        let fork = match holders[..] {
            [only] if name_without_remote(&only.name) == self.name() => remote_of(&only.name)
                .filter(|own| base_remote.as_ref().is_some_and(|other| other != own)),
            _ => None,
        };
        let way_on = match &fork {
            Some(remote) => format!(
                "If {remote} is your own fork, and nobody else builds on it, allow published. \
                 Afterwards `push --allow published` replaces the branch there."
            ),
            None => "Choose a later BASE, or allow published.".into(),
        };
        problems.raise(store, Code::Published, &published, |commits| {
            format!(
                "The plan rewrites commits that are already on {}: {commits}. {way_on}",
                default_branches_in_words(&holders)
            )
        })
    }
}

/// Those of `commits` that one of `defaults` has, and those of `defaults` that have any. The
/// commits are among those of `tip` that `upstream` lacks.
pub(super) fn published_among<'a>(
    store: &Store,
    tip: Id,
    commits: &[Id],
    defaults: &[&'a Ref],
    upstream: Option<Id>,
) -> Result<(Vec<Id>, Vec<&'a Ref>)> {
    let (mut published, mut holders) = (HashSet::new(), Vec::new());
    for &default in if commits.is_empty() { &[] } else { defaults } {
        let private: HashSet<Id> = store
            .range(
                tip,
                &Vec::from_iter(upstream.into_iter().chain([default.id])),
            )?
            .into_iter()
            .collect();
        let own = Vec::from_iter(
            commits
                .iter()
                .copied()
                .filter(|commit| !private.contains(commit)),
        );
        holders.extend((!own.is_empty()).then_some(default));
        published.extend(own);
    }
    Ok((
        commits
            .iter()
            .copied()
            .filter(|commit| published.contains(commit))
            .collect(),
        holders,
    ))
}

pub(super) fn default_branches_in_words(defaults: &[&Ref]) -> String {
    let words = |default: &&Ref| {
        let name = short_ref(&default.name);
        format!(
            "{name}, the default branch of the remote {}",
            name.split('/').next().unwrap_or(name)
        )
    };
    Vec::from_iter(defaults.iter().map(words)).join(", and on ")
        + ", where others may build on them"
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
