//! Commits that the base has, or only seems to have.

use super::fixtures::*;
use crate::support::Sandbox;

#[test]
fn a_commit_that_the_base_took_is_left_out_even_if_it_has_changed_there_since() {
    for evolved in [false, true] {
        let repo = clean();
        on_main(&repo, "picked", &[("two", "two\n")]);
        if evolved {
            on_main(&repo, "improved", &[("two", "better\n")]);
        }
        assert_eq!(
            repo.run(&["preflight", "main"])
                .each("/already_upstream", "subject"),
            ["two"]
        );
        let reply = done(&repo, repo.run(&["start", "main"]), &["one", "three"]);
        assert_eq!(
            reply.each("/verdict/commits", "fate"),
            ["kept", "upstream", "kept"]
        );
    }
}

#[test]
fn a_commit_that_the_base_took_and_reverted_is_replayed() {
    let repo = clean();
    on_main(&repo, "picked", &[("two", "two\n")]);
    repo.git(&["checkout", "-q", "main"]);
    repo.git(&["revert", "--no-edit", "HEAD"]);
    repo.git(&["checkout", "-q", "feature"]);
    done(
        &repo,
        repo.run(&["start", "main"]),
        &["one", "two", "three"],
    );
}

#[test]
fn a_commit_that_differs_only_in_indentation_is_not_upstream() {
    let repo = clean();
    on_main(&repo, "indented", &[("two", "    two\n")]);
    assert_eq!(
        repo.run(&["start", "main"]).exits(1).state("conflicted")["replaying"]["subject"],
        "two"
    );
}

#[test]
fn no_commit_is_dropped_by_fork_point() {
    let repo = Sandbox::new();
    repo.commit("base", &[("base", "base\n")]);
    repo.commit("mine", &[("mine", "mine\n")]);
    repo.git(&["checkout", "-qb", "feature", "--track", "main"]);
    repo.git(&["branch", "-f", "main", "main~1"]);
    on_main(&repo, "upstream", &[("upstream", "upstream\n")]);
    repo.git(&["config", "rebase.forkPoint", "true"]);
    done(&repo, repo.run(&["start"]), &["mine"]);
}

/// `feature` stands on `parent`, whose two commits change the same line.
fn stacked_on_a_parent() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("base", &[("shared", "base\n")]);
    repo.git(&["checkout", "-qb", "parent"]);
    repo.commit("first try", &[("shared", "first\n")]);
    repo.commit("second try", &[("shared", "second\n")]);
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit("own", &[("own", "own\n")]);
    repo
}

#[test]
fn a_squash_merged_parent_gets_the_onto_call_proposed() {
    let repo = stacked_on_a_parent();
    on_main(&repo, "the parent, squashed", &[("shared", "second\n")]);
    let plan = repo.run(&["preflight", "main"]).ok();
    assert_eq!(
        plan.next(),
        [format!(
            "git rebase-safe start {} --onto main",
            repo.rev("parent")
        )]
    );
    follow(&repo, &repo.run(&["start", "main"]).exits(1));
    let reply = done(&repo, repo.run(&["finish"]), &["own"]);
    assert_eq!(reply.each("/verdict/commits", "subject"), ["own"]);
}

#[test]
fn so_does_one_that_gained_a_commit_first_while_its_branch_or_its_subjects_tell() {
    for (commit, keeps_branch, is_proposed) in [
        ("-m Squashed", true, true),
        ("--no-edit", false, true),
        (
            "-m Squashed -m \"$(git log --format='* %s' main..parent)\"",
            false,
            true,
        ),
        ("-m Squashed", false, false),
    ] {
        let repo = stacked_on_a_parent();
        let fork = repo.rev("parent");
        repo.git(&["checkout", "-q", "parent"]);
        repo.commit("review fix", &[("shared", "reviewed\n")]);
        let script = format!(
            "git checkout -q main && git merge -q --squash parent && git commit -q {commit}"
        );
        assert!(repo.sh(&script).status.success());
        repo.git(&["checkout", "-q", "feature"]);
        (!keeps_branch).then(|| repo.git(&["branch", "-qD", "parent"]));
        let plan = repo.run(&["preflight", "main"]).ok();
        assert_eq!(
            plan.next() == [format!("git rebase-safe start {fork} --onto main")],
            is_proposed,
            "{commit}"
        );
        if is_proposed {
            follow(&repo, &plan);
            done(&repo, repo.run(&["finish"]), &["own"]);
            assert_eq!(repo.read("shared"), "reviewed\n");
        }
    }
}

#[test]
fn a_rewritten_parent_gets_the_onto_call_proposed() {
    let repo = stacked_on_a_parent();
    repo.git(&["checkout", "-qB", "main", "parent"]);
    repo.write("shared", "third\n");
    repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    repo.git(&["checkout", "-q", "feature"]);
    follow(&repo, &repo.run(&["preflight", "main"]).ok());
    done(&repo, repo.run(&["finish"]), &["own"]);
    assert_eq!(repo.read("shared"), "third\n");
}

#[test]
fn an_ordinary_conflict_gets_no_proposal() {
    assert!(
        !conflicting()
            .run(&["preflight", "main"])
            .warns("rewritten_parent")
    );
}

#[test]
fn a_commit_that_was_amended_here_is_no_rewritten_parent() {
    let repo = Sandbox::new();
    repo.commit("base", &[("base", "base\n")]);
    repo.commit("pushed", &[("shared", "pushed\n")]);
    repo.git(&["checkout", "-qb", "feature"]);
    repo.write("shared", "amended\n");
    repo.set_env(
        "GIT_COMMITTER_DATE",
        format!("@{} +0000", crate::support::EPOCH + 1),
    );
    repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    repo.commit("own", &[("own", "own\n")]);
    let stopped = repo.run(&["start", "main"]).state("conflicted");
    assert!(!stopped.warns("rewritten_parent"));
    assert_eq!(stopped.next(), ["git rebase-safe conflicts"]);
}

/// `main` has dropped the commit that `feature` began on.
fn on_a_removed_commit() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("base", &[("base", "base\n")]);
    repo.commit("secret", &[("secret", "secret\n")]);
    repo.git(&["checkout", "-qb", "feature", "--track", "main"]);
    repo.commit("own", &[("own", "own\n")]);
    repo.git(&["branch", "-f", "main", "main~1"]);
    on_main(&repo, "upstream", &[("upstream", "upstream\n")]);
    repo
}

#[test]
fn a_commit_that_the_base_removed_is_named_with_the_call_that_leaves_it_out() {
    let repo = on_a_removed_commit();
    let plan = repo.run(&["preflight"]).ok();
    let warning = plan["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|warning| warning["code"] == "removed_upstream");
    let call = warning.unwrap()["message"]
        .as_str()
        .unwrap()
        .rsplit(": ")
        .next()
        .unwrap();
    assert!(
        !done(
            &repo,
            repo.run(&call.split(' ').collect::<Vec<_>>()),
            &["own"]
        )
        .warns("removed_upstream")
    );
    assert!(
        !clean()
            .run(&["preflight", "main"])
            .warns("removed_upstream")
    );
}

#[test]
fn what_plain_git_dropped_by_fork_point_is_a_finding_with_a_way_to_accept_it() {
    let repo = on_a_removed_commit();
    repo.git(&["rebase", "-q"]);
    let audit = repo.run(&["verify"]).exits(1);
    assert_eq!(
        audit["verdict"]["findings"][0]["commit"]["subject"],
        "secret"
    );
    assert!(repo.sh(&audit.next()[0]).status.success());
}
