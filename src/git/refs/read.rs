//! Refs and revisions. Under reftable there are no files to read, so git always has the last word.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::definition::Refs;
use crate::git::nul::nul_fields;
use crate::model::{Call, Code, Failure, Id, Next, Result, ShellStep, VerbName};
use crate::system::is_same_place;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// None on an unborn branch.
    pub commit: Option<Id>,
    /// The full name of the checked-out branch; none when detached.
    pub branch: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Ref {
    pub name: String,
    pub id: Id,
    /// Where a symbolic ref points.
    pub target: Option<String>,
    /// The full name of a branch's upstream.
    pub upstream: Option<String>,
}

impl Ref {
    /// A symbolic ref is only another name for a branch.
    pub fn is_local_branch(&self) -> bool {
        self.name.starts_with("refs/heads/") && self.target.is_none()
    }
}

/// One part of a transaction. `None` means that the ref does not exist, before or after.
#[derive(Clone, Debug)]
pub struct RefUpdate {
    pub name: String,
    pub from: Option<Id>,
    pub to: Option<Id>,
}

impl Head {
    pub fn detached_at(commit: Id) -> Self {
        Self {
            commit: Some(commit),
            branch: None,
        }
    }
}

/// `main` for `refs/heads/main`, `origin/main` for `refs/remotes/origin/main`.
pub fn short_ref(name: &str) -> &str {
    ["refs/heads/", "refs/remotes/", "refs/tags/"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name)
}

/// Under a name that we had to repair, the backup and the verdict would be of some other branch.
fn branch_name(name: &[u8]) -> Result<String> {
    name.to_str().map(str::to_owned).map_err(|_| {
        let repaired = name.to_str_lossy().replace('\u{fffd}', "_");
        let message = format!(
            "The name of the branch {:?} is not UTF-8. Rename it.",
            name.as_bstr()
        );
        Failure::usage(message).next(Next::Shell(ShellStep::RenameBranchTo(
            short_ref(&repaired).into(),
        )))
    })
}

pub fn no_such_branch(name: &str) -> Failure {
    let message = format!("{name:?} is not a local branch. `git branch` lists them.");
    Failure::new(Code::UnknownRevision, message).fact("revision", name)
}

pub fn is_valid_ref(name: &str) -> bool {
    !name.contains('\0') && git2::Reference::is_valid_name(name)
}

impl Refs {
    /// The text of a loose ref, where refs are files. It saves a process; git is asked about
    /// whatever is not there.
    fn loose_ref(&self, dir: &std::path::Path, name: &str) -> Option<String> {
        self.refs_are_files()
            .then(|| std::fs::read_to_string(dir.join(name)).ok())
            .flatten()
    }

    pub(in crate::git) fn refs_are_files(&self) -> bool {
        self.env
            .config
            .get("extensions.refstorage")
            .is_none_or(|format| format == "files")
    }

    /// The tip of a branch, given by its full name, if that can be read without a process.
    pub(super) fn loose_branch(&self, name: &str) -> Option<Id> {
        if !name.starts_with("refs/heads/") || !is_valid_ref(name) {
            return None;
        }
        let tip = Id::parse(self.loose_ref(&self.env.common_dir, name)?)?;
        self.store.has_object(tip).then_some(tip)
    }

    /// `CHERRY_PICK_HEAD` and its like.
    pub fn pseudo_ref(&self, name: &str) -> Result<Option<Id>> {
        if self.refs_are_files() {
            Ok(self.loose_ref(&self.env.git_dir, name).and_then(Id::parse))
        } else {
            self.lookup(name)
        }
    }

    pub fn head(&self) -> Result<Head> {
        if let Some(text) = self.loose_ref(&self.env.git_dir, "HEAD") {
            let branch = text
                .strip_prefix("ref: ")
                .map(|name| name.trim_end().to_owned());
            let target = branch.as_ref().map_or(Some(text), |name| {
                self.loose_ref(&self.env.common_dir, name)
            });
            if let Some(commit) = target.and_then(Id::parse) {
                return Ok(Head {
                    commit: Some(commit),
                    branch,
                });
            }
        }
        let output = self
            .env
            .reading()
            .args(["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"])
            .output()?;
        let mut lines = output.stdout.lines();
        if let (true, Some(commit), Some(name)) =
            (output.ok(), lines.next().and_then(Id::parse), lines.next())
        {
            return Ok(Head {
                commit: Some(commit),
                branch: (name != b"HEAD").then(|| branch_name(name)).transpose()?,
            });
        }
        match self
            .env
            .reading()
            .args(["symbolic-ref", "--quiet", "HEAD"])
            .answer()?
        {
            Some(branch) if self.lookup("HEAD")?.is_none() => Ok(Head {
                commit: None,
                branch: Some(branch.trim_end().to_str_lossy().into_owned()),
            }),
            _ => Err(output.failure()),
        }
    }

    /// The ref whose commit the working files are of: the branch of `head`, or else `HEAD`. A bare
    /// repository has none.
    pub fn checked_out<'a>(&self, head: &'a Head) -> Option<&'a str> {
        (!self.env.is_bare).then(|| head.branch.as_deref().unwrap_or("HEAD"))
    }

    /// Refuses if HEAD is no longer what was `seen`.
    pub fn require_head(&self, seen: &Head) -> Result<()> {
        let now = self.head()?;
        if now == *seen {
            return Ok(());
        }
        let name = now.branch.as_deref().map_or("a detached HEAD", short_ref);
        let what = match now.commit {
            Some(commit) if now.branch == seen.branch => {
                format!(
                    "moved {} to {}",
                    now.branch.as_deref().map_or("HEAD", short_ref),
                    self.store.commit(commit)?
                )
            }
            _ => format!("checked out {name}"),
        };
        let message =
            format!("Another process or a hook has {what} meanwhile. That is left as it is.");
        Err(Failure::new(Code::HeadMoved, message)
            .fact("head", now.commit)
            .next(Call::new(VerbName::Status)))
    }

    /// Why a move of HEAD to `to` failed: that somebody has moved it elsewhere, or else `failure`.
    /// A git that was interrupted may have made the move all the same.
    pub fn explain_failed_move(&self, seen: &Head, to: Id, failure: Failure) -> Failure {
        let is_our_move = |head: Head| {
            head.commit == Some(to) && (head.branch.is_none() || head.branch == seen.branch)
        };
        if self.head().is_ok_and(is_our_move) {
            return failure;
        }
        self.require_head(seen).err().unwrap_or(failure)
    }

    /// The local branch that the caller has named, with or without `refs/heads/`.
    pub fn local_branch(&self, name: &str) -> Result<Ref> {
        let name = name.trim();
        let full = format!(
            "refs/heads/{}",
            name.strip_prefix("refs/heads/").unwrap_or(name)
        );
        let listed = if is_valid_ref(&full) {
            self.refs(&[&full])?
        } else {
            Vec::new()
        };
        listed
            .into_iter()
            .find(|known| known.name == full && known.is_local_branch())
            .ok_or_else(|| no_such_branch(name))
    }

    /// The refs at or below these names.
    pub fn refs(&self, prefixes: &[&str]) -> Result<Vec<Ref>> {
        self.begin_listing(prefixes)()
    }

    /// Has git list those refs while the caller does something else. Call the result to wait for
    /// them.
    pub fn begin_listing(&self, prefixes: &[&str]) -> impl FnOnce() -> Result<Vec<Ref>> + use<> {
        let format = "--format=%(objectname) %(refname) %(symref) %(upstream)";
        let listing = self
            .env
            .reading()
            .args(["for-each-ref", format, "--"])
            .args(prefixes)
            .run_in_background();
        let parse = |line: &[u8]| {
            let [id, name, target, upstream] =
                line.to_str().ok()?.split(' ').collect::<Vec<_>>()[..]
            else {
                return None;
            };
            let present = |text: &str| (!text.is_empty()).then(|| text.to_owned());
            Some(Ref {
                name: name.into(),
                id: Id::parse(id)?,
                target: present(target),
                upstream: present(upstream),
            })
        };
        move || Ok(listing.wait()?.lines().filter_map(parse).collect())
    }

    /// The branches that other worktrees have checked out or are rebasing, with each worktree's
    /// root.
    pub fn branches_elsewhere(&self) -> Result<Vec<(String, PathBuf)>> {
        if !self.env.common_dir.join("worktrees").exists() {
            return Ok(Vec::new());
        }
        let format = "--format=%(refname)%00%(worktreepath)%00";
        let output = self
            .env
            .reading()
            .args(["for-each-ref", format, "refs/heads"])
            .run()?;
        let (mut fields, mut found) = (nul_fields(&output), Vec::new());
        while let (Some(name), Some(root)) = (fields.next(), fields.next()) {
            if !root.is_empty() && !is_same_place(&root.to_path_lossy(), &self.env.root) {
                found.push((
                    name.trim().to_str_lossy().into_owned(),
                    root.to_path_lossy().into_owned(),
                ));
            }
        }
        for git_dir in self.env.other_git_dirs() {
            let read = |file| {
                std::fs::read_to_string(git_dir.join("rebase-merge").join(file)).unwrap_or_default()
            };
            let names = read("head-name") + &read("update-refs");
            // A linked worktree's git directory names the `.git` file in its root.
            let link = std::fs::read(git_dir.join("gitdir"))
                .map(|link| git_dir.join(link.trim_end().to_path_lossy()));
            let root = link
                .as_ref()
                .unwrap_or(&git_dir)
                .parent()
                .unwrap_or(&git_dir);
            found.extend(
                names
                    .lines()
                    .filter(|line| line.starts_with("refs/"))
                    .map(|name| (name.into(), root.into())),
            );
        }
        Ok(found)
    }
}
