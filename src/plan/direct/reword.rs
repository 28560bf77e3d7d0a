//! Planning `reword`: one commit gets another message or author, and no tree changes.

use std::rc::Rc;

use super::assemble::{Amendments, DirectOptions, assemble};
use super::checked::DirectPlan;
use super::stretch::commit_of_branch;
use super::survey::Branches;
use crate::git::Repo;
use crate::model::{Commit, Result, VerbName};
use crate::rewrite::DirectEdit;

/// The commit, and the plan that remakes it with this author. The caller adds the message, so that
/// nobody writes one for a plan that is then refused.
pub fn reword(
    repo: &Repo,
    revision: &str,
    author: Option<&str>,
    options: &DirectOptions,
) -> Result<(Rc<Commit>, DirectPlan)> {
    let branches = Branches::read(repo)?;
    let commit = repo
        .store
        .commit(commit_of_branch(repo, branches.tip, revision)?)?;
    let author = author
        .map(|text| repo.author_named(text, &commit.author))
        .transpose()?;
    let edit = DirectEdit {
        verb: VerbName::Reword.name().into(),
        authors: author
            .filter(|new| *new != commit.author)
            .map(|new| (commit.id, new.to_string()))
            .into_iter()
            .collect(),
        ..DirectEdit::default()
    };
    let amendments = Amendments {
        lowest: Some(commit.id),
        edit,
        ..Amendments::default()
    };
    Ok((commit, assemble(repo, branches, amendments, options)?))
}
