//! A journal as a file. A later release may add kinds of event, and fields that have defaults;
//! anything else is a new format.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::event::Event;
use super::format_1::Format1;
use super::options::RunOptions;
use super::run::{Run, RunKind};
use crate::rewrite::Rewrite;

pub const FORMAT: u32 = 2;

#[derive(Serialize, Deserialize)]
struct Journal<'a> {
    format: u32,
    id: String,
    kind: RunKind,
    worktree: String,
    options: RunOptions,
    rewrite: Cow<'a, Rewrite>,
    log: Cow<'a, [Event]>,
}

pub enum Unreadable {
    Damaged(serde_json::Error),
    /// It has this format, which is not known here.
    Format(u32),
}

pub fn journal_text(run: &Run) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec_pretty(&Journal {
        format: FORMAT,
        id: run.id.clone(),
        kind: run.kind,
        worktree: run.worktree.clone(),
        options: run.options.clone(),
        rewrite: Cow::Borrowed(run.planned()),
        log: Cow::Borrowed(run.log()),
    })
}

pub fn parse_journal(bytes: &[u8]) -> Result<Run, Unreadable> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }

    // The current format is tried first, so that the usual journal is parsed only once.
    let error = match serde_json::from_slice::<Journal>(bytes) {
        Ok(journal) if journal.format == FORMAT => {
            let (rewrite, log) = (journal.rewrite.into_owned(), journal.log.into_owned());
            return Ok(Run::from_log(
                journal.id,
                journal.kind,
                journal.worktree,
                journal.options,
                rewrite,
                log,
            ));
        }
        Ok(journal) => return Err(Unreadable::Format(journal.format)),
        Err(error) => error,
    };
    match serde_json::from_slice::<Header>(bytes)
        .map_err(Unreadable::Damaged)?
        .format
    {
        1 => serde_json::from_slice(bytes)
            .and_then(Format1::migrate)
            .map_err(Unreadable::Damaged),
        FORMAT => Err(Unreadable::Damaged(error)),
        other => Err(Unreadable::Format(other)),
    }
}
