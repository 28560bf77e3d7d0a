use serde_json::json;

use super::{append, messages, prose, rename};
use crate::support::Sandbox;

#[test]
fn lists_a_files_commits_through_renames_in_both_hash_formats() {
    for format in ["--object-format=sha1", "--object-format=sha256"] {
        let repo = Sandbox::init(&[format]);
        repo.commit("Add", &[("a.md", &prose("a")), ("other.md", "other\n")]);
        append(&repo, "Unrelated", "other.md");
        rename(&repo, "Move", "a.md", "notes/b.md");
        repo.git(&["mv", "notes/b.md", "c.md"]);
        append(&repo, "Move and edit", "c.md");
        let tip = repo.commit("Edit\nsecond line\n\nBody", &[("c.md", &prose("a"))]);

        let reply = repo.run(&["history", "c.md"]).ok();
        assert_eq!(
            reply.each("/commits", "message"),
            ["Edit", "Move and edit", "Move", "Add"]
        );
        let expected = json!({
            "sha": tip, "short_sha": tip[..7], "timestamp": repo.git(&["log", "-1", "--format=%ad", "--date=format:%FT%T+00:00"]),
            "author": "Author <author@example.com>", "message": "Edit", "paths_changed": [],
        });
        assert_eq!(reply["commits"][0], expected);
        assert_eq!(reply["commits"][2]["renamed_from"], "a.md");
        assert_eq!(
            (&reply["total"], &reply["has_more"]),
            (&json!(4), &json!(false))
        );
        for step in reply.next() {
            assert!(repo.sh(&step).status.success(), "{step}");
        }
    }
}

#[test]
fn a_folder_is_followed_through_its_rename_and_lists_only_its_own_paths() {
    let repo = Sandbox::new();
    repo.commit(
        "Add",
        &[
            ("old/a.md", &prose("a")),
            ("old/deep/b.md", &prose("b")),
            ("older.md", "x\n"),
        ],
    );
    append(&repo, "Edit", "old/deep/b.md");
    rename(&repo, "Move", "old", "archive/new");
    append(&repo, "Outside", "older.md");

    let reply = repo.run(&["history", "archive/new/"]).ok();
    assert_eq!(reply.each("/commits", "message"), ["Move", "Edit", "Add"]);
    assert_eq!(
        reply["commits"][0]["paths_changed"],
        json!(["archive/new/a.md", "archive/new/deep/b.md"])
    );
    assert_eq!(
        reply["commits"][2]["paths_changed"],
        json!(["old/a.md", "old/deep/b.md"])
    );
    assert_eq!(
        messages(&repo.at("archive"), &["new/deep"]),
        ["Move", "Edit", "Add"]
    );
}

#[test]
fn a_folder_that_took_one_file_from_another_does_not_inherit_its_history() {
    let repo = Sandbox::new();
    repo.commit(
        "Add",
        &[("inbox/a.md", &prose("a")), ("inbox/b.md", &prose("b"))],
    );
    rename(&repo, "File one", "inbox/a.md", "done/a.md");
    assert_eq!(messages(&repo, &["done"]), ["File one"]);
}

#[test]
fn the_whole_repository_lists_every_commit_and_the_limit_is_clamped() {
    let repo = Sandbox::new();
    assert!(
        repo.sh("for n in $(seq 102); do git commit -q --allow-empty -m $n; done")
            .status
            .success()
    );
    repo.commit("Last", &[("a/b", "1"), ("c", "2")]);
    for (arguments, total) in [
        (&[][..], 20),
        (&["--limit", "0"], 1),
        (&["--limit", "-5"], 1),
        (&["--limit", "999"], 100),
    ] {
        let reply = repo.at("a").run(&[&["history"], arguments].concat()).ok();
        assert_eq!(
            (&reply["total"], &reply["has_more"]),
            (&json!(total), &json!(true))
        );
        assert_eq!(reply["commits"][0]["paths_changed"], json!(["a/b", "c"]));
    }
    assert_eq!(
        repo.run(&["history", "c", "--limit", "1"])["has_more"],
        false
    );
}

#[test]
fn a_merge_that_resolved_the_file_is_listed_and_one_that_passed_it_on_is_not() {
    let repo = Sandbox::new();
    repo.commit("Add", &[("f", "base\n")]);
    repo.git(&["branch", "quiet"]);
    repo.git(&["switch", "-qc", "side"]);
    repo.commit("Side", &[("f", "side\n")]);
    repo.git(&["switch", "-q", "quiet"]);
    repo.commit("Quiet", &[("g", "g\n")]);
    repo.git(&["switch", "-q", "main"]);
    repo.commit("Main", &[("f", "main\n")]);
    repo.try_git(&["merge", "side"]);
    repo.commit("Resolve", &[("f", "both\n")]);
    repo.git(&["merge", "-q", "quiet", "-m", "Pass on"]);
    assert_eq!(messages(&repo, &["f"]), ["Resolve", "Main", "Side", "Add"]);
}

#[test]
fn an_edit_under_the_old_name_on_another_branch_is_found() {
    let repo = Sandbox::new();
    repo.commit("Add", &[("old", &prose("a"))]);
    repo.git(&["branch", "side"]);
    rename(&repo, "Move", "old", "new");
    repo.git(&["switch", "-q", "side"]);
    super::set_clock(&repo, "2026-01-01T00:00:00Z");
    append(&repo, "Edit", "old");
    repo.git(&["switch", "-q", "main"]);
    repo.git(&["merge", "-q", "side", "-m", "Merge"]);
    assert_eq!(messages(&repo, &["new"]), ["Edit", "Move", "Add"]);
}

#[test]
fn a_reused_name_does_not_inherit_a_strangers_history() {
    let repo = Sandbox::new();
    repo.commit(
        "Strangers",
        &[
            ("deleted", &prose("a")),
            ("moved", &prose("b")),
            ("swapped", &prose("c")),
        ],
    );
    repo.git(&["rm", "-q", "deleted"]);
    rename(&repo, "Gone", "moved", "elsewhere");
    repo.git(&["mv", "swapped", "kept"]);
    repo.commit(
        "New",
        &[
            ("deleted", &prose("x")),
            ("moved", &prose("y")),
            ("swapped", &prose("z")),
        ],
    );
    assert_eq!(messages(&repo, &["deleted"]), ["New"]);
    assert_eq!(messages(&repo, &["moved"]), ["New"]);
    assert_eq!(messages(&repo, &["elsewhere"]), ["Gone", "Strangers"]);
    assert_eq!(messages(&repo, &["kept"]), ["New", "Strangers"]);

    repo.git(&["rm", "-q", "deleted"]);
    repo.commit("Gone again", &[]);
    assert_eq!(messages(&repo, &["deleted"]), ["Gone again", "New"]);
}

#[test]
fn a_file_that_was_put_back_keeps_its_past() {
    let repo = Sandbox::new();
    repo.commit("Add", &[("f", &prose("a"))]);
    repo.git(&["rm", "-q", "f"]);
    repo.commit("Oops", &[]);
    repo.commit("Other", &[("g", "g\n")]);
    repo.commit("Restore", &[("f", &(prose("a") + "more\n"))]);
    assert_eq!(messages(&repo, &["f"]), ["Restore", "Oops", "Add"]);
}

#[test]
fn a_copy_leads_on_to_its_source_as_in_git_and_is_still_a_new_file() {
    let repo = Sandbox::new();
    let first = repo.commit("Template", &[("template", &prose("a")), ("empty", "")]);
    let unrelated = repo.commit("Other", &[("g", "g\n")]);
    repo.commit(
        "Copy",
        &[("note", &(prose("a") + "more\n")), ("also empty", "")],
    );
    let reply = repo.run(&["history", "note"]).ok();
    assert_eq!(
        reply.each("/commits", "sha").join("\n"),
        repo.git(&["log", "--follow", "--format=%H", "note"])
    );
    assert_eq!(reply["commits"][0]["copied_from"], "template");
    assert_eq!(messages(&repo, &["also empty"]), ["Copy"]);
    assert!(
        repo.run(&["read", "note", "--revision", &first])
            .ok()
            .warns("copy_source")
    );
    repo.run(&["read", "note", "--revision", &unrelated])
        .failed("unknown_path");
    assert!(
        repo.run(&["diff", "note", "--since-sha", &first])["diff"]
            .as_str()
            .unwrap()
            .contains("new file mode")
    );
}

#[test]
fn of_identical_files_that_move_together_each_keeps_its_own_past() {
    let repo = Sandbox::new();
    repo.commit(
        "Add",
        &[
            ("a/LICENSE.rst", &prose("law")),
            ("b/LICENSE.rst", &prose("law")),
        ],
    );
    repo.git(&["rm", "-q", "a/LICENSE.rst", "b/LICENSE.rst"]);
    let amended = prose("law") + "more\n";
    repo.commit(
        "Move",
        &[("a/LICENSE.txt", &amended), ("b/LICENSE.txt", &amended)],
    );
    assert_eq!(
        repo.run(&["history", "b/LICENSE.txt"])["commits"][0]["renamed_from"],
        "b/LICENSE.rst"
    );
}

#[test]
fn an_old_name_says_where_the_file_went() {
    let repo = Sandbox::new();
    repo.commit("Add", &[("old", &prose("a"))]);
    rename(&repo, "Move", "old", "new");
    let reply = repo.run(&["history", "old"]).ok();
    assert_eq!(reply.each("/commits", "message"), ["Move", "Add"]);
    assert_eq!(reply.next()[0], "git rebase-safe history new");
}

#[test]
fn no_history_is_an_empty_result_that_says_why() {
    for (repo, why) in [
        (Sandbox::new(), "unborn_branch"),
        (Sandbox::without_repository(), "not_a_repository"),
    ] {
        let history = repo.run(&["history", "f"]).ok();
        assert!(history.warns(why) && history["commits"] == json!([]) && history["total"] == 0);
        let diff = repo.run(&["diff", "f", "--since-sha", "abcd"]).ok();
        assert!(diff.warns(why) && diff["diff"] == "");
        assert!(
            repo.run(&["read", "f", "--revision", "abcd"])
                .ok()
                .warns(why)
        );
        repo.write("f", "text");
        assert_eq!(repo.run(&["read", "f"]).ok()["content"], "text");
        repo.run(&["history", "--since", "garbage"])
            .failed("invalid_date");
        repo.run(&["-C", "nowhere", "history"])
            .failed("not_a_repository");
    }
}

#[test]
fn a_path_that_never_existed_is_unknown_and_a_new_one_is_untracked() {
    let repo = Sandbox::new();
    repo.commit(
        "Add",
        &[
            ("Notes/Plan.md", "x\n"),
            ("i.js", "x\n"),
            ("my plan.md", "x\n"),
        ],
    );
    let reply = repo
        .run(&["history", "notes/plan.md"])
        .failed("unknown_path")
        .exits(2);
    assert!(
        reply["error"]["message"]
            .as_str()
            .unwrap()
            .contains("Notes/Plan.md")
    );
    for path in ["[id].js", "plan.md", "i.js/x"] {
        repo.run(&["history", path]).failed("unknown_path");
    }
    repo.run(&["history", "../outside"]).failed("invalid_path");
    repo.write("new.md", "x\n");
    assert!(repo.run(&["history", "new.md"]).ok().warns("untracked"));
}

#[test]
fn the_newest_commits_are_found_without_reading_older_ones() {
    let repo = Sandbox::new();
    let first = repo.commit("0", &[("f", "0")]);
    assert!(
        repo.sh("for n in $(seq 24); do echo $n >f; git commit -qam $n; done")
            .status
            .success()
    );
    std::fs::remove_file(
        repo.dir
            .join(".git/objects")
            .join(&first[..2])
            .join(&first[2..]),
    )
    .unwrap();
    assert_eq!(messages(&repo, &["f"]).len(), 20);
    repo.run(&["history", "f", "--limit", "100"])
        .failed("git_failed");
}

#[test]
fn shallow_partial_and_bare_clones_are_read() {
    let repo = Sandbox::new();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo.commit("Add", &[("old", &prose("a"))]);
    repo.git(&["mv", "old", "new"]);
    append(&repo, "Move", "new");
    let url = format!("file://{}", repo.dir.display());
    for (name, option) in [
        ("../shallow", "--depth=1"),
        ("../partial", "--filter=blob:none"),
        ("../bare", "--bare"),
    ] {
        repo.git(&["clone", "-q", option, &url, name]);
        let reply = repo.at(name).run(&["history", "new"]).ok();
        assert_eq!(
            reply["total"],
            if reply.warns("shallow") { 1 } else { 2 },
            "{name}"
        );
        let diff = repo
            .at(name)
            .run(&[
                "diff",
                "new",
                "--since-timestamp",
                "2001-01-01",
                "--per-commit",
            ])
            .ok();
        assert_eq!(diff["total"], reply["total"]);
    }
}

#[test]
fn a_budget_shortens_path_lists_before_it_drops_commits() {
    let repo = Sandbox::new();
    repo.commit("Small", &[("f", "x")]);
    for number in 0..400 {
        repo.write(format!("many/file-{number}"), "x");
    }
    repo.commit("Large", &[]);
    let reply = repo.run(&["history", "--max-bytes", "4000"]).ok();
    assert_eq!(reply.each("/commits", "message"), ["Large", "Small"]);
    assert_eq!(
        (&reply["truncated"], &reply["commits"][0]["paths_omitted"]),
        (&json!(true), &json!(350))
    );
    assert!(reply.to_string().len() <= 4000);
}

#[test]
fn a_terminal_gets_colour_and_no_control_characters_from_commits() {
    let repo = Sandbox::new();
    let sha = repo.commit("Sly \x1b[2J", &[("f", "\x1b[2J\n")]);
    let log = repo.text(&["history", "f", "--color", "always"]);
    assert!(
        log.contains(&format!("\x1b[33m{}", &sha[..7])) && !log.contains("\x1b[2J"),
        "{log}"
    );
    let diff = repo.text(&[
        "diff",
        "f",
        "--since-timestamp",
        "2001-01-01",
        "--color",
        "always",
    ]);
    assert!(diff.contains("\x1b[32m+\\x1b[2J"), "{diff}");
}
