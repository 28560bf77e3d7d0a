//! Settings and spellings that `git rebase` honours.

use super::fixtures::*;

#[test]
fn an_empty_hooks_path_switches_hooks_off() {
    let repo = clean();
    repo.write_script(".git/hooks/post-commit", "touch ../ran");
    repo.git(&["config", "core.hooksPath", ""]);
    let ended = done(
        &repo,
        repo.run(&["start", "main"]),
        &["one", "two", "three"],
    );
    assert_eq!(
        (ended["replay"]["in_memory"].as_u64(), repo.exists("../ran")),
        (Some(3), false)
    );
}

#[test]
fn settings_that_are_included_on_the_branch_hold_for_every_commit() {
    for (pattern, later, expected) in [
        ("feature", "", "work"),
        ("feat*", "", "work"),
        ("feat", "", "committer"),
        ("feature", "own", "own"),
    ] {
        let repo = conflicting();
        repo.write("../work", "[user]\nemail = work@example.com\n");
        repo.git(&[
            "config",
            "--global",
            &format!("includeIf.onbranch:{pattern}.path"),
            "work",
        ]);
        if !later.is_empty() {
            repo.git(&["config", "user.email", "own@example.com"]);
        }
        repo.run(&["start", "main", "--check-command", "true"])
            .state("conflicted");
        answer(&repo);
        done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
        let committers = repo.git(&["log", "--format=%ce", "main.."]);
        assert_eq!(
            committers,
            vec![format!("{expected}@example.com"); 3].join("\n"),
            "{pattern}"
        );
    }
}

#[test]
fn rebase_merges_is_a_default_that_a_flag_turns_off() {
    for (setting, side_is_on_main) in [("true", false), ("rebase-cousins", true)] {
        let repo = clean();
        repo.script(
            "git checkout -qb side main~1; echo side >side; git add side; git commit -qm side; \
             git checkout -q feature",
        );
        repo.script("git rebase -q main; git merge -q --no-edit side");
        on_main(&repo, "more", &[("more", "more\n")]);
        repo.git(&["config", "rebase.rebaseMerges", setting]);
        repo.refused("merges_in_range", &["start", "main", "--no-rebase-merges"]);
        assert!(repo.run(&["start", "main"]).ok().warns("config_default"));
        assert_eq!(repo.rev("feature^2~1") == repo.rev("main"), side_is_on_main);
    }
}

#[test]
fn the_strategy_that_pull_twohead_names_makes_the_commits() {
    let repo = clean();
    repo.write_script(
        "../bin/git-merge-noted",
        "echo merged >>\"$HOME/merges\"; exec git merge-resolve \"$@\"",
    );
    repo.git(&["config", "pull.twohead", "noted"]);
    repo.script("PATH=$HOME/bin:$PATH git-rebase-safe start main");
    assert_eq!(
        (
            repo.read("../merges").lines().count(),
            repo.rev("feature~3")
        ),
        (3, repo.rev("main"))
    );
}

#[test]
fn a_fixup_may_name_its_target_by_any_revision() {
    let repo = clean();
    repo.git(&["tag", "first", "feature~2"]);
    repo.commit("fixup! first", &[("one", "mended\n")]);
    let old = repo.rev("feature");
    done(
        &repo,
        repo.run(&["start", "main", "--autosquash"]),
        &["one", "two", "three"],
    );
    assert_eq!(repo.show("feature~2:one"), "mended\n");
    repo.run(&["verify", &old, "--base", "main"]).ok();
}

#[test]
fn folds_follow_the_history_whatever_the_order_of_the_options() {
    let repo = clean();
    repo.commit("four", &[("three", "three\nfour\n")]);
    repo.commit("fixup! three", &[("three", "three\nfour\nfive\n")]);
    repo.commit("six", &[("three", "three\nfour\nfive\nsix\n")]);
    let start = [
        "start",
        "main",
        "--autosquash",
        "--fixup",
        "HEAD=HEAD~3",
        "--fixup",
        "HEAD~2=HEAD~3",
    ];
    done(&repo, repo.run(&start), &["one", "two", "three"]);
    assert_eq!(repo.show("feature:three"), "three\nfour\nfive\nsix\n");
}

/// The same lookup gives a `pre-push` hook its time in a sync.
#[test]
fn a_hook_that_is_set_in_configuration_counts_as_one() {
    let repo = clean();
    repo.script("git config hook.note.event post-commit; git config hook.note.command true");
    let ended = done(
        &repo,
        repo.run(&["start", "main"]),
        &["one", "two", "three"],
    );
    assert_eq!(ended["replay"]["by_git"], 3);
}
