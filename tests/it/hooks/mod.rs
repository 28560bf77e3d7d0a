//! Plain git in a repository that has the hooks of `setup --hooks`.

mod commits;
mod installing;
mod rebases;

use crate::support::Sandbox;

fn guarded(repo: Sandbox) -> Sandbox {
    repo.run(&["setup", "--hooks"]).ok();
    repo
}

/// Runs shell lines, of which the last must fail, and returns what they printed.
#[track_caller]
fn fails(repo: &Sandbox, lines: &str) -> String {
    let output = repo.sh(&format!("exec 2>&1; {lines}"));
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(!output.status.success(), "{lines}: {said}");
    said
}

#[track_caller]
fn succeeds(repo: &Sandbox, lines: &str) -> String {
    let output = repo.sh(&format!("exec 2>&1; set -e; {lines}"));
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{lines}: {said}");
    said
}

/// Gives the repository a remote that has `feature` as it is.
fn with_remote(repo: &Sandbox) {
    repo.script(
        "git init -q --bare ../remote; git remote add origin ../remote; git push -qu origin \
         feature",
    );
}

/// Tries the three accidents on `conflicting()`, each of which must be caught.
#[track_caller]
fn assert_guarded(repo: &Sandbox) {
    with_remote(repo);
    assert!(
        fails(
            repo,
            "git rebase main; git commit -a --amend --no-verify -m x"
        )
        .contains("cannot_amend")
    );
    assert!(fails(repo, "git add shared; git rebase --continue").contains("(markers)"));
    assert!(succeeds(repo, "git rebase --skip").contains("Verdict: not ok"));
    assert!(fails(repo, "git push --force origin feature").contains("lost_commit"));
}
