//! The hooks that `setup --hooks` installs: their texts, and putting one in place or taking it
//! away.
//!
//! A file is ours only if it has exactly one of these texts. So a text that has been released must
//! still be known here after it changes.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::environment::Environment;
use super::files::remove_if_present;
use crate::model::{Failure, Result};
use crate::system::{self, System};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuardHook {
    /// It guards commits, and takes the verdict as a rebase moves its branch.
    ReferenceTransaction,
    /// The same, while it is in place only for the time of a rebase or a conflict.
    Armed,
    /// The hook of this name puts `Armed` in place.
    Arming(&'static str),
    PostRewrite,
    PrePush,
}

impl GuardHook {
    /// Git runs one of these before any commit at a conflict, and before the end of any rebase.
    pub const ARMING: [Self; 3] = [
        Self::Arming("post-checkout"),
        Self::Arming("prepare-commit-msg"),
        Self::Arming("pre-applypatch"),
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        Self::ARMING.into_iter().chain([
            Self::ReferenceTransaction,
            Self::Armed,
            Self::PostRewrite,
            Self::PrePush,
        ])
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::ReferenceTransaction | Self::Armed => "reference-transaction",
            Self::Arming(name) => name,
            Self::PostRewrite => "post-rewrite",
            Self::PrePush => "pre-push",
        }
    }

    pub fn text(self) -> String {
        let (transaction, with_input) = (
            include_str!("reference-transaction.sh"),
            include_str!("with-input.sh"),
        );
        let parts: &[&str] = match self {
            Self::ReferenceTransaction => &[transaction, with_input],
            Self::Armed => &[transaction, with_input, include_str!("disarm.sh")],
            Self::Arming(_) => &[include_str!("arm.sh")],
            Self::PostRewrite => &[include_str!("post-rewrite.sh"), with_input],
            Self::PrePush => &[include_str!("pre-push.sh"), with_input],
        };
        [&[include_str!("header.sh")], parts].concat().join("\n")
    }

    pub fn is_in(self, folder: &Path) -> bool {
        fs::read(folder.join(self.name())).is_ok_and(|bytes| bytes == self.text().as_bytes())
    }

    /// What has its name in `folder`. On Windows that may be `NAME.exe`, which a file `NAME` would
    /// hide from git.
    pub fn occupant_in(self, folder: &Path) -> Option<PathBuf> {
        let names = System::THIS.hook_names(self.name()).into_iter();
        names
            .map(|name| folder.join(name))
            .find(|file| file.symlink_metadata().is_ok())
    }

    /// Writes it into `folder`, unless anything has its name there. Returns whether it did.
    pub fn put_in(self, folder: &Path) -> Result<bool> {
        let path = folder.join(self.name());
        if self.occupant_in(folder).is_some() {
            return Ok(false);
        }
        let written = system::new_script(folder).and_then(|mut file| {
            file.write_all(self.text().as_bytes())?;
            // It is closed first, since a file that is open for writing cannot be run.
            Ok(file.into_temp_path().persist_noclobber(&path)?)
        });
        match written {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            written => written.map(|()| true).map_err(Failure::io("write", &path)),
        }
    }

    /// Removes it from `folder`, if it is there as we wrote it. Returns whether it was.
    pub fn take_from(self, folder: &Path) -> Result<bool> {
        if !self.is_in(folder) {
            return Ok(false);
        }
        remove_if_present(&folder.join(self.name())).map(|()| true)
    }
}

impl Environment {
    /// Where git looks for hooks. None where an empty `core.hooksPath` has switched them off.
    pub fn hooks_folder(&self) -> Option<PathBuf> {
        std::path::absolute(self.hooks_dir.as_ref()?).ok()
    }

    /// Puts the `reference-transaction` hook in place, if the guards are installed and it is not.
    pub fn arm_guards(&self) -> Result<()> {
        match &self.hooks_dir {
            Some(folder)
                if GuardHook::ARMING.iter().any(|hook| hook.is_in(folder))
                    && !GuardHook::Armed.is_in(folder) =>
            {
                GuardHook::Armed.put_in(folder).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Takes it away again, unless another worktree has a rebase or a conflict under way.
    pub fn disarm_guards(&self) -> Result<()> {
        let is_busy = |git_dir: &PathBuf| {
            ["rebase-merge", "rebase-apply", "MERGE_MSG"]
                .iter()
                .any(|name| git_dir.join(name).exists())
        };
        match &self.hooks_dir {
            Some(folder) if !self.other_git_dirs().iter().any(is_busy) => {
                GuardHook::Armed.take_from(folder).map(drop)
            }
            _ => Ok(()),
        }
    }
}
