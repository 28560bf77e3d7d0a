//! One branch whose push is no fast-forward.

use std::cell::OnceCell;

use crate::git::Repo;
use crate::git::remote::RemoteBranch;
use crate::model::{Allow, Id, Result};
use crate::stack::{Forest, Ground, Pasts};

pub struct Replacement<'a> {
    pub repo: &'a Repo,
    pub pasts: &'a Pasts,
    pub allow: &'a Allow,
    /// The full name of the local branch.
    pub branch: &'a str,
    pub target: &'a RemoteBranch,
    pub local: Id,
    pub remote: Id,
    /// The rest of its stack is pushed too.
    pub is_with_its_stack: bool,
    /// The tips of the default branches, whose commits stay on a remote whatever is pushed here.
    pub trunks: Vec<Id>,
    pub forest: &'a OnceCell<Option<Forest<'a>>>,
}

impl<'a> Replacement<'a> {
    /// The commits that `tip` has, and neither `other` nor a default branch has.
    pub fn only_in(&self, tip: Id, other: Id) -> Result<Vec<Id>> {
        self.repo
            .store
            .range(tip, &[&self.trunks[..], &[other]].concat())
    }

    /// It is read only if it is needed. None where nothing says what stacks stand on.
    pub fn forest(&self) -> Result<Option<&'a Forest<'a>>> {
        if self.forest.get().is_none() {
            let read = Ground::usual(&self.pasts.refs)
                .map(|ground| Forest::read(self.repo, self.pasts, ground, &[]));
            let _ = self.forest.set(read.transpose()?);
        }
        Ok(self.forest.get().and_then(Option::as_ref))
    }
}
