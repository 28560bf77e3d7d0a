//! One run: the rewrite that was planned, and a log of what has happened since.
//!
//! Neither is ever changed. Whatever happens is one more `Event`, and the accessors give what the
//! events add up to.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};

use super::event::{Autostash, Event, Phase};
use super::facts::Facts;
use super::folders::worktree_name;
use super::options::RunOptions;
use super::state::RunState;
use super::stop_record::StopRecord;
use crate::git::Environment;
use crate::model::{Code, Id, Waiver};
use crate::rewrite::{RefMove, Restaging, Rewrite, Series};
use crate::todo::Step;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunKind {
    #[default]
    Rebase,
    Sync,
    /// `absorb`, `reword` or `split REV`.
    Direct,
    Restack,
    /// `start --branch`.
    Branch,
}

impl RunKind {
    /// Whether it is a direct rewrite, which has no sequencer to turn to.
    pub fn never_stops(self) -> bool {
        self == Self::Direct || self.moves_any_branch()
    }

    /// Whether it moves branches wherever they are checked out, or if they are nowhere.
    pub fn moves_any_branch(self) -> bool {
        matches!(self, Self::Restack | Self::Branch)
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    /// It is empty until the run has a journal.
    pub id: String,
    pub kind: RunKind,
    /// The worktree's git directory, from the common one.
    pub worktree: String,
    pub options: RunOptions,
    planned: Rewrite,
    log: Vec<Event>,
    state: RunState,
    /// How long the log was when this process last saved it.
    pub(super) saved_length: Cell<Option<usize>>,
}

impl Run {
    /// A run in this worktree that has done nothing yet.
    pub fn new(
        env: &Environment,
        kind: RunKind,
        planned: impl Into<Rewrite>,
        options: RunOptions,
    ) -> Self {
        Self::from_log(
            String::new(),
            kind,
            worktree_name(env),
            options,
            planned.into(),
            Vec::new(),
        )
    }

    pub(super) fn from_log(
        id: String,
        kind: RunKind,
        worktree: String,
        options: RunOptions,
        planned: Rewrite,
        log: Vec<Event>,
    ) -> Self {
        Self {
            state: RunState::of(&planned, &log),
            id,
            kind,
            worktree,
            options,
            planned,
            log,
            saved_length: Cell::new(None),
        }
    }

    pub(super) fn planned(&self) -> &Rewrite {
        &self.planned
    }

    pub fn log(&self) -> &[Event] {
        &self.log
    }

    /// The rewrite, with the steps as skips and new todos have left them.
    pub fn rewrite(&self) -> &Rewrite {
        &self.state.rewrite
    }

    /// The first series, which is the only one of a run that has stopped.
    pub fn series(&self) -> &Series {
        &self.state.rewrite.first
    }

    /// The series of the branch with this full name, or with none of a detached HEAD.
    pub fn series_of(&self, branch: Option<&str>) -> Option<&Series> {
        self.rewrite()
            .all()
            .find(|series| series.branch.as_deref() == branch)
    }

    /// What it does to the index, if it moves uncommitted work into the history or out of it.
    pub fn restaging(&self) -> Option<&Restaging> {
        self.series().direct.as_ref()?.restaging.as_ref()
    }

    pub fn phase(&self) -> Phase {
        self.state.phase
    }

    /// Every ref that the run may move.
    pub fn refs(&self) -> &[RefMove] {
        &self.state.refs
    }

    /// Where a landing is to take each ref.
    pub fn landing_targets(&self) -> &BTreeMap<String, Id> {
        &self.state.landing_targets
    }

    pub fn autostash(&self) -> Option<Autostash> {
        self.state.autostash
    }

    pub fn waivers(&self) -> &[Waiver] {
        &self.state.waivers
    }

    /// The stops that `back` can return to, oldest first.
    pub fn stops(&self) -> &[StopRecord] {
        &self.state.stops
    }

    pub fn facts(&self) -> &Facts {
        &self.state.facts
    }

    /// Where the run left this series, once it has ended.
    pub fn new_tip_of(&self, series: &Series) -> Option<Id> {
        self.refs()
            .iter()
            .find(|moved| moved.name == series.ref_name())?
            .after
    }

    /// The commit that this series lands on, or in a stack the one that its lowest branch does.
    pub fn ground_of(&self, series: &Series) -> Option<Id> {
        let earlier = self
            .rewrite()
            .all()
            .take_while(|other| other.branch != series.branch);
        let nearest_first = Vec::from_iter(earlier).into_iter().rev();
        nearest_first.fold(series.onto, |onto, below| {
            if onto == Some(below.old_tip) {
                below.onto
            } else {
                onto
            }
        })
    }

    /// Where the run left its first series, once it has ended.
    pub fn new_tip(&self) -> Option<Id> {
        self.new_tip_of(self.series())
    }

    /// Whether this is the step that asks for the merge of the whole branch.
    pub fn asks_for_whole_branch(&self, step: Option<&Step>) -> bool {
        step.and_then(Step::commit)
            .is_some_and(|commit| self.facts().whole_branch == Some(commit))
    }

    /// How many of the first steps only put that question: its `pick`, and the `reset` that takes
    /// the answer off the branch again.
    pub fn question_steps(&self) -> usize {
        match &self.series().steps[..] {
            [pick, Step::Reset(_), ..] if self.asks_for_whole_branch(Some(pick)) => 2,
            steps => usize::from(self.asks_for_whole_branch(steps.first())),
        }
    }

    /// The message that was last asked for, if any was.
    pub fn asked_message(&self, commit: Id) -> Option<&str> {
        let planned = || {
            self.rewrite()
                .all()
                .find_map(|series| series.messages.get(&commit))
        };
        self.facts()
            .reworded
            .get(&commit)
            .or_else(planned)
            .map(String::as_str)
    }

    /// Appends to the log. Only `save` makes that last.
    pub fn record(&mut self, event: Event) {
        self.log.push(event.clone());
        match event {
            Event::Withdrawn { .. } => self.state = RunState::of(&self.planned, &self.log),
            event => self.state.apply(event),
        }
    }

    pub fn record_all(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.record(event);
        }
    }

    // Each of the following records an event only if it says something new.

    pub fn enter(&mut self, phase: Phase) {
        if phase != self.phase() {
            self.record(Event::Entered(phase));
        }
    }

    pub fn waive(&mut self, code: Code, commit: Option<Id>) {
        let waiver = Waiver { code, commit };
        if !self.waivers().contains(&waiver) {
            self.record(Event::Waived(waiver));
        }
    }

    pub fn set_autostash(&mut self, stash: Option<Autostash>) {
        if stash != self.autostash() {
            self.record(Event::Stashed(stash));
        }
    }

    /// Notes whether git holds the autostash, if there is one.
    pub fn set_stash_with_git(&mut self, with_git: bool) {
        self.set_autostash(
            self.autostash()
                .map(|stash| Autostash { with_git, ..stash }),
        );
    }

    /// Takes these as the run's steps. The log gets only the stretch that differs.
    pub fn set_steps(&mut self, new: &[Step]) {
        let old = &self.series().steps;
        if old == new {
            return;
        }
        let is_same = |(old, new): &(&Step, &Step)| old == new;
        let start = old.iter().zip(new).take_while(is_same).count();
        let same_at_end = old[start..]
            .iter()
            .rev()
            .zip(new[start..].iter().rev())
            .take_while(is_same)
            .count();
        self.record(Event::StepsReplaced {
            replaced: start..old.len() - same_at_end,
            steps: new[start..new.len() - same_at_end].to_vec(),
        });
    }

    /// Changes every step for which `change` gives another.
    pub fn change_steps(&mut self, mut change: impl FnMut(&Step) -> Option<Step>) {
        let steps = self
            .series()
            .steps
            .iter()
            .map(|step| change(step).unwrap_or_else(|| step.clone()));
        self.set_steps(&steps.collect::<Vec<_>>());
    }

    /// Takes these as all the originals that are made, each with what it became.
    pub fn set_made(&mut self, pairs: impl IntoIterator<Item = (Id, Id)>) {
        let (old, new) = (&self.facts().made, BTreeMap::from_iter(pairs));
        let differing = old
            .keys()
            .chain(new.keys())
            .filter(|commit| old.get(commit) != new.get(commit));
        let changes: BTreeMap<_, _> = differing
            .map(|commit| (*commit, new.get(commit).copied()))
            .collect();
        if !changes.is_empty() {
            self.record(Event::Made(changes));
        }
    }

    /// Takes the `after` of each as where the run left that ref.
    pub fn set_refs_left(&mut self, refs: impl IntoIterator<Item = RefMove>) {
        let known: HashMap<&str, Option<Id>> = self
            .refs()
            .iter()
            .map(|moved| (&*moved.name, moved.after))
            .collect();
        let changed = refs
            .into_iter()
            .filter(|moved| known.get(&*moved.name) != Some(&moved.after));
        let tips: BTreeMap<_, _> = changed.map(|moved| (moved.name, moved.after)).collect();
        if !tips.is_empty() {
            self.record(Event::RefsLeftAt(tips));
        }
    }
}
