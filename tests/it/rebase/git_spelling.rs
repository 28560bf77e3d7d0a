//! `rebase-safe` in the place of `rebase`: the command line, and going on from a stop.

use super::fixtures::*;
use crate::support::Sandbox;

fn message(repo: &Sandbox, arguments: &[&str]) -> String {
    let reply = repo.refused("usage", arguments).exits(2);
    reply["error"]["message"].as_str().unwrap().into()
}

#[test]
fn gits_actions_go_on_with_a_rebase_through_every_guard() {
    let repo = conflicting();
    let old = repo.rev("HEAD");
    repo.run(&["main"]).state("conflicted");
    let patch = repo.text(&["--show-current-patch"]);
    assert_eq!(patch.trim_end(), repo.git(&["show", "feature~1"]));
    repo.run(&["--abort"]).ok().state("idle");
    assert_eq!(repo.rev("HEAD"), old);

    repo.run(&["main"]).state("conflicted");
    repo.git(&["add", "shared"]);
    repo.refused("markers", &["--continue"]);
    repo.write("shared", "both\n");
    repo.git(&["add", "shared"]);
    done(&repo, repo.run(&["--cont"]), &["one", "two", "three"]);
    repo.refused("nothing_in_progress", &["--show-current-patch"]);

    repo.run(&["undo"]).ok();
    repo.run(&["main"]).state("conflicted");
    done(&repo, repo.run(&["--skip"]), &["one", "three"]);
}

#[test]
fn quit_stays_where_it_is_and_loses_nothing() {
    let repo = conflicting();
    let old = repo.rev("HEAD");
    repo.write("three", "uncommitted\n");
    repo.run(&["main", "--autostash"]).state("conflicted");
    let (head, file) = (repo.rev("HEAD"), repo.read("shared"));
    assert_eq!(repo.run(&["status"])["autostash"][0], "three");
    assert!(warning(&repo.run(&["--quit"]).ok(), "work_saved").contains("refs/rebase-safe"));
    assert!(!repo.exists(".git/rebase-merge"));
    assert_eq!(
        [repo.rev("HEAD"), repo.rev("feature"), repo.read("shared")],
        [head, old.clone(), file]
    );
    repo.script("git checkout -qf feature; git stash pop -q");
    assert_eq!(
        [repo.rev("HEAD"), repo.read("three")],
        [old.clone(), "uncommitted\n".into()]
    );

    repo.run(&["main", "--autostash", "--edit", "HEAD", "--drop", "HEAD~"])
        .ok();
    let head = repo.rev("HEAD");
    repo.run(&["--quit"]).ok().state("idle");
    assert_eq!(
        [repo.rev("HEAD"), repo.rev("feature"), repo.read("three")],
        [head.clone(), old, "uncommitted\n".into()]
    );
    assert!(
        repo.git(&["for-each-ref", "refs/rebase-safe"])
            .contains(&head)
    );
}

#[test]
fn no_arguments_rebase_onto_the_upstream_only_where_git_would() {
    let repo = clean();
    let before = repo.snapshot();
    repo.call(&[]).code(2);
    assert_eq!(repo.snapshot(), before);
    repo.git(&["branch", "--set-upstream-to=main"]);
    done(&repo, repo.run(&[]), &["one", "two", "three"]);
}

#[test]
fn a_verb_goes_before_a_branch_of_its_name() {
    let repo = clean();
    repo.git(&["branch", "status", "main"]);
    repo.git(&["branch", "hook", "main"]);
    let old = repo.rev("HEAD");
    repo.run(&["status"]).ok();
    assert_eq!(repo.rev("HEAD"), old);
    done(&repo, repo.run(&["hook"]), &["one", "two", "three"]);
}

#[test]
fn a_tip_is_right_or_is_not_given() {
    let repo = conflicting();
    // A word that is no revision is reported as such, even where `start` would refuse first.
    repo.run(&["main"]).state("conflicted");
    for (typed, said, not_said) in [
        (&["absorb", "--and-rebase"][..], "leave it out", "mean"),
        (&["mergetool", "--tool=vimdiff"], "git mergetool", "start"),
        (&["stauts"], "`status`", "start"),
        (&["mian"], "`main`", "start"),
        (&["frobnicate"], "neither a verb nor a revision", "mean"),
        (&["amend", "--no-verify"], "plain git", "in-memory"),
        (&["main", "--no-vroom"], "--no-vroom", "tip"),
        (&["main", "--autosqaush"], "--autosquash", "autostash"),
        (&["main", "--force"], "--allow CODE", "mean"),
        (&["main", "-X", "thiers"], "theirs", "mean"),
    ] {
        let message = message(&repo, typed);
        assert!(
            message.contains(said) && !message.contains(not_said),
            "{typed:?}: {message}"
        );
    }
}

#[test]
fn an_option_that_is_not_taken_names_the_nearest_way() {
    let repo = clean();
    for (option, way) in [
        ("--apply", "Leave it out"),
        ("-C2", "Leave it out"),
        ("--whitespace=fix", "--ignore-whitespace"),
        ("-p", "--rebase-merges"),
        ("-sours", "-X ours"),
        ("--rerere-autoupdate", "resolve PATH"),
        ("--no-reschedule-failed-exec", "--allow check_failed"),
    ] {
        let message = message(&repo, &[option, "main"]);
        assert!(
            message.contains("an option of git rebase") && message.contains(way),
            "{message}"
        );
    }
    for faulty in [
        &["-x", "a\nb"][..],
        &["-x", " "],
        &["--exec=echo caf\u{fffd}"],
        &["--trailer=Reviewed-by: Ren\u{fffd}"],
        &["--trailer", ": value"],
        &["--keep-base", "--onto", "main"],
        &["--onto"],
    ] {
        message(&repo, &with(&["main"], faulty));
    }
}

/// So that an option which a later git adds does not go unnoticed.
#[test]
fn every_option_in_gits_own_help_is_known() {
    let repo = Sandbox::new();
    let help = repo.try_git(&["rebase", "-h"]);
    let help = String::from_utf8([help.stdout, help.stderr].concat()).unwrap();
    let option = regex::Regex::new(r"(?m)^ +(?:-\w, )?--(?:\[no-\])?([a-z-]+)").unwrap();
    let names: Vec<&str> = option
        .captures_iter(&help)
        .map(|found| found.get(1).unwrap().as_str())
        .collect();
    assert!(names.len() > 30, "{help}");
    for name in names {
        let said = repo.text(&[&format!("--{name}")]);
        assert!(!said.contains("unexpected argument"), "--{name}: {said}");
    }
}

#[test]
fn quiet_prints_only_what_needs_attention() {
    let repo = clean();
    assert_eq!(repo.text(&["-q", "main"]), "");
    assert_eq!(repo.rev("feature~3"), repo.rev("main"));
    assert!(conflicting().text(&["-q", "main"]).contains("conflicted"));
}

#[test]
fn no_verify_skips_the_pre_rebase_hook_which_hears_the_branch_before_any_switch() {
    for engine in ENGINES {
        let repo = clean();
        repo.write_script(".git/hooks/pre-rebase", r#"echo "$@" >../heard; exit 1"#);
        repo.git(&["switch", "-q", "main"]);
        repo.refused("git_failed", &with(&["main", "feature"], engine));
        assert_eq!(repo.read("../heard"), "main feature\n");
        done(
            &repo,
            repo.run(&with(&["main", "feature", "--no-verify"], engine)),
            &["one", "two", "three"],
        );
    }
}

#[test]
fn a_refused_call_does_not_switch_and_its_next_step_does() {
    let repo = clean();
    repo.git(&["switch", "-q", "main"]);
    // The old branch lacks this file, so plain `git switch` would refuse.
    repo.write("upstream", "uncommitted\n");
    repo.write(".git/info/exclude", "two\n");
    repo.write("two", "ignored, and in the way\n");
    let refusal = repo.refused(
        "dirty_worktree",
        &["HEAD", "feature", "-Xtheirs", "--trailer=A: b"],
    );
    follow(&repo, &refusal);
    done(&repo, repo.run(&["finish"]), &["one", "two", "three"]);
    assert_eq!(message_of(&repo, "HEAD"), "three\n\nA: b\n");
    assert_eq!(repo.read("upstream"), "uncommitted\n");
    assert!(repo.holds_anywhere("ignored, and in the way"));

    // With nothing to rebase it still switches, and the changes come along.
    repo.git(&["switch", "-q", "main"]);
    repo.run(&["main", "feature", "--autostash"]).ok();
    assert_eq!(
        repo.git(&["status", "--short", "--branch"]),
        "## feature\n M upstream"
    );

    repo.git(&["switch", "-q", "main"]);
    repo.git(&["worktree", "add", "-q", "../other", "feature"]);
    repo.refused("branch_in_use", &["main", "feature", "--autostash"]);
}

#[test]
fn a_todo_that_needs_no_editor_needs_no_terminal() {
    let repo = clean();
    repo.commit("fixup! one", &[("one", "fixed\n")]);
    repo.refused("usage", &["-i", "--autosquash", "main"]);
    repo.set_env("GIT_SEQUENCE_EDITOR", ":");
    done(
        &repo,
        repo.run(&["-i", "--autosquash", "main"]),
        &["one", "two", "three"],
    );
}

#[test]
fn options_hold_after_a_stop_whoever_goes_on() {
    for go_on in ["git rebase-safe --continue", "git rebase --continue"] {
        let repo = conflicting();
        repo.run(&["main", "--signoff", "--committer-date-is-author-date"])
            .state("conflicted");
        answer(&repo);
        repo.script(go_on);
        done(&repo, repo.run(&["finish"]), &["one", "two", "three"]);
        // An older git itself leaves the sign-off out of a commit that had a conflict.
        let forgets = go_on == "git rebase --continue" && repo.git_version() < (2, 46);
        for commit in ["HEAD", "HEAD~2"]
            .into_iter()
            .chain((!forgets).then_some("HEAD~"))
        {
            assert!(
                message_of(&repo, commit)
                    .ends_with("\n\nSigned-off-by: Committer <committer@example.com>\n")
            );
            assert_eq!(
                repo.git(&["log", "-1", "--format=%at", commit]),
                repo.git(&["log", "-1", "--format=%ct", commit])
            );
        }
    }
}

#[test]
fn trailers_go_once_into_picked_resolved_edited_and_reworded_commits() {
    let repo = conflicting();
    repo.run(&[
        "main",
        "--trailer",
        "A: 1",
        "--trailer",
        "B: 2",
        "--edit",
        "HEAD~",
        "--reword",
        "HEAD=last",
    ])
    .state("conflicted");
    answer(&repo);
    repo.run(&["--continue"]).state("applied");
    done(&repo, repo.run(&["--continue"]), &["one", "two", "last"]);
    assert_eq!(
        repo.git(&["log", "--format=%b", "main.."]),
        ["A: 1\nB: 2"; 3].join("\n\n")
    );
}

#[test]
fn a_sign_off_excuses_no_other_change_of_a_message() {
    let repo = conflicting_with("two\n\n#12 is fixed");
    repo.run(&["main", "--signoff"]).state("conflicted");
    answer(&repo);
    repo.git(&["rebase", "--continue"]);
    assert_eq!(
        repo.run(&["finish"])
            .exits(1)
            .each("/verdict/findings", "code"),
        ["message_changed"]
    );
}

#[test]
fn reset_author_date_keeps_the_author() {
    let repo = conflicting();
    repo.run(&[
        "main",
        "--reset-author-date",
        "--committer-date-is-author-date",
    ])
    .state("conflicted");
    answer(&repo);
    done(&repo, repo.run(&["--continue"]), &["one", "two", "three"]);
    assert_eq!(
        repo.git(&["log", "--format=%at", "main.."]),
        repo.git(&["log", "--format=%ct", "main.."])
    );
    for author in repo.git(&["log", "--format=%an %at", "main.."]).lines() {
        let date: u64 = author.strip_prefix("Author ").unwrap().parse().unwrap();
        assert!(date > crate::support::EPOCH + 86_400, "{author}");
    }
}

#[test]
fn signing_is_turned_on_and_off_for_the_whole_run() {
    let signed = |repo: &Sandbox| {
        repo.sh("git rev-list main.. | git cat-file --batch")
            .stdout
            .split(|&byte| byte == b'\n')
            .filter(|line| line.starts_with(b"gpgsig"))
            .count()
    };
    for (setting, flag, expected) in [("false", "-SKEY", 3), ("true", "--no-gpg-sign", 0)] {
        for engine in ENGINES {
            let repo = conflicting();
            repo.write_script("../gpg", r#"echo "$@" >>~/asked; cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; echo signature"#);
            repo.git(&[
                "config",
                "gpg.program",
                repo.home().join("gpg").to_str().unwrap(),
            ]);
            repo.git(&["config", "commit.gpgSign", setting]);
            repo.run(&with(&[flag, "main"], engine)).state("conflicted");
            answer(&repo);
            done(&repo, repo.run(&["--continue"]), &["one", "two", "three"]);
            assert_eq!(signed(&repo), expected, "{flag} {engine:?}");
            assert!(
                expected == 0
                    || repo
                        .read("../asked")
                        .lines()
                        .all(|line| line.ends_with(" KEY"))
            );
        }
    }
}

#[test]
fn a_run_that_plain_git_completed_blocks_the_next_only_with_a_finding() {
    let repo = conflicting();
    repo.run(&["main"]).state("conflicted");
    repo.git(&["rebase", "--skip"]);
    repo.refused("unverified_run", &["main"]);
    repo.run(&["undo"]).ok();

    repo.run(&["main"]).state("conflicted");
    answer(&repo);
    repo.git(&["rebase", "--continue"]);
    on_main(&repo, "more", &[("more", "more\n")]);
    repo.run(&["preflight", "main"]).ok();
    let reply = done(&repo, repo.run(&["main"]), &["one", "two", "three"]);
    assert!(reply.warns("earlier_run"));
    assert_eq!(reply.each("/verdict/waivers", "code"), [""; 0]);
}

#[test]
fn no_ff_makes_every_commit_anew_also_after_a_pause() {
    for engine in ENGINES {
        let repo = clean();
        repo.set_env("GIT_COMMITTER_DATE", "@1760000000 +0000");
        repo.run(&with(&["--root", "-f", "--break-first"], engine))
            .ok();
        repo.run(&["--continue"]).ok().state("idle");
        assert_eq!(
            repo.git(&["log", "--format=%ct"]),
            ["1760000000"; 4].join("\n")
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs signals")]
fn a_switch_that_is_killed_halfway_is_cleared_away() {
    let repo = clean();
    repo.git(&["switch", "-q", "main"]);
    repo.write("upstream", "uncommitted\n");
    repo.write_script(
        ".git/hooks/post-index-change",
        "test -f two && mv ../pid ../killed && kill -9 $(cat ../killed)",
    );
    repo.sh("echo $$ >../pid; exec git-rebase-safe main feature --autostash");
    assert!(repo.exists("two") && !repo.exists("../pid"));
    follow(&repo, &repo.run(&["status"]));
    assert_eq!(
        repo.git(&["status", "--short", "--branch"]),
        "## main\n M upstream"
    );
    assert_eq!(repo.read("upstream"), "uncommitted\n");
}
