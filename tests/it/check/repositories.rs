//! Scratch worktrees of repositories that are not plain.

use super::{broken, check, check_with, fill, project};
use crate::support::Sandbox;

#[track_caller]
fn finds_what_broke(repo: &Sandbox) {
    repo.run(&["start", "main"]).ok();
    let before = repo.snapshot();
    let reply = check(repo, &[]);
    assert_eq!(
        reply.each("/commits", "result"),
        ["passed", "failed", "passed", "failed"]
    );
    assert_eq!(broken(&reply), ["Use the library"]);
    check_with(
        repo,
        "test -z \"$(git status --porcelain)\" && git merge-base main HEAD",
        &[],
    )
    .ok();
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn sha256_and_where_git_has_it_reftable() {
    let has_reftable = Sandbox::without_repository().git_version() >= (2, 45);
    let options = ["--object-format=sha256", "--ref-format=reftable"];
    finds_what_broke(&fill(Sandbox::init(
        &options[..1 + usize::from(has_reftable)],
    )));
}

#[test]
fn a_worktree_of_a_bare_partial_clone() {
    let origin = project();
    origin.script(
        "git config uploadpack.allowFilter true
        git clone -q --bare --filter=blob:none file://$PWD '../a bare.git'
        git -C '../a bare.git' worktree add -q ../linked feature",
    );
    finds_what_broke(&origin.at("../linked"));
}

#[test]
fn a_setting_that_names_the_users_worktree_does_not_lead_there() {
    let repo = project();
    repo.script(
        "git config extensions.worktreeConfig true; git config core.worktree $PWD; git \
         config core.splitIndex true",
    );
    finds_what_broke(&repo);
    check_with(&repo, "git rm -qrf .", &[]).ok();
    assert!(repo.exists("first"));
}

#[test]
fn a_sparse_checkout_is_as_sparse_there_and_has_results_of_its_own() {
    let repo = project();
    repo.commit("Folders", &[("near/a", "a\n"), ("far/b", "b\n")]);
    repo.commit("More", &[("near/a", "aa\n"), ("far/b", "bb\n")]);
    let command = "test -e near/a && test ! -e far && test -z \"$(git status --porcelain)\"";
    repo.git(&["sparse-checkout", "set", "--sparse-index", "near"]);
    check_with(&repo, command, &["HEAD~2", "--jobs", "1"]).ok();
    assert!(repo.exists("near/a") && !repo.exists("far"));
    repo.git(&["sparse-checkout", "disable"]);
    assert_eq!(
        check_with(&repo, command, &["HEAD~2"]).each("/commits", "result"),
        ["failed"; 2]
    );
}

/// Each commit of `feature` has in `want` what the file of its nested submodule holds. The remotes
/// of the submodules are gone.
fn with_submodules() -> Sandbox {
    let repo = Sandbox::new();
    repo.script(
        "git init -q ../inner; (cd ../inner; echo 0 >file; git add -A; git commit -qm Zero)
        git init -q ../outer; (cd ../outer; git submodule -q add ../inner; git commit -qm Inner)
        git commit -q --allow-empty -m Begin; git checkout -qb feature
        git submodule -q add ../outer 'the sub'; git submodule -q update --init --recursive
        for n in 1 2; do
            (cd 'the sub/inner'; echo $n >file; git commit -qam $n)
            git -C 'the sub' commit -qam $n
            echo $n >want; git add -A; git commit -qm $n
        done
        rm -rf ../inner ../outer",
    );
    repo
}

#[test]
fn submodules_come_from_the_users_copies_at_each_commits_version() {
    let repo = with_submodules();
    repo.script(
        "git rm -qf 'the sub'; git commit -qm Gone; git revert --no-edit HEAD; git \
         submodule -q update --recursive",
    );
    let settings = || repo.sh("find .git -name config -exec cat {} +").stdout;
    let before = (repo.snapshot(), settings());
    let command = "if test -s .gitmodules; then cd 'the sub/inner' && cmp file ../../want && \
        mkdir junk && echo x >>file; else test ! -e 'the sub'; fi";
    let more = [
        "main",
        "--jobs",
        "1",
        "--setup",
        "git submodule update --recursive",
    ];
    check_with(&repo, command, &more).ok();
    assert!((repo.snapshot(), settings()) == before);
}

#[test]
fn a_submodule_that_the_user_lacks_is_empty_and_a_commit_that_it_lacks_is_named() {
    let repo = with_submodules();
    repo.script("git clone -q . ../clone");
    let clone = repo.at("../clone");
    clone.script("git config 'submodule.the sub.url' ../repo/'the sub'");
    check_with(&clone, "rmdir 'the sub'", &["HEAD~2"]).ok();
    clone.git(&["submodule", "-q", "update"]);
    check_with(&clone, "rmdir 'the sub'", &["HEAD~2"]).exits(1);

    let absent = format!("160000,{},the sub", repo.rev("main"));
    repo.git(&["update-index", "--cacheinfo", &absent]);
    repo.git(&["commit", "-qm", "Absent"]);
    let reply = check_with(&repo, "true", &["HEAD~1"]).failed("git_failed");
    assert!(
        reply["error"]["message"]
            .as_str()
            .unwrap()
            .contains("The submodule the sub")
    );
}

#[test]
#[ignore = "needs git-lfs"]
fn files_in_git_lfs_have_their_content() {
    let repo = Sandbox::new();
    repo.script("git lfs install; git lfs track '*.bin'; git add -A; git commit -qm Begin");
    for text in ["one\n", "two\n"] {
        repo.commit("Change", &[("big.bin", text), ("want", text)]);
    }
    assert!(
        repo.show("HEAD:big.bin")
            .starts_with("version https://git-lfs")
    );
    check_with(&repo, "cmp big.bin want", &["HEAD~2", "--jobs", "1"]).ok();

    // A pointer in the place of the content would be a false alarm.
    repo.script("rm -r .git/lfs/objects; safe check --clean");
    check_with(&repo, "cmp big.bin want", &["HEAD~2"]).failed("git_failed");
}
