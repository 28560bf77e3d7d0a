//! Runs that end behind our back: quit, deleted, edited by hand, or stopped by a disk that takes no
//! more.

use super::fixtures::*;
use crate::support::Sandbox;

const ENDINGS: [&str; 3] = [
    "git rebase --quit",
    "rm -r .git/rebase-merge",
    "rm .git/rebase-merge/git-rebase-todo",
];

/// Stopped at the conflict of `two`, with an autostash.
fn stopped() -> (Sandbox, String) {
    let repo = conflicting();
    repo.write("one", "unsaved\n");
    let old = repo.rev("feature");
    repo.run(&["start", "main", "--autostash"])
        .state("conflicted");
    (repo, old)
}

#[track_caller]
fn assert_home(repo: &Sandbox, old: &str) {
    assert_eq!(
        repo.git(&["status", "--short", "--branch"]),
        "## feature\n M one"
    );
    assert_eq!(
        (repo.rev("feature"), repo.read("one")),
        (old.into(), "unsaved\n".into())
    );
    assert_eq!(repo.git(&["stash", "list"]), "");
    assert!(repo.run(&["status"]).state("idle").next().is_empty());
}

#[test]
fn abort_and_undo_lead_home_from_a_rebase_that_is_gone() {
    for (ending, verb) in ENDINGS.into_iter().zip(["undo", "abort", "abort"]) {
        let (repo, old) = stopped();
        repo.script(ending);
        assert!(!repo.run(&["status"]).next().is_empty());
        repo.run(&[verb]).ok();
        assert_home(&repo, &old);
    }
}

#[test]
fn finish_judges_the_half_and_returns_the_work_and_abort_still_leads_home() {
    for ending in &ENDINGS[..2] {
        let (repo, old) = stopped();
        answer(&repo);
        repo.script(&format!("git commit -qC REBASE_HEAD && {ending}"));
        repo.run(&["status"]).state("unverified");
        repo.refused("unverified_run", &["start", "main"]);
        let finished = repo.run(&["finish"]).exits(1);
        assert_eq!(finished.each("/verdict/findings", "code")[0], "lost_commit");
        assert_eq!(repo.read("one"), "unsaved\n");
        follow(&repo, &finished);
        assert_home(&repo, &old);
    }
}

#[test]
fn a_branch_pointed_at_the_half_is_judged_and_undone() {
    let (repo, old) = stopped();
    answer(&repo);
    repo.script("git commit -qC REBASE_HEAD && git rebase --quit && git checkout -qB feature");
    let finished = repo.run(&["finish"]).exits(1).state("unverified");
    assert_eq!(
        finished["verdict"]["findings"][0]["commit"]["subject"],
        "three"
    );
    repo.run(&["undo"]).ok();
    assert_home(&repo, &old);
}

#[test]
fn work_is_returned_to_somebody_who_went_back_by_hand() {
    for ending in &ENDINGS[..2] {
        let (repo, old) = stopped();
        repo.script(&format!("{ending} && git checkout -qf feature"));
        follow(&repo, &repo.run(&["status"]).state("idle"));
        assert_home(&repo, &old);
    }
}

#[test]
fn an_amend_after_giving_a_run_up_is_not_taken_for_its_result() {
    let (repo, _) = stopped();
    repo.script(
        "git rebase --quit && git checkout -qf feature && git commit -q --amend -m Reworded",
    );
    assert!(repo.run(&["finish"]).ok().state("idle")["verdict"].is_null());
}

#[test]
fn a_deleted_branch_is_made_again() {
    let (repo, old) = stopped();
    answer(&repo);
    repo.git(&["update-ref", "-d", "refs/heads/feature"]);
    follow(&repo, &repo.refused("branch_moved", &["proceed"]));
    assert_eq!(repo.rev("feature"), old);
    repo.script("git rebase --quit && git branch -qD feature");
    repo.run(&["abort"]).ok();
    assert_home(&repo, &old);
}

#[test]
fn a_branch_whose_line_is_deleted_from_the_todo_file_is_not_lost() {
    for by_plain_git in [false, true] {
        let repo = clean();
        repo.git(&["branch", "stack", "feature~1"]);
        let stack = repo.rev("stack");
        repo.run(&["start", "main", "--update-refs", "--edit", "feature~2"])
            .state("applied");
        repo.script(
            "grep -v update-ref .git/rebase-merge/git-rebase-todo >../todo; cp ../todo \
             .git/rebase-merge/git-rebase-todo",
        );
        assert!(warning(&repo.run(&["status"]), "branch_left_behind").contains("stack"));
        if by_plain_git {
            repo.git(&["rebase", "--continue"]);
            assert_eq!(
                repo.run(&["finish"])
                    .exits(1)
                    .each("/verdict/findings", "code"),
                ["ref_not_moved"]
            );
            repo.run(&["undo"]).ok();
        } else {
            done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
        }
        assert_eq!(repo.rev("stack"), stack);
    }
}

#[test]
fn status_names_a_commit_whose_line_is_deleted_from_the_todo_file() {
    let repo = clean();
    repo.run(&["start", "main", "--edit", "feature~2"])
        .state("applied");
    repo.script(
        "grep -v three .git/rebase-merge/git-rebase-todo >../todo; cp ../todo \
         .git/rebase-merge/git-rebase-todo",
    );
    assert!(warning(&repo.run(&["status"]), "dropped_commits").contains("three"));
}

/// A filter that fails stands in for the disk: git gives up at `z-big`, with the files before it
/// written.
#[test]
fn a_checkout_that_fails_halfway_is_cleared_away() {
    for (file, options) in [
        ("z-big", &[][..]),
        ("z-big", &["--no-in-memory"]),
        ("three", &["--edit", "feature~2"]),
    ] {
        let repo = clean();
        on_main(&repo, "more", &[("shared", "main\n"), ("z-big", "big\n")]);
        repo.write("one", "unsaved\n");
        let old = repo.rev("feature");
        repo.write(".git/info/attributes", format!("{file} filter=full\n"));
        repo.script(
            "git config filter.full.smudge false; git config filter.full.clean cat; git config \
             filter.full.required true",
        );
        if repo.run(&with(&["start", "main", "--autostash"], options))["state"] == "applied" {
            repo.run(&["proceed"]).exits(1).state("blocked");
        }
        repo.git(&["config", "filter.full.smudge", "cat"]);
        if !repo.run(&["status"]).next().is_empty() {
            repo.run(&["abort"]).ok();
        }
        assert_home(&repo, &old);
    }
}

#[test]
fn a_stash_that_did_not_come_back_is_never_pruned() {
    for by_plain_git in [false, true] {
        let repo = clean();
        on_main(&repo, "more", &[("shared", "main\n")]);
        repo.write("shared", "unsaved\n");
        repo.run(&["start", "main", "--autostash", "--edit", "feature"])
            .state("applied");
        if by_plain_git {
            repo.git(&["rebase", "--continue"]);
        }
        assert!(
            repo.run(&[if by_plain_git { "finish" } else { "proceed" }])
                .exits(1)
                .warns("autostash_conflict")
        );
        repo.script("git reset -q --hard && git stash clear");
        let pruned = repo.run(&["backups", "--prune", "0"]).ok();
        assert!(repo.holds_anywhere("unsaved"));

        repo.script(
            warning(&pruned, "backup_kept")
                .split_once("need it: ")
                .unwrap()
                .1,
        );
        assert_eq!(
            repo.run(&["backups", "--prune", "0"])["backups"],
            serde_json::json!([])
        );
    }
}
