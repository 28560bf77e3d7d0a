use serde_json::json;

use super::{Clones, note};
use crate::support::Sandbox;

#[test]
fn a_fast_forward_reports_true_shas_and_keeps_unrelated_edits() {
    let clones = Clones::with(&[("a.md", "a\n"), ("b.md", "b\n")]);
    let start = clones.ours.rev("HEAD");
    clones.publish("One", &[("a.md", "one\n")]);
    let tip = clones.publish("Two", &[("c.md", "two\n")]);
    clones.ours.write("b.md", "not committed\n");

    let reply = clones.sync(&["--direction", "pull"]).ok();
    let expected = json!({"applied": true, "fast_forward": true, "commits_pulled": 2, "from_sha": start, "to_sha": tip});
    assert_eq!(reply["pull"], expected);
    assert_eq!(
        [&reply["direction"], &reply["branch"], &reply["head_sha"]],
        ["pull", "main", &tip]
    );
    assert!(reply["push"].is_null() && reply.get("dry_run").is_none());
    assert_eq!(
        [clones.ours.read("a.md"), clones.ours.read("b.md")],
        ["one\n", "not committed\n"]
    );

    let again = clones.sync(&[]).ok();
    assert!(again["pull"]["applied"] == true && again["pull"]["commits_pulled"] == 0);
    assert!(again["push"]["applied"] == true && again["push"]["commits_pushed"] == 0);
}

#[test]
fn a_fast_forward_can_be_undone_and_pulled_again() {
    let clones = Clones::with(&[("a.md", "a\n")]);
    let (start, tip) = (
        clones.ours.rev("HEAD"),
        clones.publish("One", &[("b.md", "theirs\n")]),
    );
    clones.ours.write("b.md", "mine\n");
    clones.sync(&[]).ok();
    assert_eq!(
        clones.ours.run(&["backups"])["backups"][0]["set_aside"][0]["path"],
        "b.md"
    );
    assert_eq!(clones.ours.run(&["finish"]).ok()["verdict"]["ok"], true);
    clones.ours.run(&["undo"]).ok();
    assert_eq!(
        (clones.ours.rev("main"), clones.ours.read("b.md")),
        (start, "mine\n".into())
    );
    assert_eq!(clones.sync(&[]).ok()["head_sha"], tip);
}

#[test]
fn a_diverged_pull_is_a_run_with_a_verdict_in_both_hash_formats() {
    for format in ["sha1", "sha256"] {
        let clones = Clones::in_format(format, &[("a.md", &note(&[]))]);
        let tip = clones.publish("Theirs", &[("a.md", &note(&[(1, "theirs")]))]);
        let old = clones
            .ours
            .commit("Ours\n\n#123 stays", &[("a.md", &note(&[(20, "ours")]))]);

        let reply = clones.synced(&[]);
        let pull = &reply["pull"];
        assert!(
            pull["reason"] == "rebased"
                && pull["fast_forward"] == false
                && pull["commits_pulled"] == 0
        );
        assert!(
            pull["from_sha"] == old
                && pull["to_sha"] == reply["head_sha"]
                && pull["verdict"]["ok"] == true
        );
        assert_eq!(
            clones.ours.rev(pull["backup"]["ref"].as_str().unwrap()),
            old
        );
        assert!(reply["push"]["commits_pushed"] == 1 && reply["push"]["remote_sha_before"] == tip);
        assert_eq!(
            clones.remote.show("main:a.md"),
            note(&[(1, "theirs"), (20, "ours")])
        );
        assert_eq!(
            clones.remote.git(&["log", "-1", "--format=%an %B"]),
            "Author Ours\n\n#123 stays"
        );
    }
}

#[test]
fn a_pull_can_be_undone_and_made_again() {
    let clones = Clones::with(&[]);
    clones.publish("Theirs", &[("a.md", "a\n")]);
    let old = clones.ours.commit("Ours", &[("b.md", "b\n")]);
    clones.sync(&["--direction", "pull"]).ok();
    clones.ours.run(&["undo"]).ok();
    assert!(clones.ours.rev("HEAD") == old && !clones.ours.exists("a.md"));
    assert_eq!(clones.synced(&[])["pull"]["reason"], "rebased");
}

#[test]
fn commits_whose_change_the_remote_has_are_skipped() {
    let clones = Clones::with(&[]);
    clones.publish("Theirs", &[("a.md", "same\n"), ("b.md", "same\n")]);
    clones.publish("Theirs again", &[("c.md", "same\n")]);
    clones.ours.commit("Part of theirs", &[("a.md", "same\n")]);
    clones.ours.commit("Ours", &[("d.md", "d\n")]);
    clones.ours.commit("All of theirs", &[("c.md", "same\n")]);
    assert_eq!(clones.synced(&[])["pull"]["reason"], "rebased");
    assert_eq!(
        clones.ours.subjects("HEAD"),
        ["Start", "Theirs", "Theirs again", "Ours"]
    );
}

#[test]
fn uncommitted_changes_in_the_way_stop_the_pull_even_with_autostash() {
    let clones = Clones::with(&[("a.md", "a\n"), ("b.md", "b\n")]);
    clones.ours.git(&["config", "rebase.autoStash", "true"]);
    clones.ours.git(&["config", "merge.autoStash", "true"]);
    clones.publish("Theirs", &[("a.md", "theirs\n")]);
    clones.ours.write("a.md", "not committed\n");
    assert_eq!(
        clones.pull_fails("dirty_worktree", &[])["pull"]["blocking_paths"],
        json!(["a.md"])
    );

    clones
        .ours
        .commit("Ours", &[("a.md", "a\n"), ("c.md", "c\n")]);
    clones.ours.write("b.md", "not committed\n");
    clones.pull_fails("dirty_worktree", &[]);
}

#[test]
fn an_unpushed_merge_is_not_flattened() {
    let clones = Clones::with(&[]);
    let ours = &clones.ours;
    ours.git(&["switch", "-qc", "side"]);
    ours.commit("Side", &[("side.md", "side\n")]);
    ours.git(&["switch", "-q", "main"]);
    ours.git(&["merge", "-q", "--no-ff", "side"]);
    clones.publish("Theirs", &[("a.md", "a\n")]);
    let reply = clones.pull_fails("merges_in_range", &[]);
    assert!(ours.sh(&reply.next()[0]).status.success());
    clones.synced(&[]);
    assert_eq!(
        clones
            .remote
            .git(&["rev-list", "--merges", "--count", "main"]),
        "2"
    );
}

#[test]
fn an_ignored_file_that_the_remote_adds_is_kept() {
    for diverged in [false, true] {
        let clones = Clones::with(&[]);
        clones.publish("Theirs", &[(".env", "theirs\n")]);
        clones.ours.write(".git/info/exclude", ".env\n");
        clones.ours.write(".env", "my secret\n");
        if diverged {
            clones.ours.commit("Ours", &[("a.md", "a\n")]);
        }
        let reply = clones.synced(&[]);
        assert_eq!(clones.ours.read(".env"), "theirs\n");
        assert_eq!(
            clones
                .ours
                .read(reply["pull"]["set_aside"][0]["saved_at"].as_str().unwrap()),
            "my secret\n"
        );
        assert!(reply.warns("set_aside"));
    }
}

#[test]
fn a_fast_forward_that_fails_half_way_is_taken_back() {
    let clones = Clones::with(&[
        ("a.md", "a\n"),
        ("gone.md", "gone\n"),
        ("mine.md", "mine\n"),
    ]);
    clones.theirs.git(&["rm", "-q", "gone.md"]);
    clones.publish(
        "Theirs",
        &[
            ("a.md", "theirs\n"),
            ("new/b.md", "b\n"),
            ("c.md", "c\n"),
            ("z.bin", "z\n"),
        ],
    );
    clones.ours.write("mine.md", "not committed\n");
    clones.ours.write("c.md", "untracked\n");
    clones
        .ours
        .write(".git/info/attributes", "*.bin filter=broken\n");
    clones
        .ours
        .git(&["config", "filter.broken.smudge", "false"]);
    clones
        .ours
        .git(&["config", "filter.broken.required", "true"]);
    let reply = clones.pull_fails("pull_failed", &[]);
    assert!(reply["pull"]["hint"].as_str().unwrap().contains("broken"));
}

#[test]
fn a_hook_that_stops_the_rebase_leaves_everything_as_it_was() {
    for hook in ["pre-rebase", "prepare-commit-msg"] {
        let clones = Clones::with(&[]);
        clones.publish("Theirs", &[("a.md", "a\n")]);
        clones.ours.commit("Ours", &[("b.md", "b\n")]);
        clones
            .ours
            .write_script(format!(".git/hooks/{hook}"), "echo not today >&2; exit 1");
        let reply = clones.pull_fails("pull_failed", &[]);
        assert!(
            reply["pull"]["hint"]
                .as_str()
                .unwrap()
                .contains("not today"),
            "{:#}",
            reply.json
        );
    }
}

#[test]
fn a_dry_run_foretells_the_pull_and_moves_no_ref() {
    let clones = Clones::with(&[("a.md", "a\n"), ("a.rs", "a\n")]);
    let dry_run = || {
        let before = (clones.ours.snapshot(), clones.remote.git(&["for-each-ref"]));
        let reply = clones.sync(&["--dry-run"]).ok();
        assert_eq!(
            (clones.ours.snapshot(), clones.remote.git(&["for-each-ref"])),
            before
        );
        assert!(reply["dry_run"] == true && !clones.ours.exists(".git/FETCH_HEAD"));
        assert!(
            reply["push"]["reason"] == "dry_run_unsupported" && reply["push"]["applied"] == false
        );
        reply["pull"].clone()
    };
    assert_eq!(dry_run()["would_apply"], false);

    let tip = clones.publish("Theirs", &[("a.md", "theirs\n"), ("a.rs", "theirs\n")]);
    clones.theirs.git(&["tag", "v1"]);
    clones.theirs.git(&["push", "-q", "--tags"]);
    let pull = dry_run();
    assert!(
        pull["would_apply"] == true
            && pull["applied"] == false
            && pull["commits_pulled"] == 1
            && pull["to_sha"] == tip
    );

    for (path, would_apply) in [("b.md", true), ("a.md", true), ("a.rs", false)] {
        clones.ours.commit("Ours", &[(path, "ours\n")]);
        let pull = dry_run();
        assert!(
            pull["reason"] == "diverged" && pull["would_apply"] == would_apply,
            "{path}: {pull}"
        );
    }
    assert!(
        !clones
            .ours
            .try_git(&["push", "--force-with-lease"])
            .status
            .success(),
        "the lease still protects"
    );
}

#[test]
fn no_remote_at_all_and_an_operation_under_way_are_refused() {
    let alone = Sandbox::new();
    alone.commit("Start", &[]);
    alone.refused("no_remote", &["sync"]).exits(3);

    let clones = Clones::with(&[("a.md", "a\n")]);
    clones.publish("Theirs", &[("a.md", "theirs\n")]);
    clones.ours.commit("Ours", &[("a.md", "ours\n")]);
    clones.ours.try_git(&["pull", "--no-rebase"]);
    clones
        .ours
        .refused("in_progress", &["sync", "--direction", "push"])
        .exits(3);
}

#[test]
fn a_branch_without_an_upstream_is_told_how_to_get_one() {
    let clones = Clones::with(&[]);
    clones.ours.git(&["switch", "-q", "--detach"]);
    assert_eq!(clones.pull_fails("no_remote", &[])["branch"], "HEAD");
    clones.ours.git(&["switch", "-qc", "topic"]);
    assert_eq!(
        clones.sync(&["--direction", "push"]).exits(1)["push"]["reason"],
        "no_remote"
    );
    let reply = clones.pull_fails("no_remote", &[]);
    assert!(clones.ours.sh(&reply.next()[0]).status.success());
    clones.sync(&[]).ok();
}

#[test]
fn two_clones_of_an_empty_repository_get_going() {
    let home = Sandbox::without_repository();
    home.git(&["init", "-q", "--bare", "remote.git"]);
    let [first, second] = ["first", "second"].map(|name| {
        home.git(&["clone", "-q", "remote.git", name]);
        home.at(name)
    });
    assert!(first.run(&["sync"]).ok()["head_sha"].is_null());
    let tip = first.commit("First", &[("a.md", "a\n")]);
    let push = first.run(&["sync"]).ok()["push"].clone();
    assert!(
        push["commits_pushed"] == 1
            && push["remote_sha_before"].is_null()
            && push["remote_sha_after"] == tip
    );
    assert_eq!(second.run(&["sync"]).ok()["head_sha"], tip);
    assert_eq!(second.read("a.md"), "a\n");
}

#[test]
fn a_shallow_clone_of_another_branch_syncs_without_a_tracking_ref() {
    let clones = Clones::with(&[]);
    clones.publish("Second", &[("a.md", "a\n")]);
    clones.theirs.git(&["push", "-q", "origin", "main:other"]);
    let url = format!("file://{}", clones.remote.dir.display());
    clones.theirs.git(&[
        "clone",
        "-q",
        "--depth=1",
        "--branch=other",
        &url,
        "../shallow",
    ]);
    let clones = Clones {
        ours: clones.theirs.at("../shallow"),
        ..clones
    };
    clones.ours.git(&["switch", "-qc", "main", "--no-track"]);
    clones.ours.git(&["config", "branch.main.remote", "origin"]);
    clones
        .ours
        .git(&["config", "branch.main.merge", "refs/heads/main"]);
    clones.publish("Theirs", &[("b.md", "b\n")]);
    clones.ours.commit("Ours", &[("c.md", "c\n")]);
    assert_eq!(clones.synced(&[])["push"]["commits_pushed"], 1);
    assert_eq!(
        clones.remote.subjects("main"),
        ["Start", "Second", "Theirs", "Ours"]
    );
}

#[test]
fn a_pull_that_plain_git_completed_well_does_not_block_the_next_sync() {
    let clones = Clones::with(&[("f", "base\n")]);
    clones.publish("Theirs", &[("f", "theirs\n")]);
    clones.ours.commit("Ours", &[("f", "ours\n")]);
    clones.sync(&["--on-conflict", "stop"]).exits(1);
    clones
        .ours
        .script("git rebase-safe resolve f --take both; git rebase --continue");
    clones.synced(&[]);
    assert_eq!(clones.remote.show("main:f"), "theirs\nours\n");
    clones.ours.run(&["status"]).state("idle");
}
