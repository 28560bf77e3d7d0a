//! Hooks, signatures and `Change-Id` under a direct rewrite.

use super::fixtures::*;

#[test]
fn only_the_hooks_that_need_no_checkout_run() {
    let repo = three_commits();
    for hook in [
        "pre-rebase",
        "pre-commit",
        "prepare-commit-msg",
        "commit-msg",
        "post-commit",
        "post-checkout",
        "post-rewrite",
    ] {
        repo.write_script(
            format!(".git/hooks/{hook}"),
            &format!("echo {hook} >>../ran; cat >../{hook}"),
        );
    }
    let ran = |call: &[&str]| {
        repo.write("../ran", "");
        lands(&repo, call).ok();
        Vec::from_iter(repo.read("../ran").lines().map(str::to_owned))
    };
    let old = repo.rev("HEAD");
    assert_eq!(
        ran(&["reword", "HEAD", "-m", "New"]),
        ["commit-msg", "pre-rebase", "post-rewrite"]
    );
    assert_eq!(
        repo.read("../post-rewrite"),
        format!("{old} {}\n", repo.rev("HEAD"))
    );
    replace(&repo, "a.txt", "One 2", "One fixed");
    assert_eq!(ran(&["absorb"]), ["pre-rebase", "post-rewrite"]);
    replace(&repo, "a.txt", "Two 2", "Two fixed");
    assert_eq!(ran(&["absorb", "--fixups"]), ["commit-msg"]);
}

#[test]
fn a_hook_can_refuse_or_add_to_a_message() {
    let repo = three_commits();
    repo.write_script(
        ".git/hooks/commit-msg",
        r#"grep -q TICKET "$1" && printf '\nChecked: yes\n' >>"$1""#,
    );
    repo.refused(
        "git_failed",
        &["split", "HEAD", "--piece", "a.txt=No ticket"],
    );
    assert!(
        lands(&repo, &["reword", "HEAD~1", "-m", "TICKET"])
            .ok()
            .warns("hook_changed")
    );
    assert_eq!(
        repo.git(&["log", "-1", "--format=%B", "HEAD~1"]),
        "TICKET\n\nChecked: yes"
    );
    repo.write_script(".git/hooks/pre-rebase", "false");
    repo.refused("git_failed", &["reword", "HEAD", "-m", "TICKET"]);
}

#[test]
fn what_a_hook_stages_meanwhile_is_not_overwritten() {
    let repo = three_commits();
    replace(&repo, "a.txt", "One 2", "One fixed");
    repo.write_script(".git/hooks/pre-rebase", "git add a.txt");
    let tip = repo.rev("HEAD");
    repo.run(&["absorb"]).failed("dirty_worktree");
    assert_eq!(
        (repo.rev("HEAD"), short_status(&repo)),
        (tip, "M  a.txt".into())
    );
}

#[test]
fn the_verdict_notices_if_the_sum_is_not_what_it_was() {
    let repo = three_commits();
    replace(&repo, "a.txt", "One 2", "One fixed");
    // The branch has moved when this empties the index of the file.
    let hook =
        "test $1 = committed && grep -q ' refs/heads/feature' && git rm -q --cached -f a.txt; true";
    repo.write_script(".git/hooks/reference-transaction", hook);
    let reply = repo.run(&["absorb"]).exits(1).state("unverified");
    assert_eq!(reply["verdict"]["sum_identical"], false);
    assert_eq!(
        reply["verdict"]["findings"][0]["paths"],
        serde_json::json!(["a.txt"])
    );
}

#[test]
fn every_new_commit_is_signed_or_none_is_made() {
    let repo = three_commits();
    repo.script(
        "ssh-keygen -q -t ed25519 -N '' -f ../key; git config gpg.format ssh
        git config commit.gpgSign true; git config user.signingKey $PWD/../missing",
    );
    repo.refused("git_failed", &["reword", "HEAD~1", "-m", "New"]);
    repo.script("git config user.signingKey $PWD/../key");
    lands(&repo, &["split", "HEAD~1", "--piece", "a.txt=A"]).ok();
    let signed = ["HEAD~3", "HEAD~2", "HEAD~1", "HEAD"].map(|revision| {
        repo.git(&["cat-file", "commit", revision])
            .contains("gpgsig")
    });
    assert_eq!(signed, [false, true, true, true]);
}

#[test]
fn a_change_id_stays_with_exactly_one_piece() {
    const TRAILER: &str = "Change-Id: I0123456789";
    let copied = format!("--piece=b=B\n\n{TRAILER}");
    for (pieces, heir) in [
        (&["--piece=a=A"][..], "Both"),
        (&["--piece=a=A", "--piece=b=B"], "A"),
        (&["--piece=a=A", &copied], "B"),
        (&[&copied], "Both"),
        (&["--piece=a=A", "--uncommit"], "A"),
    ] {
        let repo = branch_on(&[]);
        repo.commit(&format!("Both\n\n{TRAILER}"), &[("a", "a\n"), ("b", "b\n")]);
        repo.script(r"git reset -q $(git cat-file commit HEAD | sed '/^committer/a change-id zzzz' | git hash-object -t commit -w --stdin)");
        lands(&repo, &[&["split", "HEAD"], pieces].concat()).ok();
        assert_eq!(repo.git(&["log", "--format=%s", "--grep", TRAILER]), heir);
        for commit in repo.git(&["rev-list", "main.."]).lines() {
            let raw = repo.git(&["cat-file", "commit", commit]);
            assert_eq!(
                raw.contains("change-id zzzz"),
                raw.contains(TRAILER),
                "{raw}"
            );
        }
    }
}
