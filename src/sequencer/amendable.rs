//! The proof that HEAD may be amended. This file holds every way to get one.

use super::rebase::Rebase;
use super::situation::Situation;
use super::stop::Stop;
use crate::model::Id;
use crate::todo::Step;

/// Proof that amending this commit rewrites only what the run has made.
#[derive(Clone, Copy, Debug)]
pub struct Amendable(Id);

impl Amendable {
    pub fn commit(self) -> Id {
        self.0
    }
}

impl Situation {
    /// The proof for an amend that the user asks for. `status` reports it as `can_amend`.
    pub fn amendable(&self) -> Option<Amendable> {
        match self.stop {
            Stop::Applied | Stop::CheckFailed { made_by_run: true } => {
                self.head.commit.map(Amendable)
            }
            Stop::Idle
            | Stop::Conflicted
            | Stop::Resolved
            | Stop::Unapplied { .. }
            | Stop::Emptied
            | Stop::Paused
            | Stop::CheckFailed { made_by_run: false }
            | Stop::Blocked(_) => None,
        }
    }
}

impl Rebase {
    /// The proof where the current step is to replace `head`: it is a fixup of it, or `head` is the
    /// fake root.
    pub fn replaced_by_step(&self, head: Id) -> Option<Amendable> {
        let is_fixup = self.current().is_some_and(Step::folds);
        (is_fixup || self.fake_root == Some(head)).then_some(Amendable(head))
    }

    /// The proof where `head` is the commit that the current step has just made.
    pub fn made_by_step(&self, head: Id) -> Option<Amendable> {
        let before = self.note.step.as_ref().and_then(|note| note.before);
        let commits = self.current().is_some_and(Step::commits);
        (commits && before != Some(head)).then_some(Amendable(head))
    }
}
