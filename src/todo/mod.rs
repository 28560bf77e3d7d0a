//! Git's todo list as data: its steps, its syntax, and what a chain of fixups does to a message.

mod message;
mod parse;
mod step;
mod template;
#[cfg(test)]
mod tests;

pub use message::{
    Marker, MessageParts, Wording, change_id_trailer, fold_messages, tidy_message, with_trailer,
    without_added_trailers, without_line,
};
pub use parse::{LONGEST_TODO, Line, decode, invalid_line, parse};
pub use step::{
    Action, Merge, NEW_ROOT, Step, chain_start, folds_next, is_lone_pick, needs_message_editor,
};
pub use template::{MessageTemplate, commented};
