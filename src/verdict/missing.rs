//! The originals that became no commit of their own: dropped, in the base, inside another commit, or lost.

use std::collections::HashSet;

use super::{
    Fate, Finding,
    account::Account,
    explained::edits_between,
    pairing::{Group, Paired, RELATED},
    signature::share,
};
use crate::{
    model::{Code, Id, RepoPath, Result},
    replay::BaseHistory,
    todo::{Action, Step},
};

pub fn settle(account: &mut Account, paired: &mut Paired) -> Result<()> {
    let (repo, run) = (account.repo, account.audit.run);
    for group in paired.groups.iter_mut().filter(|group| group.head.opened_by.is_none()) {
        if let Some(place) = absent_fold(account, group)? {
            let fold = group.folds.remove(place).id;
            // A commit that was made between the two, as by an `exec` step, takes the fixup in its target's place.
            let mut host = None;
            for &added in paired.added.iter().filter(|_| group.head.additions_by.is_some()) {
                let holds = share(&*paired.signatures.of(repo, fold)?, &*paired.signatures.of(repo, added)?) >= RELATED;
                host = host.or(holds.then_some(added));
            }
            match host {
                Some(host) => {
                    _ = account.fate(Some(fold), &[host], Fate::Folded, format!("folded into {}", host.short()))?
                }
                None => lose(account, fold)?,
            }
        }
    }
    let mut unexplained = Vec::new();
    for (place, group) in paired.groups.iter().enumerate().filter(|(_, group)| group.news.is_empty() && !group.is_base)
    {
        if !settle_as_asked(account, group)? {
            unexplained.push(place);
        }
    }
    let commits: Vec<Id> = unexplained.iter().map(|&place| paired.groups[place].head.id).collect();
    let base = BaseHistory::read(repo, run.old_base, run.onto, &commits)?;
    for (place, id) in unexplained.into_iter().zip(commits) {
        let before = predecessor(account, paired, place)?;
        let position = before.and_then(|before| paired.groups[before].news.last().copied()).or(run.onto);
        if is_upstream(account, &base, id, repo.tree_of(position)?)? {
            account.explained.remove_commit(repo, id)?;
            account.fate(Some(id), &[], Fate::Upstream, "the base already has its change")?;
        } else if let Some(host) = host_of(account, paired, id, before)? {
            let host = &mut paired.groups[host];
            host.intruders.push(id);
            let message = format!(
                "{} is no longer a commit of its own: its change is inside {}, and nobody asked for that.",
                repo.commit(id)?,
                repo.commit(host.head.id)?
            );
            let paths = paths_of(account, id)?;
            account.find(Finding { paths, ..Finding::new(Code::FoldedCommit, Some(id), message) }, &[]);
            account.fate(
                Some(id),
                &host.news,
                Fate::Folded,
                format!("folded into {} unasked", host.head.id.short()),
            )?;
        } else {
            lose(account, id)?;
        }
    }
    Ok(())
}

/// The fixup that never went in: the new commit is exactly what the others make without it.
fn absent_fold(account: &Account, group: &Group) -> Result<Option<usize>> {
    let (repo, resolved) = (account.repo, &account.audit.run.events.resolved);
    let (&[new], [_, ..]) = (&group.news[..], &group.folds[..]) else { return Ok(None) };
    let new = repo.commit(new)?;
    let adds_up_without = |absent: Option<Id>| -> Result<bool> {
        let mut tree = repo.tree_of(new.parent())?;
        for member in group.members().into_iter().filter(|&member| Some(member) != absent) {
            let merged = repo.merge(repo.replay_sides(member, tree)?)?;
            tree = match resolved.get(&member).filter(|&&commit| repo.has_object(commit)) {
                Some(&commit) => repo.tree_of(commit)?,
                None if merged.clean => merged.tree,
                None => return Ok(false),
            };
        }
        Ok(tree == new.tree)
    };
    if adds_up_without(None)? {
        return Ok(None);
    }
    for (place, fold) in group.folds.iter().enumerate() {
        if !resolved.contains_key(&fold.id) && adds_up_without(Some(fold.id))? {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

/// Whether the plan, or a skip, accounts for it.
fn settle_as_asked(account: &mut Account, group: &Group) -> Result<bool> {
    let (repo, run, id) = (account.repo, account.audit.run, group.head.id);
    let is_merge = repo.commit(id)?.is_merge();
    if account.audit.pending.as_ref().is_some_and(|pending| pending.contains(&id)) {
        account.fate(Some(id), &[], Fate::Pending, "not replayed yet")?;
    } else if run.upstream.contains(&id) {
        account.explained.remove_commit(repo, id)?;
        account.fate(Some(id), &[], Fate::Upstream, "the base already has its change")?;
    } else if group.head.action == Some(Action::Drop) || run.events.skipped.contains(&id) {
        let edits = account.explained.remove_commit(repo, id)?;
        let how = if run.events.skipped.contains(&id) { "skipped" } else { "dropped by the plan" };
        account.fate(Some(id), &[], Fate::Dropped, format!("{how} ({})", edits.size()))?.diff = Some(edits.diff());
    } else if is_merge && group.head.action.is_none() {
        // What was changed in the merge itself is for the check of the whole branch to miss.
        account.warn("merge_flattened", format!("The merge {} was flattened.", repo.commit(id)?));
        account.fate(Some(id), &[], Fate::Dropped, "a merge, flattened")?;
    } else if is_merge && has_nothing_to_merge(account, id)? {
        account.fate(Some(id), &[], Fate::Dropped, "a merge with nothing left to merge")?;
    } else if is_merge
        || run.waivers.iter().any(|waiver| (waiver.code, waiver.commit) == (Code::DroppedCommits, Some(id)))
    {
        lose(account, id)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// Git leaves a merge out when all that it brought in is there already, or was dropped.
fn has_nothing_to_merge(account: &Account, id: Id) -> Result<bool> {
    let (repo, run) = (account.repo, account.audit.run);
    let merge = repo.commit(id)?;
    let is_left_out = |commit: &Id| {
        run.upstream.contains(commit)
            || run.events.skipped.contains(commit)
            || run.steps.contains(&Step::Commit(Action::Drop, *commit))
            || repo.commit(*commit).is_ok_and(|commit| commit.is_merge() && run.originals.contains(&commit.id))
    };
    let there = [merge.parent().as_slice(), &[account.audit.new_tip]].concat();
    merge
        .parents
        .iter()
        .skip(1)
        .try_fold(true, |all, &side| Ok(all && repo.range(side, &there)?.iter().all(is_left_out)))
}

fn lose(account: &mut Account, id: Id) -> Result<()> {
    let (repo, run) = (account.repo, account.audit.run);
    let sides = repo.replay_sides(id, repo.empty_tree())?;
    let edits = edits_between(repo, sides.replaying, sides.base)?;
    let message = format!("{} is gone, and nobody asked for that.", repo.commit(id)?);
    if account.find(edits.finding(Code::LostCommit, Some(id), message), &[]) {
        account.explained.remove_commit(repo, id)?;
    }
    let left_out = run.waivers.iter().any(|waiver| (waiver.code, waiver.commit) == (Code::DroppedCommits, Some(id)));
    let (fate, how) = if left_out { (Fate::Dropped, "left out of the todo") } else { (Fate::Lost, "in no new commit") };
    account.fate(Some(id), &[], fate, format!("{how} ({})", edits.size())).map(drop)
}

/// The group that it would have been replayed on.
fn predecessor(account: &Account, paired: &Paired, place: usize) -> Result<Option<usize>> {
    let groups = &paired.groups;
    let mut place = place;
    // A commit that the plan does not name has its place behind its parent.
    while groups[place].head.action.is_none() && !groups[place].is_base {
        let parent = account.repo.commit(groups[place].head.id)?.parent();
        let holds_parent =
            |group: &Group| Some(group.head.id) == parent || group.folds.iter().any(|fold| Some(fold.id) == parent);
        match groups.iter().position(holds_parent) {
            Some(found) if !groups[found].news.is_empty() => return Ok(Some(found)),
            Some(found) => place = found,
            None => return Ok(groups.iter().rposition(|group| group.is_base && !group.news.is_empty())),
        }
    }
    Ok(groups[..place].iter().rposition(|group| !group.news.is_empty()))
}

fn paths_of(account: &Account, commit: Id) -> Result<Vec<RepoPath>> {
    Ok(account.repo.changes_of(commit)?.into_iter().map(|change| change.path).collect())
}

fn is_upstream(account: &Account, base: &BaseHistory, id: Id, position: Id) -> Result<bool> {
    let repo = account.repo;
    let changes_nothing = |tree: Id| -> Result<bool> {
        let sides = repo.replay_sides(id, tree)?;
        let merged = repo.merge(sides)?;
        Ok(merged.clean && merged.tree == tree && sides.base != sides.replaying)
    };
    let base_touched_it = base.commits().next().is_some();
    Ok(base.has_commit(id, position)?
        || base_touched_it && changes_nothing(position)? && changes_nothing(repo.tree_of(account.audit.run.onto)?)?)
}

/// The group whose new commits hold this commit's change.
fn host_of(account: &Account, paired: &Paired, id: Id, before: Option<usize>) -> Result<Option<usize>> {
    let repo = account.repo;
    let own = paired.signatures.of(repo, id)?;
    let mut best = None;
    for (place, group) in
        paired.groups.iter().enumerate().filter(|(_, group)| group.news.iter().any(|&new| new != group.head.id))
    {
        let mut gained = HashSet::new();
        for &new in &group.news {
            gained.extend(paired.signatures.of(repo, new)?.iter());
        }
        for member in [&group.head].into_iter().chain(&group.folds) {
            gained = &gained - &*paired.signatures.of(repo, member.id)?;
        }
        let held = share(&own, &gained);
        if held >= RELATED && best.is_none_or(|(most, _)| held > most) {
            best = Some((held, place));
        }
    }
    if let Some((_, place)) = best {
        return Ok(Some(place));
    }
    // An amend at a conflict, whose resolution was typed anew: the commit before has changed in this commit's files.
    let Some((place, group)) = before.map(|place| (place, &paired.groups[place])) else { return Ok(None) };
    let (&[new], []) = (&group.news[..], &group.folds[..]) else { return Ok(None) };
    let new = repo.commit(new)?;
    let expected = repo.merge(repo.replay_sides(group.head.id, repo.tree_of(new.parent())?)?)?;
    let paths = paths_of(account, id)?;
    let is_stray =
        |path: &RepoPath| paths.contains(path) && expected.conflicts.iter().all(|conflict| conflict.path != *path);
    Ok(repo.diff_trees(expected.tree, new.tree)?.iter().any(|change| is_stray(&change.path)).then_some(place))
}
