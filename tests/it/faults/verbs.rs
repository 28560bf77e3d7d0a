//! Every verb that writes, swept with faults. There is always a file in the way, and work in the
//! autostash.

use super::{
    project::{add_uncommitted_work, project},
    sweep::Sweep,
};
use crate::support::Sandbox;

const CARRYING: [&str; 3] = ["--autostash", "--update-refs", "--autosquash"];
const BY_GIT: &str = "--no-in-memory";

const CONFLICT: &str = "safe start main --autostash --update-refs --autosquash";
const CONFLICT_BY_GIT: &str =
    "safe start main --autostash --update-refs --autosquash --no-in-memory";
const ANSWER: &str = "safe resolve a.txt --take both";
const EDIT: &str = "safe start calm --autostash --update-refs --edit feature~2";
const DONE: &str = "safe start calm --autostash --update-refs --autosquash";

fn sweep(before: &[&str], call: &[&str]) {
    let repo = project();
    add_uncommitted_work(&repo);
    let todo = "pick feature~4\nexec test -f one.txt\nreword feature~3\nbreak\nedit feature~2\n\
        squash feature~1\nfixup -C feature\n";
    repo.write("../todo", todo);
    Sweep::from_here(&repo)
        .after(&before.join("\n"))
        .survives(call);
}

fn start(base: &str, options: &[&str]) {
    sweep(&[], &[&["start", base], &CARRYING[..], options].concat());
}

#[test]
fn a_clean_start() {
    start("calm", &["--reword", "feature=Add the fourth"]);
}

#[test]
fn a_clean_start_by_git() {
    start("calm", &["--reword", "feature=Add the fourth", BY_GIT]);
}

#[test]
fn a_start_that_conflicts() {
    start("main", &["--edit", "stack"]);
}

#[test]
fn a_start_that_stops_to_edit() {
    start("calm", &["--edit", "stack"]);
}

#[test]
fn a_start_that_stops_to_edit_by_git() {
    start("calm", &["--edit", "stack", BY_GIT]);
}

#[test]
fn a_start_that_keeps_a_merge() {
    let repo = project();
    repo.git(&["checkout", "-q", "-b", "side", "stack"]);
    repo.commit("Add a side", &[("side.txt", "side\n")]);
    repo.git(&["checkout", "-q", "-B", "feature", "feature~2"]);
    repo.git(&["merge", "-q", "side"]);
    add_uncommitted_work(&repo);
    Sweep::from_here(&repo).survives(&["start", "calm", "--autostash", "--rebase-merges"]);
}

#[test]
fn a_start_with_a_check() {
    start("calm", &["--check-command", "cat .git/HEAD >>.git/checked"]);
}

#[test]
fn a_start_with_an_exec_and_a_reword() {
    sweep(&[], &["start", "calm", "--autostash", "--todo", "../todo"]);
}

#[test]
fn proceeding_from_a_break_to_an_edit() {
    sweep(
        &[
            "safe start calm --autostash --todo ../todo",
            "safe proceed -m Reworded",
        ],
        &["proceed"],
    );
}

#[test]
fn proceeding_through_a_squash_by_git() {
    let todo = "printf 'pick feature~4\npick feature~3\nbreak\npick feature~2\nsquash feature~1\n\
        reword feature\n' >../todo";
    sweep(
        &[
            todo,
            "safe start calm --autostash --todo ../todo --no-in-memory",
        ],
        &["proceed"],
    );
}

#[test]
fn resolving_by_choice() {
    sweep(&[CONFLICT], &["resolve", "a.txt", "--take", "both"]);
}

#[test]
fn resolving_by_hand() {
    sweep(
        &[CONFLICT, "echo mine >a.txt; echo outside >>a.txt"],
        &["resolve", "a.txt", "--adapt"],
    );
}

#[test]
fn reopening_a_conflict() {
    sweep(&[CONFLICT, ANSWER], &["resolve", "a.txt", "--reopen"]);
}

#[test]
fn proceeding_from_the_one_question() {
    sweep(
        &[&format!("{CONFLICT} --resolve-once"), ANSWER],
        &["proceed"],
    );
}

#[test]
fn proceeding_from_the_one_question_by_git() {
    sweep(
        &[&format!("{CONFLICT_BY_GIT} --resolve-once"), ANSWER],
        &["proceed"],
    );
}

#[test]
fn reusing_an_answer_at_a_stop() {
    sweep(
        &[CONFLICT, ANSWER, "safe abort", CONFLICT],
        &["proceed", "--reuse"],
    );
}

#[test]
fn proceeding_from_a_conflict() {
    sweep(&[CONFLICT, ANSWER], &["proceed"]);
}

#[test]
fn proceeding_from_a_conflict_by_git() {
    sweep(&[CONFLICT_BY_GIT, ANSWER], &["proceed"]);
}

#[test]
fn proceeding_from_a_conflicted_edit() {
    sweep(&[&format!("{CONFLICT} --edit stack"), ANSWER], &["proceed"]);
}

#[test]
fn proceeding_with_staged_changes() {
    let mark =
        "mark=edited-$(git rev-parse --short=7 feature~2); echo edited >$mark; git add $mark";
    sweep(&[EDIT, mark], &["proceed"]);
}

#[test]
fn proceeding_in_a_rebase_begun_by_hand() {
    let repo = project();
    Sweep::from_here(&repo)
        .after("git rebase main || true")
        .after(ANSWER)
        .survives(&["proceed"]);
}

#[test]
fn aborting_a_cherry_pick() {
    let repo = project();
    repo.git(&["checkout", "-q", "main"]);
    Sweep::from_here(&repo)
        .after("git cherry-pick stack || true")
        .after(ANSWER)
        .only_between_git_commands()
        .survives(&["abort"]);
}

#[test]
fn skipping() {
    sweep(&[CONFLICT], &["skip"]);
}

#[test]
fn skipping_by_git() {
    sweep(&[CONFLICT_BY_GIT], &["skip"]);
}

#[test]
fn aborting() {
    sweep(&[CONFLICT, ANSWER], &["abort"]);
}

#[test]
fn aborting_sets_aside_a_new_file_that_is_in_the_way() {
    let repo = project();
    repo.run(&["start", "main"]).state("conflicted");
    repo.write("four.txt", "mine\n");
    let aborted = repo.run(&["abort"]).ok().state("idle");
    assert!(aborted.warns("file_not_restored"));
    assert_eq!(
        repo.read(aborted.each("/set_aside", "saved_at").remove(0)),
        "mine\n"
    );
}

#[test]
fn aborting_a_split() {
    sweep(&[EDIT, "safe split"], &["abort"]);
}

#[test]
fn amending() {
    sweep(&[EDIT], &["amend", "-m", "Add two and three"]);
}

#[test]
fn splitting() {
    sweep(
        &[EDIT],
        &["split", "-m", "Add three", "--path", "three.txt"],
    );
}

#[test]
fn replacing_the_todo() {
    let todo = "printf 'pick feature\nupdate-ref refs/heads/extra\ndrop feature~1\n' >../todo";
    sweep(&[EDIT, todo], &["todo", "--set", "../todo"]);
}

#[test]
fn going_back() {
    sweep(
        &[
            &format!("{CONFLICT} --edit feature"),
            ANSWER,
            "safe proceed",
        ],
        &["back"],
    );
}

#[test]
fn finishing_after_plain_git() {
    sweep(&[CONFLICT, ANSWER, "git rebase --continue"], &["finish"]);
}

#[test]
fn finishing_after_a_plain_abort() {
    let repo = project();
    repo.write(".env", "secret\n");
    Sweep::from_here(&repo)
        .after(CONFLICT)
        .after("git rebase --abort")
        .survives(&["finish"]);
}

#[test]
fn undoing() {
    sweep(&[DONE], &["undo"]);
}

#[test]
fn undoing_with_changes_in_the_way() {
    let repo = project();
    add_uncommitted_work(&repo);
    repo.write(".gitignore", "first\n.env\n");
    let undo = ["undo", "--autostash"];
    Sweep::from_here(&repo)
        .after(DONE)
        .undone_by(&undo)
        .survives(&undo);
}

#[test]
fn redoing() {
    sweep(&[DONE, "safe undo"], &["undo", "--redo"]);
}

#[test]
fn skipping_a_fixup_that_cancels_its_target() {
    let repo = project();
    repo.commit("Trace", &[("trace", "trace\n")]);
    repo.git(&["rm", "-q", "trace"]);
    repo.commit("fixup! Trace", &[]);
    add_uncommitted_work(&repo);
    Sweep::from_here(&repo).after(DONE).survives(&["skip"]);
}

/// An unstaged fix, a staged one and an untracked file go into two commits, one below `stack`.
const ABSORBING: [&str; 5] = [
    "absorb",
    "--into",
    "feature~4=one.txt,new.txt",
    "--into",
    "feature=four.txt",
];
const UNCOMMITTING: [&str; 5] = [
    "split",
    "feature~2",
    "--piece",
    "two.txt=Add two alone",
    "--uncommit",
];

fn with_fixes() -> Sandbox {
    let repo = project();
    add_uncommitted_work(&repo);
    repo.script("echo mended >one.txt; echo mended >four.txt; git add four.txt; echo new >new.txt");
    repo
}

#[test]
fn absorbing() {
    Sweep::from_here(&with_fixes()).survives(&ABSORBING);
}

#[test]
fn absorbing_as_fixups() {
    Sweep::from_here(&with_fixes()).survives(&[&ABSORBING[..], &["--fixups"]].concat());
}

#[test]
fn rewording() {
    Sweep::from_here(&with_fixes()).survives(&["reword", "stack", "-m", "Change a, reworded"]);
}

#[test]
fn splitting_directly() {
    Sweep::from_here(&with_fixes()).survives(&UNCOMMITTING);
}

#[test]
fn undoing_an_absorb() {
    Sweep::from_here(&with_fixes())
        .after(&format!("safe {}", ABSORBING.join(" ")))
        .survives(&["undo"]);
}

#[test]
fn undoing_a_split_that_uncommits() {
    let split = "safe split feature~2 --piece two.txt=Two --uncommit";
    Sweep::from_here(&with_fixes())
        .after(split)
        .survives(&["undo"]);
}

#[test]
fn redoing_an_absorb() {
    Sweep::from_here(&with_fixes())
        .after(&format!("safe {}; safe undo", ABSORBING.join(" ")))
        .survives(&["undo", "--redo"]);
}

#[test]
fn pruning() {
    sweep(&[DONE, "safe undo"], &["backups", "--prune", "0"]);
}

/// `feature` follows a remote branch that is at `remote_tip`.
fn with_remote(remote_tip: &str) -> Sandbox {
    let repo = project();
    repo.git(&["init", "-q", "--bare", "--template=", "../remote"]);
    repo.git(&["remote", "add", "origin", "../remote"]);
    repo.git(&["push", "-q", "origin", "main~2:refs/heads/feature"]);
    repo.git(&["branch", "-q", "--set-upstream-to", "origin/feature"]);
    repo.git(&[
        "push",
        "-q",
        "../remote",
        &format!("{remote_tip}:refs/heads/feature"),
    ]);
    repo
}

#[test]
fn a_sync_that_fast_forwards() {
    let repo = with_remote("feature~4");
    repo.git(&["checkout", "-q", "-B", "feature", "main~2"]);
    repo.git(&["reflog", "expire", "--expire=all", "--all"]);
    repo.write(".env", "secret\n");
    assert_eq!(
        repo.run(&["sync", "--dry-run"])["pull"]["fast_forward"],
        true
    );
    Sweep::from_here(&repo).survives(&["sync"]);
}

#[test]
fn a_sync_that_rebases() {
    let repo = with_remote("calm");
    repo.write(".env", "secret\n");
    Sweep::from_here(&repo).survives(&["sync"]);
}

#[test]
fn a_sync_that_makes_siblings() {
    sweep_siblings(&with_remote("main"));
}

#[test]
fn a_sync_that_makes_siblings_with_a_hook_for_each_commit() {
    let repo = with_remote("main");
    repo.write_script(".git/hooks/post-commit", "true");
    sweep_siblings(&repo);
}

fn sweep_siblings(repo: &Sandbox) {
    repo.write(".env", "secret\n");
    Sweep::from_here(repo)
        .or_as(&["sync", "--direction", "pull", "--on-conflict", "stop"])
        .survives(&["sync", "--direction", "pull", "--on-conflict", "siblings"]);
}

/// `stack` and `feature` are to move onto `calm`. `stack` is checked out in another worktree.
fn with_second_worktree() -> Sandbox {
    let repo = project();
    repo.script("git worktree add -q ../rest stack; echo edited >>../rest/one.txt");
    repo.script("echo edited >>unstaged.txt; echo edited >>staged.txt; git add staged.txt");
    repo
}

const RESTACKING: [&str; 3] = ["restack", "--onto", "calm"];

#[test]
fn restacking() {
    Sweep::from_here(&with_second_worktree()).survives(&RESTACKING);
}

#[test]
fn undoing_a_restack() {
    Sweep::from_here(&with_second_worktree())
        .after("safe restack --onto calm")
        .survives(&["undo"]);
}

#[test]
fn rebasing_a_branch_that_is_not_checked_out() {
    let repo = project();
    repo.git(&["checkout", "-q", "main"]);
    Sweep::from_here(&repo).survives(&["start", "calm", "--branch", "feature", "--update-refs"]);
}

#[test]
fn pushing_a_stack() {
    let repo = project();
    repo.script("git init -q --bare --template= ../remote; git remote add origin ../remote");
    repo.script("git push -qu origin calm:main stack feature; safe restack");
    Sweep::from_here(&repo).publishing(&["push", "--stack"]);
}
