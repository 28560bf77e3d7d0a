//! `--reuse`: no question is asked twice.

use serde_json::json;

use super::{CLEAN, diverge, numbered, runs, says, tenth_lines, three_conflicts, trees, writes};
use crate::support::Sandbox;

const LINES: [&str; 3] = ["first", "second", "third"];

/// Answers each stop of `three_conflicts`, the second with an adaptation, and stays at the last.
fn answer_all(repo: &Sandbox) {
    repo.run(&["start", "main"]).state("conflicted");
    for line in LINES {
        if line == "second" {
            repo.write("caller", "new\n");
            repo.run(&["resolve", "caller", "--adapt"]).ok();
        }
        repo.run(&["resolve", "f", "--region-text", &format!("1={line}")])
            .ok();
        if line != "third" {
            repo.run(&["proceed"]).state("conflicted");
        }
    }
}

#[test]
fn answers_outlive_abort_undo_and_gc_with_their_adaptations() {
    for options in [&[][..], &["--no-in-memory"]] {
        let repo = three_conflicts();
        answer_all(&repo);
        repo.git(&["rebase", "--abort"]);
        repo.script(
            "git for-each-ref --format='delete %(refname)' refs/rebase-safe | git \
             update-ref --stdin
            git reflog expire --expire=now --all; git gc -q --prune=now",
        );
        for _ in 0..2 {
            let done = repo
                .run(&[&["start", "main", "--reuse"], options].concat())
                .ok()
                .state("idle");
            assert_eq!(done.each("/reused", "path"), ["f"; 3]);
            assert_eq!(tenth_lines(&repo), LINES);
            assert_eq!(
                (repo.show("topic~2:caller"), repo.show("topic~1:caller")),
                ("old\n".into(), "new\n".into())
            );
            assert!(done.each("/verdict/commits", "why")[1].contains("adapted"));
            repo.run(&["undo"]).ok();
        }
    }
}

#[test]
fn without_the_flag_the_stop_shows_the_answer_and_proceed_reuses_it() {
    let repo = three_conflicts();
    answer_all(&repo);
    repo.run(&["abort"]).ok();
    let stop = repo.run(&["start", "main"]).state("conflicted");
    assert_eq!(stop["reused"], json!([]));
    says(&stop["conflicts"][0]["known_answer"]["diff"], "+first");
    assert!(repo.text(&["conflicts"]).contains("answered before"));
    assert!(
        repo.sh(&repo.run(&["conflicts"]).next()[0])
            .status
            .success()
    );
    assert_eq!(tenth_lines(&repo), LINES);
}

#[test]
fn back_asks_again_and_the_newer_answer_is_the_one_that_is_kept() {
    let repo = three_conflicts();
    answer_all(&repo);
    repo.run(&["back"]).state("conflicted");
    repo.run(&["back"]).state("conflicted");
    repo.run(&["resolve", "f", "--region-text", "1=better", "--proceed"])
        .state("conflicted");
    repo.run(&["abort"]).ok();
    // The second conflict has another branch side now, so it is a new question.
    let stop = repo.run(&["start", "main", "--reuse"]).state("conflicted");
    assert_eq!(stop["replaying"]["subject"], "two");
    assert!(repo.show("HEAD:f").contains("better"));
}

#[test]
fn an_answer_is_reused_only_for_the_very_same_conflict_and_only_whole() {
    let other_file = numbered(&[CLEAN[0], (10, "up a b c\n"), (20, "later\n")]);
    for (path, content, subject) in [("f", &*other_file, "one"), ("caller", "later\n", "two")] {
        let repo = three_conflicts();
        answer_all(&repo);
        repo.run(&["abort"]).ok();
        repo.git(&["switch", "-q", "main"]);
        repo.commit("Later", &[(path, content)]);
        let stop = repo
            .run(&["start", "main", "topic", "--reuse"])
            .state("conflicted");
        assert_eq!(stop["replaying"]["subject"], subject);
        assert!(stop["conflicts"][0].get("known_answer").is_none());
        repo.refused("unmerged", &["proceed", "--reuse"]);
    }
}

#[test]
fn a_waiver_is_not_reused() {
    for (code, answer) in [
        ("markers", "true"),
        ("reverted_change", "git checkout -q --theirs f"),
    ] {
        let repo = three_conflicts();
        repo.run(&["start", "main"]).state("conflicted");
        repo.script(&format!(
            "{answer}; safe resolve f --allow {code}; safe abort"
        ));
        let stop = repo
            .run(&["start", "main", "--reuse"])
            .exits(1)
            .state("resolved");
        assert!(stop.warns("not_proceeded"));
        assert_eq!(repo.rev("HEAD"), repo.rev("main"));
        repo.refused(code, &["proceed"]);
    }
}

#[test]
fn an_answer_that_was_reopened_or_pruned_is_forgotten() {
    for forget in [
        "safe resolve f --reopen; safe abort",
        "safe abort; safe backups --prune now",
    ] {
        let repo = three_conflicts();
        repo.script(&format!(
            "safe start main; safe resolve f --take both; {forget}"
        ));
        assert_eq!(
            repo.run(&["start", "main", "--reuse"]).state("conflicted")["reused"],
            json!([])
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn every_kind_of_conflict_is_answered_again() {
    let kinds = [
        ("echo 0 >f", "git rm -q f", "echo 2 >f"),
        ("echo 0 >f", "echo 1 >f", "git rm -q f"),
        ("true", "echo 1 >f", "echo 2 >f"),
        ("printf '0\\0' >f", "printf '1\\0' >f", "printf '2\\0' >f"),
        ("ln -s 0 f", "ln -sfn 1 f", "ln -sfn 2 f"),
        ("seq 20 >f", "git mv f one", "git mv f two"),
        ("seq 20 >f", "git rm -q f", "git mv f two"),
        ("true", "echo 1 >f", "mkdir f; echo 2 >f/inner"),
        ("true", "mkdir f; echo 1 >f/inner", "echo 2 >f"),
        ("true", "echo 1 >f", "ln -s 2 f"),
        (
            "mkdir old; seq 20 >old/f",
            "git mv old new",
            "echo 2 >old/g",
        ),
    ];
    for ((base, branch, replaying), choice) in kinds
        .into_iter()
        .flat_map(|kind| [(kind, "branch"), (kind, "replaying")])
    {
        let repo = Sandbox::new();
        diverge(
            &repo,
            runs(base),
            runs(branch),
            runs(&format!("{replaying}; echo own >own")),
        );
        repo.run(&["start", "main"]).state("conflicted");
        repo.run(&["resolve", ".", "--take", choice, "--proceed"])
            .ok();
        let answered = trees(&repo);
        for options in [&[][..], &["--no-in-memory"]] {
            repo.run(&["undo"]).ok();
            let done = repo.run(&[&["start", "main", "--reuse"], options].concat());
            assert_eq!(
                (done.status, trees(&repo)),
                (0, answered.clone()),
                "{branch}, {replaying}: {:#}",
                done.json
            );
            assert_eq!(repo.git(&["status", "--porcelain"]), "");
        }
    }
}

#[test]
fn what_is_known_of_a_stop_is_staged_and_only_the_rest_is_asked() {
    let repo = Sandbox::new();
    diverge(
        &repo,
        runs("echo 0 | tee f >g"),
        runs("echo 1 | tee f >g"),
        runs("echo 2 | tee f >g"),
    );
    repo.script("safe start main; echo by hand >f; git add f; safe abort");
    let stop = repo.run(&["start", "main", "--reuse"]).state("conflicted");
    assert_eq!(
        (&stop["conflicted_files"], repo.show(":f")),
        (&json!(["g"]), "by hand\n".into())
    );
}

#[test]
fn a_commit_that_was_skipped_or_kept_empty_is_so_again() {
    for (answer, subjects) in [
        ("safe skip", &[][..]),
        ("safe resolve f --take both; safe skip", &[]),
        ("safe resolve f --take branch --proceed; safe skip", &[]),
        (
            "safe resolve f --take branch --proceed --allow empty_commit",
            &["Topic change"],
        ),
    ] {
        let repo = Sandbox::new();
        diverge(
            &repo,
            writes("f", "0\n"),
            writes("f", "1\n"),
            writes("f", "2\n"),
        );
        repo.script(&format!("safe start main; {answer}; safe undo"));
        let done = repo.run(&["start", "main", "--reuse"]).ok().state("idle");
        assert_eq!(done.each("/reused", "path"), ["f"]);
        assert_eq!(repo.subjects("main..topic"), subjects);
    }
}

#[test]
fn answers_that_plain_git_committed_are_remembered_too() {
    let repo = three_conflicts();
    repo.run(&["start", "main"]).state("conflicted");
    for line in LINES {
        repo.write("f", numbered(&[CLEAN[0], (10, &format!("{line}\n"))]));
        repo.script("git add f; git rebase --continue || true");
    }
    repo.script("safe finish; safe undo");
    repo.run(&["start", "main", "--reuse"]).ok();
    assert_eq!(tenth_lines(&repo), LINES);
}

#[test]
fn another_branch_a_restack_and_a_cherry_pick_get_the_same_answers() {
    let repo = three_conflicts();
    let first = repo.rev("topic~2");
    answer_all(&repo);
    repo.run(&["abort"]).ok();
    repo.script("git switch -qc upper; echo upper >upper; git add upper; git commit -qm upper");
    assert_eq!(
        repo.run(&["restack"]).exits(1).each("/branches", "fate")[0],
        "conflicted"
    );
    let done = repo.run(&["restack", "--reuse"]).ok();
    assert_eq!(done.each("/reused", "path"), ["f"; 3]);
    assert_eq!(
        (tenth_lines(&repo), repo.rev("upper^")),
        (LINES.map(String::from).to_vec(), repo.rev("topic"))
    );

    repo.git(&["switch", "-q", "--detach", "main"]);
    repo.try_git(&["cherry-pick", &first]);
    assert!(repo.run(&["proceed", "--reuse"]).ok().warns("reused"));
    assert_eq!(repo.rev("HEAD^{tree}"), repo.rev("topic~2^{tree}"));
}

#[test]
fn a_stop_that_rerere_has_answered_reads_as_answered() {
    let repo = Sandbox::new();
    repo.git(&["config", "rerere.enabled", "true"]);
    diverge(
        &repo,
        writes("f", "0\n"),
        writes("f", "1\n"),
        writes("f", "2\n"),
    );
    repo.script(
        "! git rebase main; echo earlier >f; git add f; git rebase --continue; git reset \
         -q --hard topic@{1}",
    );
    let stop = repo.run(&["start", "main"]).exits(1);
    assert_eq!(stop["conflicts"][0]["known_answer"]["source"], "rerere");
    says(&stop["conflicts"][0]["known_answer"]["diff"], "+earlier");
    says(&stop["guidance"], "rerere has answered");
    assert_eq!(
        repo.run(&["conflicts"]).next()[0],
        "git rebase-safe resolve f"
    );
    assert!(repo.sh(stop.next().last().unwrap()).status.success());
    assert_eq!(repo.show("topic:f"), "earlier\n");
}
