use super::{append, messages, prose, rename, set_clock};
use crate::support::Sandbox;

/// One commit to `f` at each time, named after it.
fn committed_at(times: &[&str]) -> Sandbox {
    let repo = Sandbox::new();
    for time in times {
        set_clock(&repo, time);
        repo.commit(time, &[("f", &format!("{time}\n"))]);
    }
    repo
}

#[test]
fn text_that_git_would_take_for_a_date_is_refused() {
    let repo = committed_at(&["2026-04-01T10:00:00Z"]);
    for text in ["garbage", "01/04/2026", "2026-02-30", ""] {
        let reply = repo
            .run(&["history", "--since", text])
            .failed("invalid_date")
            .exits(2);
        assert!(
            reply["error"]["message"]
                .as_str()
                .unwrap()
                .contains("2026-04-01"),
            "it gives an example"
        );
        repo.run(&["diff", "f", "--since-timestamp", text])
            .failed("invalid_date");
    }
    repo.run(&["history", "--since", "2026-04-02", "--until", "2026-04-01"])
        .failed("invalid_date");
    assert!(messages(&repo, &["--since", "2100-01-01"]).is_empty());
}

#[test]
fn a_bare_date_spans_the_local_day_and_is_echoed() {
    let times = [
        "2026-03-31T14:59:59Z",
        "2026-03-31T15:00:00Z",
        "2026-04-01T14:59:59Z",
        "2026-04-01T15:00:00Z",
    ];
    let repo = committed_at(&times);
    repo.set_env("TZ", "JST-9");
    let reply = repo
        .run(&[
            "history",
            "f",
            "--since",
            "1 April 2026",
            "--until",
            "2026/04/01",
        ])
        .ok();
    assert_eq!(reply.each("/commits", "message"), [times[2], times[1]]);
    assert_eq!(
        [&reply["since"], &reply["until"]],
        ["2026-04-01T00:00:00+09:00", "2026-04-01T23:59:59+09:00"]
    );
    assert_eq!(
        messages(&repo, &["f", "--since", times[3], "--until", times[3]]),
        [times[3]]
    );
}

#[test]
fn hours_ago_are_hours() {
    let now = jiff::Timestamp::now().as_second();
    let times = [
        format!("@{} +0000", now - 4 * 3600),
        format!("@{} +0000", now - 2 * 3600),
    ];
    let repo = committed_at(&[&times[0], &times[1]]);
    assert_eq!(
        messages(&repo, &["--since", "3 hrs ago"]),
        [times[1].as_str()]
    );
}

#[test]
fn one_wrong_clock_hides_no_commit() {
    let times = [
        "2026-01-01T00:00:00Z",
        "2026-02-01T00:00:00Z",
        "2001-01-01T00:00:00Z",
        "2026-04-01T00:00:00Z",
    ];
    let repo = committed_at(&times);
    assert_eq!(
        messages(&repo, &["f", "--since", "2026-01-15"]),
        [times[3], times[1]]
    );
    assert_eq!(
        repo.run(&["diff", "f", "--since-timestamp", "2026-01-15"])
            .ok()["from_sha"],
        repo.rev("HEAD~3")
    );
}

#[test]
fn a_rename_after_the_bound_is_still_followed() {
    let repo = Sandbox::new();
    set_clock(&repo, "2026-01-01T00:00:00Z");
    repo.commit("Add", &[("old", &prose("a"))]);
    set_clock(&repo, "2026-03-01T00:00:00Z");
    rename(&repo, "Move", "old", "new");
    assert_eq!(messages(&repo, &["new", "--until", "2026-02-01"]), ["Add"]);
}

#[test]
fn a_time_means_a_first_parent_commit_or_the_empty_tree() {
    let repo = committed_at(&["2026-01-01T00:00:00Z"]);
    let first = repo.rev("HEAD");
    repo.git(&["switch", "-qc", "side"]);
    set_clock(&repo, "2026-02-01T00:00:00Z");
    append(&repo, "Side", "f");
    repo.git(&["switch", "-q", "main"]);
    set_clock(&repo, "2026-04-01T00:00:00Z");
    repo.git(&["merge", "-q", "--no-ff", "side", "-m", "Merge"]);

    for time in ["2026-03-01", "2026-01-01T00:00:00Z"] {
        let reply = repo.run(&["diff", "f", "--since-timestamp", time]).ok();
        assert_eq!(reply["from_sha"], first);
        assert!(reply["diff"].as_str().unwrap().ends_with("\n+Side\n"));
    }
    let reply = repo
        .run(&["diff", "f", "--since-timestamp", "2025-12-31T23:59:59Z"])
        .ok();
    assert!(
        reply["from_sha"].is_null() && reply["diff"].as_str().unwrap().contains("new file mode")
    );
}
