//! The answers that were given at stops, which outlive their run so that `--reuse` finds them.
//!
//! Each is a file `rebase-safe/answers/KEY.json`, and the blobs that it names lie beside it under
//! their ids. They are files and not objects, so `git gc` leaves them and no push carries them.

use std::fs;
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::folders::home;
use crate::git::{
    Edit, Environment, LockedRepo, ObjectKind, Repo, remove_if_present, write_atomically,
};
use crate::model::{Accepted, Entry, Failure, Id, Mode, RepoPath, Result};

/// How one conflict was answered.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RememberedAnswer {
    /// What stands at each of the conflict's own paths.
    pub edits: Vec<Edit>,
    /// The edits of other files that came with it.
    pub besides: Vec<Besides>,
    /// The versions among all those whose edits outside the regions were declared.
    pub declared: Vec<Accepted>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Besides {
    pub path: RepoPath,
    /// What git's merge had there. The edit holds for that version alone.
    pub merged: Option<Entry>,
    pub answered: Option<Entry>,
}

/// What became of a commit that was left with no change of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Disposal {
    Skipped,
    KeptEmpty,
}

fn folder(env: &Environment) -> PathBuf {
    home(env).join("answers")
}

fn record_path(env: &Environment, key: Id) -> PathBuf {
    folder(env).join(format!("{key}.json"))
}

fn blob_path(env: &Environment, id: Id) -> PathBuf {
    folder(env).join(id.to_string())
}

/// Whether a search for an answer could find one.
pub fn has_any(env: &Environment) -> bool {
    folder(env).exists()
}

impl RememberedAnswer {
    /// Every path that it sets.
    pub fn all_edits(&self) -> impl Iterator<Item = Edit> {
        let besides = self
            .besides
            .iter()
            .map(|edit| (edit.path.clone(), edit.answered));
        self.edits.iter().cloned().chain(besides)
    }

    fn blobs(&self) -> impl Iterator<Item = Id> {
        let entries = self.all_edits().filter_map(|(_, entry)| entry);
        entries
            .filter(|entry| entry.mode != Mode::Submodule)
            .map(|entry| entry.id)
    }

    /// `at_hand` are the blobs that every conflict with this key has, which need no copy.
    pub fn store(&self, repo: &LockedRepo, key: Id, at_hand: &[Id]) -> Result<()> {
        // A record that lacks a blob is no answer, so the order does not matter.
        write_record(repo, key, self)?;
        for id in self.blobs().filter(|id| !at_hand.contains(id)) {
            let copy = blob_path(&repo.env, id);
            // Pruning goes by the time, which for a blob is that of the last answer to name it.
            let touched = fs::File::options()
                .write(true)
                .open(&copy)
                .and_then(|file| file.set_modified(SystemTime::now()));
            if touched.is_err() {
                write_atomically(&copy, &repo.store.blob(id)?, false)?;
            }
        }
        Ok(())
    }

    /// None also for one that is damaged, since the conflict can simply be asked again.
    pub fn load(repo: &Repo, key: Id) -> Result<Option<Self>> {
        let Some(answer) = read_record::<Self>(&repo.env, key) else {
            return Ok(None);
        };
        for id in answer.blobs().filter(|&id| !repo.store.has_object(id)) {
            let copy = fs::read(blob_path(&repo.env, id)).unwrap_or_default();
            if repo.store.write(ObjectKind::Blob, &copy)? != id {
                return Ok(None);
            }
        }
        Ok(Some(answer))
    }
}

impl Disposal {
    pub fn store(self, repo: &LockedRepo, key: Id) -> Result<()> {
        write_record(repo, key, &self)
    }

    pub fn load(env: &Environment, key: Id) -> Option<Self> {
        read_record(env, key)
    }
}

fn write_record(repo: &LockedRepo, key: Id, record: &impl Serialize) -> Result<()> {
    let folder = folder(&repo.env);
    fs::create_dir_all(&folder).map_err(Failure::io("make", &folder))?;
    write_atomically(
        &record_path(&repo.env, key),
        &serde_json::to_vec(record).unwrap_or_default(),
        false,
    )
}

fn read_record<T: DeserializeOwned>(env: &Environment, key: Id) -> Option<T> {
    serde_json::from_slice(&fs::read(record_path(env, key)).ok()?).ok()
}

pub fn forget(repo: &LockedRepo, key: Id) -> Result<()> {
    remove_if_present(&record_path(&repo.env, key))
}

/// Deletes the answers that were last given at `cutoff` or before.
pub fn prune(repo: &LockedRepo, cutoff: Timestamp) -> Result<()> {
    for file in fs::read_dir(folder(&repo.env))
        .into_iter()
        .flatten()
        .flatten()
    {
        let given = file.metadata().and_then(|found| found.modified());
        let given = given
            .ok()
            .and_then(|given| given.duration_since(UNIX_EPOCH).ok());
        if given.is_some_and(|given| given.as_millis() as i128 <= cutoff.as_millisecond().into()) {
            remove_if_present(&file.path())?;
        }
    }
    Ok(())
}
