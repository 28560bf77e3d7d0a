//! How each tool is given a case.

use std::process::Command;

use anyhow::Result;

use crate::{
    case::{Case, commit},
    options::Options,
    repo::{EMAIL, Repo, USER, output, said, text},
    score::{Outcome, score},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tool {
    Ours,
    GitAbsorb,
    Jj,
}

impl Tool {
    pub const ALL: [Self; 3] = [Self::Ours, Self::GitAbsorb, Self::Jj];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ours => "ours",
            Self::GitAbsorb => "git-absorb",
            Self::Jj => "jj",
        }
    }

    /// The outcome, and what the tool printed.
    pub fn attempt(self, repo: &Repo, case: &Case, options: &Options) -> Result<(Outcome, String)> {
        match self {
            Self::Ours => ours(repo, case, options),
            Self::GitAbsorb => git_absorb(repo, case),
            Self::Jj => jj(repo, case),
        }
    }
}

pub fn our_command(repo: &Repo, base: &str, options: &Options) -> Result<Command> {
    let mut command = repo.command(options.binary()?);
    command.args(["absorb", "--base", base]);
    Ok(command)
}

/// With `--base`, git-absorb lifts its limit of ten commits.
pub fn git_absorb_command(repo: &Repo, base: &str) -> Command {
    let mut command = repo.command("git-absorb");
    command.args(["--and-rebase", "--base", base]);
    command
}

fn ours(repo: &Repo, case: &Case, options: &Options) -> Result<(Outcome, String)> {
    case.stage(repo)?;
    let ran = output(our_command(repo, &case.base, options)?.arg("--json"))?;
    if !matches!(ran.status.code(), Some(0 | 1)) {
        return Ok((Outcome::Failed, format!("{}: {}", ran.status, said(&ran))));
    }
    checked_out(repo, case, said(&ran))
}

fn git_absorb(repo: &Repo, case: &Case) -> Result<(Outcome, String)> {
    case.stage(repo)?;
    let ran = output(&mut git_absorb_command(repo, &case.base))?;
    if !ran.status.success() && !is_stopped(repo) {
        return Ok((Outcome::Failed, said(&ran)));
    }
    // Git stops when a fixup empties its commit. That says nothing of the routing, so the rebase is
    // carried on as its user would.
    for _ in &case.commits {
        if !is_stopped(repo) || has_conflicts(repo)? {
            break;
        }
        repo.git(&["commit", "--amend", "--allow-empty", "--no-edit"])?;
        repo.try_git(&["rebase", "--continue"])?;
    }
    checked_out(repo, case, said(&ran))
}

fn is_stopped(repo: &Repo) -> bool {
    repo.dir.join(".git/rebase-merge").exists()
}

fn has_conflicts(repo: &Repo) -> Result<bool> {
    Ok(!repo.git(&["ls-files", "--unmerged"])?.is_empty())
}

/// Scores a tool that worked on the checked-out branch. What it did not place must still be in the
/// working tree.
fn checked_out(repo: &Repo, case: &Case, said: String) -> Result<(Outcome, String)> {
    if has_conflicts(repo)? {
        return Ok((Outcome::Conflicts, said));
    }
    if is_stopped(repo) {
        return Ok((Outcome::Failed, format!("the rebase has not ended: {said}")));
    }
    repo.git(&["add", "--all", "--force"])?;
    if repo.git(&["write-tree"])? != case.staged {
        return Ok((
            Outcome::Failed,
            format!("the working tree has changed: {said}"),
        ));
    }
    Ok((score(repo, case, "topic")?, said))
}

/// Jj has no index, so the change is a commit on top of the branch. It works in a repository of its
/// own that checks nothing out, which is far quicker and routes alike.
fn jj(repo: &Repo, case: &Case) -> Result<(Outcome, String)> {
    let staged = commit(
        repo,
        &case.staged,
        Some(case.tip()),
        "Staged",
        case.commits.len() + 1,
    )?;
    let repo = Repo::borrowing(&repo.dir, None)?;
    let jj = |arguments: &[&str]| {
        let mut command = repo.command("jj");
        command
            .current_dir(repo.home.path())
            .env("JJ_USER", USER)
            .env("JJ_EMAIL", EMAIL)
            .args(arguments);
        command
    };
    let in_store =
        |arguments: &[&str]| jj(&[&["-R", "jj", "--ignore-working-copy"], arguments].concat());
    let ids = |revisions| {
        text(&mut in_store(&[
            "log",
            "--no-graph",
            "-T",
            "commit_id",
            "-r",
            revisions,
        ]))
    };
    text(&mut jj(&["git", "init", "--git-repo", "repo", "jj"]))?;
    repo.git(&["branch", "staged", &staged])?;
    text(&mut in_store(&["git", "import"]))?;
    let range = format!("{}..staged-", case.base);
    let ran = output(&mut in_store(&[
        "absorb", "--from", "staged", "--into", &range,
    ]))?;
    let outcome = if !ran.status.success() {
        Outcome::Failed
    } else if ids("conflicts() & ::staged")?.is_empty() {
        score(&repo, case, &ids("staged-")?)?
    } else {
        Outcome::Conflicts
    };
    Ok((outcome, said(&ran)))
}
