//! Stacks of branches: `restack`, `start --branch`, `push` and `verify --review`.

mod branch;
mod parents;
mod property;
mod push;
mod restack;
mod review;
mod worktrees;

use std::collections::BTreeMap;
use std::ops::Deref;

use crate::support::{Reply, Sandbox};

/// A clone with the stack `a` (a1, a2), `b` (b1, b2) on it, and `c` (c1) and `d` (d1) on that. All
/// four are pushed, and `d` is checked out. Each commit adds the file of its name.
struct Stack {
    ours: Sandbox,
    theirs: Sandbox,
    remote: Sandbox,
}

impl Deref for Stack {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.ours
    }
}

/// In a script, `add NAME...` commits a file for each name, and `on BRANCH` checks that out.
const WORDS: &str = r#"
add() { for name; do echo "$name" >"$name"; git add "$name"; git commit -qm "$name"; done; }
on() { git checkout -q "$@" --; }
amend() { echo "$2" >>"$1"; git add "$1"; git commit -q --amend --no-edit; }
"#;

#[track_caller]
fn play(repo: &Sandbox, script: &str) {
    repo.script(&format!("{WORDS}{script}"));
}

impl Stack {
    fn new() -> Self {
        Self::of("on -b a; add a1 a2; on -b b; add b1 b2; on -b c; add c1; on -b d b; add d1")
    }

    /// With the branches that `script` makes on `main`, all of them pushed.
    fn of(script: &str) -> Self {
        Self::within(Sandbox::new(), script)
    }

    fn within(ours: Sandbox, script: &str) -> Self {
        play(
            &ours,
            "git init -q --bare --template= ../remote; git remote add origin ../remote; add base",
        );
        play(
            &ours,
            &format!(
                "{script}; git push -qu origin --all; git clone -q --template= ../remote ../theirs"
            ),
        );
        Self {
            theirs: ours.at("../theirs"),
            remote: ours.at("../remote"),
            ours,
        }
    }

    #[track_caller]
    fn we(&self, script: &str) -> &Self {
        play(&self.ours, script);
        self
    }

    /// The other clone does this on the newest `branch` and pushes it, and then we fetch.
    #[track_caller]
    fn they(&self, branch: &str, script: &str) -> &Self {
        play(
            &self.theirs,
            &format!(
                "git fetch -q; on -B {branch} origin/{branch}; {script}; git push -qf origin \
                 {branch}"
            ),
        );
        self.we("git fetch -q")
    }

    fn advance_main(&self) -> &Self {
        self.they("main", "add up$(git rev-list --count HEAD)")
    }

    fn squash_merge(&self, branch: &str) -> &Self {
        self.they(
            "main",
            &format!("git merge -q --squash origin/{branch}; git commit -qm 'Squash of {branch}'"),
        )
    }

    /// `branch` has just these commits on the tip of `parent`.
    #[track_caller]
    fn stands_on(&self, branch: &str, parent: &str, subjects: &[&str]) {
        assert_eq!(
            self.subjects(&format!("{parent}..{branch}")),
            subjects,
            "{branch}"
        );
        assert_eq!(
            self.rev(&format!("{branch}~{}", subjects.len())),
            self.rev(parent),
            "{branch} is not on {parent}"
        );
    }

    #[track_caller]
    fn is_pushed(&self, branches: &[&str]) {
        for branch in branches {
            assert_eq!(self.remote.rev(branch), self.rev(branch), "{branch}");
        }
    }

    /// A push that must be refused, with both sides as they were.
    #[track_caller]
    fn push_refused(&self, code: &str, arguments: &[&str]) -> Reply {
        let before = tips(&self.remote);
        let reply = self.refused(code, &[&["push"], arguments].concat());
        assert_eq!(tips(&self.remote), before);
        reply
    }

    /// Takes a printed step of ours.
    #[track_caller]
    fn take(&self, step: &str) -> Reply {
        Reply::new(self.sh(&format!("{step} --json")))
    }
}

fn tips(repo: &Sandbox) -> BTreeMap<String, String> {
    let listing = repo.git(&[
        "for-each-ref",
        "--format=%(refname:short) %(objectname)",
        "refs/heads",
    ]);
    listing
        .lines()
        .map(|line| line.split_once(' ').unwrap())
        .map(|(name, tip)| (name.into(), tip.into()))
        .collect()
}

/// Such as `a:merged b:moved`.
fn fates(reply: &Reply) -> String {
    let pairs = reply
        .each("/branches", "branch")
        .into_iter()
        .zip(reply.each("/branches", "fate"));
    Vec::from_iter(pairs.map(|(branch, fate)| format!("{branch}:{fate}"))).join(" ")
}

fn why(reply: &Reply, branch: &str) -> String {
    let place = reply
        .each("/branches", "branch")
        .iter()
        .position(|name| name == branch)
        .unwrap();
    reply.each("/branches", "why").remove(place)
}
