use crate::git::Repo;
use crate::model::{Id, Result};
use crate::todo::{Action, Step};

/// A pick for every commit but the merges.
pub fn steps(repo: &Repo, commits: &[Id]) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for &commit in commits {
        if !repo.store.commit(commit)?.is_merge() {
            steps.push(Step::Commit(Action::Pick, commit));
        }
    }
    Ok(steps)
}
