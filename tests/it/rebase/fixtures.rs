//! Histories that several tests start from.

use crate::support::{Reply, Sandbox};

/// `main` has moved on. `feature` has `one`, `two` and `three`, each adding its own file.
pub fn clean() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("base", &[("shared", "base\n")]);
    repo.git(&["checkout", "-qb", "feature"]);
    for name in ["one", "two", "three"] {
        repo.commit(name, &[(name, &format!("{name}\n"))]);
    }
    on_main(&repo, "upstream", &[("upstream", "upstream\n")]);
    repo
}

/// The same, but `two`, with this message, changes only `shared`, which `main` changed too.
pub fn conflicting_with(message: &str) -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("base", &[("shared", "base\n")]);
    repo.git(&["checkout", "-qb", "feature"]);
    repo.commit("one", &[("one", "one\n")]);
    repo.commit(message, &[("shared", "feature\n")]);
    repo.commit("three", &[("three", "three\n")]);
    on_main(&repo, "upstream", &[("shared", "main\n")]);
    repo
}

pub fn conflicting() -> Sandbox {
    conflicting_with("two")
}

pub fn on_main(repo: &Sandbox, message: &str, files: &[(&str, &str)]) -> String {
    repo.git(&["checkout", "-q", "main"]);
    let commit = repo.commit(message, files);
    repo.git(&["checkout", "-q", "-"]);
    commit
}

/// Writes a todo outside the repository. `{subject}` stands for the sha of the commit of `feature`
/// with that subject.
pub fn todo_file(repo: &Sandbox, lines: &str) -> String {
    let mut text = lines.to_owned();
    for line in repo.git(&["log", "--format=%H %s", "feature"]).lines() {
        let (sha, subject) = line.split_once(' ').unwrap();
        text = text.replace(&format!("{{{subject}}}"), sha);
    }
    let path = repo.home().join("todo");
    std::fs::write(&path, text).unwrap();
    path.to_str().unwrap().into()
}

/// Begins `git rebase -i main` with these steps.
pub fn by_hand(repo: &Sandbox, lines: &str) {
    let editor = format!("cp '{}'", todo_file(repo, lines));
    repo.command("git")
        .env("GIT_SEQUENCE_EDITOR", editor)
        .args(["rebase", "-i", "main"])
        .output()
        .unwrap();
}

pub fn answer(repo: &Sandbox) {
    repo.run(&["resolve", "shared", "--take", "both"]).ok();
}

pub fn message_of(repo: &Sandbox, revision: &str) -> String {
    let commit = String::from_utf8(repo.git_bytes(&["cat-file", "commit", revision])).unwrap();
    commit.split_once("\n\n").unwrap().1.into()
}

pub fn author_of(repo: &Sandbox, revision: &str) -> String {
    repo.git(&["log", "-1", "--format=%an <%ae> %at", revision])
}

pub fn files_of(repo: &Sandbox, revision: &str) -> String {
    repo.git(&["show", "--format=", "--name-only", "--no-renames", revision])
        .replace('\n', " ")
}

#[track_caller]
pub fn follow(repo: &Sandbox, reply: &Reply) {
    assert!(!reply.next().is_empty(), "{:#}", reply.json);
    for step in reply.next() {
        let output = repo.sh(&step);
        assert!(
            matches!(output.status.code(), Some(0 | 1)),
            "{step}: {output:?}"
        );
    }
}

/// The call ended the run with an ok verdict, leaving these commits on `feature`.
#[track_caller]
pub fn done(repo: &Sandbox, reply: Reply, subjects: &[&str]) -> Reply {
    let reply = reply.state("idle").ok();
    assert_eq!(reply["verdict"]["ok"], true, "{:#}", reply.json);
    assert_eq!(repo.git(&["symbolic-ref", "--short", "HEAD"]), "feature");
    assert_eq!(repo.subjects("main..feature"), subjects);
    assert_eq!(
        repo.git(&["merge-base", "main", "feature"]),
        repo.rev("main")
    );
    reply
}

/// The arguments that choose each way of making commits.
pub const ENGINES: [&[&str]; 2] = [&[], &["--no-in-memory"]];

pub fn with<'a>(arguments: &[&'a str], more: &[&'a str]) -> Vec<&'a str> {
    [arguments, more].concat()
}

/// Files named `*.nb` are stored without their lines of output, as a notebook's filter does it.
pub fn strip_notebooks(repo: &Sandbox) {
    repo.git(&["config", "filter.strip.clean", "sed /^output:/d"]);
    repo.git(&["config", "filter.strip.smudge", "cat"]);
    repo.write(".git/info/attributes", "*.nb filter=strip\n");
}

/// The message of the warning with this code.
#[track_caller]
pub fn warning(reply: &Reply, code: &str) -> String {
    let found = reply["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|warning| warning["code"] == code);
    found.unwrap_or_else(|| panic!("no warning {code}: {:#}", reply.json))["message"]
        .as_str()
        .unwrap()
        .into()
}

/// A stand-in for encryption, named `veil`: the blob is a NUL and then the text in rot13.
pub fn define_veil(repo: &Sandbox) {
    repo.git(&[
        "config",
        "filter.veil.clean",
        "printf '\\000'; tr a-zA-Z n-za-mN-ZA-M",
    ]);
    repo.git(&[
        "config",
        "filter.veil.smudge",
        "tail -c +2 | tr a-zA-Z n-za-mN-ZA-M",
    ]);
}

/// Whether any object of the repository holds this text.
pub fn stores(repo: &Sandbox, text: &str) -> bool {
    String::from_utf8_lossy(&repo.git_bytes(&["cat-file", "--batch-all-objects", "--batch"]))
        .contains(text)
}
