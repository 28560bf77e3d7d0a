//! The record of `--adapt` and of waivers at a stop: in the run's journal, or, outside a rebase, in
//! a file of the worktree.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::adopt::existing_run;
use super::event::Event;
use super::run_of;
use crate::git::{Environment, LockedRepo, write_atomically};
use crate::model::{Accepted, Id, Result};
use crate::sequencer::{Operation, Situation};

/// Holds only while HEAD and the incoming commit are these.
#[derive(Serialize, Deserialize)]
struct Loose {
    head: Option<Id>,
    incoming: Option<Id>,
    accepted: Vec<Accepted>,
}

fn loose_path(env: &Environment) -> PathBuf {
    env.git_dir.join("rebase-safe-answers.json")
}

/// What was accepted at this stop, oldest first.
pub fn accepted(env: &Environment, situation: &Situation) -> Result<Vec<Accepted>> {
    if situation.operation == Some(Operation::Rebase) {
        let all = existing_run(env)?
            .map(|run| run.facts().accepted.clone())
            .unwrap_or_default();
        return Ok(all
            .into_iter()
            .filter(|accepted| accepted.commit == situation.incoming)
            .collect());
    }
    let loose = std::fs::read(loose_path(env))
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Loose>(&bytes).ok());
    let current = loose.filter(|loose| {
        (loose.head, loose.incoming) == (situation.head.commit, situation.incoming)
    });
    Ok(current.map(|loose| loose.accepted).unwrap_or_default())
}

/// Adds to that. A rebase begun by hand gets its journal and its backup here.
pub fn accept(repo: &LockedRepo, situation: &Situation, records: Vec<Accepted>) -> Result<()> {
    if records.is_empty() {
        return Ok(());
    }
    if situation.operation == Some(Operation::Rebase) {
        let mut run = run_of(repo, situation)?;
        run.record_all(records.into_iter().map(Event::Accepted));
        return run.save(repo);
    }
    let loose = Loose {
        head: situation.head.commit,
        incoming: situation.incoming,
        accepted: [accepted(&repo.env, situation)?, records].concat(),
    };
    write_atomically(
        &loose_path(&repo.env),
        &serde_json::to_vec(&loose).unwrap_or_default(),
        false,
    )
}
