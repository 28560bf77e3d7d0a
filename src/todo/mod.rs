//! Git's todo list as data: its steps, its syntax, and what a chain of fixups does to a message.

mod message;
mod parse;
mod step;
mod template;
#[cfg(test)]
mod tests;

pub use message::{Marker, MessageParts, fold_messages, tidy_message, without_added_trailers};
pub use parse::{LONGEST_TODO, Line, decode, invalid_line, parse};
pub use step::{Action, Merge, NEW_ROOT, Step, chain_start, folds_next, needs_message_editor};
pub use template::{MessageTemplate, commented};
