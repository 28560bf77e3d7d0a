//! Git's own merge of each original onto its new parent, and how the new commit departs from it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::account::Account;
use super::edits::Edits;
use super::pairing::{Group, Paired};
use crate::conflict::{Attempt, Judgement, judge};
use crate::git::{Merged, Sides};
use crate::journal::Facts;
use crate::model::{Accepted, Code, Id, Reason, RepoPath, Result};

/// One merge of a group, and what was made of it.
pub struct Trial {
    group: usize,
    /// The commit being replayed.
    pub original: Id,
    sides: Sides,
    pub merged: Rc<Merged>,
    pub answer: Id,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// The new commit, or a resolution on the way to it.
    Actual,
    /// The answer as the caller accepted it, where it has changed since.
    Accepted,
    /// An original merge commit, against git's merge of its own parents.
    OldMerge,
}

/// The merges of one group.
pub struct Tried {
    judged: Vec<(Trial, Judgement)>,
    /// The paths that conflicted inside a chain of fixups, where nobody recorded the answer.
    unknowable: BTreeSet<RepoPath>,
}

impl Tried {
    pub fn of(&self, role: Role) -> impl Iterator<Item = &(Trial, Judgement)> {
        self.judged
            .iter()
            .filter(move |(trial, _)| trial.role == role)
    }

    /// Whether `path` conflicted, its answer is known, and it was not `proceed` that committed
    /// that.
    pub fn was_answered_with_plain_git(&self, events: &Facts, path: &RepoPath) -> bool {
        let mut unrecorded = self
            .of(Role::Actual)
            .filter(|(trial, _)| !events.resolved.contains_key(&trial.original));
        !self.unknowable.contains(path)
            && unrecorded.any(|(trial, _)| {
                trial
                    .merged
                    .conflicts
                    .iter()
                    .any(|conflict| conflict.path == *path)
            })
    }

    /// The edits outside the conflicts.
    pub fn strays(&self, role: Role) -> Edits {
        let deviations = self
            .of(role)
            .flat_map(|(_, judgement)| &judgement.deviations);
        Edits(
            deviations
                .flat_map(|deviation| {
                    deviation
                        .edits
                        .iter()
                        .map(|edit| (deviation.path.clone(), edit.clone()))
                })
                .collect(),
        )
    }
}

/// One for each group. The merges are made, and judged, in batches.
pub fn run(account: &mut Account, paired: &Paired) -> Result<Vec<Tried>> {
    let repo = account.repo;
    let mut firsts = Vec::new();
    for group in paired.groups.iter().filter(|group| {
        !repo
            .store
            .commit(group.head.id)
            .is_ok_and(|commit| commit.is_merge())
    }) {
        if let Some(&new) = group.news.first() {
            firsts.push(repo.store.replay_sides(
                group.head.id,
                repo.store.tree_of(repo.store.commit(new)?.parent())?,
            )?);
        }
    }
    repo.store.prepare_merges(&firsts)?;
    account.merges = firsts;
    let (mut trials, mut unknowable) = (Vec::new(), Vec::new());
    for (place, group) in paired.groups.iter().enumerate() {
        match sum(account, paired, group)? {
            Some(Sum {
                sides,
                merged,
                answer,
                ..
            }) => {
                trials.push(Trial {
                    group: place,
                    original: group.head.id,
                    sides,
                    merged,
                    answer,
                    role: Role::Actual,
                });
                unknowable.push(BTreeSet::new());
            }
            None => unknowable.push(add_trials(account, place, group, &mut trials)?),
        }
    }
    let attempts: Vec<Attempt> = trials
        .iter()
        .map(|trial| Attempt {
            sides: trial.sides,
            merged: &trial.merged,
            answer: trial.answer,
        })
        .collect();
    let judgements = judge(repo, &attempts)?;
    let mut tried: Vec<Tried> = unknowable
        .into_iter()
        .map(|unknowable| Tried {
            judged: Vec::new(),
            unknowable,
        })
        .collect();
    for (trial, mut judgement) in trials.into_iter().zip(judgements) {
        let Tried { judged, unknowable } = &mut tried[trial.group];
        // Git's markers stood in for the answer there, so nothing is known to be discarded, or to
        // be a stray edit.
        for settlement in judgement
            .settlements
            .iter_mut()
            .filter(|settlement| unknowable.contains(&settlement.path))
        {
            (settlement.discarded, settlement.warnings) = Default::default();
        }
        // An edit explains them anyway, and the check of the whole branch must know of it.
        if paired.groups[trial.group].head.opened_by.is_none() {
            for deviation in judgement
                .deviations
                .extract_if(.., |deviation| unknowable.contains(&deviation.path))
            {
                account
                    .explained
                    .add_unjudged(paired.groups[trial.group].head.id, &deviation);
            }
        }
        judged.push((trial, judgement));
    }
    Ok(tried)
}

/// One merge of all that several commits change together.
pub struct Sum {
    sides: Sides,
    merged: Rc<Merged>,
    answer: Id,
    pub judgement: Judgement,
}

/// That merge, if the group's originals followed one another and its new commit departs from it
/// nowhere but in conflicts. It is what `git merge --squash` makes, and it spares a merge for each
/// commit.
pub fn sum(account: &Account, paired: &Paired, group: &Group) -> Result<Option<Sum>> {
    let (repo, run, series) = (account.repo, account.audit.run, account.audit.series);
    let members = in_order(account, group)?;
    let (&[new], Some(&first), Some(&last)) = (&group.news[..], members.first(), members.last())
    else {
        return Ok(None);
    };
    // Where one commit is all that is left of a branch, and no plan says how, it may be a squash of
    // the whole, with its merges and with the commits that the base has too.
    let is_unplanned = series.steps.is_empty() || !group.intruders.is_empty();
    let may_be_whole = paired.news.len() == 1
        && series.originals.len() > 1
        && is_unplanned
        && account.audit.pending.is_none();
    // What happened at a stop is on record for one commit at a time.
    let has_records = || {
        members
            .iter()
            .any(|member| run.facts().resolved.contains_key(member))
            || !accepted(account, group).is_empty()
    };
    if members.len() == 1 && !may_be_whole || repo.store.commit(new)?.is_merge() || has_records() {
        return Ok(None);
    }
    let mut is_a_line = !repo.store.commit(first)?.is_merge();
    for pair in members.windows(2) {
        is_a_line &= repo.store.commit(pair[1])?.parents == [pair[0]];
    }
    let (new, line) = (
        repo.store.commit(new)?,
        (repo.store.commit(first)?.parent(), last),
    );
    for (base, tip) in is_a_line
        .then_some(line)
        .into_iter()
        .chain(may_be_whole.then_some((series.old_base, series.old_tip)))
    {
        let sides = Sides {
            base: repo.store.tree_of(base)?,
            branch: repo.store.tree_of(new.parent())?,
            replaying: repo.store.tree_of(tip)?,
        };
        let merged = repo.store.merge(sides)?;
        let judgement = judge(
            repo,
            &[Attempt {
                sides,
                merged: &merged,
                answer: new.tree,
            }],
        )?
        .pop()
        .unwrap_or_default();
        if judgement.deviations.is_empty() {
            return Ok(Some(Sum {
                sides,
                merged,
                answer: new.tree,
                judgement,
            }));
        }
    }
    Ok(None)
}

/// The originals in the order in which they were applied. One that is inside the group unasked may
/// precede its head.
fn in_order(account: &Account, group: &Group) -> Result<Vec<Id>> {
    let mut members = group.members();
    if !group.intruders.is_empty()
        && !group.is_base
        && !account.repo.store.commit(group.head.id)?.is_merge()
    {
        members.sort_by_key(|member| account.intent.planned_order.get(member));
    }
    Ok(members)
}

/// What the caller stood behind at this group's stops.
pub fn accepted<'a>(account: &Account<'a>, group: &Group) -> Vec<&'a Accepted> {
    let members = group.members();
    account
        .audit
        .run
        .facts()
        .accepted
        .iter()
        .filter(|accepted| {
            accepted
                .commit
                .is_some_and(|commit| members.contains(&commit))
        })
        .collect()
}

/// Returns the paths whose answer is unknowable.
fn add_trials(
    account: &Account,
    place: usize,
    group: &Group,
    trials: &mut Vec<Trial>,
) -> Result<BTreeSet<RepoPath>> {
    let repo = account.repo;
    let mut unknowable = BTreeSet::new();
    let (Some(&first), Some(&last)) = (group.news.first(), group.news.last()) else {
        return Ok(unknowable);
    };
    if last == group.head.id && group.folds.is_empty() {
        return Ok(unknowable);
    }
    let (first, actual) = (repo.store.commit(first)?, repo.store.tree_of(last)?);
    let remerge = |parents: &[Id]| -> Result<Option<(Sides, Rc<Merged>)>> {
        let &[left, right] = parents else {
            return Ok(None);
        };
        let sides = Sides {
            base: repo.store.tree_of(repo.store.merge_base(left, right)?)?,
            branch: repo.store.tree_of(left)?,
            replaying: repo.store.tree_of(right)?,
        };
        Ok(Some((sides, repo.store.merge_commits(left, right)?)))
    };
    let (members, all_accepted) = (in_order(account, group)?, accepted(account, group));
    let mut tree = repo.store.tree_of(first.parent())?;
    for (index, &member) in members.iter().enumerate() {
        let original = repo.store.commit(member)?;
        let (sides, merged) = if index == 0 && original.is_merge() {
            // Git merges an octopus in another way; the check of the whole branch covers it.
            let (Some((sides, merged)), Some(new)) =
                (remerge(&original.parents)?, remerge(&first.parents)?)
            else {
                return Ok(unknowable);
            };
            trials.push(Trial {
                group: place,
                original: member,
                sides,
                merged,
                answer: original.tree,
                role: Role::OldMerge,
            });
            new
        } else {
            let sides = repo.store.replay_sides(member, tree)?;
            (sides, repo.store.merge(sides)?)
        };
        let resolution = account
            .audit
            .run
            .facts()
            .resolved
            .get(&member)
            .filter(|&&commit| repo.store.has_object(commit));
        let answer = match resolution {
            _ if index + 1 == members.len() => actual,
            Some(&commit) => repo.store.tree_of(commit)?,
            None => {
                unknowable.extend(
                    merged
                        .conflicts
                        .iter()
                        .map(|conflict| conflict.path.clone()),
                );
                merged.tree
            }
        };
        let records = all_accepted.iter().filter(|record| {
            record.commit == Some(member) && record.reason != Reason::Waived(Code::Markers)
        });
        let entries: Vec<_> = records
            .filter(|record| {
                record
                    .entry
                    .is_none_or(|entry| repo.store.has_object(entry.id) || !entry.mode.is_file())
            })
            .map(|record| (record.path.clone(), record.entry))
            .collect();
        if !entries.is_empty() {
            trials.push(Trial {
                group: place,
                original: member,
                sides,
                merged: merged.clone(),
                answer: repo.store.edit_tree(answer, &entries)?,
                role: Role::Accepted,
            });
        }
        trials.push(Trial {
            group: place,
            original: member,
            sides,
            merged,
            answer,
            role: Role::Actual,
        });
        tree = answer;
    }
    Ok(unknowable)
}
