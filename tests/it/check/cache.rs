//! What runs again, and what does not.

use std::fs;

use super::{SUITE, check, check_with, logged, project};

#[test]
fn after_a_reword_nothing_runs_and_after_an_amend_one() {
    let repo = project();
    assert_eq!(check(&repo, &[]).each("/commits", "cached"), ["false"; 4]);
    assert_eq!(logged(&repo, "runs").len(), 4);

    repo.run(&["reword", "HEAD~3", "-m", "Reworded"]).ok();
    let reply = check(&repo, &[]).exits(1);
    assert_eq!(reply.each("/commits", "cached"), ["true"; 4]);
    assert_eq!(
        reply.each("/commits", "result"),
        ["passed", "failed", "passed", "passed"]
    );
    assert!(logged(&repo, "runs").is_empty());

    repo.script("echo more >>first; git commit -qa --amend --no-edit");
    check(&repo, &[]);
    assert_eq!(logged(&repo, "runs"), ["Use the library"]);
}

#[test]
fn another_command_or_setup_runs_again_and_so_does_no_cache() {
    let repo = project();
    // A commit with the tree of another shares its trial.
    repo.commit("Empty", &[]);
    for (command, more) in [
        (SUITE, &[][..]),
        (&format!("{SUITE} "), &[]),
        (SUITE, &["--setup", "true"]),
        (SUITE, &["--no-cache"]),
    ] {
        check_with(&repo, command, &[&["HEAD~2"], more].concat()).ok();
        assert_eq!(logged(&repo, "runs").len(), 1, "{more:?}");
    }
}

#[test]
fn a_timeout_a_kill_and_a_missing_program_are_not_remembered() {
    let repo = project();
    for trouble in ["sleep 600", "kill -KILL $$", "no-such-program"] {
        let command = format!("test -e ~/well || {trouble}");
        check_with(&repo, &command, &["HEAD~1", "--timeout", "1"]).exits(1);
        repo.write("../well", "");
        check_with(&repo, &command, &["HEAD~1"]).ok();
        fs::remove_file(repo.home().join("well")).unwrap();
    }
}

#[test]
fn a_damaged_result_is_made_again_and_old_ones_expire_with_their_worktrees() {
    let repo = project();
    let folder = check(&repo, &["HEAD~1"]).ok()["folder"]
        .as_str()
        .unwrap()
        .to_owned();
    repo.script(&format!(
        "for file in '{folder}'/results/*; do echo '{{' >$file; done"
    ));
    assert_eq!(
        check(&repo, &["HEAD~1"]).ok().each("/commits", "cached"),
        ["false"]
    );

    repo.script(&format!(
        "touch -t 202001010000 '{folder}'/results/* '{folder}'/*/slot.lock; git clone -q . ../other"
    ));
    check(&repo.at("../other"), &["HEAD~1"]).ok();
    assert!(!repo.exists(folder));
}

#[test]
fn a_new_lockfile_makes_the_setup_run_again_and_an_old_one_is_named() {
    let repo = project();
    let more = [
        "HEAD~2",
        "--jobs",
        "1",
        "--setup",
        "cp yarn.lock built; echo once >>~/setups",
    ];
    repo.commit("One", &[("yarn.lock", "1\n")]);
    check_with(&repo, "test -e built", &more).ok();
    repo.commit("Two", &[("yarn.lock", "2\n")]);
    let reply = check_with(&repo, "cmp built yarn.lock", &more).exits(1);
    assert_eq!(reply.each("/commits", "result"), ["failed", "passed"]);
    assert!(reply.warns("other_lockfiles"));
    assert_eq!(logged(&repo, "setups").len(), 2);
}
