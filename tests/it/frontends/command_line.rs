use std::process::Stdio;

use assert_cmd::assert::OutputAssertExt;
use predicates::{
    prelude::*,
    str::{contains, is_empty},
};

use super::example;
use crate::support::{BINARY, Sandbox};

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    let repo = example();
    repo.write("long.txt", "a line\n".repeat(100_000));
    for arguments in [&["read", "long.txt"][..], &["read", "long.txt", "--json"]] {
        let mut reading = repo
            .command(BINARY)
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(reading.stdout.take());
        let output = reading.wait_with_output().unwrap();
        output.assert().success().stderr(is_empty());
    }
}

#[test]
#[cfg(target_os = "linux")] // Only Linux has /dev/full.
fn a_report_that_could_not_be_written_is_no_success() {
    let output = example().sh("git rebase-safe read greet.py >/dev/full");
    output.assert().code(4);
}

#[test]
fn a_habit_from_plain_git_is_answered_with_what_to_type() {
    let repo = Sandbox::without_repository();
    for (typed, advice) in [
        (&["start", "--continue"][..], "git rebase-safe --continue"),
        (&["proceed", "--force"], "--allow CODE"),
        (&["resolve", "file", "--theirs"], "--take replaying"),
        (
            &["resolve", "file", "--take", "theirs"],
            "theirs is called replaying",
        ),
        (&["start", "main", "--split", "HEAD"], "split REV --piece"),
        (&["stauts"], "status"),
    ] {
        let reply = repo.run(typed).failed("usage").exits(2);
        assert!(
            reply["error"]["message"].as_str().unwrap().contains(advice),
            "{typed:?}: {:#}",
            reply.json
        );
        repo.call(typed)
            .code(2)
            .stdout(is_empty())
            .stderr(contains(advice));
    }
}

#[test]
fn a_report_goes_to_standard_output_and_a_refusal_to_standard_error() {
    let repo = example();
    repo.call(&["start", "main"])
        .code(1)
        .stdout(contains("greet.py"))
        .stderr(is_empty());
    repo.call(&["amend", "-m", "Too soon"])
        .code(3)
        .stdout(is_empty())
        .stderr(contains("Next:"));
}

#[test]
fn colour_is_for_terminals_and_for_those_who_ask() {
    let repo = example();
    let coloured = || contains("\x1b");
    repo.call(&["history"])
        .success()
        .stdout(coloured().not())
        .stderr(is_empty());
    repo.set_env("NO_COLOR", "1");
    repo.call(&["history", "--color", "always"])
        .success()
        .stdout(coloured());
    // This needs a pseudo-terminal.
    #[cfg(unix)]
    for (no_color, is_coloured) in [("1", false), ("", true)] {
        let mut command = repo.command(BINARY);
        command
            .arg("history")
            .env("NO_COLOR", no_color)
            .env("GIT_PAGER", "cat");
        assert_eq!(
            super::terminal::Terminal::run(command)
                .expect("Add a greeting")
                .contains('\x1b'),
            is_coloured
        );
    }
}
