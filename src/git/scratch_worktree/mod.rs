//! A checkout away from the user's, for `check`.
//!
//! It is laid out as a linked worktree, so it has the repository's objects, refs and settings, and
//! its own HEAD and index. But its git directory lies beside its files, and not under `worktrees`
//! in the repository. So the repository does not know of it: whatever state a kill leaves it in,
//! `git worktree`, `git gc` and `git log --all` cannot trip over it, and deleting its folder is all
//! that it takes to remove it.

mod checkout;
mod clean;
mod plumbing;
mod submodules;
mod template;
mod times;

pub use checkout::ScratchWorktree;
pub use template::Template;
