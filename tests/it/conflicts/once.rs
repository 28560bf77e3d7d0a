//! `--resolve-once`: one question for the whole branch, or none.

use serde_json::json;

use super::{CLEAN, numbered, tenth_lines, three_conflicts};
use crate::support::{Reply, Sandbox};

const ANSWER: [&str; 4] = ["resolve", "f", "--region-text", "1=up A B C"];
const DERIVED: [&str; 3] = ["up A b c", "up A B c", "up A B C"];

fn at_the_question(options: &[&str]) -> Sandbox {
    let repo = three_conflicts();
    let start = [&["start", "main", "--resolve-once"], options].concat();
    repo.run(&start).exits(1).state("conflicted");
    repo
}

#[track_caller]
fn ended_well(reply: Reply) -> Reply {
    assert_eq!(reply["verdict"]["ok"], true, "{:#}", reply.json);
    reply.ok().state("idle")
}

fn people_and_messages(repo: &Sandbox, range: &str) -> String {
    repo.git(&["log", "--no-merges", "--format=%an %ae %ad %B", range])
}

#[test]
fn one_answer_gives_every_commit_its_own_change() {
    let repo = three_conflicts();
    let before = people_and_messages(&repo, "main..topic");
    let plan = repo.run(&["preflight", "main"]).ok();
    assert_eq!(
        plan["forecast"]["stops"],
        json!({"by_commit": 3, "resolve_once": 1})
    );
    assert_eq!(plan.next(), ["git rebase-safe start main --resolve-once"]);
    let stop = repo.run(&["start", "main", "--resolve-once"]).exits(1);
    assert_eq!(stop["step"], json!({"index": 1, "total": 1}));
    repo.run(&ANSWER).ok();
    let answered = repo.git(&["write-tree"]);
    let done = ended_well(repo.run(&["proceed"]));
    assert_eq!(repo.rev("topic^{tree}"), answered);
    assert_eq!(tenth_lines(&repo), DERIVED);
    assert_eq!(people_and_messages(&repo, "main..topic"), before);
    assert_eq!(
        repo.git(&["diff", "--name-only", "topic~2", "topic~1"]),
        "f\ntwo"
    );
    assert_eq!(done.each("/derived", "guessed"), ["false"; 3]);
    assert!(done.warns("unchecked") && !done.warns("guessed"));
    assert_eq!(repo.run(&["verify"]).ok()["verdict"]["ok"], true);
    repo.run(&["undo"]).ok();
    assert_eq!(tenth_lines(&repo)[2], "line A B C");
}

#[test]
fn the_commits_are_the_same_when_git_has_to_make_them() {
    let ways: [&[&str]; 4] = [
        &["--no-in-memory"],
        &["--check-command", "grep -q ^up f"],
        &["--signoff"],
        &["-x", "true"],
    ];
    for options in ways {
        let repo = at_the_question(options);
        repo.write("caller", "new\n");
        repo.run(&["resolve", "caller", "--adapt"]).ok();
        let done = ended_well(repo.run(&[&ANSWER[..], &["--proceed"]].concat()));
        assert_eq!(tenth_lines(&repo), DERIVED, "{options:?}");
        assert_eq!(repo.subjects("main..topic"), ["one", "two", "three"]);
        assert_eq!(
            (repo.show("topic~1:caller"), repo.show("topic:caller")),
            ("old\n".into(), "new\n".into())
        );
        assert!(done.warns("reconciled"));
        assert_eq!(done.warns("unchecked"), options[0] != "--check-command");
        assert_eq!(
            repo.git(&["log", "--format=%b", "main.."])
                .matches("Signed-off")
                .count(),
            3 * usize::from(options[0] == "--signoff")
        );
    }
}

#[test]
fn hooks_hear_only_of_the_commits_that_stay() {
    let repo = three_conflicts();
    repo.write_script(".git/hooks/post-rewrite", "cut -d' ' -f1 >>../rewritten");
    let originals = repo.git(&["rev-list", "--reverse", "main..topic"]);
    repo.run(&["start", "main", "--resolve-once"]).exits(1);
    ended_well(repo.run(&[&ANSWER[..], &["--proceed"]].concat()));
    assert_eq!(repo.read("../rewritten").trim_end(), originals);
}

#[test]
fn what_does_not_follow_from_the_answer_is_called_a_guess() {
    let repo = at_the_question(&[]);
    let done = ended_well(repo.run(&["resolve", "f", "--region-text", "1=other", "--proceed"]));
    assert_eq!(tenth_lines(&repo)[2], "other");
    assert_eq!(done.each("/derived", "guessed"), ["true", "true", "false"]);
    assert!(done.warns("guessed"));
    assert!(done.each("/verdict/commits", "why")[0].contains("guessed in f"));
}

/// `topic` has a commit for each of `commits`, which are versions of `f`, as the other two are.
fn branch_of(base: &str, upstream: &str, commits: &[&str]) -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("Base", &[("f", base)]);
    repo.git(&["branch", "topic"]);
    repo.commit("Upstream", &[("f", upstream)]);
    repo.git(&["switch", "-q", "topic"]);
    commits
        .iter()
        .for_each(|text| _ = repo.commit(text, &[("f", text)]));
    repo
}

#[test]
fn a_line_stays_as_upstream_has_it_until_the_commit_that_changes_it() {
    for gap in ["", "1\n2\n3\n4\n5\n"] {
        let file =
            |version: &str, list: &str| format!("version = {version}\n{gap}needs = [{list}]\n");
        let commits = [file("1.0.0", "a, b"), file("1.1.0", "a, b")];
        let repo = branch_of(
            &file("1.0.0", "a"),
            &file("1.0.1", "a, c"),
            &[&commits[0], &commits[1]],
        );
        repo.run(&["start", "main", "--resolve-once"]).exits(1);
        repo.write("f", file("1.1.0", "a, b, c"));
        let done = ended_well(repo.run(&["resolve", "f", "--proceed"]));
        assert_eq!(repo.show("topic~1:f"), file("1.0.1", "a, b, c"));
        assert!(!done.warns("guessed") && !done.warns("reconciled"));
    }
}

#[test]
fn lines_that_the_answer_has_put_elsewhere_come_with_their_own_commits() {
    let old = "# 1.0\n\n- first\n";
    let commits = [
        format!("# next\n\n- one\n\n{old}"),
        format!("# next\n\n- one\n- two\n\n{old}"),
    ];
    let newer = "# next\n\n- upstream\n\n# 2.0\n\n- a\n- b\n- c\n- d\n\n";
    let repo = branch_of(old, &format!("{newer}{old}"), &[&commits[0], &commits[1]]);
    repo.run(&["start", "main", "--resolve-once"]).exits(1);
    repo.write("f", format!("{newer}{}", commits[1]));
    ended_well(repo.run(&["resolve", "f", "--proceed"]));
    assert_eq!(repo.show("topic~1:f"), format!("{newer}{}", commits[0]));
}

#[test]
fn an_edit_stays_in_its_commit_through_renames_that_the_answer_gives_up() {
    let repo = branch_of(&numbered(&[]), &numbered(&[]), &[]);
    repo.script(
        "git mv f between; git commit -qm first; git mv between mine; git commit -qm second
        echo edit >>mine; git commit -qam edit
        git switch -q main; git mv f theirs; git commit -qm rename; git switch -q topic",
    );
    repo.run(&["start", "main", "--resolve-once"]).exits(1);
    ended_well(repo.run(&["resolve", "f", "--take", "branch", "--proceed"]));
    assert_eq!(
        repo.git(&["log", "--format=%s", "--name-status", "main.."]),
        "edit\n\nM\ttheirs\nsecond\nfirst"
    );
}

#[test]
fn what_a_flattened_merge_had_undone_is_named() {
    let repo = with_merged_main(&numbered(&[(10, "line A B C\n")]));
    let done = ended_well(repo.run(&["start", "main", "--resolve-once"]));
    assert!(done.warns("upstream_undone"));
    assert_eq!(done["verdict"]["discarded"], json!(["f"]));
}

#[test]
fn a_commit_that_plain_git_leaves_behind_with_the_answer_is_kept_and_named() {
    let repo = at_the_question(&[]);
    repo.run(&ANSWER).ok();
    repo.git(&["rebase", "--continue"]);
    repo.commit("Mine", &[("mine", "precious\n")]);
    while !repo.try_git(&["rebase", "--continue"]).status.success() {
        repo.run(&["resolve", "f", "--take", "replaying"]).ok();
    }
    assert!(ended_well(repo.run(&["finish"])).warns("not_derived"));
    repo.run(&["backups", "--prune", "now"]).ok();
    assert!(repo.holds_anywhere("precious"));
}

#[test]
fn lines_that_the_answer_gives_up_come_back_in_no_commit() {
    let repo = at_the_question(&[]);
    let done = ended_well(repo.run(&["resolve", "f", "--take", "branch", "--proceed"]));
    assert_eq!(tenth_lines(&repo), ["up a b c"; 3]);
    assert_eq!(done["verdict"]["discarded"], json!(["f"]));
}

#[test]
fn a_commit_that_the_answer_empties_is_named_and_goes_only_on_request() {
    for (options, subjects) in [
        (&[][..], &["one", "two", "three", "four"][..]),
        (&["--empty=drop"], &["one", "two", "three"]),
    ] {
        let repo = three_conflicts();
        repo.commit("four", &[("f", &numbered(&[(10, "line 4\n")]))]);
        repo.run(&[&["start", "main", "--resolve-once"], options].concat())
            .exits(1);
        let done = ended_well(repo.run(&["resolve", "f", "--take", "branch", "--proceed"]));
        assert_eq!(repo.subjects("main..topic"), subjects);
        assert_eq!(done.warns("emptied"), options.is_empty());
    }
}

#[test]
fn a_reorder_or_a_fold_in_place_asks_nothing() {
    for (option, value, lines) in [
        (
            "--move",
            "topic=topic~3",
            &["line a b C", "line A b C", "line A B C"][..],
        ),
        ("--fixup", "topic=topic~2", &["line A b C", "line A B C"]),
    ] {
        let repo = Sandbox::new();
        repo.commit("Base", &[("f", &numbered(&[(10, "line a b c\n")]))]);
        repo.git(&["switch", "-qc", "topic"]);
        for line in ["line A b c\n", "line A B c\n", "line A B C\n"] {
            repo.commit(line, &[("f", &numbered(&[(10, line)]))]);
        }
        let done = ended_well(repo.run(&["start", "main", "--resolve-once", option, value]));
        assert_eq!(done["verdict"]["tree_identical"], true);
        assert_eq!(tenth_lines(&repo), lines);
    }
}

#[test]
fn a_clean_merge_of_the_whole_branch_asks_nothing_also_with_no_checkout() {
    for options in [&[][..], &["--branch", "topic"]] {
        let repo = three_conflicts();
        repo.commit("four", &[("f", &numbered(&[(10, "line a b c\n")]))]);
        let merged = repo.git(&["merge-tree", "--write-tree", "main", "topic"]);
        ended_well(repo.run(&[&["start", "main", "--resolve-once"], options].concat()));
        assert_eq!(repo.rev("topic^{tree}"), merged);
        assert_eq!(repo.subjects("main..topic").len(), 4);
    }
    let repo = three_conflicts();
    repo.refused(
        "would_conflict",
        &["start", "main", "--resolve-once", "--branch", "topic"],
    );
}

#[test]
fn a_branch_with_two_merge_bases_asks_nothing_where_git_merges_it_cleanly() {
    let repo = Sandbox::new();
    let file = |tenth, first| numbered(&[(1, first), (10, tenth)]);
    repo.commit("Base", &[("f", &file("base\n", "first\n"))]);
    repo.git(&["switch", "-qc", "other"]);
    repo.commit("Other", &[("f", &file("other\n", "first\n")), ("o", "1\n")]);
    repo.git(&["switch", "-q", "main"]);
    repo.commit("Main", &[("f", &file("main\n", "first\n")), ("m", "1\n")]);
    repo.git(&["branch", "topic"]);
    for branch in ["main", "topic"] {
        repo.git(&["switch", "-q", branch]);
        repo.try_git(&["merge", "other"]);
        repo.commit(
            &format!("Merge into {branch}"),
            &[("f", &file("both\n", "first\n"))],
        );
    }
    repo.commit("Own", &[("f", &file("both\n", "own\n"))]);
    repo.git(&["switch", "-q", "main"]);
    repo.commit("Later", &[("g", "later\n")]);
    repo.git(&["switch", "-q", "topic"]);
    // With either merge base alone, both sides would have added one of these files.
    repo.commit("Change both topics", &[("o", "2\n"), ("m", "2\n")]);
    assert_eq!(
        repo.git(&["merge-base", "--all", "main", "topic"])
            .lines()
            .count(),
        2
    );
    let merged = repo.git(&["merge-tree", "--write-tree", "main", "topic"]);
    ended_well(repo.run(&["start", "main", "--resolve-once"]));
    assert_eq!(repo.rev("topic^{tree}"), merged);
    assert_eq!(repo.subjects("main..topic").len(), 2);
    repo.git(&["gc", "-q", "--prune=now"]);
    repo.run(&["verify"]).exits(0);
}

/// `topic` has merged `main` with this file for an answer, and both have gone on since.
fn with_merged_main(answer: &str) -> Sandbox {
    let repo = three_conflicts();
    repo.try_git(&["merge", "main"]);
    repo.commit(
        "Merge main",
        &[("f", answer), ("caller", "adapted in the merge\n")],
    );
    repo.commit("four", &[("four", "new\n")]);
    repo.script(
        "git switch -q main && echo later >later && git add later && git commit -qm Later \
         && git switch -q topic",
    );
    repo
}

#[test]
fn a_merge_of_the_base_is_flattened_and_its_answers_are_kept() {
    let repo = with_merged_main(&numbered(&[CLEAN[0], (10, "up A B C\n")]));
    let merged = repo.git(&["merge-tree", "--write-tree", "main", "topic"]);
    let offered = repo.refused("merges_in_range", &["start", "main"]).next();
    assert_eq!(offered[1], "git rebase-safe start main --resolve-once");
    let done = ended_well(repo.run(&["start", "main", "--resolve-once"]));
    assert_eq!(repo.rev("topic^{tree}"), merged);
    assert_eq!(
        repo.subjects("main..topic"),
        ["one", "two", "three", "four"]
    );
    assert_eq!(tenth_lines(&repo)[..3], DERIVED);
    assert_eq!(
        repo.show("topic~3:f"),
        numbered(&[CLEAN[0], (10, "up A b c\n")])
    );
    assert!(
        done["guidance"]
            .as_str()
            .unwrap()
            .contains("every commit and line is accounted for")
    );
}

#[test]
fn markers_that_a_merge_committed_reach_no_derived_commit() {
    let marked = numbered(&[
        CLEAN[0],
        (
            10,
            "<<<<<<< HEAD\nline A B C\n=======\nup a b c\n>>>>>>> main\n",
        ),
    ]);
    let repo = with_merged_main(&marked);
    repo.refused("markers", &["start", "main", "--resolve-once"]);
    repo.commit("mend", &[("f", &numbered(&[CLEAN[0], (10, "up A B C\n")]))]);
    ended_well(repo.run(&["start", "main", "--resolve-once"]));
    assert!(!repo.git(&["log", "-p", "main..topic"]).contains("<<<<<<<"));
}

#[test]
fn a_dropped_commit_is_not_in_the_final_tree() {
    let repo = at_the_question(&["--drop", "topic"]);
    ended_well(repo.run(&["resolve", "f", "--region-text", "1=up A B c", "--proceed"]));
    assert_eq!(tenth_lines(&repo), DERIVED[..2]);
    assert!(!repo.exists("three"));
    let repo = three_conflicts();
    repo.refused(
        "would_conflict",
        &["start", "main", "--resolve-once", "--drop", "topic~1"],
    );
    repo.refused(
        "usage",
        &["start", "main", "--resolve-once", "--rebase-merges"],
    );
}

#[test]
fn an_edit_at_a_later_stop_stays_and_back_returns_to_the_question() {
    let repo = at_the_question(&["--edit", "topic~1"]);
    let stop = repo
        .run(&[&ANSWER[..], &["--proceed"]].concat())
        .ok()
        .state("applied");
    assert_eq!(stop["step"], json!({"index": 2, "total": 3}));
    repo.git(&["gc", "-q", "--prune=now"]);
    let again = repo.run(&["back"]).state("conflicted");
    assert_eq!(
        again["conflicts"][0]["known_answer"]["source"],
        "remembered"
    );
    repo.run(&["proceed", "--reuse"]).ok().state("applied");
    repo.write(
        "f",
        numbered(&[CLEAN[0], (10, "up A B c\n"), (20, "edited\n")]),
    );
    repo.run(&["amend", "--stage-tracked"]).ok();
    repo.git(&["gc", "-q", "--prune=now"]);
    ended_well(repo.run(&["proceed"]));
    assert_eq!(
        repo.show("topic:f"),
        numbered(&[CLEAN[0], (10, "up A B C\n"), (20, "edited\n")])
    );
}

#[test]
fn the_question_is_no_commit_to_skip_reword_or_replan_and_abort_goes_home() {
    let repo = three_conflicts();
    let tip = repo.rev("topic");
    repo.run(&["start", "main", "--resolve-once"]).exits(1);
    repo.refused("cannot_skip", &["skip"]);
    repo.write("../todo", "break\n");
    repo.refused("in_progress", &["todo", "--set", "../todo"]);
    repo.run(&ANSWER).ok();
    repo.refused("cannot_amend", &["proceed", "-m", "All"]);
    repo.run(&["abort"]).ok();
    assert_eq!(
        (repo.rev("HEAD"), repo.git(&["status", "--porcelain"])),
        (tip, String::new())
    );
    let done = ended_well(repo.run(&["start", "main", "--resolve-once", "--reuse"]));
    assert_eq!(done.each("/reused", "path"), ["f"]);
    assert_eq!(tenth_lines(&repo), DERIVED);
}

#[test]
fn plain_git_pauses_with_the_answer_and_never_squashes_the_branch() {
    let repo = at_the_question(&[]);
    repo.run(&ANSWER).ok();
    repo.git(&["rebase", "--continue"]);
    repo.run(&["status"]).state("paused");
    ended_well(repo.run(&["proceed"]));
    assert_eq!(tenth_lines(&repo), DERIVED);

    for first in ["--continue", "--skip"] {
        let repo = at_the_question(&[]);
        repo.run(&ANSWER).ok();
        repo.git(&["rebase", first]);
        for line in DERIVED {
            assert!(!repo.try_git(&["rebase", "--continue"]).status.success());
            repo.write("f", numbered(&[CLEAN[0], (10, &format!("{line}\n"))]));
            repo.git(&["add", "f"]);
            if line == DERIVED[2] {
                repo.git(&["rebase", "--continue"]);
            }
        }
        ended_well(repo.run(&["finish"]));
        assert_eq!(repo.subjects("main..topic"), ["one", "two", "three"]);
    }
}

#[test]
fn a_question_that_plain_git_skipped_or_answered_badly_derives_nothing() {
    let repo = at_the_question(&[]);
    repo.git(&["rebase", "--skip"]);
    let stop = repo.run(&["proceed"]).state("conflicted");
    assert!(stop.warns("not_derived") && stop["replaying"]["subject"] == "one");

    let one_more = "git-rebase-safe resolve f --take both; git rebase --continue; echo mine \
         >mine; git add mine; git commit -qm Mine; exit";
    for spoil in ["true", "git checkout -q --theirs f", one_more] {
        let repo = at_the_question(&[]);
        repo.script(&format!("{spoil}; git add f; git rebase --continue"));
        let stop = repo.run(&["proceed"]).exits(1).state("paused");
        assert!(
            stop.warns("not_proceeded") && stop.next()[0].contains("back"),
            "{:#}",
            stop.json
        );
        repo.run(&["back"]).state("conflicted");
        assert_eq!(repo.holds_anywhere("mine"), spoil == one_more);
    }
}

#[test]
fn a_tip_that_is_not_the_answer_is_a_finding() {
    let repo = at_the_question(&["--break-first"]);
    repo.run(&[&ANSWER[..], &["--proceed"]].concat())
        .state("paused");
    while !repo.try_git(&["rebase", "--continue"]).status.success() {
        repo.run(&["resolve", "f", "--take", "replaying"]).ok();
    }
    let verdict = repo.run(&["finish"]).exits(1);
    assert!(
        verdict
            .each("/verdict/findings", "code")
            .contains(&"branch_change".into())
    );
}
