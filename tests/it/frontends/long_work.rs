//! Work that outlives its call, its client, or the client's patience.

use serde_json::{Value, json};

use super::{
    client::{Client, eventually},
    example,
};
use crate::support::{BINARY, Sandbox};

/// Says that it has begun, then waits until the test lets it go, or has ended.
const GATE: &str = r#"touch "$HOME/begun"
while [ -d "$HOME" ] && [ ! -e "$HOME/go" ]; do sleep 0.05; done"#;

/// A run without conflicts, whose check waits at the gate.
fn gated(repo: &Sandbox, more: Value) -> Value {
    repo.write_script("../gate", GATE);
    let mut arguments = json!({"base": "main", "drop": "HEAD~1", "check_command": "../gate"});
    arguments
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    arguments
}

fn await_the_gate(repo: &Sandbox) {
    eventually("the gate is reached", || {
        repo.exists(repo.home().join("begun")).then_some(())
    });
}

fn open_the_gate(repo: &Sandbox) {
    repo.write(repo.home().join("go"), "");
}

fn proceeds_to_a_good_end(repo: &Sandbox) {
    open_the_gate(repo);
    assert_eq!(
        repo.run(&["proceed"]).ok().state("idle")["verdict"]["ok"],
        true
    );
    assert_eq!(
        repo.subjects("main..feature"),
        ["Add a farewell", "Describe the greeter"]
    );
}

#[test]
fn work_outlives_its_call_and_a_waiting_status_delivers_the_verdict() {
    let repo = example();
    let mut client = Client::new(&repo);
    let running = client.call("rebase_start", gated(&repo, json!({"wait": 0})));
    assert_eq!(running["state"], "running");
    assert_eq!(client.call("status", json!({}))["state"], "running");

    await_the_gate(&repo);
    client.fails("busy", "abort", json!({}));
    repo.run(&["status"]).state("running");
    assert_eq!(
        client.call("status", json!({"wait": 0.1}))["running"]["tool"],
        "rebase_start"
    );
    assert_eq!(
        client.call("read", json!({"path": "notes/ideas.md"}))["content"],
        "- say hello\n"
    );

    let step = &running["next"][0];
    let waiting = client.begin(step["tool"].as_str().unwrap(), step["arguments"].clone());
    open_the_gate(&repo);
    let ended = client.answer(waiting).unwrap();
    assert_eq!(
        (&ended["state"], &ended["verdict"]["ok"]),
        (&json!("idle"), &json!(true)),
        "{ended:#}"
    );
    assert_eq!(ended["finished"]["tool"], "rebase_start");
    assert_eq!(client.call("status", json!({})).get("finished"), None);
}

#[test]
fn a_failure_after_the_call_has_returned_is_not_lost() {
    let repo = example();
    let mut client = Client::new(&repo);
    assert_eq!(
        client.call("rebase_start", json!({"base": "no-such-branch", "wait": 0}))["state"],
        "running"
    );
    let status = client.call("status", json!({"wait": 100, "repo": "notes"}));
    assert_eq!(
        status["finished"]["error"]["code"], "unknown_revision",
        "{status:#}"
    );
}

#[test]
fn a_driving_call_sends_progress_while_it_works() {
    let repo = example();
    let mut client = Client::new(&repo);
    let call = client.begin("rebase_start", gated(&repo, json!({"wait": 100})));
    let notice = client.receive(|message| message["method"] == "notifications/progress");
    assert_eq!(notice["params"]["progressToken"], call);
    open_the_gate(&repo);
    assert_eq!(client.answer(call).unwrap()["state"], "idle");
}

#[test]
fn status_waits_for_another_process_too() {
    let repo = example();
    gated(&repo, json!({}));
    let start = [
        "start",
        "main",
        "--drop",
        "HEAD~1",
        "--check-command",
        "../gate",
    ];
    let mut other = repo
        .command(BINARY)
        .args(start)
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    await_the_gate(&repo);
    let mut client = Client::new(&repo);
    let waiting = client.begin("status", json!({"wait": 100}));
    assert_eq!(
        client.call("status", json!({"wait": 0.2}))["state"],
        "running"
    );
    open_the_gate(&repo);
    assert_eq!(client.answer(waiting).unwrap()["state"], "idle");
    assert!(other.wait().unwrap().success());
}

#[test]
fn cancelling_stops_the_check_and_the_run_can_go_on() {
    let repo = example();
    let mut client = Client::new(&repo);
    let call = client.begin("rebase_start", gated(&repo, json!({"wait": 100})));
    await_the_gate(&repo);
    client.notify("notifications/cancelled", json!({"requestId": call}));
    let status = client.call("status", json!({"wait": 100}));
    assert_eq!(status["finished"]["tool"], "rebase_start", "{status:#}");
    assert_ne!(status["state"], "idle");
    proceeds_to_a_good_end(&repo);
}

#[test]
fn cancelling_never_stops_a_git_write() {
    let repo = example();
    repo.write_script(
        ".git/hooks/post-commit",
        &format!("{GATE}\ntouch \"$HOME/completed\""),
    );
    let mut client = Client::new(&repo);
    let call = client.begin(
        "rebase_start",
        json!({"base": "main", "drop": "HEAD~1", "in_memory": false}),
    );
    await_the_gate(&repo);
    client.notify("notifications/cancelled", json!({"requestId": call}));
    assert_eq!(
        client.call("status", json!({"wait": 0.3}))["state"],
        "running"
    );
    open_the_gate(&repo);
    if client.call("status", json!({"wait": 100}))["state"] != "idle" {
        proceeds_to_a_good_end(&repo);
    }
    assert!(repo.home().join("completed").exists());
    assert_eq!(
        repo.subjects("main..feature"),
        ["Add a farewell", "Describe the greeter"]
    );
}

#[test]
fn a_client_that_vanishes_leaves_a_run_that_can_go_on() {
    // Windows has no SIGTERM.
    for is_terminated in [false].into_iter().chain(cfg!(unix).then_some(true)) {
        let repo = example();
        let mut client = Client::new(&repo);
        client.begin(
            "rebase_start",
            gated(&repo, json!({"wait": if is_terminated { 100 } else { 0 }})),
        );
        await_the_gate(&repo);
        client.close_input();
        if is_terminated {
            assert!(
                repo.sh(&format!("kill -TERM {}", client.server.id()))
                    .status
                    .success()
            );
        }
        assert!(client.exit_status().success());
        assert_ne!(repo.run(&["status"]).ok()["state"], "running");
        proceeds_to_a_good_end(&repo);
    }
}

#[test]
fn of_two_starts_at_once_only_one_runs() {
    let repo = example();
    let mut client = Client::new(&repo);
    let calls = [(); 2].map(|()| client.begin("rebase_start", json!({"base": "main"})));
    let (refusals, reports): (Vec<_>, Vec<_>) = calls
        .map(|call| client.answer(call))
        .into_iter()
        .partition(Result::is_err);
    assert_eq!((refusals.len(), reports.len()), (1, 1), "{refusals:?}");
    repo.run(&["status"]).state("conflicted");
}
