//! Taking a scratch worktree from one commit to another.

use std::fs;
use std::path::{Path, PathBuf};

use super::clean::clean;
use super::plumbing::Plumbing;
use super::submodules;
use super::template::Template;
use super::times::FileTimes;
use crate::git::user::shell_in;
use crate::git::{Ran, Supervisor, remove_folder};
use crate::model::{Failure, Id, Result};

pub struct ScratchWorktree<'a> {
    template: &'a Template,
    root: PathBuf,
    git_dir: PathBuf,
}

impl<'a> ScratchWorktree<'a> {
    /// The one in `folder`, which may not be there yet.
    pub fn at(folder: &Path, template: &'a Template) -> Self {
        Self {
            template,
            root: folder.join("work"),
            git_dir: folder.join("git"),
        }
    }

    pub fn exists(&self) -> bool {
        self.root.is_dir() && self.git_dir.is_dir()
    }

    pub fn remove(&self) -> Result<()> {
        remove_folder(&self.git_dir)?;
        remove_folder(&self.root)
    }

    /// Leaves it as a fresh checkout of `commit` would be, but for the files that are ignored or
    /// kept. Only the files that differ are written, so a build redoes no more than it must.
    pub fn check_out(&self, commit: Id, supervisor: Supervisor) -> Result<()> {
        // A command may have changed these as well as any other file.
        self.template
            .link(&self.root, &self.git_dir, commit)
            .map_err(Failure::io("write to", &self.root))?;
        let plumbing = Plumbing {
            root: &self.root,
            supervisor,
        };
        let sha = commit.to_string();
        let times = FileTimes::before_checkout(plumbing, commit)?;
        plumbing.write(plumbing.git().args(["read-tree", "--reset", "-u", &sha]))?;
        if self.template.has_reftable {
            plumbing.write(
                plumbing
                    .git()
                    .args(["update-ref", "--no-deref", "HEAD", &sha]),
            )?;
        }
        times.tell_apart(plumbing)?;
        clean(plumbing, &fs::read(self.kept_list()).unwrap_or_default())?;
        submodules::update(plumbing, &self.template.user)
    }

    /// Has every later checkout leave the untracked files that are there now.
    pub fn keep_untracked(&self, supervisor: Supervisor) -> Result<()> {
        let plumbing = Plumbing {
            root: &self.root,
            supervisor,
        };
        let paths = plumbing
            .git()
            .args(["ls-files", "-z", "--others", "--directory"])
            .run()?;
        let list = self.kept_list();
        fs::write(&list, paths).map_err(Failure::io("write", &list))
    }

    /// Runs a command of the user's at its root.
    pub fn run(&self, command: &str, supervisor: Supervisor) -> Result<Ran> {
        supervisor.run(shell_in(&self.root, command, &[]), |_| {})
    }

    fn kept_list(&self) -> PathBuf {
        self.git_dir.join("kept-untracked")
    }
}
