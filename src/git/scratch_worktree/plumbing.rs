//! Git's commands in a scratch worktree, or in a submodule of one.

use std::path::Path;

use crate::git::{Git, Supervisor};
use crate::model::{Code, Failure, Result};

#[derive(Clone, Copy)]
pub(super) struct Plumbing<'a> {
    pub root: &'a Path,
    pub supervisor: Supervisor<'a>,
}

impl Plumbing<'_> {
    /// Git is told where it works, so that no setting and no folder above can lead it elsewhere. It
    /// runs none of the user's hooks, and starts no daemon.
    pub fn git(&self) -> Git {
        let mut no_hooks = std::ffi::OsString::from("core.hooksPath=");
        no_hooks.push(self.root.join(".git/no-hooks"));
        Git::reading(self.root)
            .without_location()
            .env("GIT_DIR", self.root.join(".git"))
            .env("GIT_WORK_TREE", self.root)
            .config(no_hooks)
            .config("core.fsmonitor=false")
            .config("core.logAllRefUpdates=false")
            .config("submodule.recurse=false")
    }

    /// Runs a command that writes. Like the user's command, it can be interrupted, and it does not
    /// outlive us.
    pub fn write(&self, git: Git) -> Result<()> {
        let ran = self.supervisor.run(git.into_command(), |_| {})?;
        if ran.ok() {
            return Ok(());
        }
        let said = ran.output.trim();
        Err(Failure::new(Code::GitFailed, said).fact("git_said", said))
    }
}
