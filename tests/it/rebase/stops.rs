//! The state at each kind of stop, in our own runs and in rebases begun by hand.

use super::fixtures::*;
use crate::support::Sandbox;

#[track_caller]
fn assert_stop(repo: &Sandbox, state: &str, can_amend: bool) {
    let status = repo.run(&["status"]).ok().state(state);
    assert_eq!(status["can_amend"], can_amend, "{:#}", status.json);
    if !can_amend {
        repo.refused("cannot_amend", &["amend", "-m", "changed"]);
    }
}

/// Runs a scenario on a rebase of ours, through each engine, and on one begun by hand.
fn each_way(make: fn() -> Sandbox, todo: &str, scenario: impl Fn(&Sandbox)) {
    for engine in ENGINES {
        let repo = make();
        repo.run(&with(
            &["start", "main", "--todo", &todo_file(&repo, todo)],
            engine,
        ));
        scenario(&repo);
    }
    let repo = make();
    by_hand(&repo, todo);
    scenario(&repo);
}

#[test]
fn a_conflicted_edit_refuses_to_amend_and_gives_its_stop_back() {
    each_way(
        conflicting,
        "pick {one}\nedit {two}\npick {three}\n",
        |repo| {
            let status = repo.run(&["status"]).state("conflicted");
            assert_eq!(
                (&status["step"]["index"], &status["step"]["total"]),
                (&2.into(), &3.into())
            );
            assert_eq!(
                (&status["action"], &status["action_stop_lost"]),
                (&"edit".into(), &true.into())
            );
            assert_eq!(
                (&status["head"]["subject"], &status["replaying"]["subject"]),
                (&"one".into(), &"two".into())
            );
            assert_stop(repo, "conflicted", false);
            answer(repo);
            assert_stop(repo, "resolved", false);
            assert_eq!(repo.run(&["status"])["action_stop_lost"], true);

            let refusal = repo
                .refused("cannot_amend", &["amend", "-m", "changed"])
                .exits(3);
            let message = refusal["error"]["message"].as_str().unwrap();
            assert!(
                message.contains(&repo.rev("HEAD")[..7])
                    && message.contains("\"two\" does not exist yet"),
                "{message}"
            );
            follow(repo, &refusal);
            assert_stop(repo, "applied", true);
            repo.write("shared", "edited\n");
            repo.run(&["amend", "--stage-tracked", "-m", "two, edited"])
                .ok();
            done(
                repo,
                repo.run(&["proceed"]),
                &["one", "two, edited", "three"],
            );
            assert_eq!(
                (repo.show("HEAD~1:shared"), files_of(repo, "HEAD~2")),
                ("edited\n".into(), "one".into())
            );
        },
    );
}

#[test]
fn a_conflicted_reword_stops_for_its_message() {
    each_way(
        conflicting,
        "pick {one}\nreword {two}\npick {three}\n",
        |repo| {
            answer(repo);
            assert_eq!(
                repo.run(&["proceed"]).ok().state("applied")["action"],
                "reword"
            );
            repo.run(&["amend", "-m", "second"]).ok();
            done(repo, repo.run(&["proceed"]), &["one", "second", "three"]);
        },
    );
}

#[test]
fn a_message_given_at_the_conflict_or_no_keep_stop_spares_the_second_stop() {
    for (step, arguments, subject) in [
        ("reword", &["-m", "second"][..], "second"),
        ("edit", &["--no-keep-stop"], "two"),
    ] {
        each_way(
            conflicting,
            &format!("pick {{one}}\n{step} {{two}}\npick {{three}}\n"),
            |repo| {
                answer(repo);
                done(
                    repo,
                    repo.run(&with(&["proceed"], arguments)),
                    &["one", subject, "three"],
                );
            },
        );
    }
}

#[test]
fn a_clean_reword_with_no_message_stops_for_one() {
    each_way(clean, "edit {one}\nreword {two}\npick {three}\n", |repo| {
        assert_eq!(
            repo.run(&["proceed"]).ok().state("applied")["head"]["subject"],
            "two"
        );
        done(
            repo,
            repo.run(&["proceed", "-m", "second"]),
            &["one", "second", "three"],
        );
    });
}

#[test]
fn a_resolution_committed_by_hand_is_applied() {
    each_way(
        conflicting,
        "pick {one}\npick {two}\npick {three}\n",
        |repo| {
            answer(repo);
            repo.git(&["commit", "-q", "-C", "REBASE_HEAD"]);
            assert_stop(repo, "applied", true);
            done(repo, repo.run(&["proceed"]), &["one", "two", "three"]);
        },
    );
}

#[test]
fn a_plain_amend_at_a_conflict_is_caught_and_can_be_taken_back() {
    for todo in [
        "pick {one}\npick {two}\npick {three}\n",
        "pick {two}\npick {one}\npick {three}\n",
    ] {
        each_way(conflicting, todo, |repo| {
            answer(repo);
            repo.git(&["commit", "-q", "--amend", "--no-edit"]);
            assert_stop(repo, "blocked", false);
            follow(repo, &repo.refused("head_moved", &["proceed"]));
            assert_stop(repo, "resolved", false);
            let order = if todo.starts_with("pick {one}") {
                ["one", "two", "three"]
            } else {
                ["two", "one", "three"]
            };
            done(repo, repo.run(&["proceed"]), &order);
        });
    }
}

#[test]
fn an_edit_stays_applied_through_amends_and_takes_in_what_is_staged() {
    each_way(clean, "pick {one}\nedit {two}\npick {three}\n", |repo| {
        assert_stop(repo, "applied", true);
        repo.git(&["commit", "-q", "--amend", "-m", "second"]);
        assert_stop(repo, "applied", true);
        repo.write("two", "more\n");
        repo.refused("unstaged_changes", &["proceed"]);
        repo.git(&["add", "two"]);
        done(repo, repo.run(&["proceed"]), &["one", "second", "three"]);
        assert_eq!(repo.show("HEAD~1:two"), "more\n");
    });
}

#[test]
fn a_commit_taken_out_by_hand_is_unapplied_even_when_git_status_is_empty() {
    each_way(clean, "pick {one}\nedit {two}\npick {three}\n", |repo| {
        repo.git(&["config", "status.showUntrackedFiles", "no"]);
        repo.git(&["reset", "-q", "HEAD^"]);
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
        assert_stop(repo, "unapplied", false);
        follow(repo, &repo.refused("split_incomplete", &["proceed"]));
        done(repo, repo.run(&["proceed"]), &["one", "two", "three"]);
        assert_eq!(files_of(repo, "HEAD~1"), "two");
    });
}

#[test]
fn a_conflicted_fixup_cannot_be_amended_and_folds_into_its_target() {
    each_way(
        conflicting,
        "pick {one}\nfixup {three}\nfixup {two}\n",
        |repo| {
            assert_stop(repo, "conflicted", false);
            answer(repo);
            assert_stop(repo, "resolved", false);
            done(repo, repo.run(&["proceed"]), &["one"]);
            assert_eq!(
                (message_of(repo, "HEAD"), files_of(repo, "HEAD")),
                ("one\n".into(), "one shared three".into())
            );
        },
    );
}

#[test]
fn skipping_a_conflicted_fixup_leaves_its_target_with_its_own_message() {
    each_way(
        conflicting,
        "pick {one}\nfixup {three}\nfixup {two}\n",
        |repo| {
            done(repo, repo.run(&["skip"]), &["one"]);
            assert_eq!(
                (message_of(repo, "HEAD"), files_of(repo, "HEAD")),
                ("one\n".into(), "one three".into())
            );
        },
    );
}

fn absorbed_upstream() -> Sandbox {
    let repo = clean();
    on_main(
        &repo,
        "two and more",
        &[("two", "two\n"), ("more", "more\n")],
    );
    repo
}

#[test]
fn a_commit_that_became_empty_is_emptied_even_at_an_edit() {
    for step in ["pick", "edit"] {
        each_way(
            absorbed_upstream,
            &format!("pick {{one}}\n{step} {{two}}\npick {{three}}\n"),
            |repo| {
                assert_stop(repo, "emptied", false);
                follow(repo, &repo.refused("empty_commit", &["proceed"]));
                done(repo, repo.run(&["finish"]), &["one", "three"]);
            },
        );
    }
}

#[test]
fn an_edit_that_git_dropped_as_empty_is_not_the_commit_before() {
    let repo = absorbed_upstream();
    let editor = format!(
        "cp '{}'",
        todo_file(&repo, "pick {one}\nedit {two}\npick {three}\n")
    );
    repo.command("git")
        .env("GIT_SEQUENCE_EDITOR", editor)
        .args(["rebase", "-i", "--empty=drop", "main"])
        .output()
        .unwrap();
    assert_eq!(repo.subjects("main..HEAD"), ["one"]);
    assert_stop(&repo, "emptied", false);
    done(&repo, repo.run(&["skip"]), &["one", "three"]);
}

#[test]
fn a_break_is_paused_and_takes_new_commits() {
    each_way(
        clean,
        "pick {one}\nbreak\npick {two}\npick {three}\n",
        |repo| {
            assert_stop(repo, "paused", false);
            repo.refused("cannot_skip", &["skip"]);
            repo.commit("extra", &[("extra", "extra\n")]);
            let reply = done(
                repo,
                repo.run(&["proceed"]),
                &["one", "extra", "two", "three"],
            );
            assert!(
                reply
                    .each("/verdict/commits", "fate")
                    .contains(&"added".into())
            );
        },
    );
}

#[test]
fn a_failed_exec_is_run_again() {
    each_way(
        clean,
        "pick {one}\nexec echo ran >>../log; test -e ../go\npick {two}\npick {three}\n",
        |repo| {
            assert_stop(repo, "check_failed", true);
            repo.run(&["proceed"]).exits(1).state("check_failed");
            repo.write("../go", "");
            done(repo, repo.run(&["proceed"]), &["one", "two", "three"]);
            assert_eq!(repo.read("../log"), "ran\nran\nran\n");
        },
    );
}

#[test]
fn a_file_in_the_way_blocks_a_rebase_by_hand_and_the_step_is_made_once() {
    let repo = clean();
    by_hand(&repo, "edit {one}\npick {two}\npick {three}\n");
    repo.write("two", "mine\n");
    assert!(!repo.try_git(&["rebase", "--continue"]).status.success());
    assert_stop(&repo, "blocked", false);
    assert_eq!(repo.run(&["status"])["step"]["total"], 3);
    let reply = done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
    assert_eq!(
        repo.read(reply["set_aside"][0]["saved_at"].as_str().unwrap()),
        "mine\n"
    );
}

#[test]
fn a_failed_hook_blocks_the_step_and_proceed_completes_it_once() {
    fn hooked() -> Sandbox {
        let repo = clean();
        repo.write_script(
            ".git/hooks/prepare-commit-msg",
            "! grep -q two \"$1\" || test -e ../go || { echo not today; exit 1; }",
        );
        repo
    }
    each_way(hooked, "pick {one}\npick {two}\npick {three}\n", |repo| {
        assert_stop(repo, "blocked", false);
        let again = repo.run(&["proceed"]).exits(1).state("blocked");
        assert!(again["git_said"].as_str().unwrap().contains("not today"));
        repo.write("../go", "");
        done(repo, repo.run(&["proceed"]), &["one", "two", "three"]);
    });
}

#[test]
fn a_step_that_plain_git_made_at_the_second_try_counts_once() {
    let repo = conflicting();
    repo.git(&["checkout", "-qB", "feature", "feature~2"]);
    repo.commit("in the way", &[("file", "file\n")]);
    repo.commit("conflict", &[("shared", "feature\n")]);
    repo.write(
        "../todo",
        repo.git(&["log", "--reverse", "--format=pick %H", "main.."])
            .replacen('\n', "\nexec test -e ../once || touch ../once file\n", 1),
    );
    repo.sh("GIT_SEQUENCE_EDITOR='cp ../todo' git rebase -i main; rm file; git rebase --continue");
    answer(&repo);
    let reply = done(
        &repo,
        repo.run(&["proceed"]),
        &["one", "in the way", "conflict"],
    );
    assert_eq!(
        reply.each("/verdict/commits", "fate"),
        ["kept", "kept", "changed"]
    );
}

#[test]
fn a_cherry_pick_inside_an_edit_goes_first() {
    each_way(
        conflicting,
        "edit {one}\ndrop {two}\npick {three}\n",
        |repo| {
            assert!(!repo.try_git(&["cherry-pick", "feature~1"]).status.success());
            assert_eq!(
                repo.run(&["status"]).state("conflicted")["operation"],
                "cherry-pick"
            );
            answer(repo);
            assert_eq!(
                repo.run(&["proceed"]).ok().state("applied")["operation"],
                "rebase"
            );
            done(repo, repo.run(&["proceed"]), &["one", "two", "three"]);
        },
    );
}

#[test]
fn plain_git_can_continue_or_abort_any_stop_of_ours() {
    let repo = conflicting();
    let before = repo.snapshot();
    repo.run(&["start", "main", "--edit", "HEAD"]).exits(1);
    assert!(
        repo.git(&["status"])
            .contains("interactive rebase in progress")
    );
    repo.git(&["rebase", "--abort"]);
    assert_eq!(
        (repo.rev("HEAD"), repo.run(&["status"])["state"].clone()),
        (before["head"][..40].into(), "idle".into())
    );

    repo.run(&["start", "main", "--edit", "HEAD"]).exits(1);
    answer(&repo);
    repo.run(&["proceed"]).ok().state("applied");
    repo.write("three", "edited\n");
    repo.git(&["add", "three"]);
    repo.git(&["rebase", "--continue"]);
    repo.run(&["status"]).state("unverified");
    done(&repo, repo.run(&["finish"]), &["one", "two", "three"]);
    assert_eq!(
        (repo.show("HEAD:three"), repo.rev("ORIG_HEAD")),
        ("edited\n".into(), before["head"][..40].into())
    );
}

#[test]
fn a_rebase_with_the_apply_backend_is_driven_to_its_verdict() {
    let repo = conflicting_with("two\n\n#12 stays");
    assert!(
        !repo
            .try_git(&["rebase", "--apply", "main"])
            .status
            .success()
    );
    let status = repo.run(&["status"]).state("conflicted");
    assert_eq!(
        (&status["operation"], &status["replaying"]["subject"]),
        (&"rebase".into(), &"two".into())
    );
    answer(&repo);
    done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
    assert_eq!(message_of(&repo, "HEAD~1"), "two\n\n#12 stays\n");
}

#[test]
fn a_stale_rebase_head_means_nothing() {
    let repo = clean();
    repo.git(&["update-ref", "REBASE_HEAD", "HEAD~1"]);
    assert!(repo.run(&["status"]).state("idle")["replaying"].is_null());
}
