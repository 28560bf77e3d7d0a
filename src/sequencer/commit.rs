//! Running `git commit`. This is the only place that can pass `--amend` in the user's repository.

use super::amendable::Amendable;
use super::file::StateFile;
use super::options::RebaseOptions;
use crate::git::{Git, Head, LockedRepo, ObjectKind, Output};
use crate::model::Ident;
use crate::model::{Commit, Result};

/// One `git commit`. The message is never cleaned, so a line that starts with `#` survives.
#[derive(Default)]
pub struct NewCommit<'a> {
    /// The proof that HEAD may be replaced. Without one, the commit goes on top of HEAD.
    pub amends: Option<Amendable>,
    /// The commit whose author it takes, and whose message unless `message` is given.
    pub like: Option<&'a Commit>,
    /// Another name and address for the commit that is amended.
    pub author: Option<&'a Ident>,
    pub message: Option<&'a str>,
    /// Run `pre-commit` and `commit-msg`, as git does for a commit that the user makes.
    pub verify: bool,
    /// Its message is to get the sign-off and the trailers that the rebase adds. One that replays
    /// `like` always does.
    pub adds_trailers: bool,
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
        let mut output = self.commit_command(new)?.output()?;
        if !output.ok() && self.refs.head()?.commit != before {
            output.code = Some(0);
        }
        Ok(output)
    }

    fn commit_command(&self, new: &NewCommit) -> Result<Git> {
        let options = RebaseOptions::read(&self.env);
        let mut git = self.stepping("verbatim");
        if options.leave_trailers_to_us(&self.env) {
            // A step that is taken up again must not get them twice.
            git = git.config("trailer.ifExists=addIfDifferent");
        }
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
            .args(options.signing.flag());
        if new.amends.is_some() {
            git = git.arg("--amend").args(
                new.author
                    .map(|author| format!("--author={}", author.person())),
            );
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
        self.as_the_rebase_would(git, &options, new)
    }

    /// Adds what the rebase was told to do to the message and the dates of each commit.
    fn as_the_rebase_would(
        &self,
        mut git: Git,
        options: &RebaseOptions,
        new: &NewCommit,
    ) -> Result<Git> {
        let is_replay = new.like.is_some() && !new.verify;
        if is_replay || new.adds_trailers {
            git = git
                .args(options.signoff.then_some("--signoff"))
                .args(options.trailer_arguments());
        }
        if options.reset_author_date {
            let now = jiff::Timestamp::now()
                .to_zoned_datetime(jiff::tz::TimeZone::system())
                .strftime("@%s %z")
                .to_string();
            if options.committer_date_is_author_date {
                git = git.env("GIT_COMMITTER_DATE", &now);
            }
            return Ok(git.args(is_replay.then(|| format!("--date={now}"))));
        }
        let amended = new
            .amends
            .map(|proof| self.store.commit(proof.commit()))
            .transpose()?;
        Ok(match new.like.or(amended.as_deref()) {
            Some(model) if options.committer_date_is_author_date => {
                git.env("GIT_COMMITTER_DATE", model.author.git_date())
            }
            _ => git,
        })
    }

    /// Gives the commit of `proof` the `change-id` of its original, which git leaves out of a
    /// commit that it replays.
    pub fn restore_change_id(&self, proof: Amendable, original: &Commit) -> Result<()> {
        let made = self.store.commit(proof.commit())?;
        let (Some(change_id), None) = (&original.change_id, &made.change_id) else {
            return Ok(());
        };
        let mut new = self.store.with_change_id(made.id, change_id)?;
        if made.is_signed() {
            let signing = RebaseOptions::read(&self.env).signing;
            new = self.store.sign(new, signing.key(&self.env))?;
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
