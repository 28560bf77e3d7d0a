//! After an everyday detour, the printed steps still lead to the history that was meant.

use super::fixtures::*;
use crate::support::Sandbox;

const ALL: [&str; 3] = ["one", "two", "three"];

/// The commit that conflicts also adds a file.
fn answered() -> Sandbox {
    let repo = clean();
    repo.commit("four", &[("shared", "feature\n"), ("four", "four\n")]);
    on_main(&repo, "disagree", &[("shared", "main\n")]);
    repo.run(&["start", "main"]).state("conflicted");
    answer(&repo);
    repo
}

#[test]
fn an_answer_that_was_unstaged_is_staged_again_and_not_skipped() {
    for detour in [
        "git reset -q",
        "git stash -q && git stash pop -q && git reset -q four",
    ] {
        let repo = answered();
        assert!(repo.sh(detour).status.success());
        let refusal = repo.refused("empty_commit", &["proceed"]);
        assert_eq!(
            refusal.next(),
            repo.run(&["status"]).state("emptied").next()
        );
        follow(&repo, &refusal);
        assert_eq!(
            [repo.show("feature:shared"), repo.show("feature:four")],
            ["main\nfeature\n", "four\n"]
        );
    }
}

#[test]
fn a_commit_that_was_reset_away_is_applied_anew_and_not_skipped() {
    let repo = answered();
    repo.git(&["reset", "-q", "--hard"]);
    follow(&repo, &repo.run(&["status"]).state("emptied"));
    answer(&repo);
    done(
        &repo,
        repo.run(&["proceed"]),
        &["one", "two", "three", "four"],
    );
    assert_eq!(files_of(&repo, "feature"), "four shared");
}

#[test]
fn advice_to_stash_begins_with_a_copy_of_what_a_stash_would_alter() {
    let repo = clean();
    strip_notebooks(&repo);
    on_main(
        &repo,
        "notes",
        &[
            ("-a.nb", "cell\n"),
            ("plain", "plain\n"),
            ("ends", "a\nb\n"),
        ],
    );
    repo.write(".git/info/attributes", "*.nb filter=strip\nends text\n");
    repo.run(&["start", "main", "--break-first"])
        .state("paused");
    let edits = [
        ("-a.nb", "new cell\noutput: 42\n"),
        ("plain", "edited\n"),
        ("ends", "a\r\nc\n"),
    ];
    for (path, content) in edits {
        repo.write(path, content);
    }
    repo.write("ends.orig", "already here\n");
    follow(&repo, &repo.refused("unstaged_changes", &["proceed"]));
    assert_eq!(repo.subjects("main..feature"), ALL);
    repo.git(&["stash", "pop"]);
    assert_eq!(
        ["-a.nb.orig", "plain", "ends.orig.orig"].map(|path| repo.read(path)),
        edits.map(|(_, content)| content)
    );
    assert_eq!(
        repo.git(&["ls-files", "--others"]),
        "-a.nb.orig\nends.orig\nends.orig.orig"
    );
    assert_eq!(repo.read("ends.orig"), "already here\n");
}

#[test]
fn what_a_check_reformats_is_amended_in() {
    let repo = clean();
    follow(
        &repo,
        &repo
            .run(&["start", "main", "--check-command", "echo ONE >one"])
            .state("check_failed"),
    );
    assert_eq!(repo.subjects("main..feature"), ALL);
    assert_eq!(
        (repo.show("feature~2:one"), repo.rev("feature~3")),
        ("ONE\n".into(), repo.rev("main"))
    );
}

#[test]
fn a_hook_that_refuses_a_message_in_silence_is_suspected() {
    let repo = clean();
    repo.write_script(".git/hooks/commit-msg", "! grep -q WIP \"$1\"");
    let stopped = repo
        .run(&["start", "main", "--reword", "feature=WIP"])
        .exits(1);
    assert!(
        stopped["git_said"].to_string().contains("hook")
            && stopped["guidance"].to_string().contains("amend -m")
    );
    repo.run(&["amend", "-m", "Finished"]).ok();
    done(&repo, repo.run(&["proceed"]), &["one", "two", "Finished"]);
}

#[test]
fn a_todo_that_was_printed_into_a_file_can_be_set() {
    let repo = clean();
    repo.run(&["start", "main", "--edit", "feature~2"])
        .state("applied");
    assert!(
        repo.sh("git-rebase-safe todo | sed '1s/^pick/drop/' >../steps")
            .status
            .success()
    );
    repo.run(&["todo", "--set", "../steps"]).ok();
    done(&repo, repo.run(&["proceed"]), &["one", "three"]);
}

#[test]
fn the_callers_folder_outlives_a_checkout_of_the_base() {
    let repo = clean();
    repo.commit("four", &[("folder/four", "four\n")]);
    let output = repo.sh(
        "cd folder && git-rebase-safe start main --no-in-memory && test -f four && \
         git-rebase-safe undo",
    );
    assert!(output.status.success(), "{output:?}");

    let output = repo.sh("mkdir gone && cd gone && rmdir ../gone && git-rebase-safe status");
    assert!(
        String::from_utf8_lossy(&output.stderr).contains("The current folder has been deleted"),
        "{output:?}"
    );
}
