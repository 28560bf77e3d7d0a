//! The promise that commits and files can be had back, tested by killing, starving and misusing the
//! product.

// The faults are signals, from a script that stands in for git. Windows has no signals, and would
// not start the script.
#![cfg(unix)]

mod fault;
mod journal;
mod meanwhile;
mod model;
mod pilot;
mod processes;
mod project;
mod sweep;
mod verbs;
