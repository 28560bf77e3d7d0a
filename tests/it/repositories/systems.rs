//! What sets macOS and Windows apart: letter case, accents, hooks named `.exe`, a short command
//! line, and a shell that is not on PATH.

use super::scenario::{Names, ORDINARY, Scenario};
use crate::rebase::fixtures::{ENGINES, clean, conflicting, done, on_main, with};
use crate::support::Sandbox;

#[test]
fn a_disk_that_ignores_letter_case() {
    let names = Names {
        conflicted: b"far/Conflicted.TXT",
        edited: b"near/Edited.txt",
        left: b"near/Left.txt",
        right: b"far/RIGHT.txt",
        secret: b"near/Secret.txt",
        untracked: b"near/sECRET.txt",
        renamed: "near/deep/OLD-Name.txt",
    };
    let inspect = |repo: &Sandbox| assert!(repo.has_spelling("near/deep/OLD-Name.txt"));
    Scenario {
        names,
        prepare: Sandbox::ignore_case,
        inspect,
        ..ORDINARY
    }
    .play();
}

/// `main` renames `Notes.txt` to `notes.txt` and changes its first line. `feature` is checked out.
fn respelled_upstream() -> Sandbox {
    let repo = Sandbox::new();
    repo.ignore_case();
    repo.script(
        "seq 20 >Notes.txt; git add -A; git commit -qm base; git branch feature
        git mv Notes.txt notes.txt; { echo upstream; seq 2 20; } >notes.txt; git commit -qam respell
        git checkout -q feature; echo one >one; git add one; git commit -qm one",
    );
    repo
}

#[test]
fn an_uncommitted_edit_follows_a_file_whose_letter_case_changes_and_comes_back() {
    for engine in ENGINES {
        let repo = respelled_upstream();
        repo.script("echo mine >>Notes.txt");
        let before = repo.read("Notes.txt");
        let start = with(&["start", "main", "--autostash"], engine);
        done(&repo, repo.run(&start), &["one"]);
        assert_eq!(repo.git(&["status", "--short"]), " M notes.txt");
        assert!(repo.has_spelling("notes.txt"));
        assert_eq!(repo.read("notes.txt"), format!("upstream{}", &before[1..]));

        repo.run(&["undo", "--autostash"]).ok();
        assert_eq!(repo.git(&["status", "--short"]), " M Notes.txt");
        assert!(repo.has_spelling("Notes.txt"));
        assert_eq!(repo.read("Notes.txt"), before);
    }
}

#[test]
fn a_conflict_in_a_file_whose_letter_case_changes_is_aborted_and_answered() {
    for engine in ENGINES {
        let repo = respelled_upstream();
        repo.script("{ echo mine; seq 2 20; } >Notes.txt; git commit -qam two");
        let (before, start) = (repo.snapshot(), with(&["start", "main"], engine));
        repo.run(&start).state("conflicted");
        repo.run(&["abort"]).ok();
        let working = |key: &&String| key.contains("otes.txt") || *key == "index";
        for key in before.keys().filter(working) {
            assert_eq!(repo.snapshot().get(key), before.get(key));
        }

        repo.run(&start).state("conflicted");
        repo.run(&["resolve", "notes.txt", "--take", "both"]).ok();
        done(&repo, repo.run(&["proceed"]), &["one", "two"]);
        assert!(repo.read("notes.txt").starts_with("upstream\nmine\n2\n"));
        assert_eq!(repo.git(&["status", "--short"]), "");
    }
}

#[test]
fn more_files_are_set_aside_than_one_command_line_can_name() {
    let repo = clean();
    let names = Vec::from_iter((0..250).map(|number| format!("{number:0130}")));
    let files = Vec::from_iter(names.iter().map(|name| (&**name, "theirs\n")));
    on_main(&repo, "many", &files);
    names.iter().for_each(|name| repo.write(name, name));
    repo.write(".git/info/exclude", "0*\n");
    repo.git(&["config", "core.longPaths", "true"]);
    repo.run(&["start", "main"]).ok();
    repo.run(&["undo"]).ok();
    assert!(names.iter().all(|name| repo.read(name) == *name));
}

/// Only on macOS does git heed the setting.
#[test]
fn a_typed_path_is_precomposed_where_git_does_that() {
    let (stored, typed) = ("caf\u{e9}", "cafe\u{301}");
    let repo = conflicting();
    repo.git(&["config", "core.precomposeUnicode", "true"]);
    repo.commit("accent", &[(stored, "text\n")]);
    let git_finds_it = !repo.git(&["ls-files", "--", typed]).is_empty();
    assert_eq!(git_finds_it, cfg!(target_os = "macos"));
    let reply = repo.run(&["history", typed]);
    if git_finds_it {
        assert_eq!(reply.ok().each("/commits", "subject"), ["accent"]);
    } else {
        reply.exits(2);
    }
}

#[test]
#[cfg(windows)]
fn a_hook_named_exe_runs_and_is_not_hidden_by_ours() {
    let repo = clean();
    let refuser = crate::support::system::tools_folder()
        .unwrap()
        .join("false.exe");
    for hook in ["pre-rebase", "pre-push"] {
        repo.write(
            format!(".git/hooks/{hook}.exe"),
            std::fs::read(&refuser).unwrap(),
        );
    }
    let tip = repo.rev("HEAD");
    repo.call(&["start", "main"]).failure();
    assert_eq!(repo.rev("HEAD"), tip);
    let installed = repo.run(&["setup", "--hooks"]).ok();
    assert_eq!(installed.each("/lines_to_add", "hook"), ["pre-push"]);
    assert!(!repo.has_spelling(".git/hooks/pre-push"));
}

#[test]
#[cfg(windows)]
fn a_check_finds_the_shell_and_its_tools_with_only_git_on_path() {
    let repo = clean();
    let tools = crate::support::system::tools_folder().unwrap();
    repo.set_env("PATH", tools.ancestors().nth(2).unwrap().join("cmd"));
    repo.run(&["check", "HEAD~1", "--command", "grep three three"])
        .ok();
}

#[test]
#[cfg(windows)]
fn no_spelling_of_windows_leads_out_of_the_worktree_or_into_the_git_directory() {
    let repo = clean();
    for path in [r"..\x", r"\x", "C:x", r".git.\config", "GIT~1/config"] {
        repo.refused("invalid_path", &["read", path]);
    }
}
