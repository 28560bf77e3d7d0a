//! The steps that plain git takes and we refuse.

use super::fixtures::*;

#[test]
fn markers_are_refused_by_every_verb_that_commits() {
    let repo = conflicting();
    repo.run(&["start", "main", "--edit", "HEAD"]);
    repo.refused("unmerged", &["proceed"]);
    let with_markers = repo.read("shared");
    repo.git(&["add", "-A"]);
    follow(&repo, &repo.refused("markers", &["proceed"]));
    answer(&repo);
    repo.run(&["proceed"]).ok().state("applied");

    repo.write("three", &with_markers);
    repo.refused("markers", &["amend", "--stage-tracked"]);
    repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    repo.refused("markers", &["proceed"]);
    repo.refused("markers", &["split", "-m", "piece", "--rest"]);
}

#[test]
fn allowed_markers_stay_visible_in_the_verdict() {
    let repo = conflicting();
    repo.run(&["start", "main"]);
    repo.git(&["add", "-A"]);
    let reply = done(
        &repo,
        repo.run(&["proceed", "--allow", "markers"]),
        &["one", "two", "three"],
    );
    assert_eq!(
        (
            reply.each("/verdict/findings", "code"),
            reply.each("/verdict/findings", "allowed")
        ),
        (vec!["markers".into()], vec!["true".into()])
    );
}

#[test]
fn a_resolution_that_empties_the_commit_is_kept_only_when_asked() {
    for empty in [
        &["reset", "-q", "--hard"][..],
        &["checkout", "HEAD", "--", "shared"],
    ] {
        let repo = conflicting();
        repo.run(&["start", "main", "--edit", "HEAD~1"]);
        repo.git(empty);
        assert_eq!(repo.run(&["status"]).state("emptied")["can_amend"], false);
        repo.refused("empty_commit", &["proceed"]);
        repo.refused(
            "empty_commit",
            &["proceed", "--allow", "empty_commit:feature"],
        );
        assert_eq!(
            repo.run(&["proceed", "--allow", "empty_commit"])
                .state("applied")["head"]["subject"],
            "two"
        );
        done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
        assert_eq!(files_of(&repo, "HEAD~1"), "");
    }
}

#[test]
fn checking_out_another_branch_in_mid_rebase_stops_everything() {
    for checkout in [
        &["checkout", "-q", "main"][..],
        &["checkout", "-q", "--detach", "feature"],
    ] {
        let repo = clean();
        let main = repo.rev("main");
        repo.run(&["start", "main", "--edit", "HEAD~1"]).ok();
        repo.git(checkout);
        repo.refused("cannot_amend", &["amend", "-m", "x"]);
        repo.refused("head_moved", &["skip"]);
        follow(
            &repo,
            &repo.refused("head_moved", &["proceed", "--allow", "head_moved"]),
        );
        done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
        assert_eq!(repo.rev("main"), main);
    }
}

#[test]
fn expect_head_makes_a_repeated_proceed_harmless() {
    let repo = clean();
    let first = repo.run(&["start", "main", "--edit-every"]).ok()["head"]["sha"]
        .as_str()
        .unwrap()
        .to_owned();
    repo.run(&["proceed", "--expect-head", &first])
        .ok()
        .state("applied");
    repo.refused("head_moved", &["proceed", "--expect-head", &first]);
}

#[test]
fn a_commit_added_to_the_branch_meanwhile_is_not_reset_over() {
    let repo = conflicting();
    let start = repo.rev("feature");
    repo.run(&["start", "main"]);
    let newer = repo.git(&[
        "commit-tree",
        "-p",
        "feature",
        "-m",
        "newer",
        "feature^{tree}",
    ]);
    repo.git(&["update-ref", "refs/heads/feature", &newer]);
    answer(&repo);
    repo.refused("branch_moved", &["proceed", "--allow", "branch_moved"]);
    follow(&repo, &repo.refused("branch_moved", &["abort"]));
    assert_eq!(repo.rev("HEAD"), start);
    assert!(
        repo.git(&["for-each-ref", "--points-at", &newer])
            .contains("refs/rebase-safe/")
    );
}

#[test]
fn a_fixup_is_not_left_to_go_into_another_commit() {
    let repo = conflicting();
    repo.commit("fixup! two", &[("fix", "fix\n")]);
    repo.refused(
        "orphaned_fixup",
        &["start", "main", "--autosquash", "--drop", "HEAD~2"],
    );
    repo.run(&["start", "main", "--autosquash"]).exits(1);
    follow(&repo, &repo.refused("orphaned_fixup", &["skip"]));
    done(
        &repo,
        repo.run(&["finish"]),
        &["one", "fixup! two", "three"],
    );
    assert_eq!(files_of(&repo, "HEAD~2"), "one");
}

#[test]
fn a_fixup_of_a_commit_that_is_already_upstream_stays_out_of_the_base() {
    let repo = clean();
    repo.commit("fixup! one", &[("one", "fixed\n")]);
    let main = on_main(&repo, "one", &[("one", "one\n")]);
    repo.run(&["start", "main", "--autosquash"])
        .exits(1)
        .state("emptied");
    repo.refused("orphaned_fixup", &["skip"]);
    done(
        &repo,
        repo.run(&["skip", "--allow", "orphaned_fixup"]),
        &["fixup! one", "two", "three"],
    );
    assert_eq!(repo.rev("main"), main);
}

#[test]
fn a_fixup_whose_target_plain_git_skipped_is_refused() {
    let repo = conflicting();
    repo.commit("fixup! two", &[("shared", "fixed\n")]);
    by_hand(
        &repo,
        "pick {one}\npick {two}\nfixup {fixup! two}\npick {three}\n",
    );
    repo.try_git(&["rebase", "--skip"]);
    answer(&repo);
    repo.refused("orphaned_fixup", &["proceed"]);
    repo.run(&["proceed", "--allow", "orphaned_fixup"]);
    assert_eq!(
        repo.subjects("main..feature"),
        ["one", "fixup! two", "three"]
    );
    assert_eq!(files_of(&repo, "feature~2"), "one");
}

#[test]
fn a_second_start_is_refused_and_idle_verbs_say_so() {
    let repo = conflicting();
    for verb in ["proceed", "skip", "abort", "back", "finish"] {
        repo.refused("nothing_in_progress", &[verb]).exits(3);
    }
    repo.run(&["start", "main"]).exits(1);
    for call in [&["start", "main"][..], &["finish"], &["undo"]] {
        repo.refused("in_progress", call);
    }
}
