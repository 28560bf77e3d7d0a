//! The uncommitted work around a checkout: finding it, setting it aside, and giving it back.
//!
//! A checkout must lose nothing that no commit holds. `Room` moves away what git does not track or
//! does not see, the autostash takes the changes that it does see, and `Discard` saves what the
//! user has asked to throw away.
mod blocking;
mod discard;
mod in_the_way;
mod partial;
mod room;
mod stash;
mod stash_advice;
mod stash_merge;

pub use blocking::{BlockingChanges, hidden_remark, unhide};
pub use discard::Discard;
pub use in_the_way::{Touched, in_the_way};
pub use partial::PartialCheckout;
pub use room::Room;
pub use stash::follow_gits_return;
pub use stash::{
    Stash, StashScope, is_disturbed, record_stash, return_stash, stash_for_checkout,
    take_stash_away, take_stash_from_git,
};
pub use stash_advice::StashAdvice;
pub use stash_merge::{only_staged_in, staged_in};
