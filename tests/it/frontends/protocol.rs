//! Calls as models and clients really make them.

use serde_json::json;

use super::{client::Client, example};
use crate::support::Sandbox;

#[test]
fn a_bad_argument_is_named_and_changes_nothing() {
    let repo = example();
    let (mut client, before) = (Client::new(&repo), repo.snapshot());
    for (tool, arguments, words) in [
        (
            "rebase_start",
            json!({"upstream": "main"}),
            "no parameter `upstream`. It takes: ",
        ),
        (
            "rebase_start",
            json!({"base": "main", "interactive": true}),
            "no parameter `interactive`",
        ),
        (
            "rebase_start",
            json!({"base": "main", "autosquash": "yes"}),
            "`autosquash` (boolean)",
        ),
        (
            "rebase_start",
            json!({"base": "main", "wait": -1}),
            "`wait` must be",
        ),
        (
            "rebase_start",
            json!({"upstream": "main"}),
            "Did you mean `base`?",
        ),
        (
            "rebase_start",
            json!({"--keep-base": true}),
            "Did you mean `keep_base`?",
        ),
        (
            "rebase_reword",
            json!({"commit": "HEAD"}),
            "Did you mean `revision`?",
        ),
        (
            "resolve",
            json!({"path": "a", "take": "theirs"}),
            "theirs is replaying",
        ),
        ("resolve", json!({"answer": "a=ours"}), "ours is branch"),
        ("get_history", json!({"wait": 1}), "no parameter `wait`"),
        ("read", json!({}), "needs the parameter `path`"),
        (
            "status",
            json!({"max_bytes": "lots"}),
            "`max_bytes` must be",
        ),
        ("status", json!({"repo": 7}), "`repo` must be"),
    ] {
        let text = client.fails("usage", tool, arguments);
        assert!(text.contains(words), "{text}");
    }
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn no_tool_ignores_a_parameter_that_it_does_not_know() {
    let mut client = Client::new(&Sandbox::without_repository());
    for tool in client.tools() {
        let text = client.fails(
            "usage",
            tool["name"].as_str().unwrap(),
            json!({"force": true}),
        );
        assert!(text.contains("no parameter `force`"), "{text}");
    }
}

#[test]
fn null_is_the_same_as_leaving_a_parameter_out() {
    let repo = example();
    let nulls = json!({"base": "main", "onto": null, "edit": null, "root": null, "repo": null, "max_bytes": null});
    assert_eq!(
        Client::new(&repo).call("rebase_preflight", nulls)["safe"],
        true
    );
}

#[test]
fn a_list_may_be_a_lone_value_or_have_a_plural_name() {
    let repo = example();
    assert!(!repo.try_git(&["merge", "main"]).status.success());
    let mut client = Client::new(&repo);
    let asked = client.call("conflicts", json!({"path": ["greet.py"]}));
    assert_eq!(client.call("conflicts", json!({"path": "greet.py"})), asked);
    assert_eq!(
        client.call("conflicts", json!({"paths": ["greet.py"]})),
        asked
    );
    client.fails(
        "usage",
        "conflicts",
        json!({"path": "greet.py", "paths": ["README.md"]}),
    );
}

#[test]
fn a_call_that_is_too_large_is_refused_and_the_server_goes_on() {
    let repo = example();
    let mut client = Client::new(&repo);
    client.fails(
        "too_large",
        "resolve",
        json!({"path": "greet.py", "content": "x".repeat(17 << 20)}),
    );
    assert_eq!(client.call("status", json!({}))["state"], "idle");
}

#[test]
fn a_wrong_tool_name_gets_the_right_one() {
    let mut client = Client::new(&Sandbox::without_repository());
    for (name, meant) in [
        ("start", "called rebase_start"),
        ("rebase_proceed", "called proceed"),
        ("rebase_continue", "called proceed"),
        ("git-rebase-abort", "called abort"),
        ("mcp__rebase_safe__Conflict", "called conflicts"),
        ("rebase_absrob", "called rebase_absorb"),
        ("git_log", "called get_history"),
        ("rebase_squash", "Call rebase_start with `squash`"),
        ("bisect", "The tools are: status, "),
    ] {
        let unknown = client.request("tools/call", json!({"name": name}));
        assert!(
            unknown["error"]["message"]
                .as_str()
                .unwrap()
                .contains(meant),
            "{unknown}"
        );
    }
}

#[test]
fn a_stop_is_read_and_answered_with_one_call() {
    let repo = example();
    let mut client = Client::new(&repo);
    let stopped = client.call("rebase_start", json!({"base": "main"}));
    let file = &stopped["conflicts"][0];
    let answer =
        [&file["path"], &file["regions"][0]["recommended"]].map(|part| part.as_str().unwrap());
    let call =
        json!({"answer": answer.join("="), "proceed": true, "expect_stop": stopped["stop_id"]});
    assert_eq!(client.call("resolve", call.clone())["verdict"]["ok"], true);
    assert!(
        repo.show("HEAD:greet.py")
            .contains("title()\n    return \"Hello, \" + name + \"!\"")
    );
    client.fails("stop_moved", "resolve", call);
}

#[test]
fn next_steps_keep_the_repository_that_the_call_named() {
    let repo = example();
    let mut client = Client::new(&repo.at("../elsewhere"));
    client.fails("not_a_repository", "status", json!({}));
    let stopped = client.call(
        "rebase_start",
        json!({"base": "main", "repo": "~/repo/work/notes"}),
    );
    let conflicts = client.follow(&stopped["next"][0]);
    assert_eq!(conflicts["files"][0]["path"], "greet.py");
    let resolved = client.follow(&conflicts["next"][0]);
    assert_eq!(client.follow(&resolved["next"][0])["verdict"]["ok"], true);
}

#[test]
fn requests_that_were_sent_before_the_end_of_input_are_answered() {
    let repo = example();
    let mut client = Client::new(&repo);
    let calls =
        ["status", "get_history", "rebase_backups"].map(|tool| client.begin(tool, json!({})));
    client.close_input();
    for call in calls {
        client.answer(call).unwrap();
    }
    assert!(client.exit_status().success());
}

#[test]
fn a_client_that_never_speaks_is_no_error() {
    Sandbox::without_repository()
        .call(&["mcp"])
        .success()
        .stdout(predicates::str::is_empty());
}
