//! The course of a push: choose the branches, ask each remote, refuse or send.

use schemars::JsonSchema;
use serde::Serialize;

use super::guards::require_verified;
use super::shipment::{check, needs_upstream, require_distinct_targets, send, shipment};
use crate::git::remote::{Pushed, Trouble};
use crate::git::{LockedRepo, Repo, short_ref};
use crate::model::Argument;
use crate::model::{Allow, Audience, Call, Code, Failure, Id, Parameter, Result};
use crate::plan::restack::Selection;
use crate::stack::{Ground, Pasts};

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
    /// The branches of the stack that are merged, have no commits of their own or are not the
    /// user's.
    pub passed_over: Vec<String>,
    pub trouble: Option<Trouble>,
    /// The same call for real.
    pub again: Call,
}

pub fn push(repo: &LockedRepo, audience: &Audience, request: &PushRequest) -> Result<Publication> {
    let pasts = Pasts::read(repo)?;
    let (names, passed_over) = choose(repo, &pasts, request)?;
    let naming = |names: &[String]| {
        request.again.clone().with_each(
            Parameter::Branches,
            names.iter().map(|name| short_ref(name)),
        )
    };
    // The way on from a refusal may check out another branch.
    let is_implicit = request.branches.is_empty() && names.len() > 1;
    let mut again = if is_implicit {
        naming(repo.refs.head()?.branch.as_slice())
    } else {
        naming(&request.branches)
    };
    again.arguments.extend(Argument::switches([(
        Parameter::DryRun,
        request.is_dry_run,
    )]));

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
