//! What a commit is apart from its lines: a root, a merge, or one that changes anything at all.

use super::account::Account;
use super::pairing::Group;
use super::report::Finding;
use super::trials::{Role, Tried};
use crate::journal::WhenEmpty;
use crate::model::{Code, Result};

pub fn check(account: &mut Account, group: &Group, tried: &Tried) -> Result<()> {
    let Some(&first) = group.news.first() else {
        return Ok(());
    };
    let (repo, series) = (account.repo, account.audit.series);
    let options = &account.audit.run.options;
    let (old, new) = (repo.store.commit(group.head.id)?, repo.store.commit(first)?);

    // The root of the range itself is meant to land on something. One that a merge brings in stays
    // a root, unless that merge is flattened.
    let is_grafted = old.parents.is_empty() && !new.parents.is_empty() && series.old_base.is_some();
    let is_still_merged_in = || -> Result<bool> {
        let news = repo.store.new_commits(account.audit.new_tip, series.onto)?;
        let moves_cousins = options.moves_cousins
            || repo.env.config.get("rebase.rebasemerges") == Some("rebase-cousins");
        Ok(!moves_cousins && news.iter().any(|commit| commit.is_merge()))
    };
    let fault = match (old.is_merge(), new.is_merge()) {
        (true, false) => Some("was a merge, and has lost a parent"),
        (false, true) => Some("has become a merge"),
        _ => (is_grafted && is_still_merged_in()?)
            .then_some("was the root of a history of its own, and has gained a parent"),
    };
    if let Some(fault) = fault {
        account.find(
            Finding::new(
                Code::UnexplainedChange,
                Some(old.id),
                format!("{old} {fault}."),
            ),
            &group.news,
        );
    }

    let had_conflict = tried.of(Role::Actual).any(|(trial, _)| !trial.merged.clean);
    let is_emptied =
        group.news.len() == 1 && !new.is_merge() && new.tree == repo.store.tree_of(new.parent())?;
    let was_allowed = || {
        group
            .members()
            .into_iter()
            .any(|member| account.is_waived(Code::EmptyCommit, Some(member)))
    };
    let derivation = account.audit.run.facts().derivation.as_ref();
    let was_asked_for = options.git.favour_a_side() && options.empty == WhenEmpty::Keep
        || derivation.is_some_and(|derivation| derivation.emptied.contains(&old.id));
    if had_conflict && is_emptied && !was_asked_for && !was_allowed() {
        let message = format!("{old} was left with no change by the answer to its conflict.");
        account.find(
            Finding::new(Code::EmptyCommit, Some(old.id), message),
            &group.news,
        );
    }
    Ok(())
}
