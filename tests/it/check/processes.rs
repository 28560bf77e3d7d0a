//! Checks that run side by side, are interrupted or are killed.

use std::fs;
use std::process::{Child, Command, Stdio};

use serde_json::json;

use super::{SUITE, broken, check_with, logged, places, project, rebased};
use crate::frontends::client::{Client, eventually};
use crate::frontends::terminal::Terminal;
use crate::support::{BINARY, Reply, Sandbox};

/// Waits until the test lets it go, or has ended. So does a child in a process group of its own.
const GATE: &str = r#"wait='while [ -d "$HOME" ] && [ ! -e "$HOME/go" ]; do sleep 0.05; done'
    perl -e 'setpgrp; exec @ARGV' sh -c "$wait" & echo $! >>~/pids
    echo $$ >>~/pids; pwd >>~/gate; eval "$wait""#;

fn checking(repo: &Sandbox, arguments: &[&str]) -> Command {
    let mut command = repo.command(BINARY);
    command.arg("check").args(arguments);
    command
}

fn begin(repo: &Sandbox, arguments: &[&str]) -> Child {
    checking(repo, arguments)
        .arg("--json")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

#[track_caller]
fn await_at_the_gate(repo: &Sandbox, commands: usize) {
    let waiting = || fs::read_to_string(repo.home().join("gate")).unwrap_or_default();
    eventually("they are at the gate", || {
        (waiting().lines().count() == commands).then_some(())
    });
}

#[track_caller]
fn assert_all_ended(repo: &Sandbox) {
    let pids = logged(repo, "pids");
    assert!(!pids.is_empty());
    for pid in pids {
        let state = || repo.sh(&format!("ps -o stat= -p {pid}")).stdout;
        eventually("it has ended", || {
            matches!(state().trim_ascii(), [] | [b'Z', ..]).then_some(())
        });
    }
}

#[test]
fn two_calls_share_no_worktree_and_the_user_goes_on_working() {
    let repo = rebased();
    let command = format!("{GATE}\n{SUITE}");
    let calls = [(); 2].map(|()| begin(&repo, &["--command", &command, "--jobs", "2"]));
    await_at_the_gate(&repo, 4);
    let mut used = logged(&repo, "gate");
    used.dedup();
    assert_eq!(used.len(), 4);

    repo.refused("busy", &["check", "--clean"]);
    repo.run(&["reword", "HEAD", "-m", "Meanwhile"]).ok();
    repo.git(&["checkout", "-q", "main"]);
    repo.write("../go", "");
    for call in calls {
        let reply = Reply::new(call.wait_with_output().unwrap());
        assert_eq!(broken(&reply), ["Use the library"]);
    }
}

#[test]
fn a_terminal_shows_the_table_fill_in_and_ctrl_c_ends_every_child() {
    let repo = project();
    let command = format!("{SUITE}; test ! -e green || {{ trap '' TERM; {GATE}; }}");
    let mut terminal = Terminal::run(checking(&repo, &["--command", &command, "--jobs", "2"]));
    await_at_the_gate(&repo, 2);
    let shown = terminal.expect("2/4");
    assert!(
        shown.contains("running") && shown.contains("Use the library"),
        "{shown}"
    );
    terminal.press("\x03");
    assert_eq!(terminal.exit_status(), Some(1));
    terminal.expect("warning (interrupted)");
    assert_all_ended(&repo);

    repo.write("../go", "");
    let reply = check_with(&repo, &command, &[]).ok();
    assert_eq!(
        reply.each("/commits", "cached"),
        ["true", "true", "false", "false"]
    );
}

#[test]
fn a_ctrl_c_that_git_passes_on_counts_once() {
    let repo = project();
    // The command outlasts the first signal, as it ignores the request to end.
    let command = format!("trap '' TERM; {GATE}");
    let call = begin(&repo, &["HEAD~1", "--command", &command]);
    await_at_the_gate(&repo, 1);
    repo.script(&format!(
        "for again in $(seq 20); do kill -INT {}; done",
        call.id()
    ));
    assert!(
        Reply::new(call.wait_with_output().unwrap())
            .exits(1)
            .warns("interrupted")
    );
    assert_all_ended(&repo);
}

#[test]
fn what_a_command_leaves_running_is_ended_before_the_next_commit() {
    let repo = project();
    check_with(&repo, "sleep 600 & echo $! >>~/pids", &["HEAD~2"]).ok();
    assert_all_ended(&repo);
}

#[test]
fn a_kill_at_any_stage_harms_neither_git_nor_the_next_call() {
    for stage in ["checkout", "setup", "command"] {
        let repo = rebased();
        // After a kill, macOS finds no process group but the command's own.
        let gate = if cfg!(target_os = "macos") {
            GATE.replace("setpgrp;", "")
        } else {
            GATE.into()
        };
        let at = |here: &str| if here == stage { &gate } else { "true" };
        repo.write(".git/info/attributes", "first filter=gate\n");
        repo.write_script(
            "../smudge",
            &format!("{{ {}; }} </dev/null >&2; cat", at("checkout")),
        );
        repo.git(&["config", "filter.gate.smudge", "~/smudge"]);
        let setup = format!("mkdir half && {{ {}; }} && touch half/whole", at("setup"));
        let command = format!("{}; test -e half/whole && {{ {SUITE}; }}", at("command"));
        let arguments = ["--command", &command, "--setup", &setup, "--jobs", "1"];
        let mut call = begin(&repo, &arguments);
        await_at_the_gate(&repo, 1);
        call.kill().unwrap();
        call.wait().unwrap();
        assert_all_ended(&repo);

        repo.write("../go", "");
        repo.script(
            "git worktree add -q ../linked -b spare; git worktree remove ../linked; git branch \
             -qd spare
            git gc -q; git fsck",
        );
        let reply = repo.run(&[&["check"], &arguments[..]].concat());
        assert_eq!(broken(&reply), ["Use the library"], "{stage}");
        assert_eq!(places(&repo).len(), 1);
        repo.run(&["check", "--clean"]).ok();
    }
}

#[test]
fn over_mcp_it_is_long_work_that_can_be_cancelled() {
    let repo = rebased();
    let mut client = Client::new(&repo);
    let command = format!("{GATE}\n{SUITE}");
    let call = client.begin("rebase_check", json!({"command": command, "jobs": 1}));
    client.receive(|message| message["method"] == "notifications/progress");
    await_at_the_gate(&repo, 1);
    client.notify("notifications/cancelled", json!({"requestId": call}));
    let status = client.call("status", json!({"wait": 100}));
    assert_eq!(
        status["finished"]["report"]["warnings"][0]["code"],
        "interrupted"
    );
    assert_all_ended(&repo);

    let running = client.call("rebase_check", json!({"command": command, "wait": 0}));
    assert_eq!(running["state"], "running");
    repo.write("../go", "");
    let ended = client.follow(&running["next"][0]);
    assert_eq!(
        ended["finished"]["report"]["first_broken"]["subject"],
        "Use the library"
    );
    assert_eq!(
        client.follow(&ended["next"][0])["head"]["subject"],
        "Use the library"
    );
}
