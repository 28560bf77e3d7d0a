//! Running the `commit-msg` hook for a commit that is made in memory.

use std::fs;

use super::message_editor::message_file;
use crate::git::LockedRepo;
use crate::model::{Code, Failure, Result};
use crate::system::with_slashes;
use crate::todo::{decode, tidy_message};

/// The message as the `commit-msg` hook leaves it.
pub fn through_commit_msg_hook(repo: &LockedRepo, message: &str) -> Result<String> {
    if !repo.env.has_hook("commit-msg") {
        return Ok(message.into());
    }
    let file = message_file(&repo.env);
    fs::write(&file, message).map_err(Failure::io("write", &file))?;
    let output = repo.run_hook("commit-msg", &[&with_slashes(&file).to_string_lossy()])?;
    if let Some(said) = output
        .filter(|output| !output.ok())
        .map(|output| output.said())
    {
        let message = format!(
            "The commit-msg hook refused a message, so nothing was changed. It is kept in \
             {}. {said}",
            file.display()
        );
        return Err(Failure::new(Code::GitFailed, message.trim_end()).fact("git_said", said));
    }
    let edited = decode(&fs::read(&file).map_err(Failure::io("read", &file))?);
    match tidy_message(&edited) {
        _ if edited == message => Ok(edited),
        tidy if tidy.is_empty() || tidy.contains('\0') => Err(Failure::new(
            Code::GitFailed,
            "The commit-msg hook left a message empty, or with a NUL in it, so nothing \
             was changed.",
        )),
        tidy => Ok(tidy),
    }
}
