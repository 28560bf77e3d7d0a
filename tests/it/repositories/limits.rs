//! Past a stated limit, a call is refused before the work begins. `docs/limits.md` states them.

use std::fs::File;

use super::{diverge, shell};
use crate::support::{Reply, Sandbox};

const MIB: u64 = 1 << 20;

#[track_caller]
fn assert_limit(reply: Reply, limit: u64) {
    assert_eq!(reply.failed("too_large").exits(2)["error"]["limit"], limit);
}

#[test]
#[cfg_attr(windows, ignore = "it needs /dev/zero")]
fn endless_input_is_refused_without_being_read_to_its_end() {
    let repo = Sandbox::new();
    diverge(&repo, "f");
    assert_limit(
        repo.refused("too_large", &["start", "main", "--todo", "/dev/zero"]),
        16 * MIB,
    );
    repo.run(&["start", "main"]).state("conflicted");
    assert_limit(
        repo.refused("too_large", &["todo", "--set", "/dev/zero"]),
        16 * MIB,
    );
    assert_limit(
        repo.refused("too_large", &["resolve", "f", "--content", "/dev/zero"]),
        256 * MIB,
    );
}

#[test]
fn a_todo_with_too_many_steps_is_refused_before_any_commit_is_looked_up() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    repo.write("../todo", "pick no-such-commit\n".repeat(50_001));
    assert_limit(
        repo.refused("too_large", &["start", "main", "--todo", "../todo"]),
        50_000,
    );
}

#[test]
fn a_range_with_too_many_commits_is_refused() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    let commit = "commit refs/heads/feature\ncommitter A <a@example.com> 1 +0000\ndata 0\n";
    repo.write(
        "../stream",
        format!("{commit}from feature^0\n{}", commit.repeat(49_999)),
    );
    shell(
        &repo,
        "git -c core.compression=0 fast-import --quiet <../stream",
    );
    assert_limit(repo.refused("too_large", &["start", "main"]), 50_000);
}

#[test]
fn a_file_too_large_to_read_is_refused_by_its_size() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    File::create(repo.dir.join("f"))
        .unwrap()
        .set_len(64 * MIB + 1)
        .unwrap();
    assert_limit(repo.run(&["read", "f"]), 64 * MIB);
}

#[test]
fn a_tree_nested_deeper_than_git_allows_is_refused_and_overflows_no_stack() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    let path = "d/".repeat(2_100);
    let commit =
        "commit refs/heads/deep\ncommitter A <a@example.com> 1 +0000\ndata 0\nfrom main^0\n";
    repo.write(
        "../stream",
        format!("{commit}M 100644 inline {path}f\ndata 0\n"),
    );
    shell(&repo, "git fast-import --quiet <../stream");
    repo.refused("too_large", &["start", "deep"]);
}
