//! Recording a stop, so that `back` can make it again.

use std::collections::BTreeMap;

use crate::git::Refs;
use crate::journal::{Event, Run, StopKind, StopRecord};
use crate::model::{Id, Result};
use crate::sequencer::{Block, Rebase, Stop};
use crate::todo::{Action, Step, chain_start};

impl Run {
    pub(super) fn record_stop(
        &mut self,
        refs: &Refs,
        stop: &Stop,
        rebase: &Rebase,
        head: Id,
    ) -> Result<()> {
        let index = rebase.done.len();
        let is_new = |&kind: &StopKind| {
            self.stops()
                .last()
                .is_none_or(|last| (last.index, last.kind) != (index, kind))
        };
        let Some(kind) = stop_kind(stop, rebase).filter(is_new) else {
            return Ok(());
        };
        let steps = rebase
            .current()
            .into_iter()
            .chain(rebase.todo.iter().take_while(|step| step.folds()));
        let carried = rebase
            .dir
            .carried_refs()
            .into_iter()
            .filter_map(|carried| Some((carried.name, carried.after?)));
        let has_labels = rebase
            .done
            .iter()
            .any(|step| matches!(step, Step::Label(_)));
        let labels = if has_labels {
            refs.labels()?
        } else {
            BTreeMap::new()
        };
        self.record(Event::Stopped(StopRecord {
            kind,
            index,
            head,
            before: rebase.before.unwrap_or(head),
            steps: steps.cloned().collect(),
            chain: chain_start(&rebase.done)
                .map_or(Vec::new(), |start| rebase.done[start..index - 1].to_vec()),
            carried: carried.collect(),
            labels,
        }));
        Ok(())
    }

    /// For a stop that is being left, if it was plain git that came to it.
    pub(super) fn record_unseen_stop(
        &mut self,
        refs: &Refs,
        stop: &Stop,
        rebase: &Rebase,
        head: Id,
    ) -> Result<()> {
        let is_seen = self
            .stops()
            .last()
            .is_some_and(|last| last.index >= rebase.done.len());
        if is_seen {
            Ok(())
        } else {
            self.record_stop(refs, stop, rebase, head)
        }
    }
}

/// None for a stop that is not worth going back to.
pub fn stop_kind(stop: &Stop, rebase: &Rebase) -> Option<StopKind> {
    match stop {
        Stop::Conflicted | Stop::Resolved | Stop::Emptied | Stop::Blocked(Block::CommitNotMade)
            if rebase.made.is_none() =>
        {
            Some(StopKind::Unmade)
        }
        Stop::Applied if rebase.current().and_then(Step::action) == Some(Action::Pick) => {
            Some(StopKind::Unmade)
        }
        Stop::Applied
        | Stop::Unapplied { .. }
        | Stop::Conflicted
        | Stop::Resolved
        | Stop::Emptied => Some(StopKind::Applied),
        Stop::Paused if rebase.current() == Some(&Step::Break) => Some(StopKind::Paused),
        Stop::CheckFailed { .. } => Some(StopKind::CheckFailed),
        Stop::Idle | Stop::Paused | Stop::Blocked(_) => None,
    }
}
