use serde_json::json;

use super::{append, prose, rename};
use crate::support::Sandbox;

#[track_caller]
fn diff(repo: &Sandbox, path: &str, since: &str) -> String {
    repo.run(&["diff", path, "--since-sha", since]).ok()["diff"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn is_gits_own_diff_whatever_the_configuration() {
    for format in ["--object-format=sha1", "--object-format=sha256"] {
        let repo = Sandbox::init(&[format]);
        let first = repo.commit(
            "Add",
            &[("d/[id].js", &prose("a")), ("d/i.js", "i\n"), ("e", "e\n")],
        );
        repo.commit(
            "Edit",
            &[
                ("d/[id].js", &(prose("a") + "\r\nend")),
                ("d/i.js", "j\n"),
                ("e", "f\n"),
            ],
        );
        let expected = |path| {
            String::from_utf8(repo.git_bytes(&["--literal-pathspecs", "diff", &first, "--", path]))
        };
        let expected = ["d/[id].js", "d", "."].map(|path| (path, expected(path).unwrap()));
        for setting in [
            "color.ui=always",
            "diff.noprefix=true",
            "diff.external=false",
            "core.abbrev=20",
            "diff.context=0",
        ] {
            let (key, value) = setting.split_once('=').unwrap();
            repo.git(&["config", key, value]);
        }
        repo.write("e", "not committed\n");
        for (path, expected) in expected {
            assert_eq!(diff(&repo, path, &first[..4].to_uppercase()), expected);
        }
        assert_eq!(diff(&repo, "e", &repo.rev("HEAD")), "");
    }
}

#[test]
fn a_pure_rename_is_named_from_either_end() {
    let repo = Sandbox::new();
    let first = repo.commit("Add", &[("old.md", &prose("a"))]);
    rename(&repo, "Move", "old.md", "new.md");
    for path in ["new.md", "old.md"] {
        assert_eq!(
            diff(&repo, path, &first),
            "diff --git a/old.md b/new.md\nrename from old.md\nrename to new.md\n"
        );
    }
}

#[test]
fn a_file_rewritten_between_renames_gives_a_patch_that_applies() {
    let repo = Sandbox::new();
    let first = repo.commit("Add", &[("a \"1\"", "one\n")]);
    rename(&repo, "Move", "a \"1\"", "b");
    repo.commit("Rewrite", &[("b", "two\n")]);
    let tip = rename(&repo, "Move again", "b", "c d\u{e9}");
    std::fs::write(repo.home().join("patch"), diff(&repo, "c d\u{e9}", &first)).unwrap();
    repo.git(&["switch", "-q", "--detach", &first]);
    repo.git(&["apply", "--index", "../patch"]);
    assert_eq!(
        repo.git(&["write-tree"]),
        repo.rev(&format!("{tip}^{{tree}}"))
    );
}

#[test]
fn a_renamed_folder_shows_renames_and_edits_only() {
    let repo = Sandbox::new();
    let first = repo.commit("Add", &[("old/a", &prose("a")), ("old/b", &prose("b"))]);
    rename(&repo, "Move", "old", "new");
    append(&repo, "Edit", "new/b");
    repo.commit("Stranger", &[("old/c", "c\n")]);
    let diff = diff(&repo, "new", &first);
    assert!(
        diff.contains("rename from old/a\nrename to new/a\n") && diff.ends_with("\n+Edit\n"),
        "{diff}"
    );
    assert!(
        !diff.contains("old/c") && !diff.contains("\n+a, line"),
        "{diff}"
    );
}

#[test]
fn a_mistyped_path_is_not_an_empty_diff() {
    let repo = Sandbox::new();
    let first = repo.commit("Add", &[("plan.md", "x\n"), ("gone", "y\n")]);
    repo.git(&["rm", "-q", "gone"]);
    let tip = repo.commit("Delete", &[]);
    repo.run(&["diff", "plna.md", "--since-sha", &first])
        .failed("unknown_path");
    assert!(diff(&repo, "gone", &first).ends_with("\n-y\n"));
    assert_eq!(diff(&repo, "gone", &tip), "");
}

#[test]
fn a_sha_is_a_sha_even_when_a_branch_has_its_name() {
    let repo = Sandbox::new();
    let first = repo.commit("Add", &[("f", "one\n")]);
    repo.commit("Edit", &[("f", "two\n")]);
    repo.git(&["branch", &first[..7]]);
    repo.git(&["branch", "beef"]);
    assert!(diff(&repo, "f", &first[..7]).ends_with("-one\n+two\n"));
    assert_eq!(
        repo.run(&["read", "f", "--revision", &first[..7]]).ok()["content"],
        "one\n"
    );
    for absent in ["beef", &repo.rev("HEAD:f"), &"a".repeat(70)] {
        repo.run(&["diff", "f", "--since-sha", absent])
            .failed("unknown_revision");
    }
    for malformed in [&first[..3], "HEAD~1", "--output=x"] {
        repo.run(&["diff", "f", &format!("--since-sha={malformed}")])
            .failed("usage");
    }
    repo.run(&["diff", "f"]).failed("usage");
    repo.run(&[
        "diff",
        "f",
        "--since-sha",
        &first,
        "--since-timestamp",
        "today",
    ])
    .failed("usage");
}

#[test]
fn a_binary_gives_sizes_and_renames() {
    let repo = Sandbox::new();
    let first = repo.commit("Add", &[("a.png", "\0one")]);
    rename(&repo, "Move", "a.png", "b.png");
    assert!(
        diff(&repo, "b.png", &first).ends_with("rename to b.png\nBinary file unchanged: 4 bytes\n")
    );
    repo.commit("Edit", &[("b.png", "\0seven!")]);
    let summary = diff(&repo, "b.png", &first);
    assert!(
        summary.contains("rename from a.png\n")
            && summary.ends_with("Binary file changed: 4 -> 7 bytes\n")
    );
    assert!(diff(&repo, ".", &first).contains("Binary file added: 7 bytes\n"));
}

#[test]
fn a_long_diff_is_cut_at_a_line_with_a_notice() {
    let repo = Sandbox::new();
    let first = repo.commit("Start", &[]);
    repo.commit("Small", &[("f", "é\n")]);
    repo.commit("One long line", &[("f", &"é".repeat(200_000))]);
    repo.commit("Many lines", &[("g", &"é line\n".repeat(50_000))]);
    for (budget, most) in [("1000000", 50_000), ("5000", 5000)] {
        let reply = repo
            .run(&["diff", "g", "--since-sha", &first, "--max-bytes", budget])
            .ok();
        let text = reply["diff"].as_str().unwrap();
        assert!(
            reply["truncated"] == true && (most / 2..=most).contains(&text.len()),
            "{}",
            text.len()
        );
        assert!(text.contains("+é line\n[The diff is cut"));
    }
    let each = repo
        .run(&[
            "diff",
            ".",
            "--since-sha",
            &first,
            "--per-commit",
            "--max-bytes",
            "9000",
        ])
        .ok();
    let cut: Vec<bool> = each
        .each("/commits", "diff")
        .iter()
        .map(|diff| diff.contains("is cut"))
        .collect();
    assert_eq!(cut, [true, true, false]);
    assert!(each.to_string().len() <= 9000);
}

#[test]
fn per_commit_gives_each_commits_own_change_newest_first() {
    let repo = Sandbox::new();
    let first = repo.commit("Add", &[("old", &prose("a"))]);
    append(&repo, "First", "old");
    repo.commit("Unrelated", &[("other", "x\n")]);
    rename(&repo, "Move", "old", "new");
    append(&repo, "Second", "new");
    let reply = repo
        .run(&["diff", "new", "--since-sha", &first, "--per-commit"])
        .ok();
    assert_eq!(
        reply.each("/commits", "message"),
        ["Second", "Move", "First"]
    );
    for (diff, ending) in
        reply
            .each("/commits", "diff")
            .iter()
            .zip([" First\n+Second\n", "to new\n", "20\n+First\n"])
    {
        assert!(diff.ends_with(ending), "{diff}");
    }
    let limited = repo
        .run(&[
            "diff",
            "new",
            "--since-sha",
            &first,
            "--per-commit",
            "--limit",
            "2",
        ])
        .ok();
    assert_eq!(
        [&limited["total"], &limited["has_more"]],
        [&json!(2), &json!(true)]
    );
}

#[test]
fn a_stranger_of_the_same_name_and_a_commit_off_the_branch_are_named() {
    let repo = Sandbox::new();
    let first = repo.commit("Stranger", &[("f", &prose("a"))]);
    rename(&repo, "Move", "f", "g");
    let before_amend = repo.commit("New", &[("f", "new\n")]);
    let reply = repo.run(&["diff", "f", "--since-sha", &first]).ok();
    assert!(reply.warns("name_reused") && !reply["diff"].as_str().unwrap().contains("a, line"));

    repo.write("f", "amended\n");
    repo.git(&["commit", "-qa", "--amend", "--no-edit"]);
    let reply = repo.run(&["diff", "f", "--since-sha", &before_amend]).ok();
    assert!(
        reply.warns("not_an_ancestor")
            && reply["diff"]
                .as_str()
                .unwrap()
                .ends_with("-new\n+amended\n")
    );
}

#[test]
#[cfg(target_os = "linux")] // Elsewhere, names must be UTF-8.
fn names_and_text_that_are_not_utf8_are_quoted_and_marked() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};
    let repo = Sandbox::new();
    let name = OsStr::from_bytes(b"caf\xe9\n");
    repo.write(name, b"un\n");
    let first = repo.commit("Add", &[]);
    repo.write(name, b"th\xe9\n");
    repo.commit("Edit", &[]);
    let quoted = repo.run(&["history"]).ok()["commits"][0]["paths_changed"][0]
        .as_str()
        .unwrap()
        .to_owned();
    assert_eq!(quoted, r#""caf\351\n""#);
    let reply = repo.run(&["diff", &quoted, "--since-sha", &first]).ok();
    let text = reply["diff"].as_str().unwrap();
    assert!(
        text.contains(r#"+++ "b/caf\351\n""#)
            && text.ends_with("+th\u{fffd}\n")
            && reply["lossy"] == true
    );
    assert_eq!(
        repo.run(&["read", &quoted]).ok()["content_base64"],
        "dGjpCg=="
    );
}
