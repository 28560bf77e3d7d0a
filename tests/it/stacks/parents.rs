//! Finding a branch's parent and its own commits, whatever was done to the parent.

use super::{Stack, fates, why};

const FORGET: &str = "git reflog expire --expire=all --all";

#[test]
fn children_follow_a_parent_that_was_changed_in_any_way() {
    let edit = "GIT_SEQUENCE_EDITOR='sed -i.old 1s/pick/edit/' git rebase -qi a; amend b1 x; git \
         rebase --continue";
    for (change, subjects) in [
        ("add b3", &["b1", "b2", "b3"][..]),
        ("amend b2 mended", &["b1", "b2"]),
        ("git commit -q --amend -m Renamed", &["b1", "Renamed"]),
        (edit, &["b1", "b2"]),
        ("git rebase -q --onto a b~1", &["b2"]),
        ("git reset -q --hard HEAD~", &["b1"]),
        ("git reset -q --soft a; git commit -qm Both", &["Both"]),
        ("safe start a --drop b", &["b1"]),
        (&format!("safe start a --drop b; {FORGET}"), &["b1"]),
        ("safe reword b~ -m First --no-update-refs", &["First", "b2"]),
        (
            "git branch -m b moved; amend b2 x; git branch -m moved b",
            &["b1", "b2"],
        ),
    ] {
        println!("{change}");
        let stack = Stack::new();
        stack
            .we(&format!("on b; {change}"))
            .advance_main()
            .run(&["restack"])
            .ok();
        stack.stands_on("a", "origin/main", &["a1", "a2"]);
        stack.stands_on("b", "a", subjects);
        stack.stands_on("c", "b", &["c1"]);
        stack.stands_on("d", "b", &["d1"]);
        assert_eq!(stack.git(&["diff", "--name-only", "b", "c"]), "c1");
    }
}

#[test]
fn a_stack_is_put_together_again_after_plain_rebases_of_its_parts() {
    for branch in ["a", "b", "d"] {
        let stack = Stack::new();
        stack
            .advance_main()
            .we(&format!("git rebase -q origin/main {branch}"))
            .run(&["restack"])
            .ok();
        stack.stands_on("a", "origin/main", &["a1", "a2"]);
        stack.stands_on("b", "a", &["b1", "b2"]);
        stack.stands_on("c", "b", &["c1"]);
        stack.stands_on("d", "b", &["d1"]);
        stack.run(&["push", "--stack"]).ok();
    }
}

#[test]
fn a_merged_parent_is_left_out_however_little_remains_of_it() {
    let gone = "git branch -D a; git push -q origin :a";
    let changed_later = "echo later >a1; git commit -qam Later";
    for (before, upstream, after) in [
        (":", ":", gone),
        (":", changed_later, ":"),
        (":", changed_later, &format!("{gone}; {FORGET}")),
        ("on a; add a3; git push -q", ":", gone),
        (
            "on a; echo other >a2; git commit -qa --amend -m Other; git push -qf",
            ":",
            ":",
        ),
        (
            "on a; echo other >a2; git commit -qa --amend -m Other; git push -qf",
            ":",
            gone,
        ),
        (":", ":", "git branch -f a origin/main"),
    ] {
        println!("{before}; {upstream}; {after}");
        let stack = Stack::new();
        stack
            .we(before)
            .squash_merge("a")
            .they("main", upstream)
            .we(&format!("on d; {after}"));
        stack.run(&["restack"]).ok();
        stack.stands_on("b", "origin/main", &["b1", "b2"]);
        stack.stands_on("c", "b", &["c1"]);
        assert_eq!(
            stack.git(&["diff", "--name-only", "origin/main", "d"]),
            "b1\nb2\nd1"
        );
        stack.run(&["push", "--stack"]).ok();
    }
}

#[test]
fn two_branches_that_were_squashed_as_one_are_both_merged() {
    let stack =
        Stack::of("on -b a; add a1; on -b b; echo other >a1; git commit -qam b1; on -b c; add c1");
    assert_eq!(
        fates(&stack.squash_merge("b").run(&["restack"]).ok()),
        "a:merged b:merged c:moved"
    );
    stack.stands_on("c", "origin/main", &["c1"]);
}

#[test]
fn a_branch_that_was_squashed_into_its_parent_hands_its_children_to_that() {
    let stack = Stack::new();
    stack.we("on a; git merge -q --squash b; git commit -qm Squash");
    assert_eq!(
        fates(&stack.run(&["restack"]).ok()),
        "a:unchanged b:merged c:moved d:moved"
    );
    stack.stands_on("c", "a", &["c1"]);
}

#[test]
fn the_commits_of_a_parent_that_was_deleted_unmerged_are_kept_and_stay_shared() {
    let stack = Stack::new();
    stack
        .we("git branch -D b; git push -q origin :b")
        .advance_main();
    let reply = stack.run(&["restack"]).ok();
    assert!(why(&reply, "c").contains("deleted and not merged"));
    stack.advance_main().run(&["restack"]).ok();
    stack.stands_on("c", "a", &["b1", "b2", "c1"]);
    assert_eq!(stack.rev("c~"), stack.rev("d~"));
}

#[test]
fn a_stack_that_was_named_afterwards_works_as_well() {
    let stack = Stack::of("on -b top; add a1 a2 b1 t1; git branch a top~2; git branch b top~");
    stack
        .we("on a; amend a2 mended; on b; amend b1 mended")
        .run(&["restack"])
        .ok();
    stack
        .advance_main()
        .we("on a; git commit -q --amend -m Renamed")
        .run(&["restack"])
        .ok();
    stack.stands_on("a", "origin/main", &["a1", "Renamed"]);
    stack.stands_on("b", "a", &["b1"]);
    stack.stands_on("top", "b", &["t1"]);
    assert_eq!(
        stack.show("top:a2") + &stack.show("top:b1"),
        "a2\nmended\nb1\nmended\n"
    );
}

#[test]
fn a_child_that_moves_away_takes_nothing_from_its_parent() {
    let stack = Stack::new();
    stack.we(
        "on b; add b3; git rebase -q --onto main b c; on d; git reset -q --hard main; add other",
    );
    stack.advance_main().run(&["restack", "--all"]).ok();
    stack.stands_on("b", "a", &["b1", "b2", "b3"]);
    stack.stands_on("c", "origin/main", &["c1"]);
    stack.stands_on("d", "origin/main", &["other"]);
}

#[test]
fn what_the_ground_has_removed_does_not_come_back() {
    let stack = Stack::of("add secret; on -b a; add a1");
    stack.they("main", "git reset -q --hard HEAD~; add up");
    assert!(why(&stack.run(&["restack"]).ok(), "a").contains("origin/main no longer has"));
    assert_eq!(stack.subjects("a"), ["base", "up", "a1"]);
}

/// Each reading must settle the branch for good.
fn has_two_readings(script: &str, branch: &str, results: [&[&str]; 2]) {
    for (step, subjects) in results.into_iter().enumerate() {
        let stack = Stack::of("on -b a; add a1 a2");
        stack.we(script);
        let tip = stack.rev(branch);
        let reply = stack.run(&["restack", "--all"]).exits(1);
        assert!(fates(&reply).contains(&format!("{branch}:left")) && stack.rev(branch) == tip);
        // A commit that is made anew differs from the old one only by this date.
        stack.set_env("GIT_COMMITTER_DATE", "@1760000000 +0000");
        stack.we(&format!("on main; {}", reply.next()[step]));
        stack.advance_main().run(&["restack", "--all"]).ok();
        assert_eq!(stack.subjects(&format!("origin/main..{branch}")), subjects);
    }
}

#[test]
fn a_commit_that_may_have_been_handed_to_the_child_is_not_dropped() {
    let script = "git branch b; git reset -q --hard HEAD~; on b; add b1";
    has_two_readings(script, "b", [&["a1", "a2", "b1"], &["a1", "b1"]]);
}

#[test]
fn a_parent_whose_name_was_used_again_takes_nothing_from_the_child() {
    let script = "on -b b; add b1; on -B a main; add other";
    has_two_readings(
        script,
        "b",
        [&["other", "a1", "a2", "b1"], &["other", "b1"]],
    );
}

#[test]
fn with_no_reflog_two_branches_that_fork_may_stand_either_way() {
    let script = format!("on -b b a~; add b1; {FORGET}");
    has_two_readings(&script, "b", [&["a1", "b1"], &["a1", "a2", "b1"]]);
}

#[test]
fn an_edit_of_the_parents_commit_on_the_child_is_not_dropped() {
    let script = "on -b b; amend a2 mended; add b1";
    has_two_readings(script, "b", [&["a1", "a2", "b1"]; 2]);
    let stack = Stack::of("on -b a; add a1 a2");
    let steps = stack.we(script).run(&["restack"]).exits(1).next();
    assert_eq!(stack.we(&steps[0]).show("a:a2"), "a2\nmended\n");
}

#[test]
fn with_no_reflog_a_later_version_of_a_commit_replaces_the_childs() {
    let stack = Stack::new();
    stack.we(&format!(
        "on a; GIT_COMMITTER_DATE='@1760000000 +0000' amend a2 mended; {FORGET}"
    ));
    stack.run(&["restack"]).ok();
    stack.stands_on("b", "a", &["b1", "b2"]);
    assert_eq!(stack.show("d:a2"), "a2\nmended\n");
}

#[test]
fn an_upstream_that_is_a_local_branch_is_the_parent() {
    let stack = Stack::of("on -b a; add a1; on -b b main; add b1");
    stack.we("git branch -qu a").run(&["restack"]).ok();
    stack.stands_on("b", "a", &["b1"]);
    stack.run(&["push"]).ok();
    stack.is_pushed(&["b"]);
    assert_eq!(
        stack.git(&["rev-parse", "--abbrev-ref", "b@{upstream}"]),
        "a"
    );
}

#[test]
fn a_parent_that_has_taken_in_a_colleagues_commit_stays_the_parent() {
    for pull in [
        "git rebase -q origin/b",
        "git pull -q --rebase",
        "git merge -q $(git rev-parse origin/b)",
    ] {
        let stack = Stack::new();
        stack.they("b", "add theirs").we(&format!(
            "on b; {pull}; safe restack; on c; add c2; on b; add b3"
        ));
        stack.run(&["restack"]).ok();
        stack.stands_on("b", "a", &["b1", "b2", "theirs", "b3"]);
        stack.stands_on("c", "b", &["c1", "c2"]);
    }
}

#[test]
fn what_the_base_has_removed_since_it_took_a_parent_does_not_come_back() {
    for merge in [
        "git merge -q --squash origin/a; git commit -qm Squash",
        "add up; git cherry-pick ..origin/a",
    ] {
        for (removal, tidy) in [
            ("a2", ":"),
            ("a2", "git branch -D a"),
            ("a1 a2", "git branch -D a"),
        ] {
            println!("{merge}; {removal}; {tidy}");
            let stack = Stack::new();
            stack.they(
                "main",
                &format!("{merge}; git rm -q {removal}; git commit -qm Remove"),
            );
            stack
                .we(&format!("git push -q origin :a; {tidy}"))
                .run(&["restack"])
                .ok();
            stack.stands_on("b", "origin/main", &["b1", "b2"]);
        }
    }
}

#[test]
fn a_branch_that_was_merged_and_reverted_whole_lands_again() {
    let stack = Stack::new();
    stack
        .squash_merge("a")
        .they("main", "git revert --no-edit HEAD")
        .run(&["restack"])
        .ok();
    stack.stands_on("a", "origin/main", &["a1", "a2"]);
}

#[test]
fn a_squash_that_lists_the_parents_commits_and_differs_has_two_readings() {
    let stack = Stack::new();
    stack.they(
        "main",
        "echo a1 >a1; echo reviewed >a2; git add .; git commit -qm Squash -m '* a1' -m '* a2'",
    );
    let steps = stack.run(&["restack"]).exits(1).next();
    stack
        .we(&steps[1..].join("; "))
        .stands_on("b", "origin/main", &["b1", "b2"]);
}

#[test]
fn a_branch_that_was_cut_down_from_another_does_not_regain_what_it_gave_up() {
    for (cut, subjects) in [
        ("git reset -q --hard HEAD~2", ["x1", "p1"]),
        (
            "GIT_SEQUENCE_EDITOR='sed -i.old 2,3d' git rebase -qi main",
            ["x1", "p1"],
        ),
        ("safe start main --drop HEAD~2 --drop HEAD~", ["x3", "p1"]),
    ] {
        let stack = Stack::of(&format!(
            "on -b big; add x1 x2 x3; on -b part; {cut}; add p1"
        ));
        stack.advance_main().run(&["restack", "--all"]).ok();
        stack.stands_on("part", "origin/main", &subjects);
        stack.stands_on("big", "origin/main", &["x1", "x2", "x3"]);
    }
}

#[test]
fn a_child_follows_a_parent_that_takes_a_dropped_commit_back() {
    let stack = Stack::new();
    stack
        .we("on b; safe start a --drop b; safe restack; git cherry-pick origin/b")
        .run(&["restack"])
        .ok();
    stack.stands_on("c", "b", &["c1"]);
}

#[test]
fn our_backups_speak_for_a_parent_that_was_changed_unseen_and_deleted() {
    let stack = Stack::new();
    stack
        .we("safe start main --branch a --drop a; safe push a")
        .squash_merge("a");
    stack
        .we("git branch -D a; git push -q origin :a")
        .run(&["restack"])
        .ok();
    stack.stands_on("b", "origin/main", &["b1", "b2"]);
}

#[test]
fn one_answer_settles_a_named_part_that_has_gained_a_commit() {
    let stack = Stack::of("on -b top; add a1 b1 t1; git branch a top~2; git branch b top~");
    stack.we("on a; add a2").advance_main();
    let reply = stack.run(&["restack"]).exits(1);
    assert_eq!(fates(&reply), "a:left b:left top:left");
    stack.we(&reply.next()[1..].join("; "));
    stack.stands_on("b", "a", &["b1"]);
    stack.stands_on("top", "b", &["t1"]);
}

#[test]
fn a_copy_with_its_reflog_is_a_backup_and_a_release_branch_is_a_trunk() {
    let stack = Stack::new();
    let reply = stack
        .we("git branch -c a copy; on a; amend a2 x")
        .run(&["restack"])
        .ok();
    assert_eq!(
        fates(&reply),
        "a:unchanged b:moved c:moved d:moved copy:left"
    );

    stack
        .we("git push -q origin main:refs/heads/release/1.0; on -b fix origin/release/1.0; add f1");
    stack
        .advance_main()
        .they("release/1.0", "add r1")
        .run(&["restack"])
        .ok();
    stack.stands_on("fix", "origin/release/1.0", &["f1"]);
}

#[test]
fn children_follow_through_changes_that_mix_the_branches_up() {
    let swap = "GIT_SEQUENCE_EDITOR=\"sed -i.old -e '1{h;d;}' -e 2G\" git rebase -qi HEAD~2";
    for (script, a, b) in [
        (
            "git reset -q --hard HEAD~; safe reword HEAD -m A1",
            &["A1"][..],
            &["b1", "b2"][..],
        ),
        (
            "safe start main --drop HEAD; echo x >>a1; safe absorb",
            &["a1"],
            &["b1", "b2"],
        ),
        (
            "add a3; safe reword HEAD~ -m A2; safe reword HEAD~2 -m A1",
            &["A1", "A2", "a3"],
            &["b1", "b2"],
        ),
        (
            &format!("safe reword HEAD~ -m A1; {swap}; safe restack; git reset -q --hard HEAD~"),
            &["a2"],
            &["b1", "b2"],
        ),
        (
            "git reset -q --hard HEAD~; git rebase -q --onto a origin/a b; git cherry-pick \
             origin/a",
            &["a1"],
            &["b1", "b2", "a2"],
        ),
        ("git cherry-pick b", &["a1", "a2", "b2"], &["b1"]),
        (
            "git cherry-pick b; on b; git reset -q --hard HEAD~",
            &["a1", "a2", "b2"],
            &["b1"],
        ),
        (
            "git merge -q --ff-only b~; add a3",
            &["a1", "a2", "b1", "a3"],
            &["b2"],
        ),
        (
            "git merge -q --ff-only b; git reset -q --hard ORIG_HEAD; add a3",
            &["a1", "a2", "a3"],
            &["b1", "b2"],
        ),
    ] {
        println!("{script}");
        let stack = Stack::new();
        stack.we(&format!("on a; {script}")).run(&["restack"]).ok();
        stack.stands_on("a", "origin/main", a);
        stack.stands_on("b", "a", b);
        stack.stands_on("c", "b", &["c1"]);
        stack.stands_on("d", "b", &["d1"]);
    }
}

#[test]
fn the_children_of_a_branch_that_was_folded_into_its_parent_follow_that() {
    let stack = Stack::new();
    stack.we("on a; git merge -q --ff-only b; git branch -D b; safe start main --drop a~3");
    stack.run(&["restack"]).ok();
    stack.stands_on("a", "origin/main", &["a2", "b1", "b2"]);
    stack.stands_on("c", "a", &["c1"]);
}

#[test]
fn a_renamed_sibling_is_not_taken_for_the_parent() {
    let stack = Stack::of("on -b a; add a1 a2; on -b p; add p1");
    stack
        .we("on a; add a3; safe restack; on -b s; add s1; git branch -m p q; git push -q origin a");
    stack
        .squash_merge("a")
        .we("git branch -D a")
        .run(&["restack", "--all"])
        .ok();
    stack.stands_on("s", "origin/main", &["s1"]);
    stack.stands_on("q", "origin/main", &["p1"]);
}

#[test]
fn a_sibling_that_picks_what_the_parent_dropped_does_not_become_the_parent() {
    let stack = Stack::new();
    stack.we(
        "on b; git reset -q --hard HEAD~; git rebase -q --onto b origin/b c; git cherry-pick \
         origin/b",
    );
    stack.run(&["restack"]).ok();
    stack.stands_on("c", "b", &["c1", "b2"]);
    stack.stands_on("d", "b", &["d1"]);
}

#[test]
fn a_child_follows_a_parent_that_has_had_other_commits_on_its_start() {
    for script in [
        "git reset -q --hard HEAD~; on -b b a; add b1; on a; add a3",
        "on -b b a; add b1; on a; git reset -q --hard main; git cherry-pick b~ b~2",
        "on -b b a; add b1; on a; GIT_SEQUENCE_EDITOR=\"sed -i.old -e '1{h;d;}' -e 2G\" git \
         rebase -qi main",
    ] {
        let stack = Stack::of(&format!("on -b a; add a1 a2; {script}"));
        stack.run(&["restack"]).ok();
        stack.stands_on("b", "a", &["b1"]);
    }
}
