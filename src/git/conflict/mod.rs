//! What reading and answering conflicts asks of git.

mod attributes;
mod blocks;
mod definitions;
mod staging;

pub use attributes::{Attributes, LFS};
pub use blocks::{BlockFile, Stages};
pub use definitions::{Language, Question};
pub use staging::Edit;
