//! The man pages and shell completions, generated from the command's definition.

mod completions;
mod install;
mod pages;
mod roff;
mod values;

pub use install::{Installed, default_prefix, install};

/// For agents that have only a shell, to paste into AGENTS.md.
pub const AGENT_GUIDE: &str = include_str!("agent-guide.md");

/// A generated file, and where it belongs below a prefix.
struct File {
    path: String,
    text: String,
}

/// The examples of a subcommand, by its name.
pub type Examples = fn(&str) -> &'static [crate::verbs::Example];
