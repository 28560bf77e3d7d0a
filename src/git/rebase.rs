//! The git commands that move a rebase, or another operation, along.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
};

use bstr::ByteSlice;

use super::{
    Output, Repo, SequencerDir,
    command::{Git, LOCATION_VARIABLES, nul_fields, unexpected_output},
    worktree::nul_terminated,
};
use crate::model::{Commit, Id, Ident, RepoPath, Result};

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

impl Repo {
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
        self.scratch()?.folder().map(SequencerDir)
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

    /// The paths in the mails that `git am` has yet to apply. A mail that is encoded for transport gives none.
    pub fn paths_of_later_patches(&self) -> Result<Vec<RepoPath>> {
        let dir = self.apply_dir();
        let Some(current) = dir
            .text("next")
            .and_then(|next| next.trim().parse::<usize>().ok())
        else {
            return Ok(Vec::new());
        };
        let mails = (current.saturating_add(1)..)
            .map_while(|number| std::fs::read(dir.0.join(format!("{number:04}"))).ok());
        let mut paths = Vec::new();
        for mail in mails {
            let output = self
                .reading()
                .args(["apply", "--numstat", "-z"])
                .input(mail)
                .output()?;
            paths.extend(
                nul_fields(&output.stdout)
                    .filter_map(|record| record.splitn_str(3, "\t").nth(2))
                    .map(RepoPath::new),
            );
        }
        Ok(paths)
    }

    /// A commit that was made counts as a success, even if git was then killed in a hook.
    pub fn make_commit(&self, new: &NewCommit) -> Result<Output> {
        // Git will not amend while it believes that it is picking.
        if new.amend {
            self.set_pseudo_refs(&[("CHERRY_PICK_HEAD", None)])?;
        }
        let before = self.head()?.commit;
        let mut output = self.run_commit(new)?;
        if !output.ok() && self.head()?.commit != before {
            output.code = Some(0);
        }
        Ok(output)
    }

    fn run_commit(&self, new: &NewCommit) -> Result<Output> {
        let mut git = self.stepping("verbatim");
        // The reflog then reads as after `git rebase --continue`, and tells our commit from one made beside us.
        if self.sequencer_dir().has("onto") {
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
            self.sequencer_dir()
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
            (new.like.is_some() && !new.verify && self.sequencer_dir().has("ignore_date"))
                .then_some("--date=now"),
        )
        .output()
    }

    /// What a rebase that was begun by hand was told to do to the message and the committer date of each commit.
    fn with_options_of_the_rebase(&self, git: Git, like: &Commit) -> Git {
        let dir = self.sequencer_dir();
        let trailers = dir.text("trailer").unwrap_or_default();
        let git = git.args(self.rebase_signs_off().then_some("--signoff"));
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

    /// Whether a rebase that was begun by hand was told to add to every message.
    pub fn rebase_rewrites_messages(&self) -> bool {
        self.rebase_signs_off() || self.sequencer_dir().has("trailer")
    }

    fn rebase_signs_off(&self) -> bool {
        self.sequencer_dir().has("signoff")
            || self
                .apply_dir()
                .text("sign")
                .is_some_and(|signs| signs.trim() == "t")
    }

    /// Puts HEAD on the branch that it already agrees with, as git does last in a rebase. `how` is `finish` or `abort`.
    pub fn attach_head(&self, branch: &str, how: &str) -> Result<()> {
        let reason = format!("rebase ({how}): returning to {branch}");
        self.acting()
            .args(["symbolic-ref", "-m", &reason, "HEAD", branch])
            .run()
            .map(drop)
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
            .try_for_each(|name| super::remove_if_present(&self.git_dir.join(name)))
    }

    /// Git's lock files, of this worktree and of these refs. A killed git leaves them behind.
    pub fn lock_files<'a>(&self, refs: impl IntoIterator<Item = &'a str>) -> Vec<PathBuf> {
        let folders = [
            self.git_dir.clone(),
            self.sequencer_dir().0,
            self.git_dir.join("reftable"),
        ];
        let own = folders
            .into_iter()
            .flat_map(std::fs::read_dir)
            .flatten()
            .flatten()
            .map(|file| file.path());
        let shared = refs
            .into_iter()
            .chain(["packed-refs"])
            .map(|name| self.common_dir.join(format!("{name}.lock")));
        let is_gits = |path: &PathBuf| {
            path.extension() == Some("lock".as_ref()) && !path.ends_with("rebase-safe.lock")
        };
        Vec::from_iter(
            own.chain(shared)
                .filter(|path| is_gits(path) && path.exists())
                .collect::<BTreeSet<_>>(),
        )
    }

    /// Makes the index agree with `tree` at these paths.
    pub fn stage_from_tree(&self, tree: Id, paths: &[RepoPath]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let reset = [
            "reset",
            "--quiet",
            "--no-recurse-submodules",
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
            &tree.to_string(),
        ];
        self.reading()
            .args(reset)
            .input(nul_terminated(paths))
            .run()
            .map(drop)
    }

    /// Lets rerere forget a conflict that will get no answer.
    pub fn clear_rerere(&self) -> Result<()> {
        if self.git_dir.join("MERGE_RR").exists() {
            self.reading().args(["rerere", "clear"]).run()?;
        }
        Ok(())
    }

    pub fn committer(&self) -> Result<Ident> {
        let line = self.reading().args(["var", "GIT_COMMITTER_IDENT"]).line()?;
        Some(Ident::parse(&line))
            .filter(|ident| ident.to_string() == line)
            .ok_or_else(|| unexpected_output(line.as_bytes()))
    }

    pub fn has_hook(&self, name: &str) -> bool {
        let configured = |hook: &&str| {
            self.config
                .all(&format!("hook.{hook}.event"))
                .iter()
                .any(|event| event == name)
        };
        self.hooks_dir
            .as_ref()
            .is_some_and(|dir| is_executable(&dir.join(name)))
            || self
                .config
                .subsections("hook", "event")
                .iter()
                .any(configured)
    }

    /// The editor for a todo, as git chooses it: a shell command that takes the file as its argument.
    pub fn sequence_editor(&self) -> Result<String> {
        let chosen = std::env::var("GIT_SEQUENCE_EDITOR")
            .ok()
            .or(self.config.get("sequence.editor").map(str::to_owned));
        if let Some(editor) = chosen.or(std::env::var("GIT_EDITOR").ok()) {
            return Ok(editor);
        }
        let mut command = self.reading().args(["var", "GIT_EDITOR"]).into_command();
        let output = command
            .env_remove("GIT_EDITOR")
            .output()
            .map_err(super::command::cannot_run)?;
        Ok(
            Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
                .filter(|editor| !editor.is_empty())
                .unwrap_or("vi".into()),
        )
    }

    /// A command of the user's, at the worktree's root and in the user's own environment.
    pub fn shell(&self, script: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("sh");
        command.arg("-c").arg(script).current_dir(&self.root);
        for variable in LOCATION_VARIABLES {
            command.env_remove(variable);
        }
        if self.named_by_environment {
            command
                .env("GIT_DIR", &self.git_dir)
                .env("GIT_WORK_TREE", &self.root);
        }
        command
    }
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|file| {
        std::os::unix::fs::PermissionsExt::mode(&file.permissions()) & 0o111 != 0
    });
    #[cfg(not(unix))]
    path.is_file()
}
