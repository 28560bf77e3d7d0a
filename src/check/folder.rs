//! Where a repository's slots and results are kept, and who may use or remove them.
//!
//! They are outside the worktree, since many tools look into the folders above their own and would
//! find the user's files there:
//!
//! - `rebase-safe-checks/lock`, held for as long as it takes to lock a slot or to remove some;
//! - `rebase-safe-checks/REPOSITORY/results/`;
//! - `rebase-safe-checks/REPOSITORY/KIND-N/`, a slot, with the file `slot.lock`.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::recipe::digest;
use crate::git::{Repo, remove_folder, remove_if_present};
use crate::model::{Code, Failure, Id, Result};
use crate::system;

const DIR_KEY: &str = "rebaseSafe.checkDir";
const SLOT_LOCK: &str = "slot.lock";
const RESULTS: &str = "results";

/// Nothing else would ever remove what belongs to a repository that is gone.
const LONGEST_REST: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub struct Folder {
    /// The folder of all repositories.
    home: PathBuf,
    pub path: PathBuf,
}

/// The system releases it too, when the last process that has the file open dies.
pub struct Lock(pub File);

impl Drop for Lock {
    /// Closing the file is not enough while a child that another thread has forked still shares it.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Folder {
    /// It is made only when something is to go in.
    pub fn of(repo: &Repo) -> Result<Self> {
        let env = &repo.env;
        let base = match env.untracked_setting(DIR_KEY)? {
            Some(_) => Some(env.path_setting(DIR_KEY)?),
            None => dirs::cache_dir(),
        };
        let base = base.filter(|base| base.is_absolute()).ok_or_else(|| {
            Failure::usage(format!(
                "Set {DIR_KEY} to the absolute path of a folder for the scratch worktrees."
            ))
        })?;
        let home = base.join("rebase-safe-checks");
        let id = digest(
            &repo.store,
            &[env.common_dir.as_os_str().as_encoded_bytes()],
        )?;
        Ok(Self {
            path: home.join(&id.to_string()[..16]),
            home,
        })
    }

    pub fn results(&self) -> PathBuf {
        self.path.join(RESULTS)
    }

    /// Locks the first slot of this kind that nobody is using, which may be a new one.
    pub fn take_slot(&self, kind: Id) -> Result<(PathBuf, Lock)> {
        let _all = self.lock_all()?;
        let mut number = 1_u32;
        loop {
            let slot = self.path.join(format!("{}-{number}", kind.short()));
            fs::create_dir_all(&slot).map_err(Failure::io("make", &slot))?;
            if let Some(lock) = try_lock(&slot)? {
                // The time of the lock's file is when the slot was last used.
                let _ = lock.0.set_modified(SystemTime::now());
                return Ok((slot, lock));
            }
            number = number.saturating_add(1);
        }
    }

    /// Removes every slot and result, and returns how many slots there were.
    pub fn clean(&self) -> Result<usize> {
        /// A call that was killed holds its slots until its commands are dead.
        const PATIENCE: Duration = Duration::from_millis(500);
        if !self.path.exists() {
            return Ok(0);
        }
        let _all = self.lock_all()?;
        let slots = slots_in(&self.path);
        let is_free = |slot: &PathBuf| try_lock(slot).is_ok_and(|lock| lock.is_some());
        if !slots.iter().all(is_free) {
            std::thread::sleep(PATIENCE);
        }
        if !slots.iter().all(is_free) {
            let message = "Another call of `check` is using the scratch worktrees. Try again when \
                 it has ended.";
            return Err(Failure::new(Code::Busy, message));
        }
        slots.iter().try_for_each(|slot| remove_slot(slot))?;
        remove_folder(&self.path)?;
        Ok(slots.len())
    }

    /// Removes the slots and results, of any repository, that have long been left alone. What
    /// cannot be removed stays for the next time.
    pub fn expire(&self) -> Result<()> {
        let is_old = |file: &Path| {
            let modified = file.metadata().and_then(|file| file.modified());
            modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_REST))
        };
        let _all = self.lock_all()?;
        for repository in entries(&self.home) {
            for slot in slots_in(&repository) {
                if is_old(&slot.join(SLOT_LOCK)) && try_lock(&slot).is_ok_and(|lock| lock.is_some())
                {
                    let _ = remove_slot(&slot);
                }
            }
            let results = repository.join(RESULTS);
            for result in entries(&results).filter(|result| is_old(result)) {
                let _ = fs::remove_file(result);
            }
            // These go only if they are empty. A call that may be about to write there has a slot.
            if slots_in(&repository).is_empty() {
                let _ = fs::remove_dir(results);
                let _ = fs::remove_dir(repository);
            }
        }
        Ok(())
    }

    fn lock_all(&self) -> Result<Lock> {
        let lock = || -> io::Result<Lock> {
            // The checkouts are nobody else's to read.
            system::make_private_folder(&self.home)?;
            let file = open_lock(&self.home.join("lock"))?;
            file.lock()?;
            Ok(Lock(file))
        };
        lock().map_err(|error| {
            let message = format!(
                "Could not write to {}: {error}. {DIR_KEY} names another folder for the scratch \
                 worktrees.",
                self.home.display()
            );
            Failure::new(Code::IoFailed, message)
        })
    }
}

/// The file that says what a slot was prepared for. It is written last, and removed first.
pub fn ready_file(slot: &Path) -> PathBuf {
    slot.join("ready")
}

fn remove_slot(slot: &Path) -> Result<()> {
    remove_if_present(&ready_file(slot))?;
    remove_folder(slot)
}

fn entries(dir: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(dir)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

fn slots_in(repository: &Path) -> Vec<PathBuf> {
    entries(repository)
        .filter(|slot| slot.join(SLOT_LOCK).is_file())
        .collect()
}

fn open_lock(path: &Path) -> io::Result<File> {
    File::options()
        .create(true)
        .truncate(false)
        .read(true)
        .write(true)
        .open(path)
}

/// None if somebody else holds it.
fn try_lock(slot: &Path) -> Result<Option<Lock>> {
    let path = slot.join(SLOT_LOCK);
    let file = open_lock(&path).map_err(Failure::io("write", &path))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(Lock(file))),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(Failure::io("lock", &path)(error)),
    }
}
