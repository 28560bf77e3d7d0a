//! Uncommitted work, here and in the other worktrees whose branches move.

use super::{Stack, fates, play, tips, why};
use crate::support::Sandbox;

const WORK: &str = "echo staged >>a1; git add a1; echo unstaged >>a2; echo untracked >notes";

fn with_worktree() -> (Stack, Sandbox) {
    let stack = Stack::new();
    stack.advance_main().we("git worktree add -q ../other b");
    let other = stack.at("../other");
    (stack, other)
}

fn work(repo: &Sandbox) -> String {
    let modified = repo.dir.join("a2").metadata().unwrap().modified().unwrap();
    let status = repo.git(&["status", "--porcelain"]);
    format!(
        "{status}{}{}{modified:?}",
        repo.git(&["diff"]),
        repo.git(&["diff", "--cached"])
    )
}

#[test]
fn each_worktree_follows_its_branch_there_and_back_and_keeps_its_work() {
    let (stack, other) = with_worktree();
    play(&stack, WORK);
    play(&other, WORK);
    let (before, works) = (tips(&stack), [work(&stack), work(&other)]);
    let reply = stack.run(&["restack"]).ok();
    assert_eq!(fates(&reply), "a:moved b:moved c:moved d:moved");
    assert_eq!(
        reply["branches"][1]["worktree"],
        other.dir.to_str().unwrap()
    );
    assert!(stack.exists("up1") && other.exists("up1"));
    assert_eq!([work(&stack), work(&other)], works);
    other.run(&["undo"]).ok();
    assert!(tips(&stack) == before && !stack.exists("up1") && !other.exists("up1"));
    assert_eq!([work(&stack), work(&other)], works);
}

#[test]
fn a_worktree_that_cannot_follow_is_left_and_named() {
    for obstacle in [
        "echo mine >up1",
        "echo up1 >../repo/.git/info/exclude; echo mine >up1",
        "mkdir up1; echo mine >up1/file; git add up1",
        "git merge -q --no-commit --no-ff c",
        "safe start a --edit b",
        "cd ..; rm -r other",
    ] {
        let (stack, other) = with_worktree();
        stack.write(".git/info/exclude", "");
        play(&other, obstacle);
        let files = || crate::support::files(stack.home(), "repo");
        let (before, tip) = (files(), stack.rev("b"));
        let reply = stack.run(&["restack"]).exits(1);
        assert_eq!(fates(&reply), "a:moved b:left c:left d:left", "{obstacle}");
        assert!(
            why(&reply, "b").contains(other.dir.to_str().unwrap()),
            "{obstacle}"
        );
        assert!(files() == before && stack.rev("b") == tip, "{obstacle}");
    }
}

#[test]
fn work_in_the_way_here_leaves_only_this_branch() {
    let stack = Stack::new();
    stack
        .they("main", "echo theirs >>base; git commit -qam Theirs")
        .we("echo mine >base");
    let reply = stack.run(&["restack"]).exits(1);
    assert_eq!(fates(&reply), "a:moved b:moved c:moved d:left");
    assert_eq!(stack.read("base"), "mine\n");
    assert!(reply.next()[0].ends_with("--onto b --autostash"));
}

#[test]
fn an_undo_overwrites_nothing_in_another_worktree() {
    let (stack, other) = with_worktree();
    stack.run(&["restack"]).ok();
    other.write("up1", "edited\n");
    stack.refused("dirty_worktree", &["undo"]);
    assert_eq!(other.read("up1"), "edited\n");
}

#[test]
fn a_conflict_is_answered_in_the_worktree_that_has_the_branch() {
    let (stack, other) = with_worktree();
    stack.they("main", "echo theirs >b1; git add b1; git commit -qm Clash");
    let reply = stack.run(&["restack"]).exits(1);
    stack.take(&reply.next()[0]).exits(1);
    play(&other, "safe resolve b1 --take both; safe proceed");
    stack.take(&reply.next()[1]).ok();
    stack.stands_on("d", "b", &["d1"]);
}
