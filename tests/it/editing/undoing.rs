//! `undo` gives back the history, the index and the uncommitted work.

use super::fixtures::*;
use crate::support::Sandbox;

/// Staged, unstaged, announced and untracked work, all of which `CALL` absorbs.
fn with_work() -> Sandbox {
    let repo = three_commits();
    replace(&repo, "a.txt", "One 2", "One staged");
    repo.git(&["add", "a.txt"]);
    replace(&repo, "a.txt", "Two 2", "Two unstaged");
    repo.script("echo announced >announced; git add -N announced; echo untracked >untracked");
    repo
}

const CALL: [&str; 3] = ["absorb", "--into", "HEAD~1=."];

#[test]
fn undo_and_redo_write_no_file() {
    let repo = with_work();
    let state = || {
        (
            repo.rev("HEAD"),
            repo.git(&["ls-files", "--stage"]),
            short_status(&repo),
            working_files(&repo),
        )
    };
    let before = state();
    lands(&repo, &CALL).ok();
    let after = state();
    assert_eq!(after.2, "");
    repo.git(&["gc", "-q", "--prune=now"]);
    for _ in 0..2 {
        repo.run(&["undo"]).ok();
        assert_eq!(state(), before);
    }
    assert_eq!(repo.run(&["undo", "--redo"]).ok()["verdict"]["ok"], true);
    assert_eq!(state(), after);
    assert_eq!(repo.run(&["backups"]).each("/backups", "kind"), ["absorb"]);
}

#[test]
fn what_was_edited_and_staged_since_stays() {
    let repo = with_work();
    lands(&repo, &CALL).ok();
    replace(&repo, "a.txt", "base 12", "staged since");
    repo.git(&["add", "a.txt"]);
    replace(&repo, "a.txt", "base 1\n", "edited since\n");
    let files = working_files(&repo);
    repo.run(&["undo"]).ok();
    assert_eq!(working_files(&repo), files);
    assert_eq!(
        changed(&repo, &["diff", "--cached"]),
        ["-a One 2", "+a One staged", "-base 12", "+staged since"]
    );
}

#[test]
fn the_refs_are_enough_without_the_journal() {
    let repo = with_work();
    let (tip, files) = (repo.rev("HEAD"), working_files(&repo));
    lands(&repo, &CALL).ok();
    repo.script("rm -r .git/rebase-safe");
    repo.run(&["undo"]).ok();
    assert_eq!((repo.rev("HEAD"), working_files(&repo)), (tip, files));
    assert_eq!(short_status(&repo), "MM a.txt\n?? announced\n?? untracked");
}

#[test]
fn absorbed_work_comes_back_even_if_the_branch_has_moved_on() {
    let repo = with_work();
    let (tip, status, text) = (repo.rev("HEAD"), short_status(&repo), repo.read("a.txt"));
    lands(&repo, &CALL).ok();
    repo.commit("Later", &[("a.txt", "rewritten\n")]);
    repo.refused("branch_moved", &["undo"]);
    repo.run(&["undo", "--allow", "branch_moved"]).ok();
    assert_eq!(
        (repo.rev("HEAD"), short_status(&repo), repo.read("a.txt")),
        (tip, status, text)
    );
}

#[test]
fn absorbed_work_does_not_come_back_on_another_branch() {
    let repo = with_work();
    let status = short_status(&repo);
    lands(&repo, &CALL).ok();
    repo.git(&["checkout", "-q", "main"]);
    repo.refused("head_moved", &["undo"])
        .next()
        .iter()
        .for_each(|step| take(&repo, step));
    assert_eq!(short_status(&repo), status);
}

#[test]
fn a_repeated_undo_names_the_run_before() {
    let repo = three_commits();
    let first = lands(&repo, &["reword", "HEAD", "-m", "First"]);
    lands(&repo, &["reword", "HEAD", "-m", "Second"]);
    repo.run(&["undo"]).ok();
    assert!(
        repo.text(&["undo"])
            .contains(first["backup"]["id"].as_str().unwrap())
    );
    assert_eq!(repo.subjects("HEAD~1.."), ["First"]);
}
