//! A commit, a checkout or a save by somebody else, between the plan and the landing.

use super::fixtures::*;
use crate::support::Sandbox;

const COMMIT: &str = "echo late >late && git add late && git commit -qm Late late";

/// `other` has a commit of its own. Returns its tip.
fn with_other(repo: &Sandbox) -> String {
    repo.script(
        "git checkout -qb other main~1 && echo other >other && git add other && git commit -qm \
         Other && git checkout -q feature",
    );
    repo.rev("other")
}

/// Each way to get shell lines run, once, after the plan is made: a hook, and a merge driver during
/// the replay.
fn interruptions(lines: &str) -> Vec<Sandbox> {
    let once = format!(
        "unset GIT_OBJECT_DIRECTORY GIT_DIR GIT_WORK_TREE GIT_REFLOG_ACTION\nif mkdir \
         \"$HOME/once\"; then (cd \"$HOME/repo\" && {lines}) >/dev/null; fi"
    );
    let (hooked, driven) = (clean(), Sandbox::new());
    hooked.write_script(".git/hooks/pre-rebase", &once);
    driven.commit("base", &[("shared", "1\n2\n3\n4\n5\n")]);
    driven.git(&["checkout", "-qb", "feature"]);
    driven.commit("one", &[("shared", "one\n2\n3\n4\n5\n"), ("one", "one\n")]);
    on_main(
        &driven,
        "upstream",
        &[
            ("shared", "1\n2\n3\n4\nupstream\n"),
            ("upstream", "upstream\n"),
        ],
    );
    driven.write_script("../driver", &format!("{once}\ngit merge-file \"$@\""));
    driven.git(&["config", "merge.slow.driver", "\"$HOME/driver\" %A %O %B"]);
    driven.write(".git/info/attributes", "shared merge=slow\n");
    vec![hooked, driven]
}

#[test]
fn a_commit_made_meanwhile_stays_on_the_branch() {
    for repo in interruptions(COMMIT) {
        let old = repo.rev("feature");
        repo.write("one", "unsaved\n");
        repo.run(&["start", "main", "--autostash"])
            .failed("head_moved");
        assert_eq!(
            (repo.subjects("feature~1..feature"), repo.rev("feature~1")),
            (vec!["Late".into()], old)
        );
        assert_eq!(
            repo.git(&["status", "--short", "--branch"]),
            "## feature\n M one"
        );
        assert!(repo.run(&["status"]).state("idle").next().is_empty());
        repo.run(&["start", "main", "--autostash"]).ok();
        assert_eq!(
            (repo.show("feature:late"), repo.read("one")),
            ("late\n".into(), "unsaved\n".into())
        );
    }
}

#[test]
fn a_branch_checked_out_meanwhile_does_not_move() {
    for repo in interruptions("git checkout -q other") {
        let (other, old) = (with_other(&repo), repo.rev("feature"));
        repo.run(&["start", "main"]).failed("head_moved");
        assert_eq!((repo.rev("other"), repo.rev("feature")), (other, old));
        assert_eq!(repo.git(&["status", "--short", "--branch"]), "## other");
    }
}

#[test]
fn a_file_saved_meanwhile_is_kept() {
    for repo in interruptions("echo mine >upstream") {
        repo.write(".git/info/exclude", "upstream\n");
        let started = repo.run(&["start", "main"]).ok();
        assert_eq!(
            repo.read(started.each("/set_aside", "saved_at").remove(0)),
            "mine\n"
        );
    }
}

#[test]
#[cfg(unix)] // It needs a pseudo-terminal.
fn a_todo_edited_while_the_branch_moved_is_kept() {
    let repo = clean();
    repo.write_script("../editor", &format!("unset GIT_DIR; {COMMIT}"));
    repo.set_env("GIT_SEQUENCE_EDITOR", repo.home().join("editor"));
    let mut command = repo.command(crate::support::BINARY);
    command.args(["start", "main", "-i"]);
    let mut terminal = crate::frontends::terminal::Terminal::run(command);
    assert!(terminal.expect("--todo").contains("head_moved"));
    assert_eq!(terminal.exit_status(), Some(3));
    assert_eq!(
        repo.subjects("main..feature"),
        ["one", "two", "three", "Late"]
    );
}

#[test]
fn a_check_that_switches_branch_stops_the_run() {
    let repo = clean();
    let other = with_other(&repo);
    let check = "if mkdir ../once; then git checkout -q other; fi";
    let stopped = repo
        .run(&["start", "main", "--check-command", check])
        .exits(1)
        .state("blocked");
    assert_eq!(repo.rev("other"), other);
    follow(&repo, &stopped);
    done(&repo, repo.run(&["proceed"]), &["one", "two", "three"]);
    assert_eq!(repo.rev("other"), other);
}

/// Stopped at `one`. The lines run after our last look, just as `git rebase --continue` starts.
fn racing_git(lines: &str) -> Sandbox {
    let repo = clean();
    with_other(&repo);
    repo.run(&["start", "main", "--edit", "feature~2"])
        .state("applied");
    before_git(repo, "*'rebase --continue'", lines)
}

/// Runs the lines before each git command that matches the pattern.
fn before_git(repo: Sandbox, pattern: &str, lines: &str) -> Sandbox {
    let git = String::from_utf8(repo.sh("command -v git").stdout).unwrap();
    let wrapper = format!(
        "case \"$*\" in {pattern}) {lines} ;; esac\nexec {} \"$@\"",
        git.trim()
    );
    repo.write_script("../bin/git", &wrapper);
    let path = [repo.home().join("bin")]
        .into_iter()
        .chain(std::env::split_paths(&Sandbox::search_path()).collect::<Vec<_>>());
    repo.set_env("PATH", std::env::join_paths(path).unwrap());
    repo
}

#[test]
#[cfg_attr(windows, ignore = "a script cannot stand in for git")]
fn a_branch_checked_out_just_as_git_goes_on_is_put_back() {
    let repo = racing_git("git checkout -q other");
    let other = repo.rev("other");
    assert!(warning(&repo.run(&["proceed"]).exits(1), "head_moved").contains("other"));
    assert_eq!(repo.rev("other"), other);
    assert_eq!(repo.subjects("main..feature"), ["one", "two", "three"]);
}

#[test]
#[cfg_attr(windows, ignore = "a script cannot stand in for git")]
fn a_commit_made_just_as_git_goes_on_is_kept() {
    let repo = racing_git(COMMIT);
    assert!(warning(&repo.run(&["proceed"]).exits(1), "work_saved").contains("Late"));
    repo.run(&["backups", "--prune", "0"]).ok();
    assert!(repo.holds_anywhere("late"));
}

#[test]
#[cfg_attr(windows, ignore = "a script cannot stand in for git")]
fn a_commit_made_between_two_steps_is_kept_when_a_later_step_resets() {
    let repo = clean();
    repo.write(
        "../todo",
        "label onto\nexec true\nreset onto\npick feature~2\npick feature~1\npick feature\n",
    );
    let once = format!(
        "test -d .git/rebase-merge && mkdir ../once && (unset GIT_OBJECT_DIRECTORY; {COMMIT})"
    );
    let repo = before_git(
        repo,
        "*'diff-index --cached'*",
        &format!("({once}) >/dev/null 2>&1"),
    );
    assert!(
        warning(
            &repo.run(&["start", "main", "--todo", "../todo"]).exits(1),
            "work_saved"
        )
        .contains("Late")
    );
    assert!(repo.holds_anywhere("late"));
}

#[test]
#[cfg_attr(windows, ignore = "a script cannot stand in for git")]
fn a_file_staged_while_a_cherry_pick_is_saved_is_kept() {
    for verb in ["abort", "skip"] {
        let repo = conflicting();
        assert!(!repo.try_git(&["cherry-pick", "main"]).status.success());
        // The exact files get their second names, and then the index is refreshed.
        let is_saved = "find .git/rebase-safe -name shared | grep -q .";
        let once = format!("{is_saved} && mkdir ../once && echo late >late && git add late");
        let repo = before_git(
            repo,
            "*update-index*--refresh*",
            &format!("({once}) >/dev/null 2>&1"),
        );
        repo.run(&[verb]).state("idle");
        assert!(repo.exists("../once"));
        assert!(repo.holds_anywhere("late"), "{verb}");
    }
}

#[test]
fn an_edit_saved_over_a_stashed_file_is_not_overwritten() {
    let repo = clean();
    repo.write("one", "stashed\n");
    let check = "echo 'saved again' >one";
    let ended = repo
        .run(&[
            "start",
            "main",
            "--autostash",
            "--check-command",
            check,
            "--no-check-halts",
        ])
        .exits(1);
    assert!(ended.warns("autostash_conflict"));
    assert_eq!(repo.read("one"), "saved again\n");
    repo.run(&["backups", "--prune", "0"]).ok();
    assert!(repo.holds_anywhere("stashed"));
}
