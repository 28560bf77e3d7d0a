//! The verdict, and going back.

mod around;
mod audit;
mod backups;
mod damage;
mod driving;
mod explanations;
mod going_back;
mod histories;
mod honest;
mod injuries;
mod property;

use crate::support::{Reply, Sandbox};

/// `line 1` to `line 20`, with some of them replaced.
fn lines(changes: &[(usize, &str)]) -> String {
    let line = |number| {
        changes
            .iter()
            .rfind(|(at, _)| *at == number)
            .map_or(format!("line {number}"), |(_, text)| text.to_string())
    };
    (1..=20).map(|number| line(number) + "\n").collect()
}

/// `feature` has First, Second and Third. Second conflicts with `main` on line 10 of `f`, and each
/// side also changes a line that merges cleanly.
fn diverged() -> Sandbox {
    diverged_with("Second", |_| {})
}

fn diverged_with(second_message: &str, add_to_second: impl Fn(&Sandbox)) -> Sandbox {
    let repo = Sandbox::new();
    repo.commit("Base", &[("f", &lines(&[])), ("g", &lines(&[]))]);
    repo.git(&["branch", "feature"]);
    repo.commit(
        "Upstream",
        &[("f", &lines(&[(2, "main's own"), (10, "main")]))],
    );
    repo.git(&["switch", "-q", "feature"]);
    repo.commit("First", &[("first", "first\n")]);
    add_to_second(&repo);
    repo.commit(
        second_message,
        &[("f", &lines(&[(10, "feature"), (18, "feature's own")]))],
    );
    repo.commit("Third", &[("third", "third\n")]);
    repo.git(&["tag", "old"]);
    repo
}

/// The right answer to that conflict, with further changes.
fn answer(changes: &[(usize, &str)]) -> String {
    lines(
        &[
            &[(2, "main's own"), (10, "feature"), (18, "feature's own")],
            changes,
        ]
        .concat(),
    )
}

#[track_caller]
fn start_to_conflict(repo: &Sandbox, options: &[&str]) {
    repo.run(&[&["start", "main"], options].concat())
        .exits(1)
        .state("conflicted");
}

#[track_caller]
fn resolve_and_proceed(repo: &Sandbox) -> Reply {
    repo.run(&["resolve", "f", "--take", "replaying"]).ok();
    repo.run(&["proceed"])
}

#[track_caller]
fn sh(repo: &Sandbox, line: &str) {
    let output = repo.sh(line);
    assert!(output.status.success(), "{line}: {output:?}");
}

/// Stages everything and completes the run with plain git, and takes the verdict.
#[track_caller]
fn finish_with_git(repo: &Sandbox) -> Reply {
    sh(repo, "git add -A && git rebase --continue");
    repo.run(&["status"]).state("unverified");
    repo.run(&["finish"])
}

/// The findings that are not waived, each as its code and its commit's subject.
#[track_caller]
fn findings(reply: &Reply) -> Vec<String> {
    let all = reply["verdict"]["findings"]
        .as_array()
        .unwrap_or_else(|| panic!("no verdict: {:#}", reply.json));
    let open: Vec<String> = all
        .iter()
        .filter(|finding| finding["allowed"] == false)
        .map(|finding| {
            [&finding["code"], &finding["commit"]["subject"]]
                .map(driving::text)
                .join(" ")
                .trim()
                .into()
        })
        .collect();
    assert_eq!(
        (reply["verdict"]["ok"] == true, reply.status),
        (open.is_empty(), i32::from(!open.is_empty()))
    );
    open
}

#[track_caller]
fn assert_found(reply: &Reply, expected: &[&str]) {
    assert_eq!(findings(reply), expected, "{:#}", reply.json);
}

#[track_caller]
fn fates(reply: &Reply) -> Vec<String> {
    reply.each("/verdict/commits", "fate")
}
