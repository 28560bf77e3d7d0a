//! The options of `start`, and what `preflight` says of them.

use super::fixtures::*;
use crate::support::Sandbox;

#[test]
fn a_clean_rebase_has_a_backup_and_leaves_no_other_trace() {
    for engine in ENGINES {
        let repo = clean();
        let (start, config) = (repo.rev("HEAD"), repo.read(".git/config"));
        let reply = done(
            &repo,
            repo.run(&with(&["start", "main"], engine)),
            &["one", "two", "three"],
        );
        assert_eq!(reply.each("/verdict/commits", "fate"), ["kept"; 3]);
        assert_eq!(repo.rev(reply["backup"]["ref"].as_str().unwrap()), start);
        assert_eq!(
            (repo.rev("ORIG_HEAD"), repo.rev("feature@{1}")),
            (start.clone(), start)
        );
        assert_eq!(
            (
                repo.read(".git/config"),
                repo.git(&["stash", "list"]),
                repo.git(&["tag"])
            ),
            (config, "".into(), "".into())
        );
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
        repo.git(&["fsck", "--strict", "--no-dangling"]);
    }
}

#[test]
fn the_options_combine() {
    for engine in ENGINES {
        let repo = clean();
        for name in ["four", "five", "fixup! two"] {
            repo.commit(name, &[(&name.replace("fixup! ", "more-"), name)]);
        }
        let options = [
            "--autosquash",
            "--move",
            "HEAD~4=main",
            "--drop",
            "HEAD~3",
            "--fixup",
            "HEAD~1=HEAD~5",
            "--reword",
            "HEAD~4=second",
            "--edit",
            "HEAD~2",
        ];
        assert_eq!(
            repo.run(&[&["start", "main"], &options[..], engine].concat())
                .ok()
                .state("applied")["head"]["subject"],
            "four"
        );
        done(&repo, repo.run(&["proceed"]), &["second", "one", "four"]);
        assert_eq!(
            (files_of(&repo, "HEAD~2"), files_of(&repo, "HEAD~1")),
            ("more-two two".into(), "five one".into())
        );
    }
}

#[test]
fn options_that_contradict_each_other_or_miss_the_range_are_refused() {
    let repo = clean();
    for options in [
        &["--drop", "HEAD", "--edit", "HEAD"][..],
        &["--move", "HEAD=HEAD"],
        &["--fixup", "HEAD"],
        &["--root"],
        &["--check-edits-only"],
        &["--allow", "everything"],
    ] {
        repo.refused("usage", &with(&["start", "main"], options))
            .exits(2);
    }
    repo.refused("foreign_commits", &["start", "main", "--edit", "main"]);
}

#[test]
fn break_first_and_edit_every_stop_where_they_say() {
    let repo = clean();
    assert_eq!(
        repo.run(&["start", "main", "--break-first", "--edit-every"])
            .ok()
            .state("paused")["head"]["subject"],
        "upstream"
    );
    for subject in ["one", "two", "three"] {
        assert_eq!(
            repo.run(&["proceed"]).ok().state("applied")["head"]["subject"],
            subject
        );
    }
    done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
}

#[test]
fn two_equal_subjects_make_a_fixup_ambiguous() {
    let repo = clean();
    let second = repo.commit("one", &[("uno", "uno\n")]);
    repo.commit("fixup! one", &[("uno", "fixed\n")]);
    repo.refused(
        "ambiguous_fixup",
        &[
            "start",
            "main",
            "--autosquash",
            "--allow",
            "ambiguous_fixup",
        ],
    );
    done(
        &repo,
        repo.run(&[
            "start",
            "main",
            "--autosquash",
            "--fixup",
            &format!("HEAD={second}"),
        ]),
        &["one", "two", "three", "one"],
    );
}

#[test]
fn settings_supply_defaults_only_where_git_would_use_them() {
    let repo = clean();
    repo.commit("fixup! one", &[("one", "fixed\n")]);
    repo.git(&["config", "rebase.autoSquash", "true"]);
    let verbs = |options: &[&str]| {
        let plan = repo.run(&with(&["preflight", "main"], options)).ok();
        (
            plan["todo"][1].as_str().unwrap().starts_with("fixup"),
            plan.warns("config_default"),
        )
    };
    assert_eq!(verbs(&[]), (false, false));
    assert_eq!(verbs(&["--edit", "HEAD~1"]), (true, true));
    assert_eq!(
        verbs(&["--edit", "HEAD~1", "--no-autosquash"]),
        (false, false)
    );
}

#[test]
fn the_root_commit_can_be_reworded_moved_and_split() {
    for engine in ENGINES {
        let repo = clean();
        let tree = repo.rev("HEAD^{tree}");
        let start = [
            "start",
            "--root",
            "--fixup",
            "HEAD~2=HEAD~3",
            "--reword",
            "HEAD~3=root",
        ];
        assert_eq!(
            repo.run(&with(&start, engine)).ok()["verdict"]["tree_identical"],
            true
        );
        repo.run(&with(&["start", "--root", "--edit", "HEAD~2"], engine))
            .ok()
            .state("applied");
        repo.run(&["split", "-m", "first", "--path", "one"])
            .ok()
            .state("unapplied");
        repo.run(&["split", "-m", "second", "--rest"])
            .ok()
            .state("applied");
        repo.run(&["proceed"]).ok().state("idle");
        repo.run(&with(&["start", "--root", "--move", "HEAD~3=HEAD"], engine))
            .ok()
            .state("idle");
        assert_eq!(
            (repo.subjects("HEAD"), repo.rev("HEAD^{tree}")),
            (
                ["second", "two", "three", "first"].map(String::from).into(),
                tree
            )
        );
    }
}

#[test]
fn a_branch_with_no_commits_is_fast_forwarded_unless_a_plan_was_given() {
    let repo = clean();
    repo.git(&["reset", "-q", "--hard", "main~1"]);
    repo.refused("empty_range", &["start", "main", "--edit-every"]);
    done(&repo, repo.run(&["start", "main"]), &[]);
    assert_eq!(repo.read("upstream"), "upstream\n");
}

#[test]
fn a_branch_that_is_up_to_date_is_left_alone() {
    let repo = clean();
    repo.run(&["start", "main"]).ok();
    let before = repo.snapshot();
    done(
        &repo,
        repo.run(&["start", "main"]),
        &["one", "two", "three"],
    );
    assert_eq!(repo.snapshot(), before);
}

fn cloned() -> Sandbox {
    let origin = clean();
    origin.git(&["clone", "-q", "--branch", "main", ".", "../clone"]);
    let repo = origin.at("../clone");
    repo.git(&["remote", "set-head", "origin", "main"]);
    repo
}

#[test]
fn the_default_base_is_the_upstream_and_then_the_remotes_default_branch() {
    clean().refused("usage", &["start"]);
    let repo = cloned();
    repo.git(&["checkout", "-q", "feature"]);
    assert_eq!(repo.run(&["preflight"]).ok()["onto"]["subject"], "three");
    repo.git(&["branch", "--unset-upstream"]);
    done(&repo, repo.run(&["start"]), &["one", "two", "three"]);
}

#[test]
fn only_published_commits_that_would_change_are_refused() {
    let repo = cloned();
    repo.commit("local", &[("local", "local\n")]);
    repo.run(&["start", "HEAD~2", "--reword", "HEAD=mine"]).ok();
    repo.refused(
        "published",
        &["start", "HEAD~2", "--reword", "HEAD~1=theirs"],
    );
    repo.run(&[
        "start",
        "HEAD~2",
        "--reword",
        "HEAD~1=theirs",
        "--allow",
        "published",
    ])
    .ok();
    assert_eq!(repo.subjects("HEAD"), ["base", "theirs", "mine"]);
}

#[test]
fn a_tag_named_like_the_base_branch_is_ambiguous() {
    let repo = clean();
    repo.git(&["tag", "main", "main~1"]);
    repo.refused("ambiguous_revision", &["start", "main"])
        .exits(3);
    repo.run(&["start", "refs/heads/main"]).ok();
    assert_eq!(repo.rev("HEAD~3"), repo.rev("refs/heads/main"));
}

#[test]
fn a_shallow_clone_without_a_merge_base_is_refused() {
    let origin = clean();
    origin.git(&[
        "clone",
        "-q",
        "--depth=1",
        "--no-single-branch",
        &format!("file://{}", origin.dir.display()),
        "../shallow",
    ]);
    let reply = origin
        .at("../shallow")
        .refused("no_merge_base", &["start", "origin/main"]);
    assert!(
        reply["error"]["message"]
            .as_str()
            .unwrap()
            .contains("--unshallow")
    );
}

#[test]
fn preflight_forecasts_conflicts_and_touches_nothing() {
    let repo = conflicting();
    repo.commit("four", &[("shared", "again\n")]);
    let traces = || {
        (
            repo.snapshot(),
            repo.sh("find .git -type f | sort | xargs cksum").stdout,
        )
    };
    let before = traces();
    let plan = repo.run(&["preflight", "main"]).ok();
    assert!(traces() == before);
    assert_eq!(
        (&plan["safe"], &plan["forecast"]["clean"]),
        (&true.into(), &false.into())
    );
    assert_eq!(
        plan.each("/forecast/conflicts", "certain"),
        ["true", "false"]
    );
    assert_eq!(
        plan["forecast"]["conflicts"][0]["paths"],
        serde_json::json!(["shared"])
    );
    repo.run(&["start", "main"]).state("conflicted");
    assert_eq!(
        repo.run(&["status"])["replaying"],
        plan["forecast"]["conflicts"][0]["commit"]
    );
}

#[test]
fn preflight_lists_every_problem_in_order() {
    let repo = clean();
    repo.write("one", "dirty\n");
    let plan = repo
        .run(&[
            "preflight",
            "main",
            "--todo",
            &todo_file(&repo, "pick {one}\npick {one}\n"),
        ])
        .exits(1);
    assert_eq!(
        plan.each("/problems", "code"),
        ["dirty_worktree", "dropped_commits", "duplicate_commits"]
    );
}

#[test]
fn auto_resolve_composes_a_stop_and_names_it() {
    let repo = Sandbox::new();
    repo.commit("base", &[("shared", "a\nb\n")]);
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit("one", &[("shared", "a\nsecond\n")]);
    on_main(&repo, "upstream", &[("shared", "first\nb\n")]);
    let reply = done(
        &repo,
        repo.run(&["start", "main", "--auto-resolve"]),
        &["one"],
    );
    assert_eq!(
        (reply.each("/auto_resolved", "path"), repo.read("shared")),
        (vec!["shared".into()], "first\nsecond\n".into())
    );

    repo.run(&["undo"]).ok();
    repo.run(&["start", "main"]).exits(1);
    done(&repo, repo.run(&["proceed", "--auto-resolve"]), &["one"]);
}

#[test]
fn moves_that_depend_on_each_other_all_hold_in_any_order() {
    let (first, second) = ("feature~2=feature~1", "feature~1=feature");
    for [one, other] in [[first, second], [second, first]] {
        let repo = clean();
        repo.refused(
            "usage",
            &[
                "start",
                "main",
                "--move",
                first,
                "--move",
                "feature~1=feature~2",
            ],
        );
        repo.refused(
            "usage",
            &[
                "start",
                "main",
                "--move",
                first,
                "--move",
                "feature~2=feature",
            ],
        );
        done(
            &repo,
            repo.run(&["start", "main", "--move", one, "--move", other]),
            &["three", "two", "one"],
        );
    }
}

#[test]
fn a_revision_may_hold_an_equals_sign_where_that_is_not_ambiguous() {
    let repo = clean();
    repo.commit("Set x=1", &[("x", "1\n")]);
    repo.refused("usage", &["start", "main", "--reword", ":/Set x=1=New"]);
    done(
        &repo,
        repo.run(&["start", "main", "--reword", "@^{/Set x=1}=Set {x}=2"]),
        &["one", "two", "three", "Set {x}=2"],
    );
}

#[test]
fn a_fixup_goes_into_the_commit_that_an_exec_step_made() {
    let repo = clean();
    let todo = todo_file(
        &repo,
        "pick {one}\nexec git commit --allow-empty -m made\nfixup {two}\npick {three}\n",
    );
    done(
        &repo,
        repo.run(&["start", "main", "--todo", &todo]),
        &["one", "made", "three"],
    );
    assert_eq!(files_of(&repo, "feature~"), "two");
}
