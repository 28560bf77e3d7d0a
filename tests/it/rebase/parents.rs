//! Branches below and above the one that is rebased.

use super::fixtures::*;
use crate::support::Sandbox;

#[test]
fn the_onto_proposal_does_not_bring_back_what_the_parent_removed() {
    for expire in ["true", "git reflog expire --expire=all --all"] {
        let repo = Sandbox::new();
        repo.commit("base", &[("core", "1\n")]);
        repo.git(&["checkout", "-qb", "bottom"]);
        repo.commit("bottom one", &[("core", "2\n")]);
        repo.commit("bottom two", &[("core", "3\n")]);
        repo.git(&["checkout", "-qb", "middle"]);
        repo.commit("middle one", &[("middle", "1\n")]);
        repo.commit(
            "middle two",
            &[("middle", "1\n2\n"), ("secret", "hunter2\n")],
        );
        repo.git(&["checkout", "-qb", "feature"]);
        repo.commit("top", &[("top", "top\n")]);
        repo.script(&format!(
            "git checkout -q main; git merge -q --squash bottom; git commit -qm 'Bottom (#1)'
            git checkout -q middle; git rm -q secret; git commit -q --amend --no-edit; safe start bottom --onto main
            git checkout -q feature; {expire}"
        ));
        follow(&repo, &repo.run(&["preflight", "middle"]));
        assert_eq!(repo.subjects("middle..feature"), ["top"]);
        assert!(!repo.exists("secret"));
    }
}

#[test]
fn a_commit_that_a_run_dropped_from_the_parent_is_noticed_without_a_conflict() {
    let repo = clean();
    repo.script(
        "git branch parent feature~1; git checkout -q parent; safe start HEAD~2 --drop HEAD; git \
         checkout -q feature",
    );
    follow(&repo, &repo.run(&["preflight", "parent"]));
    assert_eq!(repo.subjects("main..feature"), ["one", "three"]);
}

#[test]
fn a_branch_with_commits_of_its_own_on_a_rewritten_one_is_named() {
    let repo = clean();
    repo.script(
        "git checkout -qb child feature~1; git commit -q --allow-empty -m child; git branch \
         unrelated main~1; git checkout -q feature",
    );
    assert_eq!(
        repo.run(&["preflight", "feature~1", "--reword", "feature=New"])["refs"],
        serde_json::json!([])
    );
    let ended = repo.run(&["start", "main", "--update-refs"]).ok();
    assert_eq!(
        (ended.each("/refs", "ref"), ended.each("/refs", "fate")),
        (vec!["refs/heads/child".into()], vec!["left_behind".into()])
    );
    assert!(warning(&ended, "branch_left_behind").contains("child"));
}
