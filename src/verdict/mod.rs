//! Accounting for every commit and every line of a rewrite.
//!
//! The old and the new commits are paired by what they are, so the verdict holds whoever made them. The journal only
//! says what was asked for, which is what explains a difference.

mod account;
mod additions;
mod branch;
mod content;
mod explained;
mod fixups;
mod identity;
mod intent;
mod markers;
mod missing;
mod pairing;
mod refs;
mod remarks;
mod report;
mod shape;
mod signature;
mod squashes;
mod trials;

use std::collections::HashSet;

use crate::git::Repo;
use crate::journal::{Run, RunRef};
use crate::model::{Allow, Id, Result, Waiver, Warning};
use account::Account;
use intent::Intent;

pub use identity::dropped_from_message;
pub use report::{CommitFate, Fate, Finding, Verdict};

/// A rewrite to be judged.
pub struct Audit<'a> {
    /// For a rewrite that has no journal, a run with no steps.
    pub run: &'a Run,
    pub new_tip: Id,
    /// The base's tip, where it may have advanced past the landing place. Otherwise the landing place.
    pub base_tip: Option<Id>,
    /// For a run that is still going: the commits that it has yet to replay.
    pub pending: Option<HashSet<Id>>,
    pub include_diff: bool,
}

impl<'a> Audit<'a> {
    pub fn of(run: &'a Run, new_tip: Id) -> Self {
        Self {
            run,
            new_tip,
            base_tip: run.onto,
            pending: None,
            include_diff: false,
        }
    }

    pub fn judge(&self, repo: &Repo) -> Result<(Verdict, Vec<Warning>)> {
        let run = self.run;
        let whole_branch = self
            .pending
            .is_none()
            .then(|| branch::begin(repo, run))
            .transpose()?;
        let intent = Intent::of(repo, run, self.pending.as_ref())?;
        let mut paired = pairing::pair(repo, self, &intent)?;
        let mut account = Account::new(repo, self, &intent);
        missing::settle(&mut account, &mut paired)?;
        for (group, tried) in paired
            .groups
            .iter()
            .zip(trials::run(&mut account, &paired)?)
        {
            content::check(&mut account, group, &tried)?;
        }
        paired
            .added
            .iter()
            .try_for_each(|&added| additions::check(&mut account, &paired, added))?;
        remarks::warn_of_revived_lines(&mut account)?;
        if let Some(wait) = whole_branch {
            branch::check(&mut account, &paired, wait()?)?;
            refs::check(&mut account, &paired)?;
        }
        let Account {
            mut fates,
            mut findings,
            warnings,
            discarded,
            ..
        } = account;
        let place = |fate: &CommitFate| {
            fate.old
                .and_then(|old| intent.original_order.get(&old).copied())
                .unwrap_or(usize::MAX)
        };
        fates.sort_by_key(place);
        if !self.include_diff {
            findings.iter_mut().for_each(|finding| finding.diff = None);
            fates.iter_mut().for_each(|fate| fate.diff = None);
        }
        let refs = run
            .refs
            .iter()
            .enumerate()
            .map(|(index, moved)| match index {
                0 => RunRef {
                    after: Some(self.new_tip),
                    ..moved.clone()
                },
                _ => moved.clone(),
            });
        let verdict = Verdict {
            ok: findings.iter().all(|finding| finding.allowed),
            tree_identical: repo.store.tree_of(run.old_tip)? == repo.store.tree_of(self.new_tip)?,
            commits: fates,
            findings,
            refs: refs.collect(),
            waivers: run.waivers.clone(),
            discarded: Vec::from_iter(discarded),
            remarks: warnings.iter().map(Warning::code).collect(),
        };
        Ok((verdict, warnings))
    }
}

impl Verdict {
    /// Takes the verdict, with the findings that `allow` covers waived in the run.
    pub fn waiving(
        run: &mut Run,
        allow: &Allow,
        judge: impl Fn(&Run) -> Result<(Self, Vec<Warning>)>,
    ) -> Result<(Self, Vec<Warning>)> {
        loop {
            let (verdict, warnings) = judge(run)?;
            let known = run.waivers.len();
            let mut waived: HashSet<Waiver> = run.waivers.iter().copied().collect();
            let covered = verdict
                .findings
                .iter()
                .filter(|finding| !finding.allowed && allow.covers(finding.code, &finding.names));
            let waivers = covered.map(|finding| Waiver {
                code: finding.code,
                commit: finding.instance(),
            });
            run.waivers
                .extend(waivers.filter(|&waiver| waived.insert(waiver)));
            // A waived finding explains its lines in the whole branch, so the verdict is taken again.
            if run.waivers.len() == known {
                return Ok((verdict, warnings));
            }
        }
    }
}
