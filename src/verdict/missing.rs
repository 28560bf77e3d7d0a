//! The originals that became no commit of their own: dropped, in the base, inside another commit,
//! or lost.

use std::collections::{HashMap, HashSet};

use super::account::Account;
use super::explained::edits_between;
use super::pairing::{Group, Paired, RELATED};
use super::signature::share;
use super::subject::SeriesAudit;
use super::{Fate, Finding, fixups, squashes};
use crate::conflict::{Attempt, judge};
use crate::git::StrategyOption;
use crate::model::{Code, Id, RepoPath, Result, Warning};
use crate::replay::BaseHistory;
use crate::todo::{Action, Step};

pub fn settle(account: &mut Account, paired: &mut Paired) -> Result<()> {
    let (repo, series) = (account.repo, account.audit.series);
    let mut unexplained = Vec::new();
    for (place, group) in paired
        .groups
        .iter()
        .enumerate()
        .filter(|(_, group)| group.news.is_empty() && !group.is_base)
    {
        if !settle_as_asked(account, group)? {
            unexplained.push(place);
        }
    }
    let commits: Vec<Id> = unexplained
        .iter()
        .map(|&place| paired.groups[place].head.id)
        .collect();
    let base = BaseHistory::read(repo, series.old_base, series.onto, &commits)?;
    let predecessors = if unexplained.is_empty() {
        Vec::new()
    } else {
        predecessors(account, paired)?
    };
    let (mut missing, mut needless) = (Vec::new(), HashSet::new());
    for (place, id) in unexplained.into_iter().zip(commits) {
        let position = predecessors[place]
            .and_then(|before| paired.groups[before].news.last().copied())
            .or(series.onto);
        if base.has_commit(id, repo.store.tree_of(position)?)? {
            settle_as_upstream(account, id)?;
            continue;
        }
        if is_overruled(account, &paired.groups[place], position)? {
            let edits = account.explained.remove_commit(repo, id)?;
            account.fate(
                Some(id),
                &[],
                Fate::Dropped,
                format!("-X ours left nothing of it ({})", edits.size_undone()),
            )?;
            continue;
        }
        let base_touched_it = base.commits().next().is_some();
        if base_touched_it
            && changes_nothing(account, id, position)?
            && changes_nothing(account, id, series.onto)?
        {
            needless.insert(place);
        }
        missing.push(place);
    }

    // A commit that changes nothing on the base may also take back an earlier one, inside a squash
    // of both.
    let mut squashed: HashMap<usize, usize> = squashes::find(account, paired, &missing)?
        .into_iter()
        .collect();
    let squashes: HashSet<usize> = squashed
        .iter()
        .filter(|(place, _)| !needless.contains(place))
        .map(|(_, &host)| host)
        .collect();
    squashed.retain(|_, host| squashes.contains(host));
    let mut gains = Gains::default();
    for place in missing {
        let id = paired.groups[place].head.id;
        if needless.contains(&place) && !squashed.contains_key(&place) {
            settle_as_upstream(account, id)?;
            continue;
        }
        let host = match squashed.get(&place) {
            Some(&host) => Some(host),
            None => gains.host_of(account, paired, id)?.map_or_else(
                || amended_host(account, paired, id, predecessors[place]),
                |host| Ok(Some(host)),
            )?,
        };
        match host {
            Some(host) => fold_unasked(account, &mut paired.groups[host], id)?,
            None => lose(account, id)?,
        }
    }

    for place in 0..paired.groups.len() {
        for fixup in fixups::absent(account, &paired.signatures, &paired.groups[place])? {
            settle_absent_fixup(account, paired, place, fixup)?;
        }
    }
    Ok(())
}

fn fold_unasked(account: &mut Account, host: &mut Group, id: Id) -> Result<()> {
    host.intruders.push(id);
    let message = format!(
        "{} is no longer a commit of its own: its change is inside {}, and nobody asked for that.",
        account.repo.store.commit(id)?,
        account.repo.store.commit(host.head.id)?
    );
    let paths = paths_of(account, id)?;
    account.find(
        Finding {
            paths,
            ..Finding::new(Code::FoldedCommit, Some(id), message)
        },
        &[],
    );
    account
        .fate(
            Some(id),
            &host.news,
            Fate::Folded,
            format!("folded into {} unasked", host.head.id.short()),
        )
        .map(drop)
}

/// For a fixup that is not in the group at `place`, where it was to go.
fn settle_absent_fixup(
    account: &mut Account,
    paired: &mut Paired,
    place: usize,
    id: Id,
) -> Result<()> {
    let (repo, group) = (account.repo, &mut paired.groups[place]);
    let Some(fixup) = group.folds.extract_if(.., |fold| fold.id == id).next() else {
        return Ok(());
    };
    // A commit that was made between the two, as by an `exec` step, takes the fixup in its target's
    // place.
    if group.head.additions_by.is_some() {
        for &added in &paired.added {
            if share(
                &*paired.signatures.of(repo, id)?,
                &*paired.signatures.of(repo, added)?,
            ) >= RELATED
            {
                return account
                    .fate(
                        Some(id),
                        &[added],
                        Fate::Folded,
                        format!("folded into {}", added.short()),
                    )
                    .map(drop);
            }
        }
    }
    let subject = repo.store.commit(group.head.id)?.subject();
    let Some(host) = Gains::default()
        .host_of(account, paired, id)?
        .filter(|&host| host != place)
    else {
        return lose(account, id);
    };
    // With no plan to say which, a fixup may be meant for any commit with that subject.
    let host = &mut paired.groups[host];
    if account.audit.series.steps.is_empty()
        && repo.store.commit(host.head.id)?.subject() == subject
    {
        host.folds.push(fixup);
        Ok(())
    } else {
        fold_unasked(account, host, id)
    }
}

/// Whether the plan, or a skip, accounts for it.
fn settle_as_asked(account: &mut Account, group: &Group) -> Result<bool> {
    let &SeriesAudit { run, series, .. } = account.audit;
    let (repo, id) = (account.repo, group.head.id);
    let is_merge = repo.store.commit(id)?.is_merge();
    if account
        .audit
        .pending
        .as_ref()
        .is_some_and(|pending| pending.contains(&id))
    {
        account.fate(Some(id), &[], Fate::Pending, "not replayed yet")?;
    } else if series.upstream.contains(&id) {
        settle_as_upstream(account, id)?;
    } else if group.head.action == Some(Action::Drop) || run.facts().skipped.contains(&id) {
        let edits = account.explained.remove_commit(repo, id)?;
        let how = if run.facts().dropped_as_empty.contains(&id) {
            "had nothing left to change"
        } else if run.facts().skipped.contains(&id) {
            "skipped"
        } else {
            "dropped by the plan"
        };
        account
            .fate(
                Some(id),
                &[],
                Fate::Dropped,
                format!("{how} ({})", edits.size_undone()),
            )?
            .diff = Some(edits.diff());
    } else if is_merge && group.head.action.is_none() && run.facts().derivation.is_some() {
        account
            .fate(
                Some(id),
                &[],
                Fate::Dropped,
                "a merge, flattened; what it decided is kept",
            )?
            .loses_nothing = true;
    } else if is_merge && group.head.action.is_none() {
        // What was changed in the merge itself is for the check of the whole branch to miss.
        account.warn(Warning::MergeFlattened(repo.store.commit(id)?.to_ref()));
        account.fate(Some(id), &[], Fate::Dropped, "a merge, flattened")?;
    } else if is_merge && has_nothing_to_merge(account, id)? {
        account.fate(
            Some(id),
            &[],
            Fate::Dropped,
            "a merge with nothing left to merge",
        )?;
    } else if is_merge || account.is_waived(Code::DroppedCommits, Some(id)) {
        lose(account, id)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// Git leaves a merge out when all that it brought in is there already, or was dropped.
fn has_nothing_to_merge(account: &Account, id: Id) -> Result<bool> {
    let (repo, run, series) = (account.repo, account.audit.run, account.audit.series);
    let merge = repo.store.commit(id)?;
    let is_left_out = |commit: &Id| {
        series.upstream.contains(commit)
            || run.facts().skipped.contains(commit)
            || series.steps.contains(&Step::Commit(Action::Drop, *commit))
            || repo
                .store
                .commit(*commit)
                .is_ok_and(|commit| commit.is_merge() && series.originals.contains(&commit.id))
    };
    let there = [merge.parent().as_slice(), &[account.audit.new_tip]].concat();
    merge.parents.iter().skip(1).try_fold(true, |all, &side| {
        Ok(all && repo.store.range(side, &there)?.iter().all(is_left_out))
    })
}

fn lose(account: &mut Account, id: Id) -> Result<()> {
    let repo = account.repo;
    let sides = repo.store.replay_sides(id, repo.store.empty_tree())?;
    let edits = edits_between(repo, sides.replaying, sides.base)?;
    let message = format!(
        "{} is gone, and nobody asked for that.",
        repo.store.commit(id)?
    );
    if account.find(edits.finding(Code::LostCommit, Some(id), message), &[]) {
        account.explained.remove_commit(repo, id)?;
    }
    let left_out = account.is_waived(Code::DroppedCommits, Some(id));
    let (fate, how) = if left_out {
        (Fate::Dropped, "left out of the todo")
    } else {
        (Fate::Lost, "in no new commit")
    };
    account
        .fate(
            Some(id),
            &[],
            fate,
            format!("{how} ({})", edits.size_undone()),
        )
        .map(drop)
}

/// For each group, the one that it would have been replayed on.
fn predecessors(account: &Account, paired: &Paired) -> Result<Vec<Option<usize>>> {
    let groups = &paired.groups;
    let members = groups
        .iter()
        .enumerate()
        .flat_map(|(place, group)| group.members().into_iter().map(move |id| (id, place)));
    let places: HashMap<Id, usize> = members.collect();
    let last_of_base = groups
        .iter()
        .rposition(|group| group.is_base && !group.news.is_empty());
    let (mut found, mut last_made) = (Vec::<Option<usize>>::new(), None);
    for (place, group) in groups.iter().enumerate() {
        let parent = account
            .repo
            .store
            .commit(group.head.id)?
            .parent()
            .and_then(|parent| places.get(&parent).copied());
        found.push(match parent {
            _ if group.head.action.is_some() || group.is_base => last_made,
            // A commit that the plan does not name has its place behind its parent.
            Some(parent) if !groups[parent].news.is_empty() => Some(parent),
            Some(parent) => found.get(parent).copied().flatten(),
            None => last_of_base,
        });
        last_made = if group.news.is_empty() {
            last_made
        } else {
            Some(place)
        };
    }
    Ok(found)
}

fn paths_of(account: &Account, commit: Id) -> Result<Vec<RepoPath>> {
    Ok(account
        .repo
        .store
        .changes_of(commit)?
        .into_iter()
        .map(|change| change.path)
        .collect())
}

fn changes_nothing(account: &Account, id: Id, onto: Option<Id>) -> Result<bool> {
    let sides = account
        .repo
        .store
        .replay_sides(id, account.repo.store.tree_of(onto)?)?;
    let merged = account.repo.store.merge(sides)?;
    Ok(merged.clean && merged.tree == sides.branch && sides.base != sides.replaying)
}

/// Whether it was picked under `-X ours`, and all of its change lies in conflicts that this
/// settles.
fn is_overruled(account: &Account, group: &Group, onto: Option<Id>) -> Result<bool> {
    let (repo, options) = (
        account.repo,
        &account.audit.run.options.git.strategy_options,
    );
    if group.head.action != Some(Action::Pick)
        || !options.iter().any(StrategyOption::favours_upstream)
    {
        return Ok(false);
    }
    let sides = repo
        .store
        .replay_sides(group.head.id, repo.store.tree_of(onto)?)?;
    let merged = repo.store.merge(sides)?;
    for conflict in &merged.conflicts {
        if !repo
            .store
            .is_file_in_both([sides.branch, sides.replaying], &conflict.path)?
        {
            return Ok(false);
        }
    }
    let judged = judge(
        repo,
        &[Attempt {
            sides,
            merged: &merged,
            answer: sides.branch,
        }],
    )?;
    Ok(!merged.clean
        && judged
            .iter()
            .all(|judgement| judgement.deviations.is_empty()))
}

fn settle_as_upstream(account: &mut Account, id: Id) -> Result<()> {
    account.explained.remove_commit(account.repo, id)?;
    account
        .fate(
            Some(id),
            &[],
            Fate::Upstream,
            "the base already has its change",
        )
        .map(drop)
}

/// For each group that has any, the lines that its new commits change and its originals did not.
#[derive(Default)]
struct Gains(Option<Vec<(usize, HashSet<u64>)>>);

impl Gains {
    /// The group whose new commits hold this commit's change.
    fn host_of(&mut self, account: &Account, paired: &Paired, id: Id) -> Result<Option<usize>> {
        let gains = self
            .0
            .take()
            .map_or_else(|| Self::read(account, paired), Ok)?;
        let own = paired.signatures.of(account.repo, id)?;
        let held = self
            .0
            .insert(gains)
            .iter()
            .rev()
            .map(|(place, gained)| (share(&own, gained), *place));
        Ok(held
            .filter(|(held, _)| *held >= RELATED)
            .max_by(|left, right| left.0.total_cmp(&right.0))
            .map(|(_, place)| place))
    }

    fn read(account: &Account, paired: &Paired) -> Result<Vec<(usize, HashSet<u64>)>> {
        let mut gains = Vec::new();
        for (place, group) in paired
            .groups
            .iter()
            .enumerate()
            .filter(|(_, group)| group.news.iter().any(|&new| new != group.head.id))
        {
            let mut gained = HashSet::new();
            for &new in &group.news {
                gained.extend(paired.signatures.of(account.repo, new)?.iter());
            }
            for member in [&group.head].into_iter().chain(&group.folds) {
                paired
                    .signatures
                    .of(account.repo, member.id)?
                    .iter()
                    .for_each(|line| _ = gained.remove(line));
            }
            if !gained.is_empty() {
                gains.push((place, gained));
            }
        }
        Ok(gains)
    }
}

/// An amend at a conflict, whose resolution was typed anew: the commit `before` has changed in this
/// commit's files.
fn amended_host(
    account: &Account,
    paired: &Paired,
    id: Id,
    before: Option<usize>,
) -> Result<Option<usize>> {
    let repo = account.repo;
    let Some((place, group)) = before.map(|place| (place, &paired.groups[place])) else {
        return Ok(None);
    };
    let (&[new], []) = (&group.news[..], &group.folds[..]) else {
        return Ok(None);
    };
    let new = repo.store.commit(new)?;
    let expected = repo.store.merge(
        repo.store
            .replay_sides(group.head.id, repo.store.tree_of(new.parent())?)?,
    )?;
    let paths = paths_of(account, id)?;
    let is_stray = |path: &RepoPath| {
        paths.contains(path)
            && expected
                .conflicts
                .iter()
                .all(|conflict| conflict.path != *path)
    };
    Ok(repo
        .store
        .diff_trees(expected.tree, new.tree)?
        .iter()
        .any(|change| is_stray(&change.path))
        .then_some(place))
}
