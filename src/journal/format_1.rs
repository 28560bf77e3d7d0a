//! Reading a journal of format 1, which held a run's state in place of a log.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::event::{Autostash, Event, Phase};
use super::facts::Facts;
use super::options::RunOptions;
use super::run::{Run, RunKind};
use super::stop_record::StopRecord;
use crate::model::{Id, Waiver};
use crate::rewrite::{CarriedBranch, RefMove, Series};
use crate::todo::Step;

#[derive(Deserialize)]
pub struct Format1 {
    id: String,
    kind: RunKind,
    worktree: String,
    phase: Phase,
    branch: Option<String>,
    old_tip: Id,
    old_base: Option<Id>,
    onto: Option<Id>,
    originals: Vec<Id>,
    steps: Vec<Step>,
    /// The branch, or `HEAD`, and then the carried branches.
    refs: Vec<RefMove>,
    #[serde(default)]
    options: RunOptions,
    #[serde(default)]
    autostash: Option<Autostash>,
    #[serde(default)]
    messages: BTreeMap<Id, String>,
    #[serde(default)]
    upstream: BTreeSet<Id>,
    #[serde(default)]
    waivers: Vec<Waiver>,
    #[serde(default, flatten)]
    facts: Facts,
    #[serde(default)]
    stops: Vec<StopRecord>,
}

impl Format1 {
    /// The run with a log that adds up to the same state.
    pub fn migrate(self) -> serde_json::Result<Run> {
        let Some((_, carried)) = self.refs.split_first() else {
            return Err(serde::de::Error::custom("it names no ref"));
        };
        let series = Series {
            branch: self.branch,
            old_tip: self.old_tip,
            old_base: self.old_base,
            onto: self.onto,
            originals: self.originals,
            steps: self.steps,
            messages: self.messages,
            upstream: self.upstream,
            carried: carried.iter().cloned().map(CarriedBranch::from).collect(),
            direct: None,
        };
        let mut run = Run::from_log(
            self.id,
            self.kind,
            self.worktree,
            self.options,
            series.into(),
            Vec::new(),
        );
        run.record_all(self.waivers.into_iter().map(Event::Waived));
        run.set_autostash(self.autostash);
        record_facts(&mut run, self.facts);
        run.record_all(self.stops.into_iter().map(Event::Stopped));
        run.set_refs_left(self.refs);
        run.enter(self.phase);
        Ok(run)
    }
}

fn record_facts(run: &mut Run, facts: Facts) {
    let Facts {
        made,
        resolved,
        accepted,
        skipped,
        dropped_as_empty: _,
        amended,
        taken_out,
        left_whole,
        reworded,
        exec_amended,
        exec_quiet,
        auto_resolved,
        replayed_resolutions,
        reauthored: _,
        observed: _,
        sum_differs_at: _,
        reused: _,
        whole_branch: _,
        derivation: _,
    } = facts;
    run.set_made(made);
    run.record_all(
        resolved
            .into_iter()
            .map(|(commit, made)| Event::Resolved { commit, made }),
    );
    run.record_all(accepted.into_iter().map(Event::Accepted));
    run.record_all(skipped.into_iter().map(Event::Skipped));
    run.record_all(amended.into_iter().map(Event::Amended));
    run.record_all(taken_out.into_iter().map(Event::TakenOut));
    run.record_all(left_whole.into_iter().map(Event::LeftWhole));
    run.record_all(
        reworded
            .into_iter()
            .map(|(commit, message)| Event::Reworded { commit, message }),
    );
    run.record_all(exec_amended.into_iter().map(Event::AmendedByExec));
    run.record_all(exec_quiet.into_iter().map(Event::ExecWasQuiet));
    run.record_all(auto_resolved.into_iter().map(Event::AutoResolved));
    run.record_all(
        replayed_resolutions
            .into_iter()
            .map(Event::ResolvedByRerere),
    );
}
