//! `start --branch`.

use super::{Stack, tips};

#[test]
fn it_gives_the_commits_of_git_and_touches_no_file() {
    let stack = Stack::new();
    stack
        .advance_main()
        .we("safe reword d -m Earlier; echo dirty >>base; echo staged >>d1; git add d1");
    let files = || {
        let mut state = stack.snapshot();
        state.remove("refs");
        (state, stack.git(&["reflog"]))
    };
    let (before, old_tips) = (files(), tips(&stack));
    let foreseen = stack
        .run(&["start", "origin/main", "--branch", "a", "--dry-run"])
        .ok();
    assert!(foreseen["dry_run"] == true && tips(&stack) == old_tips);
    let reply = stack.take(&foreseen.next()[0]).ok();
    assert!(reply["verdict"]["ok"] == true && reply["backup"]["id"].is_string());
    assert_eq!(reply.next(), ["git rebase-safe push a"]);
    assert_eq!(files(), before);
    stack.theirs.script("git rebase -q main origin/a");
    assert_eq!(stack.rev("a"), stack.theirs.rev("HEAD"));
    assert!(stack.run(&["start", "origin/main", "--branch", "a"]).ok()["backup"].is_null());

    stack.run(&["undo"]).ok();
    assert_eq!((tips(&stack), files()), (old_tips, before));
}

#[test]
fn it_works_in_a_bare_repository_also_on_the_branch_that_head_names() {
    let stack = Stack::new();
    let (bare, before) = (&stack.advance_main().remote, tips(&stack.remote));
    bare.run(&["start", "main", "--branch", "c", "--update-refs"])
        .ok();
    assert_eq!(
        bare.subjects("c"),
        ["base", "up1", "a1", "a2", "b1", "b2", "c1"]
    );
    assert_eq!(bare.rev("c~"), bare.rev("b"));
    bare.run(&["undo"]).ok();
    bare.run(&["start", "a", "--branch", "main"]).ok();
    assert_eq!(bare.subjects("main"), ["base", "a1", "a2", "up1"]);
    bare.run(&["undo"]).ok();
    assert!(tips(bare) == before && !bare.exists("index"));
    bare.run(&["preflight", "main", "--branch", "a"]).ok();
}

#[test]
fn it_takes_a_plan_that_needs_no_stop() {
    let stack = Stack::new();
    stack
        .we("on a")
        .run(&[
            "start",
            "main",
            "--branch",
            "c",
            "--update-refs",
            "--drop",
            "a~",
            "--reword",
            "c=Last",
            "--fixup",
            "b=b~",
        ])
        .ok();
    assert_eq!(stack.subjects("main..c"), ["a2", "b1", "Last"]);
    assert!(!stack.exists("a1") && stack.git(&["status", "--porcelain"]).is_empty());
}

#[test]
fn whatever_needs_a_stop_is_refused_with_the_call_that_can_make_one() {
    let stack = Stack::new();
    stack.they("main", "echo theirs >a2; git add a2; git commit -qm Clash");
    let start = ["start", "origin/main", "--branch", "a"];
    for options in [
        &["--edit", "a"][..],
        &["-x", "true"],
        &["--signoff"],
        &["--check-command", "true"],
    ] {
        let refusal = stack.refused("usage", &[&start, options].concat());
        assert!(refusal.next()[0].contains("--switch-to a"));
    }
    stack.refused("usage", &["start", "main", "--dry-run"]);
    stack.refused("usage", &["start", "main", "b", "--branch", "a"]);
    stack.refused(
        "unknown_revision",
        &["start", "main", "--branch", "origin/a"],
    );
    let foreseen = stack
        .run(&["preflight", "origin/main", "--branch", "a"])
        .exits(1);
    assert_eq!(foreseen.each("/problems", "code"), ["would_conflict"]);
    let refusal = stack.refused("would_conflict", &start);
    assert!(refusal["error"]["commit"]["subject"] == "a2" && refusal["error"]["paths"][0] == "a2");
    assert_eq!(
        stack.take(&refusal.next()[0]).state("conflicted")["branch"],
        "a"
    );
}

#[test]
fn a_commit_with_nothing_left_to_change_goes_only_if_that_is_asked() {
    for (choice, subjects) in [
        ("--empty=drop", &["a2"][..]),
        ("--empty=keep", &["a1", "a2"]),
    ] {
        let stack = Stack::new();
        stack.they(
            "main",
            "echo a1 >a1; echo more >more; git add .; git commit -qm Both",
        );
        stack.refused("empty_commit", &["start", "origin/main", "--branch", "a"]);
        stack
            .run(&["start", "origin/main", "--branch", "a", choice])
            .ok();
        stack.stands_on("a", "origin/main", subjects);
    }
}

#[test]
fn a_branch_that_is_checked_out_moves_with_its_files_unless_work_is_in_the_way() {
    let stack = Stack::new();
    stack
        .advance_main()
        .we("git worktree add -q ../other a; echo mine >up1; echo mine >../other/up1");
    for branch in ["d", "a"] {
        stack.refused(
            "dirty_worktree",
            &["start", "origin/main", "--branch", branch],
        );
    }
    stack.we(
        "rm up1 ../other/up1; safe start origin/main --branch d; safe start origin/main --branch a",
    );
    assert_eq!(
        stack.read("up1") + &stack.read("../other/up1"),
        "up1\nup1\n"
    );
}
