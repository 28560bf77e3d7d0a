//! Pushing rewritten branches, without ever replacing a commit that is not accounted for.
//!
//! The remote is asked where each branch is, and the push holds a lease on exactly that. So nothing
//! depends on a remote-tracking ref, which any fetch may move. A commit that would leave the remote
//! is either one that the local branch has had, and `chain` follows what became of it, or it is
//! somebody else's, and `foreign` looks whether it was brought in.

mod bringing_in;
mod chain;
mod foreign;
mod guards;
mod replacement;
mod run;
mod shipment;
mod unrecorded;

pub use run::{Publication, PushRequest, PushedBranch, push};
