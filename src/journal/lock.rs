//! One writer per worktree. The system releases the lock when its process dies.

use std::{
    fs::{File, TryLockError},
    path::PathBuf,
    time::Duration,
};

use crate::{
    git::Repo,
    model::{Call, Code, Failure, Result, VerbName},
};

/// `is_held` takes the lock for an instant, so a writer tries a few times before it gives up.
const ATTEMPTS: usize = 20;
const PAUSE: Duration = Duration::from_millis(10);

pub struct Lock(File);

fn path(repo: &Repo) -> PathBuf {
    repo.git_dir.join("rebase-safe.lock")
}

impl Lock {
    pub fn take(repo: &Repo) -> Result<Self> {
        let path = path(repo);
        let file = File::options()
            .create(true)
            .append(true)
            .open(&path)
            .map_err(Failure::io("write", &path))?;
        for _ in 0..ATTEMPTS {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(error)) => return Err(Failure::io("lock", &path)(error)),
            }
        }
        let message = "Another process is driving this worktree now. Wait until `status` no longer says running.";
        Err(Failure::new(Code::Busy, message).next(Call::new(VerbName::Status)))
    }

    pub fn is_held(repo: &Repo) -> bool {
        File::open(path(repo))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

impl Drop for Lock {
    /// Closing the file is not enough while a child that another thread has forked still shares it.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}
