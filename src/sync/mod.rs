//! Pulling and pushing one branch, also with nobody watching.

mod divergence;
mod notes;
mod pull;
mod push;
mod rebase;
mod report;
mod retreat;
mod run;
mod siblings;

use clap::ValueEnum;
pub use report::{Advice, Pull, Push, Reason};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    drive::{self, Session, Standing},
    git::{Repo, remote::RemoteBranch},
    model::{Allow, Audience, Code, Failure, Id, Result},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub enum OnConflict {
    Auto,
    Siblings,
    Stop,
    Abort,
}

/// One call of `sync`. Its legs are `pull` and `push`.
pub struct Syncing<'a> {
    repo: &'a Repo,
    audience: &'a Audience,
    session: Session<'a>,
    on_conflict: OnConflict,
    dry_run: bool,
    /// HEAD when the call began.
    start: Option<Id>,
    /// Where the pull found the remote's branch.
    fetched: Option<(RemoteBranch, Option<Id>)>,
    pub advice: Advice,
}

impl<'a> Syncing<'a> {
    pub fn begin(repo: &'a Repo, audience: &'a Audience, on_conflict: OnConflict, dry_run: bool) -> Result<Self> {
        if repo.remote_names().is_empty() {
            let message = "This repository has no remote to sync with. Add one with `git remote add`.";
            return Err(Failure::new(Code::NoRemote, message));
        }
        let session = Session::open(repo, audience)?;
        let standing = Standing::read(repo)?;
        if let Some(refusal) = drive::readiness(repo, &standing, &Allow::default()) {
            return Err(refusal);
        }
        let start = standing.situation.head.commit;
        Ok(Self { repo, audience, session, on_conflict, dry_run, start, fetched: None, advice: Advice::default() })
    }
}
