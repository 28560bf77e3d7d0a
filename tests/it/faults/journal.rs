//! Journals that cannot be written or read, and one written by the first release.

use std::fs;

use super::{
    pilot::Pilot,
    project::{World, add_uncommitted_work, project},
};
use crate::support::{Reply, Sandbox};

fn journal_of(reply: &Reply) -> String {
    format!(
        ".git/rebase-safe/runs/{}/journal.json",
        reply["backup"]["id"].as_str().unwrap()
    )
}

fn damages(journal: &str) -> [String; 4] {
    let newer = journal.replace(r#""format": 2"#, r#""format": 3"#);
    [
        String::new(),
        journal[..journal.len() / 2].into(),
        r#"{"format": 2}"#.into(),
        newer,
    ]
}

#[test]
fn nothing_starts_without_a_journal() {
    // Permissions would not stop root. A file where a folder is needed does.
    for blocked in ["rebase-safe", "rebase-safe/runs", "rebase-safe/open"] {
        let repo = project();
        add_uncommitted_work(&repo);
        repo.write(format!(".git/{blocked}"), "");
        let failure = repo.refused("io_failed", &["start", "calm", "--autostash"]);
        assert!(
            failure["error"]["message"]
                .as_str()
                .unwrap()
                .contains("rebase-safe")
        );
        assert!(repo.run(&["status"]).ok().state("idle").next().is_empty());
    }
}

#[test]
fn a_run_does_not_go_on_without_its_journal_and_can_still_be_aborted() {
    let repo = project();
    add_uncommitted_work(&repo);
    let home = World::of(&repo);
    let journal = journal_of(
        &repo
            .run(&["start", "calm", "--autostash", "--edit", "stack"])
            .state("applied"),
    );
    fs::create_dir(repo.dir.join(format!("{journal}.new"))).unwrap();
    for call in [&["proceed"][..], &["amend", "-m", "New"], &["split"]] {
        repo.refused("io_failed", call);
    }
    assert!(
        repo.run(&["abort"])
            .ok()
            .state("idle")
            .warns("journal_unwritable")
    );
    assert_eq!(World::of(&repo), home);
    assert!(repo.run(&["status"]).state("idle").next().is_empty());
}

#[test]
fn a_damaged_or_newer_journal_is_reported_and_left_alone() {
    for case in 0..4 {
        let repo = project();
        add_uncommitted_work(&repo);
        let home = World::of(&repo);
        let journal = journal_of(
            &repo
                .run(&["start", "calm", "--autostash", "--edit", "stack"])
                .state("applied"),
        );
        let damaged = &damages(&repo.read(&journal))[case];
        repo.write(&journal, damaged);

        assert!(
            repo.run(&["status"])
                .ok()
                .state("applied")
                .warns("journal_unreadable")
        );
        for call in [
            &["proceed"][..],
            &["skip"],
            &["amend", "-m", "New"],
            &["back"],
        ] {
            let message = repo.refused("journal_unreadable", call)["error"]["message"].to_string();
            assert_eq!(message.contains("upgrade"), case == 3, "{message}");
        }
        assert_eq!(repo.run(&["status"]).next(), ["git rebase-safe abort"]);
        repo.run(&["abort"]).ok().state("idle");
        assert_eq!(World::of(&repo), home);
        repo.run(&["start", "calm", "--autostash"]).ok();
        assert_eq!(&repo.read(&journal), damaged);
    }
}

#[test]
fn the_backup_refs_undo_a_run_whose_journal_is_damaged_or_gone() {
    for is_gone in [false, true] {
        let repo = project();
        let home = World::of(&repo);
        repo.write("unstaged.txt", "a change that is given up later\n");
        let journal = journal_of(
            &repo
                .run(&["start", "calm", "--update-refs", "--autostash"])
                .ok(),
        );
        repo.git(&["restore", "unstaged.txt"]);
        repo.write(&journal, "{");
        if is_gone {
            fs::remove_dir_all(repo.dir.join(".git/rebase-safe")).unwrap();
        }
        repo.git(&["reflog", "expire", "--expire=now", "--all"]);
        repo.git(&["gc", "-q", "--prune=now"]);
        repo.run(&["undo"]).ok().state("idle");
        assert_eq!(World::of(&repo), home);
        assert!(is_gone || repo.read(&journal) == "{");
    }
}

#[test]
fn a_damaged_journal_is_no_matter_for_another_worktree() {
    let repo = project();
    repo.write(".env", "secret\n");
    repo.write(
        journal_of(&repo.run(&["start", "main"]).state("conflicted")),
        "{",
    );
    repo.git(&["rebase", "--abort"]);
    repo.git(&["worktree", "add", "-q", "../other", "stack"]);
    let other = repo.at("../other");
    assert!(
        !other
            .run(&["status"])
            .state("idle")
            .warns("journal_unreadable")
    );
    other.run(&["start", "calm"]).ok();
    Pilot::new(&repo).follow().unwrap();
    assert_eq!(
        (repo.read(".env").as_str(), other.exists(".env")),
        ("secret\n", false)
    );
}

/// The state that the fixture describes: made by this build, and then given the old journal.
fn run_of_format_1() -> (Sandbox, World) {
    let repo = project();
    let home = World::of(&repo);
    let plan = [
        "--update-refs",
        "--autosquash",
        "--reword",
        "feature=Add the fourth",
        "--check-command",
        "true",
    ];
    repo.run(&[&["start", "main"], &plan[..]].concat())
        .state("conflicted");
    repo.write("a.txt", "mine\n");
    repo.write("one.txt", "adapted\n");
    repo.run(&["resolve", "a.txt", "one.txt", "--adapt"]).ok();
    let status = repo.run(&["status"]).state("resolved");
    let id = status["backup"]["id"].as_str().unwrap();
    repo.write(
        journal_of(&status),
        include_str!("format-1.json").replace("20260101-000000-000", id),
    );
    (repo, home)
}

/// Never regenerate the fixture: users have journals like it.
#[test]
fn a_journal_of_format_1_still_opens() {
    let (repo, home) = run_of_format_1();
    let done = repo.run(&["proceed"]).ok().state("idle");
    assert_eq!(
        (&done["verdict"]["ok"], &done["check"]["command"]),
        (&true.into(), &"true as of format 1".into())
    );
    assert_eq!(
        repo.subjects("main..feature"),
        ["Add one", "Change a", "Add two", "Add the fourth"]
    );
    repo.run(&["undo"]).ok();
    assert_eq!(World::of(&repo), home);
}
