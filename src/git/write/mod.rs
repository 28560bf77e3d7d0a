//! `LockedRepo`: everything that changes a repository. Only taking the lock gives one.

mod files;
mod head_log;
mod hooks;
mod index;
mod lock;
mod objects;
mod refs;

pub use lock::LockedRepo;
