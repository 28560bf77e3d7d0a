//! What `resolve` is asked, and what it reports.

use super::loss::Loss;
use super::{Picks, Shown};
use crate::journal::Saved;
use crate::model::{Allow, Call, RepoPath, Warning};

pub enum Answer {
    /// The working files as they are.
    Working,
    Content(Vec<u8>),
    Picks(Picks),
}

pub struct ResolveRequest {
    pub paths: Vec<RepoPath>,
    pub answer: Answer,
    pub adapt: bool,
    pub allow: Allow,
    /// The call as it was made, where it can be printed again.
    pub retry: Option<Call>,
}

#[derive(Default)]
pub struct Resolution {
    pub resolved: Vec<RepoPath>,
    pub discarded: Vec<(RepoPath, Loss)>,
    /// The edits outside the regions that were let through.
    pub adapted: Vec<Shown>,
    /// Submodules whose checkout is not what is staged now.
    pub stale_submodules: Vec<RepoPath>,
    pub saved: Option<Saved>,
    pub warnings: Vec<Warning>,
}
