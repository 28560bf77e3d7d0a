//! `changes`, `absorb`, `reword`, `split REV`, and squashing by ranges.

mod branches;
mod fixtures;
mod hooks;
mod one_call;
mod property;
mod refusals;
mod routing;
mod selecting;
mod undoing;
