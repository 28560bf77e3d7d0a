//! Everything that moves a rebase.
//!
//! We own the boundaries between steps. Clean steps are replayed in memory; any other is handed to git's sequencer with
//! a pause behind it, so that every stop is an ordinary git rebase and every step can be looked at once it is made.

mod abort;
mod advice;
mod amend;
mod back;
mod by_git;
mod check;
mod commit;
mod debris;
mod discard;
mod driver;
mod emptied;
mod ended;
mod ending;
mod finish;
mod gate;
mod guards;
mod in_memory;
mod landing;
mod meanwhile;
mod obstacles;
mod other;
mod pieces;
mod proceed;
mod refs_left;
mod retodo;
mod skip;
mod split;
mod standing;
mod start;
mod stash;
mod stash_advice;
mod stash_merge;
mod step;
mod stop_id;
mod stops;
mod undo;
mod undo_stash;

use std::cell::RefCell;

use schemars::JsonSchema;
use serde::Serialize;

use crate::git::LockedRepo;
use crate::journal::aside::SetAside;
use crate::journal::{Run, Saved};
use crate::model::{Audience, Check, Result, Warning};
use crate::verdict::Verdict;

pub use abort::abort;
pub use advice::{Advice, advise};
pub use amend::{AmendRequest, amend};
pub use back::back;
pub use ended::End;
pub use finish::finish;
pub use landing::{hidden_remark, unhide};
pub use meanwhile::Watch;
pub use pieces::RemainingFile;
pub use proceed::{ProceedRequest, proceed};
pub use retodo::set_todo;
pub use skip::{SkipRequest, skip};
pub use split::{Piece, remaining, split};
pub use standing::{Standing, is_under_way_elsewhere, latest_run};
pub use start::{readiness, start};
pub use stash_merge::{only_staged_in, staged_in};
pub use stop_id::{require_stop, stop_id};
pub use undo::{UndoRequest, repeat as repeat_undo, undo};
pub use undo_stash::run_with_unmerged_stash;

/// One call that may write: it holds the worktree's lock for as long as it lives.
pub struct Session<'a> {
    pub repo: &'a LockedRepo,
    pub audience: &'a Audience,
    arrivals: RefCell<meanwhile::Arrivals>,
}

impl<'a> Session<'a> {
    pub fn open(repo: &'a LockedRepo, audience: &'a Audience) -> Result<Self> {
        let branch = repo
            .refs
            .head()?
            .branch
            .or_else(|| repo.env.rebase_dir().branch());
        repo.claim(branch.as_deref())?;
        Ok(Self {
            repo,
            audience,
            arrivals: meanwhile::Arrivals::from_now(repo)?.into(),
        })
    }

    /// The last step of a call that moves HEAD: no commit that somebody else made meanwhile is left without a ref.
    pub fn close(&self, mut driven: Driven) -> Result<Driven> {
        self.arrivals
            .borrow_mut()
            .rescue(self.repo, &mut driven)
            .map(|()| driven)
    }
}

/// What a call did, beyond the state that it left.
#[derive(Default)]
pub struct Driven {
    pub warnings: Vec<Warning>,
    pub check: Option<Check>,
    pub git_said: Option<String>,
    /// The run, if this call ended or closed it.
    pub ended: Option<Run>,
    pub verdict: Option<Verdict>,
    pub set_aside: Vec<SetAside>,
    pub saved: Option<Saved>,
    pub engine: Engine,
    /// Something went wrong that the state does not show.
    pub needs_attention: bool,
}

/// Who made the commits of one call.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Engine {
    pub in_memory: usize,
    pub by_git: usize,
    /// Why git's sequencer made commits that did not conflict.
    pub why: Option<String>,
}

impl Driven {
    fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    /// A warning that also makes the exit status 1.
    fn alert(&mut self, warning: Warning) {
        self.warn(warning);
        self.needs_attention = true;
    }
}
