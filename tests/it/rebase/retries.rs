//! A refused call writes nothing, and a repeated one acts once.

use super::fixtures::*;
use crate::support::{Reply, Sandbox};

fn take(repo: &Sandbox, step: &str) -> Reply {
    Reply::new(repo.sh(&format!("{step} --json")))
}

#[test]
fn a_printed_step_that_is_taken_twice_acts_once() {
    let repo = conflicting();
    let started = repo
        .run(&["start", "main", "--edit-every"])
        .state("applied");
    let proceed = started.next().remove(0);
    assert_eq!(
        proceed,
        format!(
            "git rebase-safe proceed --expect-stop {}",
            started["stop_id"].as_str().unwrap()
        )
    );
    take(&repo, &proceed).state("conflicted");

    // The same step has two stops: its conflict, and its edit.
    let proceed = repo
        .run(&["resolve", "shared", "--take", "both"])
        .next()
        .remove(0);
    take(&repo, &proceed).state("applied");
    let before = repo.snapshot();
    take(&repo, &proceed).failed("stop_moved").exits(3);
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn each_verb_that_moves_a_run_refuses_a_stop_that_is_past() {
    for verb in ["proceed", "skip", "back"] {
        let repo = clean();
        repo.run(&["start", "main", "--edit-every"]);
        let id = repo.run(&["proceed"]).state("applied")["stop_id"]
            .as_str()
            .unwrap()
            .to_owned();
        assert_eq!(repo.run(&["amend", "-m", "Reworded"])["stop_id"], *id);
        repo.run(&[verb, "--expect-stop", &id])
            .ok()
            .state("applied");
        repo.refused("stop_moved", &[verb, "--expect-stop", &id]);
    }
}

#[test]
fn a_stop_that_is_reached_again_has_another_id() {
    let repo = conflicting();
    let first = repo.run(&["start", "main"])["stop_id"].clone();
    assert!(repo.run(&["abort"])["stop_id"].is_null());
    assert_ne!(
        repo.run(&["start", "main"]).state("conflicted")["stop_id"],
        first
    );
}

#[test]
fn a_cherry_pick_has_a_stop_too_and_a_person_is_not_shown_it() {
    let repo = conflicting();
    repo.script("git checkout -q main; git cherry-pick feature~1 feature || true");
    let id = repo.run(&["status"])["stop_id"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        repo.text(&["resolve", "shared", "--take", "both"])
            .ends_with("git rebase-safe proceed\n")
    );
    repo.run(&["proceed", "--expect-stop", &id]).ok();
    repo.refused("stop_moved", &["skip", "--expect-stop", &id]);
}

#[test]
fn a_refused_auto_resolve_has_composed_nothing() {
    let repo = Sandbox::new();
    repo.commit("base", &[("shared", "a\nb\n"), ("other", "other\n")]);
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit("one", &[("shared", "A\nb\n")]);
    on_main(&repo, "upstream", &[("shared", "a\nB\n")]);
    repo.run(&["start", "main"]).state("conflicted");
    repo.script("echo stray >>other; git add other");
    repo.refused("unexplained_change", &["proceed", "--auto-resolve"]);
    done(
        &repo,
        repo.run(&["proceed", "--auto-resolve", "--allow", "unexplained_change"]),
        &["one"],
    );
    assert_eq!(repo.show("HEAD:shared"), "A\nB\n");
}
