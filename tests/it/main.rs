//! One test binary that drives the product against real git, in scratch repositories.

mod check;
mod conflicts;
mod editing;
mod faults;
mod frontends;
mod history;
mod hooks;
mod rebase;
mod releases;
mod repositories;
mod stacks;
mod structure;
mod support;
mod sync;
mod verdict;
