//! Which hooks the user has.
//!
//! Husky installs a stub for every hook, whether or not the user has written one, and Git LFS
//! installs hooks of its own. Those are told apart by their exact text, so a file that anybody has
//! added to counts as a real hook.

use std::fs;
use std::path::{Path, PathBuf};

use super::environment::Environment;
use super::guard_hooks::GuardHook;
use crate::model::RepoPath;
use crate::system::{System, is_executable};

/// The one line of a stub of husky 9, after `#!`. It runs the script of the hook's name in the
/// folder above.
const HUSKY_STUBS: [&str; 2] = [r#". "$(dirname "$0")/h""#, r#". "${0%/*}/h""#];
/// The line with which husky's shared script, `h`, ends a hook that has no script.
const HUSKY_IDLES: &str = r#"[ ! -f "$s" ] && exit 0"#;
const LFS_IS_INSTALLED: &str = "command -v git-lfs >/dev/null 2>&1 || {";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hook {
    Absent,
    /// A stub of husky's, which does nothing unless a checkout brings this script.
    IdleStub {
        script: RepoPath,
    },
    /// It only calls Git LFS.
    OnlyLfs,
    Active,
}

impl Environment {
    /// Whether running this hook now would do anything.
    pub fn has_hook(&self, name: &str) -> bool {
        matches!(self.hook(name), Hook::OnlyLfs | Hook::Active)
    }

    pub fn hook(&self, name: &str) -> Hook {
        let is_for_it = |hook: &&str| {
            self.config
                .all(&format!("hook.{hook}.event"))
                .iter()
                .any(|event| event == name)
        };
        if self
            .config
            .subsections("hook", "event")
            .iter()
            .any(is_for_it)
        {
            return Hook::Active;
        }
        let Some(file) = self.hook_file(name) else {
            return Hook::Absent;
        };
        let text = fs::read_to_string(&file).unwrap_or_default();
        // Our own guards do nothing under us.
        if GuardHook::all().any(|own| own.name() == name && own.text() == text) {
            return Hook::Absent;
        }
        let lines: Vec<&str> = text
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        let calls_lfs = format!(r#"git lfs {name} "$@""#);
        match lines[..] {
            [shell, _, ..] if !shell.starts_with("#!") => Hook::Active,
            [_, stub] if HUSKY_STUBS.contains(&stub) => {
                match self.missing_husky_script(&file, name) {
                    Some(script) => Hook::IdleStub { script },
                    None => Hook::Active,
                }
            }
            [_, check, call]
                if check.starts_with(LFS_IS_INSTALLED)
                    && check.ends_with('}')
                    && call == calls_lfs =>
            {
                Hook::OnlyLfs
            }
            _ => Hook::Active,
        }
    }

    pub(super) fn hook_file(&self, name: &str) -> Option<PathBuf> {
        let folder = self.hooks_dir.as_ref()?;
        let names = System::THIS.hook_names(name).into_iter();
        names
            .map(|name| folder.join(name))
            .find(|file| is_executable(file))
    }

    /// The script that a stub looks for, if it is not there and would be in this worktree.
    fn missing_husky_script(&self, stub: &Path, name: &str) -> Option<RepoPath> {
        let folder = self.config.get("core.hookspath")?.strip_suffix("/_")?;
        let is_plain = |part: &str| !matches!(part, "" | "." | ".." | "~");
        let script = RepoPath::new(folder.as_bytes()).join(name.as_bytes());
        let shared = fs::read_to_string(stub.with_file_name("h")).ok()?;
        let is_idle = folder.split('/').all(is_plain)
            && shared.lines().any(|line| line == HUSKY_IDLES)
            && !script.under(&self.root).exists();
        is_idle.then_some(script)
    }
}
