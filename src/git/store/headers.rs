//! The headers that a commit gets after it is written: its `change-id` and its signature.

use std::fs;

use bstr::ByteSlice;

use super::definition::Store;
use super::objects::ObjectKind;
use crate::git::command::{Git, unexpected_output};
use crate::model::{Commit, Failure, Id, Ident, Result};

impl Store {
    /// The same commit with this `change-id`. A signature would no longer fit, and is left out.
    pub fn with_change_id(&self, commit: Id, change_id: &str) -> Result<Id> {
        let raw = self.read_object(commit, ObjectKind::Commit)?;
        let (headers, message) = raw.split_once_str("\n\n").unwrap_or((&raw, b""));
        let (mut kept, mut is_left_out) = (Vec::new(), false);
        for line in headers.split_str("\n").filter(|line| !line.is_empty()) {
            // A line that begins with a space continues the header above it.
            if !line.starts_with(b" ") {
                is_left_out = line.starts_with(b"gpgsig") || line.starts_with(b"change-id ");
            }
            if !is_left_out {
                kept.extend([line, b"\n"]);
            }
        }
        self.write(
            ObjectKind::Commit,
            &[
                &kept.concat()[..],
                format!("change-id {change_id}\n\n").as_bytes(),
                message,
            ]
            .concat(),
        )
    }

    /// The same commit, signed by git as the user has set that up. `key` takes the place of
    /// `user.signingKey`.
    pub fn sign(&self, commit: Id, key: Option<&str>) -> Result<Id> {
        let commit = self.commit(commit)?;
        let flag = format!("-S{}", key.unwrap_or_default());
        if commit.change_id.is_some() || !commit.extra_headers.is_empty() {
            return self.sign_by_amending(&commit, &flag);
        }
        let git = with_ident(
            with_ident(self.thinking()?, "AUTHOR", &commit.author),
            "COMMITTER",
            &commit.committer,
        );
        let parents = commit
            .parents
            .iter()
            .flat_map(|parent| ["-p".into(), parent.to_string()]);
        git.config("i18n.commitEncoding=UTF-8")
            .args(["commit-tree", &flag, &commit.tree.to_string()])
            .args(parents)
            .input(&*commit.message)
            .id()
    }

    /// Only `git commit --amend` signs a commit with its other headers. It runs in an empty
    /// repository of its own, with no hook and no setting of the user's but those for signing.
    fn sign_by_amending(&self, commit: &Commit, flag: &str) -> Result<Id> {
        let (git_dir, worktree) = (self.spare_folder()?, self.spare_folder()?);
        let head = git_dir.join("HEAD");
        let config = self.scratch()?.git_dir().join("config");
        fs::create_dir(git_dir.join("refs"))
            .and_then(|()| fs::copy(config, git_dir.join("config")))
            .and_then(|_| fs::write(&head, format!("{}\n", commit.id)))
            .map_err(Failure::io("write to", &git_dir))?;
        let git = self
            .in_scratch()?
            .in_dir(&worktree)
            .env("GIT_DIR", &git_dir)
            .env("GIT_WORK_TREE", &worktree)
            .env("GIT_CONFIG_GLOBAL", git_dir.join("none"))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        let mut settings = self.env.config.settings_in(&["gpg", "user", "i18n"]);
        settings.extend(["core.bare=false", "maintenance.auto=false"].map(String::from));
        let git = settings
            .into_iter()
            .fold(with_ident(git, "COMMITTER", &commit.committer), Git::config);
        git.args([
            "commit",
            flag,
            "--amend",
            "--only",
            "--quiet",
            "--no-edit",
            "--no-verify",
            "--cleanup=verbatim",
            "--allow-empty",
            "--allow-empty-message",
        ])
        .run()?;
        let signed = fs::read(&head).map_err(Failure::io("read", &head))?;
        Id::parse(&signed).ok_or_else(|| unexpected_output(&signed))
    }
}

fn with_ident(git: Git, role: &str, who: &Ident) -> Git {
    git.env(&format!("GIT_{role}_NAME"), &who.name)
        .env(&format!("GIT_{role}_EMAIL"), &who.email)
        .env(&format!("GIT_{role}_DATE"), who.git_date())
}
