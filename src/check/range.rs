//! Which commits are checked.

use crate::drive::{Rewritten, runs_on};
use crate::git::{Head, Repo, short_ref};
use crate::journal::Phase;
use crate::model::{Code, Failure, Id, Result};
use crate::stack::{default_branches, is_trunk_name, name_without_remote};
use crate::todo::LONGEST_TODO;

pub struct CheckRange {
    /// None where the commits go down to a root.
    pub base: Option<Id>,
    pub tip: Id,
    /// Parents first. There is at least one.
    pub commits: Vec<Id>,
}

impl CheckRange {
    /// `BASE..HEAD`. `last` is the branch's last rewrite.
    pub fn read(
        repo: &Repo,
        head: &Head,
        base: Option<&str>,
        last: Option<&Rewritten>,
    ) -> Result<Self> {
        let Some(tip) = head.commit else {
            let message = "This branch has no commits yet, so there is nothing to check.";
            return Err(Failure::new(Code::EmptyRange, message));
        };
        let base = match base {
            Some(name) => Some(repo.refs.revision(name)?),
            None => default_base(repo, head, tip, last)?,
        };
        let commits = repo.store.range(tip, base.as_slice())?;
        if commits.is_empty() {
            let message = "HEAD has no commits that the base lacks, so there is nothing to check. \
                Name an earlier BASE, such as HEAD~3.";
            return Err(Failure::new(Code::EmptyRange, message));
        }
        if commits.len() > LONGEST_TODO {
            let message = format!(
                "The range has {} commits, and the limit is {LONGEST_TODO}. Name a later BASE.",
                commits.len()
            );
            return Err(Failure::new(Code::TooLarge, message).fact("limit", LONGEST_TODO));
        }
        Ok(Self { base, tip, commits })
    }
}

/// Where the branch's own commits begin. Its copy on a remote does not tell: after a rebase that
/// lacks all the new commits of the base too.
fn default_base(repo: &Repo, head: &Head, tip: Id, last: Option<&Rewritten>) -> Result<Option<Id>> {
    if let Some(under_way) = last.filter(|last| last.pending.is_some()) {
        return Ok(under_way.run.series().onto);
    }
    let refs = repo.refs.refs(&["refs/heads", "refs/remotes"])?;
    let own = refs
        .iter()
        .find(|known| Some(&known.name) == head.branch.as_ref());
    let own_name = head.branch.as_deref().map(short_ref);
    let upstream = own.and_then(|own| own.upstream.as_ref());
    let shared = refs.iter().filter(|other| {
        let is_trunk = other.is_local_branch() && is_trunk_name(&repo.env, short_ref(&other.name));
        (is_trunk || Some(&other.name) == upstream)
            && Some(name_without_remote(&other.name)) != own_name
    });
    let mut bases = Vec::from_iter(shared.chain(default_branches(&refs)).map(|base| base.id));
    bases.extend(
        last_rebase(repo, head)
            .and_then(|rebased| rebased.ground)
            .filter(|&onto| onto != tip),
    );
    bases.sort();
    bases.dedup();
    let mut sizes = Vec::new();
    for base in bases {
        sizes.push((repo.store.range(tip, &[base])?.len(), base));
    }
    match (sizes.into_iter().min(), last) {
        (Some((_, base)), _) => Ok(Some(base)),
        (None, Some(last)) => Ok(last.run.series().onto),
        (None, None) => Err(Failure::usage(
            "Name the BASE that the commits stand on, such as HEAD~3: this branch has no upstream, \
             and there is no default branch.",
        )),
    }
}

/// A run that moved a branch to another base.
pub struct Rebased {
    pub old_tip: Id,
    /// What the branch, or the stack that was moved with it, landed on.
    ground: Option<Id>,
}

/// The last one of the branch that still stands.
pub fn last_rebase(repo: &Repo, head: &Head) -> Option<Rebased> {
    let mut standing = runs_on(&repo.env, head)
        .filter(|run| matches!(run.phase(), Phase::Ended | Phase::Verified));
    standing.find_map(|run| {
        let series = run.series_of(head.branch.as_deref())?;
        let ground = run.ground_of(series);
        (ground != series.old_base).then_some(Rebased {
            old_tip: series.old_tip,
            ground,
        })
    })
}
