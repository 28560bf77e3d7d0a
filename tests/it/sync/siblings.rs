use std::collections::BTreeMap;

use serde_json::json;

use super::{Clones, note};
use crate::support::Reply;

/// Syncs, and returns the remote's files, with each sibling's time replaced by `T`.
#[track_caller]
fn files_after_sync(clones: &Clones) -> BTreeMap<String, String> {
    let reply = clones.synced(&[]);
    assert_eq!(reply["pull"]["verdict"]["ok"], true);
    let listing = clones
        .remote
        .git(&["ls-tree", "-r", "-z", "--name-only", "main"]);
    let paths: Vec<&str> = listing.split_terminator('\0').collect();
    let time = regex::Regex::new(r"conflict-mcp-\d{8}-\d{6}").unwrap();
    let mut siblings: Vec<&str> = paths
        .iter()
        .copied()
        .filter(|path| time.is_match(path))
        .collect();
    siblings.sort_unstable();
    assert_eq!(
        reply["pull"].get("conflict_files").unwrap_or(&json!([])),
        &json!(siblings)
    );
    assert_eq!(
        reply["pull"]["reason"],
        if siblings.is_empty() {
            "rebased"
        } else {
            "conflicts_resolved_with_siblings"
        }
    );
    assert_eq!(clones.ours.git(&["status", "--porcelain"]), "");
    paths
        .iter()
        .map(|path| {
            (
                time.replace(path, "T").into(),
                clones.remote.show(&format!("main:{path}")),
            )
        })
        .collect()
}

fn files(expected: &[(&str, &str)]) -> BTreeMap<String, String> {
    expected
        .iter()
        .map(|&(path, content)| (path.into(), content.into()))
        .collect()
}

/// Both clones changed the first line of `path`.
fn conflicting(path: &str) -> Clones {
    let clones = Clones::with(&[(path, &note(&[]))]);
    clones.publish("Theirs", &[(path, &note(&[(1, "theirs")]))]);
    clones.ours.commit("Ours", &[(path, &note(&[(1, "ours")]))]);
    clones
}

fn sibling(reply: &Reply) -> &str {
    reply["pull"]["conflict_files"][0].as_str().unwrap()
}

#[test]
fn text_and_binary_are_both_kept_byte_for_byte() {
    let clones = Clones::with(&[
        ("d/[a] é.md", "base\n"),
        ("p.png", "\0base"),
        ("clean.md", &note(&[])),
    ]);
    let theirs = [
        ("d/[a] é.md", "theirs\n"),
        ("p.png", "\0theirs"),
        ("both.md", "theirs\n"),
    ];
    clones.publish(
        "Theirs",
        &[&theirs[..], &[("clean.md", &note(&[(1, "theirs")]))]].concat(),
    );
    let (text, clean) = (
        "\u{feff}ours\r\n<<<<<<< a\r\n=======\r\n>>>>>>> b\r\nno end",
        note(&[(20, "ours")]),
    );
    clones.ours.commit(
        "Ours",
        &[
            ("d/[a] é.md", text),
            ("p.png", "\0ours"),
            ("both.md", "ours\n"),
            ("clean.md", &clean),
        ],
    );
    let merged = note(&[(1, "theirs"), (20, "ours")]);
    let ours = [
        ("d/[a] é.T.md", text),
        ("p.T.png", "\0ours"),
        ("both.T.md", "ours\n"),
        ("clean.md", &merged),
    ];
    assert_eq!(
        files_after_sync(&clones),
        files(&[&theirs[..], &ours[..]].concat())
    );
}

#[test]
fn the_sibling_is_the_local_tip_and_holds_every_local_version() {
    for signs_or_hooks in [false, true] {
        let clones = Clones::with(&[("a.md", &note(&[]))]);
        let theirs = note(&[(1, "theirs")]);
        clones.publish("Theirs", &[("a.md", &theirs)]);
        let versions = [
            note(&[(10, "clean")]),
            note(&[(10, "clean"), (1, "ours")]),
            note(&[(10, "clean"), (1, "ours again")]),
            note(&[(10, "clean"), (1, "ours again"), (20, "later")]),
        ];
        for (number, version) in versions.iter().enumerate() {
            clones
                .ours
                .commit(&format!("Edit {number}"), &[("a.md", version)]);
            clones
                .ours
                .commit("Other", &[("b.md", &number.to_string())]);
        }
        if signs_or_hooks {
            clones.ours.write_script(".git/hooks/post-commit", "true");
        }
        assert_eq!(
            files_after_sync(&clones),
            files(&[("a.md", &theirs), ("a.T.md", &versions[3]), ("b.md", "3")])
        );
        let name = clones
            .remote
            .git(&["ls-tree", "--name-only", "main"])
            .lines()
            .next()
            .unwrap()
            .to_owned();
        for (age, version) in versions.iter().rev().enumerate() {
            assert_eq!(
                clones.remote.show(&format!("main~{}:{name}", 2 * age)),
                *version
            );
        }
    }
}

#[test]
fn a_local_edit_survives_a_rename_on_either_side() {
    let (theirs, ours) = (note(&[(1, "theirs")]), note(&[(1, "ours")]));
    for remote_renames in [true, false] {
        let clones = Clones::with(&[("old.md", &note(&[]))]);
        clones.theirs.commit("Theirs", &[("old.md", &theirs)]);
        clones.ours.commit("Ours", &[("old.md", &ours)]);
        let renamer = if remote_renames {
            &clones.theirs
        } else {
            &clones.ours
        };
        renamer.git(&["mv", "old.md", "new.md"]);
        renamer.commit("Rename", &[]);
        clones.theirs.git(&["push", "-q"]);
        assert_eq!(
            files_after_sync(&clones),
            files(&[("new.md", &theirs), ("new.T.md", &ours)])
        );
    }
}

#[test]
fn a_local_edit_survives_the_remotes_deletion() {
    let clones = Clones::with(&[("a.md", "a\n")]);
    clones.theirs.git(&["rm", "-q", "a.md"]);
    clones.publish("Delete", &[]);
    clones.ours.commit("Ours", &[("a.md", "ours\n")]);
    assert_eq!(files_after_sync(&clones), files(&[("a.T.md", "ours\n")]));
}

#[test]
fn what_two_files_cannot_express_is_not_attempted() {
    for local in [
        "git rm -q a.md",
        "echo ours >a.md && git commit -qam Edit && git rm -q a.md",
        "git mv a.md mine.md",
    ] {
        let clones = Clones::with(&[("a.md", &note(&[]))]);
        clones.theirs.git(&["mv", "a.md", "theirs.md"]);
        clones.publish("Theirs", &[("theirs.md", &note(&[(1, "theirs")]))]);
        assert!(clones.ours.sh(local).status.success());
        clones.ours.commit("Ours", &[]);
        let reply = clones.pull_fails("conflict_resolution_failed", &[]);
        assert_eq!(reply["pull"]["blocking_paths"], json!(["a.md"]));
        clones.ours.sh(&reply.next()[0]);
        clones.ours.run(&["status"]).state("conflicted");
    }
}

#[test]
fn a_clash_that_the_local_commits_end_themselves_needs_no_sibling() {
    let clones = conflicting("a.md");
    clones.publish("Untitled", &[("Untitled.md", "theirs\n")]);
    clones.ours.commit(
        "Take back",
        &[("a.md", &note(&[])), ("Untitled.md", "ours\n")],
    );
    clones.ours.git(&["mv", "Untitled.md", "Plan.md"]);
    clones.ours.commit("Name it", &[]);
    let expected = [
        ("a.md", &*note(&[(1, "theirs")])),
        ("Untitled.md", "theirs\n"),
        ("Plan.md", "ours\n"),
    ];
    assert_eq!(files_after_sync(&clones), files(&expected));
}

#[test]
fn a_new_note_goes_along_with_its_renamed_folder() {
    let clones = Clones::with(&[("inbox/a.md", "a\n")]);
    clones.theirs.git(&["mv", "inbox", "archive"]);
    clones.publish("Theirs", &[]);
    clones.ours.commit("Ours", &[("inbox/b.md", "b\n")]);
    assert_eq!(
        files_after_sync(&clones),
        files(&[("archive/a.md", "a\n"), ("archive/b.md", "b\n")])
    );
}

#[test]
fn a_siblings_name_never_collides() {
    let clones = conflicting("a.md");
    let now = jiff::Timestamp::now();
    let name = |second| {
        format!(
            "a.conflict-mcp-{}.md",
            (now + jiff::SignedDuration::from_secs(second)).strftime("%Y%m%d-%H%M%S")
        )
    };
    for second in 0..60 {
        clones.theirs.write(name(second).to_uppercase(), "pushed");
        clones.ours.write(name(second + 60), "untracked");
    }
    clones.publish("Earlier siblings", &[]);
    let reply = clones.synced(&[]);
    assert_eq!(sibling(&reply), name(120));
    assert_eq!(clones.ours.read(name(119)), "untracked");
    let guidance = reply["guidance"].as_str().unwrap();
    assert!(
        guidance.contains("Merge") && guidance.contains("delete"),
        "{guidance}"
    );
}

#[test]
fn unattended_only_notes_get_siblings() {
    for path in [
        "Note.MD",
        "board.canvas",
        "figure.svg",
        ".obsidian/app.json",
    ] {
        assert_eq!(
            conflicting(path).synced(&[])["pull"]["reason"],
            "conflicts_resolved_with_siblings",
            "{path}"
        );
    }
    for path in ["main.rs", "requirements.txt"] {
        let reply = conflicting(path).pull_fails("non_fast_forward_with_conflicts", &[]);
        assert!(
            reply["pull"]["blocking_paths"] == json!([path])
                && reply["pull"].get("conflict_files").is_none()
        );
    }
    let mixed = conflicting("a.md");
    mixed
        .ours
        .commit("Code too", &[("main.rs", "fn main() {}\n")]);
    mixed.pull_fails("non_fast_forward_with_conflicts", &[]);
    mixed.synced(&["--on-conflict", "siblings"]);
}

#[test]
fn the_setting_chooses_and_the_flag_overrides_it() {
    let clones = conflicting("a.md");
    clones
        .ours
        .git(&["config", "rebaseSafe.onConflict", "ours"]);
    clones.ours.refused("usage", &["sync"]);
    clones
        .ours
        .git(&["config", "rebaseSafe.onConflict", "Abort"]);
    clones.pull_fails("non_fast_forward_with_conflicts", &[]);
    let before = clones.ours.rev("HEAD");
    let reply = clones
        .sync(&["--on-conflict", "siblings", "--direction", "pull"])
        .ok();
    clones.ours.run(&["undo"]).ok();
    assert!(clones.ours.rev("HEAD") == before && !clones.ours.exists(sibling(&reply)));
}

#[test]
fn stop_leaves_an_ordinary_conflict_to_resolve() {
    let clones = conflicting("a.md");
    let reply = clones.sync(&["--on-conflict", "stop"]).exits(1);
    assert!(
        reply["pull"]["reason"] == "non_fast_forward_with_conflicts" && reply["push"].is_null()
    );
    assert_eq!(reply["head_sha"], clones.ours.rev("HEAD"));
    assert_eq!(reply.next()[0], "git rebase-safe conflicts");
    clones.ours.refused("in_progress", &["sync"]);
    clones.ours.run(&["resolve", "a.md", "--take", "both"]).ok();
    clones.ours.run(&["proceed"]).ok().state("idle");
    clones.synced(&[]);
    assert_eq!(
        clones.remote.show("main:a.md"),
        note(&[(1, "theirs\nours")])
    );
}

#[test]
fn rerere_learns_nothing_from_siblings() {
    let clones = conflicting("a.md").without_replay_in_memory();
    clones.ours.git(&["config", "rerere.enabled", "true"]);
    clones.sync(&["--direction", "pull"]).ok();
    clones.ours.run(&["undo"]).ok();
    clones.ours.try_git(&["rebase", "origin/main"]);
    assert!(clones.ours.read("a.md").contains("<<<<<<<"));
}

#[test]
fn local_commits_that_end_at_the_remotes_version_leave_no_sibling() {
    let clones = Clones::with(&[("a.md", &note(&[]))]);
    let agreed = note(&[(3, "agreed")]);
    clones.publish("Theirs", &[("a.md", &agreed)]);
    clones
        .ours
        .commit("First try", &[("a.md", &note(&[(3, "ours")]))]);
    clones.ours.commit("Second try", &[("a.md", &agreed)]);
    assert_eq!(files_after_sync(&clones), files(&[("a.md", &agreed)]));
}

#[test]
fn a_folder_against_a_file_is_named_by_its_real_path() {
    let clones = Clones::with(&[]);
    clones.publish("Theirs", &[("x.md", "a file\n")]);
    clones
        .ours
        .commit("Ours", &[("x.md/y.md", "in a folder\n")]);
    for (mode, reason) in [
        ("siblings", "conflict_resolution_failed"),
        ("abort", "non_fast_forward_with_conflicts"),
    ] {
        assert_eq!(
            clones.pull_fails(reason, &["--on-conflict", mode])["pull"]["blocking_paths"],
            json!(["x.md"])
        );
    }
}

#[test]
fn siblings_are_the_same_when_git_makes_each_commit() {
    let outcomes = [
        conflicting("a.md"),
        conflicting("a.md").without_replay_in_memory(),
    ]
    .map(|clones| {
        clones.ours.commit(
            "Again",
            &[
                ("a.md", &note(&[(1, "ours"), (20, "more")])),
                ("b.md", "b\n"),
            ],
        );
        (files_after_sync(&clones), clones.ours.subjects("HEAD"))
    });
    assert_eq!(outcomes[0].0["a.T.md"], note(&[(1, "ours"), (20, "more")]));
    assert_eq!(outcomes[0], outcomes[1]);
}

#[test]
fn a_deletion_stands_where_the_other_side_only_renamed_the_folder() {
    for we_delete in [true, false] {
        let clones = Clones::with(&[("inbox/a.md", "a\n"), ("inbox/b.md", &note(&[]))]);
        let (deleter, mover) = if we_delete {
            (&clones.ours, &clones.theirs)
        } else {
            (&clones.theirs, &clones.ours)
        };
        deleter.git(&["rm", "-q", "inbox/b.md"]);
        mover.git(&["mv", "inbox", "archive"]);
        clones.publish("Theirs", &[]);
        clones.ours.commit("Ours", &[]);
        assert_eq!(files_after_sync(&clones), files(&[("archive/a.md", "a\n")]));
    }
}
