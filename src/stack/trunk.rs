//! The branches that everybody builds on, and the one that stacks are to stand on.

use crate::git::{Environment, Ref, Repo, short_ref};
use crate::model::{Failure, Id, Result};

/// Branches by these names are shared, even where no remote says so.
const TRUNKS: [&str; 4] = ["main", "master", "trunk", "develop"];

/// Takes a branch's name without `refs/heads/`.
pub fn is_trunk_name(env: &Environment, name: &str) -> bool {
    TRUNKS.contains(&name) || env.config.get("init.defaultbranch") == Some(name)
}

/// Such as `release/1.0` or `stable-v2`, and not `release-notes`.
pub fn is_release_name(name: &str) -> bool {
    name.split_once(['/', '-']).is_some_and(|(word, version)| {
        matches!(word, "release" | "releases" | "stable" | "maint")
            && version
                .trim_start_matches('v')
                .starts_with(|c: char| c.is_ascii_digit())
    })
}

/// `main` for both `refs/heads/main` and `refs/remotes/origin/main`.
pub fn name_without_remote(name: &str) -> &str {
    let on_remote = name
        .strip_prefix("refs/remotes/")
        .and_then(|rest| rest.split_once('/'));
    on_remote.map_or(short_ref(name), |(_, branch)| branch)
}

/// Each remote's default branch, `origin`'s first. A remote that was added rather than cloned has
/// no HEAD to say which.
pub fn default_branches(refs: &[Ref]) -> Vec<&Ref> {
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

/// Where the bottom branch of a stack belongs.
#[derive(Clone)]
pub struct Ground {
    /// As it would be typed.
    pub name: String,
    /// The full name, if it is a branch.
    pub branch: Option<String>,
    pub tip: Id,
    /// It is not the one that would have been taken anyway.
    pub is_chosen: bool,
}

impl Ground {
    /// The remote's default branch, else the local `main` or `master`. Of several remotes it takes
    /// the one that a local branch of that name follows.
    pub fn usual(refs: &[Ref]) -> Option<Self> {
        let local = |name: &str| {
            refs.iter()
                .find(|known| known.name == format!("refs/heads/{name}"))
        };
        let is_followed = |default: &&&Ref| {
            local(name_without_remote(&default.name))
                .is_some_and(|own| own.upstream.as_ref() == Some(&default.name))
        };
        let defaults = default_branches(refs);
        let remote = defaults
            .iter()
            .find(is_followed)
            .or(defaults.first())
            .copied();
        let found = remote
            .or_else(|| local("main"))
            .or_else(|| local("master"))?;
        Some(Self {
            name: short_ref(&found.name).into(),
            branch: Some(found.name.clone()),
            tip: found.id,
            is_chosen: false,
        })
    }

    /// `onto` is a revision as it was typed.
    pub fn find(repo: &Repo, refs: &[Ref], onto: Option<&str>) -> Result<Self> {
        let usual = Self::usual(refs);
        let Some(name) = onto.map(str::trim) else {
            return usual.ok_or_else(|| {
                Failure::usage(
                    "No remote has a default branch, and there is no main or master. Say what the \
                     stack stands on with --onto REV.",
                )
            });
        };
        let tip = repo.refs.revision(name)?;
        let is_named = |known: &&Ref| {
            known.id == tip && (known.name == name || short_ref(&known.name) == name)
        };
        let branch = refs
            .iter()
            .find(is_named)
            .map(|known| known.target.as_ref().unwrap_or(&known.name).clone());
        Ok(usual
            .filter(|usual| usual.branch == branch)
            .unwrap_or(Self {
                // A name such as `HEAD~2` would mean another commit in a later call.
                name: branch
                    .as_deref()
                    .map_or(tip.to_string(), |branch| short_ref(branch).into()),
                branch,
                tip,
                is_chosen: true,
            }))
    }
}
