//! The git commands that move a rebase, or another operation, along.

use super::dir::SequencerDir;
use super::file::StateFile;
use super::options::RebaseOptions;
use crate::git::{Git, LockedRepo, Output, remove_if_present};
use crate::model::{Id, Result};
use crate::system::with_slashes;

/// Settings that would make git's steps differ from our plan, or from `git merge-tree`.
const STEP_CONFIG: [&str; 9] = [
    "rebase.abbreviateCommands=false",
    "rebase.instructionFormat=%s",
    "rebase.missingCommitsCheck=ignore",
    "rebase.rebaseMerges=false",
    "rebase.stat=false",
    "rerere.autoUpdate=false",
    "diff.algorithm=histogram",
    "submodule.recurse=false",
    "color.ui=never",
];

/// Git runs this in place of an editor, with the todo's path as `$1`. It tells us that git has come
/// this far, and installs our files once we agree. If we do not, or have died, git gives up with
/// nothing changed.
const INSTALL_STATE: &str =
    r#": >"$REBASE_SAFE_STATE"/.waiting && read -r _ && cp "$REBASE_SAFE_STATE"/* "${1%/*}"/ #"#;

impl LockedRepo {
    pub(super) fn stepping(&self, cleanup: &str) -> Git {
        let is_unsigned = self.env.sequencer_dir().has(StateFile::NoGpgSign);
        STEP_CONFIG
            .into_iter()
            .chain(is_unsigned.then_some("commit.gpgSign=false"))
            .fold(self.checking_out(), Git::config)
            .config(format!("commit.cleanup={cleanup}"))
    }

    /// Begins a rebase that checks out `at` and takes its files, the todo among them, from `state`.
    /// `upstream` is only for the `pre-rebase` hook; none means `--root`.
    ///
    /// `last_look` is called after that hook, once git has read HEAD and before it writes anything.
    /// Its failure stops git.
    pub(super) fn begin_rebase(
        &self,
        at: Id,
        upstream: Option<&str>,
        options: &RebaseOptions,
        state: &SequencerDir,
        last_look: impl FnOnce() -> Result<()>,
    ) -> Result<Output> {
        let git = self
            .stepping("verbatim")
            .env("GIT_SEQUENCE_EDITOR", INSTALL_STATE)
            .env("REBASE_SAFE_STATE", &*with_slashes(&state.0));
        let git = git
            .args([
                "rebase",
                "--interactive",
                "--no-autosquash",
                "--no-autostash",
                "--no-update-refs",
                "--no-fork-point",
            ])
            .args(options.arguments(&self.env))
            .args([
                "--reapply-cherry-picks",
                "--onto",
                &at.to_string(),
                upstream.unwrap_or("--root"),
            ]);
        let mut running = git.input("\n").start()?;
        if running.runs_until(|| state.has(StateFile::Waiting))
            && let Err(refusal) = last_look()
        {
            return running.wait_without_input().and(Err(refusal));
        }
        running.wait()
    }

    /// `git OPERATION --continue`, `--skip`, `--abort` or `--quit`. Where git would open an editor
    /// on a template, its comments have to be stripped.
    pub fn step_operation(
        &self,
        operation: &str,
        flag: &str,
        strips_comments: bool,
    ) -> Result<Output> {
        self.stepping(if strips_comments { "strip" } else { "verbatim" })
            .args([operation, flag])
            .output()
    }

    /// Forgets the merge, pick or revert that the index held, as `git reset` does.
    pub fn clear_merge_state(&self) -> Result<()> {
        self.set_pseudo_refs(&[
            ("CHERRY_PICK_HEAD", None),
            ("REVERT_HEAD", None),
            ("AUTO_MERGE", None),
        ])?;
        let files = ["MERGE_HEAD", "MERGE_MODE", "MERGE_MSG", "SQUASH_MSG"];
        files
            .iter()
            .try_for_each(|name| remove_if_present(&self.env.git_dir.join(name)))
    }

    /// Lets rerere forget a conflict that will get no answer.
    pub fn clear_rerere(&self) -> Result<()> {
        if self.env.git_dir.join("MERGE_RR").exists() {
            self.env.reading().args(["rerere", "clear"]).run()?;
        }
        Ok(())
    }
}
