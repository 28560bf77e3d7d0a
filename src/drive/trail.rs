//! The course of a run, as HEAD's reflog tells it.

use crate::git::{ReflogEntry, Refs};
use crate::journal::Run;
use crate::model::{Id, Result};

/// How far back a reflog is searched for the course of a run.
pub const REFLOG_DEPTH: usize = 10_000;

/// What HEAD's reflog says of a run.
pub struct Trail {
    /// From its first checkout to its end, oldest first.
    pub entries: Vec<ReflogEntry>,
    /// The commits that HEAD was at in the run's own course. None if there is no reflog.
    pub visited: Option<Vec<Id>>,
    pub was_ended_by_git: bool,
}

impl Trail {
    pub fn read(refs: &Refs, run: &Run) -> Result<Self> {
        let mut log = refs.reflog("HEAD", REFLOG_DEPTH)?;
        log.reverse();
        let from = |start: usize| {
            let length = log[start + 1..]
                .iter()
                .position(|entry| entry.is_of("(start)"));
            &log[start..length.map_or(log.len(), |length| start + 1 + length)]
        };
        let has_last_stop = |entries: &&[ReflogEntry]| {
            run.stops()
                .last()
                .is_none_or(|stop| entries.iter().any(|entry| entry.id == stop.head))
        };
        let starts = (1..log.len())
            .rev()
            .filter(|&at| log[at].is_of("(start)") && log[at - 1].id == run.series().old_tip);
        let entries = starts.map(from).find(has_last_stop).unwrap_or_default();
        // Our own abort logs its reset before it has ended the rebase.
        let is_end = |entry: &ReflogEntry| {
            entry.is_of("(finish)") || entry.is_of("(abort)") && entry.message.contains("returning")
        };
        let end = entries.iter().position(is_end);
        let entries = entries[..end.unwrap_or(entries.len())].to_vec();
        let (mut visited, mut is_on_course) = (Vec::new(), true);
        for entry in &entries {
            let is_return = visited.contains(&entry.id) && entry.id != run.series().old_tip;
            is_on_course = if entry.is_of("checkout") {
                is_return
            } else {
                is_on_course || entry.message.starts_with("rebase")
            };
            if is_on_course {
                visited.push(entry.id);
            }
        }
        Ok(Self {
            entries,
            visited: (!log.is_empty()).then_some(visited),
            was_ended_by_git: end.is_some(),
        })
    }
}
