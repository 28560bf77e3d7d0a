//! `conflicts` and `resolve`, and what `proceed` makes of an answer.

mod bytes;
mod choices;
mod composing;
mod definitions;
mod filtered;
mod generated;
mod guards;
mod kinds;
mod limits;
mod markers;
mod moved;
mod offers;
mod once;
mod once_property;
mod one_call;
mod proceeding;
mod properties;
mod reading;
mod reuse;
mod terminal;
mod unasked;
mod whole_stop;

use serde_json::Value;

use crate::support::Sandbox;

/// Commits what each function does: the base, then `main` (the branch side) and `topic` (checked
/// out).
fn diverge(
    repo: &Sandbox,
    base: impl Fn(&Sandbox),
    branch: impl Fn(&Sandbox),
    replaying: impl Fn(&Sandbox),
) {
    base(repo);
    repo.commit("Base", &[]);
    repo.git(&["branch", "topic"]);
    branch(repo);
    repo.commit("Upstream change", &[]);
    repo.git(&["switch", "-q", "topic"]);
    replaying(repo);
    repo.commit("Topic change\n\nWhy it was made.", &[]);
}

#[track_caller]
fn stop(repo: &Sandbox, arguments: &[&str]) {
    assert!(
        !repo.try_git(arguments).status.success(),
        "git {arguments:?} met no conflict"
    );
}

/// A rebase, begun with plain git, that has stopped at the conflict between these changes.
#[track_caller]
fn rebased(
    base: impl Fn(&Sandbox),
    branch: impl Fn(&Sandbox),
    replaying: impl Fn(&Sandbox),
) -> Sandbox {
    let repo = Sandbox::new();
    diverge(&repo, base, branch, replaying);
    stop(&repo, &["rebase", "main"]);
    repo
}

fn writes(path: &str, content: impl AsRef<[u8]>) -> impl Fn(&Sandbox) {
    move |repo| repo.write(path, &content)
}

fn runs(script: &str) -> impl Fn(&Sandbox) {
    move |repo| {
        let output = repo.sh(script);
        assert!(output.status.success(), "{script}: {output:?}");
    }
}

#[track_caller]
fn conflicted<T: AsRef<[u8]>>(path: &str, [base, branch, replaying]: [T; 3]) -> Sandbox {
    rebased(
        writes(path, base),
        writes(path, branch),
        writes(path, replaying),
    )
}

/// `line 1` to `line 30`, with some replaced.
fn numbered(changes: &[(usize, &str)]) -> String {
    let changed = |number| {
        changes
            .iter()
            .find(|(at, _)| *at == number)
            .map(|(_, text)| text.to_string())
    };
    (1..=30)
        .map(|number| changed(number).unwrap_or(format!("line {number}\n")))
        .collect()
}

const CLEAN: [(usize, &str); 2] = [(2, "clean branch\n"), (28, "clean replaying\n")];

/// Regions at lines 10 and 20, and one clean change on each side.
fn two_regions() -> [String; 3] {
    [
        numbered(&[]),
        numbered(&[CLEAN[0], (10, "branch 10\n"), (20, "branch 20\n")]),
        numbered(&[CLEAN[1], (10, "replaying 10\n"), (20, "replaying 20\n")]),
    ]
}

/// The answer to `two_regions` that keeps the clean changes.
fn answered(first: &str, second: &str) -> String {
    numbered(&[CLEAN[0], CLEAN[1], (10, first), (20, second)])
}

#[track_caller]
fn only_file(repo: &Sandbox) -> Value {
    let reply = repo.run(&["conflicts"]).ok();
    let [file] = &reply["files"].as_array().unwrap()[..] else {
        panic!("{:#}", reply.json)
    };
    file.clone()
}

#[track_caller]
fn says(text: &Value, part: &str) {
    assert!(
        text.as_str().is_some_and(|text| text.contains(part)),
        "{text} does not say {part:?}"
    );
}

/// Nothing is unmerged, and the working tree is what is staged.
#[track_caller]
fn assert_settled(repo: &Sandbox) {
    assert_eq!(repo.git(&["ls-files", "--unmerged"]), "");
    assert_eq!(
        repo.git(&["diff", "--name-only", "--ignore-submodules"]),
        ""
    );
    assert_eq!(repo.git(&["ls-files", "--others"]), "");
}

/// `topic` is checked out. Its commits `one`, `two` and `three` each change line 10 of `f`, which
/// `main` has changed too, and each adds a file of its own name.
fn three_conflicts() -> Sandbox {
    let repo = Sandbox::new();
    repo.commit(
        "Base",
        &[
            ("f", &numbered(&[(10, "line a b c\n")])),
            ("caller", "old\n"),
        ],
    );
    repo.git(&["branch", "topic"]);
    repo.commit(
        "Upstream",
        &[("f", &numbered(&[CLEAN[0], (10, "up a b c\n")]))],
    );
    repo.git(&["switch", "-q", "topic"]);
    for (name, line) in [
        ("one", "line A b c\n"),
        ("two", "line A B c\n"),
        ("three", "line A B C\n"),
    ] {
        repo.commit(name, &[("f", &numbered(&[(10, line)])), (name, "new\n")]);
    }
    repo
}

/// The trees of the commits that `topic` has beyond `main`, oldest first.
fn trees(repo: &Sandbox) -> String {
    repo.git(&["log", "--reverse", "--format=%T", "main..topic"])
}

/// Line 10 of `f` in each of those commits.
fn tenth_lines(repo: &Sandbox) -> Vec<String> {
    let commits = repo.git(&["rev-list", "--reverse", "main..topic"]);
    let tenth = |commit| {
        repo.show(&format!("{commit}:f"))
            .lines()
            .nth(9)
            .unwrap()
            .to_owned()
    };
    commits.lines().map(tenth).collect()
}
