//! Judging each series of a rewrite, and adding the results up to one verdict.

use std::collections::{BTreeSet, HashSet};

use super::account::Account;
use super::intent::Intent;
use super::report::Verdict;
use super::subject::SeriesAudit;
use super::{additions, branch, content, derived, direct, missing, pairing, refs, remarks, trials};
use crate::conflict::driver_warning;
use crate::git::{Repo, Store};
use crate::journal::{Event, Run};
use crate::model::{Allow, Id, Result, Waiver, Warning};
use crate::rewrite::Series;

/// A rewrite to be judged.
pub struct Audit<'a> {
    /// For a rewrite that has no journal, this is a run with no steps.
    pub run: &'a Run,
    /// What each series became, in their order.
    pub new_tips: Vec<Id>,
    /// The tip of the first series' base, where that may have advanced past the landing place.
    pub base_tip: Option<Id>,
    /// For a run that is still going: the commits that it has yet to replay.
    pub pending: Option<HashSet<Id>>,
    pub include_diff: bool,
}

impl<'a> Audit<'a> {
    /// A run, with its refs where it has left them.
    pub fn of(run: &'a Run) -> Self {
        let tip = |series: &Series| run.new_tip_of(series).unwrap_or(series.old_tip);
        Self {
            run,
            new_tips: run.rewrite().all().map(tip).collect(),
            base_tip: None,
            pending: None,
            include_diff: false,
        }
    }

    /// A run of one series that has come as far as `tip`.
    pub fn up_to(run: &'a Run, tip: Id) -> Self {
        Self {
            new_tips: vec![tip],
            ..Self::of(run)
        }
    }

    pub fn judge(&self, repo: &Repo) -> Result<(Verdict, Vec<Warning>)> {
        let (run, rewrite) = (self.run, self.run.rewrite());
        let mut verdict = Verdict {
            ok: true,
            tree_identical: true,
            commits: Vec::new(),
            findings: Vec::new(),
            refs: run.refs().to_vec(),
            waivers: run.waivers().to_vec(),
            discarded: Vec::new(),
            sum_identical: None,
            moved: Vec::new(),
            remarks: BTreeSet::new(),
        };
        repo.store.merge_with(&run.options.git.strategy_options);
        let (mut warnings, mut discarded, mut merges) = (Vec::new(), BTreeSet::new(), Vec::new());
        for (place, (planned, &new_tip)) in rewrite.all().zip(&self.new_tips).enumerate() {
            let onto = rewrite.landing_place(planned, &self.new_tips[..place]);
            let series = Series {
                onto,
                ..planned.clone()
            };
            let base_tip = if place == 0 {
                self.base_tip.or(onto)
            } else {
                onto
            };
            let audit = SeriesAudit {
                run,
                series: &series,
                new_tip,
                base_tip,
                pending: self.pending.as_ref(),
            };
            if let Some(edit) = &series.direct {
                warnings.extend(direct::judge(repo, &audit, edit, &mut verdict)?);
            } else {
                let intent = Intent::of(repo, &audit)?;
                let account = judge_series(repo, &audit, &intent)?;
                verdict.commits.extend(account.fates);
                verdict.findings.extend(account.findings);
                warnings.extend(account.warnings);
                discarded.extend(account.discarded);
                merges.extend(account.merges);
            }
            verdict.tree_identical &=
                repo.store.tree_of(series.old_tip)? == repo.store.tree_of(new_tip)?;
            if let Some(own) = verdict
                .refs
                .iter_mut()
                .find(|moved| moved.name == series.ref_name())
            {
                own.after = Some(new_tip);
            }
        }
        warnings.splice(0..0, driver_warning(repo, &merges)?);
        if !self.include_diff {
            for finding in &mut verdict.findings {
                finding.diff = None;
            }
            for fate in &mut verdict.commits {
                fate.diff = None;
            }
        }
        verdict.ok = verdict.findings.iter().all(|finding| finding.allowed);
        verdict.discarded = Vec::from_iter(discarded);
        verdict.remarks = warnings.iter().map(Warning::code).collect();
        Ok((verdict, warnings))
    }
}

/// Has git begin the merges that the verdict on these replayed series will ask for, so that they
/// are made during the checkout. It changes only when they are made.
pub fn begin_merges_for(store: &Store, all: &[Series]) -> Result<()> {
    // A merge driver or a filter may be a script that the checkout replaces.
    let config = &store.env.config;
    if !config.subsections("merge", "driver").is_empty() || config.is_on("merge.renormalize") {
        return Ok(());
    }
    let mut merges = store.merges_asked_of_git();
    for series in all {
        merges.extend(Some(branch::sides(store, series)?).filter(branch::needs_git));
    }
    store.begin_merges(&merges)
}

fn judge_series<'a>(
    repo: &'a Repo,
    audit: &'a SeriesAudit<'a>,
    intent: &'a Intent,
) -> Result<Account<'a>> {
    let is_whole = audit.pending.is_none();
    let whole_branch = branch::sides(&repo.store, audit.series)?;
    if is_whole && branch::needs_git(&whole_branch) {
        repo.store.begin_merges(&[whole_branch])?;
    }
    let mut paired = pairing::pair(repo, audit, intent)?;
    let mut account = Account::new(repo, audit, intent);
    missing::settle(&mut account, &mut paired)?;
    for (group, tried) in paired
        .groups
        .iter()
        .zip(trials::run(&mut account, &paired)?)
    {
        content::check(&mut account, group, &tried)?;
    }
    for &added in &paired.added {
        additions::check(&mut account, &paired, added)?;
    }
    remarks::warn_of_revived_lines(&mut account)?;
    let is_tip_vouched_for = derived::check(&mut account)?;
    if is_whole {
        if !is_tip_vouched_for {
            branch::check(&mut account, &paired, whole_branch)?;
        }
        refs::check(&mut account, &paired)?;
    }
    // The fates read in the old order, with the added commits last.
    account.fates.sort_by_key(|fate| {
        let place = fate.old.and_then(|old| intent.original_order.get(&old));
        place.copied().unwrap_or(usize::MAX)
    });
    Ok(account)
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
            let known = run.waivers().len();
            let mut waived: HashSet<Waiver> = run.waivers().iter().copied().collect();
            let covered = verdict
                .findings
                .iter()
                .filter(|finding| !finding.allowed && allow.covers(finding.code, &finding.names));
            let waivers = covered.map(|finding| Waiver {
                code: finding.code,
                commit: finding.instance(),
            });
            run.record_all(
                waivers
                    .filter(|&waiver| waived.insert(waiver))
                    .map(Event::Waived),
            );
            // A waived finding explains its lines in the whole branch, so the verdict is taken
            // again.
            if run.waivers().len() == known {
                return Ok((verdict, warnings));
            }
        }
    }
}
