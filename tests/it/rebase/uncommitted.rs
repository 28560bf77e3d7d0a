//! Work that was never committed.

use super::fixtures::*;
use crate::support::Sandbox;

/// Only a commit in the middle tracks `.env` and `build`, which are now the user's own and ignored.
fn with_ignored_files() -> Sandbox {
    let repo = conflicting();
    repo.commit("track", &[(".env", "tracked\n"), ("build", "a file\n")]);
    repo.git(&["rm", "-q", ".env", "build"]);
    repo.commit("untrack", &[(".gitignore", ".env\nbuild\n")]);
    repo.write(".env", "secret\n");
    repo.write("build/deep/output", "built\n");
    repo
}

#[test]
fn ignored_files_in_the_way_come_back_however_the_run_ends() {
    let endings = [
        "git rebase-safe proceed",
        "git rebase --continue",
        "git rebase-safe abort",
        "git rebase-safe skip",
    ];
    for (ending, engine) in endings.into_iter().zip(ENGINES.into_iter().cycle().skip(1)) {
        let repo = with_ignored_files();
        assert_eq!(
            repo.run(&["preflight", "main"])["collisions"],
            serde_json::json!([".env", "build"])
        );
        assert_eq!(
            repo.run(&with(&["start", "main"], engine))
                .exits(1)
                .each("/set_aside", "restored"),
            ["false"; 2]
        );
        assert_eq!(repo.run(&["todo"])["todo"].as_array().unwrap().len(), 3);
        answer(&repo);
        assert!(repo.sh(ending).status.success());
        assert_eq!(
            (repo.read(".env"), repo.read("build/deep/output")),
            ("secret\n".into(), "built\n".into()),
            "{ending}"
        );
    }
}

#[test]
fn after_a_plain_abort_status_names_them_and_finish_returns_them() {
    let repo = with_ignored_files();
    repo.run(&["start", "main"]).exits(1);
    repo.git(&["rebase", "--abort"]);
    let status = repo.run(&["status"]).state("idle");
    assert_eq!(status.each("/set_aside", "path"), [".env", "build"]);
    follow(&repo, &status);
    assert_eq!(repo.read(".env"), "secret\n");
    assert!(repo.run(&["status"]).next().is_empty());
}

#[test]
fn a_file_whose_path_became_tracked_is_kept_where_the_report_says() {
    let repo = clean();
    repo.write("upstream", "mine\n");
    let reply = done(
        &repo,
        repo.run(&["start", "main"]),
        &["one", "two", "three"],
    );
    assert_eq!(
        (
            repo.read("upstream"),
            repo.read(reply["set_aside"][0]["saved_at"].as_str().unwrap())
        ),
        ("upstream\n".into(), "mine\n".into())
    );
    repo.run(&["undo"]).ok();
    assert_eq!(repo.read("upstream"), "mine\n");
}

#[test]
fn abort_and_skip_save_what_they_destroy() {
    for verb in ["abort", "skip"] {
        let repo = conflicting();
        repo.run(&["start", "main"]);
        repo.write("shared", "half an answer\n");
        repo.write("one", "edited\n");
        repo.write("new", "staged\n");
        repo.git(&["add", "new"]);
        repo.write("new", "and changed\n");
        let saved = repo.run(&[verb]).ok().state("idle")["saved"]
            .as_str()
            .unwrap()
            .to_owned();
        repo.git(&["reflog", "expire", "--expire=now", "--all"]);
        repo.git(&["gc", "-q", "--prune=now"]);
        let kept =
            [":shared", ":one", ":new", "^2:new"].map(|path| repo.show(&format!("{saved}{path}")));
        assert_eq!(
            kept,
            ["half an answer\n", "edited\n", "and changed\n", "staged\n"]
        );
        assert_eq!(
            (
                repo.git(&["status", "--porcelain"]),
                repo.git(&["stash", "list"])
            ),
            ("".into(), "".into())
        );
    }
}

fn dirty() -> Sandbox {
    let repo = conflicting();
    repo.write("one", "staged\n");
    repo.git(&["add", "one"]);
    repo.write("one", "unstaged\n");
    repo
}

#[test]
fn an_autostash_comes_back_with_its_index() {
    for ending in ["proceed", "abort"] {
        let repo = dirty();
        follow(
            &repo,
            &repo.refused(
                "dirty_worktree",
                &["start", "main", "--allow", "dirty_worktree"],
            ),
        );
        answer(&repo);
        repo.run(&[ending]).ok().state("idle");
        assert_eq!(
            (
                repo.show(":one"),
                repo.read("one"),
                repo.git(&["stash", "list"])
            ),
            ("staged\n".into(), "unstaged\n".into(), "".into())
        );
    }
}

#[test]
fn plain_git_returns_the_autostash_too() {
    for ending in ["--continue", "--abort"] {
        let repo = dirty();
        repo.run(&["start", "main", "--autostash"]).exits(1);
        answer(&repo);
        repo.git(&["rebase", ending]);
        repo.run(&["finish"]).ok();
        assert_eq!(repo.read("one"), "unstaged\n");
    }
}

#[test]
fn an_autostash_that_conflicts_needs_attention_and_undo_leads_home() {
    let repo = clean();
    on_main(&repo, "changed", &[("shared", "main\n")]);
    repo.write("shared", "mine\n");
    let before = repo.rev("HEAD");
    let reply = repo
        .run(&["start", "main", "--autostash"])
        .exits(1)
        .state("conflicted");
    assert!(reply.warns("autostash_conflict"));
    repo.run(&["undo"]).ok().state("idle");
    assert_eq!(
        (repo.rev("HEAD"), repo.read("shared")),
        (before, "mine\n".into())
    );
}

#[test]
fn an_autostash_keeps_a_file_that_git_was_told_to_forget() {
    for (is_ignored, last_verb) in [(false, "proceed"), (true, "proceed"), (true, "abort")] {
        let repo = conflicting();
        repo.git(&["rm", "-q", "--cached", "one"]);
        repo.write("one", "mine\n");
        repo.write(".git/info/exclude", if is_ignored { "one\n" } else { "" });
        repo.run(&["start", "main", "--autostash"])
            .state("conflicted");
        answer(&repo);
        assert!(
            !repo
                .run(&[last_verb])
                .ok()
                .state("idle")
                .warns("file_not_restored")
        );
        assert_eq!(
            (repo.read("one"), repo.git(&["ls-files", "one"])),
            ("mine\n".into(), String::new())
        );
    }
}

#[test]
fn an_autostash_keeps_a_folder_that_took_a_files_place() {
    let repo = clean();
    assert!(
        repo.sh("rm one && mkdir one && echo mine >one/inside")
            .status
            .success()
    );
    repo.run(&["start", "main", "--autostash"]).ok();
    assert_eq!(repo.read("one/inside"), "mine\n");
}

#[test]
fn a_file_that_was_untracked_at_a_stop_is_saved_before_a_reset() {
    for verb in ["abort", "skip", "back"] {
        let repo = conflicting();
        repo.run(&["start", "main", "--edit", "feature~2"])
            .state("applied");
        repo.run(&["proceed"]).state("conflicted");
        repo.git(&["rm", "-q", "--cached", "one"]);
        repo.write("one", "mine\n");
        let saved = repo.run(&[verb]).ok()["saved"].as_str().unwrap().to_owned();
        assert_eq!(repo.show(&format!("{saved}:one")), "mine\n", "{verb}");
    }
}

#[test]
fn an_edit_that_git_assumes_away_outlives_every_reset() {
    for last_verb in ["abort", "skip", "back"] {
        let repo = conflicting();
        repo.git(&["update-index", "--assume-unchanged", "one"]);
        repo.write("one", "my own setting\n");
        repo.write("three", "work in progress\n");
        repo.run(&["start", "main", "--autostash", "--edit", "feature~2"])
            .state("applied");
        repo.run(&["abort"]).ok();
        assert_eq!(repo.read("one"), "my own setting\n", "after the autostash");

        repo.git(&["checkout", "-q", "three"]);
        repo.git(&["update-index", "--assume-unchanged", "one"]);
        repo.run(&["start", "main", "--edit", "feature~2"])
            .state("applied");
        repo.run(&["proceed"]).state("conflicted");
        repo.run(&[last_verb]).ok();
        assert_eq!(
            (repo.read("one"), repo.show("HEAD:one")),
            ("my own setting\n".into(), "one\n".into())
        );
    }
}

#[test]
fn a_piece_saves_what_was_staged_in_its_place() {
    let repo = clean();
    repo.run(&["start", "main", "--edit", "feature"])
        .state("applied");
    repo.run(&["split"]).ok();
    assert!(
        repo.sh("echo only staged >three && git add three && echo three >three")
            .status
            .success()
    );
    let saved = repo.run(&["split", "-m", "All", "--rest"]).ok()["saved"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(repo.show(&format!("{saved}^2:three")), "only staged\n");
}

#[test]
fn a_file_that_was_only_announced_does_not_come_back_staged() {
    for last_verb in ["proceed", "abort"] {
        let repo = conflicting();
        repo.write("draft", "draft\n");
        repo.git(&["add", "--intent-to-add", "draft"]);
        repo.run(&["start", "main", "--autostash"])
            .state("conflicted");
        answer(&repo);
        repo.run(&[last_verb]).ok();
        assert_eq!(
            (
                repo.read("draft"),
                repo.git_bytes(&["status", "--porcelain"])
            ),
            ("draft\n".into(), b" A draft\n".into())
        );
    }
}
