//! Composing the conflicts that need nobody to look at them.

use super::choice::Picks;
use super::kinds::{Conflict, ConflictKind};
use super::strays::merged_mode;
use crate::git::{Edit, Repo};
use crate::model::{Id, Result};
use crate::text::{self, Choice, RemovedNames};

/// The edits that answer all `conflicts`, if every region is `automatic`. `around` is the tree that
/// they are in.
pub(super) fn compose_automatic(
    repo: &Repo,
    around: Id,
    conflicts: &[Conflict],
) -> Result<Option<Vec<Edit>>> {
    let mut edits = Vec::new();
    for conflict in conflicts {
        if !conflict.may_be_automatic() {
            return Ok(None);
        }
        let Some(file) = conflict.blocks else {
            return Ok(None);
        };
        let (blocks, originals) = repo.store.read_blocks(&file)?;
        let names = RemovedNames::of(originals.slices());
        let is_automatic = |region| text::automatic(region, &names);
        if blocks.regions().len() == 0 || !blocks.regions().all(is_automatic) {
            return Ok(None);
        }
        let outcome = conflict.answer(repo, around, &Picks::taking(Choice::Composed))?;
        if !outcome.review.warnings.is_empty() {
            return Ok(None);
        }
        edits.extend(outcome.edits);
    }
    Ok((!edits.is_empty()).then_some(edits))
}

impl Conflict {
    /// A custom driver that reports a conflict knows something about the file that we do not.
    pub(super) fn may_be_automatic(&self) -> bool {
        self.kind() == ConflictKind::Content
            && merged_mode(self.entries).is_some()
            && self.attributes.driver().is_none()
    }
}
