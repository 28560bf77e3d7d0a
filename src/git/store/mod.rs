//! `Store`: objects, trees, ancestry and merges. It needs no ref and no working file.

mod ancestry;
mod attributes;
mod blocks;
mod chain;
mod cutting;
mod definition;
mod definitions;
mod headers;
mod merge;
pub(super) mod merged;
mod objects;
mod prefetch;
mod scratch;
mod showing;
mod strategy;
mod tree;
mod trees;
mod trivial_merge;

pub use blocks::{BlockFile, LFS_POINTER, Stages};
pub use cutting::cut_hunks;
pub use definition::Store;
pub use definitions::{Language, Question};
pub use merged::{Merged, Sides, parse_stages};
pub use objects::ObjectKind;
pub use scratch::loose_path;
pub use strategy::StrategyOption;
