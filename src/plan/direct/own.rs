//! Which commits a bare `absorb` may change.

use std::collections::HashSet;

use super::stretch::Stretch;
use crate::changes::Homes;
use crate::git::{Head, Ref, Repo, short_ref};
use crate::model::{Allow, Code, Id, Result};
use crate::stack::{default_branches, is_trunk_name};

/// With nothing to say where the branch begins, it might be the whole history.
const MOST_WITHOUT_BASE: usize = 200;

/// The first-parent line of the commits that are the branch's own and are not published. `refs` are
/// the local and the remote-tracking branches.
pub fn own_stretch(
    repo: &Repo,
    head: &Head,
    tip: Id,
    refs: &[Ref],
    base: Option<Id>,
) -> Result<Stretch> {
    let mut excluded: Vec<Id> = default_branches(refs)
        .iter()
        .map(|default| default.id)
        .collect();
    match base {
        Some(base) => excluded.push(base),
        None => excluded.extend(
            refs.iter()
                .filter(|other| is_shared(repo, head, refs, other))
                .map(|other| other.id),
        ),
    }
    excluded.sort();
    excluded.dedup();
    let inside: HashSet<Id> = repo.store.range(tip, &excluded)?.into_iter().collect();
    let (mut commits, mut below) = (Vec::new(), Some(tip));
    while let Some(id) = below
        .filter(|id| inside.contains(id) && (base.is_some() || commits.len() < MOST_WITHOUT_BASE))
    {
        commits.push(id);
        below = repo.store.commit(id)?.parent();
    }
    commits.reverse();
    Ok(Stretch {
        base: below,
        commits,
    })
}

/// Whether the commits of `other` are no longer this branch's alone. Those of its own copy on a
/// remote still are, since a branch under review is pushed again and again.
fn is_shared(repo: &Repo, head: &Head, refs: &[Ref], other: &Ref) -> bool {
    let own_name = head.branch.as_deref().map(short_ref);
    let own = refs
        .iter()
        .find(|known| Some(&known.name) == head.branch.as_ref());
    match other.name.strip_prefix("refs/remotes/") {
        Some(name) => {
            other.target.is_none() && own_name.is_none_or(|own| !name.ends_with(&format!("/{own}")))
        }
        None => {
            let name = short_ref(&other.name);

            let is_upstream = own.is_some_and(|own| own.upstream.as_ref() == Some(&other.name));
            Some(name) != own_name && (is_upstream || is_trunk_name(&repo.env, name))
        }
    }
}

/// Sorts the commits of a stretch. Unless `takes_all`, only the user's own are open.
pub fn homes(repo: &Repo, commits: &[Id], takes_all: bool, allow: &Allow) -> Result<Homes> {
    // Somebody who has set no identity yet has written none of them.
    let user = if takes_all { None } else { repo.author().ok() };
    let mut homes = Homes::default();
    for (moment, &id) in (1..).zip(commits) {
        let commit = repo.store.commit(id)?;
        let is_own = takes_all
            || user
                .as_ref()
                .is_some_and(|user| user.is_same_person(&commit.author));
        if !commit.is_merge() {
            if is_own {
                &mut homes.open
            } else {
                &mut homes.foreign
            }
            .insert(moment);
        }
        if allow.covers(Code::EmptyCommit, &[id]) {
            homes.may_empty.insert(moment);
        }
    }
    Ok(homes)
}
