//! Whatever a verb overwrites can be had back, by the command that `backups` prints.

use super::*;

fn collect_garbage(repo: &Sandbox) {
    sh(
        repo,
        "git reflog expire --expire=now --all && git gc -q --prune=now",
    );
}

fn restore(repo: &Sandbox, kind: &str) {
    let listed = repo.run(&["backups"]).ok();
    let place = listed
        .each("/backups", "kind")
        .iter()
        .position(|listed| listed == kind);
    sh(
        repo,
        &listed.each("/backups", "restore")
            [place.unwrap_or_else(|| panic!("no {kind}: {:#}", listed.json))],
    );
}

#[test]
fn a_run_survives_garbage_collection_in_both_directions() {
    let repo = diverged();
    let old = repo.rev("old");
    repo.git(&["tag", "-d", "old"]);
    start_to_conflict(&repo, &[]);
    resolve_and_proceed(&repo).ok();
    for expected in [old, repo.rev("HEAD")] {
        collect_garbage(&repo);
        restore(&repo, "rebase");
        assert_eq!(repo.rev("feature"), expected);
    }
    assert_eq!(
        repo.run(&["backups"]).each("/backups", "branch"),
        ["feature"]
    );
}

#[test]
fn work_that_a_verb_overwrites_comes_back_by_the_printed_command() {
    for call in [
        &["abort"][..],
        &["skip"],
        &["back"],
        &["resolve", "f", "--take", "branch"],
    ] {
        let repo = diverged();
        repo.run(&["start", "main", "--edit", "old~2"]).ok();
        repo.run(&["proceed"]).state("conflicted");
        repo.write("f", "an hour's work\n");
        repo.write("it's [new].txt", "staged\n");
        sh(&repo, "git add it*");
        repo.run(call).ok();
        collect_garbage(&repo);
        restore(&repo, call[0]);
        assert_eq!(
            [repo.read("f"), repo.read("it's [new].txt")],
            ["an hour's work\n", "staged\n"],
            "{call:?}"
        );
    }
}

#[test]
fn commits_that_abort_leaves_behind_come_back_as_a_branch() {
    let repo = diverged();
    start_to_conflict(&repo, &["--edit", "old"]);
    resolve_and_proceed(&repo).state("applied");
    let reached = repo.rev("HEAD");
    repo.run(&["abort"]).ok();
    collect_garbage(&repo);
    restore(&repo, "abort");
    assert_eq!(
        repo.git(&[
            "for-each-ref",
            "--format=%(objectname)",
            "refs/heads/saved-*"
        ]),
        reached
    );
}

#[test]
fn pruning_deletes_only_what_is_old_and_closed() {
    let repo = diverged();
    repo.run(&["start", "main~", "--reword", "old=Reworded"])
        .ok();
    start_to_conflict(&repo, &[]);
    for age in ["garbage", "5m", "-3d", ""] {
        repo.refused("invalid_date", &["backups", &format!("--prune={age}")]);
    }
    let ids = repo
        .run(&["backups", "--prune", "2.weeks.ago"])
        .ok()
        .each("/backups", "id");
    assert_eq!(ids.len(), 2);
    assert_eq!(
        repo.run(&["backups", "--prune", "now"])
            .ok()
            .each("/backups", "id"),
        ids[..1]
    );
    assert_eq!(
        repo.git(&["for-each-ref", &format!("refs/rebase-safe/{}", ids[1])]),
        ""
    );
    resolve_and_proceed(&repo).ok();
    repo.run(&["undo"]).ok();
    assert_eq!(repo.subjects("HEAD^!"), ["Reworded"]);
}

#[test]
fn commits_made_at_earlier_stops_can_be_had_back_after_an_abort_at_a_conflict() {
    let repo = diverged();
    repo.run(&["start", "main", "--edit", "old~2"])
        .state("applied");
    let added = repo.commit("Added", &[("added", "added\n")]);
    repo.run(&["proceed"]).state("conflicted");
    repo.run(&["abort"]).ok();
    sh(
        &repo,
        repo.run(&["backups"])["backups"][0]["also"][0]["restore"]
            .as_str()
            .unwrap(),
    );
    assert_eq!(
        repo.git(&[
            "for-each-ref",
            "--format=%(objectname)",
            "refs/heads/saved-*"
        ]),
        added
    );
}

#[test]
fn keep_backups_deletes_only_what_is_old_enough_and_never_the_run_just_made() {
    let repo = crate::rebase::fixtures::clean();
    let reword = |subject: &str| {
        repo.run(&["main", "--reword", &format!("HEAD={subject}")])
            .ok()
    };
    let kept = || repo.run(&["backups"]).each("/backups", "id").len();
    reword("first");
    repo.git(&["config", "rebaseSafe.keepBackups", "2.weeks"]);
    reword("second");
    repo.git(&["config", "rebaseSafe.keepBackups", "soon"]);
    assert!(reword("third").warns("backup_kept"));
    assert_eq!(kept(), 3);
    repo.git(&["config", "rebaseSafe.keepBackups", "now"]);
    reword("fourth");
    assert_eq!(kept(), 1);
    repo.run(&["undo"]).ok();
    assert_eq!(repo.subjects("HEAD^!"), ["third"]);
}
