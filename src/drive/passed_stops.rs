//! The stops that plain git came to and went on from, while we were not looking.
//!
//! Git keeps no list of them. Its lists do say where each step began, and making the step again
//! from there shows whether it stopped.

use std::collections::BTreeMap;

use super::trail::REFLOG_DEPTH;
use crate::git::Repo;
use crate::journal::{Run, RunKind, StopKind, StopRecord};
use crate::model::{Commit, Id, Result};
use crate::replay::forecast;
use crate::sequencer::Rebase;
use crate::todo::{Action, Step};

/// The latest such stop before the current step, if it came after all those that `run` has on
/// record.
pub fn last_passed_stop(repo: &Repo, run: &Run, rebase: &Rebase) -> Result<Option<StopRecord>> {
    // A sync answers its own stops.
    let (Some((_, passed)), RunKind::Rebase) = (rebase.done.split_last(), run.kind) else {
        return Ok(None);
    };
    let first_unseen = run.stops().last().map_or(0, |stop| stop.index);
    let starts = starts_of(repo, rebase, passed)?;
    for (at, &before) in starts.iter().enumerate().skip(first_unseen).rev() {
        // Git has forgotten the commits inside a chain of fixups, so a chain is made again as a
        // whole.
        let length = 1 + passed[at + 1..]
            .iter()
            .take_while(|step| step.folds())
            .count();
        let steps = &passed[at..at + length];
        let (kind, head) = match steps[0] {
            Step::Break => (StopKind::Paused, before),
            _ if !steps[0].commits() || steps[0].folds() => continue,
            _ if stopped_for_an_answer(repo, run, rebase.real(before), steps)? => {
                (StopKind::Unmade, before)
            }
            Step::Commit(Action::Edit, original) => {
                match first_made_of(repo, &*repo.store.commit(original)?, rebase.real(before))? {
                    Some(made) => (StopKind::Applied, made),
                    None => (StopKind::Unmade, before),
                }
            }
            _ => continue,
        };
        let mut carried = rebase.dir.carried_refs();
        carried.retain(|branch| passed[..at].contains(&Step::UpdateRef(branch.name.clone())));
        return Ok(Some(StopRecord {
            kind,
            index: at + 1,
            head,
            before,
            steps: steps.to_vec(),
            chain: Vec::new(),
            carried: carried
                .into_iter()
                .filter_map(|branch| Some((branch.name, branch.after?)))
                .collect(),
            labels: BTreeMap::new(),
        }));
    }
    Ok(None)
}

/// HEAD as it was when each step began.
fn starts_of(repo: &Repo, rebase: &Rebase, steps: &[Step]) -> Result<Vec<Id>> {
    let (mut starts, mut head, mut may_have_moved) = (Vec::new(), rebase.onto, false);
    for step in steps {
        let original = step.replays().map(|id| repo.store.commit(id)).transpose()?;
        let made = original
            .as_ref()
            .and_then(|original| rebase.new_id(original.id));
        if let Some(made) = made
            && may_have_moved
            && !step.folds()
            && made != head
        {
            // The commits that were added at a `break` or by an `exec` lie between the two.
            head = repo.store.commit(made)?.parent().unwrap_or(head);
        }
        starts.push(head);
        may_have_moved =
            matches!(step, Step::Break | Step::Exec(_)) || may_have_moved && !step.commits();
        head = match (step, made, original) {
            (Step::Reset(label), ..) => repo.refs.label_or_revision(label)?.unwrap_or(head),
            (_, Some(made), _) => made,
            // Git keeps no record of the picks that it fast-forwards as it begins.
            (_, None, Some(original))
                if original.parent() == rebase.real(head) && !step.folds() =>
            {
                original.id
            }
            _ => head,
        };
    }
    Ok(starts)
}

fn stopped_for_an_answer(repo: &Repo, run: &Run, onto: Option<Id>, steps: &[Step]) -> Result<bool> {
    for step in forecast(repo, onto, steps)? {
        let was_composed = run.facts().resolved.contains_key(&step.commit);
        if !was_composed && !step.conflicts(&repo.store, &run.options.git)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The commit that git made of `original` on `parent`, before anybody amended it.
fn first_made_of(repo: &Repo, original: &Commit, parent: Option<Id>) -> Result<Option<Id>> {
    let log = repo.refs.reflog("HEAD", REFLOG_DEPTH)?;
    let start = log
        .iter()
        .position(|entry| entry.is_of("(start)"))
        .map_or(log.len(), |start| start + 1);
    for entry in log[..start].iter().rev() {
        let made = repo.store.commit(entry.id)?;
        if made.parent() == parent && made.subject() == original.subject() {
            return Ok(Some(made.id));
        }
    }
    Ok(None)
}
