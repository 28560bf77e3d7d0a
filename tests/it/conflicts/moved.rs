//! A file that one side has moved further than git can follow, and that several commits change.

use serde_json::json;

use super::{numbered, says};
use crate::support::Sandbox;

const CHANGES: [(usize, &str); 3] = [(5, "one\n"), (15, "two\n"), (25, "three\n")];

/// So much else that git sees no rename.
fn library(changes: &[(usize, &str)]) -> String {
    (0..200)
        .map(|line| format!("other {line}\n"))
        .collect::<String>()
        + &numbered(changes)
}

/// `main` has put `old` at the end of `new`. Each commit of `topic` changes `old`.
fn stopped(options: &[&str], also_its_own_file: bool) -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("Base", &[("old", &numbered(&[]))]);
    repo.script("git branch topic; git rm -q old");
    repo.commit("Move", &[("new", &library(&[]))]);
    repo.git(&["switch", "-q", "topic"]);
    for (count, (_, name)) in (1..).zip(CHANGES) {
        if also_its_own_file {
            repo.write(name.trim(), "new\n");
        }
        repo.commit(name, &[("old", &numbered(&CHANGES[..count]))]);
    }
    let stop = repo
        .run(&[&["start", "main"], options].concat())
        .state("conflicted");
    assert_eq!(
        stop["conflicts"][0]["choices"],
        json!(["branch", "replaying", "moved"])
    );
    repo
}

#[test]
fn moved_makes_each_commits_change_at_the_new_path_and_is_asked_once() {
    for options in [&[][..], &["--resolve-once"], &["--no-in-memory"]] {
        let repo = stopped(options, false);
        let done = repo
            .run(&["resolve", "old", "--take", "moved", "--proceed"])
            .ok()
            .state("idle");
        says(&done["adapted"][0]["diff"], "+one");
        for (count, commit) in (1..).zip(["topic~2", "topic~1", "topic"]) {
            assert_eq!(
                repo.show(&format!("{commit}:new")),
                library(&CHANGES[..count])
            );
            assert_eq!(repo.git(&["ls-tree", "--name-only", commit]), "new");
        }
        assert_eq!(done["verdict"]["discarded"], json!([]));
    }
}

#[test]
fn a_deletion_is_asked_once_and_what_it_discards_is_named() {
    let repo = stopped(&[], true);
    let done = repo
        .run(&["resolve", "old", "--take", "branch", "--proceed"])
        .ok()
        .state("idle");
    assert_eq!(done.each("/reused", "path"), ["old"; 2]);
    assert_eq!(done.each("/warnings", "code"), ["discarded"; 3]);
    assert_eq!(
        (repo.subjects("main..").len(), repo.exists("old")),
        (3, false)
    );
}

#[test]
fn a_commit_is_never_dropped_for_a_deletion_that_recurs() {
    let repo = stopped(&[], false);
    repo.run(&["resolve", "old", "--take", "branch", "--proceed"])
        .exits(1)
        .state("emptied");
    assert_eq!(
        repo.run(&["skip"]).state("emptied")["replaying"]["subject"],
        "two"
    );
}

#[test]
fn a_change_that_was_made_elsewhere_by_hand_is_not_dropped_the_next_time() {
    let repo = stopped(&[], true);
    repo.script("echo one >elsewhere; safe resolve elsewhere --adapt");
    let stop = repo
        .run(&["resolve", "old", "--take", "branch", "--proceed"])
        .state("conflicted");
    assert_eq!(stop["conflicted_files"], json!(["old"]));
}

#[test]
fn a_change_that_does_not_fit_the_new_file_is_refused() {
    let repo = stopped(&[], false);
    repo.write("new", library(&[(5, "rewritten\n")]));
    repo.run(&["resolve", "new", "--adapt"]).ok();
    assert_eq!(
        repo.run(&["conflicts"])["files"][0]["choices"],
        json!(["branch", "replaying"])
    );
    repo.refused("no_such_choice", &["resolve", "old", "--take", "moved"]);
}
