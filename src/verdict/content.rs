//! Each new commit's departures from git's own merge: which are explained, and which are findings.

use super::account::Account;
use super::edits::Edits;
use super::pairing::Group;
use super::trials::{Role, Tried, accepted};
use super::{Fate, Finding, identity, markers, remarks, shape};
use crate::conflict::Stray;
use crate::model::{Code, Reason, RepoPath, Result, Side, count};

/// One group's departures, on their way from unexplained to explained.
struct Departures<'a, 'b> {
    account: &'a mut Account<'b>,
    group: &'a Group,
    left: Edits,
    explained: Edits,
    why: Vec<String>,
}

pub fn check(account: &mut Account, group: &Group, tried: &Tried) -> Result<()> {
    let (repo, id) = (account.repo, group.head.id);
    let old = repo.store.commit(id)?;
    if group.is_base {
        let what = group
            .news
            .first()
            .map_or("is no longer in the branch".into(), |new| {
                format!("was rewritten as {}", new.short())
            });
        account.find(
            Finding::new(
                Code::BaseRewritten,
                Some(id),
                format!("{old} belongs to the base and {what}."),
            ),
            &group.news,
        );
    }
    if group.news.is_empty() {
        return Ok(());
    }
    let why = remarks::note_conflicts(
        account,
        group,
        tried.of(Role::Actual).map(|(_, judgement)| judgement),
    )?;
    let mut left = tried.strays(Role::Actual);
    let lost_from_merge = lost_from_merge(tried, &mut left);
    let whole = Edits([&left.0[..], &lost_from_merge.0[..]].concat());

    let mut departures = Departures {
        account,
        group,
        left,
        explained: Edits::default(),
        why,
    };
    departures.explain_by_answers(tried)?;
    departures.explain_by_edit(tried)?;
    departures.report(lost_from_merge)?;
    let Departures { explained, why, .. } = departures;
    pass_on(account, tried, &explained)?;
    markers::check(account, Some(group), &group.news)?;
    shape::check(account, group, tried)?;
    if group.is_base {
        Ok(())
    } else {
        record_fates(account, group, why, &whole)
    }
}

/// What the original merge commit changed by itself and the new one does not. What it does is taken
/// out of `left`.
fn lost_from_merge(tried: &Tried, left: &mut Edits) -> Edits {
    let mut lost = tried.strays(Role::OldMerge);
    lost.0.retain(|(path, own)| {
        let again = left.0.iter().position(|(other, edit)| {
            other == path && (&edit.removed, &edit.added) == (&own.removed, &own.added)
        });
        again.map(|again| left.0.remove(again)).is_none()
    });
    for (_, edit) in &mut lost.0 {
        std::mem::swap(&mut edit.added, &mut edit.removed);
    }
    lost
}

impl Departures<'_, '_> {
    /// An answer explains the edits that it held when it was accepted, and no later ones.
    fn explain_by_answers(&mut self, tried: &Tried) -> Result<()> {
        let old = self.account.repo.store.commit(self.group.head.id)?;
        let (records, stood_behind) = (
            accepted(self.account, self.group),
            tried.strays(Role::Accepted),
        );
        let is_recorded = |reason: Reason, path: &RepoPath| {
            records
                .iter()
                .any(|record| record.reason == reason && record.path == *path)
        };
        let waived_revert = Reason::Waived(Code::RevertedChange);
        for reason in [
            Reason::Sibling,
            Reason::Adapted,
            waived_revert,
            Reason::Waived(Code::UnexplainedChange),
        ] {
            let covered = self.left.0.extract_if(.., |stray| {
                // A waived revert stays visible as one, beside an adaptation of the same file.
                let is_waived_revert =
                    stray.1.reverts.is_some() && is_recorded(waived_revert, &stray.0);
                !(reason == Reason::Adapted && is_waived_revert)
                    && is_recorded(reason, &stray.0)
                    && stood_behind.0.contains(stray)
            });
            let edits = Edits(covered.collect());
            match reason {
                _ if edits.0.is_empty() => {}
                Reason::Sibling => self
                    .why
                    .push(format!("both versions kept by sync ({})", edits.size())),
                Reason::Adapted => self
                    .why
                    .push(format!("adapted outside the conflicts ({})", edits.size())),
                Reason::Waived(code) => {
                    self.why.push(format!("{code} allowed ({})", edits.size()));
                    let sentence = format!(
                        "{old} departs from git's merge outside its conflicts, which was allowed."
                    );
                    let finding = Finding {
                        allowed: true,
                        ..edits.finding(code, Some(old.id), sentence)
                    };
                    self.account.find(finding, &self.group.news);
                }
            }
            self.explained.0.extend(edits.0);
        }
        Ok(())
    }

    /// An edit explains all but the two accidents of going on with plain git, where no guard of
    /// ours looked: one side's whole file taken at the conflict, and a piece of a split left
    /// behind.
    fn explain_by_edit(&mut self, tried: &Tried) -> Result<()> {
        let Some(by) = self.group.head.opened_by else {
            return Ok(());
        };
        let (events, id) = (&self.account.audit.run.facts(), self.group.head.id);
        let unguarded = |path: &RepoPath| tried.was_answered_with_plain_git(events, path);
        let is_accident = |(path, stray): &(RepoPath, Stray)| {
            stray.reverts.is_some_and(|side| {
                unguarded(path) || side == Side::Replaying && events.taken_out.contains(&id)
            })
        };
        let edits = Edits(
            self.left
                .0
                .extract_if(.., |edit| !is_accident(edit))
                .collect(),
        );
        if !edits.0.is_empty() {
            self.why
                .push(format!("edited {} ({})", by.words(), edits.size()));
            remarks::warn_of_edits(self.account, self.group, &edits)?;
            self.explained.0.extend(edits.0);
        }
        Ok(())
    }

    /// What is left becomes findings. One that is waived explains its lines.
    fn report(&mut self, lost_from_merge: Edits) -> Result<()> {
        let old = self.account.repo.store.commit(self.group.head.id)?;
        let (reverted, other) = self
            .left
            .0
            .drain(..)
            .partition(|(_, edit)| edit.reverts.is_some());
        for (code, edits, what) in [
            (
                Code::RevertedChange,
                Edits(reverted),
                "undoes a change that had merged cleanly",
            ),
            (
                Code::UnexplainedChange,
                Edits(other),
                "differs from git's merge outside its conflicts, and nothing explains it",
            ),
            (
                Code::UnexplainedChange,
                lost_from_merge,
                "lost a change that was made in the merge commit itself",
            ),
        ] {
            if !edits.0.is_empty() {
                self.why.push(format!("{code} ({})", edits.size()));
                if self.account.find(
                    edits.finding(code, Some(old.id), format!("{old} {what}.")),
                    &self.group.news,
                ) {
                    self.explained.0.extend(edits.0);
                }
            }
        }
        Ok(())
    }
}

fn record_fates(
    account: &mut Account,
    group: &Group,
    mut why: Vec<String>,
    whole: &Edits,
) -> Result<()> {
    let id = group.head.id;
    why.extend(identity::check(account, group)?);
    let absorbed = group.folds.len() + group.intruders.len();
    if absorbed > 0 {
        why.insert(0, format!("{} folded in", count(absorbed, "commit")));
    }
    if group.news.len() > 1 {
        why.insert(
            0,
            format!("split into {}", count(group.news.len(), "commit")),
        );
    }
    let fate = if group.news.len() > 1 {
        Fate::Split
    } else if why.is_empty() {
        Fate::Kept
    } else {
        Fate::Changed
    };
    account
        .fate(Some(id), &group.news, fate, why.join("; "))?
        .diff = (!whole.0.is_empty()).then(|| whole.diff());
    for fold in &group.folds {
        account.fate(
            Some(fold.id),
            &group.news,
            Fate::Folded,
            format!("folded into {}", id.short()),
        )?;
    }
    Ok(())
}

/// Passes explained edits on to the check of the whole branch.
fn pass_on(account: &mut Account, tried: &Tried, edits: &Edits) -> Result<()> {
    account.explained.add_edits(edits);
    let paths = edits.paths();
    for (trial, judgement) in tried.of(Role::Actual) {
        let is_clean = |path: &RepoPath| {
            trial
                .merged
                .conflicts
                .iter()
                .all(|conflict| conflict.path != *path)
        };
        let deviations = judgement
            .deviations
            .iter()
            .filter(|deviation| paths.contains(&deviation.path) && is_clean(&deviation.path));
        let expected: Vec<_> = deviations
            .map(|deviation| (deviation.path.clone(), deviation.expected))
            .collect();
        if !expected.is_empty() {
            account.explained.steps.push((
                account.repo.store.edit_tree(trial.answer, &expected)?,
                trial.answer,
            ));
        }
    }
    Ok(())
}
