//! What git keeps of a merge, a cherry-pick or a revert.

use std::fs;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;

use super::file::StateFile;
use crate::git::{Environment, Refs};
use crate::model::{Id, Result};

/// What git adds to a prepared message at a conflict, whatever the comment character was at the
/// time.
static CONFLICT_COMMENTS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"\n*(?:\n\S+ -+ >8 -+(?:\n\S.*)*?)?\n\S+ Conflicts:\n(?:\S+\t.*\n?)+\z").ok()
});

/// The message that git prepared, with every line of its own and none of git's comments.
pub fn prepared_message(env: &Environment) -> Option<String> {
    let text = String::from_utf8(std::fs::read(env.git_dir.join("MERGE_MSG")).ok()?).ok()?;
    Some(
        CONFLICT_COMMENTS
            .as_ref()?
            .replace(&text, "\n")
            .into_owned(),
    )
}

/// `MERGE_HEAD` is a file under every kind of ref storage.
pub fn merge_heads(env: &Environment) -> Vec<Id> {
    std::fs::read_to_string(env.git_dir.join("MERGE_HEAD"))
        .unwrap_or_default()
        .lines()
        .filter_map(Id::parse)
        .collect()
}

/// Whether git's message for this stop lists conflicts. It still does after they are resolved.
pub fn had_conflict(env: &Environment) -> bool {
    fs::read(env.git_dir.join("MERGE_MSG"))
        .is_ok_and(|message| message.contains_str(" Conflicts:\n"))
}

/// The commits to be picked or reverted after this one.
pub fn queued_commits(refs: &Refs) -> Result<Vec<Id>> {
    let queue = refs
        .env
        .picks_dir()
        .text(StateFile::PickTodo)
        .unwrap_or_default();
    let names: Vec<&str> = queue
        .lines()
        .skip(1)
        .filter_map(|line| line.split(' ').nth(1))
        .collect();
    Ok(refs.lookup_all(&names)?.into_iter().flatten().collect())
}
