//! The promise that commits and files can be had back, tested by killing, starving and misusing the
//! product.
#![cfg(unix)]

mod fault;
mod journal;
mod meanwhile;
mod model;
mod pilot;
mod processes;
pub mod project;
mod sweep;
mod verbs;
