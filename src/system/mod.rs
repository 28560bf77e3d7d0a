//! All that differs between Linux, macOS and Windows. No other module asks which system it is on.
//!
//! What needs no call of the system's is a method of `System`, so that each system's tests cover
//! the rules of all three.

mod command_line;
mod files;
mod kind;
mod names;
mod paths;
mod permissions;
mod processes;
mod shell;
mod signals;
mod stack;
mod unicode;

pub use command_line::{batches, fits_a_command_line};
pub use files::{copy_symlink, remove_file, rename, shared_log};
pub use kind::System;
pub use paths::{home, is_same_place, path_within, under, with_slashes};
pub use permissions::{
    executable_bit, is_executable, make_private_folder, new_script, open_to_owner, share_like,
};
pub use processes::{ProcessTree, own_exit_code};
pub use shell::shell;
pub use signals::{asked_to_stop, note_hangup};
pub use stack::with_a_deep_stack;
