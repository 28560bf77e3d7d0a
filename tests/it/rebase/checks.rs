//! The check command, in its three modes.

use super::fixtures::*;

const LOG_HEAD: &str = "git log -1 --format=%s >>../log";

#[test]
fn the_gate_runs_after_each_commit_and_not_inside_a_fixup_chain() {
    let repo = clean();
    repo.commit("fixup! one", &[("one", "fixed\n")]);
    let check = format!("{LOG_HEAD}; grep -q fixed one");
    done(
        &repo,
        repo.run(&["start", "main", "--autosquash", "--check-command", &check]),
        &["one", "two", "three"],
    );
    assert_eq!(repo.read("../log"), "one\ntwo\nthree\n");
}

#[test]
fn a_red_check_stays_red_until_the_commit_is_mended() {
    let repo = clean();
    let failed = repo
        .run(&[
            "start",
            "main",
            "--check-command",
            "! grep ^two two || { echo broken >&2; false; }",
        ])
        .exits(1)
        .state("check_failed");
    assert_eq!(
        (&failed["check"]["output"], &failed["can_amend"]),
        (&"two\nbroken\n".into(), &true.into())
    );
    repo.run(&["proceed"]).exits(1).state("check_failed");
    repo.write("two", "mended\n");
    repo.run(&["amend", "--stage-tracked"])
        .ok()
        .state("check_failed");
    done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
    assert_eq!(repo.show("HEAD~1:two"), "mended\n");
}

#[test]
fn a_waiver_covers_one_red_check() {
    let repo = clean();
    repo.run(&[
        "start",
        "main",
        "--check-command",
        "test ! -e two",
        "--allow",
        "check_failed",
    ])
    .exits(1);
    assert_eq!(
        repo.run(&["proceed", "--allow", "check_failed"])
            .exits(1)
            .state("check_failed")["head"]["subject"],
        "three"
    );
    let reply = done(
        &repo,
        repo.run(&["proceed", "--allow", "check_failed"]),
        &["one", "two", "three"],
    );
    assert_eq!(reply.each("/verdict/waivers", "code"), ["check_failed"; 2]);
}

#[test]
fn edits_only_gates_what_the_plan_stops_at_or_rewords() {
    let repo = clean();
    repo.run(&[
        "start",
        "main",
        "--edit",
        "HEAD~2",
        "--reword",
        "HEAD=third",
        "--check-command",
        LOG_HEAD,
        "--check-edits-only",
    ])
    .ok();
    done(&repo, repo.run(&["proceed"]), &["one", "two", "third"]);
    assert_eq!(repo.read("../log"), "one\nthird\n");
}

#[test]
fn an_observing_check_reports_at_each_stop_and_halts_nothing() {
    let repo = clean();
    let stop = repo
        .run(&[
            "start",
            "main",
            "--edit",
            "HEAD~1",
            "--check-command",
            &format!("{LOG_HEAD}; false"),
            "--no-check-halts",
        ])
        .ok();
    assert_eq!(
        (&stop["state"], &stop["check"]["ok"]),
        (&"applied".into(), &false.into())
    );
    assert_eq!(
        done(&repo, repo.run(&["proceed"]), &["one", "two", "three"])["check"]["ok"],
        false
    );
    assert_eq!(repo.read("../log"), "two\nthree\n");
}

#[test]
fn a_check_that_runs_too_long_or_leaves_changes_has_failed() {
    for (command, said) in [
        ("sleep 600 & sleep 600", "timed out"),
        ("echo more >>one", "uncommitted changes in one"),
    ] {
        let repo = clean();
        let timeout = if said == "timed out" { "1" } else { "600" };
        let reply = repo
            .run(&[
                "start",
                "main",
                "--check-command",
                command,
                "--check-timeout",
                timeout,
            ])
            .exits(1)
            .state("check_failed");
        assert!(
            reply["check"]["output"].as_str().unwrap().contains(said),
            "{:#}",
            reply.json
        );
    }
}

#[test]
fn checks_and_execs_run_at_the_root_in_the_users_own_environment() {
    let repo = clean();
    repo.set_env("GIT_EDITOR", "my-editor");
    let probe = "{ ls one; cat; echo $GIT_EDITOR ${GIT_SEQUENCE_EDITOR-none} ${GIT_DIR-none} \
        ${GIT_CONFIG_PARAMETERS-none} ${LC_ALL-none}; } >>../log";
    let todo = todo_file(
        &repo,
        &format!("pick {{one}}\nexec {probe}\ndrop {{two}}\ndrop {{three}}\n"),
    );
    repo.at("below")
        .run(&["start", "main", "--todo", &todo, "--check-command", probe])
        .ok();
    assert_eq!(
        repo.read("../log"),
        "one\nmy-editor none none none none\n".repeat(2)
    );
}

#[test]
fn what_an_exec_step_commits_is_explained() {
    let repo = clean();
    let lines = "pick {one}\nexec echo made >made && git add made && git commit -qm made\npick \
        {two}\nexec echo more >>two && git commit -qa --amend -m second\npick {three}\n";
    done(
        &repo,
        repo.run(&["start", "main", "--todo", &todo_file(&repo, lines)]),
        &["one", "made", "second", "three"],
    );
}
