//! The commit that a sha or a time stands for.

use jiff::Timestamp;

use crate::git::{Refs, Store};
use crate::model::{Code, Failure, Id, Next, Result, ShellStep, list};

const FEWEST_DIGITS: usize = 4;

fn is_sha(text: &str) -> bool {
    text.len() >= FEWEST_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// A sha is a sha, even where a branch or a tag has those digits for a name.
pub fn commit_by_sha(refs: &Refs, text: &str) -> Result<Id> {
    let text = text.trim();
    if !is_sha(text) {
        let meant = refs
            .revision(text)
            .map(|id| format!(" As a name it stands for {}.", id.short()));
        let message = format!(
            "{text:?} is not a sha: give at least {FEWEST_DIGITS} hexadecimal digits, as \
             `history` lists them.{}",
            meant.unwrap_or_default()
        );
        return Err(Failure::usage(message));
    }
    abbreviated(refs, text)?.ok_or_else(|| {
        let message =
            format!("No commit here has a sha that starts with {text}. Take one from `history`.");
        Failure::new(Code::UnknownRevision, message).fact("revision", text)
    })
}

/// Any revision; digits that abbreviate a commit mean that commit.
pub fn commit_by_sha_or_name(refs: &Refs, text: &str) -> Result<Id> {
    let by_sha = if is_sha(text.trim()) {
        abbreviated(refs, text.trim())?
    } else {
        None
    };
    by_sha.map_or_else(|| refs.revision(text), Ok)
}

fn abbreviated(refs: &Refs, digits: &str) -> Result<Option<Id>> {
    match &refs.commits_starting_with(&digits.to_ascii_lowercase())?[..] {
        [] => Ok(None),
        [commit] => Ok(Some(*commit)),
        several => {
            let message = format!(
                "{digits} is the start of several commits: {}. Give more digits.",
                list(several)
            );
            Err(Failure::new(Code::AmbiguousRevision, message)
                .fact("candidates", several)
                .next(Next::Shell(ShellStep::ListCommits(several.to_vec()))))
        }
    }
}

/// The first-parent commit with the latest date at or before `time`. By date, so that one wrong
/// clock hides nothing.
pub fn commit_by_time(store: &Store, tip: Id, time: Timestamp) -> Result<Option<Id>> {
    let line = store.first_parent_dates(tip)?.into_iter().rev();
    Ok(line
        .filter(|&(seconds, _)| seconds <= time.as_second())
        .max_by_key(|&(seconds, _)| seconds)
        .map(|(_, id)| id))
}
