//! `LockedRepo`: everything that changes a repository. Only taking the lock gives one.

mod advance;
mod files;
mod index;
mod lock;
mod objects;
mod refs;

pub use lock::LockedRepo;
