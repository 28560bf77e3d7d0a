//! Finding a repository, and starting git in it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use bstr::ByteSlice;

use super::branch_settings::BranchSettings;
use super::command::{Git, unexpected_output};
use super::config::Config;
use crate::model::{Code, Failure, Id, RepoPath, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32);

const OLDEST_GIT: Version = Version(2, 39);

impl Version {
    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        let mut numbers = line
            .to_str()
            .ok()?
            .strip_prefix("git version ")?
            .trim()
            .split('.')
            .map(str::parse);
        Some(Self(numbers.next()?.ok()?, numbers.next()?.ok()?))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0, self.1)
    }
}

/// Where a repository is, how it is configured, and which git works on it.
#[derive(Clone)]
pub struct Environment {
    /// The worktree's root; for a bare repository, the git directory.
    pub root: PathBuf,
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
    /// None where an empty `core.hooksPath` has switched hooks off.
    pub(super) hooks_dir: Option<PathBuf>,
    /// Where the call was made, from the root.
    pub prefix: RepoPath,
    pub is_bare: bool,
    pub is_shallow: bool,
    pub version: Version,
    pub config: Config,
    pub(super) branch_settings: BranchSettings,
    pub(super) objects_dir: PathBuf,
    pub(super) is_sha256: bool,
    /// Objects with a replace ref, which only git honours.
    pub(super) replaced: HashSet<Id>,
    /// The repository was named by `GIT_DIR`, so git may not find it from `root` alone.
    pub(super) named_by_environment: bool,
}

impl Environment {
    /// The repository that git would use in the current directory, or else the one that holds
    /// `dir`.
    pub(super) fn open(dir: Option<&Path>, branch_settings: BranchSettings) -> Result<Self> {
        let start = dir.unwrap_or(Path::new("."));
        if !start.is_dir() {
            return Err(Failure::new(
                Code::NotARepository,
                format!("{} is not a directory.", start.display()),
            ));
        }
        if start.is_relative() && std::env::current_dir().is_err() {
            let message = "The current folder has been deleted. Change to one in the repository, \
                or name it with -C (repo).";
            return Err(Failure::new(Code::NotARepository, message));
        }
        let git = || {
            branch_settings.pin(if dir.is_some() {
                Git::quiet(start).without_location()
            } else {
                Git::quiet(start)
            })
        };
        let version = git().arg("version").start()?;
        let config = git().args(["config", "--list", "-z"]).start()?;
        let layout = git()
            .args([
                "rev-parse",
                "--is-bare-repository",
                "--is-shallow-repository",
                "--show-object-format",
            ])
            // Git cannot make an empty `core.hooksPath` absolute.
            .args([
                "--git-path",
                "hooks",
                "--path-format=absolute",
                "--git-dir",
                "--git-common-dir",
                "--git-path",
                "objects",
            ])
            .args([
                "--symbolic",
                "--glob=refs/replace/*",
                "--show-toplevel",
                "--show-prefix",
            ])
            .output()?;
        let (version, config) = (version.wait()?, config.wait()?);
        let version = supported_version(&version.success()?)?;

        let lines: Vec<&[u8]> = layout.stdout.split_str("\n").collect();
        let [
            bare,
            shallow,
            format,
            hooks,
            git_dir,
            common_dir,
            objects,
            rest @ ..,
        ] = &lines[..]
        else {
            let said = layout.said();
            if !said.contains("not a git repository") {
                return Err(layout.failure());
            }
            let place = std::path::absolute(start).unwrap_or_else(|_| start.into());
            let message = format!(
                "{} is not in a git repository. Go to one, or name it with -C (repo).",
                place.display()
            );
            return Err(Failure::new(Code::NotARepository, message).fact("git_said", said));
        };
        let path = |line: &[u8]| line.to_path_lossy().into_owned();
        let (replaced, rest) = rest.split_at(
            rest.iter()
                .take_while(|line| line.starts_with(b"refs/replace/"))
                .count(),
        );
        let (prefix, root) = match rest {
            [root, prefix @ .., _] if layout.ok() => (prefix.join(&b'\n'), path(root)),
            _ if layout.said().contains("work tree") => (Vec::new(), path(git_dir)),
            _ => return Err(layout.failure()),
        };
        let is_whole = |line: &&[u8]| path(line).is_absolute();
        if ![*git_dir, *common_dir, *objects].iter().all(is_whole)
            || !(prefix.is_empty() || prefix.ends_with(b"/"))
        {
            let message = "The path of this repository holds a line break. Move it to a folder \
                whose name has none.";
            return Err(Failure::new(Code::InvalidPath, message));
        }
        let is_bare = !layout.ok();
        // Called from inside `.git`, as some hooks are.
        if is_bare && *bare == b"false" && root.ends_with(".git") && root != start {
            return Self::open(root.parent(), branch_settings);
        }
        let replaced = replaced
            .iter()
            .filter_map(|name| crate::model::Id::parse(name.strip_prefix(b"refs/replace/")?));
        let config = Config::parse(&config.success()?);
        let has_hooks = config.get("core.hookspath") != Some("");
        Ok(Self {
            branch_settings,
            objects_dir: path(objects),
            is_sha256: *format == b"sha256",
            replaced: replaced.collect(),
            root,
            git_dir: path(git_dir),
            common_dir: path(common_dir),
            hooks_dir: has_hooks.then(|| start.join(path(hooks))),
            prefix: RepoPath::new(prefix.strip_suffix(b"/").unwrap_or(&prefix)),
            is_bare,
            is_shallow: *shallow == b"true",
            version,
            config,
            named_by_environment: dir.is_none()
                && ["GIT_DIR", "GIT_WORK_TREE"]
                    .iter()
                    .any(|name| std::env::var_os(name).is_some()),
        })
    }

    /// The git directories of the repository's other worktrees.
    pub fn other_git_dirs(&self) -> Vec<PathBuf> {
        let linked = fs::read_dir(self.common_dir.join("worktrees"))
            .into_iter()
            .flatten()
            .flatten();
        let all = linked
            .map(|entry| entry.path())
            .chain([self.common_dir.clone()]);
        all.filter(|dir| *dir != self.git_dir).collect()
    }

    /// A git process whose output we parse.
    pub fn reading(&self) -> Git {
        self.located(Git::reading(&self.root))
    }

    pub(super) fn located(&self, git: Git) -> Git {
        let git = git.without_location();
        let git = if self.branch_settings.apply_in(&self.git_dir) {
            self.branch_settings.pin(git)
        } else {
            git
        };
        match (self.named_by_environment, self.is_bare) {
            (_, true) => git.env("GIT_DIR", &self.git_dir),
            (true, false) => git
                .env("GIT_DIR", &self.git_dir)
                .env("GIT_WORK_TREE", &self.root),
            (false, false) => git,
        }
    }
}

fn supported_version(line: &[u8]) -> Result<Version> {
    let version = Version::parse(line).ok_or_else(|| unexpected_output(line))?;
    if version < OLDEST_GIT {
        let message = format!(
            "This is git {version}, and {OLDEST_GIT} or later is needed. Put a newer git first on \
             PATH."
        );
        return Err(
            Failure::new(Code::GitTooOld, message).fact("git_said", line.trim().to_str_lossy())
        );
    }
    Ok(version)
}
