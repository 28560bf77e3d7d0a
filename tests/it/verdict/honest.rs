//! Honest rewrites with no journal, which must raise no alarm beyond what they plainly are.

use super::{fates, findings, lines};
use crate::{
    rebase::fixtures::{clean, conflicting, on_main},
    support::{EPOCH, Reply, Sandbox},
};

/// Each commit reworks the one before, and two cancel out.
fn reworked() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("base", &[("f", &lines(&[]))]);
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit("Draft", &[("f", &lines(&[(5, "draft one\ndraft two")]))]);
    repo.commit("Rework", &[("f", &lines(&[(15, "final")]))]);
    repo.commit("Trace", &[("trace", "trace\n")]);
    repo.git(&["rm", "-q", "trace"]);
    repo.commit("Untrace", &[]);
    repo.commit("Other", &[("other", "other\n")]);
    on_main(&repo, "upstream", &[("f", &lines(&[(1, "main")]))]);
    repo
}

fn verify_squash(repo: &Sandbox) -> Reply {
    repo.run(&[
        "verify",
        "feature",
        "HEAD",
        "--base",
        "main",
        "--allow=folded_commit",
        "--allow=author_changed",
    ])
}

#[test]
fn a_squash_is_only_a_fold() {
    for parts in [
        &["feature"][..],
        &["feature~1", "feature"],
        &["feature~3", "feature"],
    ] {
        let repo = reworked();
        repo.git(&["checkout", "-q", "--detach", "main"]);
        for (number, part) in parts.iter().enumerate() {
            let from = number
                .checked_sub(1)
                .map_or("main~1", |before| parts[before]);
            repo.script(&format!(
                "git diff {from} {part} | git apply --index; git commit -qm 'Squashed {number}'"
            ));
        }
        let verdict = repo.run(&["verify", "feature", "HEAD", "--base", "main"]);
        let is_expected = |code: &String| {
            ["folded_commit", "author_changed", "message_changed"].contains(&&**code)
        };
        assert!(
            verdict
                .each("/verdict/findings", "code")
                .iter()
                .all(is_expected),
            "{parts:?}: {:?}",
            findings(&verdict)
        );
    }
}

#[test]
fn a_squash_with_a_conflict_or_over_a_merge_is_only_a_fold() {
    for before in [
        "true",
        "git merge -q main || true; safe resolve shared --take both; safe proceed",
    ] {
        let repo = conflicting();
        repo.script(&format!(
            "{before}; git checkout -q --detach main
            git merge -q --squash feature || safe resolve shared --take both; git commit -qm Squashed"
        ));
        verify_squash(&repo).ok();
    }
}

#[test]
fn a_squash_that_lacks_a_commit_has_lost_it() {
    let repo = clean();
    repo.script(
        "git checkout -q --detach main; git merge -q --squash feature; git rm -qf two; git commit \
         -qm Squashed",
    );
    assert_eq!(
        findings(&verify_squash(&repo)),
        ["lost_commit two", "branch_change"]
    );
}

#[test]
fn gits_own_autosquash_between_equal_subjects_is_no_finding() {
    let repo = clean();
    repo.commit("two", &[("again", "again\n")]);
    repo.commit("fixup! two", &[("two", "mended\n")]);
    repo.script("git tag old; git rebase -qi --autosquash main");
    repo.run(&["verify", "old", "--base", "main"]).ok();
}

#[test]
fn a_reworded_and_conflicted_commit_among_others_of_its_second_is_the_same_commit() {
    let repo = conflicting();
    repo.set_env("GIT_AUTHOR_DATE", format!("@{EPOCH} +0000"));
    repo.script(
        "git rebase -q main~1 --exec 'git commit -q --amend --no-edit --reset-author'; git tag old
        git rebase main || true; echo other >shared; git add shared; git commit -qm Reworded; git rebase --continue",
    );
    let verdict = repo.run(&["verify", "old", "--base", "main"]);
    assert_eq!(
        findings(&verdict),
        ["message_changed two"],
        "{:?}",
        fates(&verdict)
    );
}
