//! Text from the repository stays text: on the terminal, in a todo, in a shell command and among
//! git's arguments.

use std::fs;

use super::{diverge, is_possible, os, shell};
use crate::support::{BINARY, Sandbox};

/// Clears the screen, in both spellings, sets the title, returns the carriage, backspaces and
/// reverses the text.
const ESCAPES: &str = "\x1b[2J\u{9b}2J\x1b]0;title\x07\rover\x08\x7f\u{202e}";

/// Each would leave a file `pwned`, or name something else, if a shell or git read it as more than
/// a name.
const FILE_NAMES: [&[u8]; 12] = [
    b"a b;touch pwned",
    b"$(touch pwned)`touch pwned`",
    b"it's \"quoted\" \\' ;touch pwned #",
    b"--output=pwned",
    b"-",
    b":!f",
    b"*",
    b"~",
    b"x\nNext:\n  touch pwned",
    b"ends with a line break\n",
    b"caf\xe9 \x1b[2J %s",
    "reversed\u{202e}".as_bytes(),
];

fn file_names() -> impl Iterator<Item = &'static [u8]> {
    FILE_NAMES.into_iter().filter(|name| is_possible(name))
}

#[track_caller]
fn assert_harmless(shown: &str) {
    let acts = |c: char| c.is_control() && !matches!(c, '\n' | '\t') || c == '\u{202e}';
    assert!(!shown.contains(acts), "{shown:?}");
    assert!(
        shown.lines().filter(|line| line.trim() == "Next:").count() <= 1,
        "a forged heading: {shown}"
    );
}

/// The commands under `Next:`, as a person would copy them from the screen.
#[track_caller]
fn printed_steps(shown: &str) -> Vec<&str> {
    assert_harmless(shown);
    shown
        .rsplit_once("\nNext:\n")
        .map_or(Vec::new(), |(_, steps)| {
            steps.lines().map(str::trim_start).collect()
        })
}

fn assert_nothing_ran(repo: &Sandbox) {
    assert_eq!(shell(repo, "find ~ -name pwned"), "");
}

/// A conflict in the file `name`, between adjacent lines so that a composed answer is offered.
fn conflict_in(repo: &Sandbox, name: &[u8], text: &str) {
    let version = |first: &str, second: &str, subject: &str| {
        repo.write(
            os(name),
            format!("def {text}():\n  {first} {text}\n  {second} {text}\n"),
        );
        repo.commit(&format!("{subject} {text}"), &[("folder/f", "bystander\n")]);
    };
    version("one", "two", "Base");
    repo.git(&["branch", "feature"]);
    version("upstream", "two", "Upstream");
    repo.git(&["checkout", "-q", "feature"]);
    version("one", "mine", "Mine");
}

/// What every verb prints in a run whose subjects, names, lines and check output are full of
/// escapes.
fn everything_shown(format: &str) -> Vec<String> {
    let (repo, name) = (Sandbox::new(), format!("file{ESCAPES}\nNext:\n.py"));
    conflict_in(&repo, name.as_bytes(), ESCAPES);
    repo.git(&[
        "commit",
        "-q",
        "--amend",
        "--no-edit",
        &format!("--author=A{ESCAPES}z <a{ESCAPES}z@example.com>"),
    ]);
    repo.git(&["branch", "stack\u{9b}2J\u{202e}\u{3000}x\u{a0}"]);
    repo.write_script(
        "../check",
        &format!("printf '%s' '{ESCAPES}'; test -e ~/passes"),
    );
    let mut shown = Vec::new();
    let mut call = |expected: &str, arguments: &[&str]| {
        let text = repo.text(&[&[format], arguments].concat());
        assert!(
            text.contains(expected),
            "{arguments:?} does not show {expected:?}: {text}"
        );
        shown.push(text);
    };
    call("Mine", &["preflight", "main"]);
    call("Mine", &["history", &name]);
    call("mine", &["diff", &name, "--since-sha", &repo.rev("HEAD^")]);
    call("unknown_revision", &["start", ESCAPES]);
    call(
        "Mine",
        &[
            "start",
            "main",
            "--edit",
            "HEAD",
            "--update-refs",
            "--check-command",
            "~/check",
        ],
    );
    call("Upstream", &["conflicts", "--include-file-diffs"]);
    call("cannot_amend", &["amend", "-m", "No"]);
    call("unmerged", &["proceed"]);
    call("markers", &["resolve", &name]);
    call("upstream", &["resolve", &name, "--take", "replaying"]);
    call("applied", &["proceed"]);
    call("mine", &["split"]);
    call("split_incomplete", &["proceed"]);
    call(
        "Piece",
        &["split", "--rest", "-m", &format!("Piece {ESCAPES}")],
    );
    call("title", &["proceed"]);
    call("title", &["status"]);
    fs::write(repo.home().join("passes"), "").unwrap();
    call("idle", &["proceed"]);
    call("Mine", &["verify", "--include-diff"]);
    call("feature", &["backups"]);
    call("stack", &["undo"]);
    shown
}

#[test]
#[cfg_attr(windows, ignore = "no file can have such a name")]
fn nothing_in_a_report_acts_on_the_terminal() {
    everything_shown("--color=never")
        .iter()
        .for_each(|shown| assert_harmless(shown));
}

#[test]
#[cfg_attr(windows, ignore = "no file can have such a name")]
fn nothing_in_json_acts_on_the_terminal() {
    everything_shown("--json")
        .iter()
        .for_each(|shown| assert_harmless(shown));
}

fn printed_steps_resolve_any_file(shell_program: &str) {
    for (index, name) in file_names().enumerate() {
        let repo = Sandbox::new();
        conflict_in(&repo, name, "text");
        let caller = repo.at(if index % 3 == 2 { "folder" } else { "." });
        printed_steps(&caller.text(&["start", "main"]));
        let shown = caller.text(&["conflicts"]);
        let step = printed_steps(&shown)
            .into_iter()
            .find(|step| step.ends_with("--take composed"))
            .expect(&shown);
        let output = caller
            .command(shell_program)
            .args(["-c", step])
            .output()
            .unwrap();
        assert!(output.status.success(), "{step}: {output:?}");
        repo.run(&["proceed"]).ok().state("idle");
        assert_eq!(
            repo.read(os(name)),
            "def text():\n  upstream text\n  mine text\n"
        );
        assert_nothing_ran(&repo);
    }
}

#[test]
fn printed_steps_work_for_any_file_name() {
    printed_steps_resolve_any_file("sh");
}

#[test]
#[ignore = "needs zsh"]
fn printed_steps_work_for_any_file_name_in_zsh() {
    printed_steps_resolve_any_file("zsh");
}

#[test]
#[cfg_attr(windows, ignore = "no branch can have such a name")]
fn printed_steps_work_for_any_branch_name() {
    for name in [
        "a;touch${IFS}pwned",
        "$(touch${IFS}pwned)'\"",
        "--output=pwned",
    ] {
        let repo = Sandbox::new();
        diverge(&repo, "f");
        let branch = format!("refs/heads/{name}");
        repo.git(&["update-ref", &branch, "HEAD"]);
        repo.git(&["symbolic-ref", "HEAD", &branch]);
        repo.run(&["start", "main"]).state("conflicted");
        repo.run(&["resolve", "f", "--take", "both"]).ok();
        let newer = repo.git(&[
            "commit-tree",
            "-p",
            &branch,
            "-m",
            "Newer",
            "feature^{tree}",
        ]);
        repo.git(&["update-ref", &branch, &newer]);
        for step in repo.refused("branch_moved", &["proceed"]).next() {
            shell(&repo, &step);
        }
        repo.run(&["proceed"]).ok().state("idle");
        assert_eq!(repo.subjects(&branch), ["Base", "Upstream", "Mine"]);
        assert_ne!(repo.git(&["for-each-ref", "--contains", &newer]), "");
        repo.run(&["undo"]).ok();
        assert_eq!(repo.rev(&branch), repo.rev("feature"));
        assert_nothing_ran(&repo);
    }
}

#[test]
fn an_upstream_named_like_an_option_is_only_a_name() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    let upstream = "refs/heads/--exec=touch${IFS}pwned";
    repo.git(&["update-ref", upstream, "main"]);
    repo.git(&["config", "branch.feature.remote", "."]);
    repo.git(&["config", "branch.feature.merge", upstream]);
    shell(&repo, &repo.run(&["preflight"]).ok().next()[0]);
    assert_eq!(repo.subjects("feature"), ["Base", "Upstream", "Mine"]);
    assert_nothing_ran(&repo);
}

#[test]
fn a_revision_is_never_an_option_or_a_second_request() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    for value in [
        "--output=pwned",
        "--exec=touch pwned",
        "--all",
        "main\nmain",
        "main --",
    ] {
        let [onto, edit, revision, base] =
            ["onto", "edit", "revision", "base"].map(|flag| format!("--{flag}={value}"));
        let calls: [&[&str]; 5] = [
            &["start", "--", value],
            &["start", "main", &onto],
            &["start", "main", &edit],
            &["read", "f", &revision],
            &["verify", "HEAD", &base],
        ];
        for call in calls {
            repo.run(call).exits(2);
        }
    }
    assert_eq!(repo.subjects("feature"), ["Base", "Mine"]);
    assert_nothing_ran(&repo);
}

#[test]
fn a_subject_adds_no_step_to_the_todo_that_git_carries_on_from() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    let subjects = [
        "a\nexec touch pwned",
        "b\rexec touch pwned",
        "c\u{2028}exec touch pwned\u{85}x touch pwned",
        "-C d # e",
    ];
    for (index, subject) in subjects.iter().enumerate() {
        repo.commit(subject, &[("mine", &index.to_string())]);
    }
    let messages = || repo.git(&["log", "--format=%B", "main..feature"]);
    let before = messages();
    repo.run(&["start", "main", "--break-first"])
        .ok()
        .state("paused");
    let todo = repo.read(".git/rebase-merge/git-rebase-todo");
    assert_eq!(
        todo.split_terminator(['\n', '\r'])
            .map(|line| &line[..5])
            .collect::<Vec<_>>(),
        ["pick "; 5]
    );
    repo.git(&["rebase", "--continue"]);
    assert_eq!(messages(), before);
    repo.run(&["finish"]).ok();
    assert_nothing_ran(&repo);
}

#[test]
fn plain_git_returns_files_set_aside_whatever_their_names() {
    let repo = Sandbox::new();
    diverge(&repo, "mine");
    let write_all = |content| file_names().for_each(|name| repo.write(os(name), content));
    write_all("committed\n");
    repo.commit("Add them", &[]);
    file_names().for_each(|name| fs::remove_file(repo.dir.join(os(name))).unwrap());
    repo.commit("Remove them", &[]);
    write_all("precious\n");
    let shown = repo
        .command(BINARY)
        .args(["start", "main", "--break-first"])
        .output()
        .unwrap();
    assert_harmless(&String::from_utf8(shown.stdout).unwrap());
    repo.git(&["rebase", "--continue"]);
    for name in file_names() {
        assert_eq!(
            fs::read(repo.dir.join(os(name))).ok().as_deref(),
            Some(&b"precious\n"[..]),
            "{}",
            name.escape_ascii()
        );
    }
    assert_nothing_ran(&repo);
}
