//! A run that resolved once: its final tree against git's merge of the whole branch, and its tip
//! against that tree. What was derived on the way vouches for neither.

use std::collections::BTreeSet;

use super::account::Account;
use super::edits::Edits;
use super::explained::edits_between;
use super::pairing::Group;
use super::report::Finding;
use super::{branch, remarks};
use crate::conflict::{Attempt, Stray, judge};
use crate::journal::{CheckMode, Derivation, Filling};
use crate::model::{Code, CommitPaths, Id, Reason, Result, Side, Warning, list};
use crate::text::{self, LineSet};

/// Whether the run made this original with files from the final tree.
pub fn was_derived(account: &Account, commit: Id) -> bool {
    let accepted = &account.audit.run.facts().accepted;
    accepted
        .iter()
        .any(|record| record.commit == Some(commit) && record.reason == Reason::Derived)
}

/// What the derivation did to a group, in words.
pub fn note(account: &Account, group: &Group) -> Vec<String> {
    let Some(derivation) = &account.audit.run.facts().derivation else {
        return Vec::new();
    };
    let members = group
        .members()
        .into_iter()
        .filter(|&member| was_derived(account, member));
    let steps = Vec::from_iter(members.filter_map(|member| derivation.step_of(member)));
    let mut why = Vec::new();
    for (how, words) in [
        (Filling::Inferred, "derived"),
        (Filling::Guessed, "guessed"),
        (Filling::Reconciled, "reconciled"),
    ] {
        let paths = BTreeSet::from_iter(steps.iter().flat_map(|step| step.filled(how)));
        why.extend((!paths.is_empty()).then(|| format!("{words} in {}", list(paths))));
    }
    why.extend(
        derivation
            .emptied
            .contains(&group.head.id)
            .then(|| "left empty".into()),
    );
    why
}

/// Returns whether that has accounted for the tip as a whole.
pub fn check(account: &mut Account) -> Result<bool> {
    let (store, audit) = (&account.repo.store, account.audit);
    let facts = audit.run.facts();
    let Some((derivation, whole)) = facts.derivation.as_ref().zip(facts.whole_branch) else {
        return Ok(false);
    };
    let tip = store.tree_of(audit.new_tip)?;
    if audit.pending.is_none() {
        check_tip(account, derivation.final_tree, tip)?;
        warn(account, derivation)?;
        warn_of_lossy_merges(account, tip)?;
    }
    check_final_tree(account, whole, derivation.final_tree)?;
    Ok(tip == derivation.final_tree
        && store.tree_of(whole)? == store.tree_of(audit.series.old_tip)?)
}

/// Only a file that was edited at a later stop may differ from the final tree.
fn check_tip(account: &mut Account, final_tree: Id, tip: Id) -> Result<()> {
    let mut edits = edits_between(account.repo, final_tree, tip)?;
    edits
        .0
        .retain(|(path, _)| !account.explained.edits.contains_key(path));
    if !edits.0.is_empty() {
        let sentence = "The tip is not the final tree that its commits were derived from.";
        account.find(
            edits.finding(Code::BranchChange, None, sentence.into()),
            &[account.audit.new_tip],
        );
    }
    Ok(())
}

/// The final tree is an answer like any other, to a merge that git makes afresh here.
fn check_final_tree(account: &mut Account, whole: Id, final_tree: Id) -> Result<()> {
    let (repo, audit) = (account.repo, account.audit);
    let sides = repo
        .store
        .replay_sides(whole, repo.store.tree_of(audit.series.onto)?)?;
    let merged = branch::merge(&repo.store, sides)?;
    let judged = judge(
        repo,
        &[Attempt {
            sides,
            merged: &merged,
            answer: final_tree,
        }],
    )?;
    remarks::note_conflicts(account, whole, judged.iter())?;
    let records = Vec::from_iter(
        audit
            .run
            .facts()
            .accepted
            .iter()
            .filter(|record| record.commit == Some(whole)),
    );
    for deviation in judged.iter().flat_map(|judgement| &judgement.deviations) {
        for (code, what) in [
            (
                Code::RevertedChange,
                "undoes a change that had merged cleanly",
            ),
            (
                Code::UnexplainedChange,
                "differs from git's merge outside its conflicts",
            ),
        ] {
            let strays = deviation
                .edits
                .iter()
                .filter(|stray| stray.reverts.is_some() == (code == Code::RevertedChange));
            let edits = Edits(
                strays
                    .map(|stray| (deviation.path.clone(), stray.clone()))
                    .collect(),
            );
            let excuse = records
                .iter()
                .find(|record| record.excuses(code, &deviation.path, deviation.actual));
            let is_declared =
                excuse.is_some_and(|record| !matches!(record.reason, Reason::Waived(_)));
            let finding = || Finding {
                allowed: excuse.is_some(),
                ..edits.finding(
                    code,
                    None,
                    format!("The answer for the whole branch {what}."),
                )
            };
            if edits.0.is_empty() || is_declared || account.find(finding(), &[audit.new_tip]) {
                account.explained.add_edits(&edits);
            }
        }
    }
    Ok(())
}

fn warn(account: &mut Account, derivation: &Derivation) -> Result<()> {
    let store = &account.repo.store;
    let steps = Vec::from_iter(
        derivation
            .steps
            .iter()
            .filter(|step| was_derived(account, step.commit)),
    );
    let places = |how| -> Result<Option<Vec<CommitPaths>>> {
        let mut places = Vec::new();
        for step in steps.iter().filter(|step| !step.filled(how).is_empty()) {
            places.push(CommitPaths {
                commit: store.commit(step.commit)?.to_ref(),
                paths: step.filled(how),
            });
        }
        Ok((!places.is_empty()).then_some(places))
    };
    account
        .warnings
        .extend(places(Filling::Guessed)?.map(Warning::Guessed));
    account
        .warnings
        .extend(places(Filling::Reconciled)?.map(Warning::Reconciled));
    if !derivation.emptied.is_empty() {
        account.warn(Warning::LeftEmpty(store.commit_refs(&derivation.emptied)?));
    }
    let check = account.audit.run.options.check.as_ref();
    if !steps.is_empty() && check.is_none_or(|check| check.mode != CheckMode::EveryCommit) {
        account.warn(Warning::DerivedUnchecked {
            base: account.audit.series.onto,
        });
    }
    Ok(())
}

/// A merge that dropped the other side's clean changes has decided that too. Once it is flattened
/// nothing else shows where they went, so those that the tip still lacks are named.
fn warn_of_lossy_merges(account: &mut Account, tip: Id) -> Result<()> {
    let (repo, store) = (account.repo, &account.repo.store);
    for &id in &account.audit.series.originals {
        let merge = store.commit(id)?;
        let [own, other] = merge.parents[..] else {
            continue;
        };
        let attempt = Attempt {
            sides: store.sides_of_merge(own, other)?,
            merged: &*store.merge_commits(own, other)?,
            answer: merge.tree,
        };
        let mut undone = Edits::default();
        for deviation in judge(repo, &[attempt])?
            .into_iter()
            .flat_map(|judgement| judgement.deviations)
        {
            let now = store.file_at(tip, &deviation.path)?;
            let mut lines = LineSet::default();
            if let Some(entry) = now.filter(|entry| entry.mode.is_file()) {
                lines.add(text::lines(&store.blob(entry.id)?));
            }
            let still_holds = |stray: &Stray| {
                now == deviation.actual || stray.removed.iter().any(|line| !lines.contains(line))
            };
            let reverts = deviation
                .edits
                .iter()
                .filter(|stray| stray.reverts == Some(Side::Replaying) && still_holds(stray));
            undone
                .0
                .extend(reverts.map(|stray| (deviation.path.clone(), stray.clone())));
        }
        if !undone.0.is_empty() {
            account.discarded.extend(undone.paths());
            account.warn(Warning::MergeUndidChanges {
                merge: merge.to_ref(),
                excerpt: undone.excerpt(),
            });
        }
    }
    Ok(())
}
