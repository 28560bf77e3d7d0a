//! Asking a person for a commit's message, in their editor.

use std::path::PathBuf;

use super::session::Session;
use crate::git::Environment;
use crate::model::{Commit, Failure, Result, list};
use crate::todo::{MessageTemplate, decode};

/// Editors know a message by this name, and `git commit` leaves the last one there too.
pub fn message_file(env: &Environment) -> PathBuf {
    env.git_dir.join("COMMIT_EDITMSG")
}

/// What the user makes of `message`, which is for `commit`. It is tidied, and not empty.
pub fn edit_message(session: &Session, commit: &Commit, message: &str) -> Result<String> {
    let (repo, config) = (session.repo, &session.repo.env.config);
    let paths = repo
        .store
        .changes_of(commit.id)?
        .into_iter()
        .map(|change| change.path);
    let about = format!(
        "The message of a commit by {} that changes:\n  {}",
        commit.author.name,
        list(paths)
    );
    let keeps_comments = matches!(
        config.get("commit.cleanup"),
        Some("whitespace" | "verbatim" | "scissors")
    );
    let template = MessageTemplate::new(message, &about, config.comment_prefix(), !keeps_comments);

    session.audience.watcher.make_way();
    let file = message_file(&repo.env);
    let edited = template.message_in(&decode(&repo.env.editor()?.edit(&file, &template.text)?));
    let is_garbled = |sign: char| edited.contains(sign) && !message.contains(sign);
    if edited.is_empty() {
        Err(Failure::usage("The commit message is empty."))
    } else if is_garbled('\0') || is_garbled('\u{fffd}') {
        Err(Failure::usage(format!(
            "The message is not UTF-8 text. It is kept in {}.",
            file.display()
        )))
    } else {
        Ok(edited)
    }
}
