use serde_json::json;

use super::*;

#[test]
fn a_region_is_two_diffs_from_the_base() {
    let repo = conflicted("f.txt", two_regions());
    let before = (repo.snapshot(), repo.git(&["count-objects"]));
    let reply = repo.run(&["conflicts", "--context", "1"]).ok();
    assert_eq!((repo.snapshot(), repo.git(&["count-objects"])), before);
    assert_eq!(reply["operation"], "rebase");
    assert_eq!(
        reply["replaying"]["message"],
        "Topic change\n\nWhy it was made.\n"
    );
    assert_eq!(
        reply["files"][0]["choices"],
        json!(["branch", "replaying", "both", "both-reversed"])
    );
    assert_eq!(
        reply["files"][0]["regions"][1],
        json!({
            "region": 2, "definition": null, "base_range": [20, 20], "lines": [24, 28],
            "shape": "same_lines",
            "branch": {
                "diff": "@@ -19,3 +19,3 @@\n line 19\n-line 20\n+branch 20\n line 21\n",
                "summary": "changes 1 line",
                "commits": [{"sha": repo.rev("main"), "subject": "Upstream change", "origin": "base"}],
            },
            "replaying": {"diff": "@@ -19,3 +19,3 @@\n line 19\n-line 20\n+replaying 20\n line \
                 21\n", "summary": "changes 1 line"},
            "offers": [],
        })
    );
}

#[test]
fn line_numbers_are_each_versions_own() {
    let [base, branch, replaying] = two_regions();
    let repo = conflicted(
        "f",
        [
            base,
            format!("a\nb\n{branch}"),
            replaying.replace("line 5\n", ""),
        ],
    );
    let region = &only_file(&repo)["regions"][0];
    assert_eq!(region["base_range"], json!([10, 10]));
    says(&region["branch"]["diff"], "@@ -7,7 +9,7 @@");
    says(&region["replaying"]["diff"], "@@ -7,7 +6,7 @@");
}

#[test]
fn the_users_diff_settings_change_nothing() {
    let repo = conflicted(
        "f.py",
        [
            "def f():\n    a\n",
            "def f():\n    b\n",
            "def f():\n    c\n",
        ],
    );
    let plain = repo.run(&["conflicts"]).json;
    let settings = [
        "merge.conflictStyle=zdiff3",
        "color.ui=always",
        "color.diff=always",
        "diff.external=false",
        "diff.noprefix=true",
        "diff.interHunkContext=9",
    ];
    for (key, value) in settings.map(|setting| setting.split_once('=').unwrap()) {
        repo.git(&["config", "--global", key, value]);
    }
    assert_eq!(repo.run(&["conflicts"]).json, plain);
}

#[test]
fn a_summary_tells_a_change_from_reindenting() {
    let repo = conflicted(
        "f",
        [
            "a()\nb()\nc()\n",
            "if x:\n    a()\n    b()\n    c()\n",
            "a()\nb(1)\nb(2)\nc()\n",
        ],
    );
    let region = &only_file(&repo)["regions"][0];
    assert_eq!(
        region["branch"]["summary"],
        "adds 1 line and reindents or moves 3 lines"
    );
    assert_eq!(
        region["replaying"]["summary"],
        "changes 1 line and adds 1 line"
    );
}

#[test]
fn shapes_say_how_the_edits_meet() {
    for (shape, versions) in [
        ("adjacent", ["a\nb\n", "A\nb\n", "a\nB\n"]),
        ("both_insert", ["a\n", "a\nb\n", "a\nc\n"]),
        ("delete_edit", ["a\nb\n", "a\n", "a\nB\n"]),
        ("whitespace", ["a\n", "  a\n", "b\n"]),
    ] {
        assert_eq!(
            only_file(&conflicted("f", versions))["regions"][0]["shape"],
            shape
        );
    }
}

#[test]
fn commits_are_those_that_wrote_or_deleted_the_lines_through_renames_and_merges() {
    let repo = Sandbox::new();
    repo.commit("Base", &[("old", &numbered(&[]))]);
    repo.git(&["branch", "topic"]);
    repo.git(&["switch", "-qc", "side"]);
    repo.commit("Change 10", &[("old", &numbered(&[(10, "ten\n")]))]);
    repo.git(&["switch", "-q", "main"]);
    repo.commit("Delete 20", &[("old", &numbered(&[(20, "")]))]);
    repo.git(&["merge", "-q", "--no-edit", "side"]);
    repo.git(&["mv", "old", "new"]);
    repo.commit(
        "Rename, and change elsewhere",
        &[("new", &numbered(&[(1, "x\ny\n"), (10, "ten\n"), (20, "")]))],
    );
    repo.git(&["switch", "-q", "topic"]);
    repo.commit(
        "Topic",
        &[("old", &numbered(&[(10, "a\n"), (11, "b\n"), (20, "c\n")]))],
    );
    stop(&repo, &["rebase", "main"]);
    let reply = repo.run(&["conflicts"]).ok();
    assert_eq!(
        reply.each("/files/0/regions/0/branch/commits", "subject"),
        ["Change 10"]
    );
    assert_eq!(
        reply.each("/files/0/regions/1/branch/commits", "subject"),
        ["Delete 20"]
    );
}

#[test]
fn a_commit_of_this_run_is_replayed_and_older_lines_name_none() {
    let repo = Sandbox::new();
    diverge(
        &repo,
        writes("f", "a\nb\n"),
        writes("other", "x\n"),
        writes("f", "a\nB\n"),
    );
    repo.commit("Second", &[("f", "A\nB\n")]);
    repo.commit("Third", &[("f", "AA\nB\n")]);
    repo.set_env("GIT_SEQUENCE_EDITOR", "sed -i.bak 2d");
    stop(&repo, &["rebase", "-i", "main"]);
    assert_eq!(
        only_file(&repo)["regions"][0]["branch"]["commits"],
        json!([])
    );
    repo.git(&["rebase", "--abort"]);
    repo.set_env("GIT_SEQUENCE_EDITOR", "sed -i.bak 2d");
    repo.git(&["reset", "-q", "--hard", "HEAD^"]);
    repo.commit("Third", &[("f", "AA\nBB\n")]);
    stop(&repo, &["rebase", "-i", "main"]);
    let commits = &only_file(&repo)["regions"][0]["branch"]["commits"];
    assert_eq!(
        *commits,
        json!([{"sha": repo.rev("HEAD"), "subject": "Topic change", "origin": "replayed"}])
    );
}

#[test]
fn every_operation_can_be_read_and_answered() {
    for (operation, script) in [
        ("cherry-pick", "git cherry-pick topic"),
        ("merge", "git merge topic"),
        ("am", "git format-patch -1 --stdout topic | git am -3"),
        ("rebase", "git rebase --apply main topic"),
        (
            "revert",
            "git switch -q topic && git revert --no-edit HEAD && git switch -q main && git revert \
             --no-edit topic",
        ),
        (
            "unknown",
            "git switch -q --detach main^ && git checkout topic f && git stash && git switch -q \
             main && git stash pop",
        ),
    ] {
        let repo = Sandbox::new();
        let [base, branch, replaying] = two_regions();
        diverge(
            &repo,
            writes("f", base),
            writes("f", branch),
            writes("f", &replaying),
        );
        repo.git(&["switch", "-q", "main"]);
        repo.sh(script);
        let reply = repo.run(&["conflicts"]).ok();
        assert_eq!(reply["operation"], operation);
        says(
            &reply["files"][0]["regions"][1]["replaying"]["diff"],
            "+replaying 20",
        );
        repo.write("f", replaying);
        repo.refused("reverted_change", &["resolve", "f"]);
        repo.run(&["resolve", "f", "--take", "replaying"]).ok();
        assert_eq!(
            repo.show(":f"),
            answered("replaying 10\n", "replaying 20\n"),
            "{operation}"
        );
        repo.run(&["resolve", "f", "--reopen"]).ok();
        assert_eq!(only_file(&repo)["region_count"], 2, "{operation}");
    }
}

#[test]
fn paths_narrow_the_report_and_whole_diffs_come_on_request() {
    let [base, branch, replaying] = two_regions().map(|text| {
        move |repo: &Sandbox| {
            ["a/f", "b/f"]
                .iter()
                .for_each(|path| repo.write(path, &text))
        }
    });
    let repo = rebased(base, branch, replaying);
    let reply = repo
        .at("b")
        .run(&["conflicts", ".", "--include-file-diffs"])
        .ok();
    assert_eq!(reply.each("/files", "path"), ["b/f"]);
    says(&reply["files"][0]["branch"]["diff"], "+clean branch");
    says(&reply["files"][0]["replaying"]["diff"], "+clean replaying");
    assert!(repo.at("b").sh(&reply.next()[1]).status.success());
    assert!(repo.run(&["conflicts", "b/f"]).ok().warns("not_conflicted"));
    repo.refused("unknown_path", &["conflicts", "typo"]);
}

#[test]
fn with_nothing_in_progress_there_is_nothing_to_show() {
    let repo = Sandbox::new();
    let reply = repo.run(&["conflicts"]).ok();
    assert_eq!(
        (&reply["files"], &reply["operation"]),
        (&json!([]), &json!(null))
    );
    repo.refused("not_conflicted", &["resolve", "f", "--adapt"]);
}
