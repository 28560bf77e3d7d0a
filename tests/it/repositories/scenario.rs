//! One rebase that uses every kind of step. Its result is compared with a twin repository, in which
//! the history that was meant is committed with plain git.

use std::fs;

use super::{numbered, os, run_bytes};
use crate::support::{Reply, Sandbox};

/// Everything that the user touches by hand is in `near`, so that `far` can be outside a sparse
/// checkout.
pub struct Names {
    pub conflicted: &'static [u8],
    pub edited: &'static [u8],
    pub left: &'static [u8],
    pub right: &'static [u8],
    /// A commit in the middle adds it, and a later one removes it.
    pub secret: &'static [u8],
    /// Untracked at the tip, and in the way of `secret`.
    pub untracked: &'static [u8],
    /// What `near/deep/old-name.txt` is renamed to.
    pub renamed: &'static str,
}

pub const PLAIN_NAMES: Names = Names {
    conflicted: b"far/conflicted.txt",
    edited: b"near/edited.txt",
    left: b"near/left.txt",
    right: b"far/right.txt",
    secret: b"near/secret.txt",
    untracked: b"near/secret.txt",
    renamed: "far/new-name.txt",
};

pub struct Scenario {
    pub init: &'static [&'static str],
    pub names: Names,
    /// Runs before the first commit, in the twin too.
    pub prepare: fn(&Sandbox),
    /// Runs once the history exists, and returns the worktree to rebase in.
    pub enter: fn(Sandbox) -> Sandbox,
    /// Where, and with what environment, the product is called.
    pub caller: fn(&Sandbox) -> Sandbox,
    /// Looks at each finished rebase.
    pub inspect: fn(&Sandbox),
}

pub const ORDINARY: Scenario = Scenario {
    init: &[],
    names: PLAIN_NAMES,
    prepare: |_| {},
    enter: |repo| repo,
    caller: |repo| repo.at("."),
    inspect: |_| {},
};

const CONFLICTING: &str = "#2 Change the conflicted file\n\n#include stays\n; and so does this";
const SQUASHED: &str = "Squashed\n\n# Not a comment";
const REWORDED: &str = "#7 Reworded: naïve\n\n; Not a comment";

/// Commits as the author of the original commit `number`.
fn commit(repo: &Sandbox, number: u32, message: &str, files: &[(&[u8], &str)]) {
    for (path, content) in files {
        repo.write(os(path), content);
    }
    repo.git(&["add", "-A"]);
    let (author, date) = (
        format!("--author=Zoë {number} <a@example.com>"),
        format!("--date=@170000000{number} +0530"),
    );
    repo.git(&[
        "commit",
        "-q",
        "--cleanup=whitespace",
        &author,
        &date,
        "-m",
        message,
    ]);
}

impl Scenario {
    /// `main`, whose last commit is the upstream's news.
    fn base(&self) -> Sandbox {
        let (repo, conflicted) = (Sandbox::init(self.init), self.names.conflicted);
        (self.prepare)(&repo);
        commit(
            &repo,
            0,
            "Ancient",
            &[(b"near/deep/old-name.txt", &numbered("moved", &[]))],
        );
        let version = |message, changes: &[(usize, &str)]| {
            commit(
                &repo,
                0,
                message,
                &[
                    (conflicted, &numbered("c", changes)),
                    (b"far/shared.md", &numbered("s", changes)),
                ],
            );
        };
        version("Base", &[]);
        version("Upstream", &[(2, "upstream")]);
        repo
    }

    fn last_commit(&self, repo: &Sandbox, message: &str) {
        fs::remove_file(repo.dir.join(os(self.names.secret))).unwrap();
        repo.git(&["mv", "near/deep/old-name.txt", self.names.renamed]);
        commit(repo, 7, message, &[]);
    }

    fn original(&self) -> Sandbox {
        let (
            repo,
            Names {
                conflicted,
                edited,
                left,
                right,
                secret,
                ..
            },
        ) = (self.base(), &self.names);
        repo.git(&["checkout", "-q", "-b", "feature", "main^"]);
        commit(
            &repo,
            1,
            "First",
            &[(b"far/shared.md", &numbered("s", &[(9, "first")]))],
        );
        commit(
            &repo,
            2,
            CONFLICTING,
            &[(conflicted, &numbered("c", &[(2, "mine"), (11, "clean")]))],
        );
        commit(&repo, 3, "Edit me", &[(edited, "draft\n")]);
        repo.git(&["branch", "stack"]);
        commit(
            &repo,
            4,
            "Split me",
            &[(left, "left\n"), (right, "right\n")],
        );
        commit(&repo, 5, "Squash into me", &[(secret, "committed\n")]);
        commit(&repo, 6, SQUASHED, &[(b"near/six.txt", "six\n")]);
        self.last_commit(&repo, "Reword me");
        commit(
            &repo,
            8,
            "fixup! First",
            &[(b"far/shared.md", &numbered("s", &[(9, "fixed")]))],
        );
        repo
    }

    fn meant(&self) -> String {
        let (
            twin,
            Names {
                conflicted,
                edited,
                left,
                right,
                secret,
                ..
            },
        ) = (self.base(), &self.names);
        twin.git(&["checkout", "-q", "-b", "feature"]);
        commit(
            &twin,
            1,
            "First",
            &[(
                b"far/shared.md",
                &numbered("s", &[(2, "upstream"), (9, "fixed")]),
            )],
        );
        commit(
            &twin,
            2,
            CONFLICTING,
            &[(
                conflicted,
                &numbered("c", &[(2, "upstream\nmine"), (11, "clean")]),
            )],
        );
        commit(&twin, 3, "Edit me", &[(edited, "final\n")]);
        commit(&twin, 4, "Left", &[(left, "left\n")]);
        commit(&twin, 4, "Right", &[(right, "right\n")]);
        commit(
            &twin,
            5,
            &format!("Squash into me\n\n{SQUASHED}"),
            &[(secret, "committed\n"), (b"near/six.txt", "six\n")],
        );
        self.last_commit(&twin, REWORDED);
        history(&twin)
    }

    /// Rebases in memory, undoes that, and rebases again with git's sequencer.
    pub fn play(&self) {
        let (meant, repo) = (self.meant(), (self.enter)(self.original()));
        let caller = (self.caller)(&repo);
        let branches = || repo.git(&["for-each-ref", "refs/heads"]);
        let (before, untracked) = (branches(), os(self.names.untracked));
        repo.write(untracked, "never committed\n");
        let assert_tidy = || {
            assert_eq!(repo.git(&["symbolic-ref", "HEAD"]), "refs/heads/feature");
            assert_eq!(
                repo.git(&["status", "--porcelain", "--untracked-files=no"]),
                ""
            );
            assert_eq!(repo.read(untracked), "never committed\n");
            assert!(repo.has_spelling(untracked));
        };
        for engine in [&[][..], &["--no-in-memory"]] {
            self.rebase(&repo, &caller, engine);
            assert_eq!(
                history(&repo),
                meant,
                "{engine:?}: {}",
                repo.git(&["log", "--patch", "main..feature"])
            );
            assert_eq!(
                (repo.rev("feature~7"), repo.rev("feature~4")),
                (repo.rev("main"), repo.rev("stack"))
            );
            assert_tidy();
            repo.git(&["fsck", "--no-dangling"]);
            (self.inspect)(&repo);
            caller.run(&["undo"]).ok();
            assert_eq!(branches(), before, "{engine:?}");
            assert_tidy();
        }
    }

    fn rebase(&self, repo: &Sandbox, caller: &Sandbox, engine: &[&str]) {
        let up = "../".repeat(
            caller
                .dir
                .strip_prefix(&repo.dir)
                .unwrap()
                .components()
                .count(),
        );
        let path = |name: &[u8]| [b"./", up.as_bytes(), name].concat();
        let todo = repo.home().join("todo");
        let steps = "pick feature~7\nfixup feature\npick feature~6\nedit feature~5\nupdate-ref \
            refs/heads/stack\nedit feature~4\npick feature~3\nsquash feature~2\nreword \
            feature~1\n";
        fs::write(&todo, steps).unwrap();
        let plan = [&["main", "--todo", todo.to_str().unwrap()], engine].concat();

        let forecast = caller.run(&[&["preflight"], &plan[..]].concat()).ok();
        assert_eq!(
            forecast["forecast"]["conflicts"].as_array().unwrap().len(),
            1,
            "{forecast:?}"
        );
        caller
            .run(&[&["start"], &plan[..]].concat())
            .state("conflicted")
            .exits(1);
        let conflicts = caller.run(&["conflicts"]).ok();
        assert_eq!(conflicts.each("/files/0/regions", "shape"), ["same_lines"]);
        assert_eq!(
            conflicts.each("/files/0/regions/0/branch/commits", "subject"),
            ["Upstream"]
        );
        caller
            .run(&["amend", "-m", "Too early"])
            .failed("cannot_amend");
        run_bytes(
            caller,
            &[b"resolve", &path(self.names.conflicted), b"--take", b"both"],
        )
        .ok();

        stopped_at(caller.run(&["proceed"]), "Edit me");
        repo.write(os(self.names.edited), "final\n");
        caller.run(&["amend", "--stage-tracked"]).ok();

        stopped_at(caller.run(&["proceed"]), "Split me");
        run_bytes(
            caller,
            &[b"split", b"-m", b"Left", b"--path", &path(self.names.left)],
        )
        .ok()
        .state("unapplied");
        caller.run(&["proceed"]).failed("split_incomplete");
        caller.run(&["split", "-m", "Right", "--rest"]).ok();

        stopped_at(caller.run(&["proceed"]), "Reword me");
        caller.run(&["amend", "-m", REWORDED]).ok();
        let end = caller.run(&["proceed"]).ok().state("idle");
        assert_eq!(end.each("/verdict/findings", "code"), [""; 0]);
        let fates = end.each("/verdict/commits", "fate");
        assert_eq!(
            [&fates[2], &fates[3], &fates[5], &fates[7]],
            ["changed", "split", "folded", "folded"],
            "{end:?}"
        );
    }
}

#[track_caller]
fn stopped_at(reply: Reply, subject: &str) {
    assert_eq!(reply.ok().state("applied")["replaying"]["subject"], subject);
}

fn history(repo: &Sandbox) -> String {
    repo.git(&[
        "rev-list",
        "--no-commit-header",
        "--date=raw",
        "--encoding=UTF-8",
        "--format=%T %an <%ae> %ad%n%B",
        "main..feature",
    ])
}
