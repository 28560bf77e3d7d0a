//! The editors that a person at a terminal meets, and that nobody else does.

use super::terminal::Terminal;
use crate::rebase::fixtures::*;
use crate::support::{BINARY, Sandbox};

/// Sets an editor that keeps each file that it is shown as `../VARIABLE.N`, and then runs the Nth
/// of these `sed` scripts on it. It fails when it is opened once too often.
fn edit_with(repo: &Sandbox, variable: &str, scripts: &[&str]) {
    let cases: String = scripts
        .iter()
        .zip(1..)
        .map(|(script, n)| format!("{n}) sed -i.old '{script}' \"$1\" && rm \"$1.old\";;\n"))
        .collect();
    let count = format!("echo >>~/{variable}.count; n=$(($(wc -l <~/{variable}.count)))");
    repo.script(&format!("rm -f ~/{variable}.*"));
    repo.write_script(
        format!("../{variable}"),
        &format!("{count}; cp \"$1\" ~/{variable}.$n\ncase $n in\n{cases}*) exit 1;;\nesac"),
    );
    repo.set_env(variable, repo.home().join(variable));
}

fn todo_edits(repo: &Sandbox, scripts: &[&str]) {
    edit_with(repo, "GIT_SEQUENCE_EDITOR", scripts);
}

fn message_edits(repo: &Sandbox, scripts: &[&str]) {
    edit_with(repo, "GIT_EDITOR", scripts);
}

/// Runs the product at a terminal until it prints `last`, and returns the screen.
#[track_caller]
fn typed(repo: &Sandbox, arguments: &[&str], last: &str, status: i32) -> String {
    let mut command = repo.command(BINARY);
    command.args(arguments).env("NO_COLOR", "1");
    let mut terminal = Terminal::run(command);
    let screen = terminal.expect(last);
    assert_eq!(terminal.exit_status(), Some(status), "{screen}");
    screen
}

#[test]
fn reword_and_a_chain_of_squashes_each_open_the_editor_once_and_keep_hash_lines() {
    for engine in ENGINES {
        let repo = clean();
        repo.commit("four\n\n#4 is fixed", &[("four", "four\n")]);
        repo.commit("five", &[("five", "five\n")]);
        todo_edits(
            &repo,
            &["1s/pick/reword/; 3,4s/pick/squash/; 5s/pick/fixup/"],
        );
        message_edits(
            &repo,
            &[
                "s/^one$/first/",
                "s/^three$/; three/; s/is fixed/is fixed for good/",
            ],
        );
        typed(&repo, &with(&["-i", "main"], engine), "Done", 0);
        done(&repo, repo.run(&["finish"]), &["first", "two"]);
        assert_eq!(
            message_of(&repo, "HEAD"),
            "two\n\nfour\n\n#4 is fixed for good\n"
        );
        assert_eq!(files_of(&repo, "HEAD"), "five four three two");
    }
}

#[test]
fn a_conflicted_reword_opens_the_editor_for_a_person_and_stops_for_a_script() {
    let repo = conflicting();
    for is_person in [true, false] {
        todo_edits(&repo, &["2s/pick/reword/"]);
        message_edits(&repo, &["1s/two/second/"]);
        typed(&repo, &["-i", "main"], "Next", 1);
        answer(&repo);
        if is_person {
            typed(&repo, &["--continue"], "Done", 0);
            assert_eq!(repo.subjects("main..feature"), ["one", "second", "three"]);
            repo.run(&["undo"]).ok();
        } else {
            repo.run(&["--continue"]).ok().state("applied");
            assert!(!repo.exists("../GIT_EDITOR.1"));
        }
    }
}

#[test]
fn an_editor_that_fails_or_leaves_nothing_stops_the_run_and_amend_tries_again() {
    for scripts in [&[][..], &["d"]] {
        let repo = clean();
        todo_edits(&repo, &["2s/pick/reword/"]);
        message_edits(&repo, scripts);
        assert!(typed(&repo, &["-i", "main"], "Next", 1).contains("amend -e"));
        repo.refused("usage", &["amend", "-e"]);
        message_edits(&repo, &["1s/two/second/"]);
        typed(&repo, &["amend", "-e"], "Next", 0);
        done(
            &repo,
            repo.run(&["--continue"]),
            &["one", "second", "three"],
        );
    }
}

#[test]
fn the_todo_has_short_shas_and_marks_and_a_refused_one_opens_again() {
    let repo = conflicting();
    let short = repo.git(&["rev-parse", "--short", "HEAD~"]);
    todo_edits(
        &repo,
        &["2d", &format!("s/^pick .* three$/drop {short}\\\n&/")],
    );
    typed(&repo, &["-i", "main"], "Done", 0);
    let first = repo.read("../GIT_SEQUENCE_EDITOR.1");
    assert_eq!(
        first.lines().nth(1).unwrap(),
        format!("pick {short} two  # will conflict in shared")
    );
    assert_eq!(first.matches("conflict").count(), 1);
    assert!(
        repo.read("../GIT_SEQUENCE_EDITOR.2")
            .starts_with("# Refused (dropped_commits)")
    );
    assert_eq!(repo.subjects("main..feature"), ["one", "three"]);
}

#[test]
fn a_todo_that_is_emptied_or_left_unchanged_gives_up() {
    for (scripts, last) in [(&["d"][..], "empty"), (&["2d", ""], "--todo")] {
        let repo = clean();
        let before = repo.snapshot();
        todo_edits(&repo, scripts);
        typed(&repo, &["-i", "main"], last, 3);
        assert_eq!(repo.snapshot(), before);
        assert!(!repo.exists(format!("../GIT_SEQUENCE_EDITOR.{}", scripts.len() + 1)));
    }
}

#[test]
fn edit_todo_checks_the_steps_that_are_left() {
    let repo = conflicting();
    repo.run(&["main", "--edit", "HEAD~2"]).ok();
    repo.refused("usage", &["--edit-todo"]);
    todo_edits(&repo, &["1s/pick/pock/", "s/^pock/drop/"]);
    typed(&repo, &["--edit-todo"], "Next", 0);
    assert!(
        repo.read("../GIT_SEQUENCE_EDITOR.1")
            .contains("two  # will conflict in shared")
    );
    done(&repo, repo.run(&["--continue"]), &["one", "three"]);
}

#[test]
fn resolve_edit_stages_what_the_editor_leaves_unless_that_has_markers() {
    let repo = conflicting();
    repo.run(&["main"]).state("conflicted");
    repo.refused("usage", &["resolve", "shared", "--edit"]);
    message_edits(&repo, &["1d", "/^[<=>]/d"]);
    typed(&repo, &["resolve", ".", "--edit"], "markers", 3);
    typed(&repo, &["resolve", "shared", "--edit"], "Next", 0);
    assert_eq!(repo.show(":shared"), "main\nfeature\n");
}

#[test]
fn a_stop_shows_its_conflict_only_where_that_fits_the_screen() {
    let repo = conflicting();
    repo.set_env("LINES", "24");
    repo.set_env("COLUMNS", "80");
    let screen = typed(&repo, &["main"], "upstream so far did here", 1);
    assert!(screen.lines().count() < 24, "{screen}");
    assert!(
        screen.contains("your commit (replaying)") && screen.contains("+feature"),
        "{screen}"
    );
    repo.run(&["--abort"]).ok();
    repo.set_env("LINES", "12");
    assert!(!typed(&repo, &["main"], "rebase-safe conflicts", 1).contains("+feature"));
}
