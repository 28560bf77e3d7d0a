//! Splitting a commit by path and by hunk.

use super::fixtures::*;
use crate::support::{Reply, Sandbox};

fn hunks(reply: &Reply, path: &str) -> Vec<String> {
    let place = reply
        .each("/remaining", "path")
        .iter()
        .position(|other| other == path)
        .unwrap();
    reply.each(&format!("/remaining/{place}/hunks"), "id")
}

/// Stopped on a commit that changes three places of a repetitive file.
fn stopped() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit(
        "base",
        &[
            ("text", &"same\r\n".repeat(9)),
            ("old", "old\n"),
            ("binary", "\0one"),
            ("script", "run\n"),
        ],
    );
    repo.git(&["checkout", "-qb", "feature"]);
    repo.git(&["rm", "-q", "old"]);
    repo.git(&["config", "core.fileMode", "false"]);
    repo.git(&["update-index", "--chmod=+x", "script"]);
    let text = format!("top\r\n{0}middle\r\n{0}same\r\nend", "same\r\n".repeat(4));
    repo.commit(
        "whole",
        &[
            ("text", &text),
            ("dir/[id].js", "new\n"),
            ("dir/i.js", "other\n"),
            ("binary", "\0two"),
        ],
    );
    repo.commit("after", &[("after", "after\n")]);
    repo.run(&["start", "main", "--edit", "HEAD~1"]).ok();
    repo
}

#[test]
fn hunk_ids_stay_valid_and_the_pieces_add_up() {
    let repo = stopped();
    let (author, start) = (author_of(&repo, "HEAD"), repo.rev("feature"));
    let all = repo.run(&["split"]).ok().state("unapplied");
    assert_eq!(
        all.each("/remaining", "path"),
        ["binary", "dir/[id].js", "dir/i.js", "old", "script", "text"]
    );
    let ids = hunks(&all, "text");
    assert_eq!(
        hunks(
            &repo.run(&["split", "-m", "top", "--hunk", &ids[0]]).ok(),
            "text"
        ),
        ids[1..]
    );
    assert_eq!(
        hunks(
            &repo
                .run(&[
                    "split",
                    "-m",
                    "end",
                    "--hunk",
                    &ids[2],
                    "--hunk",
                    &hunks(&all, "script")[0]
                ])
                .ok(),
            "text"
        ),
        ids[1..2]
    );
    assert_eq!(
        repo.show("HEAD:text"),
        format!("top\r\n{}end", "same\r\n".repeat(9))
    );
    assert!(
        repo.git(&["ls-tree", "HEAD", "script"])
            .starts_with("100755")
    );
    repo.at("dir")
        .run(&[
            "split",
            "-m",
            "#files",
            "--path",
            "[id].js",
            "--path",
            "../old",
            "--path",
            "../binary",
        ])
        .ok();
    assert_eq!(files_of(&repo, "HEAD"), "binary dir/[id].js old");

    assert_eq!(
        repo.refused("split_incomplete", &["proceed"])
            .each("/error/remaining", "path"),
        ["dir/i.js", "text"]
    );
    repo.run(&["split", "-m", "rest", "--rest"])
        .ok()
        .state("applied");
    let reply = done(
        &repo,
        repo.run(&["proceed"]),
        &["top", "end", "#files", "rest", "after"],
    );
    assert_eq!(
        (
            reply.each("/verdict/commits", "fate"),
            &reply["verdict"]["tree_identical"]
        ),
        (vec!["split".into(), "kept".into()], &true.into())
    );
    assert!((1..=4).all(|back| author_of(&repo, &format!("HEAD~{back}")) == author));
    assert_eq!(
        (repo.rev("ORIG_HEAD"), repo.git(&["status", "--porcelain"])),
        (start, "".into())
    );
}

#[test]
fn pieces_may_be_committed_with_plain_git() {
    let repo = stopped();
    repo.git(&["reset", "-q", "--soft", "HEAD^"]);
    repo.git(&["commit", "-q", "-m", "by hand", "--", "text"]);
    repo.run(&["status"]).state("unapplied");
    repo.run(&["split", "-m", "folder", "--path", "dir"]).ok();
    assert_eq!(files_of(&repo, "HEAD"), "dir/[id].js dir/i.js");
    repo.git(&["commit", "-q", "-m", "rest"]);
    assert!(
        done(
            &repo,
            repo.run(&["proceed"]),
            &["by hand", "folder", "rest", "after"]
        )
        .warns("author_changed")
    );
}

#[test]
fn a_piece_that_names_nothing_changes_nothing() {
    let repo = stopped();
    repo.refused(
        "unknown_path",
        &["split", "-m", "piece", "--path", "nowhere"],
    );
    for arguments in [
        &["-m", "piece", "--hunk", "12345678"][..],
        &["-m", "piece"],
        &["--rest"],
    ] {
        repo.refused("usage", &with(&["split"], arguments));
    }
}

#[test]
fn only_a_commit_that_the_step_made_can_be_split() {
    let repo = conflicting();
    repo.refused("cannot_split", &["split"]);
    repo.run(&["start", "main", "--edit", "HEAD~1"]);
    repo.refused("cannot_split", &["split"]);
    answer(&repo);
    repo.refused("cannot_split", &["split", "-m", "piece", "--rest"]);
}

#[test]
fn aborting_or_skipping_in_mid_split_leaves_no_stray_file() {
    for verb in ["abort", "skip"] {
        let repo = stopped();
        repo.run(&["split", "-m", "piece", "--path", "text"]).ok();
        repo.run(&[verb]).ok().state("idle");
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
        assert_eq!(
            repo.subjects("main..").len(),
            if verb == "abort" { 2 } else { 1 }
        );
    }
}

#[test]
fn a_split_says_that_waiting_fixups_go_into_its_last_piece() {
    let repo = clean();
    repo.commit("both", &[("parser", "parser\n"), ("guide", "guide\n")]);
    repo.commit("fixup! both", &[("parser", "fixed\n")]);
    repo.run(&["start", "main", "--autosquash", "--edit", "HEAD~"])
        .state("applied");
    assert!(
        repo.run(&["split", "-m", "guide", "--path", "guide"])
            .ok()
            .warns("fixups_follow")
    );
    repo.run(&["split", "-m", "parser", "--rest"]).ok();
    done(
        &repo,
        repo.run(&["proceed"]),
        &["one", "two", "three", "guide", "parser"],
    );
    assert_eq!(
        (files_of(&repo, "HEAD"), repo.read("parser")),
        ("parser".into(), "fixed\n".into())
    );
}
