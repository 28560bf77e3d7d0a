use serde_json::json;

use super::*;

#[test]
fn a_whole_file_checkout_is_refused_with_the_lines_that_it_undoes() {
    let repo = conflicted("f", two_regions());
    for (option, side, line) in [
        ("--theirs", "branch", "-clean branch"),
        ("--ours", "replaying", "-clean replaying"),
    ] {
        repo.git(&["checkout", option, "f"]);
        let refusal = repo.refused("reverted_change", &["resolve", "f", "--adapt"]);
        says(&refusal["error"]["message"], line);
        assert_eq!(refusal.each("/error/edits", "reverts"), [side]);
    }
    let waiver = repo
        .refused("reverted_change", &["resolve", "f"])
        .next()
        .pop()
        .unwrap();
    assert!(repo.sh(&waiver).status.success());
    assert_eq!(repo.show(":f"), two_regions()[1]);
}

#[test]
fn a_file_retyped_from_memory_is_refused() {
    let repo = conflicted("f", two_regions());
    repo.write(
        "../typed",
        numbered(&[CLEAN[1], (10, "mine\n"), (20, "mine too\n")]),
    );
    repo.refused(
        "reverted_change",
        &["resolve", "f", "--content", "../typed"],
    );
}

#[test]
fn a_deleted_line_that_comes_back_is_a_reverted_change() {
    let repo = conflicted(
        "f",
        [
            numbered(&[]),
            numbered(&[(8, ""), (10, "b\n")]),
            numbered(&[(10, "r\n")]),
        ],
    );
    repo.write("f", numbered(&[(10, "mine\n")]));
    says(
        &repo.refused("reverted_change", &["resolve", "f"])["error"]["message"],
        "+line 8",
    );
}

#[test]
fn a_truncated_file_is_refused_and_a_meant_edit_is_shown() {
    let repo = conflicted("f", two_regions());
    let whole = answered("x\n", "y\n");
    repo.write("f", whole.replace("line 29\nline 30\n", ""));
    says(
        &repo.refused("unexplained_change", &["resolve", "f"])["error"]["message"],
        "-line 30",
    );
    repo.write("f", whole.replace("line 15\n", "line fifteen\n"));
    let reply = repo.run(&["resolve", "f", "--adapt"]).ok();
    assert_eq!(
        reply["adapted"],
        json!([{"path": "f", "summary": "changes 1 line", "diff": "-line 15\n+line fifteen\n"}])
    );
}

#[test]
fn updating_a_call_that_the_other_side_added_is_adapting_not_reverting() {
    let replaying = numbered(&[(10, "r\n"), (25, "line 25\nresult = old_name(a, b)\n")]);
    let repo = conflicted(
        "f",
        [numbered(&[]), numbered(&[(10, "b\n")]), replaying.clone()],
    );
    repo.write("f", replaying.replace("old_name", "new_name"));
    repo.refused("unexplained_change", &["resolve", "f"]);
    repo.run(&["resolve", "f", "--adapt"]).ok();
}

#[test]
fn anything_may_stand_in_a_region_even_copies_of_its_surroundings() {
    let repo = conflicted("f", two_regions());
    repo.write("f", answered("line 11\nline 12\nline 9\n", ""));
    repo.run(&["resolve", "f"]).ok();
}

#[test]
fn lines_that_git_showed_inside_one_block_may_be_rewritten_with_it() {
    let side =
        |name: &str| numbered(&[(10, &format!("{name} 10\n")), (13, &format!("{name} 13\n"))]);
    let repo = conflicted("f", [numbered(&[]), side("branch"), side("replaying")]);
    assert_eq!(
        (
            repo.read("f").matches("<<<<<<<").count(),
            &only_file(&repo)["region_count"]
        ),
        (1, &json!(2))
    );
    repo.write(
        "f",
        numbered(&[(10, "all new\n"), (11, ""), (12, ""), (13, "")]),
    );
    repo.run(&["resolve", "f"]).ok();
}

#[test]
fn another_file_is_staged_only_with_adapt() {
    let repo = rebased(
        runs("echo 0 >f; echo 'old()' >caller"),
        writes("f", "1\n"),
        writes("f", "2\n"),
    );
    repo.write("caller", "new()\n");
    repo.refused("not_conflicted", &["resolve", "caller"]);
    repo.refused("unknown_path", &["resolve", "typo", "--adapt"]);
    let reply = repo.run(&["resolve", "caller", "--adapt"]).ok();
    assert_eq!(
        (reply.each("/adapted", "diff"), &reply["still_conflicted"]),
        (vec!["-old()\n+new()\n".into()], &json!(["f"]))
    );
    assert_eq!(repo.show(":caller"), "new()\n");
}

#[test]
fn only_the_named_path_is_staged() {
    let repo = conflicted("f", two_regions());
    repo.write("f.orig", "left by a merge tool\n");
    repo.write("f", answered("x\n", "y\n"));
    repo.run(&["resolve", "."]).ok();
    assert_eq!(repo.git(&["ls-files"]), "f");
}

#[test]
fn a_line_beside_a_region_whose_spacing_changed_is_not_called_removed() {
    let repo = conflicted(
        "f",
        [
            numbered(&[]),
            numbered(&[(29, "b\n")]),
            numbered(&[(29, "r\n")]),
        ],
    );
    for (change, summary) in [
        ((30, "line 30"), "changes only the line end of 1 line"),
        ((28, "  line 28\n"), "reindents or moves 1 line"),
    ] {
        repo.write("f", numbered(&[(29, "mine\n"), change]));
        let refusal = repo.refused("unexplained_change", &["resolve", "f"]);
        assert_eq!(refusal.each("/error/edits", "summary"), [summary]);
    }
}
