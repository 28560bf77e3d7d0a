//! Texts for several files, and a commit that the answer empties, in the one call of a stop.

use super::one_call::stopped;
use super::{answered, conflicted, rebased, runs};
use crate::support::Sandbox;

#[test]
fn regions_of_several_files_get_texts_beside_the_other_kinds_of_choice() {
    for others in [
        ["--region", "f:2=branch", "--answer", "g=h=replaying"].as_slice(),
        &["f", "--take", "branch", "--region", "g=h:1=replaying"],
        &["f", "--region", "2=branch", "--region", "./g=h:1=replaying"],
    ] {
        let repo = stopped();
        let texts = [
            "--region-text",
            "f:1=x[a:1=2]",
            "--region-text",
            "g=h:2=one\ntwo",
        ];
        repo.run(&[&["resolve", "--proceed"], &texts[..], others].concat())
            .state("idle");
        assert_eq!(repo.show("topic:f"), answered("x[a:1=2]\n", "branch 20\n"));
        assert_eq!(
            repo.show("topic:g=h"),
            answered("replaying 10\n", "one\ntwo\n")
        );
    }
}

#[test]
fn two_answers_for_a_region_or_a_missing_one_change_nothing() {
    let repo = stopped();
    let before = repo.snapshot();
    for (code, more) in [
        ("usage", ["--answer", "f=branch,branch"].as_slice()),
        ("usage", &["--region", "f:1=both"]),
        ("usage", &["f", "--run", "true"]),
        ("usage", &["--region", "f:0=both"]),
        ("regions_left", &["--answer", "g=h=branch"]),
    ] {
        repo.run(&[&["resolve", "--region-text", "f:1=mine"], more].concat())
            .failed(code);
        assert_eq!(repo.snapshot(), before, "{more:?}");
    }
}

/// `f` and `g` conflict, and the commit changes nothing else.
fn all_conflicted() -> Sandbox {
    rebased(
        runs("echo base | tee f g"),
        runs("echo branch | tee f g"),
        runs("echo replaying | tee f g"),
    )
}

const KEEP_BRANCH: [&str; 6] = [
    "resolve",
    "f",
    "--take",
    "branch",
    "--proceed",
    "--skip-empty",
];

#[test]
fn skip_empty_drops_a_commit_that_the_answer_empties_and_says_so() {
    let repo = conflicted("f", ["base\n", "branch\n", "replaying\n"]);
    repo.run(&["resolve", "f", "--take", "branch", "--skip-empty"])
        .failed("usage");
    let done = repo.run(&KEEP_BRANCH).state("idle");
    assert_eq!(done.each("/verdict/commits", "fate"), ["dropped"]);
    assert_eq!(repo.rev("topic"), repo.rev("main"));
}

#[test]
fn skip_empty_keeps_a_commit_that_still_has_a_change() {
    let repo = all_conflicted();
    repo.run(&[&KEEP_BRANCH[..], &["--answer", "g=replaying"]].concat())
        .state("idle");
    assert_eq!(repo.git(&["diff", "--name-only", "main", "topic"]), "g");
}

#[test]
fn skip_empty_stops_short_of_discarding_unstaged_work() {
    let repo = all_conflicted();
    repo.run(&["resolve", "g", "--take", "branch"]).ok();
    repo.write("g", "not staged yet\n");
    repo.run(&KEEP_BRANCH).state("emptied");
    assert_eq!(repo.read("g"), "not staged yet\n");
}
