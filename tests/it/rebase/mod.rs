//! Planning and driving a rebase.

mod abandoned;
mod checks;
mod emptying;
mod environment;
mod exactness;
pub mod fixtures;
mod going_back;
mod guards;
mod hooks;
mod in_the_way;
mod meanwhile;
mod merges;
mod messages;
mod operations;
mod parents;
mod plans;
mod refusals;
mod resets;
mod retries;
mod settings;
mod splitting;
mod stacks;
mod stops;
mod todos;
mod uncommitted;
mod upstream;
mod ways_on;
