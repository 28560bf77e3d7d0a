use crate::git::Store;
use crate::model::{Id, Result};
use crate::todo::{Action, Step};

/// A pick for every commit but the merges.
pub fn steps(store: &Store, commits: &[Id]) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for &commit in commits {
        if !store.commit(commit)?.is_merge() {
            steps.push(Step::Commit(Action::Pick, commit));
        }
    }
    Ok(steps)
}
