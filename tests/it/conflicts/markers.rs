use serde_json::json;

use super::*;

#[track_caller]
fn marked_lines(repo: &Sandbox, path: &str) -> Value {
    repo.refused("markers", &["resolve", path])["error"]["markers"][0]["lines"].clone()
}

#[test]
fn markers_are_refused_whole_or_singly_and_with_any_line_end() {
    let repo = conflicted("f.c", ["a\r\n", "b\r\n", "c\r\n"]);
    assert_eq!(marked_lines(&repo, "f.c"), json!([1, 3, 5]));
    for left in [
        "b\r\n=======\r\nc\r\n",
        "b\r\n>>>>>>> topic\r\n",
        "b\r\n||||||| base",
        "b\r\n<<<<<<<\r\n",
    ] {
        repo.write("f.c", left);
        assert_eq!(marked_lines(&repo, "f.c"), json!([2]), "{left:?}");
    }
    repo.run(&["resolve", "f.c", "--allow", "markers"]).ok();
}

#[test]
fn markers_cannot_come_in_as_region_text() {
    let repo = conflicted("f", two_regions());
    repo.refused(
        "markers",
        &[
            "resolve",
            "f",
            "--take",
            "branch",
            "--region-text",
            "1=<<<<<<< HEAD",
        ],
    );
}

#[test]
fn markers_have_the_size_that_the_attribute_gives() {
    for size in [3, 32] {
        let base = |repo: &Sandbox| {
            repo.write(".gitattributes", format!("f conflict-marker-size={size}\n"));
            runs("echo 0 >f; echo 0 >doctest")(repo);
        };
        let repo = rebased(
            base,
            runs("echo 1 >f; echo 1 >doctest"),
            runs("echo 2 >f; echo 2 >doctest"),
        );
        assert_eq!(marked_lines(&repo, "f"), json!([1, 3, 5]));
        for path in ["f", "doctest"] {
            repo.write(path, format!("1\n{} topic\n", ">".repeat(size)));
        }
        assert_eq!(marked_lines(&repo, "f"), json!([2]));
        repo.run(&["resolve", "doctest"]).ok();
    }
}

#[test]
fn underlines_and_markers_that_a_side_held_are_innocent_beside_real_ones() {
    let page = |word: &str| {
        format!(
            "Heading\n=======\n\nGit writes:\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> x\n\n\
             {word}\n"
        )
    };
    let repo = conflicted("f.md", [page("a"), page("b"), page("c")]);
    assert_eq!(marked_lines(&repo, "f.md"), json!([11, 13, 15]));
    assert_eq!(only_file(&repo)["region_count"], 1);
    repo.write("f.md", page("b\n=======\nc"));
    assert_eq!(marked_lines(&repo, "f.md"), json!([12]));
    repo.write("f.md", page("A new heading\n=======\n\nb"));
    repo.run(&["resolve", "f.md"]).ok();
}

#[test]
fn headings_that_both_sides_added_can_both_be_kept() {
    let repo = conflicted(
        "f.rst",
        ["", "Install\n=======\nx\n", "Licence\n=======\ny\n"],
    );
    repo.run(&["resolve", "f.rst", "--take", "both"]).ok();
}
