//! What explains a difference, and where each explanation ends.

use super::*;

fn why(reply: &Reply, place: usize) -> String {
    reply.each("/verdict/commits", "why").remove(place)
}

#[test]
fn an_adaptation_explains_its_own_lines_and_no_later_ones() {
    for slips in [false, true] {
        let repo = diverged();
        start_to_conflict(&repo, &[]);
        repo.write("f", answer(&[(5, "adapted")]));
        repo.run(&["resolve", "f", "--adapt"]).ok();
        if slips {
            repo.write("f", answer(&[(5, "adapted"), (14, "slipped")]));
        }
        let finished = finish_with_git(&repo);
        assert_found(
            &finished,
            if slips {
                &["unexplained_change Second", "branch_change"]
            } else {
                &[]
            },
        );
        assert!(why(&finished, 1).contains("adapted outside the conflicts (+1 -1 in 1 file)"));
        assert!(
            finished
                .each("/verdict/findings", "message")
                .iter()
                .all(|message| !message.contains("+adapted"))
        );
    }
}

#[test]
fn an_edit_explains_that_commit_only() {
    for slips in [false, true] {
        let repo = diverged();
        repo.run(&["start", "main", "--edit", "old~2"])
            .ok()
            .state("applied");
        repo.write("g", lines(&[(1, "edited")]));
        repo.run(&["amend", "--stage-tracked"]).ok();
        repo.run(&["proceed"]).state("conflicted");
        repo.write("f", answer(&[]));
        if slips {
            repo.write("g", lines(&[(1, "edited"), (14, "slipped")]));
        }
        let finished = finish_with_git(&repo);
        assert_found(
            &finished,
            if slips {
                &["unexplained_change Second", "branch_change"]
            } else {
                &[]
            },
        );
        assert_eq!(
            why(&finished, 0),
            "edited at an edit stop (+1 -1 in 1 file)"
        );
        assert!(finished.warns("new_paths"));
    }
}

#[test]
fn an_edit_of_a_conflicted_file_is_explained_when_a_fixup_follows() {
    for with_git in [false, true] {
        let repo = diverged();
        start_to_conflict(&repo, &["--edit", "old~1", "--fixup", "old=old~1"]);
        if !with_git {
            resolve_and_proceed(&repo).state("applied");
        }
        repo.write("f", answer(&[(5, "edited")]));
        repo.git(&["add", "f"]);
        assert_found(
            &if with_git {
                finish_with_git(&repo)
            } else {
                repo.run(&["proceed"])
            },
            &[],
        );
    }
}

#[test]
fn an_edit_that_undoes_upstream_lines_is_explained_and_warned_of() {
    let repo = diverged();
    repo.run(&["start", "main", "--edit", "old~2"]).ok();
    repo.write("f", lines(&[(10, "main")]));
    repo.run(&["amend", "--stage-tracked"]).ok();
    repo.run(&["proceed"]).state("conflicted");
    let ended = resolve_and_proceed(&repo);
    assert_found(&ended, &[]);
    assert!(ended.warns("upstream_undone"));
}

#[test]
fn an_amend_of_the_commit_before_an_edit_is_not_explained_by_it() {
    let repo = diverged();
    repo.run(&["start", "main~", "--edit", "old~"]).ok();
    sh(
        &repo,
        "git reset -q HEAD^ && git commit -qa --amend --no-edit",
    );
    assert_found(&finish_with_git(&repo), &["folded_commit Second"]);
}

#[test]
fn a_commit_made_at_a_break_or_by_exec_is_added_and_one_at_a_conflict_is_a_finding() {
    let repo = diverged();
    let todo = "break\npick old~2\nexec echo made >made && git add made && git commit -qm Made\n\
        pick old~1\npick old\n";
    let todo = ["old~2", "old~1", "old"]
        .iter()
        .fold(todo.to_owned(), |todo, name| {
            todo.replace(name, &repo.rev(name))
        });
    repo.write("../todo", todo);
    repo.run(&["start", "main", "--todo", "../todo"])
        .ok()
        .state("paused");
    repo.commit("By hand", &[("hand", "hand\n")]);
    repo.run(&["proceed"]).state("conflicted");
    repo.write("f", answer(&[]));
    sh(&repo, "git commit -qa -C REBASE_HEAD");
    repo.commit("Unasked", &[("unasked", "unasked\n")]);
    let finished = finish_with_git(&repo);
    assert_found(&finished, &["unexplained_change Unasked", "branch_change"]);
    assert_eq!(
        fates(&finished),
        ["kept", "changed", "kept", "added", "added", "added"]
    );
    assert!(
        why(&finished, 3).starts_with("made at a break")
            && why(&finished, 4).starts_with("made by an exec step")
    );
}

#[test]
fn a_fix_at_a_failed_check_is_explained() {
    let repo = diverged();
    repo.run(&[
        "start",
        "main~",
        "--check-command",
        "! grep -qs third third",
    ])
    .exits(1)
    .state("check_failed");
    repo.write("third", "mended\n");
    repo.run(&["amend", "--stage-tracked"]).ok();
    let ended = repo.run(&["proceed"]);
    assert_found(&ended, &[]);
    assert_eq!(fates(&ended), ["kept", "kept", "changed"]);
}

#[test]
fn drops_skips_folds_and_upstream_commits_each_have_their_fate() {
    let repo = diverged();
    repo.commit("Fourth", &[("fourth", "fourth\n")]);
    repo.commit("fixup! Fourth", &[("fourth", "fourth, fixed\n")]);
    sh(
        &repo,
        "git switch -q main && git cherry-pick old~2 && git switch -q feature",
    );
    start_to_conflict(&repo, &["--drop", "old", "--autosquash"]);
    let ended = repo.run(&["skip"]);
    assert_found(&ended, &[]);
    assert_eq!(
        fates(&ended),
        ["upstream", "dropped", "dropped", "changed", "folded"]
    );
    assert_eq!(why(&ended, 1), "skipped (+2 -2 in 1 file)");
}

#[test]
fn a_drop_explains_no_other_commits_loss() {
    let repo = diverged();
    start_to_conflict(&repo, &["--drop", "old"]);
    repo.git(&["rebase", "--skip"]);
    assert_found(
        &repo.run(&["finish"]),
        &["lost_commit Second", "branch_change"],
    );
}

#[test]
fn a_waiver_at_a_stop_covers_what_was_there_and_nothing_later() {
    for slips in [false, true] {
        let repo = diverged();
        start_to_conflict(&repo, &[]);
        repo.write("f", answer(&[(5, "meant")]));
        repo.run(&["resolve", "f", "--allow", "unexplained_change"])
            .ok();
        if slips {
            repo.write("g", lines(&[(14, "slipped")]));
        }
        let finished = finish_with_git(&repo);
        assert_found(
            &finished,
            if slips {
                &["unexplained_change Second", "branch_change"]
            } else {
                &[]
            },
        );
        assert_eq!(finished["verdict"]["findings"][0]["allowed"], true);
    }
}

#[test]
fn a_waiver_given_to_proceed_does_not_cover_later_damage_to_that_commit() {
    let repo = diverged();
    repo.commit(
        "Fourth",
        &[(
            "f",
            &lines(&[(2, "fourth"), (10, "feature"), (18, "feature's own")]),
        )],
    );
    start_to_conflict(&repo, &["--move", "old=HEAD"]);
    repo.write("f", answer(&[(5, "meant")]));
    repo.git(&["add", "f"]);
    repo.run(&["proceed", "--allow", "unexplained_change"])
        .state("conflicted");
    sh(
        &repo,
        "git reset -q --hard && echo slipped >>g && git commit -qa --amend --no-edit && git \
         rebase --continue",
    );
    assert!(findings(&repo.run(&["finish"])).contains(&"unexplained_change Second".into()));
}

#[test]
fn a_waiver_for_one_commit_leaves_the_others_and_lasts() {
    let repo = diverged();
    start_to_conflict(&repo, &["--fixup", "old=old~"]);
    repo.git(&["rebase", "--skip"]);
    let other = repo.run(&[
        "finish",
        "--allow",
        "lost_commit:old~2",
        "--allow",
        "markers",
    ]);
    assert_found(
        &other,
        &["lost_commit Second", "folded_commit Third", "branch_change"],
    );
    assert_found(
        &repo.run(&["finish", "--allow", "lost_commit:old~1"]),
        &["folded_commit Third"],
    );
    let finished = repo
        .run(&["finish", "--allow", "folded_commit"])
        .ok()
        .state("idle");
    assert_eq!(
        finished.each("/verdict/findings", "allowed"),
        ["true", "true"]
    );
}

#[test]
fn the_text_has_a_line_for_each_commit_that_changed_and_a_waiver_that_works() {
    let repo = diverged();
    start_to_conflict(&repo, &[]);
    sh(
        &repo,
        "git checkout --theirs f && git add f && git rebase --continue",
    );
    let text = repo.text(&["finish"]);
    assert!(
        text.contains("Verdict: not ok") && text.contains("-main's own") && !text.contains("First"),
        "{text}"
    );
    let waiver = text
        .split_whitespace()
        .find(|word| word.starts_with("reverted_change:"))
        .unwrap();
    assert_found(&repo.run(&["finish", "--allow", waiver]), &[]);
    let diff = &repo.run(&["finish", "--include-diff"])["verdict"]["commits"][1]["diff"];
    assert_eq!(diff, "@@ f\n-main's own\n+line 2\n");
}

#[test]
fn an_edit_step_does_not_excuse_a_whole_file_taken_with_plain_git() {
    for side in ["--ours", "--theirs"] {
        let repo = diverged_with("Second", |repo| repo.write("second", "second\n"));
        start_to_conflict(&repo, &["--edit", "old~"]);
        repo.git(&["checkout", "-q", side, "f"]);
        assert_eq!(
            findings(&finish_with_git(&repo))[0],
            "reverted_change Second"
        );
    }
}

#[test]
fn an_edit_step_does_not_excuse_a_piece_of_a_split_that_plain_git_left_behind() {
    for is_complete in [false, true] {
        let repo = diverged();
        repo.commit("Both", &[("p", "p\n"), ("q", "q\n")]);
        repo.run(&["start", "main~", "--edit", "HEAD"])
            .state("applied");
        repo.run(&["split", "-m", "P", "--path", "p"]).ok();
        sh(
            &repo,
            if is_complete {
                "git add q && git commit -q -m Q"
            } else {
                "true"
            },
        );
        sh(&repo, "git rebase --continue");
        let expected: &[&str] = if is_complete {
            &[]
        } else {
            &["reverted_change Both", "branch_change"]
        };
        assert_found(&repo.run(&["finish"]), expected);
    }
}

#[test]
fn a_drop_that_a_resolution_undoes_is_named() {
    for (line, is_back) in [("secret", true), ("line 4", false)] {
        let repo = diverged();
        repo.commit("Debug", &[("g", &lines(&[(4, "secret")]))]);
        repo.commit("Work", &[("g", &lines(&[(3, "work"), (4, "secret")]))]);
        repo.run(&["start", "main~", "--drop", "HEAD~"])
            .state("conflicted");
        repo.write("g", lines(&[(3, "work"), (4, line)]));
        repo.run(&["resolve", "g"]).ok();
        assert_eq!(repo.run(&["proceed"]).ok().warns("drop_undone"), is_back);
    }
}

#[test]
fn a_todo_edited_with_plain_git_explains_what_it_says_and_not_what_it_omits() {
    for (edit, expected) in [
        ("1s/^pick/fixup/", &[][..]),
        ("1s/^pick/drop/", &[]),
        ("2s/^pick/reword/", &[]),
        ("1d", &["lost_commit Second", "branch_change"]),
        ("2d", &["lost_commit Third", "branch_change"]),
    ] {
        let repo = diverged();
        repo.run(&["start", "main~", "--edit", "old~2"])
            .state("applied");
        repo.write_script(
            "../edit",
            &format!("sed '{edit}' \"$1\" >../edited && mv ../edited \"$1\""),
        );
        sh(&repo, "GIT_SEQUENCE_EDITOR=../edit git rebase --edit-todo");
        sh(&repo, "GIT_EDITOR='echo Reworded >' git rebase --continue");
        assert_found(&repo.run(&["finish"]), expected);
    }
}
