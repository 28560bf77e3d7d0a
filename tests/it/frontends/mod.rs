//! The command line, MCP, the manual and the docs.

mod brief;
mod budget;
pub mod client;
mod command_line;
mod docs_examples;
#[cfg(unix)] // It needs a pseudo-terminal.
mod editors;
mod framing;
mod long_work;
mod manual;
#[cfg(unix)] // It needs a pseudo-terminal.
mod pager;
mod parity;
mod protocol;
mod saying_less;
mod screens;
#[cfg(unix)] // It needs a pseudo-terminal.
mod shells;
#[cfg(unix)] // It needs a pseudo-terminal.
pub mod terminal;
mod tool_list;

use std::path::Path;

use crate::support::Sandbox;

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The repository of the docs' examples: `feature` is checked out, and its second commit conflicts
/// with `main`.
fn example() -> Sandbox {
    let sandbox = Sandbox::without_repository();
    let made = sandbox
        .command("sh")
        .arg(checkout().join("docs/example-repository.sh"))
        .arg(".")
        .output()
        .unwrap();
    assert!(made.status.success(), "{made:?}");
    sandbox.at("work")
}
