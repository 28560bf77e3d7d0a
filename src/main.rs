//! `git rebase-safe`. A module uses only those listed before it in `docs/architecture.md`.

mod brief;
mod changes;
mod check;
mod checkout;
mod cli;
mod conflict;
mod drive;
mod git;
mod history;
mod hooks;
mod journal;
mod manual;
mod mcp;
mod model;
mod plan;
mod publish;
mod render;
mod replay;
mod rewrite;
mod sequencer;
mod spelling;
mod stack;
mod sync;
mod system;
mod text;
mod todo;
mod transaction;
mod verbs;
mod verdict;

fn main() -> std::process::ExitCode {
    system::with_a_deep_stack(cli::main)
}
