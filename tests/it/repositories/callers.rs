//! Calls from a subfolder, from inside a hook, and with the repository named by the environment.

use super::{
    diverge,
    kinds::linked,
    scenario::{ORDINARY, Scenario},
    shell,
};
use crate::support::Sandbox;

/// The worktree, with the variables that git gives a `post-commit` hook there.
fn as_in_a_hook(repo: &Sandbox) -> Sandbox {
    let hooks = repo.home().join("hooks");
    repo.write_script(hooks.join("post-commit"), "env | grep ^GIT_ >~/variables");
    shell(
        repo,
        "git -c core.hooksPath=~/hooks commit -q --allow-empty -m Probe; git reset -q --soft HEAD^",
    );
    let caller = repo.at(".");
    let variables = repo.read(repo.home().join("variables"));
    assert!(variables.contains("GIT_INDEX_FILE=") && variables.contains("GIT_AUTHOR_NAME="));
    for (name, value) in variables.lines().filter_map(|line| line.split_once('=')) {
        if name != "GIT_CONFIG_PARAMETERS" {
            caller.set_env(name, value);
        }
    }
    caller
}

#[test]
fn from_a_subfolder_with_the_variables_of_a_hook() {
    Scenario {
        caller: |repo| as_in_a_hook(repo).at("near"),
        ..ORDINARY
    }
    .play();
}

#[test]
fn in_a_linked_worktree_with_the_variables_of_a_hook() {
    Scenario {
        enter: linked,
        caller: as_in_a_hook,
        ..ORDINARY
    }
    .play();
}

#[test]
fn with_the_repository_named_only_by_the_environment() {
    let enter = |repo: Sandbox| {
        shell(&repo, "mv .git ../elsewhere");
        repo.set_env("GIT_DIR", "../elsewhere");
        repo.set_env("GIT_WORK_TREE", ".");
        repo
    };
    Scenario { enter, ..ORDINARY }.play();
}

#[test]
fn a_post_commit_hook_can_rebase_the_commit_just_made() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    repo.write_script(
        ".git/hooks/post-commit",
        r#"rm "$0"; git rebase-safe start main --json >~/report"#,
    );
    repo.commit("Latest", &[("latest", "latest\n")]);
    assert!(
        repo.read(repo.home().join("report"))
            .contains(r#""ok":true"#)
    );
    assert_eq!(
        repo.subjects("feature"),
        ["Base", "Upstream", "Mine", "Latest"]
    );
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_hook_of_one_repository_can_rebase_another() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    shell(&repo, "git init -q --bare --template= ../server.git");
    repo.write_script(
        "../server.git/hooks/post-receive",
        "git rebase-safe -C ../repo start main",
    );
    repo.git(&["push", "-q", "../server.git", "main"]);
    assert_eq!(repo.subjects("feature"), ["Base", "Upstream", "Mine"]);
    assert_eq!(
        repo.at("../server.git")
            .git(&["for-each-ref", "--format=%(refname)"]),
        "refs/heads/main"
    );
}

#[test]
fn a_hook_that_our_own_run_starts_can_read_but_not_drive() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    let calls = "git rebase-safe status --json >~/status; git rebase-safe abort --json >~/abort";
    repo.write_script(".git/hooks/post-commit", calls);
    repo.run(&["start", "main"]).ok().state("idle");
    assert!(
        repo.read(repo.home().join("status"))
            .contains(r#""state":"running""#)
    );
    assert!(
        repo.read(repo.home().join("abort"))
            .contains(r#""code":"busy""#)
    );
}

#[test]
fn a_run_goes_on_when_the_callers_folder_is_not_in_the_base() {
    for engine in [&[][..], &["--no-in-memory"]] {
        let repo = Sandbox::new();
        diverge(&repo, "new/folder/mine");
        repo.at("new/folder")
            .run(&[&["start", "main"], engine].concat())
            .ok()
            .state("idle");
        assert_eq!(repo.subjects("feature"), ["Base", "Upstream", "Mine"]);
    }
}
