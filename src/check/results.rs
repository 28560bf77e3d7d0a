//! The results of earlier trials, each in a file named for its tree, its command and its recipe.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::folder::Folder;
use super::recipe::{Recipe, digest};
use crate::git::{Ending, Ran, Store};
use crate::model::{CheckResult, Failure, Id, Result};
use crate::system::own_exit_code;

#[derive(Clone, Serialize, Deserialize)]
pub struct TrialResult {
    pub result: CheckResult,
    pub output: String,
}

impl TrialResult {
    /// None for a command that was interrupted.
    pub fn of(ran: &Ran) -> Option<Self> {
        let result = match ran.ending {
            Ending::Exited(status) if status.success() => CheckResult::Passed,
            Ending::Exited(_) => CheckResult::Failed,
            Ending::TimedOut { .. } => CheckResult::TimedOut,
            Ending::Interrupted => return None,
        };
        Some(Self {
            result,
            output: ran.output.clone(),
        })
    }
}

pub struct Results<'a> {
    pub store: &'a Store,
    pub folder: &'a Folder,
    pub recipe: &'a Recipe,
    pub command: &'a str,
}

impl Results<'_> {
    /// A file that cannot be read only costs a trial.
    pub fn load(&self, tree: Id) -> Result<Option<TrialResult>> {
        let bytes = fs::read(self.file(tree)?).unwrap_or_default();
        Ok(serde_json::from_slice(&bytes).ok())
    }

    /// Stores `found`, if the way in which the command ended says something about the tree.
    pub fn save(&self, tree: Id, found: &TrialResult, ending: Ending) -> Result<()> {
        if !is_about_the_tree(ending) {
            return Ok(());
        }
        let (file, dir) = (self.file(tree)?, self.folder.results());
        // Two calls may store the same result at once, so each writes a file of its own first.
        let write = || -> io::Result<()> {
            fs::create_dir_all(&dir)?;
            let mut draft = tempfile::NamedTempFile::new_in(&dir)?;
            draft.write_all(&serde_json::to_vec(found)?)?;
            draft.persist(&file)?;
            Ok(())
        };
        write().map_err(Failure::io("write", &file))
    }

    fn file(&self, tree: Id) -> Result<PathBuf> {
        let key = digest(
            self.store,
            &[tree.raw(), self.recipe.id.raw(), self.command.as_bytes()],
        )?;
        Ok(self.folder.results().join(format!("{key}.json")))
    }
}

/// A program that is missing, or that somebody has killed, may well pass the next time.
fn is_about_the_tree(ending: Ending) -> bool {
    /// The shell's statuses for: cannot be run, not found, SIGHUP, SIGINT, SIGKILL and SIGTERM.
    const CIRCUMSTANCES: [u8; 6] = [126, 127, 129, 130, 137, 143];
    match ending {
        Ending::Exited(status) => {
            own_exit_code(status).is_some_and(|code| !CIRCUMSTANCES.contains(&code))
        }
        Ending::TimedOut { .. } | Ending::Interrupted => false,
    }
}
