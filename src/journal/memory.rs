//! The answers that were given at stops, which outlive their run so that `--reuse` finds them.
//!
//! Each is a folder `rebase-safe/answers/KEY` with an `answer.json`, and beside it the blobs that
//! it names. They are files and not objects, so `git gc` leaves them and no push carries them.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::folders::home;
use crate::git::{
    Edit, Environment, LockedRepo, ObjectKind, Repo, remove_if_present, write_atomically,
};
use crate::model::{Accepted, Entry, Failure, Id, Mode, RepoPath, Result};
const RECORD: &str = "answer.json";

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

fn place(env: &Environment, key: Id) -> PathBuf {
    folder(env).join(key.to_string())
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
        let place = made_place(repo, key)?;
        for id in self.blobs().filter(|id| !at_hand.contains(id)) {
            let copy = place.join(id.to_string());
            if !copy.exists() {
                write_atomically(&copy, &repo.store.blob(id)?, false)?;
            }
        }
        write_record(&place, self)
    }

    /// None also for one that is damaged, since the conflict can simply be asked again.
    pub fn load(repo: &Repo, key: Id) -> Result<Option<Self>> {
        let Some(answer) = read_record::<Self>(&repo.env, key) else {
            return Ok(None);
        };
        for id in answer.blobs().filter(|&id| !repo.store.has_object(id)) {
            let copy = fs::read(place(&repo.env, key).join(id.to_string())).unwrap_or_default();
            if repo.store.write(ObjectKind::Blob, &copy)? != id {
                return Ok(None);
            }
        }
        Ok(Some(answer))
    }
}

impl Disposal {
    pub fn store(self, repo: &LockedRepo, key: Id) -> Result<()> {
        write_record(&made_place(repo, key)?, &self)
    }

    pub fn load(env: &Environment, key: Id) -> Option<Self> {
        read_record(env, key)
    }
}

fn made_place(repo: &LockedRepo, key: Id) -> Result<PathBuf> {
    let place = place(&repo.env, key);
    fs::create_dir_all(&place).map_err(Failure::io("make", &place))?;
    Ok(place)
}

fn write_record(place: &Path, record: &impl Serialize) -> Result<()> {
    write_atomically(
        &place.join(RECORD),
        &serde_json::to_vec(record).unwrap_or_default(),
        false,
    )
}

fn read_record<T: DeserializeOwned>(env: &Environment, key: Id) -> Option<T> {
    serde_json::from_slice(&fs::read(place(env, key).join(RECORD)).ok()?).ok()
}

pub fn forget(repo: &LockedRepo, key: Id) -> Result<()> {
    remove_if_present(&place(&repo.env, key).join(RECORD))
}

/// Deletes the answers that were last given at `cutoff` or before.
pub fn prune(repo: &LockedRepo, cutoff: Timestamp) -> Result<()> {
    for place in fs::read_dir(folder(&repo.env))
        .into_iter()
        .flatten()
        .flatten()
    {
        let given = place.metadata().and_then(|found| found.modified());
        let given = given
            .ok()
            .and_then(|given| given.duration_since(UNIX_EPOCH).ok());
        if given.is_some_and(|given| given.as_millis() as i128 <= cutoff.as_millisecond().into()) {
            fs::remove_dir_all(place.path()).map_err(Failure::io("remove", &place.path()))?;
        }
    }
    Ok(())
}
