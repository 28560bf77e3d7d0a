//! How the server was asked to serve.

use std::path::PathBuf;

use clap::ValueEnum;

use crate::verbs::{Definition, Reader};

pub struct Settings {
    /// The repository of calls that name none.
    pub dir: Option<PathBuf>,
    /// Each result is compact text alone, and no tool has an output schema.
    pub is_brief: bool,
    pub tools: ToolSet,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum ToolSet {
    /// Rebases, history edits, conflicts and pushing
    Rebase,
    /// A path's history, and sync with a remote
    Notes,
    /// Both
    #[default]
    All,
}

impl ToolSet {
    pub fn has(self, verb: &Definition) -> bool {
        let is_for_notes = ["history", "diff", "sync"].contains(&verb.name);
        let is_for_both = ["status", "read"].contains(&verb.name);
        match self {
            Self::Rebase => !is_for_notes,
            Self::Notes => is_for_notes || is_for_both,
            Self::All => true,
        }
    }
}

impl Settings {
    pub fn reader(&self) -> Reader {
        if self.is_brief {
            Reader::Agent
        } else {
            Reader::Program
        }
    }

    /// What a model is told before its first call. Clients cut it at 2 KB.
    pub fn instructions(&self) -> String {
        let [rebase, notes, common] = [
            include_str!("instructions/rebase.txt"),
            include_str!("instructions/notes.txt"),
            include_str!("instructions/common.txt"),
        ];
        let parts: &[&str] = match self.tools {
            ToolSet::All if !self.is_brief => &[include_str!("instructions/structured.txt")],
            ToolSet::All | ToolSet::Rebase => &[rebase, common],
            ToolSet::Notes => &[notes, common],
        };
        parts.join("\n").trim_end().into()
    }
}
