//! Which branches can move, and which can only be built on.

use super::holder::BranchRole;
use super::past::{Pasts, Stay};
use super::trunk::is_release_name;
use super::trunk::{Ground, default_branches, is_trunk_name, name_without_remote};
use crate::git::{Ref, Repo};
use std::collections::HashSet;

/// The part that each branch can play on this ground.
pub fn roles<'a>(
    repo: &Repo,
    pasts: &'a Pasts,
    ground: &Ground,
) -> Vec<(&'a str, BranchRole, &'a [Stay])> {
    let defaults = default_branches(&pasts.refs);
    let is_trunk = |name: &str| {
        let name = name_without_remote(name);
        is_trunk_name(&repo.env, name)
            || is_release_name(name)
            || defaults
                .iter()
                .any(|default| name_without_remote(&default.name) == name)
    };
    let local: HashSet<&str> = pasts
        .refs
        .iter()
        .filter(|known| known.is_local_branch())
        .map(|known| name_without_remote(&known.name))
        .collect();
    let role = |known: &Ref| {
        let name = name_without_remote(&known.name);
        if known.target.is_some() {
            None
        } else if ground.branch.as_ref() == Some(&known.name) {
            Some(BranchRole::Ground)
        } else if known.is_local_branch()
            && ground.branch.as_deref().map(name_without_remote) == Some(name)
        {
            // What the local `main` has not pushed is not on the ground, and goes with the stack.
            None
        } else if is_trunk(&known.name) {
            Some(if ground.is_chosen {
                BranchRole::Ground
            } else {
                BranchRole::Trunk
            })
        } else if known.is_local_branch() {
            Some(BranchRole::Member)
        } else {
            (!local.contains(name)).then_some(BranchRole::Remote)
        }
    };
    let living = pasts
        .refs
        .iter()
        .filter_map(|known| Some((&*known.name, role(known)?, pasts.of(&known.name))));
    let deleted = pasts.deleted.iter().filter(|(name, _)| !is_trunk(name));
    living
        .chain(deleted.map(|(name, past)| (&**name, BranchRole::Deleted, &past[..])))
        .collect()
}
