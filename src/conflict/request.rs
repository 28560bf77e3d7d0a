//! What `resolve` is asked, and what it reports.

use super::choice::Picks;
use super::guard::Shown;
use super::loss::Loss;
use super::result::RegionResult;
use crate::journal::Saved;
use crate::model::{Allow, Call, RepoPath, Result, Warning};
use crate::text::Choice;

pub enum Answer<'a> {
    /// The working files as they are.
    Working,
    Content(Vec<u8>),
    Picks(Picks),
    /// The working files, once this has run on the branch side's versions.
    Generated(Box<dyn Fn() -> Result<()> + 'a>),
}

impl Answer<'_> {
    pub(super) fn takes_moved(&self) -> bool {
        let is_moved =
            |picks: &Picks| picks.take == Some(Choice::Moved) && picks.regions.is_empty();
        matches!(self, Self::Picks(picks) if is_moved(picks))
    }
}

/// One answer, for the conflicts at or below these paths.
pub struct PathsAnswer<'a> {
    pub paths: Vec<RepoPath>,
    pub answer: Answer<'a>,
}

pub struct ResolveRequest<'a> {
    pub answers: Vec<PathsAnswer<'a>>,
    pub adapt: bool,
    pub allow: Allow,
    /// The call as it was made, where it can be printed again.
    pub retry: Option<Call>,
}

#[derive(Default)]
pub struct Resolution {
    pub resolved: Vec<RepoPath>,
    /// What the choices have put in the place of each region.
    pub results: Vec<RegionResult>,
    pub discarded: Vec<(RepoPath, Loss)>,
    /// The edits outside the regions that were let through.
    pub adapted: Vec<Shown>,
    /// Submodules whose checkout is not what is staged now.
    pub stale_submodules: Vec<RepoPath>,
    pub saved: Option<Saved>,
    pub warnings: Vec<Warning>,
}
