//! One writer for each worktree, and one for each branch. The system releases a lock when its
//! process dies.
//!
//! A writer locks a file in its worktree's git directory, and lists beside it the branches that it
//! claims. It writes that list before it reads those of the other worktrees, so of two writers that
//! want one branch at least one sees the other.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::ops::Deref;
use std::path::Path;
use std::time::Duration;

use crate::git::command::Git;
use crate::git::files::{remove_if_present, write_atomically};
use crate::git::refs::short_ref;
use crate::git::repo::Repo;
use crate::model::{Call, Code, Failure, Result, VerbName};

const LOCK: &str = "rebase-safe.lock";
/// The full names of the claimed branches, one to a line. It counts only while the lock beside it
/// is held.
const CLAIMS: &str = "rebase-safe-claims";

/// A reader takes the lock for an instant to see whether it is held, so a writer tries a few times
/// before it gives up.
const ATTEMPTS: usize = 20;
const PAUSE: Duration = Duration::from_millis(10);

/// A repository whose worktree this process has locked. Every method that changes a repository is
/// one of this type.
pub struct LockedRepo {
    repo: Repo,
    lock: File,
    claims: RefCell<BTreeSet<String>>,
}

impl Repo {
    pub fn lock(self) -> Result<LockedRepo> {
        let path = self.env.git_dir.join(LOCK);
        // Windows locks no file that is open only for appending.
        let lock = File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(&path)
            .map_err(Failure::io("write", &path))?;
        for _ in 0..ATTEMPTS {
            match lock.try_lock() {
                Ok(()) => {
                    // A writer that was killed has left its list behind.
                    remove_if_present(&self.env.git_dir.join(CLAIMS))?;
                    return Ok(LockedRepo {
                        repo: self,
                        lock,
                        claims: RefCell::default(),
                    });
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(error)) => return Err(Failure::io("lock", &path)(error)),
            }
        }
        let message = "Another process is driving this worktree now. Wait until `status` no \
            longer says running.";
        Err(Failure::new(Code::Busy, message).next(Call::new(VerbName::Status)))
    }

    /// Whether any process has locked this worktree.
    pub fn is_locked(&self) -> bool {
        is_locked(&self.env.git_dir)
    }
}

fn is_locked(git_dir: &Path) -> bool {
    File::open(git_dir.join(LOCK))
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

impl LockedRepo {
    /// Keeps writers in other worktrees away from these branches until the lock is released. It
    /// refuses if one of them was there first.
    pub fn claim<'a>(&self, branches: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let mut claims = self.claims.borrow_mut();
        // Each worktree has a `HEAD` of its own, and each run its own backup.
        let is_new = |name: &&str| {
            *name != "HEAD" && !name.starts_with("refs/rebase-safe/") && !claims.contains(*name)
        };
        let wanted: BTreeSet<&str> = branches.into_iter().filter(is_new).collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let names = claims
            .iter()
            .map(String::as_str)
            .chain(wanted.iter().copied());
        let text = names.collect::<Vec<_>>().join("\n");
        write_atomically(&self.env.git_dir.join(CLAIMS), text.as_bytes(), false)?;
        for git_dir in self
            .env
            .other_git_dirs()
            .into_iter()
            .filter(|dir| is_locked(dir))
        {
            let theirs = fs::read_to_string(git_dir.join(CLAIMS)).unwrap_or_default();
            if let Some(branch) = theirs.lines().find(|name| wanted.contains(name)) {
                let message = format!(
                    "Another process is moving {} from another worktree now. Try again when it \
                     has ended.",
                    short_ref(branch)
                );
                return Err(Failure::new(Code::Busy, message)
                    .fact("ref", branch)
                    .next(Call::new(VerbName::Status)));
            }
        }
        claims.extend(wanted.into_iter().map(String::from));
        Ok(())
    }

    /// A git process that may run the user's hooks. Its stdout and stderr arrive together, as
    /// `stderr`.
    pub(in crate::git) fn acting(&self) -> Git {
        self.env.located(Git::acting(&self.env.root))
    }

    /// Like `acting`, for a command that takes no paths. It runs in the caller's folder, which git
    /// then never deletes.
    pub fn checking_out(&self) -> Git {
        let (prefix, root) = (&self.env.prefix, &self.env.root);
        let folder = prefix.under(root);
        if folder.is_dir() && !folder.is_symlink() && !self.worktree.is_behind_symlink(prefix) {
            self.acting().in_dir(&folder)
        } else {
            self.acting()
        }
    }
}

impl Deref for LockedRepo {
    type Target = Repo;

    fn deref(&self) -> &Repo {
        &self.repo
    }
}

impl Drop for LockedRepo {
    /// Closing the file is not enough while a child that another thread has forked still shares it.
    fn drop(&mut self) {
        let _ = fs::remove_file(self.env.git_dir.join(CLAIMS));
        let _ = self.lock.unlock();
    }
}
