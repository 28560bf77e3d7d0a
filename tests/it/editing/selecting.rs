//! Hunks, their ids, and choosing down to single lines in every kind of file.

use super::fixtures::*;

#[test]
fn single_lines_of_a_hunk_go_to_different_commits() {
    let repo = branch_on(&[("a", "top\nold 1\nold 2\nend\n")]);
    repo.commit("First", &[("1", "1\n")]);
    repo.commit("Second", &[("2", "2\n")]);
    repo.write("a", "top\nnew 1\nnew 2\nkept back\nend\n");
    let id = id_of(&repo.run(&["changes"]), "+new 1").to_uppercase();
    let reply = lands(
        &repo,
        &[
            "absorb",
            &format!("--into=HEAD~1={id}:1, {id}:3-3"),
            &format!("--into=HEAD={id}:2,{id}:4"),
        ],
    )
    .ok();
    assert_eq!(repo.show("HEAD~1:a"), "top\nnew 1\nold 2\nend\n");
    assert_eq!(repo.show("HEAD:a"), "top\nnew 1\nnew 2\nend\n");
    assert_eq!(changed(&repo, &["diff"]), ["+kept back"]);
    assert_eq!(
        reply["absorbed"][0]["hunk"],
        format!("{0}:1-1,{0}:3-3", id.to_lowercase())
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs symlinks and the executable bit")]
fn every_kind_of_change_can_be_moved_by_its_id() {
    let text = lines("line", 10);
    let repo = branch_on(&[
        ("gone", "gone\n"),
        ("old", &text),
        ("run", "run\n"),
        ("data", "\0one"),
        ("kind", "a file\n"),
    ]);
    repo.commit("Target", &[("1", "1\n")]);
    repo.commit("Top", &[("2", "2\n")]);
    repo.script(
        r"rm gone kind; git mv old new; chmod +x run; printf '\0two' >data; ln -s run kind
        touch empty; echo fresh >'a,b=c'; printf 'caf\351\n' >latin",
    );
    let listing = repo.run(&["changes"]).ok();
    let ids = Vec::from_iter(
        hunks(&listing)
            .iter()
            .map(|(_, hunk)| hunk["id"].as_str().unwrap()),
    );
    assert_eq!(ids.len(), 8, "{:#}", listing.json);
    let expected = working_tree(&repo);

    for (done, id) in ids.iter().enumerate() {
        assert_eq!(short_status(&repo).lines().count(), ids.len() - done);
        lands(&repo, &["absorb", "--into", &format!("HEAD~1={id}")]).ok();
    }
    assert_eq!(repo.rev("HEAD^{tree}"), expected.trim());
    assert_eq!(repo.git(&["show", "--format=", "--name-only"]), "2");

    // And on to a later commit, the file with the odd name by its path.
    lands(
        &repo,
        &[
            "absorb",
            "--from",
            "HEAD~1",
            "--into",
            "HEAD=a,b=c",
            "--into",
            "HEAD=gone,new,run,data,kind,empty,latin",
        ],
    )
    .ok();
    assert_eq!(
        repo.git(&["show", "--format=", "--name-only", "HEAD~1"]),
        "1"
    );
}

#[test]
#[cfg_attr(windows, ignore = "it needs the executable bit")]
fn a_rename_a_mode_and_an_edit_of_one_file_are_three_hunks() {
    let repo = branch_on(&[("old", &lines("line", 10))]);
    repo.script("git mv old new; chmod +x new; echo more >>new");
    repo.commit("All", &[]);
    let listing = repo.run(&["changes", "HEAD"]);
    let [edit, rename] = ["+more", "rename from old"]
        .map(|text| format!("--piece={}={text}", id_of(&listing, text)));
    lands(&repo, &["split", "HEAD", &edit, &rename]).ok();
    let summary = repo.git(&["log", "--reverse", "--format=", "--raw", "main.."]);
    let kinds = summary
        .lines()
        .map(|line| format!("{} {}", &line[8..14], line.split_once('\t').unwrap().1));
    assert_eq!(
        Vec::from_iter(kinds),
        ["100644 old", "100644 old\tnew", "100755 new"]
    );
}

#[test]
fn line_ends_stay_as_they_are() {
    let repo = branch_on(&[]);
    repo.commit("Add", &[("crlf", "one\r\ntwo"), ("lf", "one\ntwo")]);
    repo.commit("Top", &[("top", "top\n")]);
    repo.write("crlf", "1\r\ntwo\r\nthree");
    repo.write("lf", "one\ntwo\nthree");
    let listing = repo.run(&["changes"]);
    let [crlf, lf] = ["+two\r\n", "+two\n"].map(|text| id_of(&listing, text));
    // The last line alone is taken, and so the one before it needs a line end.
    lands(
        &repo,
        &["absorb", "--into", &format!("HEAD~1={crlf}:5,{lf}:3")],
    )
    .ok();
    assert_eq!(repo.show("HEAD~1:crlf"), "one\r\ntwo\r\nthree");
    assert_eq!(repo.show("HEAD~1:lf"), "one\ntwo\nthree");
    assert_eq!(short_status(&repo), " M crlf");
}

#[test]
fn a_file_is_absorbed_as_git_would_add_it() {
    let repo = branch_on(&[(".gitattributes", "*.txt text eol=crlf\n")]);
    repo.commit("Add", &[("a.txt", "one\r\ntwo\r\n")]);
    repo.write("a.txt", "one\r\n2\r\n");
    lands(&repo, &["absorb"]).ok();
    assert_eq!(
        (repo.show("HEAD:a.txt"), short_status(&repo)),
        ("one\n2\n".into(), String::new())
    );
}

#[test]
fn a_part_of_a_new_or_a_deleted_file_can_be_taken() {
    let repo = branch_on(&[("gone", "g1\ng2\n")]);
    repo.commit("Target", &[("1", "1\n")]);
    repo.script("rm gone; printf 'n1\\nn2\\n' >new");
    let listing = repo.run(&["changes"]);
    lands(
        &repo,
        &[
            "absorb",
            &format!(
                "--into=HEAD={}:1,{}:2",
                id_of(&listing, "-g1"),
                id_of(&listing, "+n1")
            ),
        ],
    )
    .ok();
    assert_eq!(
        (repo.show("HEAD:gone"), repo.show("HEAD:new")),
        ("g2\n".into(), "n2\n".into())
    );
    assert_eq!(short_status(&repo), " D gone\n M new");
}

#[test]
fn an_untracked_file_too_large_to_list_is_taken_by_its_path() {
    let repo = three_commits();
    let large = lines("a line of a large file", 50_000);
    repo.write("large", &large);
    let listing = repo.run(&["changes"]).ok();
    assert_eq!(
        listing["files"],
        serde_json::json!([{"path": "large", "untracked": true, "hunks": []}])
    );
    lands(&repo, &["absorb", "--into", "HEAD~1=large"]).ok();
    assert_eq!(repo.show("HEAD~1:large"), large);
}

#[test]
fn ids_hold_while_others_are_taken_and_a_stale_one_is_named() {
    let block = "same\nsame too\n";
    let repo = branch_on(&[("a", &block.repeat(4))]);
    repo.commit("Target", &[("1", "1\n")]);
    repo.write("a", "same\nnew\nsame too\n".repeat(4));
    let ids = || {
        Vec::from_iter(
            hunks(&repo.run(&["changes"]))
                .iter()
                .map(|(_, hunk)| hunk["id"].as_str().unwrap().to_owned()),
        )
    };
    let before = ids();
    repo.git(&["add", "a"]);
    assert_eq!(ids(), before);
    let first = format!("--into=HEAD={}", before[0]);
    lands(&repo, &["absorb", &first]).ok();
    assert_eq!(ids(), before[1..]);
    let refusal = repo.refused("usage", &["absorb", &first]);
    assert!(
        refusal["error"]["message"]
            .as_str()
            .unwrap()
            .contains(&before[0])
    );
    for lines in ["0", "2", "1-2", "x", "", "1-0"] {
        repo.refused(
            "usage",
            &["absorb", &format!("--into=HEAD={}:{lines}", before[1])],
        );
    }
    repo.refused(
        "usage",
        &[
            "absorb",
            &format!("--into=HEAD={}", before[1]),
            &format!("--into=main={}", before[1]),
        ],
    );
    repo.refused("unknown_path", &["absorb", "--into=HEAD=other.txt"]);
}

#[test]
fn hunks_are_cut_as_git_cuts_them() {
    let function = |name: &str| {
        format!(
            "/*\n * {name}\n */\nvoid {name}(void)\n{{\n\tif (x) {{\n\t\t{name}();\n\t}}\n}}\n\n"
        )
    };
    let repo = branch_on(&[("a.c", &["a", "c"].map(function).concat())]);
    repo.write("a.c", ["a", "b", "c"].map(function).concat());
    let listing = repo.run(&["changes"]);
    let diffs = Vec::from_iter(
        hunks(&listing)
            .iter()
            .map(|(_, hunk)| hunk["diff"].as_str().unwrap()),
    );
    let ours = Vec::from_iter(
        diffs
            .iter()
            .flat_map(|diff| diff.lines())
            .filter(|line| line.starts_with(['+', '-'])),
    );
    let by_git = |heuristic: &str| {
        let patch = repo.git(&["diff", heuristic]);
        Vec::from_iter(
            patch
                .lines()
                .skip(4)
                .filter(|line| line.starts_with(['+', '-']))
                .map(str::to_owned),
        )
    };
    assert_eq!(ours, by_git("--indent-heuristic"));
    assert_ne!(ours, by_git("--no-indent-heuristic"));
}

#[test]
fn a_split_at_a_stop_takes_the_same_selections() {
    let repo = three_commits();
    let listing = repo.run(&["changes", "HEAD~1"]);
    let (a, b) = (id_of(&listing, "+a Two 1"), id_of(&listing, "+b Two 1"));
    repo.run(&["start", "main", "--edit", "HEAD~1"]).ok();
    let left = repo
        .run(&["split", "-m", "Lines", "--hunk", &format!("{a}:1,{a}:3")])
        .ok();
    assert_eq!(changed(&repo, &["show"]), ["+a Two 1", "+a Two 3"]);
    assert_eq!(left["remaining"][1]["hunks"][0]["id"], b);
    repo.run(&["split", "-m", "Rest", "--hunk", &format!("{b},a.txt")])
        .ok()
        .state("applied");
    assert_eq!(
        repo.run(&["proceed"]).ok()["verdict"]["tree_identical"],
        true
    );
}

#[test]
fn paths_are_relative_to_where_the_caller_stands() {
    let repo = branch_on(&[]);
    repo.commit("Add", &[("sub/a", "a\n"), ("a", "top\n")]);
    lands(&repo.at("sub"), &["split", "HEAD", "--piece", "a=Inner"]).ok();
    assert_eq!(changed(&repo, &["show", "HEAD~1"]), ["+a"]);
}
