//! The git commands that move a rebase, or another operation, along.

use super::lock::LockedRepo;
use crate::git::command::{Git, Output};
use crate::git::files::remove_if_present;
use crate::git::sequencer::SequencerDir;
use crate::model::{Commit, Id, Result};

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

/// Git runs this in place of an editor, with the todo's path as `$1`. It tells us that git has come this far, and
/// installs our files once we agree. If we do not, or have died, git gives up with nothing changed.
const INSTALL_STATE: &str =
    r#": >"$REBASE_SAFE_STATE"/.waiting && read -r _ && cp "$REBASE_SAFE_STATE"/* "${1%/*}"/ #"#;
const WAITING: &str = ".waiting";

/// One `git commit`. The message is never cleaned, so a line that starts with `#` survives.
#[derive(Default)]
pub struct NewCommit<'a> {
    pub amend: bool,
    /// The commit whose author it takes, and whose message unless `message` is given.
    pub like: Option<&'a Commit>,
    pub message: Option<&'a str>,
    /// Run `pre-commit` and `commit-msg`, as git does for a commit that the user makes.
    pub verify: bool,
}

impl LockedRepo {
    fn stepping(&self, cleanup: &str) -> Git {
        STEP_CONFIG
            .into_iter()
            .fold(self.checking_out(), Git::config)
            .config(format!("commit.cleanup={cleanup}"))
    }

    /// Begins a rebase that checks out `at` and takes its files, the todo among them, from `state`.
    /// `upstream` is only for the `pre-rebase` hook; none means `--root`.
    ///
    /// `last_look` is called after that hook, once git has read HEAD and before it writes anything. Its failure stops git.
    pub fn begin_rebase(
        &self,
        at: Id,
        upstream: Option<&str>,
        state: &SequencerDir,
        last_look: impl FnOnce() -> Result<()>,
    ) -> Result<Output> {
        let git = self
            .stepping("verbatim")
            .env("GIT_SEQUENCE_EDITOR", INSTALL_STATE)
            .env("REBASE_SAFE_STATE", &state.0);
        let git = git
            .args([
                "rebase",
                "--interactive",
                "--no-autosquash",
                "--no-autostash",
                "--no-update-refs",
                "--no-fork-point",
            ])
            .args([
                "--reapply-cherry-picks",
                "--onto",
                &at.to_string(),
                upstream.unwrap_or("--root"),
            ]);
        let mut running = git.input("\n").start()?;
        if running.runs_until(|| state.has(WAITING))
            && let Err(refusal) = last_look()
        {
            return running.wait_without_input().and(Err(refusal));
        }
        running.wait()
    }

    /// An empty folder in which to prepare that state.
    pub fn spare_sequencer_dir(&self) -> Result<SequencerDir> {
        self.store.scratch()?.folder().map(SequencerDir)
    }

    /// `git OPERATION --continue`, `--skip`, `--abort` or `--quit`. Where git would open an editor on a template,
    /// its comments have to be stripped.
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

    /// A commit that was made counts as a success, even if git was then killed in a hook.
    pub fn make_commit(&self, new: &NewCommit) -> Result<Output> {
        // Git will not amend while it believes that it is picking.
        if new.amend {
            self.set_pseudo_refs(&[("CHERRY_PICK_HEAD", None)])?;
        }
        let before = self.refs.head()?.commit;
        let mut output = self.run_commit(new)?;
        if !output.ok() && self.refs.head()?.commit != before {
            output.code = Some(0);
        }
        Ok(output)
    }

    fn run_commit(&self, new: &NewCommit) -> Result<Output> {
        let mut git = self.stepping("verbatim");
        // The reflog then reads as after `git rebase --continue`, and tells our commit from one made beside us.
        if self.env.sequencer_dir().has("onto") {
            git = git.env("GIT_REFLOG_ACTION", "rebase (continue)");
        }
        if new.message.is_some() {
            git = git.config("i18n.commitEncoding=UTF-8");
        }
        git = git.args([
            "commit",
            "--quiet",
            "--no-edit",
            "--allow-empty",
            "--allow-empty-message",
        ]);
        git = git
            .args(new.amend.then_some("--amend"))
            .args(if new.verify {
                &[][..]
            } else {
                &["--no-verify", "--no-post-rewrite"]
            });
        git = git.args(
            self.env
                .sequencer_dir()
                .text("gpg_sign_opt")
                .as_deref()
                .map(str::trim)
                .filter(|flag| flag.starts_with("-S")),
        );
        if let Some(like) = new.like.filter(|_| !new.verify) {
            git = self.with_options_of_the_rebase(git, like);
        }
        match (new.like, new.message) {
            (Some(like), None) => git.args(["--reuse-message", &like.id.to_string()]),
            (None, None) => git,
            (like, Some(message)) => {
                let author = like.map(|like| {
                    [
                        format!("--author={}", like.author.person()),
                        format!("--date={}", like.author.git_date()),
                    ]
                });
                git.args(author.into_iter().flatten())
                    .arg("--file=-")
                    .input(message)
            }
        }
        .args(
            (new.like.is_some() && !new.verify && self.env.sequencer_dir().has("ignore_date"))
                .then_some("--date=now"),
        )
        .output()
    }

    /// What a rebase that was begun by hand was told to do to the message and the committer date of each commit.
    fn with_options_of_the_rebase(&self, git: Git, like: &Commit) -> Git {
        let dir = self.env.sequencer_dir();
        let trailers = dir.text("trailer").unwrap_or_default();
        let git = git.args(self.env.rebase_signs_off().then_some("--signoff"));
        let git = git.args(
            trailers
                .lines()
                .map(|trailer| format!("--trailer={trailer}")),
        );
        match dir.has("cdate_is_adate") && !dir.has("ignore_date") {
            true => git.env("GIT_COMMITTER_DATE", like.author.git_date()),
            false => git,
        }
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
