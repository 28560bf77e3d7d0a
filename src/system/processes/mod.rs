//! Starting a child so that it can be ended with all that it has started.
//!
//! Each system has a `ProcessTree`, with its first process as `leader`, and these ways to begin:
//!
//! - `at_terminal` shares our terminal, where it can prompt and gets Ctrl-C;
//! - `detached` can do neither;
//! - `watched` is detached, has no input, and is killed if we die before we have dropped it.

mod exit;
#[cfg(unix)]
mod listing;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use exit::own_exit_code;
#[cfg(unix)]
pub use unix::ProcessTree;
#[cfg(windows)]
pub use windows::ProcessTree;
