//! `resolve --run`, and the commands that are named for lockfiles.

use serde_json::json;

use super::{diverge, says};
use crate::support::Sandbox;

/// Our stand-in for a package manager: it numbers the manifest's lines, and keeps the header.
const LOCK: &str = "head -n 1 Cargo.lock >.lock && nl Cargo.toml >>.lock && mv .lock Cargo.lock";

fn stopped() -> Sandbox {
    let repo = Sandbox::new();
    let side = |header: &'static str, manifest: &'static str| {
        move |repo: &Sandbox| {
            repo.write("app/Cargo.toml", manifest);
            repo.write("app/Cargo.lock", header);
            repo.at("app").script(LOCK);
        }
    };
    diverge(
        &repo,
        side("v1\n", "a\n"),
        side("v2\n", "a\nb\n"),
        side("v1\n", "a\nc\n"),
    );
    repo.run(&["start", "main"]).state("conflicted");
    repo
}

const LOCKED: &str = "v2\n     1\ta\n     2\tb\n     3\tc\n";

#[test]
fn the_tool_is_named_once_the_manifest_is_resolved() {
    let repo = stopped();
    assert!(
        repo.run(&["conflicts"])
            .next()
            .iter()
            .all(|step| step.contains("Cargo.toml"))
    );
    let step =
        "git rebase-safe resolve app/Cargo.lock --run 'cd ./app && cargo update --workspace'";
    assert_eq!(
        repo.run(&["resolve", "app/Cargo.toml", "--take", "both"])
            .ok()
            .next(),
        [step]
    );
    assert_eq!(repo.run(&["conflicts"]).next()[0], step);
    let here = "git rebase-safe resolve Cargo.lock --run 'cargo update --workspace'";
    assert_eq!(repo.at("app").run(&["conflicts"]).next()[0], here);
}

#[test]
fn one_call_answers_the_manifest_and_writes_the_lockfile_anew() {
    let repo = stopped();
    let call = [
        "resolve",
        "Cargo.lock",
        "--run",
        LOCK,
        "--answer",
        "Cargo.toml=both",
        "--proceed",
    ];
    let done = repo.at("app").run(&call).ok().state("idle");
    assert_eq!(repo.show("topic:app/Cargo.lock"), LOCKED);
    assert_eq!(done["verdict"]["discarded"], json!([]));
    repo.run(&["undo"]).ok();
    repo.run(&["start", "main", "--reuse"]).ok();
    assert_eq!(repo.show("topic:app/Cargo.lock"), LOCKED);
}

#[test]
fn a_command_that_fails_or_leaves_markers_leaves_the_conflicts_as_they_were() {
    let repo = stopped();
    let run = |command| {
        [
            "resolve",
            "app/Cargo.lock",
            "--answer=app/Cargo.toml=both",
            "--run",
            command,
        ]
    };
    let failed = repo.refused(
        "command_failed",
        &run("echo half >app/Cargo.lock; echo no network; false"),
    );
    says(&failed["error"]["message"], "no network");
    repo.refused(
        "markers",
        &run("printf '<<<<<<< a\\n=======\\n>>>>>>> b\\n' >app/Cargo.lock"),
    );
    repo.refused("usage", &run(" "));
}
