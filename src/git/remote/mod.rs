//! Fetching from and pushing to a remote.

mod branch;
mod connection;
mod push;
mod transfer;

pub use branch::RemoteBranch;
pub use connection::Trouble;
pub use push::{Outgoing, Pushed};
