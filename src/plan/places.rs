//! Where a branch's own commits begin, and where they are to land.

use super::request::PlanRequest;
use crate::git::{Head, Refs, short_ref};
use crate::model::{Code, Failure, Id, Next, Result, ShellStep};

pub struct Places {
    /// What this commit has is not the branch's own. None for `--root`.
    pub upstream: Option<Id>,
    pub onto: Option<Id>,
    pub left_by_fork_point: Vec<Id>,
}

impl Places {
    /// `base` is BASE by name, and `tip` the commit that is to be rebased.
    pub fn find(refs: &Refs, request: &PlanRequest, base: Option<&str>, tip: Id) -> Result<Self> {
        if request.keep_base && (request.onto.is_some() || request.root) {
            return Err(Failure::usage(
                "--keep-base says where to land, so it goes with neither --onto nor --root.",
            ));
        }
        if request.fork_point && request.root {
            return Err(Failure::usage(
                "--root replays every commit, so it does not go with --fork-point.",
            ));
        }
        let onto_names = request.onto.as_deref().map(names_in).unwrap_or_default();
        let ids = refs.revisions(&[base.as_slice(), &onto_names].concat())?;
        let (upstream, onto_ids) = ids.split_at(base.iter().len());
        let upstream = upstream.first().copied();
        let onto = match (onto_ids, upstream) {
            (&[left, right], _) => {
                Some(only_merge_base(refs, left, right, &onto_names.join("..."))?)
            }
            (&[onto], _) => Some(onto),
            (_, Some(upstream)) if request.keep_base => {
                Some(only_merge_base(refs, upstream, tip, "--keep-base")?)
            }
            _ => upstream,
        };

        let fork = match base {
            Some(base) if request.fork_point => refs.fork_point(base, tip)?,
            _ => None,
        };
        let left = fork.map(|fork| refs.store.range(fork, upstream.as_slice()));
        let left_by_fork_point = left.transpose()?.unwrap_or_default();
        let upstream = if left_by_fork_point.is_empty() {
            upstream
        } else {
            fork
        };
        Ok(Self {
            upstream,
            onto,
            left_by_fork_point,
        })
    }
}

/// The revisions in a value of `--onto`: two for `A...B`, where a side that is left out is HEAD.
fn names_in(onto: &str) -> Vec<&str> {
    // The text that `:/` and `^{/}` search for may have three dots of its own.
    let is_search = |left: &str| {
        left.starts_with(":/") || left.matches('{').count() > left.matches('}').count()
    };
    match onto.trim().split_once("...") {
        Some((left, right)) if !is_search(left) => [left, right]
            .map(|name| if name.is_empty() { "HEAD" } else { name })
            .into(),
        _ => vec![onto],
    }
}

fn only_merge_base(refs: &Refs, left: Id, right: Id, asked_by: &str) -> Result<Id> {
    match &refs.store.merge_bases(left, right)?[..] {
        &[base] => Ok(base),
        [] => Err(Failure::new(
            Code::UnknownRevision,
            format!(
                "{asked_by} needs a merge base, and the two have no commit in common. Name \
                 the place with --onto REV."
            ),
        )),
        several => {
            let commits = refs.store.commit_refs(several)?;
            let message = format!(
                "{asked_by} needs one merge base, and there are several: {}. Name one with \
                 --onto REV.",
                crate::model::list(&commits)
            );
            Err(Failure::new(Code::AmbiguousRevision, message)
                .next(Next::Shell(ShellStep::ListCommits(several.into()))))
        }
    }
}

impl PlanRequest {
    /// What BRANCH names, if it is given. As in git, a local branch goes before any other meaning,
    /// and any other commit is rebased on a detached HEAD.
    pub fn head_to_rebase(&self, refs: &Refs) -> Result<Option<Head>> {
        let Some(name) = self.switch_to.as_deref().map(str::trim) else {
            return Ok(None);
        };
        if self.kind.moves_any_branch() {
            let found = refs.local_branch(name)?;
            return Ok(Some(Head {
                commit: Some(found.id),
                branch: Some(found.name),
            }));
        }
        let branch = format!("refs/heads/{name}");
        let tip = if crate::git::is_valid_ref(&branch) {
            refs.lookup(&branch)?
        } else {
            None
        };
        if tip.is_none() {
            return Ok(Some(Head::detached_at(refs.revision(name)?)));
        }
        if let Some((_, place)) = refs
            .branches_elsewhere()?
            .into_iter()
            .find(|(other, _)| *other == branch)
        {
            let message = format!(
                "{} is checked out in {}. Rebase it there.",
                short_ref(&branch),
                place.display()
            );
            return Err(Failure::new(Code::BranchInUse, message)
                .next(Next::Shell(ShellStep::ListWorktrees)));
        }
        Ok(Some(Head {
            commit: tip,
            branch: Some(branch),
        }))
    }
}
