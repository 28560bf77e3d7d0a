//! Planning and driving a rebase.

mod checks;
mod emptying;
mod environment;
mod fixtures;
mod guards;
mod hooks;
mod merges;
mod messages;
mod operations;
mod plans;
mod resets;
mod splitting;
mod stacks;
mod stops;
mod todos;
mod uncommitted;
mod upstream;
mod ways_on;
