//! Adding up a run's log.

use std::collections::BTreeMap;

use super::event::{Autostash, Event, Phase};
use super::facts::Facts;
use super::stop_record::StopRecord;
use crate::model::{Id, Waiver};
use crate::rewrite::{RefMove, Rewrite};

/// A run as its events have left it.
#[derive(Clone, Debug)]
pub struct RunState {
    pub rewrite: Rewrite,
    pub phase: Phase,
    pub refs: Vec<RefMove>,
    pub landing_targets: BTreeMap<String, Id>,
    pub autostash: Option<Autostash>,
    pub waivers: Vec<Waiver>,
    pub stops: Vec<StopRecord>,
    pub facts: Facts,
}

impl RunState {
    pub fn of(planned: &Rewrite, log: &[Event]) -> Self {
        let mut state = Self {
            rewrite: planned.clone(),
            phase: Phase::Running,
            refs: planned.refs(),
            landing_targets: BTreeMap::new(),
            autostash: None,
            waivers: Vec::new(),
            stops: Vec::new(),
            facts: Facts::default(),
        };
        let mut standing: Vec<(usize, &Event)> = Vec::new();
        for (place, event) in log.iter().enumerate() {
            match event {
                Event::Withdrawn { from } => standing.retain(|(earlier, _)| earlier < from),
                _ => standing.push((place, event)),
            }
        }
        for (_, event) in standing {
            state.apply(event.clone());
        }
        state
    }

    pub fn apply(&mut self, event: Event) {
        let (series, facts) = (&mut self.rewrite.first, &mut self.facts);
        match event {
            Event::Entered(phase) => self.phase = phase,
            Event::LandingBegan(targets) => {
                (self.phase, self.landing_targets) = (Phase::Landing, targets)
            }
            Event::StepsReplaced { replaced, steps } => {
                // A damaged journal may name steps that do not exist.
                if series.steps.get(replaced.clone()).is_some() {
                    series.steps.splice(replaced, steps);
                }
            }
            Event::Replanned {
                messages,
                upstream,
                carried,
            } => {
                (series.messages, series.upstream, series.carried) = (messages, upstream, carried);
                self.refs = self.rewrite.refs();
            }
            Event::Made(changes) => {
                for (commit, made) in changes {
                    match made {
                        Some(made) => facts.made.insert(commit, made),
                        None => facts.made.remove(&commit),
                    };
                }
            }
            Event::Resolved { commit, made } => {
                facts.resolved.insert(commit, made);
            }
            Event::Accepted(accepted) => facts.accepted.push(accepted),
            Event::Waived(waiver) => self.waivers.push(waiver),
            Event::Skipped(commit) => {
                facts.skipped.insert(commit);
            }
            Event::DroppedAsEmpty(commit) => {
                facts.dropped_as_empty.insert(commit);
            }
            Event::Amended(commit) => {
                facts.amended.insert(commit);
            }
            Event::TakenOut(commit) => {
                facts.taken_out.insert(commit);
            }
            Event::PutBack(commit) => {
                facts.taken_out.remove(&commit);
            }
            Event::LeftWhole(commit) => {
                facts.left_whole.insert(commit);
            }
            Event::Reworded { commit, message } => {
                facts.reworded.insert(commit, message);
            }
            Event::Reauthored { commit, author } => {
                facts.reauthored.insert(commit, author);
            }
            Event::AmendedByExec(commit) => {
                facts.exec_amended.insert(commit);
            }
            Event::ExecWasQuiet(commit) => {
                facts.exec_quiet.insert(commit);
            }
            Event::AutoResolved(answer) => facts.auto_resolved.push(answer),
            Event::ResolvedByRerere(answer) => facts.replayed_resolutions.push(answer),
            Event::Reused(answer) => facts.reused.push(answer),
            Event::WholeBranch(stand_in) => facts.whole_branch = Some(stand_in),
            Event::Derived(derivation) => facts.derivation = Some(derivation),
            Event::Observed(tree) => {
                facts.observed.insert(tree);
            }
            Event::Stopped(stop) => self.stops.push(stop),
            Event::StopAbandoned => {
                self.stops.pop();
            }
            Event::WentBack {
                undone,
                restored,
                reopened,
            } => {
                facts.skipped.retain(|commit| !restored.contains(commit));
                facts.reworded.retain(|&commit, _| Some(commit) != reopened);
                facts.forget(&undone);
                self.waivers.retain(|waiver| {
                    waiver.code.is_of_the_plan()
                        || waiver.commit.is_none_or(|commit| !undone.contains(&commit))
                });
            }
            Event::Stashed(stash) => self.autostash = stash,
            Event::RefsLeftAt(tips) => {
                for moved in &mut self.refs {
                    moved.after = tips.get(&moved.name).copied().unwrap_or(moved.after);
                }
            }
            Event::SumChecked(differing) => facts.sum_differs_at = differing,
            // `of` leaves out the events that it withdraws.
            Event::Withdrawn { .. } => {}
        }
    }
}
