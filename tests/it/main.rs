//! One test binary that drives the product against real git, in scratch repositories.

#[cfg(unix)]
mod check;
mod conflicts;
#[cfg(unix)]
mod editing;
mod faults;
mod frontends;
mod history;
#[cfg(unix)]
mod hooks;
mod rebase;
mod releases;
mod repositories;
#[cfg(unix)]
mod stacks;
mod structure;
mod support;
mod sync;
mod verdict;
