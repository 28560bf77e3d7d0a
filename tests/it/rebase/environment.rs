//! Places where a rebase cannot work, and surroundings that must not matter.

use super::fixtures::*;
use crate::support::Sandbox;

#[test]
fn no_repository_and_a_bare_one_are_named() {
    Sandbox::without_repository()
        .run(&["status"])
        .failed("not_a_repository")
        .exits(4);
    clean()
        .run(&["-C", "nowhere", "status"])
        .failed("not_a_repository");
    let bare = Sandbox::init(&["--bare"])
        .run(&["start", "main"])
        .failed("not_a_repository")
        .exits(4);
    assert!(bare["error"]["message"].as_str().unwrap().contains("bare"));
}

#[test]
fn an_unborn_branch_is_idle_and_has_nothing_to_rebase() {
    let repo = Sandbox::new();
    assert!(repo.run(&["status"]).ok().state("idle")["head"].is_null());
    repo.refused("empty_range", &["start", "main"]);
}

#[test]
fn a_detached_head_is_rebased_and_undone() {
    let repo = conflicting();
    let start = repo.rev("HEAD");
    repo.git(&["checkout", "-q", "--detach"]);
    assert!(repo.run(&["start", "main"]).exits(1)["branch"].is_null());
    answer(&repo);
    repo.run(&["proceed"]).ok().state("idle");
    assert_eq!(
        (repo.subjects("main.."), repo.rev("feature")),
        (
            ["one", "two", "three"].map(String::from).into(),
            start.clone()
        )
    );
    repo.run(&["undo"]).ok();
    assert_eq!(
        (repo.rev("HEAD"), repo.read("shared")),
        (start, "feature\n".into())
    );
}

#[test]
fn a_revision_that_names_no_commit_is_never_an_option() {
    let repo = clean();
    for revision in [
        "nowhere",
        "--exec=touch x",
        "HEAD:one",
        "main@{upstream}",
        "main\nfeature",
        "",
    ] {
        repo.refused("unknown_revision", &["start", "--", revision])
            .exits(2);
    }
}

#[test]
#[cfg_attr(windows, ignore = "a script cannot stand in for git")]
fn a_missing_or_old_git_is_named() {
    let repo = clean();
    repo.write_script("../old/git", "echo git version 2.38.1");
    for (folder, code) in [("../old", "git_too_old"), ("../none", "git_failed")] {
        repo.set_env("PATH", repo.dir.join(folder));
        assert!(
            repo.run(&["status"]).failed(code).exits(4)["error"]["message"]
                .as_str()
                .unwrap()
                .contains("2.39")
        );
    }
}

#[test]
fn no_editor_is_ever_started() {
    let repo = conflicting();
    repo.write_script("../editor", "touch \"$HOME/edited\"; exit 1");
    for variable in [
        "GIT_EDITOR",
        "GIT_SEQUENCE_EDITOR",
        "EDITOR",
        "VISUAL",
        "GIT_PAGER",
    ] {
        repo.set_env(variable, repo.dir.join("../editor"));
    }
    let todo = todo_file(&repo, "reword {one}\nsquash {two}\nsquash {three}\n");
    repo.run(&["start", "main", "--todo", &todo, "--no-in-memory"])
        .ok()
        .state("applied");
    repo.run(&["proceed"]).exits(1);
    answer(&repo);
    done(&repo, repo.run(&["proceed"]), &["one"]);
    assert!(!repo.home().join("edited").exists());
}
