//! Walking and diffing the history of a path.

mod graph;
mod patches;
mod queries;

pub use graph::{Graph, Node};
pub use patches::Patch;
