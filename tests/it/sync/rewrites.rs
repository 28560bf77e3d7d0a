//! History that one side took away must not come back through the other.

use super::{Clones, note};

#[test]
fn a_pushed_commit_that_was_amended_or_dropped_here_is_not_pulled_back() {
    for rewrite in [
        &["commit", "-q", "--amend", "-m", "Amended"][..],
        &["reset", "-q", "--hard", "HEAD~"],
    ] {
        let clones = Clones::with(&[]);
        clones.ours.commit("Secret", &[("secret.md", "oops\n")]);
        clones.synced(&[]);
        clones.ours.git(rewrite);
        let reply = clones.pull_fails("history_rewritten", &[]);
        let hinted = reply["pull"]["hint"]
            .as_str()
            .unwrap()
            .split('`')
            .nth(1)
            .unwrap();
        assert_eq!(hinted, "git push --force-with-lease --force-if-includes");
        assert!(
            clones.ours.sh(&reply.next()[0]).status.success()
                && clones.ours.sh(hinted).status.success()
        );
        clones.synced(&[]);
        assert!(!clones.remote.subjects("main").contains(&"Secret".into()));
    }
}

#[test]
fn a_rewrite_is_noticed_under_newer_commits_of_the_remote() {
    let clones = Clones::with(&[("a.md", "a\n")]);
    clones.publish("Theirs", &[("b.md", "b\n")]);
    clones
        .ours
        .git(&["commit", "-q", "--amend", "-m", "Amended"]);
    let reply = clones.pull_fails("history_rewritten", &[]);
    assert!(
        reply["pull"]["hint"]
            .as_str()
            .unwrap()
            .contains("1 commit that this clone never had")
    );
}

#[test]
fn a_commit_that_the_remote_removed_is_left_out_and_named() {
    for (replaced, has_own_work, fetched_by_hand) in [
        (true, true, false),
        (true, false, true),
        (false, true, true),
        (false, false, false),
    ] {
        let clones = Clones::with(&[]);
        let secret = clones.publish("Secret", &[("secret.md", "oops\n")]);
        clones
            .theirs
            .git(&["clone", "-q", "../remote.git", "../late"]);
        let clones = Clones {
            ours: clones.theirs.at("../late"),
            ..clones
        };
        let mut expected = vec!["Start"];
        clones.theirs.git(&["reset", "-q", "--hard", "HEAD~"]);
        if replaced {
            clones.theirs.commit("Replacement", &[("a.md", "a\n")]);
            expected.push("Replacement");
        }
        clones.theirs.git(&["push", "-qf"]);
        if has_own_work {
            clones.ours.commit("Ours", &[("b.md", "b\n")]);
            expected.push("Ours");
        }
        if fetched_by_hand {
            clones.ours.git(&["fetch", "-q"]);
        }
        let old = clones.ours.rev("HEAD");

        let reply = clones.synced(&[]);
        assert_eq!(reply.each("/pull/left_out", "sha"), [secret]);
        assert!(reply.warns("removed_upstream") && !clones.ours.exists("secret.md"));
        assert_eq!(clones.remote.subjects("main"), expected);
        assert_eq!(
            clones
                .ours
                .rev(reply["pull"]["backup"]["ref"].as_str().unwrap()),
            old
        );
    }
}

#[test]
fn a_commit_pushed_to_another_address_is_not_taken_for_removed() {
    let clones = Clones::with(&[]);
    clones
        .ours
        .git(&["clone", "-q", "--bare", "../remote.git", "../primary.git"]);
    clones
        .ours
        .git(&["config", "remote.origin.pushurl", "../primary.git"]);
    let tip = clones.ours.commit("Ours", &[("a.md", "a\n")]);
    for _ in 0..3 {
        assert_eq!(clones.sync(&[]).ok()["head_sha"], tip);
    }
}

#[test]
fn a_remote_that_became_another_repository_replaces_nothing() {
    let clones = Clones::with(&[("a.md", "a\n")]);
    clones.theirs.git(&["switch", "-q", "--orphan", "fresh"]);
    clones
        .theirs
        .commit("Unrelated", &[("README.md", "hello\n")]);
    clones.theirs.git(&["push", "-qf", "origin", "fresh:main"]);
    clones.pull_fails("no_merge_base", &[]);
}

#[test]
fn a_branch_that_the_remote_deleted_is_not_pushed_back_unasked() {
    let clones = Clones::with(&[]);
    clones.remote.git(&["branch", "-m", "main", "trunk"]);
    let reply = clones.pull_fails("fetch_failed", &[]);
    assert!(clones.ours.sh(&reply.next()[0]).status.success());
    clones.synced(&[]);
}

#[test]
fn undoing_a_rebase_onto_the_remote_is_a_rewrite_only_once_it_was_pushed() {
    for is_pushed in [false, true] {
        let clones = Clones::with(&[]);
        clones.publish("Theirs", &[("theirs.md", "theirs\n")]);
        clones.ours.commit("Ours", &[("ours.md", "ours\n")]);
        clones.ours.git(&["fetch", "-q"]);
        clones.ours.run(&["start"]).ok();
        is_pushed.then(|| clones.ours.git(&["push", "-q"]));
        clones.ours.run(&["undo"]).ok();
        if is_pushed {
            clones.pull_fails("history_rewritten", &[]);
        } else {
            assert_eq!(clones.synced(&[])["pull"]["reason"], "rebased");
        }
        assert_eq!(clones.remote.subjects("main~2..main"), ["Theirs", "Ours"]);
    }
}

#[test]
fn a_pull_that_was_pushed_and_then_undone_is_not_replayed_again() {
    let clones = Clones::with(&[("a.md", &note(&[]))]);
    clones.publish("Theirs", &[("a.md", &note(&[(2, "theirs")]))]);
    clones
        .ours
        .commit("Ours", &[("a.md", &note(&[(4, "ours")]))]);
    clones.synced(&[]);
    assert!(clones.ours.run(&["undo"]).ok().warns("published"));
    clones.theirs.git(&["pull", "-q", "--ff-only"]);
    clones.publish("Take it out", &[("a.md", &note(&[(2, "theirs")]))]);
    clones.ours.commit("Later", &[("b.md", "b\n")]);
    clones.synced(&[]);
    assert_eq!(
        clones.ours.git(&["log", "--format=%s"]),
        "Later\nTake it out\nOurs\nTheirs\nStart"
    );
    assert_eq!(clones.ours.read("a.md"), note(&[(2, "theirs")]));
}
