//! Which red commits the rewrite is to blame for.

use unicode_width::UnicodeWidthStr;

use super::{SUITE, broken, check, check_with, logged, project, rebased};
use crate::support::{Reply, Sandbox};

#[test]
fn only_what_upstream_breaks_is_broken_and_next_stops_there() {
    let repo = rebased();
    let old = repo.rev("ORIG_HEAD");
    let reply = check(&repo, &["main"]).exits(1);
    assert_eq!(
        reply.each("/commits", "result"),
        ["passed", "failed", "passed", "failed"]
    );
    assert_eq!(
        reply.each("/commits", "before"),
        ["null", "failed", "null", "passed"]
    );
    assert_eq!(broken(&reply), ["Use the library"]);
    assert_eq!(reply["first_failed"]["subject"], "Always red");
    assert_eq!(reply["commits"][3]["original"], old);
    assert_eq!(reply["commits"][3]["output"], "last.needs is not met\n");
    // Only the originals of the red ones are tried.
    assert_eq!(logged(&repo, "runs").len(), 6);
    check(&repo, &["--regressions"]).exits(1);

    assert!(repo.sh(&reply.next()[0]).status.success());
    assert_eq!(
        repo.run(&["status"]).state("applied")["head"]["subject"],
        "Use the library"
    );
    repo.script("echo lib >last.needs; safe amend --stage-tracked; safe proceed");
    assert_eq!(repo.subjects("main..feature").len(), 4);
    assert!(check(&repo, &["--regressions"]).ok()["first_broken"].is_null());
    check(&repo, &[]).exits(1);
}

#[test]
fn a_rebase_by_plain_git_is_found_in_the_reflog_or_named() {
    let repo = project();
    repo.script("git tag old; git rebase -q main");
    assert_eq!(broken(&check(&repo, &[])), ["Use the library"]);
    repo.script("git checkout -qb copy");
    let unknown = check(&repo, &["--regressions"]).ok();
    assert!(broken(&unknown).is_empty() && unknown.warns("not_compared"));
    assert_eq!(
        broken(&check(&repo, &["--before", "old"])),
        ["Use the library"]
    );
}

#[test]
fn a_commit_that_was_amended_or_added_since_the_run_is_still_told_apart() {
    let repo = rebased();
    repo.script(
        "echo more >>first; git commit -qa --amend --no-edit
        echo later >later; git add -A; git commit -qm Later",
    );
    let reply = check(&repo, &[]);
    assert_eq!(broken(&reply), ["Use the library"]);
    assert_eq!(reply.each("/commits", "before")[3..], ["passed", "null"]);
}

#[test]
fn after_a_later_run_next_compares_with_the_branch_before_its_rebase() {
    let repo = rebased();
    repo.run(&["reword", "HEAD", "-m", "Reworded"]).ok();
    let reply = check(&repo, &[]).exits(1);
    assert_eq!(
        reply.each("/commits", "before"),
        ["null", "failed", "null", "failed"]
    );
    let again = Reply::new(repo.sh(&format!("{} --json", reply.next()[0])));
    assert_eq!(broken(&again), ["Reworded"]);
}

/// `feature` has three commits: a file, its use, and another file.
fn green_branch() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("Begin", &[("begin", "b\n")]);
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit("Both", &[("tool", "t\nu\n"), ("use.needs", "tool\n")]);
    repo.commit("Other", &[("other", "o\n")]);
    repo
}

#[test]
fn a_piece_is_compared_with_the_commit_that_was_split() {
    let repo = green_branch();
    let whole = repo.rev("HEAD~1");
    repo.run(&["split", "HEAD~1", "--piece", "use.needs=Too early"])
        .ok();
    let reply = check(&repo, &["--regressions"]).exits(1);
    assert_eq!(broken(&reply), ["Too early"]);
    assert_eq!(reply["commits"][0]["original"], whole);
}

#[test]
fn a_fold_of_neighbours_is_compared_with_the_last_of_them() {
    for is_ours in [true, false] {
        // Red and then mended: together they passed, until upstream renamed what they need.
        let repo = project();
        repo.script("git tag old");
        if is_ours {
            repo.run(&["start", "main", "--fixup", "HEAD~2..HEAD=HEAD~2"])
                .ok();
        } else {
            repo.script("git reset -q --soft HEAD~3; git commit -q -C old~2; git rebase -q main");
        }
        let reply = check(&repo, if is_ours { &[] } else { &["--before", "old"] });
        assert_eq!(broken(&reply), ["Always red"], "{:#}", reply.json);
        assert_eq!(reply["commits"][1]["original"], repo.rev("old"));
    }
    // Green and then red: together they never passed.
    let repo = project();
    repo.run(&[
        "start",
        "main",
        "--fixup",
        "HEAD~2=HEAD~3",
        "--drop",
        "HEAD",
    ])
    .ok();
    assert_eq!(
        check(&repo, &["--regressions"])
            .ok()
            .each("/commits", "before"),
        ["failed", "null"]
    );
}

#[test]
fn a_fixup_from_further_up_that_makes_its_target_red_has_broken_it() {
    let repo = green_branch();
    repo.commit("fixup! Both", &[("more.needs", "other\n")]);
    repo.run(&["start", "main", "--autosquash"]).ok();
    assert_eq!(broken(&check(&repo, &[])), ["Both"]);
}

#[test]
fn a_branch_that_passed_and_is_now_red_at_its_tip_is_broken() {
    let repo = project();
    repo.git(&["reset", "-q", "--hard", "HEAD~1"]);
    let old = repo.rev("HEAD");
    repo.run(&["start", "main", "--drop", "HEAD"]).ok();
    let reply = check(&repo, &["--regressions"]).exits(1);
    assert_eq!(broken(&reply), ["Always red"]);
    assert_eq!(reply["commits"][1]["original"], old);

    // A part of the branch is not held to that.
    repo.script("safe undo; git checkout -q HEAD~1");
    check(&repo, &["main", "--before", &old, "--regressions"]).ok();
}

#[test]
fn after_a_restack_the_branches_below_are_checked_and_mended_too() {
    let repo = project();
    repo.git(&["checkout", "-qb", "upper"]);
    repo.commit("Upper", &[("upper", "u\n")]);
    repo.run(&["restack"]).ok();
    let reply = check(&repo, &[]).exits(1);
    assert_eq!(broken(&reply), ["Use the library", "Upper"]);
    repo.script(&format!(
        "{}; echo lib >last.needs; safe amend --stage-tracked; safe proceed",
        reply.next()[0]
    ));
    assert_eq!(repo.rev("feature"), repo.rev("upper~1"));
    assert_eq!(repo.show("feature:last.needs"), "lib\n");
}

#[test]
fn a_row_fits_the_terminal_whatever_its_subject() {
    let repo = project();
    repo.commit(&"日本語 \x1b".repeat(9), &[]);
    repo.set_env("COLUMNS", "60");
    let text = repo.text(&["check", "--command", "true"]);
    assert!(
        text.contains("...") && text.lines().all(|line| line.width() <= 60),
        "{text}"
    );
}

#[test]
fn a_timeout_counts_as_red() {
    let repo = rebased();
    let reply = check_with(
        &repo,
        "test -e library || sleep 600",
        &["HEAD~1", "--timeout", "1"],
    )
    .exits(1);
    assert_eq!(reply.each("/commits", "result"), ["timed_out"]);
    assert_eq!(broken(&reply), ["Use the library"]);
}

#[test]
fn the_commits_made_so_far_can_be_checked_at_a_stop() {
    let repo = project();
    repo.run(&["start", "main", "--edit", "HEAD~2"])
        .state("applied");
    let before = repo.snapshot();
    let reply = check(&repo, &[]).exits(1);
    assert_eq!(reply.each("/commits", "before"), ["null", "failed"]);
    assert!(reply.next().is_empty());
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn the_stop_keeps_merges_the_base_and_uncommitted_work() {
    let repo = project();
    repo.script(
        "git merge -q --no-edit main
        git checkout -q main; echo n >newer; git add -A; git commit -qm Newer
        git checkout -q feature; echo mine >>first",
    );
    let tip = repo.rev("HEAD");
    let reply = check(&repo, &["main"]).exits(1);
    let stop = repo.sh(&reply.next()[0]);
    assert_eq!(
        repo.run(&["status"]).state("applied")["head"]["subject"],
        "Always red",
        "{stop:?}"
    );
    repo.run(&["proceed"]).ok();
    assert_eq!(repo.rev("HEAD"), tip);
    assert!(repo.read("first").ends_with("mine\n"));
}

#[test]
fn the_default_base_is_not_the_copy_that_was_pushed_before_the_rebase() {
    let repo = project();
    repo.script(
        "git init -q --bare ../origin; git remote add origin ../origin; git push -qu \
         origin feature; git rebase -q main",
    );
    assert_eq!(
        check(&repo, &[]).each("/commits", "subject"),
        repo.subjects("main..feature")
    );
}

#[test]
fn output_cannot_act_on_the_terminal_and_its_end_survives_a_budget() {
    let repo = rebased();
    let loud = format!("seq 3000; printf '\\033[31mlast\\007 words\\n'; {SUITE}");
    let text = repo.text(&["check", "--command", &loud]);
    assert!(
        text.contains("| last") && !text.contains(['\x1b', '\x07']),
        "{text}"
    );
    let reply = check_with(&repo, &loud, &["--max-bytes", "6000"]);
    assert!(
        reply["commits"][3]["output"]
            .as_str()
            .unwrap()
            .ends_with("last.needs is not met\n")
    );
    assert_eq!(
        broken(&check_with(&repo, &loud, &["--max-bytes", "1"])),
        ["Use the library"]
    );
}

#[test]
fn bad_arguments_run_nothing() {
    let repo = rebased();
    for (code, more) in [
        ("usage", &["--jobs", "0"][..]),
        ("usage", &["--jobs", "100000"]),
        ("usage", &["--timeout", "0"]),
        ("usage", &["--clean"]),
        ("unknown_revision", &["nowhere"]),
        ("unknown_revision", &["--before", "nowhere"]),
        ("empty_range", &["HEAD"]),
    ] {
        check(&repo, more).failed(code);
    }
    repo.refused("usage", &["check"]);
    repo.refused("usage", &["check", "--command", " "]);
    check(&Sandbox::new(), &[]).failed("empty_range");
    assert!(logged(&repo, "runs").is_empty());
}
