//! When the report of a run leads on to `check`.

use super::{SUITE, broken, logged, project};
use crate::support::{Reply, Sandbox};

fn offered(reply: &Reply) -> Option<String> {
    reply
        .next()
        .into_iter()
        .find(|step| step.starts_with("git rebase-safe check"))
}

fn follow(repo: &Sandbox, reply: &Reply) -> Reply {
    let step = offered(reply).unwrap_or_else(|| panic!("no check: {:#}", reply.json));
    Reply::new(repo.sh(&format!("{step} --json")))
}

/// The first commit of `feature` conflicts with `main`.
fn conflicting() -> Sandbox {
    let repo = project();
    repo.script(
        "git checkout -q main; echo other >first; git add -A; git commit -qm Other; git \
         checkout -q feature",
    );
    repo
}

#[test]
fn a_run_that_resolved_or_derived_offers_it_if_the_command_is_set() {
    for (options, is_set) in [(&[][..], false), (&[], true), (&["--resolve-once"], true)] {
        let repo = conflicting();
        if is_set {
            repo.git(&["config", "rebaseSafe.checkCommand", SUITE]);
        }
        repo.run(&[&["start", "main"], options].concat())
            .state("conflicted");
        let done = repo
            .run(&["resolve", "first", "--take", "replaying", "--proceed"])
            .ok();
        assert!(logged(&repo, "runs").is_empty());
        assert_eq!(offered(&done).is_some(), is_set);
        if is_set {
            assert_eq!(broken(&follow(&repo, &done)), ["Use the library"]);
        }
    }
}

#[test]
fn an_absorb_and_a_restack_that_reuses_offer_it_and_a_reword_or_a_clean_rebase_does_not() {
    let repo = project();
    repo.git(&["config", "rebaseSafe.checkCommand", SUITE]);
    assert_eq!(
        offered(&repo.run(&["reword", "HEAD~1", "-m", "Green"]).ok()),
        None
    );
    repo.write("early.needs", "green\n");
    let absorbed = repo.run(&["absorb", "--into", "HEAD~3=early.needs"]).ok();
    assert_eq!(broken(&follow(&repo, &absorbed)), ["First"]);
    assert_eq!(offered(&repo.run(&["start", "main"]).ok()), None);

    let repo = conflicting();
    repo.git(&["config", "rebaseSafe.checkCommand", SUITE]);
    repo.script("safe start main; safe resolve first --take replaying --proceed; safe undo");
    let restacked = repo.run(&["restack", "--reuse"]).ok();
    assert_eq!(broken(&follow(&repo, &restacked)), ["Use the library"]);
}

#[test]
fn a_check_that_halts_nothing_names_the_commits_that_it_passed_over() {
    let repo = conflicting();
    let start = [
        "start",
        "main",
        "--edit",
        "HEAD~1",
        "--check-command",
        SUITE,
        "--no-check-halts",
    ];
    repo.run(&start).state("conflicted");
    repo.run(&["resolve", "first", "--take", "replaying", "--proceed"])
        .state("applied");
    let done = repo.run(&["proceed"]).state("idle");
    assert_eq!(done.each("/unchecked", "subject"), ["First", "Always red"]);
    assert!(done.warns("unchecked"));
    assert_eq!(broken(&follow(&repo, &done)), ["Use the library"]);

    let last = repo
        .run(&[
            "start",
            "HEAD~1",
            "--no-ff",
            "--check-command",
            "true",
            "--no-check-halts",
        ])
        .ok();
    assert!(!last.warns("unchecked") && offered(&last).is_none());
}
