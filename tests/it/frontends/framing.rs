//! Lines that are not one message: malformed ones, and batches.

use serde_json::{Value, json};

use super::client::Client;
use super::example;
use crate::support::Sandbox;

fn call(id: &str, tool: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
}

fn error_for(client: &mut Client, line: &str) -> Value {
    client.write_line(line);
    let answer = client.receive(|message| message.get("error").is_some());
    assert_eq!(answer.get("id"), Some(&Value::Null));
    answer["error"]["code"].clone()
}

#[test]
fn a_malformed_line_gets_a_parse_error_and_an_untidy_one_its_answer() {
    let mut client = Client::new(&Sandbox::without_repository());
    for line in [
        "this is not JSON",
        r#"{"jsonrpc": "2.0", "id": 7, "meth"#,
        "{} {}",
    ] {
        assert_eq!(error_for(&mut client, line), -32700, "{line}");
    }
    client.write_line(" \r");
    client.write_line("\u{feff}{\"jsonrpc\": \"2.0\", \"id\": \"untidy\", \"method\": \"ping\"}\r");
    let answer = client.receive(|_| true);
    assert_eq!(
        (&answer["id"], &answer["result"]),
        (&json!("untidy"), &json!({}))
    );
}

#[test]
fn a_line_past_the_limit_is_refused_by_its_id_and_the_next_is_read() {
    let mut client = Client::new(&Sandbox::without_repository());
    let padding = " ".repeat(65 << 20);
    client.write_line(&format!(
        r#"{{"jsonrpc":"2.0","id":"long","method":"ping",{padding}"params":{{}}}}"#
    ));
    assert_eq!(client.receive(|_| true)["id"], "long");
    assert_eq!(client.request("ping", json!({}))["result"], json!({}));
    assert_eq!(client.unread, [] as [Value; 0]);
}

#[test]
fn a_batch_gets_one_answer_with_an_entry_for_each_request() {
    let repo = example();
    let mut client = Client::started(&repo, &[], "2025-03-26");
    assert_eq!(client.greeting["protocolVersion"], "2025-03-26");
    let notification = json!({"jsonrpc": "2.0", "method": "notifications/roots/list_changed"});
    client.write_line(&json!([notification]).to_string());
    let reword = call(
        "b",
        "rebase_reword",
        json!({"revision": "HEAD", "subject": "Once"}),
    );
    let read = call("a", "read", json!({"path": "README.md"}));
    client.write_line(&json!([read, notification, reword, 5, reword]).to_string());
    let answers = client.receive(|_| true);
    let kind = |answer: &Value| format!("{} {}", answer["id"], answer["error"]["code"]);
    let mut kinds = Vec::from_iter(answers.as_array().unwrap().iter().map(kind));
    kinds.sort();
    assert_eq!(
        kinds,
        ["\"a\" null", "\"b\" -32600", "\"b\" null", "null -32600"]
    );
    assert_eq!(repo.subjects("HEAD~1..HEAD"), ["Once"]);
    assert_eq!(error_for(&mut client, "[]"), -32600);
}

#[test]
fn a_cancelled_request_does_not_hold_up_its_batch() {
    let repo = example();
    let mut client = Client::started(&repo, &[], "2025-03-26");
    let slow = call(
        "slow",
        "rebase_start",
        json!({"base": "main", "check_command": "sleep 100"}),
    );
    client.write_line(
        &json!([slow, {"jsonrpc": "2.0", "id": "quick", "method": "ping"}]).to_string(),
    );
    client.notify("notifications/cancelled", json!({"requestId": "slow"}));
    assert_eq!(
        client.receive(Value::is_array),
        json!([{"jsonrpc": "2.0", "id": "quick", "result": {}}])
    );
    client.close_input();
    assert!(client.exit_status().success());
}

#[test]
fn a_revision_without_batches_refuses_one_and_does_none_of_it() {
    let repo = example();
    let (mut client, before) = (Client::new(&repo), repo.snapshot());
    let batch = json!([call("a", "rebase_start", json!({"base": "main"}))]);
    assert_eq!(error_for(&mut client, &batch.to_string()), -32600);
    client.close_input();
    client.exit_status();
    assert_eq!(repo.snapshot(), before);
}
