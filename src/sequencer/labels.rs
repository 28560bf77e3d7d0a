//! The refs that `label` steps set, which git deletes with the rebase.

use std::collections::BTreeMap;

use super::file::StateFile;
use crate::git::{LockedRepo, Refs};
use crate::model::{Id, Result};
use crate::todo;

const LABELS: &str = "refs/rewritten";

pub fn label_ref(name: &str) -> String {
    format!("{LABELS}/{name}")
}

impl Refs {
    /// The commit that a `reset` or a `merge` step means by this name.
    pub fn label_or_revision(&self, name: &str) -> Result<Option<Id>> {
        if name == todo::NEW_ROOT {
            return Ok(self.env.sequencer_dir().id(StateFile::SquashOnto));
        }
        Ok(self
            .lookup_all(&[&label_ref(name), name])?
            .into_iter()
            .flatten()
            .next())
    }

    /// Every label, by the full name of its ref.
    pub fn labels(&self) -> Result<BTreeMap<String, Id>> {
        Ok(self
            .refs(&[LABELS])?
            .into_iter()
            .map(|label| (label.name, label.id))
            .collect())
    }
}

/// Gives the rebase under way these labels, named as in `Refs::labels`, as if git had set them.
pub fn set_labels(repo: &LockedRepo, labels: &BTreeMap<String, Id>) -> Result<()> {
    if labels.is_empty() {
        return Ok(());
    }
    let dir = repo.env.sequencer_dir();
    let mut names = dir.text(StateFile::RefsToDelete).unwrap_or_default();
    names.extend(labels.keys().map(|name| format!("{name}\n")));
    dir.write(repo, StateFile::RefsToDelete, names)?;
    repo.set_refs(&Vec::from_iter(labels.clone()))
}
