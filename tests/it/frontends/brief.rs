//! `--brief` and `--tools`: what an agent reads, and that it is enough to go on with.

use regex::Regex;
use serde_json::{Value, json};

use super::client::Client;
use super::{checkout, example};
use crate::support::Sandbox;

fn brief(repo: &Sandbox) -> Client {
    Client::started(repo, &["--brief"], "2025-06-18")
}

/// Makes the call that the line `next: TOOL ARGUMENTS` spells.
fn follow(client: &mut Client, text: &str) -> String {
    let step = text.lines().find_map(|line| line.strip_prefix("next: "));
    let (tool, arguments) = step.unwrap().split_once(' ').unwrap();
    client
        .text(tool, serde_json::from_str(arguments).unwrap())
        .unwrap()
}

#[test]
fn a_conflicted_rebase_takes_two_calls_and_names_only_the_commit_that_changed() {
    let repo = example();
    let mut client = brief(&repo);
    let stop = client
        .text("rebase_start", json!({"base": "main"}))
        .unwrap();
    let end = follow(&mut client, &stop);
    assert!(
        repo.show("feature:greet.py")
            .ends_with("title()\n    return \"Hello, \" + name + \"!\"\n")
    );
    assert_eq!(repo.subjects("main..feature").len(), 3);
    assert!(end.contains("verdict: ok; kept: 2\n"), "{end}");
    assert!(
        end.contains("Greet with more joy") && !end.contains("farewell"),
        "{end}"
    );
}

#[test]
fn no_result_of_any_tool_has_a_long_id_an_empty_field_or_a_lesson() {
    let repo = example();
    let mut client = brief(&repo);
    let scenario = std::fs::read(checkout().join("tests/clients/scenario.json")).unwrap();
    let waste =
        Regex::new(r"(?m)[0-9a-f]{40}|\bnull\b|: false\b|\[\]|: $|takes it back|Read it with")
            .unwrap();
    for step in serde_json::from_slice::<Vec<Value>>(&scenario).unwrap() {
        let Some(tool) = step["tool"].as_str() else {
            repo.script(step["shell"].as_str().unwrap());
            continue;
        };
        let arguments = step.get("arguments").cloned().unwrap_or(json!({}));
        let text = match (client.text(tool, arguments), step["error"].as_str()) {
            (Ok(text), None) => text,
            (Err(text), Some(code)) if text.starts_with(&format!("{code}: ")) => text,
            (other, _) => panic!("{step}: {other:?}"),
        };
        assert!(!waste.is_match(&text), "{step}\n{text}");
        if let Some(state) = step["expect"]["state"].as_str() {
            assert!(
                text.starts_with(&format!("state: {state}")),
                "{step}\n{text}"
            );
        }
    }
}

#[test]
fn a_bad_verdict_keeps_its_findings_and_its_way_back() {
    let repo = example();
    let (mut client, tip) = (brief(&repo), repo.rev("feature"));
    client
        .text("rebase_start", json!({"base": "main"}))
        .unwrap();
    repo.script("git commit -qam Markers && GIT_EDITOR=true git rebase --continue");
    let status = client.text("status", json!({})).unwrap();
    assert!(
        status.starts_with("state: unverified") && status.contains("verdict: not ok"),
        "{status}"
    );
    let findings = repo.run(&["status"]).each("/verdict/findings", "code");
    assert!(
        !findings.is_empty()
            && findings
                .iter()
                .all(|code| status.contains(&format!("{code}: "))),
        "{status}"
    );
    let closed = follow(&mut client, &status);
    follow(&mut client, &closed);
    assert_eq!(repo.rev("feature"), tip);
}

#[test]
fn status_shows_the_conflict_of_a_rebase_that_plain_git_began() {
    let repo = example();
    assert!(!repo.try_git(&["rebase", "main"]).status.success());
    let mut client = brief(&repo);
    let status = client.text("status", json!({})).unwrap();
    assert!(status.contains("<<< replaying\n"), "{status}");
    assert!(follow(&mut client, &status).contains("verdict: ok"));
}

#[test]
fn a_commit_is_named_by_its_subject_so_that_an_edit_is_one_call() {
    let repo = example();
    let mut client = brief(&repo);
    let (farewell, joy) = ("HEAD^{/a farewell}", "HEAD^{/more joy}");
    let reword = json!({"revision": "HEAD^{/Describe}", "subject": "Explain"});
    client.text("rebase_reword", reword).unwrap();
    let fold = json!({"keep_base": true, "fixup": format!("{joy}={farewell}")});
    client.text("rebase_start", fold).unwrap();
    let split = json!({"revision": farewell, "piece": "greet.py=Cheer up"});
    let text = client.text("rebase_split", split).unwrap();
    assert!(text.contains("1 hunk of greet.py -> "), "{text}");
    let log = repo.git(&["log", "--format=%s", "main.."]);
    assert_eq!(log, "Explain\nAdd a farewell\nCheer up");
}

#[test]
fn a_long_hunk_is_cut_unless_its_path_is_asked_for() {
    let repo = example();
    let lines: String = (1..=100).map(|number| format!("line {number}\n")).collect();
    repo.commit("Add two", &[("docs/long", &lines), ("short", "one\n")]);
    let mut client = brief(&repo);
    let all = client.text("changes", json!({"revision": "HEAD"})).unwrap();
    assert!(
        all.contains("+one\n") && all.contains("+line 10\n... 90 more lines\n"),
        "{all}"
    );
    let one = client
        .text("changes", json!({"revision": "HEAD", "path": "docs"}))
        .unwrap();
    assert!(
        one.contains("+line 100\n") && !one.contains("+one\n"),
        "{one}"
    );
}

#[test]
fn the_step_after_changes_to_one_path_absorbs_only_that_path() {
    let repo = example();
    repo.script("echo more >>README.md && echo '# more' >>farewell.py");
    let mut client = brief(&repo);
    let listed = client
        .text("changes", json!({"path": "README.md"}))
        .unwrap();
    follow(&mut client, &listed);
    assert_eq!(repo.git(&["diff", "--name-only"]), "farewell.py");
}

#[test]
fn the_command_line_gives_the_same_text_with_commands_and_escapes() {
    let repo = example();
    repo.script(r#"git commit -q --amend -m "$(printf 'Ring \033[2J')""#);
    let stop = repo.text(&["--brief", "main"]);
    assert!(
        stop.contains("<<< branch ") && stop.contains("Ring") && !stop.contains('\x1b'),
        "{stop}"
    );
    let step = stop.lines().find_map(|line| line.strip_prefix("next: "));
    let end = repo.sh(step.unwrap());
    assert!(
        end.stdout
            .starts_with(b"state: idle on feature\nverdict: ok"),
        "{end:?}"
    );
    repo.call(&["proceed", "--brief"]).code(3);
    repo.call(&["status", "--brief", "--json"]).code(2);
}

#[test]
fn each_set_has_its_tools_and_a_step_outside_it_is_a_command() {
    let repo = example();
    let names = |set| {
        let tools = Client::started(&repo, &["--tools", set], "2025-06-18").tools();
        Vec::from_iter(
            tools
                .iter()
                .map(|tool| tool["name"].as_str().unwrap().to_owned()),
        )
    };
    assert_eq!(
        names("notes"),
        ["status", "get_history", "get_diff", "read", "git_sync"]
    );
    let mut rest = names("all");
    rest.retain(|name| !["get_history", "get_diff", "git_sync"].contains(&name.as_str()));
    assert_eq!(names("rebase"), rest);

    repo.run(&["start", "main"]).state("conflicted");
    let mut notes = Client::started(&repo, &["--tools", "notes"], "2025-06-18");
    let status = notes.call("status", json!({}));
    let shown = repo
        .at("..")
        .sh(status["next"][0]["command"].as_str().unwrap());
    assert!(
        String::from_utf8_lossy(&shown.stdout).contains("greet.py"),
        "{shown:?}"
    );
    let refused = notes.request("tools/call", json!({"name": "abort"}));
    assert!(
        refused["error"]["message"]
            .as_str()
            .unwrap()
            .contains("started without abort")
    );
    repo.run(&["status"]).state("conflicted");
}

#[test]
fn an_image_comes_as_an_image_whatever_its_name_and_the_budget() {
    use base64::Engine;
    let repo = example();
    let mut png = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x02\0\0\0\x03\x08\x02\0\0\0".to_vec();
    png.resize(100_000, 0xfe);
    repo.write("photo.jpg", &png);
    repo.script("git add photo.jpg && git commit -qm Photo && echo text >photo.jpg");
    let data = base64::engine::general_purpose::STANDARD.encode(&png);
    let image = json!({"type": "image", "mimeType": "image/png", "data": data});
    let read = |client: &mut Client, arguments: Value| {
        client.request(
            "tools/call",
            json!({"name": "read", "arguments": arguments}),
        )["result"]
            .take()
    };
    let stored = json!({"path": "photo.jpg", "revision": "HEAD"});
    let short = read(&mut brief(&repo), stored.clone());
    assert_eq!(short["content"][1], image);
    assert!(
        short["content"][0].to_string().len() < 200,
        "{}",
        short["content"][0]
    );
    let whole = read(&mut Client::new(&repo), stored);
    assert_eq!(whole["content"][1], image);
    assert!(whole["structuredContent"]["content_base64"].is_string());
    let text = read(&mut brief(&repo), json!({"path": "photo.jpg"}));
    assert_eq!(text["content"].as_array().unwrap().len(), 1);
}
