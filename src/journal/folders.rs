//! Where runs are kept, and their ids.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use crate::git::{Environment, LockedRepo, remove_if_present};
use crate::model::{Failure, Result};

const ID_FORMAT: &str = "%Y%m%d-%H%M%S";

pub fn home(env: &Environment) -> PathBuf {
    env.common_dir.join("rebase-safe")
}

pub fn run_dir(env: &Environment, id: &str) -> PathBuf {
    home(env).join("runs").join(id)
}

pub fn marker(env: &Environment, id: &str) -> PathBuf {
    home(env).join("open").join(id)
}

pub fn worktree_name(env: &Environment) -> String {
    env.git_dir
        .strip_prefix(&env.common_dir)
        .unwrap_or(&env.git_dir)
        .to_string_lossy()
        .replace('\\', "/")
}

/// When an id was made.
pub fn time_of(id: &str) -> Option<Timestamp> {
    let (second, millisecond) = id.rsplit_once('-')?;
    let second = jiff::tz::Offset::UTC
        .to_timestamp(jiff::civil::DateTime::strptime(ID_FORMAT, second).ok()?)
        .ok()?;
    second
        .checked_add(SignedDuration::from_millis(millisecond.parse().ok()?))
        .ok()
}

/// Claims an id, the UTC time to the millisecond, that sorts after every earlier one even if the
/// clock went back.
pub fn new_id(repo: &LockedRepo) -> Result<String> {
    let runs = home(&repo.env).join("runs");
    fs::create_dir_all(&runs).map_err(Failure::io("make", &runs))?;
    let mut time = run_ids(&repo.env)
        .last()
        .and_then(|id| time_of(id))
        .unwrap_or_default()
        .max(Timestamp::now());
    loop {
        let id = format!(
            "{}-{:03}",
            time.strftime(ID_FORMAT),
            time.subsec_millisecond()
        );
        match fs::create_dir(runs.join(&id)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists && time < Timestamp::MAX => {
                time = time
                    .saturating_add(SignedDuration::from_millis(1))
                    .unwrap_or(Timestamp::MAX);
            }
            made => return made.map(|()| id).map_err(Failure::io("write to", &runs)),
        }
    }
}

pub fn ids_in(dir: &Path) -> Vec<String> {
    let names = fs::read_dir(dir)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let mut ids: Vec<String> = names.filter(|name| time_of(name).is_some()).collect();
    ids.sort();
    ids
}

/// Oldest first. Not every id has a journal: some only hold files that were set aside.
pub fn run_ids(env: &Environment) -> Vec<String> {
    ids_in(&home(env).join("runs"))
}

pub fn is_open(env: &Environment, id: &str) -> bool {
    marker(env, id).exists()
}

/// Stops counting a run as open, without touching its journal.
pub fn close_marker(repo: &LockedRepo, id: &str) -> Result<()> {
    remove_if_present(&marker(&repo.env, id))
}
