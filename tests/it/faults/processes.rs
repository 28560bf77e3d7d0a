//! Two processes on one worktree, and signals and kills while a command of the user's or a hook
//! runs.

use std::{
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Child, Stdio},
    time::{Duration, Instant},
};

use super::{
    pilot::Pilot,
    project::{World, add_uncommitted_work, project},
};
use crate::support::{BINARY, Reply, Sandbox};

/// The first time, it says that it has begun and waits to be let go. Each time it adds a line to
/// `runs`.
const WAIT_ONCE: &str = "echo run >>../runs; test -e ../waiting && exit 0; echo $$ >../pid; mv \
    ../pid ../waiting; while test -e ../waiting && ! test -e ../go; do sleep 0.05; done";

const SUBJECTS: [&str; 5] = [
    "Add one",
    "Change a",
    "Add two",
    "fixup! Add two",
    "Add four",
];

#[track_caller]
fn eventually(what: &str, is_so: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(
            began.elapsed() < Duration::from_secs(60),
            "waited in vain until {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Returns once the call is held up by `WAIT_ONCE`.
fn held_up(repo: &Sandbox, arguments: &[&str]) -> Child {
    let mut command = repo.command(BINARY);
    command
        .process_group(0)
        .env("TMPDIR", repo.home())
        .arg("--json")
        .args(arguments);
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    eventually("it is waiting", || repo.exists("../waiting"));
    child
}

/// To the whole group, as a terminal or a job runner sends it.
fn signal(repo: &Sandbox, child: &Child, name: &str) {
    assert!(
        repo.sh(&format!("kill -s {name} -- -{}", child.id()))
            .status
            .success()
    );
}

fn answer(child: Child) -> Reply {
    Reply::new(child.wait_with_output().unwrap())
}

fn has_ended(repo: &Sandbox, process: &str) -> bool {
    let listed = repo
        .sh(&format!("ps -o stat= -p {}", process.trim()))
        .stdout;
    listed
        .trim_ascii()
        .first()
        .is_none_or(|&state| state == b'Z')
}

#[test]
fn a_second_writer_is_told_that_the_worktree_is_busy() {
    let repo = project();
    let first = held_up(&repo, &["start", "calm", "--check-command", WAIT_ONCE]);
    let status = repo.run(&["status"]).ok().state("running");
    assert_eq!(status["can_amend"], false);
    repo.write("../todo", "break\n");
    let calls = "start main,proceed,skip,abort,amend,split,back,finish,undo,resolve a.txt,todo \
        --set ../todo,backups --prune 0";
    for call in calls.split(',') {
        repo.refused("busy", &call.split(' ').collect::<Vec<_>>());
    }
    repo.run(&["history"]).ok();
    repo.write("../go", "");
    assert_eq!(answer(first).ok().state("idle")["verdict"]["ok"], true);
}

#[test]
fn of_several_starts_at_once_one_drives() {
    let repo = project();
    let start = || {
        repo.command(BINARY)
            .args(["--json", "start", "main"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let replies = [start(), start(), start(), start()].map(answer);
    let (drove, refused): (Vec<_>, Vec<_>) = replies
        .iter()
        .partition(|reply| reply["state"] == "conflicted");
    assert_eq!(drove.len(), 1, "{replies:#?}");
    assert!(refused.iter().all(|reply| matches!(
        reply["error"]["code"].as_str(),
        Some("busy" | "in_progress")
    )));
    assert_eq!(repo.run(&["backups"]).each("/backups", "kind"), ["rebase"]);
}

#[test]
fn a_signal_ends_the_check_and_proceed_runs_it_again() {
    for name in ["INT", "TERM"] {
        let repo = project();
        add_uncommitted_work(&repo);
        let child = held_up(
            &repo,
            &["start", "calm", "--autostash", "--check-command", WAIT_ONCE],
        );
        signal(&repo, &child, name);
        let stopped = answer(child).exits(1).state("check_failed");
        assert!(
            stopped["check"]["output"]
                .as_str()
                .unwrap()
                .contains("interrupted")
        );
        assert!(has_ended(&repo, &repo.read("../waiting")));
        repo.run(&["proceed"]).ok().state("idle");
        assert_eq!(repo.read("../runs").lines().count(), SUBJECTS.len() + 1);
        assert_eq!(repo.read(".env"), "secret\n");
    }
}

#[test]
fn a_later_signal_ends_a_call_that_waits_for_git() {
    let repo = project();
    repo.write_script(".git/hooks/prepare-commit-msg", WAIT_ONCE);
    let mut child = held_up(&repo, &["start", "calm"]);
    let id = child.id().to_string();
    // Git does not get the signal, so the hook goes on holding it up.
    eventually("it has ended", || {
        repo.script(&format!("kill -INT {id}"));
        has_ended(&repo, &id)
    });
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGINT));
}

#[test]
fn a_killed_run_leaves_no_lock_and_no_check_running() {
    let repo = project();
    let mut child = held_up(&repo, &["start", "calm", "--check-command", WAIT_ONCE]);
    child.kill().and_then(|()| child.wait()).unwrap();
    eventually("the check has ended", || {
        has_ended(&repo, &repo.read("../waiting"))
    });
    repo.run(&["status"]).ok().state("paused");
    repo.run(&["proceed"]).ok().state("idle");
    assert_eq!(repo.read("../runs").lines().count(), SUBJECTS.len() + 1);
}

#[test]
fn a_killed_exec_is_run_again() {
    let todo = format!(
        "pick feature~4\nexec {WAIT_ONCE}\npick feature~3\npick feature~2\npick feature~1\npick \
         feature\n"
    );
    for is_ours in [true, false] {
        let repo = project();
        repo.write("../todo", &todo);
        let mut child = if is_ours {
            held_up(&repo, &["start", "calm", "--todo", "../todo"])
        } else {
            let mut git = repo.command("git");
            git.process_group(0)
                .env("GIT_SEQUENCE_EDITOR", "cp ../todo")
                .args(["rebase", "-qi", "calm"]);
            git.stderr(Stdio::null()).spawn().unwrap()
        };
        eventually("it is waiting", || repo.exists("../waiting"));
        signal(&repo, &child, "KILL");
        child.wait().unwrap();
        repo.run(&["status"]).ok().state("check_failed");
        repo.run(&["proceed"]).ok().state("idle");
        assert_eq!(repo.read("../runs"), "run\nrun\n");
        assert_eq!(repo.subjects("calm..feature"), SUBJECTS);
    }
}

#[test]
fn a_pick_that_was_killed_inside_is_completed_once() {
    let cases = [
        ("prepare-commit-msg", "KILL", "blocked"),
        ("prepare-commit-msg", "INT", "blocked"),
    ];
    for (hook, name, state) in cases
        .into_iter()
        .chain([("post-commit", "KILL", "applied")])
    {
        let repo = project();
        repo.write_script(format!(".git/hooks/{hook}"), WAIT_ONCE);
        let mut child = held_up(&repo, &["start", "calm"]);
        signal(&repo, &child, name);
        child.wait().unwrap();
        let status = repo.run(&["status"]).ok().state(state);
        assert_eq!(status["replaying"]["subject"], "Add one");
        assert_eq!(status["can_amend"], state == "applied");
        assert_eq!(
            repo.run(&["proceed"]).ok().state("idle")["verdict"]["ok"],
            true
        );
        assert_eq!(repo.subjects("calm..feature"), SUBJECTS);
    }
}

#[test]
fn a_merge_that_was_killed_before_it_changed_anything_is_made_again() {
    let repo = project();
    repo.write_script("../slow", WAIT_ONCE);
    let driver = "if test -e .git/MERGE_HEAD; then ../slow; fi; git merge-file --union %A %O %B";
    repo.git(&["config", "merge.slow.driver", driver]);
    repo.write(".git/info/attributes", "staged.txt merge=slow\n");
    repo.git(&["checkout", "-q", "-b", "side"]);
    repo.commit("Change it on the side", &[("staged.txt", "side\n")]);
    repo.git(&["checkout", "-q", "feature"]);
    repo.commit("Change it here", &[("staged.txt", "here\n")]);
    repo.git(&["merge", "-q", "side"]);
    let mut child = held_up(
        &repo,
        &["start", "calm", "--rebase-merges", "--no-in-memory"],
    );
    signal(&repo, &child, "KILL");
    child.wait().unwrap();
    repo.run(&["status"]).state("blocked");
    Pilot::new(&repo).follow().unwrap();
    assert_eq!(repo.show("feature:staged.txt"), "here\nside\n");
    assert_eq!(repo.subjects("feature^2^!"), ["Change it on the side"]);
    assert_eq!(
        repo.git(&["merge-base", "calm", "feature^2"]),
        repo.rev("calm")
    );
}

#[test]
fn a_skip_that_was_killed_in_its_checkout_leaves_nothing_in_the_way_home() {
    let repo = project();
    add_uncommitted_work(&repo);
    let home = World::of(&repo);
    repo.run(&["start", "main", "--autostash"])
        .state("conflicted");
    repo.write_script("../slow", &format!("cat; {WAIT_ONCE}"));
    repo.git(&["config", "filter.slow.smudge", "../slow"]);
    repo.write(".git/info/attributes", "a.txt filter=slow\n");
    let mut child = held_up(&repo, &["skip"]);
    signal(&repo, &child, "KILL");
    child.wait().unwrap();
    assert_eq!(repo.read(".env"), "example\n", "the checkout had begun");
    Pilot::new(&repo).go_home().unwrap();
    assert_eq!(World::of(&repo), home);
}

#[test]
fn a_checkout_that_was_cut_short_is_cleared_away() {
    for (name, engine) in [
        ("KILL", &["--no-in-memory"][..]),
        ("INT", &["--no-in-memory"]),
        ("KILL", &[]),
    ] {
        let repo = project();
        add_uncommitted_work(&repo);
        let home = World::of(&repo);
        repo.write_script("../slow", &format!("cat; {WAIT_ONCE}"));
        repo.git(&["config", "filter.slow.smudge", "../slow"]);
        repo.write(".git/info/attributes", "up.txt filter=slow\n");
        let mut child = held_up(
            &repo,
            &[&["start", "calm", "--autostash"][..], engine].concat(),
        );
        signal(&repo, &child, name);
        child.wait().unwrap();
        assert_eq!(
            repo.read(".gitignore"),
            ".env\nmore\n",
            "the checkout had begun"
        );
        assert_eq!(
            repo.run(&["status"]).state("blocked").warns("git_lock"),
            name == "KILL"
        );
        Pilot::new(&repo).follow().unwrap();
        assert_eq!(World::of(&repo), home);
    }
}
