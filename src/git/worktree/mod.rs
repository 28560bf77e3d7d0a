//! `Worktree`: what the index and the working files hold.

mod attributes;
mod conversion;
mod definition;
mod files;
mod flags;
mod index;
mod questions;
mod seen;
mod staging;

pub use definition::{IndexQuestion, Worktree};
pub use files::Stamp;
pub use flags::IndexFlags;
pub use index::{IndexChanges, LocalChanges};
pub use staging::{Edit, stage_record};
