//! What earlier releases stored, taken to its end and back with this build. `record.sh` made the
//! archives.

// The archives were recorded on Linux, and their settings promise modes and symlinks.
#![cfg(unix)]

use crate::support::Sandbox;

const RELEASES: [&str; 3] = ["0.1.0", "format-2", "0.2.0"];
const REBASED: [&str; 3] = ["Add an example", "Change a", "Add two"];

fn stored_by(release: &str, state: &str) -> Sandbox {
    let repo = Sandbox::without_repository();
    let archive = format!(
        "{}/tests/it/releases/{release}/{state}.tar.gz",
        env!("CARGO_MANIFEST_DIR")
    );
    assert!(
        repo.command("tar")
            .args(["--no-same-owner", "-xzf", &archive])
            .status()
            .unwrap()
            .success()
    );
    let todo = ".git/rebase-merge/git-rebase-todo";
    if repo.exists(todo) {
        repo.write(
            todo,
            repo.read(todo)
                .replace("/tmp/recorded/repo", repo.dir.to_str().unwrap()),
        );
    }
    repo
}

#[track_caller]
fn assert_uncommitted_work_is_back(repo: &Sandbox) {
    assert_eq!(
        repo.git(&["status", "--short"]),
        "M  staged.txt\n M unstaged.txt"
    );
    assert_eq!(repo.read("staged.txt"), "staged, and changed\n");
    assert_eq!(repo.read("unstaged.txt"), "unstaged, and changed\n");
    assert_eq!(repo.read(".env"), "secret\n");
}

#[track_caller]
fn assert_rebased(repo: &Sandbox) {
    assert_eq!(repo.git(&["branch", "--show-current"]), "feature");
    assert_eq!(repo.subjects("main..feature"), REBASED);
    assert_eq!(
        (repo.rev("feature~3"), repo.rev("feature~1")),
        (repo.rev("main"), repo.rev("stack"))
    );
    assert!(repo.read("a.txt").contains("4\nmain\nfeature\n6\n"));
}

#[track_caller]
fn assert_at_the_start(repo: &Sandbox) {
    assert_eq!(repo.git(&["branch", "--show-current"]), "feature");
    assert_eq!(repo.subjects("main..feature"), REBASED);
    assert_eq!(
        (repo.rev("feature~3"), repo.rev("feature~1")),
        (repo.rev("main~1"), repo.rev("stack"))
    );
    assert!(repo.read("a.txt").contains("4\nfeature\n6\n"));
    assert!(repo.run(&["status"]).state("idle").next().is_empty());
}

#[test]
fn a_stopped_run_is_completed_and_undone() {
    for release in RELEASES {
        for by_plain_git in [false, true] {
            let repo = stored_by(release, "stopped");
            repo.run(&["status"]).ok().state("conflicted");
            repo.run(&["resolve", "a.txt", "--take", "both"]).ok();
            if by_plain_git {
                repo.git(&["rebase", "--continue"]);
            }
            let ended = repo
                .run(&[if by_plain_git { "finish" } else { "proceed" }])
                .ok()
                .state("idle");
            assert_eq!(ended["verdict"]["ok"], true);
            assert_rebased(&repo);
            assert_uncommitted_work_is_back(&repo);

            repo.run(&["undo"]).ok();
            assert_at_the_start(&repo);
            assert_uncommitted_work_is_back(&repo);
        }
    }
}

#[test]
fn a_stopped_run_is_aborted() {
    for release in RELEASES {
        let repo = stored_by(release, "stopped");
        repo.run(&["abort"]).ok();
        assert_at_the_start(&repo);
        assert_uncommitted_work_is_back(&repo);
    }
}

#[test]
fn an_unverified_run_is_reopened_mended_and_undone() {
    for release in RELEASES {
        let repo = stored_by(release, "unverified");
        let status = repo.run(&["status"]).state("unverified");
        assert_eq!(status.each("/verdict/findings", "code"), ["folded_commit"]);
        repo.run(&["back"]).state("conflicted");
        repo.run(&["resolve", "a.txt", "--take", "both"]).ok();
        repo.run(&["proceed"]).ok().state("idle");
        assert_rebased(&repo);

        repo.run(&["undo"]).ok();
        assert_at_the_start(&repo);
    }
}

#[test]
fn an_unverified_run_is_accepted_and_undone() {
    for release in RELEASES {
        let repo = stored_by(release, "unverified");
        repo.run(&["finish", "--allow", "folded_commit"])
            .ok()
            .state("idle");
        assert_eq!(
            repo.subjects("main..feature"),
            ["Add an example", "Add two"]
        );
        repo.run(&["undo"]).ok();
        assert_at_the_start(&repo);
    }
}

#[test]
fn a_finished_run_is_verified_undone_and_redone() {
    for release in RELEASES {
        let repo = stored_by(release, "finished");
        assert_eq!(repo.run(&["verify"]).ok()["verdict"]["ok"], true);
        assert_eq!(
            repo.run(&["backups"]).ok().each("/backups", "kind"),
            ["rebase"]
        );
        repo.run(&["undo"]).ok();
        assert_at_the_start(&repo);
        assert_uncommitted_work_is_back(&repo);

        repo.run(&["undo", "--redo"]).ok();
        assert_rebased(&repo);
        assert_uncommitted_work_is_back(&repo);
    }
}

#[test]
fn an_answer_outside_a_rebase_still_stands_and_can_be_given_up() {
    for release in RELEASES {
        let repo = stored_by(release, "answered");
        repo.run(&["status"]).state("resolved");
        repo.run(&["proceed"]).ok().state("idle");
        assert_eq!(repo.subjects("HEAD~1..HEAD"), ["Change a"]);
        assert!(
            repo.show("HEAD:a.txt").contains("answered\n")
                && repo.show("HEAD:a.txt").contains("adapted\n")
        );

        let repo = stored_by(release, "answered");
        let saved = repo.run(&["abort"]).ok().state("idle")["saved"]
            .as_str()
            .unwrap()
            .to_owned();
        assert_eq!(repo.git(&["status", "--short"]), "");
        assert!(repo.show(&format!("{saved}:a.txt")).contains("adapted\n"));
    }
}
