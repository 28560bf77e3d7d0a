//! Reading history, and syncing with a remote.

mod diff;
mod log;
mod read;
mod subject;
mod sync;

use super::Definition;

pub fn verbs() -> Vec<Definition> {
    vec![
        Definition::of::<log::History>(),
        Definition::of::<diff::Diff>(),
        Definition::of::<read::Read>(),
        Definition::of::<sync::Sync>(),
    ]
}
