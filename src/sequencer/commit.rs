//! Running `git commit`. This is the only place that can pass `--amend` in the user's repository.

use super::amendable::Amendable;
use super::file::StateFile;
use super::options::RebaseOptions;
use crate::git::{Git, Head, LockedRepo, ObjectKind, Output};
use crate::model::{Commit, Result};

/// One `git commit`. The message is never cleaned, so a line that starts with `#` survives.
#[derive(Default)]
pub struct NewCommit<'a> {
    /// The proof that HEAD may be replaced. Without one, the commit goes on top of HEAD.
    pub amends: Option<Amendable>,
    /// The commit whose author it takes, and whose message unless `message` is given.
    pub like: Option<&'a Commit>,
    pub message: Option<&'a str>,
    /// Run `pre-commit` and `commit-msg`, as git does for a commit that the user makes.
    pub verify: bool,
}

impl LockedRepo {
    /// A commit that was made counts as a success, even if git was then killed in a hook.
    pub fn make_commit(&self, new: &NewCommit) -> Result<Output> {
        let before = self.refs.head()?.commit;
        if let Some(proof) = new.amends {
            if before != Some(proof.commit()) {
                self.refs.require_head(&Head::detached_at(proof.commit()))?;
            }
            // Git will not amend while it believes that it is picking.
            self.set_pseudo_refs(&[("CHERRY_PICK_HEAD", None)])?;
        }
        let mut output = self.commit_command(new).output()?;
        if !output.ok() && self.refs.head()?.commit != before {
            output.code = Some(0);
        }
        Ok(output)
    }

    fn commit_command(&self, new: &NewCommit) -> Git {
        let options = RebaseOptions::read(&self.env);
        let mut git = self.stepping("verbatim");
        // The reflog then reads as after `git rebase --continue`, and tells our commit from one
        // made beside us.
        if self.env.sequencer_dir().has(StateFile::Onto) {
            git = git.env("GIT_REFLOG_ACTION", "rebase (continue)");
        }
        if new.message.is_some() {
            git = git.config("i18n.commitEncoding=UTF-8");
        }
        git = git
            .args([
                "commit",
                "--quiet",
                "--no-edit",
                "--allow-empty",
                "--allow-empty-message",
            ])
            .args(&options.gpg_sign);
        if new.amends.is_some() {
            git = git.arg("--amend");
        }
        if !new.verify {
            git = git.args(["--no-verify", "--no-post-rewrite"]);
        }
        git = match (new.like, new.message) {
            (None, None) => git,
            (Some(like), None) => git.args(["--reuse-message", &like.id.to_string()]),
            (None, Some(message)) => git.arg("--file=-").input(message),
            (Some(like), Some(message)) => git
                .arg(format!("--author={}", like.author.person()))
                .arg(format!("--date={}", like.author.git_date()))
                .arg("--file=-")
                .input(message),
        };
        match new.like {
            Some(like) if !new.verify => as_the_rebase_would(git, &options, like),
            _ => git,
        }
    }
}

/// Adds what a rebase that was begun by hand was told to do to the message and the dates of each
/// commit.
fn as_the_rebase_would(git: Git, options: &RebaseOptions, like: &Commit) -> Git {
    let trailers = options
        .trailers
        .iter()
        .map(|trailer| format!("--trailer={trailer}"));
    let git = git
        .args(options.signoff.then_some("--signoff"))
        .args(trailers);
    if options.ignore_date {
        git.arg("--date=now")
    } else if options.committer_date_is_author_date {
        git.env("GIT_COMMITTER_DATE", like.author.git_date())
    } else {
        git
    }
}

impl LockedRepo {
    /// Gives the commit of `proof` the `change-id` of its original, which git leaves out of a
    /// commit that it replays.
    pub fn restore_change_id(&self, proof: Amendable, original: &Commit) -> Result<()> {
        let made = self.store.commit(proof.commit())?;
        let (Some(change_id), None) = (&original.change_id, &made.change_id) else {
            return Ok(());
        };
        let mut new = self.store.with_change_id(made.id, change_id)?;
        if made.is_signed() {
            let flag = RebaseOptions::read(&self.env).gpg_sign.unwrap_or_default();
            new = self.store.sign(new, flag.strip_prefix("-S"))?;
        }
        self.keep(new, ObjectKind::Commit)?;
        self.refs.require_head(&Head::detached_at(made.id))?;
        self.move_head(
            Some(made.id),
            new,
            &format!("rebase (continue): {}", made.subject()),
        )
    }
}
