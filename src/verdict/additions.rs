//! The new commits that no original became.

use super::account::Account;
use super::explained::edits_between;
use super::intent::Occasion;
use super::pairing::Paired;
use super::{Fate, markers};
use crate::model::{Code, Id, Result};
use crate::todo::Action;

pub fn check(account: &mut Account, paired: &Paired, added: Id) -> Result<()> {
    let repo = account.repo;
    let commit = repo.store.commit(added)?;
    let mut below = commit.parent();
    while let Some(other) = below.filter(|other| paired.added.contains(other)) {
        below = repo.store.commit(other)?.parent();
    }
    let place = paired
        .groups
        .iter()
        .position(|group| below.is_some_and(|below| group.news.contains(&below)));
    // A stop on the next commit also lets commits be made ahead of it.
    let next = paired.groups[place.map_or(0, |place| place + 1)..]
        .iter()
        .find(|group| !group.news.is_empty());
    let by = place.map_or(account.intent.first_additions_by, |place| {
        paired.groups[place].head.additions_by
    });
    let by = by.or(next
        .filter(|next| next.head.action == Some(Action::Edit))
        .and_then(|next| next.head.additions_by));
    let by =
        by.or((commit.is_merge() && account.intent.adds_merges).then_some(Occasion::MergeStep));

    let edits = edits_between(repo, repo.store.tree_of(commit.parent())?, commit.tree)?;
    let unasked = || {
        edits.finding(
            Code::UnexplainedChange,
            Some(added),
            format!("{commit} is new, and nothing explains it."),
        )
    };
    if by.is_some() || account.find(unasked(), &[]) {
        account.explained.add_commit(repo, added)?;
    }
    account
        .fate(
            None,
            &[added],
            Fate::Added,
            format!(
                "made {} ({})",
                by.map_or("unasked", Occasion::words),
                edits.size()
            ),
        )?
        .diff = Some(edits.diff());
    markers::check(account, None, &[added])
}
