use regex::Regex;
use serde_json::json;

use super::{client::Client, example};
use crate::support::{Reply, Sandbox};

/// A merge that stops with hundreds of conflicted files.
fn many_conflicts() -> Sandbox {
    let repo = example();
    for branch in ["feature", "main"] {
        repo.git(&["switch", "-q", branch]);
        (0..300).for_each(|file| {
            repo.write(
                format!("a/long/way/down/file-{file}.txt"),
                format!("{branch}\n"),
            )
        });
        repo.commit("Add many files", &[]);
    }
    assert!(!repo.try_git(&["merge", "feature"]).status.success());
    repo
}

#[test]
fn a_cut_report_says_what_is_missing_and_its_advice_brings_the_rest() {
    let repo = many_conflicts();
    let whole = repo.run(&["status"]).ok();
    let output = repo.sh("git rebase-safe status --json --max-bytes 2000");
    assert!(output.stdout.len() <= 2000);
    let cut = Reply::new(output).ok().state("conflicted");
    assert_eq!(
        (&cut["truncated"], cut.next()),
        (&json!(true), whole.next())
    );

    let advice = cut.each("/warnings", "message").pop().unwrap();
    let missing = 301 - cut["conflicted_files"].as_array().unwrap().len();
    assert!(
        advice.contains(&format!("{missing} items of conflicted_files")),
        "{advice}"
    );
    let enough = &Regex::new(r"--max-bytes (\d+)")
        .unwrap()
        .captures(&advice)
        .unwrap()[1];
    assert_eq!(
        repo.run(&["status", "--max-bytes", enough]).json,
        whole.json
    );
}

#[test]
fn cut_text_keeps_its_next_steps() {
    let repo = many_conflicts();
    let text = repo.text(&["conflicts", "--max-bytes", "1500"]);
    assert!(text.len() <= 1500 && text.contains("Next:"), "{text}");
    let text = repo.text(&["status", "--max-bytes", "0"]);
    assert!(
        text.contains("(truncated)") && text.contains("git rebase-safe conflicts"),
        "{text}"
    );
}

#[test]
fn an_agent_gets_32_kb_unless_it_asks_for_more() {
    let repo = many_conflicts();
    let mut client = Client::new(&repo);
    let cut = client.call("conflicts", json!({}));
    assert!(cut.to_string().len() <= 32_000 && cut["truncated"] == true);
    let whole = client.call("conflicts", json!({"max_bytes": 10_000_000}));
    assert_eq!(
        (
            whole["files"].as_array().unwrap().len(),
            &whole["truncated"]
        ),
        (301, &json!(false))
    );
}

#[test]
fn a_diff_keeps_its_own_larger_limit() {
    let repo = example();
    let before = repo.rev("HEAD");
    repo.commit(
        "Write at length",
        &[("greet.py", &"a line of the greeting\n".repeat(1900))],
    );
    let report =
        Client::new(&repo).call("get_diff", json!({"path": "greet.py", "since_sha": before}));
    assert!(report["diff"].as_str().unwrap().len() > 45_000 && report["truncated"] != true);
}
