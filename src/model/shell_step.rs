//! The plain commands that are offered for what no verb does, and the words of each.

use std::path::{Path, PathBuf};

use super::{Id, RepoPath};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ShellStep {
    // Looking.
    CompareSides {
        branch: String,
        other: Id,
    },
    GraphAgainst(Id),
    ListCommits(Vec<Id>),
    ListRefs(Vec<String>),
    ListRemotes,
    ListWorktrees,
    ShortStatus,
    ShowCurrentPatch,
    ShowFile {
        revision: String,
        path: RepoPath,
    },

    // HEAD and branches.
    CheckOutBranch(String),
    CheckOutTracking(String),
    /// Unless it `is_plain`, each new commit names its original, and stays even if it is empty.
    CherryPick {
        commits: Vec<Id>,
        is_plain: bool,
    },
    DetachAt(Id),
    DetachWorktree(PathBuf),
    ForceBranch {
        name: String,
        tip: Id,
    },
    Merge(Id),
    RenameBranchTo(String),
    ResetSoft(Id),
    /// A git command, in another worktree.
    InWorktree(PathBuf, Box<Self>),
    /// Our own `start`, for where a call cannot be made.
    Start {
        base: Id,
        onto: String,
    },
    /// Moves a ref only if it is still at `from`. None there means that it must not exist yet.
    UpdateRef {
        name: String,
        to: Option<Id>,
        from: Option<Id>,
    },

    // Remotes.
    PushNewBranch {
        remote: String,
        branch: String,
    },
    SetUpstream(String),
    Unshallow,

    // The index and the files.
    Add(Vec<RepoPath>),
    ApplyWithoutCommit(Id),
    ClearAssumeUnchanged(Vec<RepoPath>),
    ClearSkipWorktree(Vec<RepoPath>),
    CopyFile {
        from: RepoPath,
        to: RepoPath,
    },
    MoveFile {
        from: PathBuf,
        to: PathBuf,
    },
    Restore {
        source: Id,
        paths: Vec<RepoPath>,
    },
    Stash,
    UpdateSubmodules(Vec<RepoPath>),
}

impl ShellStep {
    /// The program and its arguments, unquoted. They are bytes, since a path need not be UTF-8.
    pub fn words(&self) -> Vec<Vec<u8>> {
        match self {
            Self::CompareSides { branch, other } => {
                let range = format!("{branch}...{other}");
                git(&["log", "--oneline", "--left-right", &range, "--"])
            }
            Self::GraphAgainst(tip) => git(&[
                "log",
                "--oneline",
                "--graph",
                &format!("HEAD...{tip}"),
                "--",
            ]),
            Self::ListCommits(commits) => git_with(
                &["log", "--no-walk", "--format=%H %s"],
                commits.iter().map(Id::to_string),
            ),
            Self::ListRefs(names) => git_with(&["for-each-ref"], names),
            Self::ListRemotes => git(&["remote", "--verbose"]),
            Self::ListWorktrees => git(&["worktree", "list"]),
            Self::ShortStatus => git(&["status", "--short"]),
            Self::ShowCurrentPatch => git(&["am", "--show-current-patch=diff"]),
            Self::ShowFile { revision, path } => git_with(
                &["show"],
                [[revision.as_bytes(), b":", path.bytes()].concat()],
            ),

            Self::CheckOutBranch(name) => git(&["checkout", name, "--"]),
            Self::CheckOutTracking(upstream) => git(&["checkout", "--track", upstream]),
            Self::CherryPick { commits, is_plain } => {
                let options = if *is_plain {
                    &[][..]
                } else {
                    &["-x", "--keep-redundant-commits"]
                };
                git_with(
                    &[&["cherry-pick"], options].concat(),
                    commits.iter().map(Id::to_string),
                )
            }
            Self::DetachAt(commit) => git(&["checkout", "--detach", &commit.to_string()]),
            Self::DetachWorktree(place) => {
                git_with(&["-C"], [bytes(place), b"checkout", b"--detach"])
            }
            Self::ForceBranch { name, tip } => git(&["branch", "--force", name, &tip.to_string()]),
            Self::Merge(tip) => git(&["merge", "--no-edit", &tip.to_string()]),
            Self::RenameBranchTo(name) => git(&["branch", "--move", "--", name]),
            Self::ResetSoft(commit) => git(&["reset", "--soft", &commit.to_string()]),
            Self::InWorktree(place, step) => git_with(
                &["-C"],
                [bytes(place).to_vec()]
                    .into_iter()
                    .chain(step.words().into_iter().skip(1)),
            ),
            Self::Start { base, onto } => git(&[
                "rebase-safe",
                "start",
                &base.to_string(),
                &format!("--onto={onto}"),
            ]),
            Self::UpdateRef { name, to, from } => git_with(
                &["update-ref", name],
                [to, from].map(|id| id.map(|id| id.to_string()).unwrap_or_default()),
            ),

            Self::PushNewBranch { remote, branch } => {
                let refspec = format!("{branch}:{branch}");
                git(&["push", "--set-upstream", "--", remote, &refspec])
            }
            Self::SetUpstream(upstream) => {
                git(&["branch", &format!("--set-upstream-to={upstream}")])
            }
            Self::Unshallow => git(&["fetch", "--unshallow"]),

            Self::Add(paths) => git_on(&["--literal-pathspecs", "add", "--force"], paths),
            Self::ApplyWithoutCommit(commit) => {
                git(&["cherry-pick", "--no-commit", &commit.to_string()])
            }
            Self::ClearAssumeUnchanged(paths) => {
                git_on(&["update-index", "--no-assume-unchanged"], paths)
            }
            Self::ClearSkipWorktree(paths) => {
                git_on(&["update-index", "--no-skip-worktree"], paths)
            }
            Self::CopyFile { from, to } => owned(&[b"cp", b"-p", b"--", from.bytes(), to.bytes()]),
            Self::MoveFile { from, to } => owned(&[b"mv", b"-n", bytes(from), bytes(to)]),
            Self::Restore { source, paths } => {
                let source = source.to_string();
                git_on(
                    &["--literal-pathspecs", "restore", "--source", &source],
                    paths,
                )
            }
            Self::Stash => git(&["stash"]),
            Self::UpdateSubmodules(paths) => {
                git_on(&["--literal-pathspecs", "submodule", "update"], paths)
            }
        }
    }
}

fn git(arguments: &[&str]) -> Vec<Vec<u8>> {
    ["git"]
        .iter()
        .chain(arguments)
        .map(|&word| word.into())
        .collect()
}

fn git_with(arguments: &[&str], rest: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<Vec<u8>> {
    let mut words = git(arguments);
    words.extend(rest.into_iter().map(|word| word.as_ref().to_vec()));
    words
}

/// The paths follow `--`, so that git takes none of them for an option.
fn git_on(arguments: &[&str], paths: &[RepoPath]) -> Vec<Vec<u8>> {
    git_with(
        &[arguments, &["--"]].concat(),
        paths.iter().map(RepoPath::bytes),
    )
}

fn owned(words: &[&[u8]]) -> Vec<Vec<u8>> {
    words.iter().map(|word| word.to_vec()).collect()
}

fn bytes(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}
