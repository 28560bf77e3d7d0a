//! What a command has started ends with it. These tests need no signals, so every system runs them.

use std::time::Duration;

use super::{check_with, project};
use crate::frontends::client::eventually;
use crate::support::{BINARY, Sandbox};

/// Its child goes on writing until it is ended, or the test has.
const BEATING: &str = r#"sh -c 'while echo >>~/beats; do sleep 0.05; done' & wait"#;

#[track_caller]
fn assert_beating_stops(repo: &Sandbox) {
    eventually("the child has ended", || {
        let before = repo.read("../beats");
        std::thread::sleep(Duration::from_millis(500));
        (repo.read("../beats") == before).then_some(())
    });
}

#[test]
fn a_timeout_ends_the_children_of_a_command() {
    let repo = project();
    let reply = check_with(&repo, BEATING, &["HEAD~1", "--timeout", "2"]).exits(1);
    assert_eq!(reply.each("/commits", "result"), ["timed_out"]);
    assert_beating_stops(&repo);
}

#[test]
fn killing_the_call_ends_the_children_of_its_command() {
    let repo = project();
    let arguments = ["check", "HEAD~1", "--command", BEATING];
    let mut call = repo.command(BINARY).args(arguments).spawn().unwrap();
    eventually("the child runs", || repo.exists("../beats").then_some(()));
    call.kill().unwrap();
    call.wait().unwrap();
    assert_beating_stops(&repo);
}
