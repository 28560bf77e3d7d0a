//! What a scratch worktree holds, and that the user's own is left alone.

use std::fs;

use super::{SUITE, check, check_with, logged, places, project, rebased};
use crate::support::Sandbox;

fn git_files(repo: &Sandbox) -> Vec<u8> {
    repo.sh("find .git -type f -exec cksum {} + | sort").stdout
}

#[test]
fn neither_the_users_files_nor_their_repository_is_written() {
    let repo = rebased();
    repo.script("echo staged >>first; git add first; echo unstaged >>green; echo r >red");
    for hook in [
        "post-checkout",
        "post-index-change",
        "reference-transaction",
    ] {
        repo.write_script(format!(".git/hooks/{hook}"), "echo $0 >>~/hooks");
    }
    let before = (repo.snapshot(), git_files(&repo));
    // As in a hook, the environment names the user's repository.
    let inside = repo.at(".");
    inside.set_env("GIT_DIR", repo.dir.join(".git"));
    inside.set_env("GIT_INDEX_FILE", repo.dir.join(".git/index"));
    let reply = check(&inside, &[]);
    assert_eq!(
        reply.each("/commits", "result"),
        ["passed", "failed", "passed", "failed"]
    );
    assert!(logged(&repo, "hooks").is_empty());
    check_with(&inside, "git rm -qrf .", &[]).ok();
    assert!((repo.snapshot(), git_files(&repo)) == before);
    assert!(
        places(&repo)
            .iter()
            .all(|place| !place.starts_with(&repo.dir))
    );
}

#[test]
fn ignored_files_and_those_of_the_setup_stay_and_all_else_is_put_back() {
    let repo = project();
    let setup = "echo once >>~/setups; mkdir deps; touch deps/one 'odd [name]* '";
    let command = r#"set -e; test -e deps/one; test -e 'odd [name]* '; mkdir junk; touch junk/x
        git diff-index --quiet HEAD; echo x >>first; rm library; git rm -q --cached .gitignore
        echo x >>built; wc -l <built >>~/builds"#;
    for more in [&[][..], &["--no-cache"]] {
        check_with(
            &repo,
            command,
            &[&["--jobs", "1", "--setup", setup], more].concat(),
        )
        .ok();
    }
    assert_eq!(logged(&repo, "setups").len(), 1);
    assert_eq!(logged(&repo, "builds").last().unwrap().trim(), "8");
}

#[test]
fn a_setup_may_leave_more_files_than_a_command_line_holds() {
    let repo = project();
    repo.git(&["config", "core.longPaths", "true"]);
    let setup = "seq -f kept-%0100g 300 | xargs touch";
    let command = "set -e; test $(ls | grep -c kept) = 300; test -z \"$(ls | grep junk)\"
        seq -f junk-%0100g 300 | xargs touch";
    check_with(&repo, command, &["HEAD~2", "--jobs", "1", "--setup", setup]).ok();
}

#[test]
fn a_folder_that_is_no_longer_tracked_keeps_only_what_the_setup_left_there() {
    let repo = Sandbox::new();
    repo.commit("Base", &[]);
    repo.commit("Early", &[("one", "1\n")]);
    repo.commit("Middle", &[("two", "2\n")]);
    repo.commit("Late", &[("lib/source", "source\n")]);
    let command = "set -e; test -e lib/made; test ! -e lib/junk; test ! -e lib/deep
        mkdir lib/deep; touch lib/junk lib/deep/junk";
    let more = ["HEAD~3", "--jobs", "1", "--setup", "touch lib/made"];
    let reply = check_with(&repo, command, &more);
    assert_eq!(reply.each("/commits", "result"), ["passed"; 3]);
}

#[test]
fn a_file_that_changes_never_keeps_both_its_size_and_its_second() {
    let repo = Sandbox::new();
    for version in 0..5 {
        repo.commit("Change", &[("file", &format!("{version}\n"))]);
    }
    let command = "date -r file +%s >>~/times; git diff-index --quiet HEAD";
    check_with(&repo, command, &["HEAD~4", "--jobs", "1"]).ok();
    let mut times = logged(&repo, "times");
    times.dedup();
    assert_eq!(times.len(), 4);
}

#[test]
fn a_setup_that_fails_ends_the_call_and_is_tried_again() {
    let repo = project();
    let more = ["--setup", "echo no network; test -e ~/well"];
    let reply = check(&repo, &more).failed("command_failed");
    assert_eq!(reply["error"]["output"], "no network\n");
    assert!(logged(&repo, "runs").is_empty());
    repo.write("../well", "");
    assert_eq!(check(&repo, &more)["first_failed"]["subject"], "Always red");
}

#[test]
#[cfg_attr(windows, ignore = "a command cannot remove the folder that it runs in")]
fn a_worktree_that_is_wrecked_is_made_anew() {
    let repo = project();
    for wreck in [
        "touch $(git rev-parse --git-path index.lock)",
        "echo junk >$(git rev-parse --git-path index)",
        "rm .git; git init -q",
        "rm -rf $PWD",
    ] {
        let command = format!(
            "test -e first && test -e built && git rev-parse -q --verify main && {{ {wreck}; }}"
        );
        check_with(
            &repo,
            &command,
            &["HEAD~2", "--jobs", "1", "--setup", "touch built"],
        )
        .ok();
    }
}

#[test]
fn git_does_not_know_of_them_and_clean_removes_them_with_the_results() {
    let repo = rebased();
    repo.git(&["config", "rebaseSafe.checkDir", "~/elsewhere"]);
    let folder = check(&repo, &[])["folder"].as_str().unwrap().to_owned();
    assert!(folder.starts_with(repo.home().join("elsewhere").to_str().unwrap()));
    assert_eq!(repo.git(&["worktree", "list"]).lines().count(), 1);
    let used = places(&repo);

    // What the worktrees have checked out is pruned under them.
    repo.script(
        "safe backups --prune now; git checkout -q main; git branch -qD feature; rm .git/ORIG_HEAD
        git reflog expire --expire=now --all; git gc -q --prune=now; git fsck",
    );
    check(&repo, &["HEAD~1"]).ok();

    repo.run(&["check", "--clean"]).ok();
    assert!(!repo.exists(&folder) && used.iter().all(|place| !place.exists()));
    assert_eq!(
        check(&repo, &["HEAD~1"]).each("/commits", "cached"),
        ["false"]
    );
}

#[test]
fn a_copy_of_the_repository_has_worktrees_of_its_own() {
    let repo = project();
    check(&repo, &["HEAD~1"]).ok();
    repo.script("cp -R . ../copy");
    let (copy, first) = (repo.at("../copy"), places(&repo));
    fs::remove_dir_all(&repo.dir).unwrap();
    check(&copy, &["HEAD~1"]).ok();
    assert_ne!(places(&copy), first);
}

#[test]
fn a_command_never_comes_from_a_tracked_file() {
    let repo = project();
    repo.git(&["config", "include.path", "../shared.gitconfig"]);
    repo.git(&[
        "config",
        "--file",
        "shared.gitconfig",
        "rebaseSafe.checkCommand",
        SUITE,
    ]);
    repo.run(&["check", "HEAD~1"]).ok();
    assert_eq!(logged(&repo, "runs").len(), 1);

    repo.git(&[
        "config",
        "--file",
        "shared.gitconfig",
        "rebaseSafe.checkSetup",
        "touch ~/runs",
    ]);
    repo.commit("Share it", &[]);
    let refusal = repo.refused("usage", &["check"]);
    assert!(
        refusal["error"]["message"]
            .as_str()
            .unwrap()
            .contains("shared.gitconfig")
    );
    check(&repo.at("folder"), &[]).failed("usage");
    assert!(!repo.exists("../runs"));
}
