//! The fixups that were to go into a commit and never did.

use super::account::Account;
use super::explained::edits_between;
use super::pairing::Group;
use super::signature::{Balance, Signatures};
use crate::model::{Id, Result};
use crate::text::{self, LineSet};

/// A fixup is absent if the new commit lacks all that it adds and still has all that it removes.
/// That can be told at a conflict too, where the commits cannot be merged to see what they would
/// make.
pub fn absent(account: &Account, signatures: &Signatures, group: &Group) -> Result<Vec<Id>> {
    let (repo, events) = (account.repo, account.audit.run.facts());
    let (&[new], [_, ..], []) = (&group.news[..], &group.folds[..], &group.intruders[..]) else {
        return Ok(Vec::new());
    };
    // A resolution that is on record stands for all that went before it.
    let mut parts = group.members();
    let recorded = |member: &Id| {
        events
            .resolved
            .get(member)
            .copied()
            .filter(|&made| repo.store.has_object(made))
    };
    if let Some((at, made)) = parts
        .iter()
        .enumerate()
        .rev()
        .find_map(|(at, member)| Some((at, recorded(member)?)))
    {
        parts.splice(..=at, [made]);
    }
    let mut remainder = signatures.remainder(repo, new, &parts)?;
    // One that we saw go in was changed afterwards, which is for the check of the content to judge.
    let was_seen = |id: &Id| {
        events.resolved.contains_key(id)
            || group.head.opened_by.is_some() && events.made.contains_key(id)
    };
    let folds = parts.iter().skip(1).copied().filter(|id| !was_seen(id));

    // From the last, each alone and then with those behind it, since a later fixup may rework an
    // earlier one.
    let (mut absent, mut later, mut sum) = (Vec::new(), Vec::new(), Balance::default());
    for fold in folds.rev() {
        if remainder.size() == 0 {
            break;
        }
        let (own, size_of_later) = (signatures.balance(repo, fold)?, sum.size());
        later.push(fold);
        sum.add(&own);
        let is_reworked = sum.size() < size_of_later + own.size();
        let mut found = None;
        for (suspects, balance) in [(&[fold][..], &*own), (&later[..], &sum)] {
            let rest = remainder.size_with(balance);
            let is_lacking = balance.size() > 0 && rest + balance.size() == remainder.size();
            if found.is_none() && is_lacking && could_go_in(account, suspects, new, rest == 0)? {
                found = Some((suspects.to_vec(), balance.clone()));
            }
        }
        if found.is_none() && !is_reworked && applies_in_full(account, fold, new)? {
            found = Some((vec![fold], Balance::clone(&own)));
        }
        if let Some((suspects, balance)) = found {
            absent.extend(suspects);
            remainder.add(&balance);
            (later, sum) = Default::default();
        }
    }
    absent.reverse();
    Ok(absent)
}

/// Whether git, replaying the fixup on `new`, would cleanly make all of its change.
fn applies_in_full(account: &Account, fold: Id, new: Id) -> Result<bool> {
    let (repo, sides) = (
        account.repo,
        account
            .repo
            .store
            .replay_sides(fold, account.repo.store.tree_of(new)?)?,
    );
    let merged = repo.store.merge(sides)?;
    let change = |from, to| edits_between(repo, from, to).map(|edits| edits.0);
    Ok(merged.clean
        && merged.tree != sides.branch
        && change(sides.branch, merged.tree)? == change(sides.base, sides.replaying)?)
}

/// Whether one of them still has something to do in `new`. A fixup that the base has, or whose
/// lines were reworded at a conflict, is not in the new commit's own change either. `is_all_else`
/// says that the other commits explain all of that.
fn could_go_in(account: &Account, folds: &[Id], new: Id, is_all_else: bool) -> Result<bool> {
    let (repo, tree) = (account.repo, account.repo.store.tree_of(new)?);
    for &fold in folds {
        let sides = repo.store.replay_sides(fold, tree)?;
        let merged = repo.store.merge(sides)?;
        if merged.clean && merged.tree != tree || !merged.clean && is_all_else {
            return Ok(true);
        }
        if !merged.clean {
            for (path, edit) in &edits_between(repo, sides.base, sides.replaying)?.0 {
                let mut lines = LineSet::default();
                for (_, entry) in repo.store.entries_at(tree, [path])? {
                    lines.add(text::lines(
                        &repo.store.blob(repo.worktree.as_seen(path, entry)?.id)?,
                    ));
                }
                let mut removed = edit
                    .removed
                    .iter()
                    .filter(|line| !text::is_blank(line))
                    .peekable();
                if removed.peek().is_some() && removed.all(|line| lines.contains(line)) {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
}
