//! The branch as a whole, against git's merge of the old tip onto the landing place.
//!
//! That merge is made afresh by git and shares nothing with the replay, so a fault in the replay
//! cannot approve itself.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use bstr::BString;

use super::account::Account;
use super::edits::Edits;
use super::pairing::Paired;
use crate::conflict::{Attempt, Deviation, Stray, judge};
use crate::git::{Merged, Sides, Store};
use crate::model::{Code, Id, Reason, RepoPath, Result, Warning};
use crate::rewrite::Series;
use crate::text::LineSet;

/// The trees of that merge.
pub fn sides(store: &Store, series: &Series) -> Result<Sides> {
    Ok(Sides {
        base: store.tree_of(series.old_base)?,
        branch: store.tree_of(series.onto)?,
        replaying: store.tree_of(series.old_tip)?,
    })
}

/// Whether both sides changed anything, so that there is something for git to merge.
pub fn needs_git(sides: &Sides) -> bool {
    sides.base != sides.branch && sides.base != sides.replaying
}

pub fn merge(store: &Store, sides: Sides) -> Result<Rc<Merged>> {
    if needs_git(&sides) {
        return store.independent_merge(sides);
    }
    let tree = if sides.base == sides.branch {
        sides.replaying
    } else {
        sides.branch
    };
    Ok(Rc::new(Merged {
        tree,
        clean: true,
        conflicts: Vec::new(),
        notes: Vec::new(),
    }))
}

pub fn check(account: &mut Account, paired: &Paired, sides: Sides) -> Result<()> {
    let (repo, run) = (account.repo, account.audit.run);
    let merged = merge(&repo.store, sides)?;
    let actual = repo.store.tree_of(account.audit.new_tip)?;
    if merged.tree == actual {
        return Ok(());
    }
    // A commit from outside the range is not in the old tip.
    for group in paired
        .groups
        .iter()
        .filter(|group| !group.is_base && !group.news.is_empty())
    {
        for member in [&group.head].into_iter().chain(&group.folds) {
            if [Code::ForeignCommits, Code::DuplicateCommits]
                .into_iter()
                .any(|code| account.is_waived(code, Some(member.id)))
            {
                account.explained.add_commit(repo, member.id)?;
            }
        }
    }
    let in_order = is_in_order(account, paired)?;
    let mut deviations: Vec<Deviation> = judge(
        repo,
        &[Attempt {
            sides,
            merged: &merged,
            answer: actual,
        }],
    )?
    .into_iter()
    .flat_map(|judgement| judgement.deviations)
    .collect();
    for deviation in &mut deviations {
        let is_conflicted = merged
            .conflicts
            .iter()
            .any(|conflict| conflict.path == deviation.path);
        let excuse = Excuse::at(
            account,
            deviation,
            [merged.tree, actual],
            in_order,
            is_conflicted,
        )?;
        deviation.edits.retain(|edit| !excuse.covers(edit));
    }
    // Sync fills these paths on purpose, and each commit has been held to what it put there.
    let siblings = run
        .facts()
        .accepted
        .iter()
        .filter(|record| record.reason == Reason::Sibling);
    let siblings: HashSet<&RepoPath> = siblings.map(|record| &record.path).collect();
    deviations
        .retain(|deviation| !deviation.edits.is_empty() && !siblings.contains(&deviation.path));
    if !deviations.is_empty() && !account.explained.steps.is_empty() {
        let expected = with_explained_changes(account, merged.tree)?;
        let differing: HashSet<RepoPath> = repo
            .store
            .diff_trees(expected, actual)?
            .into_iter()
            .map(|change| change.path)
            .collect();
        deviations.retain(|deviation| differing.contains(&deviation.path));
    }

    // Where every commit is a clean merge that git has made afresh for this verdict, in the old
    // order, git has only merged the sum differently.
    let conflicted = &account.explained.conflicted;
    let stayed = conflicted.iter().try_fold(true, |all, path| {
        repo.store
            .file_at(actual, path)
            .map(|entry| all && entry.is_some())
    })?;
    let is_faithful = in_order
        && stayed
        && account
            .findings
            .iter()
            .all(|finding| finding.allowed || finding.paths.is_empty());
    let (mut harmless, mut changed) = (Edits::default(), Edits::default());
    for Deviation { path, edits, .. } in deviations {
        // Under `-X ours` or `-X theirs` the answers are git's too.
        let is_gits_own = !conflicted.contains(&path) || run.options.git.favour_a_side();
        let into = if is_faithful && is_gits_own {
            &mut harmless
        } else {
            &mut changed
        };
        into.0
            .extend(edits.into_iter().map(|edit| (path.clone(), edit)));
    }
    if !harmless.0.is_empty() {
        account.warn(Warning::TipDiffersFromMerge {
            excerpt: harmless.excerpt(),
        });
    }
    if !changed.0.is_empty() {
        let is_reported = |path: &RepoPath| {
            account
                .findings
                .iter()
                .any(|finding| !finding.allowed && finding.paths.contains(path))
        };
        let (cause, suspect) = match account.explained.last_conflict_over(&changed) {
            _ if changed.paths().iter().all(is_reported) => {
                ("in the files named above".into(), None)
            }
            Some(id) => (
                format!(
                    "in lines that were last answered at the conflict of {}",
                    repo.store.commit(id)?
                ),
                Some(id),
            ),
            None => ("and nothing explains it".into(), None),
        };
        let message =
            format!("The branch as a whole no longer makes the same change to its base, {cause}.");
        account.find(
            changed.finding(Code::BranchChange, suspect, message),
            &[account.audit.new_tip],
        );
    }
    Ok(())
}

fn is_in_order(account: &Account, paired: &Paired) -> Result<bool> {
    let mut groups: Vec<_> = paired
        .groups
        .iter()
        .filter(|group| !group.is_base && !group.news.is_empty())
        .collect();
    let place_of: HashMap<Id, usize> = paired
        .news
        .iter()
        .enumerate()
        .map(|(place, &id)| (id, place))
        .collect();
    groups.sort_by_key(|group| place_of.get(&group.news[0]));
    let members = groups
        .iter()
        .flat_map(|group| [&group.head].into_iter().chain(&group.folds));
    let has_merges = account
        .audit
        .series
        .originals
        .iter()
        .try_fold(false, |found, &id| {
            account
                .repo
                .store
                .commit(id)
                .map(|commit| found || commit.is_merge())
        })?;
    Ok(!has_merges
        && members
            .map(|member| account.intent.original_order.get(&member.id))
            .is_sorted())
}

/// `tree` with every explained change merged in by git, which follows renames as lines cannot.
fn with_explained_changes(account: &Account, tree: Id) -> Result<Id> {
    let apply = |branch, &(base, replaying): &(Id, Id)| {
        Ok(account
            .repo
            .store
            .merge(Sides {
                base,
                branch,
                replaying,
            })?
            .tree)
    };
    account.explained.steps.iter().try_fold(tree, apply)
}

/// The lines that may come or go at one path.
#[derive(Default)]
struct Excuse<'a> {
    added: Vec<&'a LineSet>,
    removed: Vec<&'a LineSet>,
    /// Lines that the difference both adds and removes: beside an explained change, a diff may pair
    /// them either way.
    shuffled: HashSet<BString>,
    other: bool,
}

impl<'a> Excuse<'a> {
    /// A resolution explains its lines where an explained change led to the conflict, or where the
    /// order is kept and the branch as a whole conflicts in the same file. Otherwise the right
    /// answer is known, and a resolution that misses it is a bad one.
    fn at(
        account: &'a Account,
        deviation: &Deviation,
        tips: [Id; 2],
        in_order: bool,
        is_conflicted: bool,
    ) -> Result<Self> {
        let conflicts_as_a_whole = in_order && is_conflicted;
        let explained = &account.explained;
        let applies = |path: &RepoPath| -> Result<bool> {
            let is_renamed_away = || {
                tips.iter().try_fold(true, |gone, &tip| {
                    account
                        .repo
                        .store
                        .file_at(tip, path)
                        .map(|entry| gone && entry.is_none())
                })
            };
            Ok(*path == deviation.path || is_renamed_away()?)
        };
        let mut excuse = Self::default();
        for (path, lines) in &explained.edits {
            if applies(path)? {
                excuse.added.push(&lines.added);
                excuse.removed.push(&lines.removed);
                excuse.other |= lines.other && *path == deviation.path;
            }
        }
        let follows_an_edit = explained.edits.contains_key(&deviation.path);
        for (path, conflicts) in &explained.regions {
            if !applies(path)? {
                continue;
            }
            for (_, lines) in conflicts {
                // A reorder makes conflicts of its own, which an edit elsewhere in the file does
                // not excuse.
                let is_involved = excuse
                    .added
                    .iter()
                    .chain(&excuse.removed)
                    .any(|known| known.overlaps(lines));
                if in_order && follows_an_edit
                    || conflicts_as_a_whole
                    || is_involved
                    || excuse.other
                {
                    excuse.added.push(lines);
                    excuse.removed.push(lines);
                    excuse.other |= follows_an_edit && *path == deviation.path;
                }
            }
        }
        if follows_an_edit || conflicts_as_a_whole {
            let added: HashSet<&BString> = deviation
                .edits
                .iter()
                .flat_map(|edit| &edit.added)
                .collect();
            excuse.shuffled = deviation
                .edits
                .iter()
                .flat_map(|edit| &edit.removed)
                .filter(|line| added.contains(line))
                .cloned()
                .collect();
        }
        Ok(excuse)
    }

    fn covers(&self, edit: &Stray) -> bool {
        let within = |lines: &[BString], sets: &[&LineSet]| {
            lines.iter().all(|line| {
                self.shuffled.contains(line) || sets.iter().any(|set| set.contains(line))
            })
        };
        (edit.other.is_none() || self.other)
            && within(&edit.added, &self.added)
            && within(&edit.removed, &self.removed)
    }
}
