//! What `restack` moves, what it leaves, and the ways on.

use super::{Stack, fates, play, tips, why};
use crate::support::Sandbox;

#[test]
fn a_forked_stack_with_a_merged_bottom_and_an_amended_middle_takes_two_commands() {
    let stack = Stack::new();
    stack
        .squash_merge("a")
        .advance_main()
        .we("on b; amend b2 mended");
    let merged = stack.rev("a");
    let reply = stack.run(&["restack"]).ok();
    assert_eq!(fates(&reply), "a:merged b:moved c:moved d:moved");
    assert_eq!(
        reply.each("/branches", "parent"),
        ["origin/main", "origin/main", "b", "b"]
    );
    assert_eq!(
        reply.each("/branches", "after"),
        ["a", "b", "c", "d"].map(|name| stack.rev(name))
    );
    assert!(reply["verdict"]["ok"] == true && reply["backup"]["id"].is_string());
    assert_eq!(reply.next(), ["git rebase-safe push --stack"]);
    stack.take(&reply.next()[0]).ok();

    stack.stands_on("b", "origin/main", &["b1", "b2"]);
    stack.stands_on("c", "b", &["c1"]);
    stack.stands_on("d", "b", &["d1"]);
    assert_eq!(stack.show("d:b2"), "b2\nmended\n");
    stack.is_pushed(&["b", "c", "d"]);
    assert_eq!(
        (stack.rev("a"), stack.git(&["status", "--porcelain"])),
        (merged, String::new())
    );
    let again = stack.run(&["restack"]).ok();
    assert_eq!(
        fates(&again),
        "a:merged b:unchanged c:unchanged d:unchanged"
    );
    assert!(again.next().is_empty() && again["verdict"].is_null());
}

#[test]
fn branches_that_fork_from_a_merged_bottom_stay_one_stack() {
    for (merge, tidy) in [
        ("--squash", ":"),
        ("--squash", "git branch -D a"),
        ("--no-ff --no-commit", ":"),
        ("--no-ff --no-commit", "git branch -D a"),
    ] {
        let stack = Stack::of(
            "on -b a; add a1 a2; on -b b; add b1; on -b c a; add c1; on -b other main; add o1; on \
             c",
        );
        stack
            .they(
                "main",
                &format!("git merge -q {merge} origin/a; git commit -qm Merged"),
            )
            .we(tidy);
        let other = stack.rev("other");
        stack.run(&["restack"]).ok();
        stack.run(&["push", "--stack"]).ok();
        stack.stands_on("b", "origin/main", &["b1"]);
        stack.stands_on("c", "origin/main", &["c1"]);
        stack.is_pushed(&["b", "c"]);
        assert_eq!(stack.rev("other"), other);
    }
}

#[test]
fn one_undo_puts_all_back_from_any_branch_and_a_redo_all_forward() {
    let stack = Stack::new();
    stack
        .we("on main; safe start HEAD --branch a --no-ff")
        .advance_main();
    let before = tips(&stack);
    stack.run(&["restack"]).ok();
    let after = tips(&stack);
    assert_eq!(
        before
            .iter()
            .filter(|(name, tip)| after[*name] != **tip)
            .count(),
        4
    );
    stack.run(&["undo"]).ok();
    assert_eq!(tips(&stack), before);
    stack.we("on c");
    assert_eq!(stack.run(&["undo", "--redo"]).ok()["verdict"]["ok"], true);
    assert_eq!(tips(&stack), after);
    assert!(stack.exists("up1") && stack.git(&["status", "--porcelain"]).is_empty());
    assert_eq!(
        stack.run(&["verify"]).ok().each("/verdict/commits", "fate"),
        ["kept"; 6]
    );
    assert_eq!(
        stack.run(&["backups"]).ok()["backups"][0]["kind"],
        "restack"
    );
}

#[test]
fn a_dry_run_draws_both_trees_with_the_conflicts_and_leaves_no_trace() {
    let stack = Stack::new();
    stack
        .squash_merge("a")
        .they("main", "echo theirs >c1; git add c1; git commit -qm Clash");
    let (before, objects) = (stack.snapshot(), stack.git(&["count-objects"]));
    let reply = stack.run(&["restack", "--dry-run"]).exits(1);
    assert_eq!(fates(&reply), "a:merged b:moved c:conflicted d:moved");
    assert_eq!(reply["branches"][2]["conflicts"][0]["paths"][0], "c1");
    assert!(reply["dry_run"] == true && reply["branches"][1]["after"].is_null());
    let sha = &stack.rev("c")[..7];
    let trees = format!(
        "Before
origin/main
└─ a        2 commits, on an older origin/main
   └─ b     2 commits
      ├─ c  1 commit
      └─ d  1 commit

After
origin/main
├─ a     merged
│     origin/main has all its changes
└─ b     moved  2 commits
   ├─ c  conflicted
   │     {sha} \"c1\" conflicts in c1
   └─ d  moved  1 commit
"
    );
    let text = stack.text(&["restack", "--dry-run"]);
    assert!(text.starts_with(&trees), "{text}");
    assert_eq!(
        (stack.snapshot(), stack.git(&["count-objects"])),
        (before, objects)
    );
}

#[test]
fn the_next_steps_lead_through_a_conflict_and_then_through_the_rest() {
    for onto in ["origin/main", "origin/release"] {
        let stack = Stack::new();
        stack.we("git push -q origin main:release").advance_main();
        stack.they(
            &onto[7..],
            "echo theirs >b1; git add b1; git commit -qm Clash",
        );
        let before = tips(&stack);
        let reply = stack.run(&["restack", "--onto", onto]).exits(1);
        assert_eq!(fates(&reply), "a:moved b:conflicted c:left d:left");
        assert!(
            ["b", "c", "d"]
                .iter()
                .all(|&name| stack.rev(name) == before[name])
        );
        stack.stands_on("a", onto, &["a1", "a2"]);

        stack.take(&reply.next()[0]).exits(1).state("conflicted");
        stack.run(&["resolve", "b1", "--take", "both"]).ok();
        let ended = stack.run(&["proceed"]).ok();
        let rest = stack.take(&ended.next()[0]).ok();
        assert_eq!(fates(&rest), "a:unchanged b:unchanged c:moved d:moved");
        assert_eq!(
            fates(&stack.take(&reply.next()[1]).ok()),
            "a:unchanged b:unchanged c:unchanged d:unchanged"
        );
        stack.take(&rest.next()[0]).ok();
        stack.stands_on("b", "a", &["b1", "b2"]);
        stack.stands_on("d", "b", &["d1"]);
        stack.is_pushed(&["a", "b", "c", "d"]);
    }
}

#[test]
fn only_the_chosen_stacks_move() {
    let stack = Stack::of(
        "on -b a; add a1; on -b b; add b1; on -b x main; add x1; on -b y main; add y1; on main",
    );
    stack.advance_main();
    let refusal = stack.refused("usage", &["restack"]);
    assert_eq!(refusal.next(), ["git rebase-safe restack --all --dry-run"]);
    stack.refused("usage", &["restack", "main"]);
    stack.refused("unknown_revision", &["restack", "origin/a"]);
    stack.refused("unknown_revision", &["restack", "a", "--onto", "nowhere"]);
    assert_eq!(
        fates(&stack.run(&["restack", "b", "refs/heads/b"]).ok()),
        "a:moved b:moved"
    );
    let all = stack.run(&["restack", "--all"]).ok();
    assert_eq!(fates(&all), "a:unchanged b:unchanged x:moved y:moved");
    assert_eq!(all.next(), ["git rebase-safe push a b x y"]);
    assert_eq!(stack.subjects("main"), ["base"]);
}

#[test]
fn with_no_remote_the_ground_is_the_local_main_or_has_to_be_named() {
    let repo = Sandbox::new();
    play(
        &repo,
        "add base; on -b a; add a1; on -b b; add b1; on main; add up; on b",
    );
    assert!(repo.run(&["restack"]).ok().next().is_empty());
    assert_eq!(repo.subjects("b"), ["base", "up", "a1", "b1"]);
    play(&repo, "git branch -m main line; on line; add more; on b");
    repo.refused("usage", &["restack"]);
    assert_eq!(
        fates(&repo.run(&["restack", "--onto", "line"]).ok()),
        "a:moved b:moved"
    );
    assert_eq!(repo.subjects("b"), ["base", "up", "more", "a1", "b1"]);
}

#[test]
fn onto_takes_only_the_stack_and_not_the_trunk_below_it() {
    let stack = Stack::of("git branch release; add newer; on -b a; add a1; on -b b; add b1");
    stack.run(&["restack", "--onto", "release"]).ok();
    assert_eq!(stack.subjects("b"), ["base", "a1", "b1"]);
}

#[test]
fn shared_branches_and_a_colleagues_are_parents_that_never_move() {
    let stack = Stack::of("on -b develop; add dev1; on -b a; add a1");
    stack.they(
        "main",
        "add up; on -b theirs; git config user.name Them; git config user.email \
         them@example.com; add t1; git push -q origin theirs; on main",
    );
    stack
        .we("on develop; add dev2; git checkout -q theirs; on -b b; add b1")
        .they("theirs", "add t2")
        .advance_main();
    stack.we("on theirs; git pull -q; on main");
    let before = tips(&stack);
    assert_eq!(
        fates(&stack.run(&["restack", "--all"]).ok()),
        "a:moved theirs:left b:moved"
    );
    assert!(
        ["develop", "theirs"]
            .iter()
            .all(|&name| stack.rev(name) == before[name])
    );
    stack.stands_on("a", "develop", &["a1"]);
    stack.stands_on("b", "theirs", &["b1"]);

    stack
        .we("git branch -D theirs")
        .they("theirs", "amend t2 mended");
    assert_eq!(
        stack.run(&["restack", "b"]).ok()["branches"][0]["parent"],
        "origin/theirs"
    );
    stack.stands_on("b", "origin/theirs", &["b1"]);
    assert_eq!(
        fates(&stack.run(&["restack", "b", "--onto", "main"]).exits(1)),
        "b:left"
    );
}

#[test]
fn a_backup_stays_and_a_new_branch_goes_along() {
    let stack = Stack::new();
    stack.we(
        "git branch before-b b; git branch a-backup a; git branch copy d; git branch next c; \
         on b; amend b2 mended; on d",
    );
    stack.advance_main();
    let before = tips(&stack);
    let reply = stack.run(&["restack"]).ok();
    for name in ["before-b", "a-backup", "copy"] {
        assert!(stack.rev(name) == before[name] && why(&reply, name).contains("backup"));
    }
    stack.stands_on("c", "b", &["c1"]);
    assert_eq!(stack.rev("next"), stack.rev("c"));
    assert!(!fates(&stack.run(&["restack"]).ok()).contains("moved"));

    stack
        .we("on -b fresh")
        .advance_main()
        .run(&["restack"])
        .ok();
    assert_eq!(stack.rev("fresh"), stack.rev("d"));
    stack.stands_on("a", "origin/main", &["a1", "a2"]);
}

#[test]
fn merges_are_neither_flattened_unasked_nor_in_the_way_of_a_branch_in_its_place() {
    let stack = Stack::of("on -b a; add a1; on -b b; add b1");
    stack.we("on a; add a2; on b; git merge -q --no-edit a; add b2");
    assert_eq!(
        fates(&stack.run(&["restack"]).ok()),
        "a:unchanged b:unchanged"
    );
    stack.advance_main();
    let reply = stack.run(&["restack"]).exits(1);
    assert_eq!(fates(&reply), "a:moved b:left");
    stack.take(&reply.next()[0]).ok();
    stack.stands_on("b", "a", &["b1", "b2"]);

    stack
        .we("on --detach b~; add side; git checkout -q b; git merge -q --no-ff -m Merge @{-1}")
        .advance_main();
    stack.take(&stack.run(&["restack"]).exits(1).next()[0]).ok();
    assert_eq!(stack.subjects("a..b"), ["b1", "b2", "side", "Merge"]);
    stack
        .advance_main()
        .run(&["restack", "--allow", "merges_in_range"])
        .ok();
    stack.stands_on("b", "a", &["b1", "b2", "side"]);
}

#[test]
fn a_commit_that_the_base_has_is_left_out_and_named() {
    let stack = Stack::new();
    stack.they("main", "git cherry-pick origin/b");
    let reply = stack.run(&["restack"]).ok();
    stack.stands_on("b", "a", &["b1"]);
    stack.stands_on("c", "b", &["c1"]);
    assert!(
        reply
            .each("/verdict/commits", "fate")
            .contains(&"upstream".into())
            && why(&reply, "b").contains("1 commit left out")
    );
}

#[test]
fn hooks_hear_of_each_branch_and_one_refusal_moves_none() {
    let stack = Stack::new();
    stack.advance_main();
    stack.write_script(".git/hooks/pre-rebase", r#"test "$2" != c"#);
    stack.refused("git_failed", &["restack"]);
    stack.write_script(".git/hooks/pre-rebase", r#"echo "$2" >>../asked"#);
    stack.write_script(".git/hooks/post-rewrite", "cat >../rewritten");
    stack.write_script(".git/hooks/post-commit", "echo ran >../committed");
    stack.run(&["restack"]).ok();
    assert_eq!(stack.read("../asked"), "a\nb\nc\nd\n");
    assert!(stack.read("../rewritten").lines().count() == 6 && !stack.exists("../committed"));
}

#[test]
fn an_operation_under_way_is_refused() {
    let stack = Stack::new();
    stack.advance_main().we("safe start b --edit d");
    stack.refused("in_progress", &["restack", "a"]);
    stack.push_refused("in_progress", &["a"]);
}

#[test]
fn it_works_in_a_bare_repository_and_under_reftable() {
    let stack = Stack::new();
    stack.squash_merge("a");
    assert_eq!(
        fates(&stack.remote.run(&["restack", "--all"]).ok()),
        "a:merged b:moved c:moved d:moved"
    );
    assert_eq!(stack.remote.subjects("main..c"), ["b1", "b2", "c1"]);
    stack.remote.run(&["undo"]).ok();
    stack.is_pushed(&["b", "c", "d"]);

    if stack.git_version() >= (2, 46) {
        let stack = Stack::within(
            Sandbox::init(&["--ref-format=reftable"]),
            "on -b a; add a1; on -b b; add b1 b2; on -b c; add c1; on -b d b; add d1",
        );
        stack.squash_merge("a");
        stack.we("on b; git commit -q --amend -m Other; git rebase -q --onto b~2 b~1");
        assert_eq!(
            fates(&stack.run(&["restack", "--dry-run"]).ok()),
            "a:merged b:moved c:moved d:moved"
        );
        stack.run(&["restack"]).ok();
        stack.stands_on("b", "origin/main", &["Other"]);
        stack.stands_on("c", "b", &["c1"]);
    }
}
