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
mod uncommitted;

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::drive::{self, Overview, Session};
use crate::git::remote::RemoteBranch;
use crate::git::{Head, LockedRepo};
use crate::model::{Allow, Audience, Call, Code, Failure, Id, Next, Result, ShellStep, VerbName};
use crate::stack::default_branches;

pub use divergence::Divergence;
pub use report::{Pull, Push, SyncAdvice, SyncReason};
pub use siblings::awaiting as awaiting_siblings;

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
    repo: &'a LockedRepo,
    audience: &'a Audience,
    session: Session<'a>,
    on_conflict: OnConflict,
    dry_run: bool,
    /// HEAD when the call began.
    start: Option<Id>,
    /// The branch that was checked out then. No other is pulled into or pushed.
    branch: Option<String>,
    /// Where the pull found the remote's branch.
    fetched: Option<(RemoteBranch, Option<Id>)>,
    pub advice: SyncAdvice,
}

impl<'a> Syncing<'a> {
    pub fn begin(
        repo: &'a LockedRepo,
        audience: &'a Audience,
        on_conflict: OnConflict,
        dry_run: bool,
    ) -> Result<Self> {
        if repo.refs.remote_names().is_empty() {
            let message =
                "This repository has no remote to sync with. Add one with `git remote add`.";
            return Err(
                Failure::new(Code::NoRemote, message).next(Next::Shell(ShellStep::ListRemotes))
            );
        }
        let session = Session::open(repo, audience)?;
        let overview = Overview::read(repo)?;
        if let Some(refusal) = drive::readiness(repo, &overview, &Allow::default()) {
            return Err(refusal);
        }
        // Plain git has completed the last run, and its verdict is ok.
        if !dry_run && overview.unverified().is_some() {
            drive::finish(&session, &Allow::default())?;
        }
        let Head {
            commit: start,
            branch,
        } = overview.situation.head;
        Ok(Self {
            repo,
            audience,
            session,
            on_conflict,
            dry_run,
            start,
            branch,
            fetched: None,
            advice: SyncAdvice::default(),
        })
    }

    /// The step that publishes a rewrite. For a default branch that takes a waiver, so it only
    /// shows what would happen.
    fn publishing_step(&self) -> Result<Call> {
        let (refs, push) = (&self.repo.refs, Call::new(VerbName::Push));
        let target = self
            .branch
            .as_deref()
            .and_then(|branch| refs.push_target(branch)?.tracking);
        let remote_refs = refs.refs(&["refs/remotes"])?;
        let is_default = default_branches(&remote_refs)
            .iter()
            .any(|default| Some(&default.name) == target.as_ref());
        Ok(if is_default {
            push.allow(Code::Published).only_shown()
        } else {
            push
        })
    }

    fn head_at_start(&self) -> Head {
        Head {
            commit: self.start,
            branch: self.branch.clone(),
        }
    }

    /// The pull's failure, if somebody has committed or checked out another branch since the call
    /// began.
    fn overtaken(&mut self) -> Result<Option<Pull>> {
        match self.repo.refs.require_head(&self.head_at_start()) {
            Err(moved) if moved.code == Code::HeadMoved => {
                self.advice
                    .say(&moved.message)
                    .say("Nothing was pulled.")
                    .then(Call::new(VerbName::Sync));
                Ok(Some(Pull {
                    hint: Some(moved.message),
                    ..self.not_pulled(SyncReason::PullFailed)
                }))
            }
            result => result.map(|()| None),
        }
    }
}
