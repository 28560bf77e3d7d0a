//! Every kind of repository, hostile text, agreement with git's sequencer, and the stated limits.

mod callers;
mod differential;
mod differential_options;
mod hostile_text;
mod kinds;
mod limits;
mod scenario;
mod settings;
mod systems;

use std::ffi::OsStr;

use bstr::ByteSlice;

use crate::support::{BINARY, Reply, Sandbox};

fn os(bytes: &[u8]) -> &OsStr {
    bytes.to_os_str().unwrap()
}

/// Whether a file on this system can have this name.
fn is_possible(name: &[u8]) -> bool {
    let is_reserved = |byte: &u8| *byte < b' ' || br#"\:<>"|?*"#.contains(byte);
    cfg!(target_os = "linux") || name.is_utf8() && !(cfg!(windows) && name.iter().any(is_reserved))
}

/// Like `Sandbox::run`, for arguments that need not be UTF-8.
#[track_caller]
fn run_bytes(repo: &Sandbox, arguments: &[&[u8]]) -> Reply {
    Reply::new(
        repo.command(BINARY)
            .arg("--json")
            .args(arguments.iter().map(|word| os(word)))
            .output()
            .unwrap(),
    )
}

#[track_caller]
fn shell(repo: &Sandbox, script: &str) -> String {
    let output = repo.sh(&format!("set -e\n{script}"));
    assert!(
        output.status.success(),
        "{script}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout).trim_end().into()
}

fn configure(repo: &Sandbox, settings: &[(&str, &str)]) {
    for (key, value) in settings {
        repo.git(&["config", "--global", key, value]);
    }
}

/// Twelve numbered lines, some of them replaced.
fn numbered(name: &str, changes: &[(usize, &str)]) -> String {
    let line = |number| match changes.iter().find(|(at, _)| *at == number) {
        Some((_, text)) => format!("{text}\n"),
        None => format!("line {number} of {name}\n"),
    };
    (1..=12).map(line).collect()
}

/// Checks out `feature`, whose one commit writes `path`. `main` has moved on, by a change to the
/// file `f`.
fn diverge(repo: &Sandbox, path: &str) {
    repo.commit("Base", &[("f", "base\n")]);
    repo.git(&["branch", "feature"]);
    repo.commit("Upstream", &[("f", "upstream\n")]);
    repo.git(&["checkout", "-q", "feature"]);
    repo.commit("Mine", &[(path, "mine\n")]);
}
