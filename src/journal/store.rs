//! Keeping journals on disk.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use jiff::{SignedDuration, Timestamp};

use super::run::FORMAT;
use super::{Phase, Run};
use crate::git::{Repo, remove_if_present, write_atomically};
use crate::model::{Call, Code, Failure, Id, Result, VerbName};

const ID_FORMAT: &str = "%Y%m%d-%H%M%S";

fn home(repo: &Repo) -> PathBuf {
    repo.env.common_dir.join("rebase-safe")
}

pub(super) fn run_dir(repo: &Repo, id: &str) -> PathBuf {
    home(repo).join("runs").join(id)
}

fn marker(repo: &Repo, id: &str) -> PathBuf {
    home(repo).join("open").join(id)
}

pub fn worktree_name(repo: &Repo) -> String {
    repo.env
        .git_dir
        .strip_prefix(&repo.env.common_dir)
        .unwrap_or(&repo.env.git_dir)
        .to_string_lossy()
        .replace('\\', "/")
}

/// When an id was made.
pub(super) fn time_of(id: &str) -> Option<Timestamp> {
    let (second, millisecond) = id.rsplit_once('-')?;
    let second = jiff::tz::Offset::UTC
        .to_timestamp(jiff::civil::DateTime::strptime(ID_FORMAT, second).ok()?)
        .ok()?;
    second
        .checked_add(SignedDuration::from_millis(millisecond.parse().ok()?))
        .ok()
}

/// Claims an id, the UTC time to the millisecond, that sorts after every earlier one even if the clock went back.
pub fn new_id(repo: &Repo) -> Result<String> {
    let runs = home(repo).join("runs");
    fs::create_dir_all(&runs).map_err(Failure::io("make", &runs))?;
    let mut time = run_ids(repo)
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

fn ids_in(dir: &Path) -> Vec<String> {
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
pub fn run_ids(repo: &Repo) -> Vec<String> {
    ids_in(&home(repo).join("runs"))
}

pub fn is_open(repo: &Repo, id: &str) -> bool {
    marker(repo, id).exists()
}

/// An open run, or why its journal cannot be read.
pub struct Opened {
    pub id: String,
    pub worktree: String,
    pub run: Result<Run>,
}

/// The open runs of all worktrees, oldest first.
pub fn open_runs(repo: &Repo) -> Vec<Opened> {
    let opened = |id: String| {
        let worktree = fs::read_to_string(marker(repo, &id)).ok()?;
        Some(Opened {
            run: load(repo, &id).transpose()?,
            worktree,
            id,
        })
    };
    ids_in(&home(repo).join("open"))
        .into_iter()
        .filter_map(opened)
        .collect()
}

pub fn load(repo: &Repo, id: &str) -> Result<Option<Run>> {
    let path = run_dir(repo, id).join("journal.json");
    let unreadable = |why: String| {
        let message = format!(
            "The journal {} {why}. It is left as it is. The backup under refs/rebase-safe/{id}/ is whole: `abort` or `undo` goes back to it.",
            path.display()
        );
        Failure::new(Code::JournalUnreadable, message)
            .fact("journal", path.to_string_lossy())
            .next(Call::new(VerbName::Status))
    };
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound && !is_open(repo, id) => return Ok(None),
        read => read.map_err(|error| unreadable(format!("cannot be read ({error})")))?,
    };
    #[derive(serde::Deserialize)]
    struct Header {
        format: u32,
    }
    let damaged = |error| unreadable(format!("is damaged ({error})"));
    match serde_json::from_slice::<Header>(&bytes)
        .map_err(damaged)?
        .format
    {
        FORMAT => match serde_json::from_slice::<Run>(&bytes).map_err(damaged)? {
            run if run.id == id && !run.refs.is_empty() => Ok(Some(run)),
            _ => Err(unreadable("is damaged (it is not this run's)".into())),
        },
        newer => Err(unreadable(format!(
            "has format {newer}, and this release reads {FORMAT}; upgrade git-rebase-safe"
        ))),
    }
}

/// Stops counting a run as open, without touching its journal.
pub fn close_marker(repo: &Repo, id: &str) -> Result<()> {
    remove_if_present(&marker(repo, id))
}

/// Forgets a run. Files that are still set aside stay, with their folder.
pub fn remove(repo: &Repo, id: &str) -> Result<()> {
    close_marker(repo, id)?;
    let dir = run_dir(repo, id);
    if !super::aside::kept_files(repo, id).is_empty() {
        return remove_if_present(&dir.join("journal.json"));
    }
    match fs::remove_dir_all(&dir) {
        Err(error) if error.kind() != ErrorKind::NotFound => {
            Err(Failure::io("remove", &dir)(error))
        }
        _ => Ok(()),
    }
}

impl Run {
    pub fn save(&self, repo: &Repo) -> Result<()> {
        let text = serde_json::to_vec_pretty(self)
            .map_err(|error| Failure::new(Code::Internal, error.to_string()))?;
        write_atomically(&run_dir(repo, &self.id).join("journal.json"), &text, true)?;
        let marker = marker(repo, &self.id);
        match self.phase {
            Phase::Verified | Phase::Aborted | Phase::Undone => remove_if_present(&marker),
            _ if marker.exists() => Ok(()),
            Phase::Running | Phase::Ended | Phase::Undoing | Phase::Redoing => {
                let open = home(repo).join("open");
                fs::create_dir_all(&open).map_err(Failure::io("make", &open))?;
                write_atomically(&marker, self.worktree.as_bytes(), false)
            }
        }
    }
}

/// The commit that git is checking out to begin a run. If that checkout fails, git deletes its own record of the rebase
/// and leaves the files half written, so this one stays until the checkout is known to be whole or cleared away.
pub struct FirstCheckout(PathBuf);

impl FirstCheckout {
    pub fn of(repo: &Repo, id: &str) -> Self {
        Self(run_dir(repo, id).join("checkout"))
    }

    pub fn begin(&self, commit: Id) -> Result<()> {
        write_atomically(&self.0, commit.to_string().as_bytes(), false)
    }

    pub fn unfinished(&self) -> Option<Id> {
        Id::parse(fs::read(&self.0).ok()?)
    }

    pub fn end(&self) -> Result<()> {
        remove_if_present(&self.0)
    }
}
