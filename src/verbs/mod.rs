//! The verbs. Each is defined once, and the command line, MCP, the man pages and the completions all read that.

mod arguments;
mod budget;
mod conflict;
mod context;
mod definition;
mod history;
mod rebase;
mod report;

pub use arguments::{Allowed, Input, PathArg, one_or_many};
pub use budget::Budget;
pub use context::{Context, Frontend};
pub use definition::{Definition, Effect, Example, Invocation, Verb, invoke};
pub use report::{AnyReport, Report, failure_to_json};

/// Every verb, in the order of the help.
pub fn all() -> Vec<Definition> {
    [rebase::verbs(), conflict::verbs(), history::verbs()]
        .into_iter()
        .flatten()
        .collect()
}

/// The verb with this command-line name.
pub fn named(name: &str) -> Option<Definition> {
    all().into_iter().find(|verb| verb.name == name)
}
