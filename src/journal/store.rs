//! Keeping journals on disk.

use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use super::Run;
use super::event::Phase;
use super::folders::{home, ids_in, is_open, marker, run_dir};
use super::format::{FORMAT, Unreadable, journal_text, parse_journal};
use crate::git::{Environment, LockedRepo, remove_if_present, write_atomically};
use crate::model::{Call, Code, Failure, Id, Result, VerbName};

/// An open run, or why its journal cannot be read.
pub struct Opened {
    pub id: String,
    pub worktree: String,
    pub run: Result<Run>,
}

/// The open runs of all worktrees, oldest first.
pub fn open_runs(env: &Environment) -> Vec<Opened> {
    let opened = |id: String| {
        let worktree = fs::read_to_string(marker(env, &id)).ok()?;
        Some(Opened {
            run: load(env, &id).transpose()?,
            worktree,
            id,
        })
    };
    ids_in(&home(env).join("open"))
        .into_iter()
        .filter_map(opened)
        .collect()
}

pub fn load(env: &Environment, id: &str) -> Result<Option<Run>> {
    let path = run_dir(env, id).join("journal.json");
    let unreadable = |why: String| {
        let message = format!(
            "The journal {} {why}. It is left as it is. The backup under refs/rebase-safe/{id}/ \
             is whole: `abort` or `undo` goes back to it.",
            path.display()
        );
        Failure::new(Code::JournalUnreadable, message)
            .fact("journal", path.to_string_lossy())
            .next(Call::new(VerbName::Status))
    };
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound && !is_open(env, id) => return Ok(None),
        read => read.map_err(|error| unreadable(format!("cannot be read ({error})")))?,
    };
    match parse_journal(&bytes) {
        Ok(run) if run.id == id => Ok(Some(run)),
        Ok(_) => Err(unreadable("is damaged (it is not this run's)".into())),
        Err(Unreadable::Damaged(error)) => Err(unreadable(format!("is damaged ({error})"))),
        Err(Unreadable::Format(newer)) => Err(unreadable(format!(
            "has format {newer}, and this release reads {FORMAT}; upgrade git-rebase-safe"
        ))),
    }
}

impl Run {
    /// Writes the journal, unless this process has done so since the last event.
    pub fn save(&self, repo: &LockedRepo) -> Result<()> {
        if self.saved_length.get() == Some(self.log().len()) {
            return Ok(());
        }
        let text =
            journal_text(self).map_err(|error| Failure::new(Code::Internal, error.to_string()))?;
        write_atomically(
            &run_dir(&repo.env, &self.id).join("journal.json"),
            &text,
            true,
        )?;
        self.saved_length.set(Some(self.log().len()));
        let marker = marker(&repo.env, &self.id);
        match self.phase() {
            Phase::Verified | Phase::Aborted | Phase::Undone => remove_if_present(&marker),
            _ if marker.exists() => Ok(()),
            Phase::Running | Phase::Landing | Phase::Ended | Phase::Undoing | Phase::Redoing => {
                let open = home(&repo.env).join("open");
                fs::create_dir_all(&open).map_err(Failure::io("make", &open))?;
                write_atomically(&marker, self.worktree.as_bytes(), false)
            }
        }
    }
}

/// The commit that git is checking out to begin a run. If that checkout fails, git deletes its own
/// record of the rebase and leaves the files half written, so this one stays until the checkout is
/// known to be whole or cleared away.
pub struct FirstCheckout(PathBuf);

impl FirstCheckout {
    pub fn of(env: &Environment, id: &str) -> Self {
        Self(run_dir(env, id).join("checkout"))
    }

    /// The same for the switch to BRANCH that comes before. It holds the commit that HEAD is
    /// leaving.
    pub fn of_switch(env: &Environment, id: &str) -> Self {
        Self(run_dir(env, id).join("switch"))
    }

    pub fn begin(&self, _lock: &LockedRepo, commit: Id) -> Result<()> {
        write_atomically(&self.0, commit.to_string().as_bytes(), false)
    }

    pub fn unfinished(&self) -> Option<Id> {
        Id::parse(fs::read(&self.0).ok()?)
    }

    pub fn end(&self, _lock: &LockedRepo) -> Result<()> {
        remove_if_present(&self.0)
    }
}
