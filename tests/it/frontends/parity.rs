//! One scenario, through the command line and through MCP.

use serde_json::{Value, json};

use super::{client::Client, example};
use crate::support::Sandbox;

/// A report without what must differ: the folder, the clock, and how a next step is spelled.
fn comparable(repo: &Sandbox, mut report: Value) -> String {
    report["next"] = json!(report["next"].as_array().unwrap().len());
    // It is made from the id of the run, and so from the clock.
    report["stop_id"] = json!(report["stop_id"].is_string());
    let text = format!("{report:#}").replace(repo.dir.to_str().unwrap(), "ROOT");
    let times = regex::Regex::new(r"\d{8}-\d{6}-\d{3}|20\d\d-\d\d-\d\dT[\d:.]+").unwrap();
    times.replace_all(&text, "TIME").into_owned()
}

#[test]
fn the_command_line_and_mcp_give_the_same_reports() {
    let (by_shell, by_agent) = (example(), example());
    let mut client = Client::new(&by_agent);
    let scenario: [(&[&str], &str, Value); 14] = [
        (
            &["preflight", "main", "--edit", "HEAD~1"],
            "rebase_preflight",
            json!({"base": "main", "edit": "HEAD~1"}),
        ),
        (
            &["start", "main", "--edit", "HEAD~1"],
            "rebase_start",
            json!({"base": "main", "edit": ["HEAD~1"]}),
        ),
        (&["status"], "status", json!({})),
        (
            &["amend", "-m", "Too soon"],
            "rebase_amend",
            json!({"message": "Too soon"}),
        ),
        (&["todo"], "rebase_todo", json!({})),
        (
            &["conflicts", "--context", "1"],
            "conflicts",
            json!({"context": 1}),
        ),
        (
            &["resolve", "greet.py", "--take", "composed"],
            "resolve",
            json!({"path": "greet.py", "take": "composed"}),
        ),
        (&["continue"], "proceed", json!({})),
        (
            &["amend", "-m", "Greet with joy"],
            "rebase_amend",
            json!({"message": "Greet with joy"}),
        ),
        (&["proceed"], "proceed", json!({})),
        (&["verify"], "rebase_verify", json!({})),
        (
            &["history", "greet.py"],
            "get_history",
            json!({"path": "greet.py"}),
        ),
        (&["read", "greet.py"], "read", json!({"path": "greet.py"})),
        (&["undo"], "rebase_undo", json!({})),
    ];
    let mut refusals = 0;
    for (words, tool, arguments) in scenario {
        let printed = by_shell.run(words).json;
        match client.try_call(tool, arguments) {
            Ok(report) => {
                assert!(
                    report.to_string().len() < 8000,
                    "{tool} is too long for an ordinary result"
                );
                assert_eq!(
                    comparable(&by_agent, report),
                    comparable(&by_shell, printed),
                    "{tool}"
                );
            }
            Err(text) => {
                let [code, message] =
                    ["code", "message"].map(|field| printed["error"][field].as_str().unwrap());
                assert!(text.starts_with(&format!("{code}: {message}")), "{text}");
                refusals += 1;
            }
        }
        assert_eq!(by_agent.rev("HEAD"), by_shell.rev("HEAD"), "{tool}");
    }
    assert_eq!(refusals, 1);
}
