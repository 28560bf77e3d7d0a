//! One call that may write.

use std::cell::RefCell;

use super::meanwhile::Arrivals;
use super::outcome::Outcome;
use crate::git::LockedRepo;
use crate::model::{Audience, Result};

/// One call that may write: it has the worktree's lock, and a claim on its branch.
pub struct Session<'a> {
    pub repo: &'a LockedRepo,
    pub audience: &'a Audience,
    pub(super) arrivals: RefCell<Arrivals>,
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
            arrivals: Arrivals::from_now(&repo.refs)?.into(),
        })
    }

    /// The last step of a call that moves HEAD: no commit that somebody else made meanwhile is left
    /// without a ref.
    pub fn close(&self, mut outcome: Outcome) -> Result<Outcome> {
        self.arrivals
            .borrow_mut()
            .rescue(self.repo, &mut outcome.remarks)?;
        Ok(outcome)
    }
}
