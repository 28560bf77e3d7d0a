//! Other branches that point into the range.

use super::fixtures::*;
use crate::support::Sandbox;

#[test]
fn each_stacked_branch_is_listed_with_its_fate() {
    for engine in ENGINES {
        let repo = conflicting();
        repo.git(&["branch", "lower", "HEAD~2"]);
        repo.git(&["branch", "middle", "HEAD~1"]);
        repo.git(&["worktree", "add", "-q", "-b", "busy", "../other", "HEAD~1"]);
        let busy = repo.rev("busy");
        assert_eq!(
            repo.run(&["preflight", "main"]).each("/refs", "fate"),
            ["left_behind"; 3]
        );
        let started = repo
            .run(&with(&["start", "main", "--update-refs"], engine))
            .exits(1);
        assert_eq!(
            started.each("/refs", "fate"),
            ["left_behind", "moved", "moved"]
        );
        assert!(started.warns("branch_left_behind"));
        answer(&repo);
        let reply = done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
        assert_eq!(
            [repo.rev("lower"), repo.rev("middle"), repo.rev("busy")],
            [repo.rev("HEAD~2"), repo.rev("HEAD~1"), busy]
        );
        assert_eq!(
            reply.each("/verdict/refs", "after"),
            [repo.rev("HEAD"), repo.rev("lower"), repo.rev("middle")]
        );
    }
}

#[test]
fn a_stacked_branch_gets_its_fixups_and_survives_a_drop() {
    let repo = clean();
    repo.git(&["branch", "lower", "HEAD~2"]);
    repo.git(&["branch", "middle", "HEAD~1"]);
    repo.commit("fixup! one", &[("one", "fixed\n")]);
    done(
        &repo,
        repo.run(&[
            "start",
            "main",
            "--update-refs",
            "--autosquash",
            "--drop",
            "middle",
        ]),
        &["one", "three"],
    );
    assert_eq!(
        (repo.show("lower:one"), repo.rev("middle")),
        ("fixed\n".into(), repo.rev("lower"))
    );
}

#[test]
fn the_setting_says_that_it_moves_a_backup_branch() {
    let repo = clean();
    repo.git(&["branch", "backup"]);
    repo.git(&["config", "rebase.updateRefs", "true"]);
    let plan = repo.run(&["preflight", "main"]).ok();
    assert_eq!(
        (plan.each("/refs", "fate"), plan.warns("config_default")),
        (vec!["moved".into()], true)
    );
    let backup = repo.rev("backup");
    repo.run(&["start", "main", "--no-update-refs"]).ok();
    assert_eq!(repo.rev("backup"), backup);
}

#[test]
fn removing_an_update_ref_line_does_not_delete_the_branch() {
    for finish in ["git rebase-safe proceed", "git rebase --continue"] {
        let repo = clean();
        repo.git(&["branch", "middle", "HEAD~1"]);
        let middle = repo.rev("middle");
        repo.run(&["start", "main", "--update-refs", "--edit", "HEAD~2"])
            .ok();
        repo.run(&[
            "todo",
            "--set",
            &todo_file(
                &repo,
                "pick {two}\npick {three}\nupdate-ref refs/heads/new\n",
            ),
        ])
        .ok();
        assert!(repo.sh(finish).status.success());
        done(&repo, repo.run(&["finish"]), &["one", "two", "three"]);
        assert_eq!(
            (repo.rev("middle"), repo.rev("new")),
            (middle, repo.rev("feature"))
        );
    }
}

#[test]
fn a_fixup_behind_an_update_ref_forks_the_stack_only_when_that_is_allowed() {
    for engine in ENGINES {
        let repo = clean();
        repo.git(&["branch", "part", "feature~"]);
        let before = repo.rev("part");
        let todo = todo_file(
            &repo,
            "pick {one}\npick {two}\nupdate-ref refs/heads/part\nfixup {three}\n",
        );
        let start = with(&["start", "main", "--todo", &todo], engine);
        repo.refused("ref_not_moved", &start);
        done(
            &repo,
            repo.run(&with(&start, &["--allow", "ref_not_moved"])),
            &["one", "two"],
        );
        assert_eq!(
            [files_of(&repo, "part"), files_of(&repo, "feature")],
            ["two", "three two"]
        );
        assert_eq!(repo.rev("part~"), repo.rev("feature~"));
        repo.run(&["undo"]).ok();
        assert_eq!(repo.rev("part"), before);
    }
}

/// Stopped at the conflict of `two`, with `lower` on `one` and a second worktree.
fn stopped_with_a_stack() -> (Sandbox, Sandbox) {
    let repo = conflicting();
    repo.git(&["branch", "lower", "HEAD~2"]);
    repo.git(&["worktree", "add", "-q", "../other", "main"]);
    repo.run(&["start", "main", "--update-refs"]).exits(1);
    answer(&repo);
    let other = repo.at("../other");
    other.git(&["switch", "-q", "lower"]);
    (repo, other)
}

#[test]
fn a_branch_that_is_checked_out_during_the_run_is_not_moved_under_its_files() {
    let (repo, other) = stopped_with_a_stack();
    let lower = repo.rev("lower");
    let ended = repo.run(&["proceed"]).state("unverified");
    assert_eq!(ended.each("/verdict/findings", "code"), ["ref_not_moved"]);
    assert_eq!(
        (repo.rev("lower"), other.git(&["status", "--porcelain"])),
        (lower, String::new())
    );
    repo.run(&["undo"]).ok();
}

#[test]
fn a_branch_that_gained_a_commit_during_the_run_is_told_how_to_keep_it() {
    let (repo, other) = stopped_with_a_stack();
    other.commit("review fix", &[("fix", "fix\n")]);
    let message = repo
        .run(&["proceed"])
        .state("unverified")
        .each("/verdict/findings", "message")
        .concat();
    assert!(
        other
            .sh(&format!(
                "git rebase-safe {}",
                message.split('`').nth(1).unwrap()
            ))
            .status
            .success()
    );
    assert_eq!(repo.subjects("feature~2..lower"), ["review fix"]);
    done(&repo, repo.run(&["finish"]), &["one", "two", "three"]);
}
