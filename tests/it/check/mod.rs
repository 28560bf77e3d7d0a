//! `check`: testing every commit, and telling what a rewrite broke.

mod cache;
mod children;
mod comparing;
mod offers;
#[cfg(unix)] // It needs signals and a pseudo-terminal.
mod processes;
mod repositories;
mod worktrees;

use std::fs;
use std::path::PathBuf;

use crate::support::{Reply, Sandbox};

/// Fails if there is a file `red`, or a `*.needs` that names a missing file. Each run is logged,
/// and on Windows `pwd -W` gives the path that other programs know.
const SUITE: &str = r#"git log -1 --format=%s >>"$HOME/runs"
{ pwd -W 2>/dev/null || pwd; } >>"$HOME/places"
for need in *.needs; do
    test ! -e $need || test -e "$(cat $need)" || { echo "$need is not met"; exit 1; }
done
test ! -e red"#;

/// `feature` is checked out. Its second commit was always red, and its last needs a file that
/// `main` has since renamed.
fn project() -> Sandbox {
    fill(Sandbox::new())
}

fn fill(repo: Sandbox) -> Sandbox {
    repo.script(
        "echo /built >.gitignore; seq 9 >library; git add -A; git commit -qm Begin
        git checkout -qb feature
        seq 10 19 >first; git add -A; git commit -qm First
        echo r >red; git add -A; git commit -qm 'Always red'
        git rm -q red; seq 20 29 >green; git add -A; git commit -qm 'Green again'
        echo library >last.needs; git add -A; git commit -qm 'Use the library'
        git checkout -q main; git mv library lib; git commit -qm Rename; git checkout -q feature",
    );
    repo
}

fn rebased() -> Sandbox {
    let repo = project();
    repo.run(&["start", "main"]).ok();
    repo
}

#[track_caller]
fn check_with(repo: &Sandbox, command: &str, more: &[&str]) -> Reply {
    repo.run(&[&["check", "--command", command], more].concat())
}

#[track_caller]
fn check(repo: &Sandbox, more: &[&str]) -> Reply {
    check_with(repo, SUITE, more)
}

#[track_caller]
fn broken(reply: &Reply) -> Vec<String> {
    let rows = reply
        .each("/commits", "subject")
        .into_iter()
        .zip(reply.each("/commits", "broken"));
    rows.filter(|(_, broken)| broken == "true")
        .map(|(subject, _)| subject)
        .collect()
}

/// The lines that were logged to this file of the home folder since the last look, sorted.
fn logged(repo: &Sandbox, name: &str) -> Vec<String> {
    let file = repo.home().join(name);
    let text = fs::read_to_string(&file).unwrap_or_default();
    let _ = fs::remove_file(file);
    let mut lines = Vec::from_iter(text.lines().map(String::from));
    lines.sort();
    lines
}

/// The worktrees that were used since the last look.
fn places(repo: &Sandbox) -> Vec<PathBuf> {
    let mut places = logged(repo, "places");
    places.dedup();
    places.into_iter().map(PathBuf::from).collect()
}
