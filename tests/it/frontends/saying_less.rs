//! The text for a person says what is new, and says it as git would.

use crate::rebase::fixtures::*;
use crate::support::Sandbox;

/// Each of `one`, `two` and `three` conflicts with `main` in its own file. Only `one` can be
/// composed.
fn three_conflicts() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit(
        "base",
        &[
            ("one", "a\nb\n"),
            ("two", "a\n"),
            ("three", "a\n"),
            ("notes", ""),
        ],
    );
    repo.git(&["switch", "-qc", "feature"]);
    repo.commit("one", &[("one", "a\nmine\n")]);
    repo.commit("two", &[("two", "mine\n")]);
    repo.commit("three", &[("three", "mine\n")]);
    on_main(
        &repo,
        "upstream",
        &[
            ("one", "theirs\nb\n"),
            ("two", "theirs\n"),
            ("three", "theirs\n"),
        ],
    );
    repo
}

#[test]
fn a_later_stop_repeats_neither_the_lesson_nor_what_was_composed_and_names_the_autostash() {
    let repo = three_conflicts();
    repo.write("notes", "uncommitted\n");
    let first = repo.text(&["main", "--auto-resolve", "--autostash"]);
    assert!(
        first.contains("composed  one") && first.contains("Read it with"),
        "{first}"
    );
    assert!(!repo.text(&["status"]).contains("composed"));
    repo.run(&["resolve", "two", "--take", "both"]).ok();
    let second = repo.text(&["--continue"]);
    assert!(
        !second.contains("composed") && !second.contains("Read it with"),
        "{second}"
    );
    assert!(second.contains("autostash notes"), "{second}");
    assert_eq!(
        repo.run(&["status"]).each("/auto_resolved", "path"),
        ["one"]
    );
}

#[test]
fn sides_are_named_by_whose_work_they_are_and_a_choice_says_what_it_drops() {
    let repo = conflicting();
    repo.run(&["main"]).state("conflicted");
    let shown = repo.text(&["conflicts"]);
    assert!(
        shown.contains("--take branch\n    # drops what your commit did"),
        "{shown}"
    );
    repo.run(&["--abort"]).ok();
    repo.try_git(&["merge", "main"]);
    let shown = repo.text(&["conflicts"]);
    assert!(
        shown.contains("HEAD (branch)") && !shown.contains("your commit"),
        "{shown}"
    );
}

#[test]
fn two_columns_are_used_only_where_no_line_breaks() {
    for (length, has_columns) in [(70, true), (90, false)] {
        let repo = conflicting();
        on_main(
            &repo,
            "long",
            &[("shared", &format!("{}\n", "x".repeat(length)))],
        );
        repo.run(&["main"]).state("conflicted");
        repo.set_env("COLUMNS", "160");
        let shown = repo.text(&["conflicts"]);
        assert_eq!(
            (shown.contains('│'), shown.contains('↪')),
            (has_columns, false),
            "{shown}"
        );
    }
}

#[test]
fn split_lists_its_hunks_once_under_gits_own_headers() {
    let repo = Sandbox::new();
    let lines = |changes: &[(usize, &str)]| -> String {
        (1..=30)
            .map(|n| {
                changes
                    .iter()
                    .find(|change| change.0 == n)
                    .map_or(format!("{n}\n"), |change| change.1.into())
            })
            .collect()
    };
    repo.commit("base", &[("f", &lines(&[]))]);
    repo.commit(
        "many",
        &[
            (
                "f",
                &lines(&[(1, "one\n"), (10, ""), (20, "20\nmore\nmore\n")]),
            ),
            ("new", "new\n"),
        ],
    );
    let headers = |text: &str| -> Vec<String> {
        text.lines()
            .map(str::trim)
            .filter(|line| line.starts_with("@@"))
            .map(String::from)
            .collect()
    };
    let gits = headers(&repo.git(&["show", "-U2"]));
    repo.run(&["HEAD~", "--edit", "HEAD"]).ok();
    assert_eq!(headers(&repo.text(&["split"])), gits);
    let after = repo.text(&["split", "-m", "new", "--path", "new"]);
    assert!(
        after.contains("left      f") && !after.contains("+more"),
        "{after}"
    );
}

#[test]
fn a_dropped_commit_is_counted_with_its_own_signs() {
    let repo = clean();
    assert!(
        repo.text(&["main", "--drop", "HEAD"])
            .contains("(+1 -0 in 1 file)")
    );
}
