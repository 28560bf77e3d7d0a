use std::process::Stdio;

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
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_could_not_be_written_is_no_success() {
    let output = example().sh("git rebase-safe read greet.py >/dev/full");
    assert_eq!(output.status.code(), Some(4), "{output:?}");
}

#[test]
fn a_habit_from_plain_git_is_answered_with_what_to_type() {
    let repo = Sandbox::without_repository();
    for (typed, advice) in [
        (&["--continue"][..], "git rebase-safe continue"),
        (&["main"], "git rebase-safe start main"),
        (&["proceed", "--force"], "--allow CODE"),
        (&["start", "--exec", "make"], "--check-command"),
        (&["resolve", "file", "--theirs"], "--take replaying"),
        (
            &["resolve", "file", "--take", "theirs"],
            "theirs is called replaying",
        ),
        (
            &["start", "main", "--split", "HEAD"],
            "start BASE --edit REV",
        ),
        (&["split", "HEAD~2"], "start BASE --edit REV"),
        (&["stauts"], "status"),
    ] {
        let reply = repo.run(typed).failed("usage").exits(2);
        assert!(
            reply["error"]["message"].as_str().unwrap().contains(advice),
            "{typed:?}: {:#}",
            reply.json
        );
    }
}

#[test]
fn colour_is_for_terminals_and_for_those_who_ask() {
    let repo = example();
    assert!(!repo.text(&["history"]).contains('\x1b'));
    repo.set_env("NO_COLOR", "1");
    assert!(
        repo.text(&["history", "--color", "always"])
            .contains('\x1b')
    );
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
