//! Finding a repository, and starting git in it.

#[cfg(test)]
mod tests;

use std::{
    fmt,
    path::{Path, PathBuf},
};

use bstr::ByteSlice;

use super::{
    Config,
    branch_settings::BranchSettings,
    command::{Git, unexpected_output},
    merge::MergeMemory,
    objects::Objects,
    seen::SeenMemory,
};
use crate::model::{Code, Failure, RepoPath, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32);

const OLDEST_GIT: Version = Version(2, 39);

impl Version {
    fn parse(line: &[u8]) -> Option<Self> {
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

/// One worktree of a repository, or a bare repository.
pub struct Repo {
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
    branch_settings: BranchSettings,
    pub(super) objects: Objects,
    pub(super) merges: MergeMemory,
    pub(super) seen: SeenMemory,
    /// The repository was named by `GIT_DIR`, so git may not find it from `root` alone.
    pub(super) named_by_environment: bool,
}

impl Repo {
    /// The repository that git would use in the current directory, or else the one that holds `dir`.
    pub fn open(dir: Option<&Path>) -> Result<Self> {
        let repo = Self::open_with(dir, BranchSettings::default())?;
        let branch_settings = BranchSettings::read(&repo)?;
        if branch_settings.apply_now(&repo) {
            Self::open_with(dir, branch_settings)
        } else {
            Ok(Self {
                branch_settings,
                ..repo
            })
        }
    }

    fn open_with(dir: Option<&Path>, branch_settings: BranchSettings) -> Result<Self> {
        let start = dir.unwrap_or(Path::new("."));
        if !start.is_dir() {
            return Err(Failure::new(
                Code::NotARepository,
                format!("{} is not a directory.", start.display()),
            ));
        }
        if start.is_relative() && std::env::current_dir().is_err() {
            let message = "The current folder has been deleted. Change to one in the repository, or name it with -C (repo).";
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
            let message = "The path of this repository holds a line break. Move it to a folder whose name has none.";
            return Err(Failure::new(Code::InvalidPath, message));
        }
        let is_bare = !layout.ok();
        // Called from inside `.git`, as some hooks are.
        if is_bare && *bare == b"false" && root.ends_with(".git") && root != start {
            return Self::open_with(root.parent(), branch_settings);
        }
        let replaced = replaced
            .iter()
            .filter_map(|name| crate::model::Id::parse(name.strip_prefix(b"refs/replace/")?));
        let config = Config::parse(&config.success()?);
        let has_hooks = config.get("core.hookspath") != Some("");
        Ok(Self {
            branch_settings,
            objects: Objects::open(path(objects), *format == b"sha256", replaced.collect())?,
            merges: MergeMemory::default(),
            seen: SeenMemory::default(),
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

    pub fn require_worktree(self) -> Result<Self> {
        if self.is_bare {
            let message = format!(
                "{} is a bare repository, and this needs a working tree. Use a clone, or add one with `git worktree add`.",
                self.root.display()
            );
            return Err(Failure::new(Code::NotARepository, message));
        }
        Ok(self)
    }

    /// A git process whose output we parse.
    pub(super) fn reading(&self) -> Git {
        self.located(Git::reading(&self.root))
    }

    /// A git process that may run the user's hooks. Its stdout and stderr arrive together, as `stderr`.
    pub(super) fn acting(&self) -> Git {
        self.located(Git::acting(&self.root))
    }

    /// Like `acting`, for a command that takes no paths. It runs in the caller's folder, which git then never deletes.
    pub(super) fn checking_out(&self) -> Git {
        let folder = self.prefix.under(&self.root);
        let is_there = folder
            .canonicalize()
            .is_ok_and(|real| real == folder && real.is_dir());
        if is_there {
            self.acting().in_dir(&folder)
        } else {
            self.acting()
        }
    }

    pub(super) fn located(&self, git: Git) -> Git {
        let git = git.without_location();
        let git = if self.branch_settings.apply_now(self) {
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
            "This is git {version}, and {OLDEST_GIT} or later is needed. Put a newer git first on PATH."
        );
        return Err(
            Failure::new(Code::GitTooOld, message).fact("git_said", line.trim().to_str_lossy())
        );
    }
    Ok(version)
}
