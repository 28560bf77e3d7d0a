//! The user's editor, as git chooses and starts it.

use std::io::IsTerminal;
use std::path::Path;

use super::command::cannot_run;
use super::environment::Environment;
use crate::model::{Failure, Result};

pub struct Editor<'a> {
    env: &'a Environment,
    /// A shell command that takes the files as its arguments.
    command: String,
}

/// Refuses to open an editor for a script or an agent, which would wait for it for ever.
pub fn require_terminal(what: &str, way_on: &str) -> Result<()> {
    if std::io::stdin().is_terminal() {
        return Ok(());
    }
    Err(Failure::usage(format!(
        "{what} opens an editor, and there is no terminal. {way_on}"
    )))
}

impl Environment {
    /// The editor for messages and files.
    pub fn editor(&self) -> Result<Editor<'_>> {
        if let Ok(command) = std::env::var("GIT_EDITOR") {
            return Ok(Editor { env: self, command });
        }
        let mut git = self.reading().args(["var", "GIT_EDITOR"]).into_command();
        let output = git.env_remove("GIT_EDITOR").output().map_err(cannot_run)?;
        match String::from_utf8_lossy(&output.stdout).trim() {
            "" => Err(Failure::usage(
                "Git knows no editor for this terminal. Set core.editor or EDITOR.",
            )),
            command => Ok(Editor {
                env: self,
                command: command.into(),
            }),
        }
    }

    /// The editor for a todo.
    pub fn sequence_editor(&self) -> Result<Editor<'_>> {
        match self.own_sequence_editor() {
            Some(command) => Ok(Editor { env: self, command }),
            None => self.editor(),
        }
    }

    /// Whether the user has asked git to take every todo as it is, as scripts do to autosquash.
    pub fn skips_sequence_editor(&self) -> bool {
        self.own_sequence_editor()
            .is_some_and(|command| matches!(command.trim(), ":" | "true"))
    }

    fn own_sequence_editor(&self) -> Option<String> {
        let configured = || self.config.get("sequence.editor").map(String::from);
        std::env::var("GIT_SEQUENCE_EDITOR")
            .ok()
            .or_else(configured)
    }
}

impl Editor<'_> {
    /// Waits until the user is done with the files.
    pub fn open(&self, files: &[impl AsRef<Path>]) -> Result<()> {
        let files = Vec::from_iter(files.iter().map(AsRef::as_ref));
        let status = self
            .env
            .shell(format!("{} \"$@\"", self.command), &files)
            .status()
            .map_err(Failure::io("start an editor in", &self.env.root))?;
        if status.success() {
            return Ok(());
        }
        Err(Failure::usage(format!(
            "The editor, {}, ended with {status}.",
            self.command
        )))
    }

    /// Writes `text` to `file`, and returns what the user leaves there.
    pub fn edit(&self, file: &Path, text: &str) -> Result<Vec<u8>> {
        std::fs::write(file, text).map_err(Failure::io("write", file))?;
        self.open(&[file])?;
        std::fs::read(file).map_err(Failure::io("read", file))
    }
}
