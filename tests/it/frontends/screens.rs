//! The screens that people read, as snapshots. `docs/contributing.md` says how to review a change.

use super::example;
use crate::support::Sandbox;

/// Compares what a call prints, and its exit status, with the snapshot of that name.
#[track_caller]
fn assert_screen(name: &str, repo: &Sandbox, columns: usize, arguments: &[&str]) {
    repo.set_env("COLUMNS", columns.to_string());
    let call = repo.call(arguments);
    let output = call.get_output();
    let screen = format!(
        "$ git rebase-safe {}\n{}{}[exit status {}]",
        arguments.join(" "),
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
        output.status.code().unwrap()
    );
    // Commit ids need no filter, since the sandbox fixes every date in a commit.
    let folder = regex::escape(&repo.dir.to_string_lossy());
    let mut settings = insta::Settings::clone_current();
    settings.add_filter(&folder, "[repository]");
    settings.add_filter(r"\d{8}-\d{6}-\d{3}", "[run id]");
    settings.add_filter(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)", "[time]");
    settings.add_filter(r"--expect-stop \w+", "--expect-stop [stop id]");
    settings.set_omit_expression(true);
    settings.set_prepend_module_to_snapshot(false);
    settings.bind(|| insta::assert_snapshot!(name, screen));
}

#[test]
fn before_a_rebase() {
    let repo = example();
    assert_screen("status_idle", &repo, 80, &["status"]);
    assert_screen("preflight", &repo, 80, &["preflight", "main"]);
    assert_screen("history", &repo, 80, &["history", "greet.py"]);
}

#[test]
fn at_a_conflict() {
    let repo = example();
    repo.run(&["start", "main"]).state("conflicted");
    assert_screen("status_at_a_conflict", &repo, 80, &["status"]);
    assert_screen("conflicts_at_80_columns", &repo, 80, &["conflicts"]);
    assert_screen("conflicts_at_160_columns", &repo, 160, &["conflicts"]);
    assert_screen("refusal", &repo, 80, &["amend", "-m", "Greet"]);
}

#[test]
fn for_an_agent() {
    let repo = example();
    assert_screen("brief_conflict", &repo, 80, &["--brief", "main"]);
    let answer = [
        "--brief",
        "resolve",
        "greet.py",
        "--take",
        "composed",
        "--proceed",
    ];
    assert_screen("brief_verdict", &repo, 80, &answer);
}

#[test]
fn absorbing() {
    let repo = example();
    repo.script(
        "sed 's/!/!!/' greet.py >new && mv new greet.py; echo '- wave' >>notes/ideas.md; \
         seq 5 >new",
    );
    assert_screen("changes", &repo, 80, &["changes", "--base", "main"]);
    assert_screen("absorb", &repo, 80, &["absorb", "--base", "main"]);
}

#[test]
fn checking() {
    let repo = example();
    repo.script("safe start main; safe resolve greet.py --take composed --proceed");
    let command = "grep -n . greet.py; ! grep -q goodbye README.md && test $(grep -c 'title\\|!' \
         greet.py) -lt 2";
    assert_screen("check", &repo, 80, &["check", "--command", command]);
}

#[test]
fn at_an_edit_stop() {
    let repo = example();
    repo.run(&["start", "HEAD~3", "--edit", "HEAD~1"]).ok();
    assert_screen("status_at_an_edit_stop", &repo, 80, &["status"]);
}

#[test]
fn after_a_good_rebase() {
    let repo = example();
    repo.run(&["start", "main"]).state("conflicted");
    repo.run(&["resolve", "greet.py", "--take", "composed"])
        .ok();
    assert_screen("verdict_good", &repo, 80, &["proceed"]);
    assert_screen("backups", &repo, 80, &["backups"]);
}

#[test]
fn after_a_rewrite_that_lost_a_commit() {
    let repo = example();
    repo.git(&["tag", "before"]);
    repo.git(&["checkout", "-q", "-B", "feature", "main"]);
    repo.git(&["cherry-pick", "before~2", "before"]);
    assert_screen(
        "verdict_bad",
        &repo,
        80,
        &["verify", "before", "--base", "main"],
    );
}
