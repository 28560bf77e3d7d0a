//! `history`, `diff` and `read`.

mod dates;
mod diff;
mod log;
mod read;

use crate::support::Sandbox;

/// Twenty lines about `topic`, enough for git to know the file again after an edit.
fn prose(topic: &str) -> String {
    (1..=20)
        .map(|line| format!("{topic}, line {line}\n"))
        .collect()
}

fn append(repo: &Sandbox, message: &str, path: &str) -> String {
    repo.commit(
        message,
        &[(path, &format!("{}{message}\n", repo.read(path)))],
    )
}

fn rename(repo: &Sandbox, message: &str, from: &str, to: &str) -> String {
    std::fs::create_dir_all(repo.dir.join(to).parent().unwrap()).unwrap();
    repo.git(&["mv", from, to]);
    repo.commit(message, &[])
}

/// Later commits are committed at this time.
fn set_clock(repo: &Sandbox, time: &str) {
    repo.set_env("GIT_COMMITTER_DATE", time);
}

#[track_caller]
fn messages(repo: &Sandbox, arguments: &[&str]) -> Vec<String> {
    repo.run(&[&["history"], arguments].concat())
        .ok()
        .each("/commits", "message")
}
