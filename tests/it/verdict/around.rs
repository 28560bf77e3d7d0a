//! The verdict holds when somebody goes around the product with plain git.

use super::*;

fn at_conflict() -> Sandbox {
    let repo = diverged();
    start_to_conflict(&repo, &[]);
    repo
}

#[test]
fn an_honest_run_completed_with_plain_git_is_ok() {
    let repo = at_conflict();
    repo.write("f", answer(&[]));
    let finished = finish_with_git(&repo).state("idle");
    assert_found(&finished, &[]);
    assert_eq!(fates(&finished), ["kept", "changed", "kept"]);
    assert_eq!(
        finished["verdict"]["commits"][2]["new"][0],
        repo.rev("HEAD")
    );
    assert_eq!(finished["verdict"]["tree_identical"], false);
    assert!(finished.warns("discarded"));
    assert_eq!(repo.run(&["finish"]).ok()["verdict"], finished["verdict"]);
}

#[test]
fn the_verdict_is_taken_where_the_run_ended_whatever_was_committed_since() {
    let repo = at_conflict();
    repo.write("f", answer(&[]));
    sh(&repo, "git add f && git rebase --continue");
    let (end, later) = (
        repo.rev("HEAD"),
        repo.commit("Later", &[("f", "anything\n")]),
    );
    let finished = repo.run(&["finish"]).ok();
    assert_eq!(
        (
            finished["verdict"]["refs"][0]["after"].as_str(),
            repo.rev("HEAD")
        ),
        (Some(&*end), later)
    );
}

#[test]
fn finish_refuses_a_run_under_way_and_closes_one_that_git_aborted() {
    let repo = at_conflict();
    repo.refused("in_progress", &["finish"]);
    repo.git(&["rebase", "--abort"]);
    assert!(repo.run(&["finish"]).ok().state("idle")["verdict"].is_null());
    diverged().refused("nothing_in_progress", &["finish"]);
}

#[test]
fn an_amend_at_a_conflict_is_a_folded_commit() {
    for resolution in [
        answer(&[]),
        answer(&[(10, "typed anew"), (18, "and this too")]),
    ] {
        let repo = at_conflict();
        repo.write("f", resolution);
        sh(&repo, "git commit -qa --amend --no-edit");
        let finished = finish_with_git(&repo).state("unverified");
        assert_eq!(findings(&finished)[0], "folded_commit Second");
        assert_eq!(fates(&finished), ["changed", "folded", "kept"]);
        repo.refused("unverified_run", &["start", "main"]);
    }
}

#[test]
fn an_amend_at_the_first_step_is_a_rewritten_base() {
    let repo = diverged();
    start_to_conflict(&repo, &["--drop", "old~2"]);
    repo.write("f", answer(&[]));
    sh(&repo, "git commit -qa --amend --no-edit");
    assert_found(
        &finish_with_git(&repo),
        &["folded_commit Second", "base_rewritten Upstream"],
    );
    assert_found(
        &repo.run(&["finish", "--allow", "folded_commit"]),
        &["base_rewritten Upstream"],
    );
}

#[test]
fn a_base_that_advanced_during_the_run_is_fine() {
    let repo = at_conflict();
    sh(
        &repo,
        "git branch -f main $(git commit-tree -p main -m Later main^{tree})",
    );
    assert_found(&resolve_and_proceed(&repo), &[]);
    assert_found(&repo.run(&["verify", "old", "--base", "main"]), &[]);
}

#[test]
fn a_commit_that_vanishes_at_its_conflict_is_lost() {
    for way in [
        "git checkout --ours f",
        "git reset -q --hard",
        "git add f && git stash -q",
    ] {
        let repo = at_conflict();
        sh(&repo, way);
        let finished = finish_with_git(&repo);
        assert_found(&finished, &["lost_commit Second", "branch_change"]);
        assert_eq!(fates(&finished), ["kept", "lost", "kept"], "{way}");
    }
}

#[test]
fn a_fixup_whose_target_git_skipped_is_folded_into_a_stranger() {
    let repo = diverged();
    start_to_conflict(&repo, &["--fixup", "old=old~"]);
    repo.git(&["rebase", "--skip"]);
    assert_found(
        &repo.run(&["finish"]),
        &["lost_commit Second", "folded_commit Third", "branch_change"],
    );
}

#[test]
fn a_fixup_that_git_skipped_at_its_conflict_is_lost() {
    let repo = diverged();
    repo.commit(
        "Fix",
        &[(
            "f",
            &lines(&[(2, "fixed"), (10, "feature"), (18, "feature's own")]),
        )],
    );
    start_to_conflict(&repo, &["--fixup", "HEAD=old", "--edit", "old~"]);
    resolve_and_proceed(&repo).state("applied");
    repo.run(&["proceed"]).state("conflicted");
    repo.git(&["rebase", "--skip"]);
    assert_found(&repo.run(&["finish"]), &["lost_commit Fix"]);
}

#[test]
fn what_was_made_in_a_merge_commit_is_missed() {
    for (option, finding) in [
        ("--allow=merges_in_range", "branch_change"),
        ("", "unexplained_change Merge"),
    ] {
        let repo = diverged();
        sh(
            &repo,
            "git reset -q --hard old~2 && git switch -qc side HEAD^",
        );
        repo.commit("Side", &[("side", "side\n")]);
        sh(
            &repo,
            "git switch -q feature && git merge -q --no-commit side",
        );
        let merge = repo.commit("Merge", &[("g", &lines(&[(5, "only in the merge")]))]);
        let reply = if option.is_empty() {
            repo.git(&["rebase", "--rebase-merges", "main"]);
            repo.run(&["verify", &merge, "--base", "main"])
        } else {
            repo.run(&["start", "main", option])
        };
        assert_eq!(findings(&reply)[0], finding);
        assert!(reply.each("/verdict/findings", "message")[0].contains("only in the merge"));
    }
}

#[test]
fn committed_markers_are_found_even_if_a_later_commit_removes_them() {
    let repo = at_conflict();
    assert_eq!(findings(&finish_with_git(&repo))[0], "markers Second");

    let repo = diverged();
    start_to_conflict(&repo, &["--edit", "old"]);
    sh(&repo, "git add -A && git rebase --continue");
    repo.write("f", answer(&[]));
    assert_found(&finish_with_git(&repo), &["markers Second"]);
}

#[test]
fn taking_a_whole_file_undoes_the_other_sides_clean_change() {
    let repo = at_conflict();
    repo.git(&["checkout", "--theirs", "f"]);
    let finished = finish_with_git(&repo);
    assert_found(&finished, &["reverted_change Second", "branch_change"]);
    assert!(finished.each("/verdict/findings", "message")[0].contains("-main's own"));
    assert_eq!(finished["verdict"]["findings"][0]["paths"][0], "f");
}

#[test]
fn a_file_that_add_all_sweeps_in_is_unexplained() {
    let repo = at_conflict();
    repo.write("f", answer(&[]));
    repo.write("f.orig", "leftover\n");
    let finished = finish_with_git(&repo);
    assert_found(&finished, &["unexplained_change Second", "branch_change"]);
    assert_eq!(finished["verdict"]["findings"][0]["paths"][0], "f.orig");
}

#[test]
fn a_submodule_that_add_all_rewinds_is_a_reverted_change() {
    let repo = Sandbox::new();
    sh(
        &repo,
        "git init -q sub && git -C sub commit -q --allow-empty -m one && git -C sub commit -q \
         --allow-empty -m two",
    );
    sh(&repo, "git -C sub checkout -q main~");
    repo.commit("Base", &[("f", "base\n")]);
    sh(&repo, "git branch feature && git -C sub checkout -q main");
    repo.commit("Upstream", &[("f", "main\n")]);
    sh(
        &repo,
        "git switch -q feature && git -C sub checkout -q main~",
    );
    repo.commit("Own", &[("f", "feature\n")]);
    start_to_conflict(&repo, &[]);
    repo.write("f", "feature\n");
    assert_found(
        &finish_with_git(&repo),
        &["reverted_change Own", "branch_change"],
    );
}

#[test]
fn whitespace_counts_whatever_the_configuration() {
    for damaged in [
        answer(&[(15, "  line 15")]),
        answer(&[(15, "line 15\r")]),
        answer(&[]).trim_end().into(),
    ] {
        let repo = at_conflict();
        sh(
            &repo,
            "git config color.ui always && git config diff.external true",
        );
        repo.write("f", damaged);
        assert_found(
            &finish_with_git(&repo),
            &["unexplained_change Second", "branch_change"],
        );
    }
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks and the executable bit")]
fn what_has_no_lines_counts() {
    for damage in [
        "rm logo",
        "printf 'x\\0z' >logo",
        "chmod -x run",
        "rm empty",
        "ln -sf g link",
    ] {
        let repo = diverged_with("Second", |repo| {
            sh(
                repo,
                "printf 'x\\0y' >logo; echo true >run; chmod +x run; : >empty; ln -s f link",
            );
        });
        start_to_conflict(&repo, &[]);
        repo.write("f", answer(&[]));
        sh(&repo, damage);
        let found = findings(&finish_with_git(&repo));
        assert!(
            found[0].ends_with("_change Second") && found[1..] == ["branch_change"],
            "{damage}: {found:?}"
        );
    }
}

#[test]
fn message_lines_that_git_takes_for_comments_are_missed() {
    let repo = diverged_with("Second\n\n#123 is fixed by this.", |_| {});
    start_to_conflict(&repo, &[]);
    repo.write("f", answer(&[]));
    let finished = finish_with_git(&repo);
    assert_found(&finished, &["message_changed Second"]);
    assert!(finished.each("/verdict/findings", "message")[0].contains("-#123 is fixed"));
}

#[test]
fn a_commit_in_place_of_continue_changes_the_author() {
    let repo = at_conflict();
    repo.write("f", answer(&[]));
    sh(&repo, "git commit -qam Second");
    assert_found(&finish_with_git(&repo), &["author_changed Second"]);
}

#[test]
fn pieces_of_a_split_by_hand_only_warn_of_their_author() {
    let repo = diverged_with("Second", |repo| repo.write("extra", "extra\n"));
    repo.run(&["start", "main~", "--edit", "old~"]).ok();
    sh(
        &repo,
        "git reset -q HEAD^ && git commit -qam One && git add extra && git commit -qm Two",
    );
    let finished = finish_with_git(&repo);
    assert_found(&finished, &[]);
    assert_eq!(fates(&finished), ["kept", "split", "kept"]);
    assert!(finished.warns("author_changed") && finished["verdict"]["tree_identical"] == true);
}

/// Two commits set line 10 in turn, and the plan swaps them. Returns the verdict when both
/// conflicts get `choices`.
fn reorder(choices: [&str; 2], edits_elsewhere: bool) -> Reply {
    let repo = Sandbox::new();
    repo.commit("Base", &[("f", &lines(&[]))]);
    repo.git(&["switch", "-qc", "feature"]);
    repo.commit(
        "Draft",
        &[("f", &lines(&[(10, "draft")])), ("draft", "draft\n")],
    );
    repo.commit(
        "Final",
        &[("f", &lines(&[(10, "final")])), ("final", "final\n")],
    );
    repo.commit("Last", &[("last", "last\n")]);
    let mut stop = repo.run(&["start", "main", "--move", "HEAD~2=HEAD~", "--edit", "HEAD"]);
    for choice in choices {
        stop.state("conflicted");
        repo.run(&["resolve", "f", "--take", choice]).ok();
        stop = repo.run(&["proceed"]);
    }
    if edits_elsewhere {
        repo.write("f", repo.read("f").replace("line 20", "edited"));
        repo.run(&["amend", "--stage-tracked"]).ok();
    }
    repo.run(&["proceed"])
}

#[test]
fn a_bad_resolution_inside_a_reorder_changes_the_branch() {
    for edits_elsewhere in [false, true] {
        assert_found(&reorder(["replaying", "branch"], edits_elsewhere), &[]);
        assert_found(
            &reorder(["replaying", "replaying"], edits_elsewhere),
            &["branch_change Draft"],
        );
    }
}

#[test]
fn a_stacked_branch_that_was_left_behind_is_found_and_can_be_carried_by_hand() {
    let repo = diverged();
    repo.git(&["branch", "stacked", "old~"]);
    start_to_conflict(&repo, &["--update-refs"]);
    repo.write("f", answer(&[]));
    sh(
        &repo,
        "git add f && git rebase --continue && git branch -f stacked old~",
    );
    assert_found(&repo.run(&["finish"]), &["ref_not_moved Second"]);
    repo.git(&["branch", "-f", "stacked", "HEAD~"]);
    assert_found(&repo.run(&["finish"]), &[]);
}

#[test]
fn damage_in_a_chain_of_fixups_that_plain_git_answered_names_the_commit() {
    let repo = diverged();
    start_to_conflict(&repo, &["--fixup", "HEAD=HEAD^"]);
    repo.write("f", answer(&[]).replace("line 5\n", ""));
    assert_found(&finish_with_git(&repo), &["branch_change Second"]);
}
