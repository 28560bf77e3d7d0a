//! Making one commit with `git commit`: on the HEAD that was seen, and with a word on whatever a
//! hook changed.

use super::meanwhile::Watch;
use crate::git::{Head, LocalChanges, LockedRepo, Output, Repo};
use crate::model::{Commit, Id, Remarks, RepoPath, Result, Warning};
use crate::sequencer::{NewCommit, RebaseOptions};
use crate::text;
use crate::todo::tidy_message;

const COMMIT_HOOKS: [&str; 5] = [
    "pre-commit",
    "prepare-commit-msg",
    "commit-msg",
    "post-commit",
    "post-rewrite",
];

pub fn commit(
    repo: &LockedRepo,
    seen: &Head,
    new: &NewCommit,
    remarks: &mut Remarks,
) -> Result<Output> {
    let expected = Expected::before(repo, &COMMIT_HOOKS, seen.commit)?;
    let watch = Watch::begin(&repo.refs, seen)?;
    let output = repo.make_commit(new)?;
    watch.end(repo, remarks)?;
    if let (Some(expected), Some(made), true) = (expected, repo.refs.head()?.commit, output.ok()) {
        let amended = new
            .amends
            .map(|proof| repo.store.commit(proof.commit()))
            .transpose()?;
        let kept = new
            .like
            .or(amended.as_deref())
            .map(|commit| &*commit.message);
        let message = if RebaseOptions::read(&repo.env).rewrite_messages() {
            None
        } else {
            new.message.or(kept)
        };
        expected.report(repo, &*repo.store.commit(made)?, message, remarks)?;
    }
    Ok(output)
}

/// What git is about to commit, unless a hook changes it.
pub struct Expected {
    tree: Id,
    unstaged: Vec<RepoPath>,
}

impl Expected {
    /// None where none of these hooks is installed.
    pub fn before(repo: &Repo, hooks: &[&str], head: Option<Id>) -> Result<Option<Self>> {
        if !hooks.iter().any(|hook| repo.env.has_hook(hook)) {
            return Ok(None);
        }
        Ok(Some(Self {
            tree: repo.worktree.staged_tree(head)?,
            unstaged: repo.worktree.local_changes()?.unstaged,
        }))
    }

    pub fn report(
        &self,
        repo: &Repo,
        made: &Commit,
        message: Option<&str>,
        remarks: &mut Remarks,
    ) -> Result<()> {
        let changed = repo.store.diff_trees(self.tree, made.tree)?;
        if !changed.is_empty() {
            remarks.warn(Warning::HookChangedCommit {
                commit: made.to_ref(),
                paths: changed.iter().map(|change| change.path.clone()).collect(),
            });
        }
        let LocalChanges {
            unstaged: mut edited,
            unmerged,
            ..
        } = repo.worktree.local_changes()?;
        edited.retain(|path| !self.unstaged.contains(path) && !unmerged.contains(path));
        report_files(&edited, remarks);
        message.inspect(|message| report_message(made, message, remarks));
        Ok(())
    }
}

/// `edited` are working files that have changed while only git and its hooks were at work.
pub fn report_files(edited: &[RepoPath], remarks: &mut Remarks) {
    if !edited.is_empty() {
        remarks.warn(Warning::HookChangedFiles(edited.to_vec()));
    }
}

/// Warns if a commit that was made with hooks has another message than it was given.
pub fn report_message(made: &Commit, given: &str, remarks: &mut Remarks) {
    let (given, actual) = (tidy_message(given), tidy_message(&made.message));
    if given != actual {
        remarks.warn(Warning::HookChangedMessage {
            commit: made.to_ref(),
            excerpt: text::changed_lines_in_words(&given, &actual),
        });
    }
}
