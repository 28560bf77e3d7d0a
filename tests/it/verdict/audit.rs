//! `verify`: the verdict on a rewrite that has no journal, or has not ended.

use super::*;

/// `diverged`, rebased by plain git alone.
fn rebased(options: &str) -> Sandbox {
    let repo = diverged();
    repo.sh(&format!("git rebase {options} main"));
    repo.write("f", answer(&[]));
    sh(&repo, "git add f && git rebase --continue");
    repo
}

fn verify(repo: &Sandbox) -> Reply {
    repo.run(&["verify", "old", "--base", "main"])
}

#[test]
fn an_honest_rewrite_is_ok_by_its_tips_by_the_reflog_and_in_a_bare_repository() {
    let repo = rebased("");
    sh(&repo, "git clone -q --bare . ../bare.git");
    let before = repo.snapshot();
    let bare = repo
        .at("../bare.git")
        .run(&["verify", "old", "feature", "--base", "main"]);
    for reply in [verify(&repo), repo.run(&["verify"]), bare] {
        assert_found(&reply, &[]);
        assert_eq!(fates(&reply), ["kept", "changed", "kept"]);
    }
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn the_reflog_gives_the_last_rebase_whatever_was_committed_since() {
    let repo = diverged();
    repo.refused("nothing_to_verify", &["verify"]);
    sh(&repo, "git rebase main; git rebase --skip");
    repo.commit("Later", &[("later", "later\n")]);
    assert_found(
        &repo.run(&["verify"]),
        &["lost_commit Second", "branch_change"],
    );
    assert_found(&repo.run(&["verify", "--allow", "lost_commit"]), &[]);
}

#[test]
fn bad_arguments_are_named() {
    let repo = diverged();
    repo.refused("usage", &["verify", "old"]);
    repo.refused("usage", &["verify", "--base", "main"]);
    repo.refused("unknown_revision", &["verify", "nowhere", "--base", "main"]);
}

#[test]
fn an_onto_rebase_needs_its_old_base() {
    let repo = diverged();
    repo.git(&["rebase", "--onto", "main", "old~"]);
    assert_found(
        &verify(&repo),
        &["lost_commit First", "lost_commit Second", "branch_change"],
    );
    assert_found(
        &repo.run(&["verify", "old", "--base", "main", "--old-base", "old~"]),
        &[],
    );
    assert_found(&repo.run(&["verify", "--old-base", "old~"]), &[]);
}

#[test]
fn a_rewritten_base_is_found_although_the_base_has_advanced() {
    let repo = diverged();
    sh(
        &repo,
        "git switch -q --detach main && echo slipped >>g && git commit -qa --amend --no-edit && \
         git cherry-pick old~2",
    );
    sh(
        &repo,
        "git branch -f main $(git commit-tree -p main -m Later main^{tree})",
    );
    assert_eq!(
        findings(&repo.run(&["verify", "old~2", "--base", "main"]))[0],
        "base_rewritten Upstream"
    );
}

#[test]
fn commits_with_reset_dates_are_still_paired() {
    let repo = rebased("--reset-author-date");
    assert_found(
        &verify(&repo),
        &[
            "author_changed First",
            "author_changed Second",
            "author_changed Third",
        ],
    );
    assert_found(
        &repo.run(&[
            "verify",
            "old",
            "--base",
            "main",
            "--allow",
            "author_changed",
        ]),
        &[],
    );
}

#[test]
fn commits_that_share_author_date_and_subject_are_paired_by_content() {
    let repo = diverged();
    sh(&repo, "git reset -q --hard main~");
    for name in ["a", "b", "c"] {
        sh(
            &repo,
            &format!("echo {name} >{name} && git add . && git commit -qm wip --date=@1700000000"),
        );
    }
    sh(
        &repo,
        "git tag -f old && git reset -q --hard main && git cherry-pick old && git cherry-pick \
         old~2",
    );
    assert_eq!(fates(&verify(&repo)), ["kept", "lost", "kept"]);
}

#[test]
fn a_split_is_ok_when_its_pieces_add_up() {
    for (second_piece, expected) in [
        ("b c", &[][..]),
        ("b", &["reverted_change Whole", "branch_change"]),
    ] {
        let repo = diverged();
        repo.git(&["reset", "-q", "--hard", "main"]);
        repo.commit("Whole", &[("a", "a\n"), ("b", "b\n"), ("c", "c\n")]);
        sh(
            &repo,
            "git tag -f old && git reset -q HEAD^ && git add a && git commit -qm One",
        );
        sh(
            &repo,
            &format!("git add {second_piece} && git commit -qm Two"),
        );
        let reply = verify(&repo);
        assert_found(&reply, expected);
        assert_eq!(fates(&reply), ["split"]);
    }
}

#[test]
fn subjects_explain_their_folds_and_nothing_else_does() {
    let repo = diverged();
    repo.commit("fixup! First", &[("first", "fixed\n")]);
    repo.commit("squash! Third\n\nMore words.", &[("third", "more\n")]);
    repo.commit("amend! Second\n\nSecond, reworded", &[]);
    sh(&repo, "git tag -f old && git rebase -i --autosquash main~");
    let reply = verify(&repo);
    assert_found(&reply, &[]);
    assert_eq!(
        fates(&reply),
        [
            "changed", "changed", "changed", "folded", "folded", "folded"
        ]
    );

    sh(
        &repo,
        "git tag -f old && git reset -q --soft HEAD^ && git commit -q --amend --no-edit",
    );
    let reply = verify(&repo);
    assert_found(&reply, &["folded_commit Third"]);
    assert_eq!(reply["verdict"]["tree_identical"], true);
}

#[test]
fn a_fixup_that_was_dropped_is_lost() {
    let repo = diverged();
    repo.commit("fixup! Third", &[("third", "fixed\n")]);
    sh(&repo, "git tag -f old && git reset -q --hard HEAD^");
    assert_found(
        &verify(&repo),
        &["lost_commit fixup! Third", "branch_change"],
    );
}

#[test]
fn a_commit_is_upstream_only_when_the_base_really_has_it() {
    for (content, fate) in [("first\n", "upstream"), ("  first\n", "lost")] {
        let repo = diverged();
        sh(&repo, "git tag -f old old~2 && git switch -q main");
        repo.commit("First", &[("first", content)]);
        assert_eq!(fates(&verify(&repo)), [fate]);
    }
}

#[test]
fn a_run_is_audited_as_far_as_it_has_come() {
    for plan in [&[][..], &["--fixup", "old~=old~2"]] {
        let repo = diverged();
        start_to_conflict(&repo, plan);
        let reply = repo.run(&["verify"]);
        assert_found(&reply, &[]);
        assert_eq!(fates(&reply), ["kept", "pending", "pending"]);
    }
    let repo = diverged();
    start_to_conflict(&repo, &["--edit", "old"]);
    sh(
        &repo,
        "git checkout --theirs f && git add f && git rebase --continue",
    );
    assert_found(&repo.run(&["verify"]), &["reverted_change Second"]);
}

#[test]
fn the_manuals_pre_push_hook_stops_only_a_damaging_force_push() {
    let manual = include_str!("../../../docs/verdict.md");
    let hook = manual
        .split_once("#!/bin/sh\n")
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0;
    let repo = diverged();
    repo.write_script(".git/hooks/pre-push", hook);
    sh(
        &repo,
        "git init -q --bare ../origin.git && git remote add origin ../origin.git",
    );
    sh(
        &repo,
        "git push -q origin main feature feature:gone && git push -q origin :gone && git remote \
         set-head origin main",
    );

    sh(&repo, "git rebase main; git rebase --skip");
    let refused = repo.sh("git push --force origin feature 2>&1");
    assert!(
        !refused.status.success()
            && String::from_utf8_lossy(&refused.stdout).contains("lost_commit")
    );
    assert_eq!(repo.rev("origin/feature"), repo.rev("old"));

    repo.git(&["reset", "-q", "--hard", "old"]);
    start_to_conflict(&repo, &[]);
    resolve_and_proceed(&repo).ok();
    sh(&repo, "git push --force origin feature");
    repo.commit("More", &[("more", "more\n")]);
    sh(&repo, "git push origin feature");
    sh(
        &repo,
        "git reset -q --hard HEAD^ && ! git push --force origin feature",
    );
    sh(&repo, "ALLOW=lost_commit git push --force origin feature");
}
