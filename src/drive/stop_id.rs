//! A name for the stop that a run is at, so that a call which is made twice acts once.
//!
//! It stays the same while the stop is worked on, by `resolve`, `amend` or `split`, and changes
//! when the run moves.

use crate::git::{ObjectKind, Repo};
use crate::journal;
use crate::model::{Call, Code, Failure, Result, VerbName};
use crate::sequencer::{Situation, StateFile};

/// None when there is nothing to go on from, or back to.
pub fn stop_id(repo: &Repo, situation: &Situation) -> Result<Option<String>> {
    let place = match (situation.active_rebase(), situation.operation) {
        (Some(rebase), _) => {
            // A rebase begun by hand can get its run in the middle of a stop.
            let run = if rebase.note.moves > 0 {
                rebase.note.run.as_ref()
            } else {
                None
            };
            format!(
                "{} {} {} {} {run:?}",
                rebase.orig_head,
                rebase.onto,
                rebase.done.len(),
                rebase.note.moves
            )
        }
        (None, Some(operation)) => {
            format!(
                "{operation:?} {:?} {:?} {:?}",
                situation.head.commit,
                situation.incoming,
                repo.env.apply_dir().text(StateFile::NextPatch)
            )
        }
        (None, None) => {
            let is_here = |opened: &journal::Opened| {
                opened
                    .run
                    .as_ref()
                    .is_ok_and(|run| run.series().branch == situation.head.branch)
            };
            let Some(ended) = journal::open_runs(&repo.env).into_iter().rfind(is_here) else {
                return Ok(None);
            };
            ended.id
        }
    };
    Ok(Some(
        repo.store
            .hash(ObjectKind::Blob, place.as_bytes())?
            .to_string()
            .chars()
            .take(12)
            .collect(),
    ))
}

/// Refuses unless the run is still at the stop that the caller has seen.
pub fn require_stop(repo: &Repo, expected: Option<&str>) -> Result<()> {
    let Some(expected) = expected else {
        return Ok(());
    };
    let now = stop_id(repo, &Situation::read(repo)?)?;
    if now
        .as_ref()
        .is_some_and(|now| now.eq_ignore_ascii_case(expected.trim()))
    {
        return Ok(());
    }
    let message = "The run has moved since that stop, perhaps by this very call made before. Look \
        at the state again.";
    Err(Failure::new(Code::StopMoved, message)
        .fact("stop_id", now)
        .next(Call::new(VerbName::Status)))
}
