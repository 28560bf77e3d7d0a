//! Conflict markers in any new commit, even if a later one removes them.

use super::Finding;
use super::account::Account;
use super::pairing::Group;
use crate::conflict::introduced_markers;
use crate::model::{Code, Id, Reason, Result, list};

/// `group` is none for an added commit.
pub fn check(account: &mut Account, group: Option<&Group>, news: &[Id]) -> Result<()> {
    let repo = account.repo;
    let originals = group.map(Group::members).unwrap_or_default();
    for &new in news.iter().filter(|new| !originals.contains(new)) {
        let commit = repo.store.commit(new)?;
        let known = [commit.parent()].into_iter().chain(
            commit
                .parents
                .iter()
                .skip(1)
                .chain(&originals)
                .copied()
                .map(Some),
        );
        let mut innocent = known
            .map(|known| repo.store.tree_of(known))
            .collect::<Result<Vec<_>>>()?;
        let found = introduced_markers(repo, commit.tree, &innocent)?;
        if found.is_empty() {
            continue;
        }
        let records = account
            .audit
            .run
            .facts()
            .accepted
            .iter()
            .filter(|record| record.reason == Reason::Waived(Code::Markers));
        let records = records.filter(|record| {
            group.is_none()
                || record.commit.is_none_or(|commit| {
                    originals.contains(&commit)
                        || account.audit.run.facts().whole_branch == Some(commit)
                })
        });
        let waived: Vec<_> = records
            .map(|record| (record.path.clone(), record.entry))
            .collect();
        innocent.push(repo.store.edit_tree(innocent[0], &waived)?);
        let allowed = introduced_markers(repo, commit.tree, &innocent)?.is_empty();
        let places = found
            .iter()
            .map(|(path, lines)| format!("{path} (line {})", list(lines)));
        let message = format!("{commit} brings in conflict markers: {}.", list(places));
        let finding = Finding::new(
            Code::Markers,
            Some(originals.first().copied().unwrap_or(new)),
            message,
        );
        account.find(
            Finding {
                paths: found.into_iter().map(|(path, _)| path).collect(),
                allowed,
                ..finding
            },
            &[new],
        );
    }
    Ok(())
}
