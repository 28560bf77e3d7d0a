//! Conflicts that no rebase caused.

use super::fixtures::*;
use crate::support::Sandbox;

const MESSAGE: &str = "two\n\n#12 stays";

fn on_main_branch() -> Sandbox {
    let repo = conflicting_with(MESSAGE);
    repo.git(&["checkout", "-q", "main"]);
    repo
}

#[track_caller]
fn stopped_in(repo: &Sandbox, operation: &str, command: &[&str]) {
    assert!(!repo.try_git(command).status.success());
    assert_eq!(
        repo.run(&["status"]).ok().state("conflicted")["operation"],
        operation
    );
    assert_eq!(
        repo.run(&["conflicts"]).ok().each("/files", "path"),
        ["shared"]
    );
    repo.refused("cannot_amend", &["amend", "-m", "x"]);
}

#[test]
fn a_range_of_cherry_picks_goes_on_with_authors_and_messages_whole() {
    let repo = on_main_branch();
    stopped_in(
        &repo,
        "cherry-pick",
        &["cherry-pick", "-x", "main..feature"],
    );
    answer(&repo);
    repo.run(&["proceed"]).ok().state("idle");
    assert_eq!(repo.subjects("HEAD~3.."), ["one", "two", "three"]);
    assert_eq!(
        message_of(&repo, "HEAD~1"),
        format!(
            "{MESSAGE}\n\n(cherry picked from commit {})\n",
            repo.rev("feature~1")
        )
    );
    assert_eq!(author_of(&repo, "HEAD~1"), author_of(&repo, "feature~1"));
}

#[test]
fn a_range_whose_pick_was_committed_by_hand_is_paused() {
    let repo = on_main_branch();
    stopped_in(&repo, "cherry-pick", &["cherry-pick", "main..feature"]);
    answer(&repo);
    repo.git(&["commit", "-q", "--no-edit"]);
    repo.run(&["status"]).state("paused");
    repo.run(&["proceed"]).ok().state("idle");
    assert_eq!(repo.subjects("HEAD~3.."), ["one", "two", "three"]);
}

#[test]
fn a_merge_is_committed_without_gits_comments() {
    for cleanup in ["default", "verbatim", "scissors"] {
        let repo = on_main_branch();
        repo.git(&["config", "commit.cleanup", cleanup]);
        stopped_in(&repo, "merge", &["merge", "-m", "#5 merge", "feature"]);
        repo.refused("cannot_skip", &["skip"]);
        answer(&repo);
        repo.run(&["proceed"]).ok().state("idle");
        assert_eq!(
            (message_of(&repo, "HEAD"), repo.rev("HEAD^2")),
            ("#5 merge\n".into(), repo.rev("feature"))
        );
    }
}

#[test]
fn a_revert_is_guarded_and_committed() {
    let repo = on_main_branch();
    repo.commit("later", &[("shared", "later\n")]);
    stopped_in(&repo, "revert", &["revert", "--no-edit", "HEAD~1"]);
    repo.git(&["add", "shared"]);
    repo.refused("markers", &["proceed"]);
    repo.write("shared", "base\n");
    repo.git(&["add", "shared"]);
    repo.run(&["proceed"]).ok().state("idle");
    assert_eq!(
        message_of(&repo, "HEAD"),
        format!(
            "Revert \"upstream\"\n\nThis reverts commit {}.\n",
            repo.rev("HEAD~2")
        )
    );
}

#[test]
fn mailed_patches_go_on_are_skipped_or_are_aborted() {
    for (verb, subjects) in [
        ("proceed", &["one", "two", "three"][..]),
        ("skip", &["one", "three"]),
        ("abort", &[]),
    ] {
        let repo = on_main_branch();
        let start = repo.rev("HEAD");
        repo.write(
            "../mails",
            repo.git_bytes(&["format-patch", "--stdout", "main..feature"]),
        );
        stopped_in(&repo, "am", &["am", "--3way", "../mails"]);
        answer(&repo);
        repo.run(&[verb]).ok().state("idle");
        assert_eq!(repo.subjects(&format!("{start}..")), subjects);
        if verb == "proceed" {
            assert_eq!(
                (message_of(&repo, "HEAD~1"), author_of(&repo, "HEAD~1")),
                (format!("{MESSAGE}\n"), author_of(&repo, "feature~1"))
            );
        }
    }
}

#[test]
fn aborting_any_operation_saves_the_work_first() {
    for (operation, command) in [
        ("cherry-pick", ["cherry-pick", "feature~1"]),
        ("merge", ["merge", "feature"]),
    ] {
        let repo = on_main_branch();
        stopped_in(&repo, operation, &command);
        repo.write("shared", "half an answer\n");
        let saved = repo.run(&["abort"]).ok().state("idle")["saved"]
            .as_str()
            .unwrap()
            .to_owned();
        assert_eq!(
            (repo.read("shared"), repo.show(&format!("{saved}:shared"))),
            ("main\n".into(), "half an answer\n".into())
        );
    }
}

#[test]
fn abort_and_skip_work_a_while_after_the_answer() {
    let cases = [
        ("merge", &["merge", "feature"][..], "abort"),
        ("cherry-pick", &["cherry-pick", "main..feature"], "abort"),
        ("cherry-pick", &["cherry-pick", "main..feature"], "skip"),
        ("am", &["am", "--3way", "../mails"], "abort"),
        ("am", &["am", "--3way", "../mails"], "skip"),
    ];
    let stopped = cases.map(|(operation, command, verb)| {
        let repo = on_main_branch();
        repo.write(
            "../mails",
            repo.git_bytes(&["format-patch", "--stdout", "main..feature"]),
        );
        stopped_in(&repo, operation, command);
        answer(&repo);
        (repo, verb)
    });
    crate::support::let_a_second_pass();
    for (repo, verb) in stopped {
        repo.run(&[verb]).ok().state("idle");
        assert_eq!(
            (repo.read("shared"), repo.exists("three")),
            ("main\n".into(), verb == "skip")
        );
        assert_eq!(repo.git(&["diff-files", "--name-only"]), "");
    }
}

#[test]
fn an_edit_after_the_answer_does_not_block_abort_or_skip() {
    for (operation, command, verbs) in [
        (
            "cherry-pick",
            &["cherry-pick", "feature~1"][..],
            &["abort", "skip"][..],
        ),
        (
            "cherry-pick",
            &["cherry-pick", "main..feature"],
            &["abort", "skip"],
        ),
        ("am", &["am", "--3way", "../mails"], &["abort", "skip"]),
        ("merge", &["merge", "feature"], &["abort"]),
    ] {
        for &verb in verbs {
            let repo = on_main_branch();
            repo.write(
                "../mails",
                repo.git_bytes(&["format-patch", "--stdout", "main..feature"]),
            );
            repo.commit("Add a bystander", &[("bystander", "old\n")]);
            let start = repo.rev("HEAD");
            repo.write("bystander", "mine\n");
            stopped_in(&repo, operation, command);
            answer(&repo);
            repo.write("shared", "second thoughts\n");
            let saved = repo.run(&[verb]).ok().state("idle")["saved"]
                .as_str()
                .unwrap()
                .to_owned();
            assert_eq!(repo.show(&format!("{saved}:shared")), "second thoughts\n");
            assert_eq!(
                (repo.read("shared"), repo.read("bystander")),
                ("main\n".into(), "mine\n".into())
            );
            assert_eq!(
                repo.git(&["status", "--porcelain=v2"]).lines().count(),
                1,
                "{verb} {command:?}"
            );
            assert!(verb == "skip" || repo.rev("HEAD") == start);
        }
    }
}

#[test]
fn aborting_a_range_saves_what_going_back_over_its_earlier_commits_destroys() {
    for (operation, command) in [
        ("cherry-pick", &["cherry-pick", "main..range"][..]),
        ("am", &["am", "--3way", "../mails"]),
    ] {
        let repo = on_main_branch();
        repo.commit("Add settings", &[("settings", "tracked\n")]);
        let start = repo.rev("HEAD");
        repo.git(&["checkout", "-q", "-b", "range"]);
        repo.git(&["rm", "-q", "settings"]);
        repo.commit(
            "Untrack the settings",
            &[(".gitignore", "settings\n"), ("notes", "picked\n")],
        );
        repo.commit("Disagree", &[("shared", "range\n")]);
        repo.write(
            "../mails",
            repo.git_bytes(&["format-patch", "--stdout", &format!("{start}..range")]),
        );
        repo.git(&["checkout", "-q", "main"]);
        let start = repo.commit("Move on", &[("shared", "moved on\n")]);
        stopped_in(&repo, operation, command);
        repo.write("settings", "my secret\n");
        repo.write("notes", "my notes\n");
        let saved = repo.run(&["abort"]).ok().state("idle")["saved"]
            .as_str()
            .unwrap()
            .to_owned();
        assert_eq!(
            (repo.rev("HEAD"), repo.read("settings")),
            (start, "tracked\n".into())
        );
        assert_eq!(repo.show(&format!("{saved}:settings")), "my secret\n");
        assert_eq!(repo.show(&format!("{saved}:notes")), "my notes\n");
    }
}

#[test]
fn a_later_pick_or_patch_does_not_overwrite_an_ignored_file() {
    let commands = [
        ("cherry-pick", &["cherry-pick", "main..feature"][..]),
        ("am", &["am", "--3way", "../mails"]),
    ];
    for ((operation, command), verb) in commands
        .into_iter()
        .flat_map(|each| [(each, "proceed"), (each, "skip")])
    {
        let repo = on_main_branch();
        repo.write(
            "../mails",
            repo.git_bytes(&["format-patch", "--stdout", "main..feature"]),
        );
        repo.write(".git/info/exclude", "three\n");
        repo.write("three", "mine\n");
        stopped_in(&repo, operation, command);
        answer(&repo);
        assert!(
            repo.run(&[verb])
                .ok()
                .state("idle")
                .warns("file_not_restored")
        );
        let listed = repo.run(&["backups"]).ok();
        assert_eq!(listed["backups"][0]["kind"], "set_aside");
        assert!(
            repo.sh(listed["backups"][0]["restore"].as_str().unwrap())
                .status
                .success()
        );
        assert_eq!(
            [repo.read("three"), repo.read("three.set-aside")],
            ["three\n", "mine\n"]
        );
    }
}

#[test]
fn a_conflict_that_nothing_recorded_can_only_be_resolved() {
    let repo = on_main_branch();
    stopped_in(&repo, "unknown", &["cherry-pick", "-n", "feature~1"]);
    for verb in ["proceed", "skip", "abort"] {
        repo.refused("nothing_in_progress", &[verb]);
    }
    answer(&repo);
    repo.run(&["status"]).state("idle");
    assert_eq!(repo.show(":shared"), "main\nfeature\n");
}
