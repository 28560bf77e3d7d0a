//! How a branch and its upstream came to differ. Ancestry alone cannot tell a new commit from one
//! that was taken away.

use std::collections::HashSet;

use crate::git::{Environment, Repo, Store};
use crate::journal::backup;
use crate::journal::{self, Phase, Run, RunKind};
use crate::model::{Id, Result};

const REMEMBERED: usize = 1000;

/// Every list has parents first.
#[derive(Default)]
pub struct Divergence {
    /// Only the remote has these.
    pub incoming: Vec<Id>,
    /// Those of them that this branch once had, and amended, rebased or dropped.
    pub rewritten: Vec<Id>,
    /// Only this branch has these, and the remote never had them.
    pub own: Vec<Id>,
    /// Only this branch has these, because the remote took them away.
    pub removed: Vec<Id>,
    /// The remote has these as a pull rebased them. That pull was pushed, and then undone here.
    pub landed: Vec<Id>,
}

impl Divergence {
    pub fn read(
        repo: &Repo,
        branch: &str,
        head: Option<Id>,
        tip: Id,
        former_tips: &[Id],
    ) -> Result<Self> {
        let incoming = repo.store.range(tip, head.as_slice())?;
        let Some(head) = head else {
            return Ok(Self {
                incoming,
                ..Self::default()
            });
        };
        let (removed, mut own) = split(
            &repo.store,
            repo.store.range(head, &[tip])?,
            head,
            tip,
            former_tips,
        )?;
        let mut former_heads = Vec::new();
        if !incoming.is_empty() {
            former_heads.extend(
                repo.refs
                    .reflog(branch, REMEMBERED)?
                    .into_iter()
                    .map(|entry| entry.id),
            );
            // A reflog expires, and a bare repository keeps none.
            let moves = backup::list(repo)?.into_iter().flat_map(|kept| kept.moved);
            former_heads.extend(
                moves
                    .filter(|moved| moved.name == branch)
                    .flat_map(|moved| moved.before.into_iter().chain(moved.after)),
            );
        }
        let (mut rewritten, _) = split(&repo.store, incoming.clone(), tip, head, &former_heads)?;
        let mut landed = Vec::new();
        if !rewritten.is_empty() {
            let runs = undone_runs(&repo.env);
            let pushed = runs
                .iter()
                .filter(|run| run.kind == RunKind::Sync && is_pushed(run, branch, &incoming));
            let pushed: Vec<Id> = pushed.map(|run| run.series().old_tip).collect();
            (landed, own) = split(&repo.store, own, head, tip, &pushed)?;
            // Undoing a pull, or a rebase onto the remote's commits, rejects none of those. Undoing
            // a rebase that was pushed does.
            let undone = runs
                .iter()
                .filter(|run| run.kind == RunKind::Sync || !is_pushed(run, branch, &incoming));
            let undone: HashSet<Id> = undone.filter_map(|run| left_at(run, branch)).collect();
            former_heads.retain(|id| !undone.contains(id));
            (rewritten, _) = split(&repo.store, rewritten, tip, head, &former_heads)?;
        }
        Ok(Self {
            incoming,
            rewritten,
            own,
            removed,
            landed,
        })
    }
}

/// `commits`, which `tip` has and `other` lacks: those that one of `former` had, and the rest.
fn split(
    store: &Store,
    commits: Vec<Id>,
    tip: Id,
    other: Id,
    former: &[Id],
) -> Result<(Vec<Id>, Vec<Id>)> {
    if commits.is_empty() {
        return Ok(Default::default());
    }
    let excluded: HashSet<Id> = former
        .iter()
        .copied()
        .filter(|&id| store.has_object(id))
        .chain([other])
        .collect();
    let fresh: HashSet<Id> = store
        .range(tip, &Vec::from_iter(excluded))?
        .into_iter()
        .collect();
    Ok(commits
        .into_iter()
        .partition(|commit| !fresh.contains(commit)))
}

fn undone_runs(env: &Environment) -> Vec<Run> {
    let runs = journal::run_ids(env)
        .into_iter()
        .filter_map(|id| journal::load(env, &id).ok().flatten());
    runs.filter(|run| matches!(run.phase(), Phase::Undone | Phase::Aborted))
        .collect()
}

fn left_at(run: &Run, branch: &str) -> Option<Id> {
    run.refs().iter().find(|moved| moved.name == branch)?.after
}

fn is_pushed(run: &Run, branch: &str, incoming: &[Id]) -> bool {
    left_at(run, branch)
        .is_some_and(|tip| run.series().onto != Some(tip) && incoming.contains(&tip))
}
