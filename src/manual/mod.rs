//! The man pages and shell completions, generated from the command's definition.

mod agents;
mod completions;
mod install;
mod pages;
mod roff;
mod values;

pub use agents::{AGENT_GUIDE, install_skill};
pub use install::{Installed, default_prefix, install};

/// A generated file, and where it belongs below a prefix.
struct File {
    path: String,
    text: String,
}

/// The examples of a subcommand, by its name.
pub type Examples = fn(&str) -> &'static [crate::verbs::Example];
