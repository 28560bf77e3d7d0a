//! Commits at a conflict.

use super::{fails, guarded, succeeds};
use crate::rebase::fixtures::*;

const ANSWER: &str = "echo both >shared; git add shared";

#[test]
fn an_amend_at_a_conflict_is_refused_however_it_is_spelled_and_whoever_began() {
    for begin in [
        "git rebase main",
        "git rebase --no-verify --apply main",
        "git rebase-safe main",
    ] {
        let repo = guarded(conflicting());
        repo.sh(&format!("{begin}; {ANSWER}"));
        let before = repo.snapshot();
        for options in ["--no-edit", "-m folded", "--no-verify -a -m folded"] {
            let said = fails(&repo, &format!("git commit --amend {options}"));
            assert!(
                said.contains("git rebase --continue")
                    && said.contains("REBASE_SAFE_ALLOW=folded_commit"),
                "{said}"
            );
            assert_eq!(repo.snapshot(), before);
        }
        assert!(succeeds(&repo, "git rebase --continue").contains("Verdict: ok"));
        done(&repo, repo.run(&["finish"]), &["one", "two", "three"]);
    }
}

#[test]
fn only_its_own_code_overrides_a_refusal() {
    let repo = guarded(conflicting());
    repo.sh(&format!("git rebase main; {ANSWER}"));
    fails(
        &repo,
        "REBASE_SAFE_ALLOW=markers,nonsense git commit --amend --no-edit",
    );
    succeeds(
        &repo,
        "REBASE_SAFE_ALLOW=folded_commit git commit --amend --no-edit",
    );
    assert_eq!(files_of(&repo, "HEAD"), "one shared");
    assert!(succeeds(&repo, "git rebase --continue").contains("folded_commit"));
}

#[test]
fn markers_are_refused_in_every_operation() {
    for (begin, commit) in [
        ("rebase main", "rebase --continue"),
        ("rebase --apply main", "rebase --continue"),
        ("merge main", "commit --no-verify -m merged"),
        ("cherry-pick main", "cherry-pick --continue"),
    ] {
        let repo = guarded(conflicting());
        repo.sh(&format!("git {begin}; git add -A"));
        let head = repo.rev("HEAD");
        assert!(
            fails(&repo, &format!("git {commit}")).contains("shared (line 1"),
            "{begin}"
        );
        assert_eq!(repo.rev("HEAD"), head);
        succeeds(&repo, &format!("REBASE_SAFE_ALLOW=markers git {commit}"));
        assert!(repo.show("HEAD:shared").contains("<<<<<<<"));
    }
}

#[test]
fn the_right_amends_and_other_moves_of_head_pass() {
    let repo = guarded(conflicting());
    // At an edit, at a conflicted fixup, and of a commit that holds the answer already.
    by_hand(&repo, "edit {one}\nfixup {two}\npick {three}\n");
    succeeds(
        &repo,
        &format!(
            "git commit --amend -m first; ! git rebase --continue; {ANSWER}; git rebase \
             --continue; git rebase-safe undo"
        ),
    );
    succeeds(
        &repo,
        &format!(
            "! git rebase main; {ANSWER}; git commit -C REBASE_HEAD; git commit --amend \
             --no-edit; git rebase --abort"
        ),
    );
    // The branch's only commit has the same parent as HEAD, just as an amend would.
    succeeds(
        &repo,
        "git switch -qc lone main~; echo mine >shared; git commit -qam lone; ! git rebase \
         main; git rebase --abort",
    );
    succeeds(
        &repo,
        "! git rebase main; git reset -q --hard lone; git rebase --abort",
    );
    // Outside a conflict, markers are the user's own business.
    succeeds(
        &repo,
        "printf '<<<<<<< a\\n=======\\n>>>>>>> b\\n' >doc; git add doc; git commit --amend \
         --no-edit",
    );
}

#[test]
fn a_linked_worktree_is_guarded_while_the_main_one_goes_on() {
    let repo = guarded(conflicting());
    repo.script("git switch -q main; git worktree add -q ../linked feature");
    let linked = repo.at("../linked");
    linked.sh(&format!("git rebase main; {ANSWER}"));
    succeeds(&repo, "git commit --allow-empty -m meanwhile");
    fails(&linked, "git commit --amend --no-edit");
    succeeds(&linked, "git rebase --abort");
    succeeds(&repo, "git commit --allow-empty -m after");
    assert!(!repo.exists(".git/hooks/reference-transaction"));
}
