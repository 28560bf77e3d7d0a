//! One branch on its way: where it goes, whether it may, and sending it.

use super::replacement::Replacement;
use crate::git::remote::{Outgoing, Pushed, RemoteBranch, Trouble};
use crate::git::{LockedRepo, Repo, short_ref};
use crate::model::Parameter;
use crate::model::{Allow, Audience, Call, Code, Failure, Id, Next, Result, ShellStep};
use crate::stack::{Pasts, default_branches};
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// One branch on its way.
pub struct Shipment {
    pub branch: String,
    pub tip: Id,
    pub target: RemoteBranch,
    pub remote_tip: Option<Id>,
    pub is_forced: bool,
    pub result: Option<Pushed>,
}

impl Shipment {
    pub fn has_arrived(&self) -> bool {
        match self.result {
            Some(result) => matches!(result, Pushed::From(_) | Pushed::UpToDate),
            None => self.remote_tip == Some(self.tip),
        }
    }
}

pub fn shipment(repo: &Repo, pasts: &Pasts, branch: &str) -> Result<Shipment> {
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

pub fn require_distinct_targets(shipments: &[Shipment]) -> Result<()> {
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

/// Whether the branch is to follow its copy once that is published: it has no upstream, or only the
/// default branch that it was cut from, which keeps `git push` from knowing where to go.
pub fn needs_upstream(repo: &Repo, pasts: &Pasts, branch: &str) -> bool {
    let is_default = |upstream: RemoteBranch| {
        default_branches(&pasts.refs)
            .iter()
            .any(|default| Some(&default.name) == upstream.tracking.as_ref())
    };
    !repo.refs.has_upstream(branch)
        || repo.refs.push_target(branch).is_none()
            && repo.refs.pull_source(branch).is_some_and(is_default)
}

/// Finds where each remote has its branches, and refuses unless all may be replaced.
pub fn check(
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
                is_with_its_stack: again.arguments.contains(&(Parameter::Stack, true.into())),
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
pub fn send(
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
