//! The course of a push: choose the branches, ask each remote, refuse or send.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::guards::require_verified;
use super::replacement::Replacement;
use crate::git::remote::{Outgoing, Pushed, RemoteBranch, Trouble};
use crate::git::{LockedRepo, Repo, short_ref};
use crate::model::{Allow, Audience, Call, Code, Failure, Id, Next, Parameter, Result, ShellStep};
use crate::plan::restack::Selection;
use crate::stack::{Ground, Pasts, default_branches};

/// How often the remote is asked again, when it has moved between our look and our push.
const ATTEMPTS: usize = 3;

pub struct PushRequest {
    /// As they were typed. None stands for the current branch.
    pub branches: Vec<String>,
    pub whole_stack: bool,
    pub is_dry_run: bool,
    pub allow: Allow,
    /// The same call without its branches and its dry run.
    pub again: Call,
}

#[derive(Serialize, JsonSchema)]
pub struct PushedBranch {
    pub branch: String,
    pub remote: String,
    /// Its name on the remote.
    pub remote_branch: String,
    /// Where the remote had it. Null for a new branch.
    pub before: Option<Id>,
    /// Where the remote has it now, or after a dry run would have it.
    pub after: Option<Id>,
    /// It is no fast-forward.
    pub forced: bool,
    /// This call has moved it on the remote.
    pub pushed: bool,
    /// This call has made it the branch's upstream.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub upstream_set: bool,
    #[serde(skip)]
    #[schemars(skip)]
    pub local: Id,
}

pub struct Publication {
    pub branches: Vec<PushedBranch>,
    /// The branches of the stack that are merged, have no commits of their own or are not the user's.
    pub passed_over: Vec<String>,
    pub trouble: Option<Trouble>,
    /// The same call for real.
    pub again: Call,
}

/// One branch on its way.
struct Shipment {
    branch: String,
    tip: Id,
    target: RemoteBranch,
    remote_tip: Option<Id>,
    is_forced: bool,
    result: Option<Pushed>,
}

impl Shipment {
    fn has_arrived(&self) -> bool {
        match self.result {
            Some(result) => matches!(result, Pushed::From(_) | Pushed::UpToDate),
            None => self.remote_tip == Some(self.tip),
        }
    }
}

pub fn push(repo: &LockedRepo, audience: &Audience, request: &PushRequest) -> Result<Publication> {
    let pasts = Pasts::read(repo)?;
    let (names, passed_over) = choose(repo, &pasts, request)?;
    let naming = |names: &[String]| {
        names.iter().fold(request.again.clone(), |call, name| {
            call.with(Parameter::Branches, short_ref(name))
        })
    };
    // The way on from a refusal may check out another branch.
    let is_implicit = request.branches.is_empty() && names.len() > 1;
    let again = if is_implicit {
        naming(repo.refs.head()?.branch.as_slice())
    } else {
        naming(&request.branches)
    };

    let mut shipments = names
        .iter()
        .map(|name| shipment(repo, &pasts, name))
        .collect::<Result<Vec<_>>>()?;
    require_distinct_targets(&shipments)?;
    require_verified(
        repo,
        &Vec::from_iter(names.iter().map(String::as_str)),
        &request.allow,
    )?;
    let mut trouble = None;
    for _ in 0..ATTEMPTS {
        check(
            repo,
            audience,
            &pasts,
            &mut shipments,
            &request.allow,
            &again,
        )?;
        if request.is_dry_run {
            break;
        }
        trouble = send(repo, audience, &mut shipments)?;
        let results = || shipments.iter().filter_map(|shipment| shipment.result);
        let has_moved_any = results().any(|result| matches!(result, Pushed::From(_)));
        let is_partial = shipments
            .iter()
            .any(|shipment| repo.refs.has_several_addresses(&shipment.target.remote));
        if has_moved_any || is_partial || !results().any(|result| result == Pushed::Overtaken) {
            break;
        }
    }

    let mut branches = Vec::new();
    for shipment in shipments {
        let upstream_set = !request.is_dry_run
            && shipment.has_arrived()
            && needs_upstream(repo, &pasts, &shipment.branch);
        if upstream_set {
            repo.set_upstream(&shipment.branch, &shipment.target)?;
        }
        branches.push(PushedBranch {
            branch: short_ref(&shipment.branch).into(),
            remote_branch: short_ref(&shipment.target.name).into(),
            before: shipment.remote_tip,
            after: if request.is_dry_run || shipment.has_arrived() {
                Some(shipment.tip)
            } else {
                shipment.remote_tip
            },
            forced: shipment.is_forced,
            pushed: matches!(shipment.result, Some(Pushed::From(_))),
            upstream_set,
            local: shipment.tip,
            remote: shipment.target.remote,
        });
    }
    Ok(Publication {
        branches,
        passed_over,
        trouble,
        again: naming(&request.branches),
    })
}

/// The full names of the branches to push, and the short ones of those that are passed over.
fn choose(repo: &Repo, pasts: &Pasts, request: &PushRequest) -> Result<(Vec<String>, Vec<String>)> {
    let head = repo.refs.head()?;
    let named = match (&request.branches[..], head.branch) {
        ([], None) => return Err(Failure::usage("HEAD is detached. Name the branch to push.")),
        ([], Some(_)) if head.commit.is_none() => {
            return Err(Failure::new(
                Code::EmptyRange,
                "This branch has no commits yet, so there is nothing to push.",
            ));
        }
        ([], Some(branch)) => vec![branch],
        (names, _) => pasts.full_names(names)?,
    };
    let (Some(ground), true) = (Ground::usual(&pasts.refs), request.whole_stack) else {
        return Ok((named, Vec::new()));
    };
    let selection = Selection::read(repo, pasts, ground, &request.branches, false)?;
    let (forest, mut chosen, mut passed_over) = (&selection.forest, Vec::new(), Vec::new());
    for &index in &selection.members {
        let holder = &forest.holders[index];
        let is_spare = forest.own_line(index).is_empty() && !selection.is_wanted(index);
        if is_spare || forest.is_merged(holder.tip)? || selection.is_somebody_elses(repo, index)? {
            passed_over.push(holder.short_name().into());
        } else {
            chosen.push(holder.name.clone());
        }
    }
    Ok((chosen, passed_over))
}

fn shipment(repo: &Repo, pasts: &Pasts, branch: &str) -> Result<Shipment> {
    let Some((target, local)) = repo
        .refs
        .publishing_target(branch)
        .zip(pasts.local_branch(branch))
    else {
        let message = match repo.refs.remote_names()[..] {
            [] => "This repository has no remote to push to. Add one with `git remote add`.".into(),
            _ => format!(
                "Nothing says which remote {} goes to. Name one in the setting remote.pushDefault.",
                short_ref(branch)
            ),
        };
        return Err(Failure::new(Code::NoRemote, message).next(Next::Shell(ShellStep::ListRemotes)));
    };
    Ok(Shipment {
        branch: branch.into(),
        tip: local.id,
        target,
        remote_tip: None,
        is_forced: false,
        result: None,
    })
}

/// Whether the branch is to follow its copy once that is published: it has no upstream, or only the
/// default branch that it was cut from, which keeps `git push` from knowing where to go.
fn needs_upstream(repo: &Repo, pasts: &Pasts, branch: &str) -> bool {
    let is_default = |upstream: RemoteBranch| {
        default_branches(&pasts.refs)
            .iter()
            .any(|default| Some(&default.name) == upstream.tracking.as_ref())
    };
    !repo.refs.has_upstream(branch)
        || repo.refs.push_target(branch).is_none()
            && repo.refs.pull_source(branch).is_some_and(is_default)
}

fn require_distinct_targets(shipments: &[Shipment]) -> Result<()> {
    for (place, shipment) in shipments.iter().enumerate() {
        if let Some(other) = shipments[..place]
            .iter()
            .find(|other| other.target == shipment.target)
        {
            return Err(Failure::usage(format!(
                "{} and {} would both go to {}, as push.default or a refspec says. Give each an \
                 upstream of its own, or set push.default to current.",
                short_ref(&other.branch),
                short_ref(&shipment.branch),
                shipment.target
            )));
        }
    }
    Ok(())
}

fn by_remote(shipments: &mut [Shipment]) -> BTreeMap<String, Vec<&mut Shipment>> {
    let mut groups: BTreeMap<String, Vec<&mut Shipment>> = BTreeMap::new();
    for shipment in shipments {
        groups
            .entry(shipment.target.remote.clone())
            .or_default()
            .push(shipment);
    }
    groups
}

/// Finds where each remote has its branches, and refuses unless all may be replaced.
fn check(
    repo: &LockedRepo,
    audience: &Audience,
    pasts: &Pasts,
    shipments: &mut [Shipment],
    allow: &Allow,
    again: &Call,
) -> Result<()> {
    let (forest, defaults) = (OnceCell::new(), default_branches(&pasts.refs));
    for (remote, group) in by_remote(shipments) {
        audience.watcher.progress(0, 2, &format!("asking {remote}"));
        let names = Vec::from_iter(group.iter().map(|shipment| &*shipment.target.name));
        let listing = repo
            .look_before_push(&remote, &names, audience)?
            .map_err(|trouble| {
                let message = format!(
                    "Could not ask {remote} what it has, so nothing was pushed. {}",
                    trouble.said
                );
                Failure::new(Code::GitFailed, message)
                    .fact("git_said", trouble.said)
                    .next(again.clone())
            })?;
        for shipment in group {
            (shipment.remote_tip, shipment.result) = (listing.tip_of(&shipment.target), None);
            shipment.is_forced = match shipment.remote_tip {
                Some(tip) => !repo.store.is_ancestor(tip, shipment.tip)?,
                None => false,
            };
            let Some(remote_tip) = shipment.remote_tip.filter(|&tip| tip != shipment.tip) else {
                continue;
            };
            let is_target = |name: &String| shipment.target.tracking.as_ref() == Some(name);
            let is_default = listing.default.as_ref() == Some(&shipment.target.name)
                || defaults.iter().any(|known| is_target(&known.name));
            let known = defaults
                .iter()
                .filter(|known| !is_target(&known.name))
                .map(|known| known.id);
            let head = listing.tips.get("HEAD").copied().filter(|&tip| {
                listing.default.is_some() && !is_default && repo.store.has_object(tip)
            });
            let replacement = Replacement {
                repo,
                pasts,
                allow,
                branch: &shipment.branch,
                target: &shipment.target,
                local: shipment.tip,
                remote: remote_tip,
                trunks: known.chain(head).collect(),
                forest: &forest,
            };
            if shipment.is_forced {
                replacement.require_accounted(is_default, again)?;
            } else {
                replacement.require_none_brought_back(again)?;
            }
        }
    }
    Ok(())
}

/// Pushes to one remote after another, and stops at the first that refuses.
fn send(
    repo: &LockedRepo,
    audience: &Audience,
    shipments: &mut [Shipment],
) -> Result<Option<Trouble>> {
    for (remote, mut group) in by_remote(shipments) {
        // Only the first address was asked.
        group
            .retain(|shipment| !shipment.has_arrived() || repo.refs.has_several_addresses(&remote));
        if group.is_empty() {
            continue;
        }
        audience
            .watcher
            .progress(1, 2, &format!("pushing to {remote}"));
        let outgoing = group.iter().map(|shipment| Outgoing {
            // Only the very commit that was checked may be forced, wherever the branch is by now.
            source: if shipment.is_forced {
                shipment.tip.to_string()
            } else {
                shipment.branch.clone()
            },
            target: &shipment.target,
            lease: if shipment.is_forced {
                shipment.remote_tip
            } else {
                None
            },
        });
        let reply = repo.push(&remote, &Vec::from_iter(outgoing), audience)?;
        for (shipment, result) in group.into_iter().zip(reply.results) {
            shipment.result = Some(result);
        }
        if reply.trouble.is_some() {
            return Ok(reply.trouble);
        }
    }
    Ok(None)
}
