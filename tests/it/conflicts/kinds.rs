use serde_json::json;

use super::*;

fn files(repo: &Sandbox) -> String {
    repo.git(&["ls-files"]).replace('\n', " ")
}

/// The conflict shows no decision until a side is taken; each side leaves these files, and
/// `proceed` accepts it.
#[track_caller]
fn assert_sides(make: impl Fn() -> Sandbox, kind: &str, outcomes: [&str; 2]) -> [Sandbox; 2] {
    [("branch", outcomes[0]), ("replaying", outcomes[1])].map(|(side, outcome)| {
        let repo = make();
        let (file, stages) = (only_file(&repo), repo.git(&["ls-files", "--stage"]));
        let path = file["path"].as_str().unwrap();
        assert_eq!(
            (&file["kind"], &file["choices"]),
            (&json!(kind), &json!(["branch", "replaying"]))
        );
        says(&file["explanation"], "replaying side");
        repo.refused("needs_side", &["resolve", path]);
        repo.refused("no_such_choice", &["resolve", path, "--take", "both"]);
        repo.run(&["resolve", path, "--take", side]).ok();
        repo.run(&["resolve", path, "--reopen"]).ok();
        assert_eq!(repo.git(&["ls-files", "--stage"]), stages, "after {side}");
        assert_eq!(
            repo.run(&["resolve", path, "--take", side]).ok()["still_conflicted"],
            json!([])
        );
        assert_eq!(files(&repo), outcome);
        assert_settled(&repo);
        let reply = repo
            .run(&["proceed", "--allow", "empty_commit"])
            .ok()
            .state("idle");
        assert_eq!(reply["verdict"]["ok"], true);
        repo
    })
}

#[test]
fn taking_the_side_that_deleted_stages_a_real_deletion() {
    let make = || rebased(writes("d/f", "a\n"), runs("rm -r d"), writes("d/f", "b\n"));
    let repo = make();
    let file = only_file(&repo);
    assert_eq!(
        (&file["deleted_by"], &file["renamed_to"]),
        (&json!("branch"), &json!(null))
    );
    says(&file["replaying"]["diff"], "-a\n+b\n");
    assert_eq!(file["branch"]["commits"][0]["subject"], "Upstream change");
    std::fs::remove_file(repo.dir.join("d/f")).unwrap();
    assert_eq!(
        repo.run(&["resolve", "d/f"]).ok()["discarded"][0]["lines"],
        json!(["b"])
    );
    assert!(!assert_sides(make, "modify_delete", ["", "d/f"])[0].exists("d"));
}

#[test]
fn a_change_can_follow_content_that_moved_too_far_for_git() {
    let moved = |repo: &Sandbox| {
        repo.git(&["rm", "-q", "util.py"]);
        repo.write("lib/all.py", numbered(&[]) + &"much more\n".repeat(99));
        repo.write("unrelated.py", "line 1\n");
    };
    let repo = rebased(
        writes("util.py", numbered(&[])),
        moved,
        writes("util.py", numbered(&[(5, "fixed\n")])),
    );
    assert_eq!(only_file(&repo)["renamed_to"], "lib/all.py");
    repo.write(
        "lib/all.py",
        repo.read("lib/all.py").replace("line 5\n", "fixed\n"),
    );
    repo.run(&["resolve", "lib/all.py", "--adapt"]).ok();
    repo.run(&["resolve", "util.py", "--take", "branch"]).ok();
    repo.run(&["proceed"]).ok().state("idle");
}

#[test]
fn a_file_renamed_apart_is_one_decision_and_keeps_its_clean_edits() {
    let [base, branch, replaying] = two_regions();
    let rename = |name: &'static str, text: String| {
        move |repo: &Sandbox| {
            repo.git(&["mv", "old", name]);
            repo.write(name, &text);
        }
    };
    let make = || {
        rebased(
            writes("old", &base),
            rename("a", branch.clone()),
            rename("b", replaying.clone()),
        )
    };
    assert_eq!(only_file(&make())["paths"], json!(["old", "a", "b"]));
    let [first, second] = assert_sides(make, "rename", ["a", "b"]);
    assert_eq!(first.read("a"), answered("branch 10\n", "branch 20\n"));
    assert_eq!(
        second.read("b"),
        answered("replaying 10\n", "replaying 20\n")
    );
}

#[test]
fn a_rename_against_a_deletion_names_both() {
    let make = || {
        rebased(
            writes("old", numbered(&[])),
            runs("mv old new"),
            runs("rm old"),
        )
    };
    assert_eq!(only_file(&make())["deleted_by"], "replaying");
    assert_sides(make, "rename", ["new", ""]);
}

#[test]
fn a_file_added_to_a_renamed_folder_can_follow_or_stay() {
    let make = || {
        rebased(
            writes("old/f", numbered(&[])),
            runs("mv old new"),
            writes("old/added", "x\n"),
        )
    };
    assert_sides(make, "rename", ["new/added new/f", "new/f old/added"]);
}

#[test]
fn a_file_against_a_folder_is_one_decision() {
    assert_sides(
        || rebased(writes("x", "x"), writes("d/in", "1\n"), writes("d", "2\n")),
        "directory_file",
        ["d/in x", "d x"],
    );
    let replaced = || {
        rebased(
            writes("d/in", "0\n"),
            runs("rm -r d; echo file >d"),
            writes("d/in", "1\n"),
        )
    };
    assert_sides(replaced, "directory_file", ["d", "d/in"]);
}

#[test]
fn a_folder_with_untracked_files_is_not_replaced() {
    let repo = rebased(writes("x", "x"), writes("d/in", "1\n"), writes("d", "2\n"));
    repo.write("d/notes", "mine\n");
    says(
        &repo.refused("dirty_worktree", &["resolve", "d", "--take", "replaying"])["error"]["message"],
        "d/notes",
    );
}

#[test]
fn a_binary_is_taken_whole() {
    let [first, second] = assert_sides(
        || conflicted("f", ["\0a", "\0b", "\0c"]),
        "binary",
        ["f", "f"],
    );
    assert_eq!(
        (first.read("f"), second.read("f")),
        ("\0b".into(), "\0c".into())
    );
    let repo = conflicted("f", ["\0a", "\0b", "\0c"]);
    repo.write("f", "\0made anew");
    repo.run(&["resolve", "f"]).ok();
}

#[test]
fn text_that_an_attribute_keeps_from_merging_is_taken_whole() {
    let [base, branch, replaying] = two_regions();
    let base = |repo: &Sandbox| {
        [(".gitattributes", "lock -merge\n"), ("lock", &base)]
            .iter()
            .for_each(|(path, text)| repo.write(path, text))
    };
    let make = || rebased(base, writes("lock", &branch), writes("lock", &replaying));
    assert_eq!(
        assert_sides(make, "binary", [".gitattributes lock"; 2])[1].read("lock"),
        replaying
    );
}

#[test]
fn files_added_on_both_sides_have_regions() {
    let repo = rebased(writes("x", "x"), writes("f", "a\n"), writes("f", "b\n"));
    assert_eq!(only_file(&repo)["kind"], "add_add");
    repo.run(&["resolve", "f", "--take", "both"]).ok();
    assert_eq!(repo.read("f"), "a\nb\n");
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks")]
fn a_symlink_is_replaced_and_never_written_through() {
    let make = || {
        rebased(
            runs("echo a >a; echo b >b; ln -s x l"),
            runs("ln -sf a l"),
            runs("ln -sf b l"),
        )
    };
    make().refused("needs_side", &["resolve", "l", "--content", "b"]);
    let [_, repo] = assert_sides(make, "symlink", ["a b l"; 2]);
    assert_eq!(
        (repo.dir.join("l").read_link().unwrap(), repo.read("a")),
        ("b".into(), "a\n".into())
    );
    let retyped = || rebased(writes("f", "0\n"), runs("ln -sf x f"), writes("f", "1\n"));
    assert_eq!(
        assert_sides(retyped, "symlink", ["f"; 2])[1].read("f"),
        "1\n"
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs the executable bit")]
fn a_mode_is_taken_from_the_side() {
    let make = || {
        rebased(
            writes("x", "x"),
            writes("f", "a\n"),
            runs("echo a >f; chmod +x f"),
        )
    };
    let modes = assert_sides(make, "mode", ["f x"; 2])
        .map(|repo| repo.git(&["ls-files", "--format=%(objectmode)", "f"]));
    assert_eq!(modes, ["100644", "100755"]);
}

#[test]
fn a_submodule_is_staged_at_the_side_taken_whatever_is_checked_out() {
    let commit = |name: &str| {
        format!("cd sub && git checkout -q --detach first && git commit -q --allow-empty -m {name}")
    };
    let (branch, replaying) = (commit("branch"), commit("replaying"));
    let base = "git init -q sub && cd sub && git commit -q --allow-empty -m first && git tag first";
    let make = || rebased(runs(base), runs(&branch), runs(&replaying));
    let [first, second] = assert_sides(make, "submodule", ["sub"; 2]);
    assert_eq!(first.rev("HEAD:sub"), first.rev("main:sub"));
    assert_eq!(second.rev("HEAD:sub"), second.rev("topic@{1}:sub"));
    assert!(
        make()
            .run(&["resolve", "sub", "--take", "branch"])
            .ok()
            .warns("submodule_not_updated")
    );
}

#[test]
fn a_file_renamed_inside_a_renamed_folder_is_one_decision_and_never_a_copy() {
    for (side, name) in [("branch", "lib/old"), ("replaying", "lib/new")] {
        let base = runs("mkdir src && seq 1 30 >src/old && seq 101 130 >src/other");
        let repo = rebased(
            base,
            runs("git mv src lib"),
            runs("git mv src/old src/new && echo more >more"),
        );
        assert_eq!(only_file(&repo)["kind"], "rename");
        repo.run(&["resolve", "lib", "--take", side]).ok();
        assert!(!repo.run(&["proceed"]).ok().warns("discarded"));
        assert_eq!(repo.git(&["ls-files"]), format!("{name}\nlib/other\nmore"));
        assert_eq!(repo.rev(&format!("HEAD:{name}")), repo.rev("main:lib/old"));
    }
}
