//! Every refusal names a next step, and following the steps ends with nothing in progress and no
//! commit lost.

use super::fixtures::*;
use crate::support::{Reply, Sandbox};

const CONFLICT: &str = "safe start main";

const EDIT: &str = "safe start main --edit feature~2";
const BROKEN: &str = "safe start main; safe resolve shared --take both; git commit -q --amend \
    --no-edit; git rebase --continue";
const DONE: &str = "safe start main; safe resolve shared --take both; safe proceed";
const MERGE: &str = "git checkout -qb side feature~1; echo side >side; git add side; git commit \
    -qm side; git checkout -q feature; git merge -q --no-edit side";

/// The refusal, the shell lines that lead up to it in `conflicting()`, and the call.
const CASES: [(&str, &[&str], &str); 38] = [
    ("in_progress", &[CONFLICT], "start main"),
    ("in_progress", &[CONFLICT], "undo"),
    ("dirty_worktree", &["echo edit >>one"], "start main"),
    (
        "dirty_worktree",
        &["echo edit >>one"],
        "start main --no-autostash",
    ),
    ("dirty_worktree", &[DONE, "echo edit >>shared"], "undo"),
    ("dirty_worktree", &[BROKEN, "echo edit >>one"], "back"),
    ("empty_range", &[], "start HEAD --edit-every"),
    (
        "ambiguous_fixup",
        &["git commit -q --allow-empty -m one; echo more >>one; git commit -qam 'fixup! one'"],
        "start main --autosquash",
    ),
    ("ambiguous_revision", &["git tag main main~1"], "start main"),
    ("not_conflicted", &[CONFLICT], "resolve one"),
    (
        "no_such_choice",
        &[CONFLICT],
        "resolve shared --take composed",
    ),
    ("cannot_amend", &[], "amend -m New"),
    ("cannot_amend", &[CONFLICT], "amend -m New"),
    ("cannot_split", &[], "split"),
    ("cannot_skip", &["safe start main --break-first"], "skip"),
    ("nothing_in_progress", &[], "proceed"),
    ("nothing_to_undo", &[], "undo"),
    ("nothing_to_verify", &[], "verify"),
    ("no_previous_stop", &[CONFLICT], "back"),
    ("head_moved", &[EDIT, "git checkout -q main"], "proceed"),
    ("stop_moved", &[EDIT], "proceed --expect-stop 0"),
    (
        "branch_in_use",
        &[
            DONE,
            "git checkout -q main; git worktree add -q ../other feature",
        ],
        "undo",
    ),
    ("unmerged", &[CONFLICT], "proceed"),
    ("unstaged_changes", &[EDIT, "echo edit >>one"], "proceed"),
    (
        "unstaged_changes",
        &["safe start main --break-first; echo edit >>shared"],
        "proceed",
    ),
    ("no_remote", &[], "sync"),
    ("unverified_run", &[BROKEN], "start main"),
    (
        "dropped_commits",
        &["echo pick feature >../todo"],
        "start main --todo ../todo",
    ),
    (
        "duplicate_commits",
        &["printf 'pick feature~%s\\n' 2 1 0 0 >../todo"],
        "start main --todo ../todo",
    ),
    ("foreign_commits", &[], "start main --edit main"),
    (
        "dropped_commits",
        &[EDIT, "echo pick feature >../todo"],
        "todo --set ../todo",
    ),
    ("merges_in_range", &[MERGE], "start main"),
    (
        "no_merge_base",
        &["git branch alone $(git commit-tree -m alone $(git mktree </dev/null))"],
        "start alone",
    ),
    (
        "published",
        &["git update-ref refs/remotes/origin/main feature~2"],
        "start main",
    ),
    (
        "branch_moved",
        &[DONE, "git commit -q --allow-empty -m later"],
        "undo",
    ),
    ("markers", &["safe start main; git add shared"], "proceed"),
    ("split_incomplete", &[EDIT, "safe split"], "proceed"),
    (
        "orphaned_fixup",
        &["echo more >>one; git commit -qam 'fixup! three'"],
        "start main --autosquash --drop feature~1",
    ),
];

/// Takes the steps of each reply, or one where they are alternatives. A conflict keeps both sides.
fn follow_to_the_end(repo: &Sandbox, mut reply: Reply) {
    for _ in 0..15 {
        let mut steps = reply.next();
        let words = format!("{} {}", reply["guidance"], reply["error"]["message"]);
        if words.contains("alternatives") || words.contains("only one") {
            steps.sort_by_key(|step| !step.ends_with("--take both"));
            steps.truncate(1);
        }
        for step in &steps {
            reply = if step.starts_with("git rebase-safe ") {
                Reply::new(repo.sh(&format!("{step} --json")))
            } else {
                repo.script(step);
                repo.run(&["status"])
            };
            assert!(reply.get("error").is_none(), "{step}: {:#}", reply.json);
        }
        if steps.is_empty() {
            reply = repo.run(&["status"]);
            if reply["state"] == "idle" && reply.next().is_empty() {
                return;
            }
        }
    }
    panic!("the steps go round in circles: {:#}", reply.json);
}

fn check_half(half: usize) {
    for (code, before, call) in CASES.into_iter().skip(half).step_by(2) {
        println!("{code}: {call}");
        let repo = conflicting();
        repo.script(&before.join("\n"));
        let refusal = repo
            .refused(code, &call.split(' ').collect::<Vec<_>>())
            .exits(3);
        assert!(!refusal.next().is_empty());
        follow_to_the_end(&repo, refusal);
        let subjects = repo.subjects("feature");
        assert!(
            ["one", "two"]
                .iter()
                .all(|subject| subjects.contains(&subject.to_string())),
            "{subjects:?}"
        );
    }
}

#[test]
fn the_steps_of_a_refusal_lead_to_the_end() {
    check_half(0);
}

#[test]
fn so_do_those_of_the_others() {
    check_half(1);
}

#[test]
fn a_code_that_cannot_be_waived_is_called_so() {
    let repo = clean();
    repo.write("one", "edited\n");
    let refusal = repo.refused(
        "dirty_worktree",
        &["start", "main", "--allow", "dirty_worktree"],
    );
    assert!(
        refusal["error"]["message"]
            .to_string()
            .contains("dirty_worktree cannot be waived")
    );
    let ended = repo
        .run(&["start", "main", "--autostash", "--allow", "busy"])
        .ok();
    assert!(warning(&ended, "cannot_be_waived").starts_with("busy"));
}

#[test]
fn both_is_not_suggested_where_it_defines_a_name_twice() {
    let repo = Sandbox::new();
    repo.commit("base", &[("app.py", "import os\n")]);
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit(
        "one",
        &[("app.py", "import os\ndef greet(name):\n    return name\n")],
    );
    on_main(
        &repo,
        "upstream",
        &[("app.py", "import os\ndef greet():\n    return 1\n")],
    );
    repo.run(&["start", "main"]).state("conflicted");
    let conflicts = repo.run(&["conflicts"]);
    assert!(conflicts.next().iter().all(|step| !step.contains("both")));
    assert_eq!(conflicts["files"][0]["both_defines_twice"][0], "greet");
    assert!(
        warning(
            &repo.run(&["resolve", "app.py", "--take", "both"]),
            "defined_twice"
        )
        .contains("greet")
    );
}
